#include "sw/formats/msccl.hpp"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <random>

#include "model/collective/checker.hpp"
#include "tests/refusal.hpp"

namespace weft::formats {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// GPU 1 sums in its scratch buffer. GPUs are out of order, and block ids are not lane numbers.
constexpr std::string_view kProgram = R"(<?xml version="1.0"?><!-- two GPUs -->
<algo coll="all_reduce" ngpus="2" nchunksperloop="1" inplace="0" vendor="any">
<gpu id="1" i_chunks="1" o_chunks="1" s_chunks="1">
<tb id="7" send="-1" recv="0" chan="2">
<step s="0" type="r" dstbuf="s" dstoff="0" cnt="1" depid="-1"/>
<step s="1" type="re" srcbuf="i" srcoff="0" dstbuf="s" dstoff="0" cnt="1" depid="-1"/></tb>
<tb id="3" send="0" recv="-1" chan="2">
<step s="0" type="nop" srcoff="-1" cnt="0" depid="7" deps="1"/>
<step s="1" type="cpy" srcbuf="s" srcoff="0" dstbuf="o" dstoff="0" cnt="1" depid="-1"/>
<step s="2" type="s" srcbuf="o" srcoff="0" cnt="1" depid="-1"/></tb></gpu>
<gpu id="0" i_chunks="1" o_chunks="1" s_chunks="0">
<tb id="0" send="1" recv="1" chan="2">
<step s="0" type="s" srcbuf="i" srcoff="0" cnt="1" depid="-1"/>
<step s="1" type="r" dstbuf="o" dstoff="0" cnt="1" depid="-1"/></tb></gpu>
</algo>
)";

collective::StoredProgram read(std::string_view text) {
  return read_msccl(TextFile("p.xml", std::string(text)));
}

std::string changed(std::string_view from, std::string_view to) {
  return std::string(kProgram).replace(kProgram.find(from), from.size(), to);
}

void expect_refused(std::string_view text, const std::string& message) {
  EXPECT_THAT(refusal([&] { read(text); }), StartsWith(message));
}

TEST(Msccl, PutsGpusInTheOrderOfTheirNumbers) {
  const collective::StoredProgram program = read(kProgram);
  EXPECT_EQ(refusal<CheckFailed>([&] { collective::check(program); }), "accepted");
  EXPECT_EQ(program.step({1, 1, 1}).action, collective::Action::kCopy);
  EXPECT_EQ(program.step({1, 1, 2}).channel, 2);
  EXPECT_EQ(program.origin({1, 1, 0}), "p.xml:8: rank 1, thread block 3, step 0");
}

TEST(Msccl, NamesTheLineOfABadValue) {
  expect_refused(changed("cpy", "copy"), "p.xml:9: in <step>, type is 'copy'; allowed: nop, cpy");
  expect_refused(changed("all_reduce", "scan"), "p.xml:2: in <algo>, coll is 'scan'");
  expect_refused(changed("cnt=\"1", "cnt=\"-1"), "p.xml:5: in <step>, cnt is '-1'");
  expect_refused(changed("cnt=\"1", "cnt=\"4294967297"), "p.xml:5: in <step>, cnt is '42");
  expect_refused(changed("recv=\"0", "recv=\"2"), "p.xml:4: in <tb>, recv is '2'");
  expect_refused(changed("i_chunks=\"1", "i_chunks=\"2"), "p.xml:3: in <gpu>, i_chunks is '2'");
}

TEST(Msccl, RefusesWhatIsMissingOrComesTwice) {
  expect_refused(changed("inplace", "inplce"),
                 "p.xml:2: in <algo>, the attribute 'inplace' is missing; the nearest there is");
  expect_refused(changed("vendor", "ngpus"), "p.xml:2: in <algo>, the attribute 'ngpus' comes");
  expect_refused(changed("ngpus=\"2", "ngpus=\"3"), "p.xml:2: in <algo>, ngpus is 3, but");
  expect_refused(changed("gpu id=\"0", "gpu id=\"1"), "p.xml:11: in <gpu>, id is 1 for the second");
  expect_refused(changed("id=\"3", "id=\"7"), "p.xml:7: in <tb>, id is 7 for the second");
  expect_refused(changed("s=\"2\" type", "s=\"3\" type"), "p.xml:10: in <step>, s is '3'");
  expect_refused(std::string(kProgram) + "<algo/>", "p.xml:16: found a second <algo>");
}

