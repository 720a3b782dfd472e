#include "tests/ocs_controller/stimulus.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <vector>

#include "tb/random/rng.hpp"

namespace weft::controller_test {
namespace {

using tb::Rng;

constexpr unsigned kPerMille = 1000;

/// Below 2^`bits`, with every order of magnitude as likely as the others.
std::uint32_t any_size(Rng& rng, unsigned bits) { return rng.magnitude(std::min(bits, 31U)) - 1; }

/// Reads all the time, and writes values that are mostly sensible.
class RandomHost {
 public:
  RandomHost(const Config& config, std::uint64_t seed) : config_(config), rng_(seed) { reset(); }

  void reset() {
    writes_.clear();
    wires_ = {};
    address_due_ = data_due_ = false;
    if (rng_.percent(95)) {
      writes_ = {setup(), delta(), fabric(), guard(), timeout(), patience(), control()};
    }
  }

  void change_mood() {
    write_per_mille_ = rng_.one_of({0U, 3U, 20U, 100U, kPerMille});
    eagerness_ = rng_.one_of({100U, 100U, 60U, 20U});
    favourite_ = rng_.percent(50) ? rng_.below(kKinds) : kKinds;
    watched_ = rng_.among(kLively);
  }

  const AxiLiteInputs& drive(const AxiLiteOutputs& block, Seen& seen) {
    drive_write();
    if (!wires_.arvalid) {
      wires_.arvalid = rng_.percent(eagerness_);
      wires_.araddr = rng_.percent(10)   ? rng_.below(0x400)
                      : rng_.percent(20) ? rng_.below(2) * 0x200 + rng_.below(0x60)
                      : rng_.percent(50) ? watched_
                                         : rng_.among(kLively);
    }
    wires_.bready = rng_.percent(eagerness_);
    wires_.rready = rng_.percent(eagerness_);
    if (block.rvalid) {
      note_read(block.rdata, seen);
    }
    driven_ = wires_;
    reading_ = wires_.arvalid && block.arready ? wires_.araddr & ~3U : reading_;
    wires_.arvalid = wires_.arvalid && !block.arready;
    wires_.awvalid = wires_.awvalid && !block.awready;
    wires_.wvalid = wires_.wvalid && !block.wready;
    return driven_;
  }

 private:
  struct Write {
    std::uint32_t offset;
    std::uint32_t value;
  };

  static constexpr unsigned kKinds = 14;
  static constexpr std::array kLively{scheduler_reg::status::kOffset,
                                      scheduler_reg::last_cycles::kOffset,
                                      scheduler_reg::plays::kOffset,
                                      scheduler_reg::last_makespan_low::kOffset,
                                      scheduler_reg::replays::kOffset,
                                      scheduler_reg::reconfigurations::kOffset,
                                      scheduler_reg::schedules::kOffset,
                                      scheduler_reg::refusals::kOffset,
                                      reg::job_status::kOffset,
                                      reg::backlog::kOffset,
                                      reg::errors::kOffset,
                                      reg::timed_out::kOffset,
                                      reg::lost_lock::kOffset,
                                      reg::timeouts::kOffset};

  void drive_write() {
    if (writes_.empty() && rng_.below(kPerMille) < write_per_mille_) {
      add_writes(favourite_ < kKinds && rng_.percent(70) ? favourite_ : rng_.below(kKinds));
    }
    if (!writes_.empty() && !address_due_ && !data_due_ && !wires_.awvalid && !wires_.wvalid) {
      wires_.awaddr = writes_.front().offset | rng_.below(4);
      wires_.wdata = writes_.front().value;
      wires_.wstrb = static_cast<std::uint8_t>(rng_.percent(95) ? 0xf : rng_.below(16));
      writes_.pop_front();
      address_due_ = data_due_ = true;
    }
    if (address_due_ && rng_.percent(eagerness_)) {
      wires_.awvalid = true;
      address_due_ = false;
    }
    if (data_due_ && rng_.percent(eagerness_)) {
      wires_.wvalid = true;
      data_due_ = false;
    }
  }

  void add_writes(unsigned kind) {
    const std::uint32_t job = reg::job::kOffset;
    const std::uint32_t command = scheduler_reg::command::kOffset;
    switch (kind) {
      case 0:
        writes_ = {setup()};
        break;
      case 1:
        writes_ = {delta()};
        break;
      case 2:
        writes_ = {fabric()};
        break;
      case 3:
        writes_ = {guard(), timeout(), patience()};
        break;
      case 4:
        writes_ = {control()};
        break;
      case 5:
      case 6:
        writes_ = {pair(), entry()};
        break;
      case 7:
        writes_ = {pair(), {job, reg::job::kPeek.mask()}};
        break;
      case 8:
        writes_ = {{job, reg::job::kLoad.mask()}};
        break;
      case 9:
        writes_ = {{job, rng_.percent(50) ? reg::job::kClear.mask() : rng_.word()}};
        break;
      case 10:
        writes_ = {{command, scheduler_reg::command::kReplay.mask()}};
        break;
      case 11:
        writes_ = {{command, scheduler_reg::command::kAbort.mask() | rng_.word()}};
        break;
      case 12:
        for (const std::uint32_t sticky :
             {reg::errors::kOffset, reg::timed_out::kOffset, reg::lost_lock::kOffset,
              scheduler_reg::status::kOffset}) {
          writes_.push_back({sticky, rng_.percent(80) ? ~0U : rng_.word()});
        }
        break;
      default:
        writes_ = {{rng_.below(0x100) * 4, rng_.word()}};
    }
  }

