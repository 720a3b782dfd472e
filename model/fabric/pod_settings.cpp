#include "model/fabric/pod_settings.hpp"

#include <fmt/format.h>

#include <bit>
#include <string_view>

#include "model/core/errors.hpp"
#include "model/fabric/burst.hpp"
#include "model/mmu/page.hpp"

namespace weft::fabric {
namespace {

void check_power_of_two(std::string_view setting, Bytes size, Range<Bytes> range) {
  if (size < range.min || size > range.max || !std::has_single_bit(size.value())) {
    throw BadInput(fmt::format("{} is {} bytes; allowed: a power of two from {} to {}", setting,
                               size.value(), range.min.value(), range.max.value()));
  }
}

}  // namespace

void validate(const PodSettings& settings) {
  check_range("pod.clock", settings.clock, kClockRange);
  check_range("pod.link_rate", settings.link_rate, kLinkRateRange);
  check_range("pod.local_rate", settings.local_rate, kLocalRateRange);
  check_range("pod.link_latency", settings.link_latency, kLatencyRange);
  check_range("pod.switch_latency", settings.switch_latency, kLatencyRange);
  check_range("pod.local_fabric_latency", settings.local_fabric_latency, kLatencyRange);
  check_range("pod.memory_latency", settings.memory_latency, kLatencyRange);
  check_range("pod.table_read_latency", settings.table_read_latency, kTableReadLatencyRange);
  check_power_of_two("pod.store_size", settings.store_size, kStoreSizeRange);
  check_power_of_two("pod.burst_size", settings.burst_size,
                     {settings.store_size, settings.store_size * kMaxStoresInBurst});

  const std::uint64_t stores = settings.burst_size / settings.store_size;
  if (settings.credits == 0 || settings.credits * stores > mmu::kTags) {
    throw BadInput(fmt::format(
        "pod.credits is {}; allowed: 1 to {}, because each of a burst's {} stores needs one of a "
        "station's {} tags",
        settings.credits, mmu::kTags / stores, stores, mmu::kTags));
  }
}

}  // namespace weft::fabric
