#include "model/mmu/config.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>

#include "model/core/errors.hpp"
#include "model/mmu/port.hpp"

namespace weft::mmu {
namespace {

constexpr std::array kParameters{
    Parameter{"stations", "Stations", &Config::stations, 1, kMaxStations},
    Parameter{"l1_entries", "L1Entries", &Config::l1_entries, 1, 1024},
    Parameter{"l1_latency_cycles", "L1LatencyCycles", &Config::l1_latency_cycles, 9, 1024},
    Parameter{"mshrs", "Mshrs", &Config::mshrs, 1, 256},
    Parameter{"parked_requests", "ParkedRequests", &Config::parked_requests, 1, 16384},
    Parameter{"l2_entries", "L2Entries", &Config::l2_entries, 1, 1U << 20U},
    Parameter{"l2_ways", "L2Ways", &Config::l2_ways, 1, 16},
    Parameter{"l2_latency_cycles", "L2LatencyCycles", &Config::l2_latency_cycles, 22, 1024},
    Parameter{"walk_cache4_entries", "WalkCache4Entries", &Config::walk_cache4_entries, 1, 1024},
    Parameter{"walk_cache3_entries", "WalkCache3Entries", &Config::walk_cache3_entries, 1, 1024},
    Parameter{"walk_cache2_entries", "WalkCache2Entries", &Config::walk_cache2_entries, 1, 1024},
    Parameter{"walk_cache1_entries", "WalkCache1Entries", &Config::walk_cache1_entries, 1, 1024},
    Parameter{"walkers", "Walkers", &Config::walkers, 1, 256},
    Parameter{"contexts", "Contexts", &Config::contexts, 1, 256},
    Parameter{"line_pages", "LinePages", &Config::line_pages, 0, 1024},
    Parameter{"stream_lines", "StreamLines", &Config::stream_lines, 0, 8},
    Parameter{"npa_bits", "NpaBits", &Config::npa_bits, 32, kNetworkAddressBits},
    Parameter{"spa_bits", "SpaBits", &Config::spa_bits, 32, kSystemAddressBits},
    Parameter{"parity", "Parity", &Config::parity, 0, 1},
};

// The build writes this list from the files in rtl/mmu/configs.
constexpr std::array kNamedConfigs{
#include "mmu_named_configs.inc"
};

}  // namespace

std::span<const Parameter> parameters() { return kParameters; }

std::span<const NamedConfig> named_configs() { return kNamedConfigs; }

const Config& named_config(std::string_view name) { return find_config(named_configs(), name); }

void validate(const Config& config) {
  check_parameters("mmu", parameters(), config);
  if (config.l2_entries % config.l2_ways != 0 ||
      !std::has_single_bit(config.l2_entries / config.l2_ways)) {
    throw BadInput(
        fmt::format("mmu.l2_entries is {}; allowed: mmu.l2_ways ({}) times a power of two",
                    config.l2_entries, config.l2_ways));
  }
  if (config.line_pages != 0 &&
      (config.line_pages < kPagesInLine || !std::has_single_bit(config.line_pages))) {
    throw BadInput(fmt::format("mmu.line_pages is {}; allowed: 0, or a power of two from {}",
                               config.line_pages, kPagesInLine));
  }
  if (config.stream_lines != 0 && config.line_pages == 0) {
    throw BadInput(fmt::format("mmu.stream_lines is {}; allowed: 0, since mmu.line_pages is 0",
                               config.stream_lines));
  }
  if (config.stream_lines != 0 && !std::has_single_bit(config.stream_lines)) {
    throw BadInput(
        fmt::format("mmu.stream_lines is {}; allowed: 0, 1, 2, 4 or 8", config.stream_lines));
  }
}

}  // namespace weft::mmu
