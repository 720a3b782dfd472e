// A program gets the verdict that it would on GPUs.

#include <fmt/format.h>

#include <boost/json/parse.hpp>

#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using testing::HasSubstr;

constexpr std::string_view kInPlace = R"(coll="allgather" inplace="1" outofplace="0")";

struct Step {
  std::string_view type;
  std::string_view source;  ///< A buffer's letter and an offset. OWN and PEER stand for the ranks.
  std::string_view destination;
  bool hasdep = false;
  int depid = -1;
  int deps = -1;
  int count = 1;
};

constexpr Step kSend{"s", "oOWN", "oOWN"};
constexpr Step kReceive{"r", "oPEER", "oPEER"};
constexpr Step kKeep{"cpy", "oOWN", "s0"};

Step marked(Step step) {
  step.hasdep = true;
  return step;
}

Step after(int block, int number, Step step) {
  step.depid = block;
  step.deps = number;
  return step;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// Two GPUs run the same thread blocks, each of which has the peers that its steps need.
std::string pair_of(const std::vector<std::vector<Step>>& blocks,
                    std::string_view attributes = kInPlace) {
  std::string gpu = "<gpu id=\"OWN\" i_chunks=\"1\" o_chunks=\"2\" s_chunks=\"4\">\n";
  for (std::size_t id = 0; id < blocks.size(); ++id) {
    const auto peer = [&](std::string_view type) {
      return std::ranges::count(blocks[id], type, &Step::type) > 0 ? "PEER" : "-1";
    };
    gpu += fmt::format(R"(<tb id="{}" send="{}" recv="{}" chan="0">)", id, peer("s"), peer("r"));
    for (int number = 0; const Step& step : blocks[id]) {
      gpu += fmt::format(R"(<step s="{}" type="{}" srcbuf="{}" srcoff="{}" dstbuf="{}" )"
                         R"(dstoff="{}" cnt="{}" depid="{}" deps="{}" hasdep="{:d}"/>)",
                         number++, step.type, step.source[0], step.source.substr(1),
                         step.destination[0], step.destination.substr(1), step.count, step.depid,
                         step.deps, step.hasdep);
    }
    gpu += "</tb>\n";
  }
  gpu += "</gpu>\n";
  return fmt::format(R"(<algo name="pair" proto="Simple" nchannels="1" nchunksperloop="2" )"
                     R"(ngpus="2" minBytes="0" maxBytes="0" {}>{}{}</algo>)",
                     attributes, replaced(replaced(gpu, "OWN", "0"), "PEER", "1"),
                     replaced(replaced(gpu, "OWN", "1"), "PEER", "0"));
}

class Verdict : public Shell {
 protected:
  [[nodiscard]] Outcome outcome_of(std::string_view program) const {
    write("p.xml", program);
    return run("weft collective p.xml --size 4KiB --json");
  }

  /// With this warning, or none.
  void expect_verified(std::string_view program, const std::string& warning = "") const {
    const Outcome outcome = outcome_of(program);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(boost::json::parse(outcome.out).at_pointer("/result/verified"), true);
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), warning.empty() ? 0 : 1) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(warning));
  }

  void expect_failure(std::string_view program, const std::string& message) const {
    const Outcome outcome = outcome_of(program);
    EXPECT_EQ(outcome.status, 1) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
};

TEST_F(Verdict, TheExampleHasAllThatRcclNeeds) {
  expect_verified(read("examples/ring_allreduce.xml"));
}

TEST_F(Verdict, ACopyElementIsPassedOver) {
  const auto with_copy = [](std::string_view attributes) {
    return replaced(pair_of({{kSend, kReceive}}, attributes), "<tb",
                    R"(<copy i_off="0" o_off="0"/><tb)");
  };
  expect_verified(with_copy(kInPlace), "<copy> moves nothing");
  expect_failure(with_copy(R"(coll="allgather" inplace="0")"), "no step writes output chunk 0");
}

TEST_F(Verdict, EveryDeclaredPlacementIsChecked) {
  constexpr std::string_view kBoth = R"(coll="allgather" inplace="1" outofplace="1")";
  expect_failure(pair_of({{kSend, kReceive}}, kBoth), "that is out of place");
  expect_verified(pair_of({{{"cpy", "i0", "oOWN"}, kSend, kReceive}}, kBoth));
  // This one spoils its own input, but only in place.
  const std::vector<Step> hasty{
      {"s", "i0", "i0"}, {"r", "oOWN", "oOWN"}, {"cpy", "oOWN", "oPEER"}, {"cpy", "i0", "oOWN"}};
  expect_verified(pair_of({hasty}, R"(coll="allgather" inplace="0" outofplace="1")"));
  expect_failure(pair_of({hasty}, kBoth), "must hold chunk 0 of rank 0\n");
}

