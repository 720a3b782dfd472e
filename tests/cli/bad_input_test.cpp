#include <fmt/format.h>

#include <sstream>

#include "model/core/errors.hpp"
#include "sw/cli/exit_status.hpp"
#include "tb/mismatch.hpp"
#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using testing::IsEmpty;

class Refuses : public Shell {
 protected:
  void alltoall(std::string_view flags, const std::string& message) const {
    expect_refusal(fmt::format("weft collective alltoall {}", flags), message);
  }
};

TEST_F(Refuses, AMisspeltNameAndGivesTheNearest) {
  expect_refusal("weft colective alltoall", "did you mean 'collective'");
  expect_refusal("weft collective altoall", "did you mean 'alltoall'");
  alltoall("--szie 1MiB", "did you mean '--size'");
  alltoall("--engine=lockstpe", "did you mean 'lockstep'");
  alltoall("--config fgpa", "did you mean 'fpga'");
  alltoall("--warm prefetc", "did you mean 'prefetch'");
  alltoall("--set mmu.l2_entires=64", "did you mean 'mmu.l2_entries'");
}

TEST_F(Refuses, AMalformedCommandLine) {
  expect_refusal("weft", "a command is missing");
  expect_refusal("weft collective --gpus 4", "PROGRAM is missing");
  expect_refusal("weft translate r.csv --memory m.csv --root 0", "--mode is missing");
  alltoall("--size 1 MiB", "'MiB' is one argument too many");
  alltoall("--size", "--size takes exactly one value");
  alltoall("--engine rtl --engine model", "--engine takes exactly one value");
  alltoall("--set seed", "allowed: KEY=VALUE");
  alltoall("--gpus 4 --set gpus=8", "gpus is given as '8' and as '4'");
  alltoall("--set tables.root=0", "has no effect on `weft collective`");
}

TEST_F(Refuses, AValueOutsideItsRange) {
  alltoall("--gpus 0", "--gpus is '0'; allowed: a whole number from 1 to 262144");
  alltoall("--gpus 4294967298", "from 1 to 262144");
  alltoall("--size -1MiB", "--size is '-1MiB'");
  alltoall("--size NaN", "--size is 'NaN'");
  alltoall("--size ''", "--size is empty");
  alltoall("--size 65GiB", "allowed: 0B to 64GiB");
  alltoall("--seed -1", "--seed is '-1'");
  alltoall("--set warm.lead=5", "a time with its unit");
  alltoall("--set tables.page_size=2MB", "allowed: 4KiB, 64KiB, 2MiB, 1GiB");
  expect_refusal("weft translate r.csv --memory m.csv --mode sv39x4 --root 0x1000",
                 "multiple of 0x4000");
}

TEST_F(Refuses, SettingsThatDoNotFitTogether) {
  alltoall("--set mmu.l2_entries=96", "times a power of two");
  alltoall("--set pod.credits=256 --set pod.burst_size=4KiB",
           "pod.credits is 256; allowed: 1 to 128, because pod.burst_size is 16 times");
  alltoall("--set pod.store_size=32 --set pod.burst_size=4KiB",
           "pod.burst_size is 4096 bytes and pod.store_size is 32 bytes");
  alltoall("--set tables.page_size=4KiB --set pod.burst_size=8KiB",
           "pod.burst_size is 8192 bytes and tables.page_size is 4096 bytes");
  alltoall("--set pod.burst_size=100", "pod.burst_size is 100 bytes; allowed: a power of two");
  alltoall("--size 1GiB --set check.kind=data", "check.data_limit is 64MiB");
  alltoall("--engine rtl --set mmu.walkers=7", "WEFT_MMU_CONFIGS");
  expect_refusal("weft collective examples/ring_allreduce.xml --gpus 4", "is for 3 GPUs");
  expect_refusal("weft collective examples/ring_allreduce.xml --algorithm all-pairs",
                 "its own algorithm");
}

