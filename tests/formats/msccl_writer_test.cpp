#include "sw/formats/msccl_writer.hpp"

#include <gmock/gmock.h>

#include <map>
#include <pugixml.hpp>
#include <set>

#include "model/collective/all_pairs.hpp"
#include "model/collective/checker.hpp"
#include "model/collective/torus/plan.hpp"
#include "sw/formats/msccl.hpp"
#include "tests/collective/programs.hpp"
#include "tests/refusal.hpp"

namespace weft::formats {
namespace {

using collective::Action;
using collective::AllPairs;
using collective::Buffer;
using collective::Collective;
using collective::StoredProgram;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

int number(pugi::xml_node node, const char* key) { return node.attribute(key).as_int(); }

bool is_nop(pugi::xml_node step) { return step.attribute("type").value() == std::string("nop"); }

std::string broken_step_rule(pugi::xml_node gpu, pugi::xml_node step) {
  if (std::ranges::distance(step.attributes()) != 10) {
    return "every attribute";
  }
  if (number(step, "cnt") > 71) {
    return "count";
  }
  if (number(step, "depid") < 0) {
    return is_nop(step) || is_nop(step.previous_sibling()) ? "a chain of dependencies" : "";
  }
  const pugi::xml_node awaited = gpu.find_child_by_attribute("id", step.attribute("depid").value())
                                     .find_child_by_attribute("s", step.attribute("deps").value());
  return number(awaited, "hasdep") != 1 || is_nop(awaited) ? "hasdep" : "";
}

/// The first of the runtime's rules that the text breaks, of those that our reader does not ask.
std::string broken_rule(const std::string& text) {
  pugi::xml_document document;
  document.load_string(text.c_str());
  const pugi::xml_node algo = document.child("algo");
  for (const char* key : {"name", "proto", "nchannels", "outofplace", "minBytes", "maxBytes"}) {
    if (algo.attribute(key).empty()) {
      return key;
    }
  }
  for (const pugi::xml_node gpu : algo) {
    std::map<std::pair<std::string, int>, std::set<int>> peers;
    int id = 0;
    for (const pugi::xml_node block : gpu) {
      if (number(block, "id") != id++ || number(block, "chan") >= number(algo, "nchannels")) {
        return "id or channel";
      }
      for (const char* side : {"send", "recv"}) {
        std::set<int>& on_channel = peers[{side, number(block, "chan")}];
        if (number(block, side) >= 0 &&
            (!on_channel.insert(number(block, side)).second || on_channel.size() > 32)) {
          return "peers on a channel";
        }
      }
      for (const pugi::xml_node step : block) {
        if (std::string rule = broken_step_rule(gpu, step); !rule.empty()) {
          return rule;
        }
      }
    }
  }
  return "";
}

using Traffic = std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint64_t>;

Traffic chunks_sent(const collective::Program& program) {
  Traffic traffic;
  program.for_each_step([&](collective::StepId id, const collective::Step& step) {
    if (uses(step.action).sends) {
      traffic[{id.rank, step.send_to}] += step.count;
    }
  });
  return traffic;
}

MscclXml expect_round_trip(const collective::Program& program) {
  SCOPED_TRACE(program.name() + " on " + std::to_string(program.shape().ranks));
  MscclXml xml = write_msccl(program);
  Warnings warnings;
  const StoredProgram read = read_msccl_for_gpus(TextFile("out.xml", xml.text), warnings);
  EXPECT_EQ(warnings.all().size(), xml.warnings.size()) << testing::PrintToString(warnings.all());
  EXPECT_EQ(refusal<CheckFailed>([&] { collective::check(read); }), "accepted");
  EXPECT_EQ(read.shape().collective, program.shape().collective);
  EXPECT_EQ(chunks_sent(read), chunks_sent(program));
  EXPECT_EQ(broken_rule(xml.text), "");
  return xml;
}

/// Two ranks swap their vectors and add, in lanes that each have a channel.
StoredProgram swap(std::uint32_t lanes, std::uint32_t messages, std::uint32_t count) {
  StoredProgram program(
      "swap",
      {.collective = Collective::kAllReduce, .ranks = 2, .chunks = lanes * messages * count});
  for (std::uint32_t rank = 0; rank < 2; ++rank) {
    for (std::uint32_t lane = 0; lane < lanes; ++lane) {
      program.add_lane(rank, "lane");
      for (std::uint32_t n = 0; n < 2 * messages; ++n) {
        const std::uint32_t first = (lane * messages + n / 2) * count;
        program.add_step(rank, lane,
                         {.action = n % 2 == 0 ? Action::kSend : Action::kReceiveReduceCopy,
                          .source = {Buffer::kInput, first},
                          .destination = {Buffer::kOutput, first},
                          .count = count,
                          .send_to = 1 - rank,
                          .receive_from = 1 - rank,
                          .channel = lane},
                         0);
      }
    }
  }
  return program;
}

TEST(MscclWriter, AllPairsComesBackProved) {
  for (const Collective collective : collective::kCollectives) {
    for (const std::uint32_t ranks : {1, 2, 3, 8, 20}) {
      EXPECT_THAT(expect_round_trip(AllPairs(collective, ranks)).warnings, IsEmpty());
    }
  }
}

TEST(MscclWriter, EveryFormOfEveryTorusAlgorithmComesBackProved) {
  using Lengths = std::vector<std::uint64_t>;
  for (const Lengths& lengths : {Lengths{1}, {2}, {7}, {8}, {14}, {3, 4}, {2, 3, 2}}) {
    const torus::Shape shape(lengths);
    for (const torus::Algorithm algorithm : torus::kAlgorithms) {
      for (const Collective collective : collective::kCollectives) {
        for (const torus::Form form : forms(algorithm, shape, collective)) {
          expect_round_trip(*torus::Plan(algorithm, form, shape, collective).program());
        }
      }
    }
  }
}

TEST(MscclWriter, SpreadsMoreThan32PeersOverChannels) {
  const MscclXml xml = expect_round_trip(AllPairs(Collective::kAllToAll, 40));
  EXPECT_THAT(xml.text, HasSubstr("nchannels=\"2\""));
  EXPECT_THAT(xml.warnings, IsEmpty());
}

TEST(MscclWriter, CutsStridedFusedAndLongSteps) {
  expect_round_trip(collective::ring_all_reduce(5));
  EXPECT_THAT(expect_round_trip(swap(1, 1, 150)).text, HasSubstr("dstoff=\"142\" cnt=\"8\""));
}

TEST(MscclWriter, PartsSendsFromReceivesThatTheyWouldHoldUp) {
  EXPECT_THAT(expect_round_trip(swap(1, 1, 142)).text, HasSubstr(R"(send="1" recv="1")"));
  EXPECT_THAT(expect_round_trip(swap(1, 1, 143)).text, HasSubstr(R"(send="1" recv="-1")"));
}

TEST(MscclWriter, CutsAStepThatWritesOverItsSource) {
  StoredProgram shifts(
      "shifts",
      {.collective = Collective::kAllReduce, .ranks = 1, .chunks = 100, .scratch_chunks = 101});
  shifts.add_lane(0, "lane");
  const collective::Chunks low{Buffer::kScratch, 0};
  const collective::Chunks high{Buffer::kScratch, 1};
  for (const auto& [from, to] :
       {std::pair{collective::Chunks{Buffer::kInput}, low}, std::pair{low, high},
        std::pair{high, collective::Chunks{Buffer::kOutput}}}) {
    shifts.add_step(0, 0,
                    {.action = Action::kCopy, .source = from, .destination = to, .count = 100}, 0);
  }
  expect_round_trip(shifts);
}

TEST(MscclWriter, TheTestOfTheRuntimesRulesCanFail) {
  const auto broken_by = [](std::string_view from, std::string_view to) {
    std::string text = write_msccl(AllPairs(Collective::kAllReduce, 3)).text;
    return broken_rule(text.replace(text.find(from), from.size(), to));
  };
  EXPECT_EQ(broken_by("hasdep=\"1\"", "hasdep=\"0\""), "hasdep");
  EXPECT_EQ(broken_by("cnt=\"1\"", "cnt=\"72\""), "count");
  EXPECT_EQ(broken_by("send=\"2\"", "send=\"1\""), "peers on a channel");
  EXPECT_EQ(broken_by("type=\"cpy\"", "type=\"nop\""), "a chain of dependencies");
  EXPECT_EQ(broken_by("proto", "photo"), "proto");
}

TEST(MscclWriter, WarnsJustPastEachLimitOfTheRuntime) {
  const auto warnings = [](std::uint32_t lanes, std::uint32_t messages, std::uint32_t count) {
    return expect_round_trip(swap(lanes, messages, count)).warnings;
  };
  EXPECT_THAT(warnings(32, 32, 1), IsEmpty());
  EXPECT_THAT(warnings(33, 1, 1), ElementsAre("the MSCCL program has 33 channels; the MSCCL "
                                              "runtime takes at most 32"));
  EXPECT_THAT(warnings(1, 33, 1), ElementsAre(HasSubstr("66 steps in a thread block; RCCL's")));
  EXPECT_THAT(warnings(1, 129, 1), ElementsAre(HasSubstr("258 steps in a thread block; the")));
  EXPECT_THAT(warnings(64, 1, 1), ElementsAre(HasSubstr("channels")));
  EXPECT_THAT(warnings(65, 1, 1), Contains(HasSubstr("65 thread blocks on a GPU; RCCL's")));
  EXPECT_THAT(warnings(129, 1, 1), Contains(HasSubstr("129 thread blocks on a GPU; the")));
  EXPECT_THAT(warnings(31, 66, 1), Contains(HasSubstr("4126 XML elements")));
  EXPECT_THAT(warnings(32, 1, 1024), IsEmpty());
  EXPECT_THAT(warnings(32, 1, 1025), ElementsAre(HasSubstr("32800 chunks in a buffer")));
}

TEST(MscclWriter, RefusesWhatTheReaderCouldNotTake) {
  EXPECT_THAT(refusal([] { write_msccl(AllPairs(Collective::kAllToAll, 1024)); }),
              HasSubstr("too large to write as MSCCL XML; allowed: at most 1048576"));
}

TEST(MscclWriter, RefusesATorusProgramBeforeItIsWhole) {
  const torus::Plan plan(
      torus::Algorithm::kBucket,
      forms(torus::Algorithm::kBucket, torus::Shape({1024}), Collective::kAllReduce).front(),
      torus::Shape({1024}));
  MscclSize size("bucket");
  std::uint64_t made = 0;
  EXPECT_THAT(refusal([&] {
                return plan.program([&](const collective::Step& step) {
                  ++made;
                  size.add(step);
                });
              }),
              HasSubstr("bucket: too large to write as MSCCL XML"));
  EXPECT_EQ(made, (1U << 20U) + 1);
}

TEST(MscclWriter, RefusesAWrongProgram) {
  const AllPairs right(Collective::kAllReduce, 3);
  const collective::Edited wrong(right, {0, 0, 1}, [](auto& step) { step.action = Action::kCopy; });
  EXPECT_THAT(refusal<CheckFailed>([&] { write_msccl(wrong); }), HasSubstr("must hold"));
}

}  // namespace
}  // namespace weft::formats
