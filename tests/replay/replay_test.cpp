#include "sw/experiments/replay.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "model/collective/checker.hpp"
#include "model/collective/rooted.hpp"
#include "sw/formats/chakra.hpp"
#include "tb/mmu_rtl.hpp"
#include "tests/experiments/faulty_block.hpp"
#include "tests/refusal.hpp"
#include "tests/replay/trace_writer.hpp"

namespace weft::test {
namespace {

using cluster::Activity;
using collective::Collective;
using experiments::Check;
using experiments::ReplayResult;
using experiments::ReplaySettings;
using testing::ElementsAre;
using testing::HasSubstr;
using workload::Trace;
using Ranks = std::vector<Nodes>;

// In picoseconds, from the latencies of docs/reference/rack.md and docs/blocks/mmu-timing.md.
constexpr std::uint64_t kUs = 1'000'000;
constexpr std::uint64_t kWayOut = 1'020'000;
constexpr std::uint64_t kColdWalk = 1'257'000;
constexpr std::uint64_t kL2Hit = 150'000;
constexpr std::uint64_t kByte = 10;
constexpr std::uint64_t kIntoMemory = 270'000;
constexpr std::uint64_t kWayBack = 1'140'000;
/// From a send of 256 bytes until they have landed, with free translation.
constexpr std::uint64_t kFlight = kWayOut + 256 * kByte + kIntoMemory;

constexpr std::array kTypes{kAllReduce, kReduce,   kAllGather,     kGather, kScatter,
                            kBroadcast, kAllToAll, kReduceScatter, kBarrier};

std::vector<Trace> traces_of(const Ranks& ranks) {
  formats::TraceReading room;
  std::vector<Trace> traces;
  traces.reserve(ranks.size());
  for (std::uint32_t rank = 0; rank < ranks.size(); ++rank) {
    traces.push_back(
        formats::parse_chakra(fmt::format("t.{}.et", rank), rank, encode(ranks[rank]), room));
  }
  return traces;
}

ReplayResult play(const Ranks& ranks, ReplaySettings settings = {},
                  sysc::Engine engine = sysc::Engine::kModel) {
  settings.gpus = std::max(settings.gpus, static_cast<std::uint32_t>(ranks.size()));
  sysc::Simulator simulator({.engine = engine});
  return run_replay(traces_of(ranks), settings, simulator);
}

std::uint64_t time_of(const Ranks& ranks, const ReplaySettings& settings = {}) {
  return play(ranks, settings).fabric.time.value();
}

/// Compute, communication, waiting and host.
std::vector<std::uint64_t> spent(const cluster::Ledger& rank) {
  return {rank.spent(Activity::kCompute).value(), rank.spent(Activity::kCommunication).value(),
          rank.spent(Activity::kWaiting).value(), rank.spent(Activity::kHost).value()};
}

TEST(Replay, ComputeTakesItsLongestPath) {
  const Ranks diamond{{compute(4, 1, {2, 3}), compute(2, 10, {1}),
                       compute(3, 7, {1}).with({"stream", 1}), compute(1, 5)}};
  EXPECT_EQ(time_of(diamond), 16 * kUs);
  EXPECT_EQ(time_of(diamond, {.turns = workload::Turns::kSerial}), 23 * kUs);
}

TEST(Replay, KernelsOfOneStreamTakeTurnsBesideTheHost) {
  const Ranks ranks{{compute(1, 10).with({"stream", 7}), compute(2, 5).with({"stream", 7}),
                     compute(3, 12).with({"stream", 20}), compute(4, 18).with({"is_cpu_op", 1})}};
  EXPECT_THAT(spent(play(ranks).ranks[0]), ElementsAre(15 * kUs, 0, 0, 3 * kUs));
  EXPECT_EQ(time_of(ranks, {.turns = workload::Turns::kSerial}), 27 * kUs);
}

TEST(Replay, AReceiveEndsAsItsMessageLands) {
  const ReplayResult result =
      play({{compute(1, 10), send(2, 1, 256, {1})}, {receive(1, 0, 256), compute(2, 5, {1})}});
  EXPECT_EQ(result.fabric.ideal_time.value(), 15 * kUs + kFlight);
  EXPECT_EQ(result.fabric.time.value(), 15 * kUs + kFlight + kColdWalk);
  EXPECT_THAT(spent(result.ranks[0]), ElementsAre(10 * kUs, 0, 0, 0));
  EXPECT_THAT(spent(result.ranks[1]), ElementsAre(5 * kUs, kFlight + kColdWalk, 10 * kUs, 0));
  EXPECT_EQ(result.nodes, 4);
  EXPECT_EQ(result.messages, 1);
}

TEST(Replay, ASendDoesNotWaitForItsReceiveButTheRunWaitsForItsAcknowledgement) {
  EXPECT_EQ(time_of({{send(1, 1, 256)}, {compute(1, 9), receive(2, 0, 256, {1})}}), 9 * kUs);
  EXPECT_EQ(time_of({{send(1, 1, 256)}, {receive(1, 0, 256)}}), kFlight + kColdWalk + kWayBack);
  EXPECT_EQ(time_of({{send(1, 1, 0)}, {receive(1, 0, 0), compute(2, 9, {1})}}),
            kWayOut + kColdWalk + kByte + kIntoMemory + 9 * kUs);
}

TEST(Replay, TagsPairMessagesAndSmallOnesShareAWarmPage) {
  const Attribute late{"comm_tag", 1};
  EXPECT_EQ(time_of({{compute(1, 10), send(2, 1, 256, {1}).with(late), send(3, 1, 512)},
                     {receive(1, 0, 512), receive(2, 0, 256).with(late), compute(3, 5, {2})}}),
            15 * kUs + kFlight + kL2Hit);
}

TEST(Replay, ABarrierWaitsForItsLastRankAndComputeHidesIt) {
  const std::uint64_t barrier = kWayOut + kColdWalk + 8 * kByte + kIntoMemory;
  const ReplayResult result = play({{compute(1, 4), collective(2, kBarrier, 0, {1})},
                                    {collective(1, kBarrier, 0), compute(2, 5)}});
  EXPECT_THAT(spent(result.ranks[0]), ElementsAre(4 * kUs, barrier, 0, 0));
  EXPECT_THAT(spent(result.ranks[1]), ElementsAre(5 * kUs, barrier - kUs, 0, 0));
  EXPECT_EQ(result.ranks[1].overlapped().value(), kUs);
}

TEST(Replay, ASendWithoutAPeerTakesItsRecordedTime) {
  const Node blind{1, kSend, {}, 6, {{"comm_size", 4096}}};
  const ReplayResult result = play({{blind}}, {.gpus = 2});
  EXPECT_THAT(spent(result.ranks[1]), ElementsAre(0, 6 * kUs, 0, 0));
  EXPECT_EQ(result.stored, Bytes(0));
}

TEST(Replay, SendsWithoutAPeerTakeTurnsBesideTheReceives) {
  const auto blind = [](std::uint64_t id, NodeType type) {
    return Node{id, type, {}, 6, {{"comm_size", 4096}}};
  };
  EXPECT_EQ(time_of({{blind(1, kSend), blind(2, kSend), blind(3, kReceive)}}), 12 * kUs);
}

TEST(Replay, TheCallsOfAStreamKeepTheirOrderWhicheverIsReadyFirst) {
  const auto rank = [](Ids first_after, Ids second_after) {
    return Nodes{compute(1, 5),
                 collective(2, kBarrier, 0, std::move(first_after)).with({"stream", 1}),
                 collective(3, kBarrier, 0, std::move(second_after)).with({"stream", 1})};
  };
  EXPECT_EQ(time_of({rank({1}, {}), rank({}, {1})}), time_of({rank({1}, {2}), rank({1}, {2})}));
}

TEST(Replay, ALoneCollectiveTakesWhatItTakesByItself) {
  constexpr std::int64_t kMiB = 1 << 20;
  for (const auto& [type, same] : {std::pair(kAllReduce, Collective::kAllReduce),
                                   {kAllGather, Collective::kAllGather},
                                   {kAllToAll, Collective::kAllToAll},
                                   {kReduceScatter, Collective::kReduceScatter}}) {
    sysc::Simulator simulator({});
    EXPECT_EQ(
        time_of(Ranks(4, {collective(1, type, type == kAllGather ? kMiB / 4 : kMiB)})),
        run_collective(collective::AllPairs(same, 4), experiments::CollectiveSettings(), simulator)
            .time.value());
  }
}

TEST(Replay, EachCollectiveStoresWhatItMust) {
  // In quarters of the input, on four ranks. A barrier is 12 flags.
  constexpr std::array<std::uint64_t, kTypes.size()> kQuarters{24, 15, 48, 12, 3, 12, 12, 12, 0};
  for (std::size_t n = 0; n < kTypes.size(); ++n) {
    const ReplayResult result = play(Ranks(4, {collective(1, kTypes[n], 4000)}));
    EXPECT_EQ(result.stored.value(), kTypes[n] == kBarrier ? 12 * 8 : kQuarters[n] * 1000) << n;
    EXPECT_EQ(result.fabric.check, Check::kData);
  }
}

TEST(Replay, EachCollectiveVerifiesAtAwkwardSizes) {
  for (const std::uint32_t ranks : {1, 2, 3, 7}) {
    Nodes nodes;
    for (const CommType type : kTypes) {
      for (const std::int64_t size : {0, 1, 5, 10'001}) {
        nodes.push_back(collective(nodes.size(), type, size));
      }
    }
    const ReplayResult result = play(Ranks(ranks, nodes));
    EXPECT_EQ(result.collectives, nodes.size());
    EXPECT_EQ(result.fabric.time,
              play(Ranks(ranks, nodes), {.check = Check::kAddresses}).fabric.time);
  }
}

TEST(Replay, TheRootIsTheRankThatTheNodeNames) {
  const ReplayResult result = play(Ranks(3, {collective(1, kGather, 256).with({"comm_dst", 2})}));
  EXPECT_EQ(result.ranks[0].total().value(), 0);
  EXPECT_EQ(result.ranks[2].total().value(), kFlight + kColdWalk + 256 * kByte);
}

/// Another program, but for one step that does nothing.
class Lacking final : public collective::Program {
 public:
  Lacking(const Program& whole, collective::StepId lost)
      : Program(whole.shape()), whole_(whole), lost_(lost) {}

  [[nodiscard]] std::uint32_t lanes(std::uint32_t rank) const override {
    return whole_.lanes(rank);
  }
  [[nodiscard]] std::uint32_t steps(std::uint32_t rank, std::uint32_t lane) const override {
    return whole_.steps(rank, lane);
  }
  [[nodiscard]] collective::Step step(collective::StepId id) const override {
    return id == lost_ ? collective::Step() : whole_.step(id);
  }
  [[nodiscard]] std::string name() const override { return "lacking"; }

 private:
  const Program& whole_;
  collective::StepId lost_;
};

TEST(Rooted, TheCheckerProvesEachAndMissesAnyOfItsSteps) {
  const auto prove = [](const collective::Program& program) {
    EXPECT_NO_THROW(collective::check(program)) << program.name();
    program.for_each_step([&](collective::StepId id, const collective::Step& step) {
      if (step.action != collective::Action::kNothing) {
        EXPECT_THROW(collective::check(Lacking(program, id)), CheckFailed) << program.origin(id);
      }
    });
  };
  for (std::uint32_t ranks = 1; ranks <= 6; ++ranks) {
    prove(collective::ToRoot(Collective::kAllReduce, ranks));
    prove(collective::ToRoot(Collective::kAllGather, ranks));
    prove(collective::FromRoot(Collective::kAllReduce, ranks));
    prove(collective::FromRoot(Collective::kReduceScatter, ranks));
  }
}

TEST(Groups, RunSideBySideWhetherDeclaredOrOnlyNamed) {
  const Node even = collective(2, kAllReduce, 4096).in("even");
  const Node odd = collective(2, kAllGather, 100, {3}).in("odd");
  const Node declared =
      groups(1, R"({"pg_name": "even", "ranks": [0, 2]}, {"pg_name": "odd", "ranks": [1, 3]})");
  for (const Node& first : {declared, compute(1, 0)}) {
    const Nodes slow{first, odd, compute(3, 100)};
    const ReplayResult result = play({{first, even}, slow, {first, even}, slow});
    EXPECT_EQ(result.stored.value(), 2 * 4096 + 2 * 100);
    EXPECT_EQ(result.ranks[2].total(), play(Ranks(2, {even})).ranks[1].total());
  }
}

TEST(Groups, RunTheirOwnCollectivesOneAtATime) {
  const auto ideal = [](const std::string& second) {
    const Nodes nodes{collective(1, kAllGather, 256).in("a"),
                      collective(2, kAllGather, 256).in(second)};
    return play({nodes, nodes}).fabric.ideal_time.value();
  };
  EXPECT_EQ(ideal("b"), kFlight + kWayBack);
  EXPECT_EQ(ideal("a"), 2 * kFlight + kWayBack);
}

TEST(Groups, MeetInTheOrderOfTheirDependencies) {
  const Node first = collective(1, kAllReduce, 64);
  const Node second = collective(2, kAllToAll, 128, {1});
  EXPECT_EQ(time_of({{first, second}, {second, first}}),
            time_of({{first, second}, {first, second}}));
}

TEST(LoneTrace, IsRepeatedWithItsGroupsAndPeersMovedAlong) {
  const auto rank = [](std::int64_t own, const std::string& pair, const std::string& across) {
    return Nodes{groups(1, fmt::format(R"({{"pg_name": "all", "ranks": [], "group_size": 4}}, )"
                                       R"({{"pg_name": "tp", "ranks": [{}]}}, )"
                                       R"({{"pg_name": "dp", "ranks": [{}]}})",
                                       pair, across)),
                 collective(2, kAllGather, 5000).in("tp"),
                 collective(3, kBroadcast, 9000, {2}).in("dp"), send(4, (own + 1) % 4, 777, {3}),
                 receive(5, (own + 3) % 4, 777)};
  };
  const ReplayResult repeated = play({rank(0, "0, 1", "0, 2")}, {.gpus = 4});
  const ReplayResult written = play({rank(0, "0, 1", "0, 2"), rank(1, "0, 1", "1, 3"),
                                     rank(2, "2, 3", "0, 2"), rank(3, "2, 3", "1, 3")});
  EXPECT_EQ(repeated.stored.value(), 4 * 5000 + 2 * 9000 + 4 * 777);
  EXPECT_EQ(repeated.nodes, 20);
  for (std::size_t gpu = 0; gpu < 4; ++gpu) {
    EXPECT_EQ(spent(repeated.ranks[gpu]), spent(written.ranks[gpu]));
  }
  EXPECT_FALSE(repeated.groups_cut_short);
}

TEST(LoneTrace, MayBeAChainTooLongForRecursion) {
  Nodes nodes;
  for (std::uint64_t id = 1; id < 300'000; ++id) {
    nodes.push_back(compute(id, 1, {id + 1}));
  }
  nodes.push_back(compute(300'000, 1));
  EXPECT_EQ(time_of({nodes}), 300'000 * kUs);
}

TEST(BadTraces, AreRefusedWithTheirFileAndNode) {
  const Node sum = collective(1, kAllReduce, 64);
  const Node pair = groups(9, R"({"pg_name": "a", "ranks": [0, 1]})");
  const auto expect = [](const Ranks& ranks, const std::string& message) {
    EXPECT_THAT(refusal([&] { play(ranks); }), testing::StartsWith(message));
  };
  expect({{compute(1, 1)}, {compute(1, 1, {3}), compute(2, 1, {1}), compute(3, 1, {2})}},
         "t.1.et: node 1: its data dependencies close a cycle: 1 -> 3 -> 2 -> 1");
  expect({{compute(1, 1, {1})}}, "t.0.et: node 1: its data dependencies close a cycle: 1 -> 1");
  expect({{send(1, 2, 8)}, {}}, "t.0.et: node 1: it sends to rank 2, which has no file");
  expect({{}, {receive(1, 1, 8)}}, "t.1.et: node 1: it receives from its own rank");
  expect({{send(1, 1, 8), send(2, 1, 8)}, {receive(1, 0, 8)}},
         "t.0.et: node 2: it sends to rank 1 with tag 0, and no node of t.1.et receives it");
  expect({{}, {receive(4, 0, 8)}},
         "t.1.et: node 4: it receives from rank 0 with tag 0, and no node of t.0.et sends it");
  expect({{send(1, 1, 8)}, {receive(2, 0, 9)}},
         "t.1.et: node 2: it receives 9 bytes, but t.0.et: node 1 sends 8");
  expect({{sum}, {collective(7, kAllGather, 64)}},
         "t.1.et: node 7: the ranks disagree on collective 1 of all ranks: here it is allgather of "
         "64 bytes, but in t.0.et: node 1 it is allreduce of 64 bytes");
  expect({{sum}, {collective(7, kAllReduce, 65)}}, "t.1.et: node 7: the ranks disagree");
  expect({{compute(1, 1)}, {sum}}, "t.1.et: node 1: the ranks disagree: it is collective 1 of all");
  expect({{pair, sum.in("a")}, {pair}}, "t.0.et: node 1: the ranks disagree");
  expect(Ranks(3, {pair, sum.in("a")}), "t.2.et: node 1: rank 2 is not in its process group 'a'");
  expect(Ranks(2, {groups(9, R"({"pg_name": "0", "ranks": [], "group_size": 3})"), sum}),
         "t.0.et: node 9 '## process_group:init ##': its process groups have 3 ranks, but rank 2");
  expect(Ranks(2, {collective(1, kScatter, 8).with({"comm_src", 2})}),
         "t.0.et: node 1: its root is rank 2");
  expect(Ranks(2, {collective(1, kAllGather, std::int64_t{1} << 36)}),
         "t.0.et: node 1: it gathers");
  expect(Ranks(2, {compute(1, 3'000'000'000'000)}), "t.1.et: node 1: the durations are too long");
}

TEST(BadTraces, AreRefusedIfRepeatingThemIsTooMuchOrUnclear) {
  const auto repeated = [](const Nodes& nodes, std::uint32_t gpus) {
    return refusal([&] { play({nodes}, {.gpus = gpus}); });
  };
  Nodes many;
  while (many.size() <= 8192) {
    many.push_back(collective(many.size(), kBarrier, 0).in(std::to_string(many.size())));
  }
  EXPECT_THAT(repeated(many, 1024), HasSubstr("1024 GPUs would play 8389632 nodes"));
  EXPECT_THAT(repeated(many, 512), HasSubstr("node 64: too many process groups"));
  const Nodes uneven{groups(1, R"({"pg_name": "a", "ranks": [0, 1, 3]})"),
                     collective(2, kBarrier, 0).in("a")};
  EXPECT_THAT(repeated(uneven, 4), HasSubstr("node 2: the ranks of its process group 'a' are not"));
  const Nodes stray{groups(1, R"({"pg_name": "a", "ranks": [0, 2]})"),
                    collective(2, kReduce, 8).in("a").with({"comm_dst", 1})};
  EXPECT_THAT(repeated(stray, 4), HasSubstr("node 2: its root is rank 1"));
}

TEST(BadTraces, ADeadlockSaysWhoWaitsForWhom) {
  const Ranks ranks{{receive(1, 1, 8), collective(2, kBarrier, 0, {1})},
                    {collective(5, kBarrier, 0), compute(6, 1, {5}), send(7, 0, 8, {6})}};
  EXPECT_EQ(refusal<CheckFailed>([&] { play(ranks); }),
            "deadlock:\n"
            "  t.0.et: node 1 waits for t.1.et: node 7, which depends on node 5\n"
            "  t.1.et: node 5 waits for t.0.et: node 2, which depends on node 1");
}

TEST(BadTraces, ADeadlockMayBeOverAStream) {
  const auto rank = [](std::int64_t peer) {
    return Nodes{receive(1, peer, 8).with({"stream", 1}), send(2, peer, 8).with({"stream", 1})};
  };
  EXPECT_THAT(refusal<CheckFailed>([&] {
                play({rank(1), rank(0)});
              }),
              HasSubstr("t.0.et: node 1 waits for t.1.et: node 2, which cannot have its stream "
                        "before the end of node 1"));
}

TEST(PlantedFault, AWrongAddressFailsEveryOperationUnderBothChecks) {
  constexpr std::int64_t kSize = 1 << 20;
  std::vector<Ranks> cases{Ranks{{send(1, 1, kSize)}, {receive(1, 0, kSize)}}};
  for (const CommType type : std::span(kTypes).first(kTypes.size() - 1)) {
    cases.emplace_back(2, Nodes{collective(1, type, kSize).with({"comm_dst", 1})});
  }
  for (const Ranks& ranks : cases) {
    for (const Check check : {Check::kData, Check::kAddresses}) {
      const ReplaySettings settings{.gpus = 2, .check = check};
      const auto good = mmu::make_model(settings.setup.racks.mmu);
      experiments::FaultyBlock faulty(settings.setup.racks.mmu, [](mmu::Outputs& out) {
        out.response[0].address += Bytes(std::uint64_t{1} << 30U);
      });
      Timeline timeline;
      const experiments::Blocks blocks{.mmus = {good.get(), &faulty}};
      EXPECT_THAT(refusal<CheckFailed>([&] {
                    run_replay(traces_of(ranks), settings, {blocks, timeline});
                  }),
                  HasSubstr(check == Check::kData ? "wrong data" : "the page table gives"));
    }
  }
}

/// Each step adds nodes that depend on earlier ones only, so the ranks cannot deadlock.
Ranks random_ranks(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::uint64_t end) { return static_cast<std::int64_t>(random() % end); };
  Ranks ranks(2 + below(4), {compute(0, 1)});
  const auto add = [&](std::int64_t rank, Node node) {
    node.id = ranks[rank].size();
    node.after = {static_cast<std::uint64_t>(below(node.id)), node.id - 1 - below(node.id) / 4};
    ranks[rank].push_back(node);
  };
  for (int step = 0; step < 40; ++step) {
    const std::int64_t rank = below(ranks.size());
    const std::int64_t other = (rank + 1 + below(ranks.size() - 1)) % std::ssize(ranks);
    const std::int64_t size = below(5000);
    const Node shared = collective(0, kTypes.at(below(kTypes.size())), size);
    if (step % 4 == 0) {
      add(rank, send(0, other, size));
      add(other, receive(0, rank, size));
    } else if (step % 4 == 1) {
      add(rank, compute(0, below(5)).with({"stream", below(2)}));
    } else {
      for (std::int64_t each = step % 2; each < std::ssize(ranks); ++each) {
        add(each, step % 2 == 0 ? shared : shared.in("rest"));
      }
    }
  }
  return ranks;
}

TEST(RandomTraces, FinishAndNeitherTheCheckNorTheSeedChangesATime) {
  for (std::uint32_t seed = 0; seed < 40; ++seed) {
    const ReplayResult data = play(random_ranks(seed));
    const ReplayResult addresses =
        play(random_ranks(seed), {.setup = {.racks = {.seed = 9}}, .check = Check::kAddresses});
    EXPECT_EQ(data.collectives + data.messages, 30);
    for (std::size_t rank = 0; rank < data.ranks.size(); ++rank) {
      EXPECT_EQ(spent(data.ranks[rank]), spent(addresses.ranks[rank])) << seed;
    }
  }
}

TEST(RandomTraces, TakeTheSameTimeInLockstep) {
  const ReplaySettings settings{.setup = {.racks = {.mmu = mmu::named_config("tiny")}}};
  if (!tb::mmu_rtl_is_built(settings.setup.racks.mmu)) {
    GTEST_SKIP() << "the tiny RTL was not built";
  }
  const ReplayResult model = play(random_ranks(1), settings);
  const ReplayResult both = play(random_ranks(1), settings, sysc::Engine::kLockstep);
  EXPECT_EQ(both.fabric.time, model.fabric.time);
  EXPECT_EQ(both.fabric.counters.values, model.fabric.counters.values);
}

}  // namespace
}  // namespace weft::test