TEST_F(Verdict, ACustomCollectiveIsTimedAndCheckedForRacesAndDeadlock) {
  constexpr std::string_view kCustom = R"(coll="custom" inplace="1" outofplace="0")";
  const auto known = boost::json::parse(outcome_of(pair_of({{kSend, kReceive}})).out);
  const auto custom = boost::json::parse(outcome_of(pair_of({{kSend, kReceive}}, kCustom)).out);
  EXPECT_TRUE(custom.at_pointer("/result/verified").is_null());
  EXPECT_EQ(custom.at_pointer("/result/time_ns"), known.at_pointer("/result/time_ns"));
  EXPECT_THAT(run("weft collective p.xml --msccl-out q.xml").out, HasSubstr("unknown"));
  EXPECT_THAT(read("q.xml"), HasSubstr("coll=\"custom\""));
  expect_settings_repeat("weft collective p.xml");
  expect_refusal("weft collective p.xml --set check.kind=data", "has no known output");
  expect_failure(pair_of({{kReceive, kSend}}, kCustom), "deadlock");
  expect_failure(pair_of({{kSend}, {{"r", "oOWN", "oOWN"}}}, kCustom), "nothing makes one wait");
}

TEST_F(Verdict, AWaitForAStepThatGivesNoSignalFails) {
  const Step nop{"nop", "i-1", "i-1"};
  expect_verified(pair_of({{marked(kSend)}, {after(0, 0, kReceive)}}));
  expect_failure(pair_of({{kSend}, {after(0, 0, kReceive)}}), "it lacks hasdep=\"1\"");
  expect_failure(pair_of({{kSend, marked(nop)}, {after(0, 1, kReceive)}}), "a nop gives no signal");
  expect_failure(pair_of({{nop, marked(kSend)}, {after(0, 1, kReceive)}}), "is not counted");
  // The next signal releases it, and that may come too late.
  const std::vector<Step> waiter{after(1, 0, kSend)};
  const Step waiting_nop = marked(after(2, 0, nop));
  expect_verified(pair_of({waiter,
                           {waiting_nop, marked(after(2, 0, {"cpy", "oOWN", "s1"})), kReceive},
                           {marked(kKeep)}}));
  expect_failure(pair_of({waiter, {waiting_nop, marked(after(2, 0, kReceive))}, {marked(kKeep)}}),
                 "deadlock");
}

TEST_F(Verdict, ASendThatNeverFindsRoomFails) {
  expect_verified(pair_of({{kSend, kSend, kReceive, kReceive}}));
  const std::string three = pair_of({{kSend, kSend, kSend, kReceive, kReceive, kReceive}});
  expect_failure(three, "step 2 waits for room");
  expect_verified(replaced(three, "Simple", "LL"));
  expect_verified(pair_of({{kSend, kSend, kSend}, {kReceive, kReceive, kReceive}}));
}

TEST_F(Verdict, TwoThreadBlocksOnOneConnectionFail) {
  expect_failure(pair_of({{marked(kSend), kReceive, kReceive}, {after(0, 0, kSend)}}),
                 "one thread block owns a connection");
}

TEST_F(Verdict, ReductionsThatAGpuFusesWronglyFail) {
  const Step one{"re", "o0", "s0"};
  const Step two{.type = "re", .source = "o0", .destination = "s0", .count = 2};
  expect_failure(pair_of({{kSend, kReceive, one, two}}), "a GPU fuses them");
  expect_verified(pair_of({{kSend, kReceive, marked(one), two}}));
}

TEST_F(Verdict, StepsRunInTheOrderOfTheFile) {
  const auto renumbered = [](const std::vector<Step>& steps) {
    const std::string text = replaced(pair_of({steps}), " s=\"0", " s=\"_");
    return replaced(replaced(text, " s=\"1", " s=\"0"), " s=\"_", " s=\"1");
  };
  expect_failure(renumbered({kReceive, kSend}), "deadlock");
  expect_verified(renumbered({kSend, kReceive}), "s is 1, but it runs as step 0");
}

TEST_F(Verdict, WhatARuntimeWouldRefuseGivesAWarning) {
  const std::string right = pair_of({{kSend, kReceive}});
  for (const auto& [from, to, warning] : std::vector<std::array<std::string, 3>>{
           {"minBytes", "minbytes", "RCCL refuses the file without minBytes"},
           {" hasdep=\"0\"", "", "a runtime refuses the file without hasdep"},
           {"Simple", "simple", "needs exactly one of Simple, LL, LL128"},
           {"cnt=\"1", "cnt=\"1.0", "needs plain digits"},
           {"tb id=\"0", "tb id=\"1", "with no gap"},
           {"chan=\"0", "chan=\"1", "connects only nchannels"},
           {"o_chunks=\"2", "o_chunks=\"0", "o_chunks is 0"},
           {"<algo", "<?xml version=\"1.0\"?><algo", "no XML declaration"}}) {
    expect_verified(replaced(right, from, to), warning);
  }
  expect_verified(pair_of({{marked(kSend)}, {after(0, 0, {"nop", "i-1", "i-1"}), kReceive}}),
                  "after a nop that waits");
  expect_verified(pair_of({{{"cpy", "i0", "oOWN"}, kSend, kReceive, {"cpy", "oPEER", "i0"}}},
                          R"(coll="allgather" inplace="0" outofplace="1")"),
                  "changes its caller's input");
}

TEST_F(Verdict, MoreThreadBlocksThanRcclAllowsGiveAWarning) {
  std::vector<std::vector<Step>> blocks(64);
  blocks[0] = {kSend, kReceive};
  expect_verified(pair_of(blocks));
  blocks.emplace_back();
  expect_verified(pair_of(blocks),
                  "65 thread blocks on a GPU; RCCL's MSCCL runtime takes at most 64");
}

}  // namespace
}  // namespace weft::cli
