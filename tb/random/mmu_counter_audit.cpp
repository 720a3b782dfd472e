#include "tb/random/mmu_counter_audit.hpp"

#include <fmt/format.h>

#include <string_view>

#include "model/core/errors.hpp"

namespace weft::tb {
namespace {

void expect(std::string_view what, std::uint64_t value, std::uint64_t least,
            std::uint64_t slack = 0) {
  if (value < least || value > least + slack) {
    throw CheckFailed(fmt::format("the counters do not add up: {} is {}; expected {}{}", what,
                                  value, least,
                                  slack == 0 ? "" : fmt::format(" to {}", least + slack)));
  }
}

}  // namespace

void CounterAudit::collect(const mmu::Counters& counters) {
  for (std::size_t i = 0; i < counters.values.size(); ++i) {
    counted_.values[i] += counters.values[i];
    totals_.values[i] += counters.values[i];
  }
}

void CounterAudit::audit() {
  if (!lost_) {
    check();
  }
  seen_ = {};
  counted_ = {};
  lost_ = false;
}

void CounterAudit::check() const {
  using enum mmu::Counter;
  expect("l1_hits + l1_merges + l1_misses",
         counted_[kL1Hits] + counted_[kL1Merges] + counted_[kL1Misses], seen_.demand_with_context,
         seen_.demand_in_doubt);
  expect("pretranslations", counted_[kPretranslations], seen_.translate_only);
  expect("prefetches", counted_[kPrefetches], seen_.prefetches);
  // So no hint of any kind raises a fault.
  expect("faults", counted_[kFaults], seen_.faults);
  expect("warm_walks", counted_[kWarmWalks], 0,
         streams_ ? seen_.table_reads : seen_.warming + seen_.prefetches);

  // A warm walk makes one to five reads.
  const std::uint64_t least_reads = counted_[kWalksOf1Read] + 2 * counted_[kWalksOf2Reads] +
                                    3 * counted_[kWalksOf3Reads] + 4 * counted_[kWalksOf4Reads] +
                                    5 * counted_[kWalksOf5Reads] + counted_[kWarmWalks];
  expect("the number of table reads", seen_.table_reads, least_reads, 4 * counted_[kWarmWalks]);
}

}  // namespace weft::tb