  /// Now and then it is out of range.
  unsigned up_to(unsigned most, unsigned least = 0) {
    return rng_.percent(95)   ? rng_.between(least, most)
           : rng_.percent(50) ? most + 1
                              : any_size(rng_, 8);
  }
  std::uint32_t duration(unsigned usual_bits, unsigned bits) {
    return any_size(rng_, rng_.percent(95) ? usual_bits : bits);
  }

  Write setup() {
    using namespace scheduler_reg::setup;
    std::uint32_t value = kSwitches.put(up_to(config_.switches, 1));
    value |= kPlay.put(rng_.percent(80));
    value |= kHold.put(rng_.percent(30));
    return {kOffset, value | kTable.put(up_to(config_.schedules - 1))};
  }
  Write delta() {
    return {scheduler_reg::delta::kOffset, duration(std::min(5U, config_.demand_bits), 32)};
  }
  Write fabric() {
    using namespace reg::fabric;
    // Large matrices take so long that they would leave no time for anything else.
    std::uint32_t value =
        kPorts.put(up_to(rng_.percent(80) ? std::min(config_.ports, 6U) : config_.ports));
    value |= kFirstSwitch.put(up_to(config_.switches - 1));
    const unsigned least_shift = rng_.percent(70) ? config_.amount_bits * 2 / 3 : 0;
    return {kOffset, value | kUnitShift.put(up_to(config_.amount_bits, least_shift))};
  }
  Write guard() { return {reg::guard::kOffset, duration(4, 17)}; }
  Write timeout() { return {reg::timeout::kOffset, duration(8, 32)}; }
  Write patience() { return {reg::patience::kOffset, duration(11, 32)}; }
  Write control() {
    using namespace reg::control;
    std::uint32_t value = kAutomatic.put(rng_.percent(75));
    value |= kKeepLit.put(rng_.percent(75));
    return {kOffset, value | kInterruptEnable.put(rng_.percent(85))};
  }
  Write pair() {
    const std::uint32_t source = reg::pair::kSource.put(up_to(config_.ports - 1));
    return {reg::pair::kOffset, source | reg::pair::kDestination.put(up_to(config_.ports - 1))};
  }
  Write entry() {
    const std::uint32_t units = duration(std::min(8U, config_.demand_bits), 31);
    return {reg::entry::kOffset, units | reg::entry::kStore.put(rng_.percent(95))};
  }

  void note_read(std::uint32_t value, Seen& seen) const {
    seen.errors |= reading_ == reg::errors::kOffset ? value : 0;
    seen.timed_out |= reading_ == reg::timed_out::kOffset ? value : 0;
    seen.lost_lock |= reading_ == reg::lost_lock::kOffset ? value : 0;
    seen.replays |= reading_ == scheduler_reg::replays::kOffset ? value : 0;
  }

  Config config_;
  Rng rng_;
  std::deque<Write> writes_;
  AxiLiteInputs wires_;   ///< What stays on offer after this cycle.
  AxiLiteInputs driven_;  ///< In this cycle.
  bool address_due_ = false;
  bool data_due_ = false;
  std::uint32_t reading_ = 0;
  unsigned write_per_mille_ = 0;
  unsigned eagerness_ = 100;
  unsigned favourite_ = kKinds;
  std::uint32_t watched_ = 0;
};

/// A switch that is slow to be ready, locks late or never, or loses its lock.
class MoodySwitch {
 public:
  void change_mood(Rng& rng) {
    ready_percent_ = rng.percent(8) ? rng.one_of({0U, 2U}) : rng.one_of({100U, 100U, 50U, 15U});
    lock_bits_ = rng.one_of({0U, 2U, 2U, 4U, 4U, 6U, 9U});
    flip_per_mille_ = rng.one_of({0U, 0U, 0U, 0U, 0U, 2U, 20U, 400U});
    stuck_ = rng.percent(4);
  }

  SwitchStatus drive(Rng& rng, bool offered) {
    const bool locked =
        stuck_ ? was_locked_ : (moving_for_ == 0) != (rng.below(kPerMille) < flip_per_mille_);
    const SwitchStatus status{.ready = rng.percent(ready_percent_), .locked = locked};
    was_locked_ = locked;
    moving_for_ =
        offered && status.ready ? rng.magnitude(lock_bits_) : std::max(moving_for_, 1U) - 1;
    return status;
  }

