#include "sw/formats/chakra.hpp"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "model/workload/traced.hpp"
#include "sw/formats/chakra_groups.hpp"
#include "tests/refusal.hpp"
#include "tests/replay/trace_writer.hpp"

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using workload::Trace;
using Kind = workload::TraceNode::Kind;

Trace parse(std::string_view bytes, formats::TraceReading room = {}) {
  return formats::parse_chakra("t.0.et", 0, bytes, room);
}

std::string refusal_of(const Nodes& nodes, formats::TraceReading room = {}) {
  return refusal([&] { parse(encode(nodes), room); });
}

TEST(Chakra, ReadsAnAttributeOfAnyIntegerType) {
  for (std::uint32_t field = 7; field <= 25; field += 2) {
    const Node node{5, kSend, {}, 0, {{"comm_dst", 3, field}, {"comm_size", 2'000'000'000, field}}};
    const Trace trace = parse(encode({node.with({"is_cpu_op", 0, field})}));
    EXPECT_EQ(trace.call_of(0).peer, 3) << field;
    EXPECT_EQ(trace.call_of(0).size, Bytes(2'000'000'000)) << field;
    EXPECT_EQ(parse(encode({node.with({"is_cpu_op", 1, field})})).nodes[0].kind, Kind::kHost);
  }
  EXPECT_EQ(parse(encode({send(1, 1, 5'000'000'000)})).call_of(0).size, Bytes(5'000'000'000));
}

TEST(Chakra, ReadsDependenciesPackedOrNotAndOnLaterNodes) {
  // Node 9 is of type 4, and has field 5 twice.
  const std::string unpacked = "\x08\x08\x09\x18\x04\x28\x07\x28\x01";
  const Trace trace =
      parse(encode({compute(7, 1, {1, 0}), compute(0, 1), compute(1, 1)}) + unpacked);
  EXPECT_THAT(trace.dependencies, ElementsAre(2, 1, 0, 2));
}

/// Whether `from` depends on `to`, however indirectly, or is it.
bool depends(const std::vector<Ids>& edges, std::uint64_t from, std::uint64_t to) {
  std::set<std::uint64_t> seen{from};
  for (Ids open{from}; !open.empty();) {
    const Ids& next = edges[open.back()];
    open.pop_back();
    std::ranges::copy_if(next, std::back_inserter(open),
                         [&](std::uint64_t node) { return seen.insert(node).second; });
  }
  return seen.contains(to);
}

TEST(Chakra, DropsOnlyControlDependenciesOnCyclesAndLeavesNoCycle) {
  std::mt19937 random(2);
  int dropped = 0;
  for (int round = 0; round < 500; ++round) {
    Nodes nodes;
    std::vector<Ids> all;
    for (std::uint64_t id = 0; id < 12; ++id) {
      Node& node = nodes.emplace_back(compute(id, 1));
      node.control = {random() % 12};
      all.push_back(node.control);
      if (id < 11 && random() % 2 == 0) {
        node.after = {id + 1 + random() % (11 - id)};
        all.back().push_back(node.after[0]);
      }
    }
    const Trace trace = parse(encode(nodes));
    ASSERT_NO_THROW(workload::Graph{trace});
    for (std::uint32_t id = 0; id < 12; ++id) {
      const std::span kept = trace.dependencies_of(id);
      if (kept.size() < all[id].size()) {
        ++dropped;
        ASSERT_TRUE(std::ranges::equal(kept, nodes[id].after));
        ASSERT_TRUE(depends(all, nodes[id].control[0], id));
      }
    }
  }
  EXPECT_GT(dropped, 500);
}

TEST(Chakra, CutsARingOfControlDependenciesOnce) {
  Nodes ring;
  for (std::uint64_t id = 0; id < 100; ++id) {
    ring.push_back({.id = id, .micros = 1, .control = {(id + 1) % 100}});
  }
  EXPECT_EQ(parse(encode(ring)).dependencies.size(), 99);
}

TEST(Chakra, RefusesABadNodeByName) {
  const std::vector<std::pair<Node, std::string>> cases{
      {{.id = 2, .type = 12, .name = "a\nb"}, "node 2 'a\\x0ab': its type is 12; allowed: 1 to 9"},
      {compute(1, 1), "node 1: an earlier node has the same id"},
      {compute(2, 1, {77}), "node 2: it depends on node 77, which is not in the file"},
      {compute(2, ~std::uint64_t{0}), "node 2: its duration is 18446744073709551615 us"},
      {{2, kCollective}, "node 2: its comm_type is missing"},
      {collective(2, 10, 1), "node 2: its comm_type is 10; allowed: 0 to 9"},
      {collective(2, kAllReduce, -1), "node 2: its comm_size is -1; allowed: 0 to 68719476736"},
      {send(2, 1, 1).with({"comm_size", "big"}), "node 2: its comm_size is not an integer"},
      {send(2, 1, 1).with({"comm_dst", -1, 7}), "node 2: its comm_dst is -1"},
      {{2, kReceive, {}, 0, {{"comm_size", 1}}}, "node 2: its comm_src is missing"},
      {work(2, -1, 0), "node 2: its num_ops is -1"},
      {collective(2, kAllReduce, 1).with({"involved_dim", 1}), "node 2: its involved_dim is not a"},
      {collective(2, kAllReduce, 1).with({"involved_dim", Truths(33)}), "a list of up to 32"},
      {groups(2, R"({"pg_name": "0", "ranks": [0, 0]})"), "group '0' lists rank 0 twice"},
      {groups(2, R"({"pg_name": "0", "ranks": [-1]})"), "a rank of a process group is '-1'"},
      {groups(2, R"({"pg_name": "0"})"), "allowed: an object with pg_name and a list of ranks"},
      {groups(2, R"({"pg_name": "0", "ran)"), "allowed: JSON"}};
  for (const auto& [node, message] : cases) {
    EXPECT_THAT(refusal_of({compute(1, 1), node}),
                testing::AllOf(StartsWith("t.0.et: node "), HasSubstr(message)));
  }
}

TEST(Chakra, StopsAtItsLimits) {
  const Nodes nodes{compute(1, 1), compute(2, 1, {1}), compute(3, 1, {1, 2})};
  EXPECT_EQ(refusal_of(nodes, {3, 3}), "accepted");
  EXPECT_THAT(refusal_of(nodes, {2, 3}), HasSubstr("node 3: too many nodes"));
  EXPECT_THAT(refusal_of(nodes, {3, 2}), HasSubstr("node 3: too many dependencies"));
}

TEST(Chakra, RefusesEveryCutWithinAMessage) {
  const Nodes nodes{compute(1, 300), collective(2, kAllReduce, 4096, {1})};
  const std::string whole = encode(nodes);
  for (std::size_t size = 0; size < whole.size(); ++size) {
    if (size != encode({}).size() && size != encode({nodes[0]}).size()) {
      EXPECT_THAT(refusal([&] { parse(whole.substr(0, size)); }), HasSubstr("truncated")) << size;
    }
  }
  EXPECT_THAT(refusal([&] { parse(whole.substr(0, whole.size() - 1)); }),
              StartsWith("t.0.et: node 2: "));
}

TEST(Chakra, RefusesOtherFormats) {
  EXPECT_THAT(refusal([] { parse(R"({"schema": "1.0.1"})"); }), HasSubstr("the file is JSON"));
  const std::string headless = encode({compute(1, 1)}).substr(encode({}).size());
  EXPECT_THAT(refusal([&] { parse(headless); }), HasSubstr("the metadata: the message at byte 0"));
  EXPECT_THAT(refusal([] { parse(std::string(100, '\0')); }), HasSubstr("its type is 0"));
}

TEST(Chakra, TakesOrRefusesADamagedFileAndNothingElse) {
  const std::string whole =
      encode({groups(1, R"({"pg_name": "a", "ranks": [0, 2], "group_size": 2})"),
              compute(2, 9, {1}).with({"stream", 7}), send(3, 1, 64, {2}), receive(4, 3, 64),
              collective(5, kBroadcast, 999, {3, 4}).in("a").with({"comm_src", 2})});
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 20'000; ++round) {
    std::string damaged = whole;
    for (int n = 0; n <= round % 3; ++n) {
      damaged[random() % damaged.size()] = static_cast<char>(random());
    }
    const std::string outcome = refusal([&] {
      const Trace trace = parse(damaged);
      workload::traced({&trace, 1}, 4, {Bytes(1U << 21U), Bytes(4096)})
          .lay_out_buffers(Bytes(1U << 21U));
    });
    if (outcome != "accepted") {
      ++refused;
      ASSERT_THAT(outcome, StartsWith("t.0.et: "));
    }
  }
  EXPECT_GT(refused, 10'000);
}

TEST(Chakra, FindsTheGroupsInAnyWrapping) {
  const std::string list = R"([{"pg_name": "0", "ranks": [], "group_size": 8},)"
                           R"( {"pg_name": "1", "ranks": [4, 0], "group_size": 2}])";
  std::string escaped;
  for (const char c : list) {
    escaped += c == '"' ? std::string("\\\"") : std::string(1, c);
  }
  for (const std::string& values : {list, "['" + list + "']", "[\"" + escaped + "\"]"}) {
    const std::vector<formats::DeclaredGroup> found = formats::parse_groups(values);
    ASSERT_EQ(found.size(), 2) << values;
    EXPECT_EQ(found[0].world, 8);
    EXPECT_EQ(found[1].name, "1");
    EXPECT_THAT(found[1].ranks, ElementsAre(0, 4));
  }
}

}  // namespace
}  // namespace weft::test
