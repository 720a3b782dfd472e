#include "model/fabric/pod_settings.hpp"

#include <fmt/format.h>

#include <bit>
#include <string_view>

#include "model/core/errors.hpp"
#include "model/core/limits.hpp"
#include "model/fabric/burst.hpp"
#include "model/mmu/page.hpp"

namespace weft::fabric {
namespace {

constexpr std::uint64_t kGiga = 1'000'000'000;

void check_latency(std::string_view setting, Picoseconds latency, Picoseconds min = {}) {
  check_range(setting, latency.value(), min.value(), 100'000'000, " ps");
}

void check_power_of_two(std::string_view setting, Bytes size, Bytes min, Bytes max) {
  if (size < min || size > max || !std::has_single_bit(size.value())) {
    throw BadInput(fmt::format("{} is {} bytes; allowed: a power of two from {} to {}", setting,
                               size.value(), min.value(), max.value()));
  }
}

}  // namespace

void validate(const PodSettings& settings) {
  check_range("pod.clock", settings.clock.value(), 1'000'000, 10 * kGiga, " Hz");
  check_range("pod.link_rate", settings.link_rate.value(), kGiga, 100'000 * kGiga, " b/s");
  check_range("pod.local_rate", settings.local_rate.value(), 10 * kGiga, 1'000'000 * kGiga, " b/s");
  check_latency("pod.link_latency", settings.link_latency);
  check_latency("pod.switch_latency", settings.switch_latency);
  check_latency("pod.local_fabric_latency", settings.local_fabric_latency);
  check_latency("pod.memory_latency", settings.memory_latency);
  check_latency("pod.table_read_latency", settings.table_read_latency, Picoseconds(1));
  check_power_of_two("pod.store_size", settings.store_size, Bytes(4), Bytes(256));
  check_power_of_two("pod.burst_size", settings.burst_size, settings.store_size,
                     settings.store_size * kMaxStoresInBurst);

  const std::uint64_t stores = settings.burst_size / settings.store_size;
  if (settings.credits == 0 || settings.credits * stores > mmu::kTags) {
    throw BadInput(fmt::format(
        "pod.credits is {}; allowed: 1 to {}, because each of a burst's {} stores needs one of a "
        "station's {} tags",
        settings.credits, mmu::kTags / stores, stores, mmu::kTags));
  }
}

}  // namespace weft::fabric