 private:
  unsigned ready_percent_ = 100;
  unsigned lock_bits_ = 0;
  unsigned flip_per_mille_ = 0;
  bool stuck_ = false;
  bool was_locked_ = false;
  unsigned moving_for_ = 0;
};

/// It follows the backlogs, so that they can be brought back to exactly 0.
class RandomEvents {
 public:
  RandomEvents(const Config& config, std::uint64_t seed) : config_(config), rng_(seed) { reset(); }

  void reset() { backlogs_ = Matrix<Bytes>(1U << port_bits(config_)); }

  void change_mood() {
    per_mille_ = rng_.one_of({0U, 5U, 30U, 200U, kPerMille});
    dequeue_percent_ = rng_.one_of({0U, 40U, 60U, 90U, 100U});
    careless_percent_ = rng_.one_of({0U, 0U, 2U, 30U});
    size_bits_ = rng_.between(1, config_.amount_bits);
    racks_ = rng_.percent(70) ? config_.ports : rng_.between(1, config_.ports);
    spread_ = rng_.between(1, racks_);
  }

  void drive(std::vector<Event>& events, const InputSet& ready, Seen& seen) {
    for (unsigned input = 0; input < events.size(); ++input) {
      Event& event = events[input];
      if (!event.valid || taken_[input]) {
        event = draw(input);
      }
      if (event.valid && ready[input]) {
        Bytes& backlog = backlogs_.at(input, event.destination);
        backlog = event.dequeue ? backlog - std::min(backlog, event.bytes)
                                : std::min(backlog + event.bytes, most_of(config_.count_bits));
        ++seen.events;
      }
    }
    taken_ = ready;
  }

 private:
  static Bytes most_of(unsigned bits) { return Bytes((std::uint64_t{1} << bits) - 1); }

  Event draw(unsigned input) {
    Event event{.valid = input < racks_ && rng_.below(kPerMille) < per_mille_,
                .dequeue = rng_.percent(dequeue_percent_),
                .destination = rng_.below(backlogs_.ports()),
                .bytes = Bytes(rng_.bits(config_.amount_bits))};
    if (event.valid && !rng_.percent(careless_percent_)) {
      event.destination = (input + 1 + rng_.below(event.dequeue ? racks_ : spread_)) % racks_;
      event.bytes = event.dequeue ? std::min(backlogs_.at(input, event.destination),
                                             most_of(config_.amount_bits))
                                  : Bytes(rng_.bits(size_bits_));
    }
    return event;
  }

  Config config_;
  Rng rng_;
  Matrix<Bytes> backlogs_;
  InputSet taken_;
  unsigned per_mille_ = 0;
  unsigned dequeue_percent_ = 0;
  unsigned careless_percent_ = 0;
  unsigned size_bits_ = 1;
  unsigned racks_ = 1;
  unsigned spread_ = 1;  ///< How many destinations an input has.
};

void note_switches(const Inputs& in, const Outputs& out, Seen& seen) {
  for (unsigned index = 0; index < out.offers.size(); ++index) {
    const Offer& offer = out.offers[index];
    if (offer.valid && in.switches[index].ready) {
      ++seen.configurations;
      seen.partial_configurations += offer.change.count() < offer.permutation.size() ? 1 : 0;
    }
    seen.lit_cycles += out.switches[index].destinations[0] != kNoOutput ? 1 : 0;
  }
}

}  // namespace

void run_random(Port& port, std::uint64_t seed, Cycles length, Seen& seen) {
  const Config& config = port.config();
  Rng rng(seed);
  RandomHost host(config, rng.next());
  RandomEvents events(config, rng.next());
  std::vector<MoodySwitch> switches(config.switches);
  unsigned tick_percent = 0;
  unsigned tick_bits = 0;
  Inputs& in = port.inputs();
  const Outputs& out = port.outputs();

  for (Cycle now; now < Cycle() + length; now += Cycles(1)) {
    if (now == Cycle() || rng.below(700) == 0) {
      host.change_mood();
      events.change_mood();
      std::ranges::for_each(switches, [&](MoodySwitch& one) { one.change_mood(rng); });
      tick_percent = rng.one_of({100U, 100U, 100U, 100U, 70U, 30U, 5U, 0U});
      tick_bits = rng.one_of({0U, 0U, 0U, 2U, rng.between(1, config.demand_bits)});
    }
    in.reset = in.reset ? rng.percent(30) : rng.below(8000 + 20 * config.ports * config.ports) == 0;
    in.ticks = Units(!rng.percent(tick_percent) ? 0 : tick_bits == 0 ? 1 : rng.bits(tick_bits));
    events.drive(in.events, out.event_ready, seen);
    for (unsigned index = 0; index < config.switches; ++index) {
      in.switches[index] = switches[index].drive(rng, out.offers[index].valid);
    }
    in.registers = host.drive(out.registers, seen);
    note_switches(in, out, seen);
    port.step(now);
    if (in.reset) {
      host.reset();
      events.reset();
      ++seen.resets;
    }
    ++seen.cycles;
  }
}

}  // namespace weft::controller_test
