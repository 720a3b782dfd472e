#include <gmock/gmock.h>

#include <numeric>
#include <vector>

#include "model/collective/all_pairs.hpp"
#include "model/collective/layout.hpp"
#include "model/core/draws.hpp"
#include "model/core/errors.hpp"
#include "model/mmu/model.hpp"
#include "model/mmu/registers.hpp"
#include "model/transport/store/bench.hpp"
#include "model/transport/store/clos.hpp"
#include "model/transport/store/histogram.hpp"
#include "tests/collective/programs.hpp"

namespace weft::store {
namespace {

using collective::Layout;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::uint64_t kRoundTrip = 2'430'000;
constexpr std::uint64_t kStoreTime = 2'560;
constexpr std::uint64_t kBurstTime = 16 * kStoreTime;

TEST(SparseMemory, KeepsBytesAcrossFramesAndReadsZeroElsewhere) {
  SparseMemory memory;
  std::vector<std::uint8_t> written(5000);
  std::iota(written.begin(), written.end(), 1);
  const SystemAddress start((std::uint64_t{1} << 55U) - 1001);
  memory.write(start, written);

  std::vector<std::uint8_t> found(7000, 0xff);
  memory.read(start - Bytes(1000), found);
  written.insert(written.begin(), 1000, 0);
  written.resize(found.size());
  EXPECT_EQ(found, written);
  EXPECT_EQ(memory.read_word(start), 0x0807060504030201);
}

// Scattered writes leave a page's frames apart, out of order, or missing.
TEST(SparseMemory, AgreesWithAPlainArray) {
  Draws draws(1, 0);
  SparseMemory memory;
  std::vector<std::uint8_t> plain(400'000);
  const auto some_part = [&](std::uint32_t longest) {
    const std::size_t length = draws.below(longest);
    return std::span(plain).subspan(draws.below(plain.size() - length), length);
  };
  const auto address_of = [&](std::span<std::uint8_t> part) {
    return SystemAddress(part.data() - plain.data());
  };
  for (unsigned trial = 0; trial < 500; ++trial) {
    const std::span written = some_part(trial % 8 == 0 ? 9000 : 700);
    std::iota(written.begin(), written.end(), static_cast<std::uint8_t>(trial));
    memory.write(address_of(written), written);

    const std::span expected = some_part(20'000);
    std::vector<std::uint8_t> found(expected.size(), 0xff);
    memory.read(address_of(expected), found);
    ASSERT_TRUE(std::ranges::equal(found, expected)) << trial;
  }
}

TEST(Histogram, IsExactForSmallValuesAndKeeps15BitsOfLargeOnes) {
  Histogram histogram;
  EXPECT_EQ(histogram.percentiles().at(50), 0);
  for (std::uint64_t value = 32'669; value < 32'768; ++value) {
    histogram.add(value);
  }
  histogram.add(0x1'ffff'ffff);
  EXPECT_EQ(histogram.percentiles().at(50), 32'718);
  EXPECT_EQ(histogram.percentiles().at(99), 32'767);
  EXPECT_EQ(histogram.percentiles().at(100), 0x1'fffc'0000);
}

TEST(Layout, GivesTheVectorExactlyItsSize) {
  const collective::AllPairs program(collective::Collective::kAllToAll, 13);
  for (const std::uint64_t size : {0ULL, 5ULL, 14ULL, 1'000'000ULL, (1ULL << 36U) - 1}) {
    const Layout layout(program, Bytes(size), Bytes(4096));
    Bytes sum;
    for (std::uint32_t chunk = 0; chunk < 13; ++chunk) {
      sum += layout.size_of(0, chunk);
    }
    EXPECT_EQ(sum.value(), size);
  }
}

TEST(Layout, GivesEachMessageItsOwnPlaceInTheInbox) {
  const collective::StoredProgram ring = collective::ring_all_reduce(3);
  const Layout layout(ring, Bytes(600), Bytes(4096));
  Layout::Inboxes inboxes = layout.inboxes();
  std::vector<std::uint64_t> offsets;
  for (collective::StepId id; id.step < 4; ++id.step) {
    offsets.push_back((inboxes.place(id, ring.step(id)) - Layout::kBase).value());
  }
  EXPECT_THAT(offsets, ElementsAre(4096, 4296, 4496, 4696));
  EXPECT_EQ(layout.extent(), Bytes(8192));
}

class Links : public testing::Test {
 protected:
  struct Send {
    std::uint16_t source;
    std::uint16_t destination;
    std::uint64_t bytes;
    std::uint64_t address = 0;
  };

  /// Returns the time of the last acknowledgement in a pod of 4 GPUs.
  std::uint64_t run(unsigned stations, const std::vector<Send>& sends) {
    EventQueue events;
    Clos network(events, settings, 4, stations, [&](Burst& burst) {
      bursts.push_back(burst);
      network.acknowledge(burst, burst.arrives + Pace(settings.link_rate)(burst.size()));
    });
    for (const Send& send : sends) {
      network.send({{send.source, send.destination},
                    NetworkAddress(send.address),
                    Bytes(send.bytes),
                    {},
                    [] {},
                    [&] { landings.push_back(events.now().value()); }});
    }
    while (!network.quiet()) {
      events.run_next();
    }
    return network.totals().last_acknowledged.value();
  }

  template <typename Field>
  std::vector<unsigned> each(Field Burst::*field) const {
    std::vector<unsigned> values;
    values.reserve(bursts.size());
    for (const Burst& burst : bursts) {
      values.push_back(burst.*field);
    }
    return values;
  }

  RackSettings settings;
  std::vector<Burst> bursts;
  std::vector<std::uint64_t> landings;
};

TEST_F(Links, OneStoreTakesTheUnloadedRoundTrip) {
  EXPECT_EQ(run(1, {{0, 1, 256}}), kRoundTrip + kStoreTime);
  EXPECT_THAT(landings, ElementsAre(1'290'000 + kStoreTime));
}

TEST_F(Links, EachStationSendsAtItsLineRate) {
  EXPECT_EQ(run(4, {{0, 1, 400 * 4096}}), kRoundTrip + 100 * kBurstTime);
}

TEST_F(Links, SendersShareTheLinkToOneReceiver) {
  EXPECT_EQ(run(1, {{0, 3, 40960}, {1, 3, 40960}, {2, 3, 40960}}), kRoundTrip + 30 * kBurstTime);
}

TEST_F(Links, AStationWithNoCreditWaitsForAnAcknowledgement) {
  settings.credits = 2;
  EXPECT_EQ(run(1, {{0, 1, 5 * 4096}}), 3 * (kRoundTrip + kBurstTime));
  EXPECT_THAT(each(&Burst::first_tag), ElementsAre(0, 16, 0, 16, 0));
}

TEST_F(Links, BurstsGoToStationsInTurnAndRotateFromTheNextRank) {
  run(2, {{1, 0, 8192}, {1, 2, 8192}, {1, 3, 8192}});
  EXPECT_THAT(each(&Burst::destination), ElementsAre(2, 3, 0, 2, 3, 0));
  EXPECT_THAT(each(&Burst::station), ElementsAre(0, 1, 0, 1, 0, 1));
}

TEST_F(Links, NoStoreOrBurstCrossesItsBoundary) {
  run(1, {{.source = 0, .destination = 1, .bytes = 257 + 4096 + 1, .address = 4096 - 257}});
  EXPECT_THAT(each(&Burst::stores), ElementsAre(2, 16, 1));
}

TEST(RackSettings, NamesWhatIsWrong) {
  const auto refuses = [](const RackSettings& settings, const char* text) {
    EXPECT_THAT([&] { validate(settings); }, ThrowsMessage<BadInput>(HasSubstr(text)));
  };
  refuses({.clock = Hertz(0)}, "pod.clock is 0 Hz; allowed: 1000000 Hz to");
  refuses({.link_rate = BitsPerSecond(0)}, "pod.link_rate");
  refuses({.table_read_latency = Picoseconds(0)}, "pod.table_read_latency");
  refuses({.store_size = Bytes(100)}, "pod.store_size is 100 bytes; allowed: a power of two");
  refuses({.burst_size = Bytes(128)}, "pod.burst_size");
  refuses({.credits = 129}, "pod.credits is 129; allowed: 1 to 128");
}

class DeadBlock final : public mmu::Port {
 public:
  void step(Cycle /*now*/) override { set_next_event(kNever); }
};

TEST(Bench, SaysWhatWaitsForABlockThatNeverAnswers) {
  DeadBlock block;
  Timeline timeline;
  const SparseMemory memory;
  Bench bench(block, timeline, memory);
  const std::vector<mmu::Request> requests(3);
  EXPECT_THAT([&] { bench.translate(requests); },
              ThrowsMessage<CheckFailed>(HasSubstr("deadlock: 3 requests wait")));
  Bench host(block, timeline, memory);
  EXPECT_THAT([&] { host.registers().read(0x44); },
              ThrowsMessage<CheckFailed>(HasSubstr("a read of register 0x44")));
}

TEST(Bench, PostsWritesAndReadsThemBack) {
  const auto block = mmu::make_model(mmu::named_config("tiny"));
  Timeline timeline;
  const SparseMemory memory;
  Bench bench(*block, timeline, memory);
  bench.registers().write(mmu::reg::prefetch_stride::kOffset, 1);
  bench.registers().write(mmu::reg::prefetch_stride::kOffset, 0xcafe);
  EXPECT_EQ(bench.now(), Cycle(0));
  EXPECT_EQ(bench.registers().read(mmu::reg::prefetch_stride::kOffset), 0xcafe);
}

TEST(Bench, OffersMoreRequestsThanTagsBackToBack) {
  const mmu::Config& config = mmu::named_config("fpga");
  const auto block = mmu::make_model(config);
  Timeline timeline;
  const SparseMemory memory;
  Bench bench(*block, timeline, memory);
  bench.wait(Cycles(2000));
  const Bench::Batch batch = bench.translate(std::vector<mmu::Request>(5000), 3);
  EXPECT_EQ(batch.cycles.value(), 5000 + config.l1_latency_cycles);
  EXPECT_EQ(batch.responses.back().status, mmu::Status::kRefused);
}

}  // namespace
}  // namespace weft::store