TEST_F(Refuses, APodThatNeedsTooMuchMemoryAndSaysWhatToLower) {
  alltoall("--gpus 64 --size 0 --set mmu.l2_entries=1048576", "lower gpus or mmu.l2_entries");
  alltoall("--gpus 512 --set mmu.parked_requests=16384", "lower gpus or mmu.parked_requests");
  alltoall("--gpus 1024 --size 1GiB --set pod.credits=2048", "mmu.stations or pod.credits");
}

TEST_F(Refuses, AStepOutsideWhatItsProgramDeclares) {
  write_changed("ring_allreduce.xml", R"(i_chunks="3")", R"(i_chunks="1")");
  expect_refusal("weft collective ring_allreduce.xml",
                 "srcoff is 2 and cnt is 1, but this GPU's i_chunks is 1");
  write_changed("ring_allreduce.xml", R"(depid="-1" deps="-1")", R"(depid="0" deps="9")");
  expect_refusal("weft collective ring_allreduce.xml",
                 "step 9 of thread block 0, which has 5 steps");
}

TEST_F(Refuses, ABadFileAndNamesItsLine) {
  write_changed("requests.csv", "0x2040,write", "0x2040");
  write_changed("memory.csv", "0x80000008", "0x80000009");
  write_changed("ring_allreduce.xml", "rrcs", "rrsc");
  const std::string translate = "weft translate --root 0 --mode sv39x4 ";
  expect_refusal(translate + "requests.csv --memory examples/memory.csv", "weft: requests.csv:5: ");
  expect_refusal(translate + "examples/requests.csv --memory memory.csv", "weft: memory.csv:6: ");
  expect_refusal(translate + "memory.csv --memory requests.csv",
                 "memory.csv:2: the header has no column");
  expect_refusal("weft collective ring_allreduce.xml", "weft: ring_allreduce.xml:8: ");
  expect_refusal("weft collective absent.xml", "weft: absent.xml: cannot read the file");
  expect_refusal("weft collective \"$(printf 'two\\nlines.xml')\"", "cannot read the file");
}

TEST_F(Refuses, OutputThatItCannotWrite) {
  alltoall("--waves w.fst", "needs --engine rtl");
  alltoall("--engine rtl --waves w.vcd", "ends in .fst");
  alltoall("--engine rtl --waves absent/w.fst", "absent/w.fst: cannot write the file");
  alltoall("--engine rtl --waves w.fst --waves-block 16", "allowed: 0 to 15");
  alltoall("--waves-block 1", "requires --waves");
  alltoall("--gpus 2 >/dev/full", "cannot write to standard output");
  EXPECT_THAT(files(), IsEmpty());
}

TEST(ExitStatus, NoErrorPassesOnATerminalsEscape) {
  const std::vector<std::string> arguments{"weft", "run", "\x1b[2J.toml"};
  std::ostringstream errors;
  exit_status_of([&] { throw BadInput(arguments[2]); }, arguments, errors);
  exit_status_of([&] { throw CheckFailed(arguments[2]); }, arguments, errors);
  exit_status_of([&] { throw tb::Mismatch(0, arguments[2]); }, arguments, errors);
  EXPECT_THAT(errors.str(),
              testing::StartsWith("weft: ?[2J.toml\nweft: ?[2J.toml\nweft: ?[2J.toml\n"));
  EXPECT_THAT(errors.str(), testing::EndsWith(" '?[2J.toml'\n"));
}

TEST(ExitStatus, AMismatchGivesTheCommandThatRecordsItsBlock) {
  const std::vector<std::string> arguments{"weft",    "collective",  "it's.xml",        "--waves",
                                           "old.fst", "--size=1 MB", "--waves-block=2", "--json"};
  std::ostringstream errors;
  EXPECT_EQ(exit_status_of([] { throw tb::Mismatch(5, "cycle 9 differs"); }, arguments, errors), 1);
  EXPECT_EQ(errors.str(),
            "weft: cycle 9 differs\nTo run it again with waves:\n  weft collective --waves "
            "mismatch.fst --waves-block 5 'it'\\''s.xml' '--size=1 MB' --json\n");
}

}  // namespace
}  // namespace weft::cli
