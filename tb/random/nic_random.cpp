#include "tb/random/nic_random.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/core/errors.hpp"
#include "tb/random/nic_traffic.hpp"

namespace weft::tb {
namespace {

constexpr std::uint32_t kLongestJump = (1U << 31U) - 1;
/// Every level ticks.
constexpr std::uint32_t kJumpOverAnySlot = 1U << 26U;
constexpr Cycles kPatience{20'000};
/// A drain closes the flows that have more to send.
constexpr std::uint64_t kMostPacketsToDrain = 40;
/// Enough for one flow, which has an event every 44 cycles.
constexpr unsigned kCyclesToFillPlaces = 24'000;

class RandomRun {
 public:
  RandomRun(nic::Port& port, const nic::Config& config, std::uint64_t seed)
      : port_(port),
        clock_(random_nic_clock(seed)),
        rng_(seed),
        scoreboard_(config),
        host_(rng_.next(), config, clock_, scoreboard_),
        traffic_(rng_.next(), host_, scoreboard_) {
    // Some runs offer while the block still clears its RAMs.
    coast(Cycles(config.flows - rng_.below(std::min(config.flows, 20U))));
  }

  NicRandomSummary run(const std::function<bool(std::uint64_t)>& enough) {
    for (unsigned phase = 0; !enough(driven_); ++phase) {
      run_phase();
      if (rng_.percent(12)) {
        drain();
        coast(Cycles(rng_.magnitude(20)));
        if (rng_.percent(phase < 8 ? 25 : 3)) {
          leap();
        } else if (rng_.percent(10)) {
          fill_places();
        }
      }
    }
    drain();
    return {now_, driven_, host_.commands(), time(), scoreboard_.counters()};
  }

 private:
  [[nodiscard]] std::uint64_t time() const {
    return clock_.start_ns + now_.value() * clock_.period.value() / 1000 + jumped_ns_;
  }

  void step(std::uint32_t jump_ns) {
    nic::Inputs& in = port_.inputs();
    in.time_jump_ns = jump_ns;
    jumped_ns_ += jump_ns;
    host_.drive(port_.outputs().registers, in.registers);
    traffic_.drive(port_.outputs(), in);
    scoreboard_.observe({now_, static_cast<std::int64_t>(time())}, in, port_.outputs());
    port_.step(now_);
    now_ += Cycles(1);
    ++driven_;
  }

  /// Offers nothing, and leaves out cycles as far as the port allows. Ends early at a grant that
  /// would be taken.
  void coast(Cycles cycles) {
    nic::Inputs& in = port_.inputs();
    in.doorbell_valid = in.feedback_valid = false;
    in.time_jump_ns = 0;
    const Cycle end = now_ + cycles;
    while (now_ < end && !(in.grant_ready && port_.outputs().grant_valid)) {
      now_ = std::min(port_.next_event(), end);
      if (now_ < end) {
        port_.step(now_);
        now_ += Cycles(1);
      }
    }
  }

  void run_phase() {
    host_.new_phase();
    traffic_.new_phase();
    const unsigned jump_percent = rng_.one_of({0U, 0U, 0U, 0U, 1U, 1U, 10U, 100U});
    const unsigned jump_bits = rng_.one_of({4U, 8U, 12U, 20U, 31U});
    const unsigned coast_percent = rng_.one_of({0U, 0U, 1U, 30U});
    const unsigned coast_bits = rng_.one_of({5U, 8U, 13U});
    for (unsigned cycles = rng_.between(300, 4000); cycles != 0; --cycles) {
      step(rng_.percent(jump_percent) ? rng_.magnitude(jump_bits) - 1 : 0);
      if (rng_.percent(coast_percent) && host_.done() && !traffic_.offering()) {
        coast(Cycles(rng_.magnitude(coast_bits)));
      }
    }
  }

  /// Only grants of a few bytes take every place before the lead stops the picks. The jumps keep
  /// every flow due.
  void fill_places() {
    traffic_.trickle(0);
    for (unsigned i = 0; i < kCyclesToFillPlaces; ++i) {
      step(i % 2 * kJumpOverAnySlot);
    }
    traffic_.trickle(rng_.one_of({10U, 40U, 150U}));
    for (unsigned i = 0; i < kCyclesToFillPlaces / 10; ++i) {
      step(i % 2 * kJumpOverAnySlot);
    }
  }

  /// Moves the time to just before the block's long wrap, or the middle of it.
  void leap() {
    const std::uint64_t span = std::uint64_t{1} << rng_.between(47, 48);
    const std::uint64_t goal = (time() | (span - 1)) - rng_.magnitude(18);
    while (time() < goal) {
      step(static_cast<std::uint32_t>(std::min<std::uint64_t>(goal - time(), kLongestJump)));
    }
  }

  /// Returns a flow that still has bytes to send, if any.
  const NicScoreboard::Flow* help_a_flow() {
    const NicScoreboard::Flow* chosen = nullptr;
    unsigned backlogged = 0;
    for (const auto& [id, flow] : scoreboard_.flows()) {
      if (flow.backlog() > kMostPacketsToDrain * flow.settings.packet && host_.done()) {
        host_.close(id);
      }
      if (flow.backlog() > 0 && rng_.below(++backlogged) == 0) {
        chosen = &flow;
      }
    }
    if (chosen != nullptr) {
      traffic_.free_window(chosen->settings.index);
    }
    return chosen;
  }

  void drain() {
    host_.wind_down();
    traffic_.wind_down();
    std::uint64_t progress = 0;
    Cycle deadline;
    while (true) {
      // After so many ticks at every level, a block that is idle has nothing in any list.
      for (unsigned i = 0; i < 32; ++i) {
        step(i % 2 * kJumpOverAnySlot);
      }
      const NicScoreboard::Flow* const backlogged = help_a_flow();
      if (backlogged == nullptr && host_.done() && traffic_.done() && port_.rest(now_).idle) {
        break;
      }
      const std::uint64_t so_far = 1 + traffic_.grants() + host_.commands();
      if (std::exchange(progress, so_far) != so_far) {
        deadline = now_ + kPatience;
      } else if (now_ > deadline) {
        give_up(backlogged);
      }
    }
    scoreboard_.drained();
    host_.audit();
    for (deadline = now_ + kPatience; !host_.done(); step(0)) {
      if (now_ > deadline) {
        give_up(nullptr);
      }
    }
  }

  [[noreturn]] void give_up(const NicScoreboard::Flow* flow) const {
    throw CheckFailed(flow != nullptr
                          ? fmt::format("cycle {}: flow {} has {} bytes that are never granted",
                                        now_.value(), flow->settings.index, flow->backlog())
                          : fmt::format("cycle {}: the block does not become idle", now_.value()));
  }

  nic::Port& port_;
  nic::Clock clock_;
  Rng rng_;
  NicScoreboard scoreboard_;
  RandomNicHost host_;
  NicTraffic traffic_;
  Cycle now_;
  std::uint64_t jumped_ns_ = 0;
  std::uint64_t driven_ = 0;
};

}  // namespace

nic::Clock random_nic_clock(std::uint64_t seed) {
  Rng rng(~seed);
  const Picoseconds period(
      rng.one_of({250U, 1000U, 1000U, 3103U, 10'000U, 32'000U, rng.between(250, 32'000)}));
  return {period, rng.one_of({0U, rng.word(), 0U - 4096 * rng.magnitude(8)})};
}

NicRandomSummary run_random(nic::Port& port, const nic::Config& config, std::uint64_t seed,
                            const std::function<bool(std::uint64_t)>& enough) {
  return RandomRun(port, config, seed).run(enough);
}

}  // namespace weft::tb
