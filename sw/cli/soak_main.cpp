// weft-soak: a long random run of the Link MMU in lockstep.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <exception>
#include <string>

#include "model/core/errors.hpp"
#include "sw/formats/number.hpp"
#include "tb/random/mmu_soak.hpp"

namespace {

constexpr int kCheckFailed = 1;
constexpr int kBadInput = 2;

/// Takes the same forms as the counts of `weft`, such as 1e8.
void add_count(CLI::App& app, const std::string& flag, std::uint64_t& count,
               const std::string& description) {
  const auto read = [flag, &count](const std::string& text) {
    count = weft::formats::parse_count(flag, text);
  };
  app.add_option_function<std::string>(flag, read, description)
      ->type_name("N")
      ->default_str(std::to_string(count));
}

void print(const weft::tb::Soak& soak, const weft::tb::SoakSummary& summary) {
  const auto row = [](std::string_view name, std::uint64_t value) {
    fmt::print("  {:<18}{:>14}\n", name, value);
  };
  fmt::print("{}, seed {}: no mismatch\n", soak.config, soak.seed);
  row("cycles_compared", summary.cycles_compared);
  row("requests", summary.traffic.requests);
  row("table_reads", summary.traffic.table_reads);
  row("invalidations", summary.traffic.invalidations);
  fmt::print("counters:\n");
  for (std::size_t i = 0; i < weft::mmu::kCounterNames.size(); ++i) {
    row(weft::mmu::kCounterNames[i], summary.traffic.counters.values[i]);
  }
}

int run(int argc, char** argv) {
  weft::tb::Soak soak{.config = "tiny", .cycles = 1'000'000};
  CLI::App app(
      "Drives the Link MMU's model and RTL with random traffic, compares them in every cycle, and "
      "checks every response against an oracle.",
      "weft-soak");
  app.option_defaults()->always_capture_default();
  app.add_option("--config", soak.config, "Block sizes: tiny, fpga, paper or your own");
  add_count(app, "--seed", soak.seed, "The same seed gives the same run");
  add_count(app, "--cycles", soak.cycles, "Busy cycles to compare, at least");
  app.add_option("--waves", soak.waves, "Write the RTL's waveforms to this FST file")
      ->default_str("")
      ->type_name("F.fst");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadInput;
  }
  print(soak, weft::tb::run_soak(soak));
  return 0;
}

int report(const std::exception& error, int status) {
  static_cast<void>(std::fprintf(stderr, "weft-soak: %s\n", error.what()));
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const weft::BadInput& error) {
    return report(error, kBadInput);
  } catch (const std::exception& error) {
    return report(error, kCheckFailed);
  }
}
