// Shows a checker a recorded run, as a four-state simulator would, with faults planted in it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <optional>

#include "tests/dpi/rig.hpp"

namespace weft::dpi_test {
namespace {

using testing::StartsWith;

constexpr weft_logic kX{1, 1};
constexpr weft_logic kZ{0, 1};

/// The table of docs/blocks/checkers.md.
bool has_meaning(const Values& values, const std::string& port, unsigned element, unsigned bit) {
  const auto at = [&](const std::string& name) {
    return values.at(name).at(values.at(name).size() == 1 ? 0 : element);
  };
  if (port.find("valid") != std::string::npos || port.find("ready") != std::string::npos) {
    return true;
  }
  for (const char* stream :
       {"request_", "response_", "table_ar", "table_r", "csr_aw", "csr_w", "csr_b", "csr_ar",
        "csr_r", "doorbell_", "feedback_", "grant_", "demand_", "schedule_"}) {
    if (port.starts_with(stream) && port != "grant_o" &&
        at(stream + ("valid" + port.substr(port.size() - 2))) == 0) {
      return false;
    }
  }
  return port == "csr_wdata_i"     ? (at("csr_wstrb_i") >> bit / 8 & 1U) != 0
         : port == "table_rdata_i" ? at("table_rresp_i") < 2
         : port == "wake_time_o"   ? at("idle_o") != 0
         : port == "link_i"        ? at("grant_o") != 0
                                   : (port != "feedback_ecn_i" && port != "feedback_delay_i") ||
                                  at("feedback_kind_i") == 0;
}

class DpiChecker : public testing::TestWithParam<std::string> {
 protected:
  /// What takes the place of the highest bit of a port's last element.
  struct Fault {
    std::string port;
    weft_logic bit;
  };

  /// Records a run until each port has had meaning in its highest bit.
  void SetUp() override {
    std::uint64_t cycle = 0;
    run_both(GetParam(), "tiny", 3, 20'000, [&](const Values& values) {
      const bool resets = values.at("rst_i")[0] != 0;
      for (const weft_port& port : ports) {
        if (!resets && cycle > 20 &&
            has_meaning(values, port.name, port.elements - 1, port.bits - 1)) {
          chances.try_emplace(port.name, trace.size(), cycle);
        }
      }
      trace.push_back(values);
      cycle = resets ? 0 : cycle + 1;
      return chances.size() < ports.size();
    });
    ASSERT_EQ(chances.size(), ports.size());
  }

  /// A bit with no meaning is X, as are those beyond the port.
  void show(const weft_port& port, const Values& values, const std::optional<weft_logic>& highest) {
    const unsigned width = port.elements * port.bits;
    const std::vector<std::uint64_t>& elements = values.find(port.name)->second;
    std::vector<weft_logic> words(width / 32 + 2, {~0U, ~0U});
    bool known = false;
    for (unsigned place = 0; place < width; ++place) {
      const unsigned element = place / port.bits;
      const unsigned bit = place % port.bits;
      if (bit % 8 == 0) {
        known = has_meaning(values, port.name, element, bit);
      }
      const weft_logic clean{static_cast<std::uint32_t>(elements[element] >> bit & 1U), 0};
      const weft_logic state = highest && place == width - 1 ? *highest : known ? clean : kX;
      words[place / 32].aval ^= (state.aval ^ 1U) << place % 32;
      words[place / 32].bval ^= (state.bval ^ 1U) << place % 32;
    }
    ASSERT_EQ(weft_checker_sample(checker.get(), port.name, 0, static_cast<unsigned>(words.size()),
                                  words.data()),
              WEFT_OK);
  }

  int step(std::size_t index, const Fault& fault = {}) {
    for (const weft_port& port : ports) {
      show(port, trace[index], port.name == fault.port ? std::optional(fault.bit) : std::nullopt);
    }
    return weft_checker_step(checker.get());
  }

  /// One edge with `rst_i` in this state, and every other port X.
  int step_with_reset(weft_logic state) {
    const std::vector<weft_logic> unknown(64, {~0U, ~0U});
    for (const weft_port& port : ports) {
      weft_checker_sample(checker.get(), port.name, 0, 64, unknown.data());
    }
    weft_checker_sample(checker.get(), "rst_i", 0, 1, &state);
    return weft_checker_step(checker.get());
  }

  void reset_and_play(std::size_t end) {
    ASSERT_EQ(step_with_reset({1, 0}), WEFT_OK);
    for (std::size_t index = 0; index < end; ++index) {
      ASSERT_EQ(step(index), WEFT_OK) << weft_error();
    }
  }

