#include "sw/experiments/collective_memory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/collective/layout.hpp"
#include "model/core/too_large.hpp"
#include "model/topology/torus_routes.hpp"

namespace weft::experiments {
namespace {

using mmu::Config;

constexpr Bytes kMiB{1U << 20U};
constexpr Bytes kMaxBlockMemory = kMiB * 4096;
constexpr std::uint64_t kMaxBurstsInFlight = 1U << 24U;

Bytes memory_for(const Config& config, const mmu::Parameter& size) {
  const auto is = [&](auto... members) { return ((size.member == members) || ...); };
  Bytes each(128);
  if (is(&Config::l2_entries, &Config::parked_requests)) {
    each = Bytes(64);
  } else if (is(&Config::mshrs, &Config::walkers)) {
    each = Bytes(256);
  } else if (is(&Config::stream_lines, &Config::npa_bits, &Config::spa_bits, &Config::parity)) {
    each = Bytes(0);
  } else if (is(&Config::stations)) {
    each = Bytes(4096);
  }
  const bool in_each_station =
      is(&Config::l1_entries, &Config::l1_latency_cycles, &Config::mshrs, &Config::parked_requests);
  return each * (config.*size.member) * (in_each_station ? config.stations : 1);
}

/// All that the stations, and a torus's buffers, have room for.
std::uint64_t most_bursts(const CollectiveSettings& settings, unsigned gpus) {
  std::uint64_t stations = settings.mmu.stations;
  std::uint64_t buffered = 0;
  if (const auto& torus = settings.torus) {
    const Bytes burst = settings.pod.burst_size;
    const weft::torus::Routes routes = torus->routes();
    stations = std::min<std::uint64_t>(stations, routes.ports().size());
    for (const auto& port : routes.ports()) {
      buffered +=
          weft::torus::kVirtualChannels * (torus->buffer(port.dimension, port.down, burst) / burst);
    }
  }
  return gpus * (stations * settings.pod.credits + buffered);
}

}  // namespace

void check_buffers(std::string_view name, Bytes extent, std::uint64_t pages) {
  // With the layout's base, this fills the addresses of the narrowest table mode.
  constexpr Bytes kMaxExtent{std::uint64_t{1} << 40U};
  // Their tables then take 1 GiB.
  constexpr std::uint64_t kMaxPages = 1U << 27U;
  if (extent > kMaxExtent) {
    throw TooLarge(
        fmt::format("{}: at this size one GPU's buffers take {} bytes; allowed: at most {}", name,
                    extent.value(), kMaxExtent.value()));
  }
  if (pages > kMaxPages) {
    throw TooLarge(
        fmt::format("{}: at this size the buffers take {} pages; allowed: at most {}, so raise "
                    "tables.page_size",
                    name, pages, kMaxPages));
  }
}

void check_address_widths(const Config& config, Bytes extent) {
  if (extent == Bytes(0)) {
    return;
  }
  const auto check = [&](std::string_view setting, unsigned bits, std::uint64_t end) {
    const auto needed = static_cast<unsigned>(std::bit_width(end - 1));
    if (bits < needed) {
      throw BadInput(fmt::format("mmu.{} is {}; allowed for buffers of {} bytes: at least {}",
                                 setting, bits, extent.value(), needed));
    }
  };
  check("npa_bits", config.npa_bits, (collective::Layout::kBase + extent).value());
  check("spa_bits", config.spa_bits, 2 * extent.value());
}

Bytes block_memory(const Config& config) {
  Bytes total(64U << 10U);
  for (const mmu::Parameter& size : mmu::parameters()) {
    total += memory_for(config, size);
  }
  return total;
}

void check_pod_memory(const CollectiveSettings& settings, unsigned gpus, Bytes bytes_to_store) {
  const Config& config = settings.mmu;
  const Bytes blocks = block_memory(config) * gpus;
  if (blocks > kMaxBlockMemory) {
    const mmu::Parameter largest = std::ranges::max(
        mmu::parameters(), {}, [&](const auto& size) { return memory_for(config, size); });
    throw BadInput(fmt::format(
        "{} Link MMUs of these sizes may take {} MiB of memory; allowed: at most {} MiB, so lower "
        "gpus or mmu.{}, which takes the most",
        gpus, (blocks + kMiB - Bytes(1)) / kMiB, kMaxBlockMemory / kMiB, largest.setting));
  }
  const std::uint64_t bursts =
      std::min(most_bursts(settings, gpus), bytes_to_store / settings.pod.burst_size);
  if (bursts > kMaxBurstsInFlight) {
    throw BadInput(fmt::format(
        "{} bursts may be in flight; allowed: at most {}, so lower {}", bursts, kMaxBurstsInFlight,
        settings.torus ? "torus.buffer_size or pod.credits" : "gpus, mmu.stations or pod.credits"));
  }
}

}  // namespace weft::experiments
