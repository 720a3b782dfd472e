#include "sw/experiments/collective.hpp"

#include <gmock/gmock.h>
#include <malloc.h>

#include <algorithm>
#include <memory>
#include <random>
#include <tuple>
#include <vector>

#include "model/collective/all_pairs.hpp"
#include "model/core/errors.hpp"
#include "model/mmu/model.hpp"
#include "sw/experiments/collective_memory.hpp"
#include "tests/collective/programs.hpp"
#include "tests/experiments/faulty_block.hpp"

namespace weft::experiments {
namespace {

using collective::AllPairs;
using collective::Collective;
using mmu::Counter;
using testing::AllOf;
using testing::Ge;
using testing::HasSubstr;
using testing::Le;
using testing::ThrowsMessage;

constexpr Bytes kMiB{1U << 20U};

CollectiveResult run(const collective::Program& program, const CollectiveSettings& settings,
                     sysc::Engine engine = sysc::Engine::kModel) {
  sysc::Simulator simulator({.engine = engine});
  return run_collective(program, settings, simulator);
}

CollectiveResult all_to_all(unsigned gpus, const CollectiveSettings& settings) {
  return run(AllPairs(Collective::kAllToAll, gpus), settings);
}

auto everything(const CollectiveResult& r) {
  return std::tuple(r.time.value(), r.ideal_time.value(), r.verified, r.requests,
                    r.round_trip.percentile_ns[50], r.round_trip.percentile_ns[90],
                    r.round_trip.percentile_ns[99], r.round_trip.percentile_ns[100],
                    r.translation_share, r.counters.values);
}

TEST(Slowdown, AtOneMiBIsOneColdWalkOnTopOfTheIdealTime) {
  const CollectiveResult result = all_to_all(16, {.size = kMiB});
  // A round trip, and 15 x 64 KiB over 16 stations at 100 bytes a nanosecond.
  EXPECT_EQ(result.ideal_time.value(), 2'430'000 + 614'400);
  // The L1, the L2, and a walk of four reads, as docs/blocks/mmu-timing.md adds them up.
  EXPECT_EQ((result.time - result.ideal_time).value(), (50 + 100 + 4 * (270 + 5) + 7) * 1000);
  EXPECT_THAT(result.slowdown(), AllOf(Ge(1.3), Le(1.5)));
  EXPECT_NEAR(result.translation_share, 0.29, 0.005);
  EXPECT_EQ(result.round_trip.percentile_ns[50], 3689);
  EXPECT_EQ(result.requests, 16 * 15 * 256);
  EXPECT_EQ(result.counters[Counter::kWalksOf4Reads], 16);
  EXPECT_EQ(result.counters[Counter::kL1Hits], 0);
  EXPECT_EQ(result.check, Check::kData);
}

TEST(Slowdown, FadesWithSize) {
  EXPECT_THAT(all_to_all(16, {.size = kMiB * 16}).slowdown(), AllOf(Ge(1.05), Le(1.15)));
  const CollectiveResult large = all_to_all(16, {.size = kMiB * 64});
  EXPECT_THAT(large.slowdown(), AllOf(Ge(1), Le(1.05)));
  EXPECT_EQ(large.check, Check::kAddresses);
}

TEST(Slowdown, HidesTheMissesOfASmallL1UnlessFewRequestsCanPark) {
  const auto time = [](unsigned l1_entries, unsigned parked_requests) {
    CollectiveSettings settings{.size = kMiB * 16};
    settings.mmu.l1_entries = l1_entries;
    settings.mmu.parked_requests = parked_requests;
    return all_to_all(8, settings).time.value();
  };
  EXPECT_EQ(time(1, 512), time(32, 512));
  EXPECT_GT(time(1, 8), time(32, 8) * 3 / 2);
}

TEST(Slowdown, FallsUntilTheL2HoldsAllPrefetchedPages) {
  CollectiveSettings settings{
      .page_size = mmu::PageSize::k4KiB, .warm = WarmUp::kPrefetch, .warm_pages = 16};
  for (const auto& [entries, slowdown] : {std::pair{64U, 1.503}, {128U, 1.281}, {256U, 1.059}}) {
    settings.mmu.l2_entries = entries;
    EXPECT_NEAR(all_to_all(16, settings).slowdown(), slowdown, 0.0005);
  }
}

TEST(Slowdown, DoesNotDependOnALargeL2With32Gpus) {
  for (const Bytes size : {kMiB, kMiB * 16, kMiB * 64}) {
    CollectiveSettings settings{.size = size};
    settings.mmu.l2_entries = 32'768;
    const Picoseconds large = all_to_all(32, settings).time;
    settings.mmu.l2_entries = 64;
    EXPECT_LE(all_to_all(32, settings).time * 100, large * 102);
  }
}

class Warm : public testing::TestWithParam<WarmUp> {};

TEST_P(Warm, CutsTheSlowdownToThreePercent) {
  for (const auto& [gpus, size] :
       {std::pair(16U, kMiB), {13U, Bytes(777'777)}, {7U, Bytes(20'000'001)}}) {
    const CollectiveResult result = all_to_all(gpus, {.size = size, .warm = GetParam()});
    EXPECT_LE(result.slowdown(), 1.03);
    EXPECT_GT(result.counters[Counter::kWarmWalks], 0);
    if (size <= kMiB) {
      EXPECT_EQ(result.counters[Counter::kL1Hits], result.requests);
    }
  }
}

TEST_P(Warm, GainsOnlyWhatItsLeadAllows) {
  const auto time = [](WarmUp warm, std::uint64_t lead) {
    return all_to_all(4, {.size = kMiB, .warm = warm, .warm_lead = Picoseconds(lead)}).time;
  };
  const Picoseconds cold = time(WarmUp::kNone, 5'000'000);
  EXPECT_EQ(time(GetParam(), 0), cold);
  EXPECT_LT(time(GetParam(), 100'000), cold);
  EXPECT_GT(time(GetParam(), 100'000), time(GetParam(), 5'000'000));
}

TEST_P(Warm, FindsTheInboxesOfSendsAndReceives) {
  const CollectiveResult result =
      run(collective::ring_all_reduce(4), {.size = kMiB * 4, .warm = GetParam()});
  EXPECT_EQ(result.counters[Counter::kL1Hits], result.requests);
}

INSTANTIATE_TEST_SUITE_P(Both, Warm, testing::Values(WarmUp::kPretranslate, WarmUp::kPrefetch),
                         [](const auto& test) {
                           return std::string(kWarmUpNames[static_cast<std::size_t>(test.param)]);
                         });

TEST(Collective, MovesTheRightBytesAtAwkwardSizes) {
  for (const Collective collective : collective::kCollectives) {
    for (const unsigned gpus : {1, 2, 5}) {
      for (const std::uint64_t size : {0, 1, 3, 7, 4099, 100'003}) {
        const CollectiveResult result = run(AllPairs(collective, gpus), {.size = Bytes(size)});
        EXPECT_EQ(result.check, Check::kData);
        EXPECT_EQ(result.requests == 0, gpus == 1 || size == 0);
        EXPECT_EQ(result.time == Picoseconds(0), size == 0) << gpus << ' ' << size;
      }
    }
  }
}

TEST(Collective, CountsEveryStoreOfAChunkAbove4GiB) {
  const std::uint64_t chunk = (std::uint64_t{1} << 32U) + 256;
  const CollectiveResult result =
      run(AllPairs(Collective::kAllGather, 2), {.size = Bytes(2 * chunk)});
  EXPECT_EQ(result.requests, 2 * chunk / 256);
  EXPECT_GT(result.time.value(), chunk * 10 / 16);
}

TEST(Collective, HasTheSameTimesWithEitherCheckAndAnySeed) {
  const collective::StoredProgram ring = collective::ring_all_reduce(5);
  const CollectiveResult data = run(ring, {.size = Bytes(300'001)});
  const CollectiveResult addresses =
      run(ring, {.size = Bytes(300'001), .seed = 9, .data_limit = Bytes(0)});
  EXPECT_EQ(std::pair(data.check, addresses.check), std::pair(Check::kData, Check::kAddresses));
  EXPECT_EQ(everything(data), everything(addresses));
}

/// Small runs with every setting drawn at random.
CollectiveSettings random_settings(std::mt19937& random, const char* config) {
  const auto below = [&](std::uint64_t limit) { return random() % limit; };
  CollectiveSettings settings{.size = Bytes(below(1U << below(18))),
                              .seed = random(),
                              .mmu = mmu::named_config(config),
                              .page_size = mmu::kPageSizes.at(below(4)),
                              .table_mode = static_cast<mmu::TableMode>(1 + below(3)),
                              .warm = static_cast<WarmUp>(below(3)),
                              .warm_lead = Picoseconds(below(2'000'000)),
                              .warm_pages = static_cast<std::uint32_t>(1 + below(8)),
                              .data_limit = kMiB * below(2)};
  store::RackSettings& pod = settings.pod;
  pod.clock = Hertz(100'000'000 + below(1'000'000'000));
  pod.link_rate = BitsPerSecond(25'000'000'000 * (1 + below(64)));
  for (Picoseconds* latency :
       {&pod.link_latency, &pod.switch_latency, &pod.local_fabric_latency, &pod.memory_latency}) {
    *latency = Picoseconds(below(2) * below(100'000));
  }
  pod.table_read_latency = Picoseconds(1 + below(100'000));
  pod.store_size = Bytes(256U >> below(3));
  pod.burst_size = std::min(pod.store_size * (1U << below(7)), Bytes(4096));
  pod.credits = static_cast<std::uint32_t>(1 + below(32));
  return settings;
}

std::unique_ptr<collective::Program> random_program(std::mt19937& random) {
  const auto gpus = static_cast<unsigned>(2 + random() % 4);
  if (random() % 3 == 0) {
    return std::make_unique<collective::StoredProgram>(collective::ring_all_reduce(gpus));
  }
  return std::make_unique<AllPairs>(collective::kCollectives.at(random() % 4), gpus);
}

TEST(Collective, TranslatesEachStoreOnceUnderRandomSettings) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const CollectiveSettings settings =
        random_settings(random, std::array{"tiny", "fpga", "paper"}.at(seed % 3));
    const CollectiveResult result = run(*random_program(random), settings);
    EXPECT_EQ(result.counters[Counter::kL1Hits] + result.counters[Counter::kL1Merges] +
                  result.counters[Counter::kL1Misses],
              result.requests);
    EXPECT_EQ(result.counters[Counter::kRetries], 0);
    EXPECT_THAT(result.translation_share, AllOf(Ge(0), Le(1)));
  }
}

TEST(Collective, GivesTheSameResultOnEveryEngine) {
  for (unsigned seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const CollectiveSettings settings = random_settings(random, seed % 4 == 0 ? "fpga" : "tiny");
    const auto program = random_program(random);
    const auto expected = everything(run(*program, settings));
    EXPECT_EQ(everything(run(*program, settings, sysc::Engine::kRtl)), expected);
    EXPECT_EQ(everything(run(*program, settings, sysc::Engine::kLockstep)), expected);
  }
}

TEST(Collective, ReportsProgressThatRisesToOne) {
  sysc::Simulator simulator({});
  std::vector<double> shares;
  run_collective(AllPairs(Collective::kAllToAll, 4), {.size = kMiB * 32}, simulator,
                 [&](double share) { shares.push_back(share); });
  ASSERT_GT(shares.size(), 3);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
}

TEST(Collective, ReportsProgressInSmallStepsEvenWithNoStores) {
  sysc::Simulator simulator({});
  std::vector<double> shares;
  run_collective(AllPairs(Collective::kAllToAll, 128), {.size = Bytes(0)}, simulator,
                 [&](double share) { shares.push_back(share); });
  EXPECT_EQ(shares.at(0), 0);
  EXPECT_EQ(shares.back(), 1);
  EXPECT_EQ(
      std::ranges::adjacent_find(shares, [](double a, double b) { return b < a || b > a + 0.05; }),
      shares.end());
}

TEST(PodMemory, AllowsTheLargestPodAndThePapersLargestL2) {
  CollectiveSettings settings;
  EXPECT_NO_THROW(check_pod_memory(settings, 1024, kCollectiveSizeRange.max * 1024));
  settings.mmu.l2_entries = 32'768;
  EXPECT_NO_THROW(check_pod_memory(settings, 1024, kMiB));
}

TEST(PodMemory, IsEstimatedAboveWhatTheModelTakesAtEachLargestSize) {
  const auto in_use = [] {
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
  };
  for (const mmu::Parameter& size : mmu::parameters()) {
    mmu::Config config = mmu::named_config("paper");
    config.parked_requests = 1;  // The model takes their memory only as they are used.
    config.line_pages = mmu::kPagesInLine;
    config.*size.member = size.max;
    const std::size_t before = in_use();
    const auto model = mmu::make_model(config);
    EXPECT_LE(in_use(), before + block_memory(config).value()) << size.setting;
  }
}

TEST(Collective, RefusesWhatIsTooLargeBeforeTakingMemory) {
  const auto refuses = [](const CollectiveSettings& settings, const char* text) {
    EXPECT_THAT([&] { all_to_all(64, settings); }, ThrowsMessage<BadInput>(HasSubstr(text)));
  };
  const Bytes largest = kCollectiveSizeRange.max;
  refuses({.size = largest + Bytes(1)}, "the size is");
  refuses({.size = largest, .page_size = mmu::PageSize::k4KiB}, "raise tables.page_size");
  refuses({.page_size = mmu::PageSize::k512GiB}, "tables.page_size is");
  refuses({.table_mode = mmu::TableMode::kOff}, "tables.mode");
  refuses({.warm_pages = 0}, "warm.pages is 0; allowed: 1 to 64");
}

TEST(Collective, DoesNotRunAProgramThatIsWrong) {
  const AllPairs right(Collective::kAllToAll, 3);
  const collective::Edited wrong(right, {0, 1, 0}, [](auto& step) { step.source.first = 2; });
  EXPECT_THAT([&] { run(wrong, {}); }, ThrowsMessage<CheckFailed>(HasSubstr("must hold")));
}

/// The message with which a run ends if GPU 1's block has this fault.
std::string outcome(Check check, const FaultyBlock::Fault& fault) {
  const CollectiveSettings settings{.data_limit = kMiB * (check == Check::kData ? 2 : 0)};
  const auto good = mmu::make_model(settings.mmu);
  FaultyBlock faulty(settings.mmu, fault);
  Timeline timeline;
  try {
    run_collective(AllPairs(Collective::kAllToAll, 2), settings,
                   {{.mmus = {good.get(), &faulty}}, timeline});
  } catch (const CheckFailed& failure) {
    return failure.what();
  }
  return "verified";
}

TEST(PlantedFault, AnyWrongAddressBitFailsBothChecks) {
  ASSERT_EQ(outcome(Check::kData, [](mmu::Outputs&) {}), "verified");
  for (unsigned bit = 0; bit < mmu::kSystemAddressBits; ++bit) {
    const auto flip = [bit](mmu::Outputs& out) {
      out.response[0].address =
          SystemAddress(out.response[0].address.value() ^ std::uint64_t{1} << bit);
    };
    EXPECT_THAT(outcome(Check::kData, flip), HasSubstr("wrong data on GPU 1: byte")) << bit;
    EXPECT_THAT(outcome(Check::kAddresses, flip),
                AllOf(HasSubstr("GPU 1, station 0"), HasSubstr("the page table gives SPA")));
  }
}

TEST(PlantedFault, AFaultOnAMappedPageIsReported) {
  EXPECT_THAT(outcome(Check::kData,
                      [](mmu::Outputs& out) { out.response[0].status = mmu::Status::kPageFault; }),
              HasSubstr("a response of a page fault for NPA"));
}

TEST(PlantedFault, AResponseToNoRequestIsReported) {
  const auto stray = HasSubstr("a response that no request waits for");
  EXPECT_THAT(outcome(Check::kData, [](mmu::Outputs& out) { --out.response[0].tag; }), stray);
  EXPECT_THAT(outcome(Check::kData, [](mmu::Outputs& out) { out.response[0].tag = 2047; }), stray);
  EXPECT_THAT(outcome(Check::kData, [](mmu::Outputs& out) { out.response[0].source = 9; }), stray);
}

TEST(PlantedFault, ALostResponseEndsAsADeadlock) {
  EXPECT_THAT(outcome(Check::kData, [](mmu::Outputs& out) { out.response_valid &= ~1U; }),
              HasSubstr("deadlock: GPU 0 waits for the Link MMU of GPU 1"));
}

}  // namespace
}  // namespace weft::experiments
