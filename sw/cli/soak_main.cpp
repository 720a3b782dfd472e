// weft-soak: a long random run of each block in lockstep.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <exception>
#include <span>
#include <string>

#include "model/core/errors.hpp"
#include "sw/formats/number.hpp"
#include "tb/mmu_rtl.hpp"
#include "tb/nic_rtl.hpp"
#include "tb/ocs_rtl.hpp"
#include "tb/random/soak.hpp"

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

void print_row(std::string_view name, std::uint64_t value) {
  fmt::print("  {:<18}{:>14}\n", name, value);
}

void print_counters(std::span<const std::string_view> names,
                    std::span<const std::uint64_t> values) {
  fmt::print("counters:\n");
  for (std::size_t i = 0; i < names.size(); ++i) {
    print_row(names[i], values[i]);
  }
}

void soak_mmu(const weft::tb::Soak& soak) {
  const auto [cycles_compared, traffic] = weft::tb::run_mmu_soak(soak);
  fmt::print("mmu, {}, seed {}: no mismatch\n", soak.config, soak.seed);
  print_row("cycles_compared", cycles_compared);
  print_row("requests", traffic.requests);
  print_row("table_reads", traffic.table_reads);
  print_row("invalidations", traffic.invalidations);
  print_counters(weft::mmu::kCounterNames, traffic.counters.values);
}

void soak_nic(const weft::tb::Soak& soak) {
  const auto [cycles_compared, traffic] = weft::tb::run_nic_soak(soak);
  fmt::print("nic, {}, seed {}: no mismatch\n", soak.config, soak.seed);
  print_row("cycles_compared", cycles_compared);
  print_row("commands", traffic.commands);
  print_counters(weft::nic::kCounterNames, traffic.counters);
}

void soak_ocs(const weft::tb::Soak& soak) {
  const auto [cycles_compared, traffic] = weft::tb::run_ocs_soak(soak);
  fmt::print("ocs, {}, seed {}: no mismatch\n", soak.config, soak.seed);
  print_row("cycles_compared", cycles_compared);
  for (std::size_t i = 0; i < traffic.events.size(); ++i) {
    print_row(weft::tb::kOcsEventNames[i], traffic.events[i]);
  }
}

template <typename NamedConfigs, typename IsBuilt>
bool has_rtl(const std::string& name, NamedConfigs configs, IsBuilt is_built) {
  return std::ranges::any_of(
      configs, [&](const auto& named) { return named.name == name && is_built(named.config); });
}

/// With no RTL at all, the first block's error says how to build it.
void soak_what_is_built(const weft::tb::Soak& soak) {
  const bool mmu = has_rtl(soak.config, weft::mmu::named_configs(), weft::tb::mmu_rtl_is_built);
  const bool nic = has_rtl(soak.config, weft::nic::named_configs(), weft::tb::nic_rtl_is_built);
  const bool ocs = has_rtl(soak.config, weft::ocs::named_configs(), weft::tb::ocs_rtl_is_built);
  const int built = int{mmu} + int{nic} + int{ocs};
  if (built > 1 && !soak.waves.empty()) {
    throw weft::BadInput("--waves records one block; add --block mmu, nic or ocs");
  }
  if (mmu || built == 0) {
    soak_mmu(soak);
  }
  if (nic) {
    soak_nic(soak);
  }
  if (ocs) {
    soak_ocs(soak);
  }
}

int run(int argc, char** argv) {
  weft::tb::Soak soak{.config = "tiny", .cycles = 1'000'000};
  CLI::App app(
      "Drives a block's model and RTL with random traffic, compares them in every cycle, and "
      "checks what they answer against a scoreboard.",
      "weft-soak");
  app.option_defaults()->always_capture_default();
  std::string block;
  app.add_option("--block", block, "One block only; otherwise each whose RTL is built")
      ->check(CLI::IsMember({"mmu", "nic", "ocs"}));
  app.add_option("--config", soak.config, "Block sizes: tiny, fpga, paper, board or your own");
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
  if (block == "mmu") {
    soak_mmu(soak);
  } else if (block == "nic") {
    soak_nic(soak);
  } else if (block == "ocs") {
    soak_ocs(soak);
  } else {
    soak_what_is_built(soak);
  }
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
