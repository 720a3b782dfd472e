// `weft selftest`

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <ostream>

#include "sw/cli/progress_bar.hpp"
#include "sw/cli/tools.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/number.hpp"
#include "sw/report/json_document.hpp"
#include "tb/board/selftest.hpp"

namespace weft::cli {
namespace {

using board::BlockTest;

/// In fewer, a block might give no result to check.
constexpr std::uint64_t kLeastCycles = 5000;
constexpr Cycles kSelfTestCycles{1'000'000};

constexpr std::array kSelfTestFlags{
    ToolFlag{"--device", "PATH", "The board's serial device, or the link of weft-board-sim."},
    ToolFlag{"--cycles", "N", "For each block. [5000 to 1000000000; default 1000000]"},
    ToolFlag{"--json", "", "Print JSON."}};

std::string signature_text(std::uint32_t signature) { return fmt::format("{:#010x}", signature); }

boost::json::object self_test_result(std::span<const BlockTest> tests) {
  constexpr std::array kKeys{"mmu", "nic", "ocs"};
  boost::json::object blocks;
  Cycles cycles;
  for (const BlockTest& test : tests) {
    cycles += test.cycles;
    blocks[kKeys.at(static_cast<std::size_t>(test.block))] = {
        {"cycles", test.cycles.value()},
        {"results", test.results},
        {"signature", signature_text(test.signature)},
        {"predicted", signature_text(test.predicted)},
        {"verified", test.verified()}};
  }
  return {{"cycles", cycles.value()},
          {"verified", std::ranges::all_of(tests, &BlockTest::verified)},
          {"blocks", blocks}};
}

std::string self_test_table(std::span<const BlockTest> tests) {
  std::string text;
  const auto add_row = [&](const auto&... cells) {
    text += fmt::format("{:16}  {:>10}  {:>9}  {:10}  {:10}  {}\n", cells...);
  };
  add_row("block", "cycles", "results", "signature", "predicted", "verified");
  for (const BlockTest& test : tests) {
    add_row(name_of(test.block), test.cycles.value(), test.results, signature_text(test.signature),
            signature_text(test.predicted), test.verified() ? "yes" : "NO");
  }
  return text;
}

void run_self_test(Words words, RunOptions options, std::ostream& out) {
  words.take_options({"--device", "--json"}, options);
  const std::optional<std::string> asked = words.take("--cycles");
  const Cycles cycles =
      asked ? Cycles(formats::parse_count("--cycles", *asked, kLeastCycles, 1'000'000'000))
            : kSelfTestCycles;
  if (!words.rest().empty()) {
    throw BadInput(fmt::format("there is no flag {}; see `weft selftest --help`",
                               formats::shown(words.rest().front())));
  }
  if (options.device.empty()) {
    throw BadInput("--device is missing; allowed: a board's serial device, such as /dev/ttyUSB0");
  }

  const auto start = std::chrono::steady_clock::now();
  const auto tests = [&] {
    ProgressBar bar;
    return board::self_test(options.device, cycles, [&](double share) { bar.show(share); });
  }();
  const report::RunFacts facts{
      kEngineNames.at(static_cast<std::size_t>(sysc::Engine::kFpga)),
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
  const std::array<report::UsedSetting, 1> used{{{"cycles", cycles.value()}}};
  out << (options.json ? report::document(used, self_test_result(tests), facts)
                       : self_test_table(tests))
      << std::flush;

  std::vector<std::string_view> failed;
  for (const BlockTest& test : tests) {
    if (!test.verified()) {
      failed.push_back(name_of(test.block));
    }
  }
  if (!failed.empty()) {
    throw CheckFailed(fmt::format("the board differs from the golden model in the {}",
                                  fmt::join(failed, " and the ")));
  }
}

}  // namespace

Tool self_test_tool() {
  return {"selftest",
          "Run a board's three blocks at full speed, and check them against the golden model.",
          "--device PATH [FLAGS]",
          "  weft selftest --device /dev/ttyUSB0\n",
          kSelfTestFlags,
          run_self_test};
}

}  // namespace weft::cli