  /// The message for this fault, at its port's first chance.
  std::string failure_of(const Fault& fault, int status) {
    const auto [index, cycle] = chances.at(fault.port);
    reset_and_play(index);
    EXPECT_EQ(step(index, fault), status) << fault.port;
    EXPECT_THAT(weft_error(), StartsWith(fmt::format("cycle {}: {}", cycle, fault.port)));
    return weft_error();
  }

  const Model model = new_model(GetParam(), "tiny");
  const std::vector<weft_port> ports = ports_of(model);
  const Checker checker{weft_checker_new(GetParam().c_str(), "tiny"), weft_checker_free};
  std::vector<Values> trace;
  /// For each port, a place in the trace and its cycle.
  std::map<std::string, std::pair<std::size_t, std::uint64_t>> chances;
};

TEST_P(DpiChecker, TakesXWhereverThereIsNoMeaningAndAResetAtAnyTime) {
  reset_and_play(trace.size() - 7);
  reset_and_play(0);
  reset_and_play(15);
  const std::uint64_t before = weft_checker_cycles(checker.get());
  reset_and_play(trace.size());
  EXPECT_EQ(weft_checker_cycles(checker.get()) - before,
            std::ranges::count_if(trace, [](const Values& at) { return at.at("rst_i")[0] == 0; }));
}

TEST_P(DpiChecker, ReportsAWrongBitOnEachOutput) {
  for (const weft_port& port : ports) {
    if (port.is_input == 0) {
      const std::uint64_t right = trace[chances.at(port.name).first].at(port.name).back();
      const std::uint64_t wrong = right ^ std::uint64_t{1} << (port.bits - 1);
      EXPECT_THAT(failure_of({port.name, {static_cast<std::uint32_t>(wrong >> (port.bits - 1)), 0}},
                             WEFT_DIFFERENT),
                  testing::EndsWith(fmt::format(": expected {0}'h{1:x}, found {0}'h{2:x}",
                                                port.bits, right, wrong)));
    }
  }
}

TEST_P(DpiChecker, ReportsXAndZOnEachPort) {
  for (const weft_port& port : ports) {
    for (const auto& [bit, letter] : {std::pair(kX, 'x'), {kZ, 'z'}}) {
      EXPECT_THAT(
          failure_of({port.name, bit}, port.is_input != 0 ? WEFT_BAD_STIMULUS : WEFT_DIFFERENT),
          testing::HasSubstr(fmt::format("found {}'b{}", port.bits, letter)));
    }
  }
}

TEST_P(DpiChecker, WaitsForAResetAtFirstAndAfterAFailure) {
  for (int round = 0; round < 2; ++round) {
    for (const weft_logic state : {kX, kZ, weft_logic{0, 0}}) {
      EXPECT_EQ(step_with_reset(state), WEFT_OK);
    }
    reset_and_play(5);
    EXPECT_EQ(step_with_reset({0, 0}), WEFT_DIFFERENT);
  }
  EXPECT_EQ(weft_checker_cycles(checker.get()), 10);
}

INSTANTIATE_TEST_SUITE_P(Blocks, DpiChecker, testing::Values("weft_mmu", "weft_nic", "weft_ocs"),
                         [](const auto& block) { return block.param; });

TEST(DpiCheckerCalls, NamesTheElementOfAnArray) {
  const Checker checker{weft_checker_new("weft_ocs", "tiny Switches=2"), weft_checker_free};
  const Model model = new_model("weft_ocs", "tiny Switches=2");
  const auto show = [&](const char* port, std::uint32_t value) {
    const std::array<weft_logic, 3> words{{{value, 0}}};
    return weft_checker_sample(checker.get(), port, 0, 3, words.data());
  };
  for (const weft_port& port : ports_of(model)) {
    EXPECT_EQ(weft_checker_step(checker.get()), WEFT_BAD_CALL);
    EXPECT_EQ(weft_error(), fmt::format("{} has not been sampled", port.name));
    show(port.name, std::string_view(port.name).find("ready") != std::string_view::npos ? 1 : 0);
  }
  show("rst_i", 1);
  EXPECT_EQ(weft_checker_step(checker.get()), WEFT_OK);
  show("rst_i", 0);
  show("link_o", 2U << 2 * (1 * 3 + 2));
  EXPECT_EQ(weft_checker_step(checker.get()), WEFT_DIFFERENT);
  EXPECT_STREQ(weft_error(), "cycle 0: link_o[1][2]: expected 2'h0, found 2'h2");

  EXPECT_EQ(weft_checker_sample(checker.get(), "demand_row_i", 3, 1, &kX), WEFT_BAD_CALL);
  EXPECT_STREQ(weft_error(), "the first word of demand_row_i is 3; allowed: 0 to 2");
}

}  // namespace
}  // namespace weft::dpi_test
