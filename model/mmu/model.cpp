#include "model/mmu/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "model/core/errors.hpp"
#include "model/core/register_port.hpp"
#include "model/core/step_order.hpp"
#include "model/mmu/golden/register_file.hpp"

namespace weft::mmu {
namespace golden {
namespace {

constexpr Cycles kQuietBeforeIdle{16};

[[noreturn, gnu::noinline]] void refuse_request(Cycle now, unsigned station,
                                                const Request& request) {
  throw CheckFailed(fmt::format(
      "cycle {}: station {} got address {:#x}, source {}, tag {} and channel {}; allowed: {} "
      "address bits, {} sources, {} tags and {} channels",
      now.value(), station, request.address.value(), request.source, request.tag, request.channel,
      kNetworkAddressBits, kSources, kTags, kChannels));
}

bool fits_the_wires(const Request& request) {
  return request.address.value() >> kNetworkAddressBits == 0 && request.source < kSources &&
         request.tag < kTags && request.channel < kChannels;
}

std::vector<Station> make_stations(const Config& config, Commons& commons, Outputs& outputs) {
  std::vector<Station> stations;
  stations.reserve(config.stations);
  for (unsigned index = 0; index < config.stations; ++index) {
    stations.emplace_back(config, index, commons, outputs);
  }
  return stations;
}

/// Steps the registers, the shared part and the stations, in that order, and each only when it has
/// something to do. What an earlier part does to a later one carries the cycle in which it acts.
class Model final : public Port {
 public:
  explicit Model(const Config& config)
      : commons_(config),
        stations_(make_stations(config, commons_, driven_outputs())),
        shared_part_(config, commons_, stations_, driven_outputs()),
        registers_(config, commons_, stations_, shared_part_),
        register_port_(driven_outputs().registers),
        lookup_delay_(Station::lookup_delay(config)),
        last_reset_cycle_(std::max(1024U, config.l2_entries / config.l2_ways) + 7) {
    commons_.registers_alarm.set(last_reset_cycle_);
    commons_.shared_part_alarm.set(kNever);
    set_next_event(last_reset_cycle_);
  }

  void step(Cycle now) override {
    if (now < first_unstepped_ || now > next_event()) [[unlikely]] {
      refuse_step("the Link MMU", now, first_unstepped_, next_event());
    }
    first_unstepped_ = now + Cycles(1);
    const StationMask accepted = inputs().request_valid & outputs().request_ready;
    const StationMask retired = inputs().response_ready & outputs().response_valid;

    if (now >= commons_.registers_alarm.cycle() ||
        register_port_.may_transfer(inputs().registers)) {
      step_registers(now);
    }
    if (now >= commons_.shared_part_alarm.cycle() || inputs().table_reply_valid ||
        outputs().table_read_valid) {
      shared_part_.step(now, inputs());
    }
    step_stations(now, accepted, retired);
    const Cycle idle_event = commons_.quiesce.requested() ? quiesce(now) : track_idle(now);

    set_next_event(std::min({commons_.calendar.next_after(now), commons_.registers_alarm.cycle(),
                             commons_.shared_part_alarm.cycle(), idle_event}));
  }

 private:
  [[gnu::noinline]] void step_registers(Cycle now) {
    register_port_.step(now, inputs().registers, registers_);
    registers_.step(now);
    driven_outputs().interrupt = registers_.interrupt();
    if (now == last_reset_cycle_) {
      register_port_.open();
      driven_outputs().request_ready = all_stations(static_cast<unsigned>(stations_.size()));
    }
    commons_.registers_alarm.set(
        now < last_reset_cycle_ ? last_reset_cycle_
                                : std::min(register_port_.next_event(), registers_.next_event()));
  }

  void step_stations(Cycle now, StationMask accepted, StationMask retired) {
    Station* const stations = stations_.data();
    const Calendar::Day day = commons_.calendar.take(now);
    for_each_station(day.miss_work, [&](unsigned s) { stations[s].do_miss_work(now); });
    for_each_station(day.lookups & ~day.miss_work, [&](unsigned s) { stations[s].look_up(now); });
    if (commons_.answering != 0) {
      commons_.calendar.book(&Calendar::Day::offers, now + Station::kAnswerToOffer,
                             std::exchange(commons_.answering, 0));
    }
    if (accepted != 0) {
      accept_requests(now, accepted);
    }
    driven_outputs().response_valid &= ~retired;
    for_each_station(retired, [&](unsigned s) {
      stations[s].retire(now);
      --requests_inside_;
    });
    for_each_station(retired & commons_.flushing,
                     [&](unsigned s) { stations[s].retire_while_flushing(now); });
    for_each_station(day.offers & ~outputs().response_valid,
                     [&](unsigned s) { stations[s].offer(); });
  }

  void accept_requests(Cycle now, StationMask accepted) {
    const Cycle due = now + lookup_delay_;
    commons_.calendar.book(&Calendar::Day::lookups, std::min(due, now + Calendar::kReach),
                           accepted);
    for_each_station(accepted, [&](unsigned s) {
      const Request& request = inputs().request[s];
      stations_[s].accept(request, due);
      ++requests_inside_;
      if (!fits_the_wires(request)) [[unlikely]] {
        refuse_request(now, s, request);
      }
    });
  }

  /// Takes the place of `track_idle` while the next cycle is quiescing.
  [[gnu::noinline]] Cycle quiesce(Cycle now) {
    driven_outputs().request_ready = 0;
    if (requests_inside_ == 0 && shared_part_.calm()) {
      commons_.quiesce.calm_from(now + kOne);
    }
    if (inputs().request_valid == 0) {
      return track_idle(now);
    }
    // This offer fills nothing, so the cycle in which it ends must be seen.
    raises_idle_ = kNever;
    const bool empty = track_idle(now) != kNever;
    return empty ? now + kOne : kNever;
  }

  /// Drives `idle`, and returns the cycle whose step will raise it.
  ///
  /// An offer that is refused finds something full, and one that is taken fills something, so it
  /// is enough to look at the state. Until reset ends the register port counts as full.
  Cycle track_idle(Cycle now) {
    if (requests_inside_ != 0 || !register_port_.empty() || !shared_part_.empty(now + Cycles(1))) {
      raises_idle_ = kNever;
      driven_outputs().idle = false;
      return kNever;
    }
    raises_idle_ = std::min(raises_idle_, now + kQuietBeforeIdle);
    driven_outputs().idle = now >= raises_idle_;
    return outputs().idle ? kNever : raises_idle_;
  }

  Commons commons_;
  std::vector<Station> stations_;
  SharedPart shared_part_;
  RegisterFile registers_;
  RegisterPort register_port_;
  Cycles lookup_delay_;
  Cycle last_reset_cycle_;
  Cycle first_unstepped_;
  Cycle raises_idle_ = kNever;
  std::uint64_t requests_inside_ = 0;
};

}  // namespace
}  // namespace golden

std::unique_ptr<Port> make_model(const Config& config) {
  validate(config);
  return std::make_unique<golden::Model>(config);
}

}  // namespace weft::mmu