TEST(Msccl, RefusesAStepThatNamesWhatDoesNotExist) {
  expect_refused(changed("depid=\"7", "depid=\"0"), "p.xml:8: in <step>, depid is 0");
  expect_refused(changed("deps=\"1", "deps=\"2"), "p.xml:8: rank 1, thread block 3, step 0: it wa");
  expect_refused(changed("send=\"0", "send=\"-1"), "p.xml:10: in <step>, type is 's', but its");
  expect_refused(changed("\"r\" dstbuf=\"o", "\"r\" dstbuf=\"s"), "p.xml:14: in <step>, dstoff is");
  expect_refused(changed("srcoff=\"0", "srcoff=\"1"), "p.xml:6: in <step>, srcoff is 1 and");
  expect_refused(changed("i_chunks=\"1", "i_chunks=\"0"), "p.xml:6: in <step>, srcoff is 0 and");
  expect_refused(changed("o_chunks=\"1", "o_chunks=\"0"), "p.xml:9: in <step>, dstoff is 0 and");
}

TEST(Msccl, RefusesTextThatIsNotAProgram) {
  expect_refused("", "p.xml:1: the XML is not well formed");
  expect_refused(kProgram.substr(0, kProgram.find("<gpu id=\"0")), "p.xml:10: the XML is not well");
  expect_refused("<html/>", "p.xml:1: found the element 'html'; allowed here: <algo>");
  expect_refused(changed("<step s=\"2", "<stpe s=\"2"), "p.xml:10: found the element 'stpe'");
  expect_refused(changed("<step s=\"2", "step s=\"2"), "p.xml:10: found the text 'step s=");
}

TEST(Msccl, SurvivesDeepNestingAndRefusesHugeSizesAtOnce) {
  std::string opening;
  std::string closing;
  for (int depth = 0; depth < 200'000; ++depth) {
    opening += "<step>";
    closing += "</step>";
  }
  expect_refused(changed("/>", ">" + opening + closing + "</step>"), "p.xml:5: found the element");
  expect_refused(std::string(5'000'000, '<'), "p.xml: the file has 5000000 tags");
  expect_refused(changed("loop=\"1", "loop=\"16000000"), "p.xml:2: has 64000002 chunks");
}

TEST(Msccl, AnyDamageGivesAProgramOrAMessageThatNamesTheFile) {
  constexpr std::string_view kNoise = "<>/\"= -0129sior&";
  std::seed_seq seed{3};
  std::mt19937 random(seed);
  for (int i = 0; i < 5000; ++i) {
    std::string text(kProgram);
    text[random() % text.size()] = kNoise[random() % kNoise.size()];
    const std::string message = refusal([&] { read(text); });
    ASSERT_TRUE(message == "accepted" || message.starts_with("p.xml:")) << message;
  }
}

TEST(TextFile, RefusesWhatItCannotReadOrHold) {
  const std::filesystem::path path = testing::TempDir() + "weft_large_" + std::to_string(getpid());
  const auto read_refusal = [](const auto& name) { return refusal([&] { read_bytes(name); }); };
  EXPECT_THAT(read_refusal(path), HasSubstr("No such file"));
  EXPECT_THAT(read_refusal(path.parent_path()), HasSubstr("Is a directory"));
  std::ofstream(path).put('0');
  std::filesystem::resize_file(path, kMaxFileBytes.value() + 1);
  EXPECT_THAT(read_refusal(path), HasSubstr("up to 256 MiB"));
  std::filesystem::remove(path);
}

}  // namespace
}  // namespace weft::formats
