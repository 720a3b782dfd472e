#include "sw/cli/simulate.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <chrono>
#include <memory>

#include "model/core/errors.hpp"
#include "sw/cli/output_file.hpp"
#include "sw/formats/names.hpp"
#include "tb/rtl_options.hpp"

namespace weft::cli {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void check_waves(const RunOptions& options, std::uint32_t blocks) {
  if (!sysc::simulates_rtl(options.engine)) {
    throw BadInput("--waves records the RTL, so it needs --engine rtl or --engine lockstep");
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
    check_waves(options, blocks);
    waves = std::make_unique<OutputFile>(options.waves);
  }

  report::RunFacts facts{.engine = kEngineNames.at(static_cast<std::size_t>(options.engine))};
  const Clock::time_point start = Clock::now();
  const bool has_rtl = sysc::simulates_rtl(options.engine);
  std::optional<sysc::Simulator> simulator;
  const auto keep_waves = [&] {
    tb::write_waves([&] { simulator.reset(); });  // That completes them.
    waves->keep();
  };
  try {
    try {
      simulator.emplace(sysc::SimulatorOptions{options.engine, has_rtl ? *scenario.seed : 0,
                                               waves ? waves->draft() : "", options.waves_block,
                                               options.journal, options.device});
      experiment(*simulator, options.progress);
      if (waves) {
        check_waves(options, static_cast<std::uint32_t>(simulator->blocks()));
      }
      if (options.engine == sysc::Engine::kLockstep) {
        facts.cycles_compared = simulator->cycles_compared();
      }
    } catch (const CheckFailed&) {
      if (waves) {
        keep_waves();
      }
      throw;
    }
    if (waves) {
      keep_waves();
    }
  } catch (const tb::WavesLost& lost) {
    waves->fail(lost.code().value());
  }
  facts.wall_seconds = seconds_since(start);
  return facts;
}

report::RunFacts in_software(const RunOptions& options, const std::function<void()>& work) {
  options.progress(0);
  const Clock::time_point start = Clock::now();
  work();
  return {.engine = report::kSoftware, .wall_seconds = seconds_since(start)};
}

RunOptions for_part(RunOptions options, double from, double to) {
  options.progress = part_of(options.progress, from, to);
  return options;
}

}  // namespace weft::cli
