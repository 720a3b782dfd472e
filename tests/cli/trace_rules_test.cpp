// No work of a trace is free, overlapped by accident or dropped in silence.

#include <fmt/format.h>

#include <boost/json/parse.hpp>

#include "tests/cli/shell.hpp"
#include "tests/replay/trace_writer.hpp"

namespace weft::test {
namespace {

using boost::json::value;
using testing::ElementsAre;
using testing::HasSubstr;
using Ranks = std::vector<Nodes>;

constexpr std::int64_t kMiB = 1 << 20;

double number(const value& result, std::string_view pointer) {
  return result.at_pointer(pointer).to_number<double>();
}

class TraceRules : public cli::Shell {
 protected:
  void save(const Ranks& ranks) const {
    ASSERT_EQ(run("rm -f t.*.et").status, 0);
    for (std::size_t rank = 0; rank < ranks.size(); ++rank) {
      write(fmt::format("t.{}.et", rank), encode(ranks[rank]));
    }
  }

  /// It throws at a warning.
  [[nodiscard]] value result_of(const Ranks& ranks, std::string_view flags = "") const {
    save(ranks);
    return run_json(fmt::format("weft replay t {}", flags)).at("result");
  }

  [[nodiscard]] double time_of(const Ranks& ranks, std::string_view flags = "") const {
    return number(result_of(ranks, flags), "/time_ns");
  }

