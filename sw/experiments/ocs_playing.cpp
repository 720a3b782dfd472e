#include "sw/experiments/ocs_playing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "model/core/errors.hpp"

namespace weft::experiments {
namespace {

using ocs::Units;

// By the timing contract.
constexpr Cycles kCrossbarLatency{2};

class Player {
 public:
  Player(OcsHost& host, const ocs::UnitProblem& problem)
      : host_(host),
        config_(host.driver().config()),
        in_(host.block().inputs()),
        out_(host.block().outputs()),
        delta_(problem.delta),
        left_(problem.demand),
        switches_(config_.switches),
        arrived_(in_.links) {}

  OcsPlaying run(const ocs::UnitSchedule& promised, const Progress& progress) {
    result_.demand = std::accumulate(left_.entries().begin(), left_.entries().end(), Units());
    const Units makespan = ocs::makespan_of(promised, delta_);
    std::size_t advances_left =
        0;  // Each slot has two spells, and each spell ends in two advances.
    for (const auto& slots : promised) {
      advances_left += 4 * slots.size();
    }
    host_.give_ticks(Units(1));  // It starts the schedule, and is no part of a spell.
    if (makespan > Units() && next_advance() == Units()) {
      fail("it does not start");
    }
    for (probe(); next_advance() > Units(); probe()) {
      if (advances_left-- == 0 || result_.ticks >= makespan) {
        fail(fmt::format("it has not ended, and the makespan is {} ticks", makespan.value()));
      }
      advance(next_advance());
      if (progress) {
        progress(static_cast<double>(result_.ticks.value()) /
                 static_cast<double>(makespan.value()));
      }
    }
    check_delivery();
    check_loads(promised);
    return result_;
  }

 private:
  struct Switch {
    ocs::Permutation lit;  ///< The last circuits that it had.
    Units dark;            ///< Since then.
    Units busy;
  };

  /// Different for every input of every switch, and never 0.
  [[nodiscard]] std::uint32_t number_of(unsigned at, unsigned input) const {
    return at * config_.ports + input + 1;
  }

  /// Up to the last tick of the spell that ends first, which gets an advance of its own so that its
  /// circuits are seen at both ends. 0 once every switch is idle.
  [[nodiscard]] Units next_advance() const {
    Units least;
    for (const ocs::Circuits& circuits : out_.switches) {
      if (circuits.remaining > Units() && (least == Units() || circuits.remaining < least)) {
        least = circuits.remaining;
      }
    }
    return least > Units(1) ? least - Units(1) : least;
  }

  /// Finds what arrives at each output, while time stands still.
  void probe() {
    if (config_.crossbar != 0) {
      send_numbers();
    } else {
      follow_grants();
    }
    for (unsigned at = 0; at < config_.switches; ++at) {
      check_against_grants(at);
    }
  }

  /// Sends every input's number through the crossbar, a word at a time.
  void send_numbers() {
    const auto bits = static_cast<unsigned>(std::bit_width(config_.switches * config_.ports));
    const std::uint32_t mask = ~std::uint32_t{0} >> (32 - config_.link_bits);
    for (unsigned low = 0; low < bits; low += config_.link_bits) {
      for (unsigned at = 0; at < config_.switches; ++at) {
        for (unsigned input = 0; input < config_.ports; ++input) {
          in_.links[at][input] = number_of(at, input) >> low & mask;
        }
      }
      host_.step(kCrossbarLatency);
      for (unsigned at = 0; at < config_.switches; ++at) {
        std::ranges::transform(out_.links[at], arrived_[at], arrived_[at].begin(),
                               [low](std::uint32_t word, std::uint32_t before) {
                                 return word << low | (low == 0 ? 0 : before);
                               });
      }
    }
  }

