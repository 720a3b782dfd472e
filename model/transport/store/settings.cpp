#include "model/transport/store/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string_view>

#include "model/core/errors.hpp"
#include "model/mmu/page.hpp"
#include "model/transport/store/burst.hpp"

namespace weft::store {
namespace {

void check_power_of_two(std::string_view setting, Bytes size, Range<Bytes> range) {
  if (size < range.min || size > range.max || !std::has_single_bit(size.value())) {
    throw BadInput(fmt::format("{} is {} bytes; allowed: a power of two from {} to {}", setting,
                               size.value(), range.min.value(), range.max.value()));
  }
}

}  // namespace

void validate(const RackSettings& settings) {
  check_power_of_two("pod.store_size", settings.store_size, kStoreSizeRange);
  check_power_of_two("pod.burst_size", settings.burst_size, kBurstSizeRange);

  const std::uint64_t stores = settings.burst_size / settings.store_size;
  if (stores == 0 || stores > kMaxStoresInBurst) {
    throw BadInput(fmt::format(
        "pod.burst_size is {} and pod.store_size is {}; allowed: 1 to {} stores in a burst",
        to_text(settings.burst_size), to_text(settings.store_size), kMaxStoresInBurst));
  }
  if (settings.credits == 0 || settings.credits * stores > mmu::kTags) {
    throw BadInput(fmt::format(
        "pod.credits is {}; allowed: 1 to {}, because pod.burst_size is {} times pod.store_size, "
        "and each store needs one of a station's {} tags",
        settings.credits, mmu::kTags / stores, stores, mmu::kTags));
  }
  check_declared(settings);
}

void fit_defaults(RackSettings& settings, GivenSizes given) {
  if (!given.store_size) {
    settings.store_size =
        std::min(settings.store_size, Bytes(std::bit_floor(settings.burst_size.value())));
  }
  if (!given.burst_size) {
    const std::uint64_t tags = given.credits ? mmu::kTags / settings.credits : mmu::kTags;
    const std::uint64_t stores = std::min<std::uint64_t>(std::bit_floor(tags), kMaxStoresInBurst);
    settings.burst_size = std::min(settings.burst_size, settings.store_size * stores);
  }
  if (!given.credits) {
    const std::uint64_t fitting = settings.store_size * mmu::kTags / settings.burst_size;
    settings.credits =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(settings.credits, fitting));
  }
}

}  // namespace weft::store