  struct Warned {
    double time_ns;
    std::vector<std::string> warnings;
  };
  [[nodiscard]] Warned warned(const Ranks& ranks, std::string_view flags = "") const {
    save(ranks);
    const value all = boost::json::parse(run(fmt::format("weft replay t --json {}", flags)).out);
    Warned found{number(all, "/result/time_ns")};
    for (const value& warning : all.at_pointer("/run/warnings").as_array()) {
      found.warnings.emplace_back(warning.as_string());
    }
    return found;
  }
};

TEST_F(TraceRules, OperationsTakeARooflineTimeOnAnH100) {
  const Ranks ranks(2, {work(1, 1'000'000'000'000, kMiB), collective(2, kAllReduce, 65536, {1})});
  EXPECT_NEAR(number(result_of(ranks), "/ranks/0/compute_ns"), 1e12 / 989'000, 0.001);
  EXPECT_EQ(number(result_of(ranks, "--set gpu.tflops=312.5"), "/ranks/1/compute_ns"), 3'200'000);
  EXPECT_THAT(run("weft replay t").out, HasSubstr("989 TFLOP/s and 3.35 TB/s"));
  expect_settings_repeat("weft replay t --set gpu.tflops=312.5 --set gpu.memory_rate=2.04TB/s");
}

TEST_F(TraceRules, BytesTakeTheirTimeAndARecordedDurationComesFirst) {
  const Attribute bytes{"tensor_size", 3'350'000};
  const Ranks ranks{{Node{1, kLoad}.with(bytes), Node{2, kStore}.with(bytes), work(3, 1, 3'350'000),
                     compute(4, 5).with({"num_ops", 1'000'000'000'000})}};
  EXPECT_EQ(time_of(ranks), 8000);
  EXPECT_EQ(time_of(ranks, "--set gpu.memory_rate=1.675TB/s"), 11'000);
  EXPECT_EQ(time_of({{work(1, 1, 0)}}), 0.001);
  EXPECT_EQ(time_of({{compute(1, 0).with({"num_ops", 989'000'000, 3})}}), 1000);
  save({{work(1, std::int64_t{1} << 62, 0)}});
  expect_refusal("weft replay t --set gpu.tflops=0.001", "node 1: its duration is");
}

/// Two layers of width 128 on 1,024 tokens in BF16, each split over two GPUs.
TEST_F(TraceRules, ATransformersComputeIsItsRooflineInLockstep) {
  constexpr std::int64_t kTokens = 1024;
  constexpr std::int64_t kWidth = 128;
  constexpr std::int64_t kActivations = 2 * kTokens * kWidth;
  Nodes nodes{Node{0, kLoad}.with({"tensor_size", kActivations})};
  const auto add = [&](Node node) {
    node.id = nodes.size();
    node.after = {node.id - 1};
    nodes.push_back(node);
  };
  const auto multiply = [&](std::int64_t in, std::int64_t out) {
    add(work(0, 2 * kTokens * in * out, 2 * (kTokens * in + in * out + kTokens * out)));
  };
  for (int layer = 0; layer < 2; ++layer) {
    add(work(0, 5 * kTokens * kWidth, 2 * kActivations));
    multiply(kWidth, 3 * kWidth / 2);
    add(work(0, 2 * kTokens * kTokens * kWidth, 2 * kActivations));
    multiply(kWidth / 2, kWidth);
    add(collective(0, kAllReduce, kActivations));
    add(work(0, 5 * kTokens * kWidth, 2 * kActivations));
    multiply(kWidth, 2 * kWidth);
    multiply(2 * kWidth, kWidth);
    add(collective(0, kAllReduce, kActivations));
  }
  // Only attention is bound by compute: 268,435,456 operations at 989,000 a ns take 271.421 ns.
  // The rest of a layer moves 2 x 524,288 + 704,512 + 409,600 + 2 x 851,968 bytes at 3,350 a ns,
  // in 1,154.216 ns. The load takes 78.252 ns. Each of the 15 nodes rounds up to a picosecond.
  const value result = result_of({nodes, nodes}, "--config tiny");
  for (const char* rank : {"/ranks/0/compute_ns", "/ranks/1/compute_ns"}) {
    EXPECT_NEAR(number(result, rank), 78.252 + 2 * (271.421 + 1154.216), 0.015);
  }
  EXPECT_EQ(result.at("stored_bytes"), 4 * 2 * kActivations);
  if (!cli::rtl_is_built("tiny")) {
    GTEST_SKIP() << "the tiny RTL was not built";
  }
  const value both = run_json("weft replay t --config tiny --engine lockstep");
  EXPECT_EQ(both.at("result"), result);
  EXPECT_GT(number(both, "/run/cycles_compared"), 0);
}

TEST_F(TraceRules, NodesThatNameNoStreamShareOne) {
  Nodes kernels;
  Nodes on_host;
  for (std::uint64_t id = 1; id <= 10; ++id) {
    kernels.push_back(compute(id, 100));
    on_host.push_back(compute(id, 100).with({"is_cpu_op", 1}));
  }
  EXPECT_EQ(time_of({kernels, kernels}), 1'000'000);
  EXPECT_EQ(time_of({on_host}), 1'000'000);
  on_host[0] = on_host[0].with({"tid", 2});
  EXPECT_EQ(time_of({on_host}), 900'000);
  EXPECT_EQ(time_of({on_host}, "--compute serial"), 1'000'000);
}

TEST_F(TraceRules, ACollectiveTakesItsTurnInTheStreamThatItNames) {
  const auto ranks = [](std::int64_t stream) {
    return Ranks(2, {compute(1, 100).with({"stream", 7}),
                     collective(2, kAllReduce, kMiB).with({"stream", stream}),
                     compute(3, 100).with({"stream", 7})});
  };
  EXPECT_EQ(time_of(ranks(20)), 200'000);
  const double in_order = time_of(
      Ranks(2, {compute(1, 100), collective(2, kAllReduce, kMiB, {1}), compute(3, 100, {2})}));
  EXPECT_GT(in_order, 204'000);
  EXPECT_EQ(time_of(ranks(7)), in_order);
  EXPECT_EQ(time_of(ranks(7), "--compute serial"), in_order);
}

TEST_F(TraceRules, ControlEdgesAreFollowed) {
  Nodes nodes{compute(1, 100), collective(2, kAllReduce, kMiB), compute(3, 100)};
  nodes[1].control = {1};
  nodes[2].control = {2};
  const double time = time_of({nodes, nodes});
  EXPECT_NEAR(time, 205'000, 1500);
  for (Node& node : nodes) {
    std::swap(node.after, node.control);
  }
  EXPECT_EQ(time_of({nodes, nodes}), time);
}

TEST_F(TraceRules, OnlyControlEdgesToAbsentNodesOrInCyclesAreDropped) {
  // A chain against the order of the file, in a stream for each node. Node 4 also awaits node 1.
  Nodes nodes;
  for (std::uint64_t id = 1; id <= 5; ++id) {
    nodes.push_back(compute(id, 10).with({"stream", static_cast<std::int64_t>(id)}));
  }
  nodes[0].after = {2};
  nodes[1].after = {3};
  nodes[2].after = {4};
  nodes[3].control = {1, 4, 5, 99};
  const Warned run = warned({nodes});
  EXPECT_EQ(run.time_ns, 50'000);
  EXPECT_THAT(
      run.warnings,
      ElementsAre(
          "t.0.et: node 4: its control dependency on an absent node is dropped (1 in all files)",
          "t.0.et: node 4: its control dependency closes a cycle, and is dropped (2 in all "
          "files)"));
}

TEST_F(TraceRules, ASendMeetsAReceiveWithinItsGroup) {
  const value result = result_of({{send(1, 1, 1000).in("a"), send(2, 1, 2000).in("b")},
                                  {receive(1, 0, 2000).in("b"), receive(2, 0, 1000).in("a")}});
  EXPECT_EQ(result.at("messages"), 2);
  EXPECT_EQ(result.at("stored_bytes"), 3000);
  save({{send(1, 1, 8).in("a")}, {receive(1, 0, 8).in("b")}});
  expect_refusal("weft replay t", "with tag 0 in process group 'a', and no node of");
}

TEST_F(TraceRules, TheGroupZeroAndNoGroupAreTheSame) {
  const Node sum = collective(2, kAllReduce, 64);
  const value result = result_of({{send(1, 1, 8).in("0"), sum}, {receive(1, 0, 8), sum.in("0")}});
  EXPECT_EQ(result.at("messages"), 1);
  EXPECT_EQ(result.at("collectives"), 1);
}

TEST_F(TraceRules, ACollectiveSpansOnlyItsInvolvedDimensions) {
  const auto sum = [](Truths involved) {
    return collective(1, kAllReduce, kMiB).with({"involved_dim", std::move(involved)});
  };
  const Ranks ranks(8, {sum({true, false})});
  save(ranks);
  expect_refusal("weft replay t", "its involved_dim leaves out a dimension, but the ranks have no");
  expect_refusal("weft replay t --shape 2x2", "runs on 8 GPUs, but --shape 2x2 has 4");
  expect_refusal("weft replay t --shape 2x2x2", "its involved_dim has 2 entries");
  const value fours = result_of(ranks, "--shape 4x2");
  EXPECT_EQ(fours.at("collectives"), 2);
  EXPECT_EQ(fours.at("stored_bytes"), 2 * 6 * kMiB);
  expect_settings_repeat("weft replay t --shape 2x4");
  EXPECT_EQ(result_of({ranks[0]}, "--shape 4x2"), fours);
  EXPECT_EQ(result_of(Ranks(4, {sum({true, true, true})})).at("stored_bytes"), 6 * kMiB);

  // The first dimension varies fastest: rank 0 holds up rank 1 in it, and rank 2 in the second.
  for (const bool first : {true, false}) {
    Ranks late(4, {sum({first, !first})});
    late[0][0].after = {2};
    late[0].push_back(compute(2, 100));
    const value result = result_of(late, "--shape 2x2");
    EXPECT_EQ(number(result, "/ranks/1/waiting_ns"), first ? 100'000 : 0);
    EXPECT_EQ(number(result, "/ranks/2/waiting_ns"), first ? 0 : 100'000);
  }
}

TEST_F(TraceRules, WhatCannotBeHonouredGivesAWarning) {
  const Node sum = collective(1, kAllReduce, 64);
  const Attribute on_host{"is_cpu_op", 1};
  const std::vector<std::pair<Node, std::string>> cases{
      {sum.with(on_host), "it communicates, but is passed over as host work"},
      {compute(1, 1).with({"comm_size", 64}), "it communicates, but is passed over"},
      {compute(1, 0), "it has no duration, num_ops or tensor_size"},
      {work(1, 1000, 0).with(on_host), "it is host work with no duration"},
      {{1, kSend, {}, 6, {{"comm_size", 64}}}, "it names no peer"},
      {sum.in("a").with({"involved_dim", Truths{false}}), "its involved_dim is not used"},
      {sum.with({"comm_priority", 2}), "not read (2 in all files: 'comm_priority')"}};
  for (const auto& [node, text] : cases) {
    EXPECT_THAT(warned(Ranks(2, {node})).warnings,
                ElementsAre(testing::AllOf(testing::StartsWith("t.0.et: node 1: "), HasSubstr(text),
                                           HasSubstr("(2 in all files"))));
  }
  EXPECT_THAT(warned({{sum}}).warnings, ElementsAre(HasSubstr("nothing crossed the fabric")));
  EXPECT_THAT(warned({{sum.in("a")}, {sum.in("b")}}).warnings,
              ElementsAre(HasSubstr("its group has one rank")));
  const Node pair =
      groups(2, R"({"pg_name": "a", "ranks": [0, 1]}, {"pg_name": "b", "ranks": [2]})");
  EXPECT_THAT(warned({{sum.in("a"), pair}}, "--gpus 3").warnings,
              ElementsAre(HasSubstr("the GPUs end within a process group")));
}

}  // namespace
}  // namespace weft::test