  /// As an optical switch would. Of two inputs for one output, only one arrives.
  void follow_grants() {
    for (unsigned at = 0; at < config_.switches; ++at) {
      std::ranges::fill(arrived_[at], 0);
      for (unsigned input = 0; input < config_.ports; ++input) {
        const auto output = static_cast<unsigned>(out_.switches[at].destinations[input]);
        if (output < config_.ports) {  // Not so for no output, which wraps.
          arrived_[at][output] = number_of(at, input);
        }
      }
    }
  }

  void check_against_grants(unsigned at) const {
    const ocs::Permutation& granted = out_.switches[at].destinations;
    std::ptrdiff_t circuits = 0;
    for (unsigned input = 0; input < config_.ports; ++input) {
      if (granted[input] == ocs::kNoOutput) {
        continue;
      }
      const auto output = static_cast<unsigned>(granted[input]);
      if (output >= config_.ports || arrived_[at][output] != number_of(at, input)) {
        fail(fmt::format("switch {} grants output {} to input {}, whose data does not arrive there",
                         at, output, input));
      }
      ++circuits;
    }
    if (std::ssize(arrived_[at]) - std::ranges::count(arrived_[at], 0U) != circuits) {
      fail(fmt::format("switch {} lets data through that has no grant", at));
    }
  }

  void advance(Units ticks) {
    for (unsigned at = 0; at < config_.switches; ++at) {
      if (out_.switches[at].remaining > Units()) {
        watch_darkness(at, ticks);
        carry(at, ticks);
        switches_[at].busy += ticks;
      }
    }
    result_.ticks += ticks;
    host_.give_ticks(ticks);
  }

  void watch_darkness(unsigned at, Units ticks) {
    Switch& seen = switches_[at];
    const ocs::Permutation& granted = out_.switches[at].destinations;
    if (std::ranges::count(granted, ocs::kNoOutput) == std::ssize(granted)) {
      seen.dark += ticks;
      return;
    }
    if (granted != seen.lit && seen.dark < delta_) {
      fail(fmt::format("switch {} has new circuits after {} dark ticks, and delta is {}", at,
                       seen.dark.value(), delta_.value()));
    }
    seen.lit = granted;
    seen.dark = Units();
  }

  void carry(unsigned at, Units ticks) {
    for (unsigned output = 0; output < left_.ports(); ++output) {
      const std::uint32_t input = arrived_[at][output] - number_of(at, 0);
      if (input < left_.ports()) {  // Not so for 0, which wraps.
        const Units carried = std::min(left_.at(input, output), ticks);
        left_.at(input, output) -= carried;
        result_.delivered += carried;
      }
    }
  }

  void check_delivery() const {
    for (unsigned input = 0; input < left_.ports(); ++input) {
      for (unsigned output = 0; output < left_.ports(); ++output) {
        if (left_.at(input, output) > Units()) {
          fail(
              fmt::format("it has ended, and {} units from input {} to output {} are not delivered",
                          left_.at(input, output).value(), input, output));
        }
      }
    }
  }

  void check_loads(const ocs::UnitSchedule& promised) const {
    for (unsigned at = 0; at < config_.switches; ++at) {
      const Units load = at < promised.size() ? ocs::load_of(promised[at], delta_) : Units();
      if (switches_[at].busy != load) {
        fail(fmt::format("switch {} took {} ticks, and its schedule promised {}", at,
                         switches_[at].busy.value(), load.value()));
      }
    }
  }

  [[noreturn]] void fail(std::string_view what) const {
    throw CheckFailed(
        fmt::format("playing the schedule, at tick {}: {}", result_.ticks.value(), what));
  }

  OcsHost& host_;
  const ocs::Config& config_;
  ocs::Inputs& in_;
  const ocs::Outputs& out_;
  Units delta_;
  ocs::Matrix<Units> left_;
  std::vector<Switch> switches_;
  ocs::Links arrived_;  ///< The number at each output.
  OcsPlaying result_;
};

}  // namespace

OcsPlaying play(OcsHost& host, const ocs::UnitProblem& problem, const ocs::UnitSchedule& promised,
                const Progress& progress) {
  return Player(host, problem).run(promised, progress);
}

}  // namespace weft::experiments
