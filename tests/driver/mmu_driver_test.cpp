#include "sw/driver/mmu_driver.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <random>

#include "model/mmu/model.hpp"
#include "model/mmu/registers.hpp"
#include "model/transport/store/bench.hpp"
#include "tests/driver/test_memory.hpp"
#include "tests/refusal.hpp"

namespace weft::driver {
namespace {

namespace reg = mmu::reg;
using mmu::Counter;
using mmu::PageSize;
using mmu::Status;
using testing::HasSubstr;

constexpr ContextId kContext{2};
constexpr SourceId kSource{1023};
constexpr Bytes kPage{4096};
/// High enough to need both halves of each address register.
constexpr NetworkAddress kBase{0x0123'4567'89ab'0000};
constexpr SystemAddress kOld{0x1000'0000};
constexpr SystemAddress kNew{0x2000'0000};
constexpr unsigned kPages = 24;

/// The golden model, with `kPages` pages from `kBase` mapped to `kOld` for `kSource`.
class Driver : public testing::Test {
 protected:
  Driver() {
    map_pages(table, kOld);
    driver.set_context(kContext, {table.root(), table.mode()});
    driver.map_source(kSource, kContext);
  }

  static void map_pages(PageTable& into, SystemAddress to) {
    for (unsigned page = 0; page < kPages; ++page) {
      into.map(kBase + kPage * page, to + kPage * page, PageSize::k4KiB);
    }
  }
  static mmu::Request request(unsigned page, SourceId source = kSource) {
    return {.address = kBase + kPage * page, .source = static_cast<std::uint16_t>(source)};
  }
  mmu::Response ask(const mmu::Request& one, unsigned station = 0) {
    return bench.translate(std::span(&one, 1), station).responses.at(0);
  }

  /// Caches page 0 and then moves it, so that only an invalidation shows the move.
  void leave_a_stale_entry() {
    ASSERT_EQ(ask(request(0)).address, kOld);
    table.unmap(kBase);
    table.map(kBase, kNew, PageSize::k4KiB);
    ASSERT_EQ(ask(request(0)).address, kOld);
  }

  /// How many of `kSource`'s waiting requests were answered from the table that `change` installs.
  std::ptrdiff_t leaks_during(const std::function<void(const Context&)>& change) {
    PageTable next(memory, table.mode(), SystemAddress(0x9000'0000), Bytes(1U << 20U));
    map_pages(next, kNew);
    // They merge into one miss, and then each needs a walk of its own.
    driver.set_context(kContext, {table.root(), table.mode(), PageSize::k2MiB});
    for (unsigned page = 0; page < kPages; ++page) {
      bench.offer(request(page));
    }
    bench.wait(Cycles(20));
    change({next.root(), next.mode()});
    return std::ranges::count_if(bench.drain(), [](const store::Bench::Answer& answer) {
      return answer.response.address >= kNew;
    });
  }

  TestMemory memory;
  PageTable table{memory, mmu::TableMode::kSv57x4, SystemAddress(0xab'cdef'0000'4000),
                  Bytes(1U << 20U)};
  Timeline timeline;
  std::unique_ptr<mmu::Port> block = mmu::make_model(mmu::named_config("fpga"));
  store::Bench bench{*block, timeline, memory.words};
  MmuDriver driver{bench.registers()};
};

TEST_F(Driver, ReadsTheBlocksSizes) { EXPECT_EQ(driver.config(), mmu::named_config("fpga")); }

TEST_F(Driver, OnlyAMappedSourceIsAnswered) {
  EXPECT_EQ(ask(request(3)).address, kOld + kPage * 3);
  EXPECT_EQ(ask(request(3, SourceId{5})).status, Status::kRefused);
  driver.unmap_source(kSource);
  EXPECT_EQ(ask(request(3)).status, Status::kRefused);
}

TEST_F(Driver, InvalidatesEverything) {
  leave_a_stale_entry();
  driver.invalidate_all();
  EXPECT_EQ(ask(request(0)).address, kNew);
}

TEST_F(Driver, InvalidatesOneContext) {
  leave_a_stale_entry();
  driver.invalidate_context(ContextId{1});
  EXPECT_EQ(ask(request(0)).address, kOld);
  driver.invalidate_context(kContext);
  EXPECT_EQ(ask(request(0)).address, kNew);
}

TEST_F(Driver, InvalidatesARangeThatTouchesOneByteOfAPage) {
  leave_a_stale_entry();
  driver.invalidate_range(kContext, kBase - Bytes(5000), Bytes(5000));
  driver.invalidate_range(kContext, kBase + Bytes(1), Bytes(0));
  EXPECT_EQ(ask(request(0)).address, kOld);
  driver.invalidate_range(kContext, kBase - Bytes(5000), Bytes(5001));
  EXPECT_EQ(ask(request(0)).address, kNew);
}

TEST_F(Driver, InvalidatesARangeOfAnyLength) {
  std::seed_seq seed{5};
  std::mt19937_64 random(seed);
  for (unsigned bits = 0; bits <= 55; ++bits) {
    const Bytes length((std::uint64_t{1} << bits) + random() % (std::uint64_t{1} << bits) / 2);
    ask(request(0));
    table.unmap(kBase);
    table.map(kBase, kNew + kPage * bits, PageSize::k4KiB);
    const Cycle start = bench.now();
    driver.invalidate_range(kContext, kBase - Bytes(random() % length.value()), length);
    EXPECT_LT((bench.now() - start).value(), 16 * 576) << "more than 16 sweeps of 512 places";
    ASSERT_EQ(ask(request(0)).address, kNew + kPage * bits) << length.value();
  }
}

TEST_F(Driver, AHandOverShowsNoFormerSourceTheNewTable) {
  constexpr std::array kHeirs{SourceId{7}};
  EXPECT_EQ(leaks_during([&](const Context& next) { driver.hand_over(kContext, next, kHeirs); }),
            0);
  EXPECT_EQ(ask(request(0)).status, Status::kRefused);
  EXPECT_EQ(ask(request(0, kHeirs[0])).address, kNew);
}

TEST_F(Driver, UnmappingAndSettingTheContextIsNoSafeHandOver) {
  EXPECT_GT(leaks_during([&](const Context& next) {
              driver.unmap_source(kSource);
              driver.set_context(kContext, next);
            }),
            0);
}

TEST_F(Driver, QueuesMorePrefetchesThanTheBlockHolds) {
  for (unsigned first = 0; first < 8; ++first) {
    driver.prefetch({kContext, kBase + kPage * first, kPage * 8, 3, 0b10});
  }
  driver.wait_for_prefetches();
  bench.wait(Cycles(3000));
  for (unsigned page = 0; page < kPages; ++page) {
    ask(request(page), 1);
  }
  const mmu::Counters counters = driver.capture_counters();
  EXPECT_EQ(counters[Counter::kPrefetches], kPages);
  EXPECT_EQ(counters[Counter::kL1Hits], kPages);
}

TEST_F(Driver, SplitsAPrefetchThatIsTooLongForItsRegister) {
  const Cycle start = bench.now();
  driver.prefetch({kContext, kBase, Bytes(0), 70'000});
  EXPECT_EQ(bench.now(), start) << "it should only have posted writes";
  driver.wait_for_prefetches();
  EXPECT_EQ(driver.capture_counters()[Counter::kPrefetches], 70'000);
}

TEST_F(Driver, OrderedModeKeepsAHitBehindAMiss) {
  const auto first_answer = [&](unsigned cold_page) {
    bench.offer(request(cold_page));
    bench.offer({.address = kBase + Bytes(256), .source = request(0).source});
    return bench.drain().at(0).response.address;
  };
  ask(request(0));
  EXPECT_EQ(first_answer(8), kOld + Bytes(256));
  driver.set_ordered(true);
  driver.enable_interrupt(true);
  EXPECT_EQ(first_answer(16), kOld + kPage * 16);
}

TEST_F(Driver, ReadsAndClearsTheFirstFault) {
  driver.enable_interrupt(true);
  mmu::Request bad = request(kPages);
  bad.write = true;
  ask(bad, 3);
  ask(request(kPages + 1));
  EXPECT_EQ(driver.latched_fault(), (Fault{bad.address, Status::kPageFault, kSource, 3, true}));
  EXPECT_TRUE(block->outputs().interrupt);
  driver.clear_fault();
  EXPECT_EQ(driver.latched_fault(), std::nullopt);
}

TEST_F(Driver, TakesTheOneFaultThatIsLatched) {
  ask(request(kPages));
  ask(request(kPages + 1));
  const Faults faults = driver.take_faults();
  EXPECT_THAT(faults.records,
              testing::ElementsAre(Fault{request(kPages).address, Status::kPageFault, kSource}));
  EXPECT_FALSE(faults.lost);
  EXPECT_THAT(driver.take_faults().records, testing::IsEmpty());
}

TEST_F(Driver, CapturesAndClearsCounters) {
  ask(request(0));
  EXPECT_EQ(driver.capture_counters()[Counter::kWalksOf5Reads], 1);
  EXPECT_EQ(driver.capture_and_clear_counters()[Counter::kL1Misses], 1);
  EXPECT_EQ(driver.capture_counters(), mmu::Counters{});
}

TEST_F(Driver, ASecondDriverCanResetTheBlock) {
  ask(request(kPages));
  driver.quiesce();
  MmuDriver second(bench.registers());
  second.reset();
  EXPECT_EQ(second.latched_fault(), std::nullopt);
  EXPECT_EQ(second.capture_counters(), mmu::Counters{});
  second.set_context(kContext, {table.root(), table.mode()});
  EXPECT_EQ(ask(request(0)).status, Status::kRefused);
}

TEST_F(Driver, RefusesArgumentsThatItsRegistersCannotHold) {
  const auto expect_refused = [](const std::function<void()>& call, const char* message) {
    EXPECT_THAT(refusal(call), HasSubstr(message));
  };
  const NetworkAddress last((1ULL << 57U) - 1);
  expect_refused([&] { driver.invalidate_context(ContextId{16}); }, "allowed: 0 to 15");
  expect_refused([&] { driver.map_source(SourceId{1024}, kContext); }, "allowed: 0 to 1023");
  expect_refused([&] { driver.set_context(kContext, {SystemAddress(0x2000)}); }, "of 0x4000");
  expect_refused([&] { driver.hand_over(kContext, {SystemAddress(1ULL << 56U)}, {}); }, "2^56");
  expect_refused([&] { driver.invalidate_range(kContext, last, Bytes(2)); }, "end by 2^57");
  expect_refused([&] { driver.prefetch({kContext, kBase, Bytes(256)}); }, "of 0x1000");
  expect_refused([&] { driver.prefetch({kContext, kBase, Bytes(1ULL << 44U)}); }, "below 2^44");
  expect_refused([&] { driver.prefetch({kContext, kBase, kPage, 1, 0x10}); }, "has 4 stations");
  EXPECT_EQ(ask(request(0)).address, kOld);
}

TEST_F(Driver, ReportsARefusedCommandOnce) {
  bench.registers().write(reg::maintain::kOffset, reg::maintain::kStart.mask());
  EXPECT_THAT(refusal<CheckFailed>([&] { driver.invalidate_all(); }), HasSubstr("refused"));
  bench.wait(Cycles(1000));
  EXPECT_NO_THROW(driver.invalidate_all());
}

/// Registers that never change.
struct FrozenBus final : RegisterBus {
  std::uint32_t read(std::uint32_t offset) override { return words[offset]; }
  void write(std::uint32_t /*offset*/, std::uint32_t /*value*/) override {}

  std::map<std::uint32_t, std::uint32_t> words{{reg::block_type::kOffset, reg::block_type::kFixed},
                                               {reg::version::kOffset, reg::version::kFixed}};
};

TEST(DriverOnAFrozenBus, RefusesAnotherBlockOrMajorVersion) {
  FrozenBus bus;
  const auto attach = [&] { return refusal<CheckFailed>([&] { const MmuDriver driver(bus); }); };
  bus.words[reg::version::kOffset] += reg::version::kMinor.put(1);
  EXPECT_EQ(attach(), "accepted");
  bus.words[reg::version::kOffset] += reg::version::kMajor.put(1);
  EXPECT_THAT(attach(), HasSubstr("major version is 2"));
  bus.words[reg::block_type::kOffset] = 0xffffffff;
  EXPECT_THAT(attach(), HasSubstr("type word is 0xffffffff"));
}

TEST(DriverOnAFrozenBus, GivesUpAWaitAndSaysWhatFor) {
  FrozenBus bus;
  bus.words[reg::status::kOffset] = reg::status::kMaintainBusy.mask();
  EXPECT_THAT(refusal<CheckFailed>([&] { MmuDriver(bus, 100).invalidate_all(); }),
              HasSubstr("after 100 polls the Link MMU's driver still waits for an invalidation"));
}

TEST(DriverOnAFrozenBus, EndsEveryWaitButQuiesceIfTheBlockHasStopped) {
  FrozenBus bus;
  bus.words[reg::line_size::kOffset] = reg::line_size::kParity.mask();
  MmuDriver driver(bus, 100);
  EXPECT_FALSE(driver.has_ram_error());
  bus.words[reg::errors::kOffset] = reg::errors::kRam.mask();
  EXPECT_TRUE(driver.has_ram_error());
  bus.words[reg::status::kOffset] = reg::status::kMaintainBusy.mask();
  EXPECT_THAT(refusal<CheckFailed>([&] { driver.invalidate_all(); }), HasSubstr("wrong parity"));
  EXPECT_THAT(refusal<CheckFailed>([&] { driver.quiesce(); }), HasSubstr("still waits for quiet"));
}

TEST(DriverOnAFrozenBus, TakesTheFullWidthsForABlockThatShowsNone) {
  FrozenBus bus;
  const mmu::Config config = MmuDriver(bus).config();
  EXPECT_EQ(std::pair(config.npa_bits, config.spa_bits), std::pair(57U, 56U));
}

TEST(DriverOnAFrozenBus, TakesNoMoreFaultsThanAskedAndTellsOfLostOnes) {
  FrozenBus bus;
  bus.words[reg::fault::kOffset] = reg::fault::kValid.mask() | reg::fault::kStatus.put(6);
  bus.words[reg::errors::kOffset] = reg::errors::kRecordsLost.mask();
  const Faults faults = MmuDriver(bus).take_faults(3);
  EXPECT_EQ(faults.records, std::vector(3, Fault{.status = Status::kBarred}));
  EXPECT_TRUE(faults.lost);
}

TEST(DriverOnAFrozenBus, JoinsTheHalvesOfACounter) {
  FrozenBus bus;
  bus.words[reg::counter_low::kOffset + 14 * reg::counter_low::kStride] = 0x89abcdef;
  bus.words[reg::counter_high::kOffset + 14 * reg::counter_high::kStride] = 0x4567;
  EXPECT_EQ(MmuDriver(bus).capture_counters()[Counter::kFaults], 0x456789abcdef);
}

}  // namespace
}  // namespace weft::driver
