#include "tb/random/ocs_random.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"
#include "tb/random/ocs_host.hpp"
#include "tb/random/ocs_traffic.hpp"

namespace weft::tb {
namespace {

constexpr Cycles kFirstAffordable{6000};
constexpr Cycles kRegisterPatience{10'000};

class RandomRun {
 public:
  RandomRun(ocs::Port& port, const ocs::Config& config, std::uint64_t seed)
      : port_(port),
        config_(config),
        rng_(seed),
        scoreboard_(config),
        host_(rng_.next(), config),
        traffic_(rng_.next(), config) {}

  OcsRandomSummary run(const std::function<bool(std::uint64_t)>& enough) {
    while (!enough(driven_)) {
      run_phase();
      if (rng_.percent(10)) {
        drain();
        coast(Cycles(rng_.magnitude(20)));
      }
    }
    drain();
    return {now_, driven_, scoreboard_.events()};
  }

 private:
  enum class ResetAim : std::uint8_t { kNone, kAnywhere, kLoad, kSolve, kBeat, kPlay };

  void edge() {
    scoreboard_.observe(now_, port_.inputs(), port_.outputs());
    port_.step(now_);
    now_ += Cycles(1);
  }

  void step() {
    traffic_.drive(port_.outputs(), port_.inputs());
    host_.drive(port_.outputs(), port_.inputs(), scoreboard_.waiting());
    edge();
    ++driven_;
  }

  void offer_nothing() {
    ocs::Inputs& in = port_.inputs();
    in.demand_valid = in.schedule_ready = false;
    in.registers.awvalid = in.registers.wvalid = in.registers.arvalid = false;
    in.ticks = ocs::Units();
  }

  /// Leaves out cycles as far as the port allows.
  void coast(Cycles cycles) {
    offer_nothing();
    const Cycle end = now_ + cycles;
    while ((now_ = std::min(port_.next_event(), end)) < end) {
      edge();
    }
  }

  /// The traffic goes on in its first cycle, and must have no effect.
  void reset() {
    port_.inputs().reset = true;
    step();
    offer_nothing();
    for (unsigned more = rng_.one_of({0U, 0U, 0U, 1U, 4U}); more != 0; --more) {
      edge();
    }
    port_.inputs().reset = false;
    traffic_.reset();
    host_.reset();
    if (rng_.percent(20)) {
      coast(Cycles(rng_.magnitude(5)));
    }
  }

  bool hits(ResetAim aim) {
    switch (aim) {
      case ResetAim::kNone:
        return false;
      case ResetAim::kAnywhere:
        return rng_.below(1000) == 0;
      case ResetAim::kLoad:
        return scoreboard_.loading() && rng_.percent(20);
      case ResetAim::kSolve:
        return scoreboard_.solving() && rng_.below(200) == 0;
      case ResetAim::kBeat:
        return port_.outputs().schedule_valid && rng_.percent(10);
      case ResetAim::kPlay:
        break;
    }
    return scoreboard_.playing() && rng_.percent(2);
  }

  void run_phase() {
    host_.new_phase();
    traffic_.new_phase(kFirstAffordable + Cycles(driven_ / 4));
    ResetAim aim = rng_.percent(25)
                       ? rng_.one_of({ResetAim::kAnywhere, ResetAim::kLoad, ResetAim::kSolve,
                                      ResetAim::kBeat, ResetAim::kPlay})
                       : ResetAim::kNone;
    const unsigned coast_percent = rng_.one_of({0U, 0U, 1U, 10U});
    const unsigned coast_bits = rng_.one_of({4U, 4U, 7U});
    const std::uint64_t end = driven_ + rng_.between(300, 3000);
    while (driven_ < end) {
      step();
      if (hits(aim)) {
        reset();
        aim = rng_.percent(50) ? aim : ResetAim::kNone;
      } else if (rng_.percent(coast_percent) && host_.done() && !traffic_.offering()) {
        coast(Cycles(rng_.magnitude(coast_bits)));
      }
    }
    if (rng_.percent(80)) {
      finish_solve();
    }
  }

  /// Far more than two matrices and a replay take to be solved, streamed and played.
  [[nodiscard]] Cycles patience() const {
    const std::uint64_t ports = traffic_.most_ports();
    const std::uint64_t slots = config_.switches * config_.slots;
    return kRegisterPatience + Cycles(4 * ports * ports * (ports + 100)) +
           Cycles(slots * (config_.switches + config_.slots + 40));
  }

  void step_until(Cycles patience, const char* goal, const auto& reached) {
    for (const Cycle deadline = now_ + patience; !reached(); step()) {
      if (now_ > deadline) {
        throw CheckFailed(fmt::format("cycle {}: the block does not {}", now_.value(), goal));
      }
    }
  }

  /// Goes on until the solver has done with its matrix, or may be waiting for a play to end.
  void finish_solve() {
    step_until(patience(), "finish a schedule", [this] {
      return !scoreboard_.solving() || port_.outputs().schedule_valid || scoreboard_.waiting();
    });
  }

  void drain() {
    host_.wind_down();
    traffic_.wind_down();
    step_until(patience(), "finish its work", [this] {
      return host_.done() && traffic_.done() && !scoreboard_.solving() && !scoreboard_.asked() &&
             !scoreboard_.playing();
    });
    host_.audit();
    step_until(kRegisterPatience, "answer a read", [this] { return host_.done(); });
    coast(Cycles(16));
    if (!port_.outputs().idle) {
      throw CheckFailed(fmt::format("cycle {}: the block does not become idle", now_.value()));
    }
  }

  ocs::Port& port_;
  ocs::Config config_;
  Rng rng_;
  OcsScoreboard scoreboard_;
  RandomOcsHost host_;
  OcsTraffic traffic_;
  Cycle now_;
  std::uint64_t driven_ = 0;
};

}  // namespace

OcsRandomSummary run_random(ocs::Port& port, const ocs::Config& config, std::uint64_t seed,
                            const std::function<bool(std::uint64_t)>& enough) {
  return RandomRun(port, config, seed).run(enough);
}

}  // namespace weft::tb
