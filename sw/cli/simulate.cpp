#include "sw/cli/simulate.hpp"

#include <fmt/format.h>

#include <chrono>
#include <filesystem>
#include <memory>

#include "model/core/errors.hpp"
#include "sw/cli/output_file.hpp"
#include "sw/cli/progress_bar.hpp"
#include "sw/formats/names.hpp"

namespace weft::cli {
namespace {

void check_waves(const Scenario& scenario, const RunOptions& options, std::uint32_t blocks) {
  if (options.engine == sysc::Engine::kModel) {
    throw BadInput("--waves records the RTL, so it needs --engine rtl or --engine lockstep");
  }
  for (const std::string& input :
       {scenario.program, scenario.matrix.value_or(""), scenario.requests, scenario.memory,
        scenario.flows, scenario.ocs.matrix.value_or(""), scenario.ocs.workload.value_or("")}) {
    if (std::error_code absent; std::filesystem::equivalent(options.waves, input, absent)) {
      formats::refuse("--waves", options.waves, "a file other than the input");
    }
  }
  if (options.waves_block >= blocks) {
    formats::refuse("--waves-block", std::to_string(options.waves_block),
                    fmt::format("0 to {}", blocks - 1));
  }
}

}  // namespace

report::RunFacts simulate(const Scenario& scenario, const RunOptions& options, std::uint32_t blocks,
                          const Experiment& experiment) {
  std::unique_ptr<OutputFile> waves;
  if (!options.waves.empty()) {
    check_waves(scenario, options, blocks);
    waves = std::make_unique<OutputFile>(options.waves);
  }
  const auto keep_waves = [&] {
    if (waves) {
      waves->keep();
    }
  };

  report::RunFacts facts{.engine = kEngineNames.at(static_cast<std::size_t>(options.engine))};
  const auto start = std::chrono::steady_clock::now();
  try {  // The waves are complete once the simulator is gone.
    sysc::Simulator simulator({options.engine, scenario.run.seed, waves ? waves->draft() : "",
                               options.waves_block, options.journal});
    ProgressBar bar;
    experiment(simulator, [&](double share) { bar.show(share); });
    if (options.engine == sysc::Engine::kLockstep) {
      facts.cycles_compared = simulator.cycles_compared();
    }
  } catch (const CheckFailed&) {
    keep_waves();
    throw;
  }
  keep_waves();
  facts.wall_seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return facts;
}

}  // namespace weft::cli
