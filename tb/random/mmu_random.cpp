#include "tb/random/mmu_random.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/core/errors.hpp"
#include "tb/random/mmu_host.hpp"

namespace weft::tb {
namespace {

class RandomRun {
 public:
  RandomRun(mmu::Port& port, const mmu::Config& config, std::uint64_t seed)
      : port_(port),
        rng_(seed),
        phase_unit_(config.l1_latency_cycles + config.l2_latency_cycles + 100),
        cycles_to_fill_walkers_(45 * config.walkers),
        tables_(rng_.next(), config.spa_bits),
        scoreboard_(config, tables_),
        working_set_(rng_, config),
        stations_(rng_.next(), config, working_set_, scoreboard_),
        memory_(rng_.next(), tables_, scoreboard_),
        host_(rng_.next(), config, working_set_, tables_, scoreboard_) {}

  RandomSummary run(const std::function<bool(std::uint64_t)>& enough) {
    while (!enough(stepped_)) {
      run_phase();
      if (rng_.percent(15)) {
        drain();
        rest();
        if (rng_.percent(60)) {
          audit();
        }
      }
    }
    drain();
    audit();
    return {now_,
            stepped_,
            stations_.responses(),
            memory_.reads(),
            host_.invalidations(),
            scoreboard_.counters().totals()};
  }

 private:
  void step() {
    const mmu::Outputs& outputs = port_.outputs();
    host_.drive(now_, outputs, port_.inputs());
    stations_.drive(now_, outputs, port_.inputs());
    memory_.drive(now_, outputs, port_.inputs());
    port_.step(now_);
    now_ += Cycles(1);
    ++stepped_;
  }

  void run_phase() {
    working_set_.shift(rng_);
    stations_.new_phase();
    memory_.new_phase();
    host_.new_phase();
    unsigned cycles = rng_.between(phase_unit_, 16 * phase_unit_);
    if (rng_.percent(6)) {
      // A flood of walks. Maintenance would hold it up, so the host keeps still.
      working_set_.scatter();
      memory_.reply_in_batches(cycles_to_fill_walkers_);
      host_.wind_down();
      cycles += cycles_to_fill_walkers_;
    }
    for (; cycles != 0; --cycles) {
      step();
    }
    scoreboard_.check_progress(now_);
  }

  void drain() {
    stations_.wind_down();
    host_.wind_down();
    memory_.wind_down();
    std::uint64_t responses = stations_.responses();
    Cycle last_response = now_;
    while (!port_.outputs().idle || stations_.offering() || !host_.done()) {
      step();
      if (std::exchange(responses, stations_.responses()) != stations_.responses()) {
        last_response = now_;
      } else if (now_ - last_response > kPatience) {
        scoreboard_.check_progress(now_);
        throw CheckFailed(fmt::format("cycle {}: no progress since cycle {}; the block is not idle",
                                      now_.value(), last_response.value()));
      }
    }
    // An idle block owes nothing.
    scoreboard_.check_progress(now_, Cycles(0));
  }

  /// Leaves out cycles, as far as the port allows, with nothing offered.
  void rest() {
    step();
    const Cycle end = now_ + Cycles(rng_.magnitude(16));
    while (port_.next_event() < end) {
      now_ = port_.next_event();
      port_.step(now_);
    }
    now_ = end;
  }

  void audit() {
    host_.audit();
    drain();
  }

  mmu::Port& port_;
  Rng rng_;
  unsigned phase_unit_;
  unsigned cycles_to_fill_walkers_;
  RandomTables tables_;
  MmuScoreboard scoreboard_;
  WorkingSet working_set_;
  StationTraffic stations_;
  TableResponder memory_;
  RandomMmuHost host_;
  Cycle now_;
  std::uint64_t stepped_ = 0;
};

}  // namespace

RandomSummary run_random(mmu::Port& port, const mmu::Config& config, std::uint64_t seed,
                         const std::function<bool(std::uint64_t)>& enough) {
  return RandomRun(port, config, seed).run(enough);
}

}  // namespace weft::tb
