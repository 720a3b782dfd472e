#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "model/core/limits.hpp"
#include "sysc/tlm/blocks.hpp"
#include "sysc/tlm/outlet.hpp"
#include "sysc/tlm/register_inlet.hpp"

namespace weft::sysc {
namespace {

constexpr unsigned kEntryBytes = sizeof(std::uint32_t);
constexpr std::uint64_t kLongestTick = 1'000'000'000;

unsigned rows_of(const Payload& matrix) {
  const unsigned entries = matrix.get_data_length() / kEntryBytes;
  return static_cast<unsigned>(std::lround(std::sqrt(entries)));
}

tlm::tlm_response_status check_matrix(const Payload& matrix, unsigned ports) {
  if (!matrix.is_write()) {
    return tlm::TLM_COMMAND_ERROR_RESPONSE;
  }
  if (matrix.get_address() != 0) {
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  const unsigned rows = rows_of(matrix);
  if (rows == 0 || rows > ports || rows * rows * kEntryBytes != matrix.get_data_length() ||
      streams(matrix)) {
    return tlm::TLM_BURST_ERROR_RESPONSE;
  }
  if (matrix.get_byte_enable_ptr() != nullptr) {
    return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  }
  return matrix.get_data_ptr() != nullptr ? tlm::TLM_OK_RESPONSE : tlm::TLM_GENERIC_ERROR_RESPONSE;
}

/// Ticks in every cycle whose number is a multiple of the tick. Those that no schedule could use
/// change nothing, and are left out.
class Ticker {
 public:
  explicit Ticker(Cycles tick) : tick_(tick) {}

  /// A schedule may be waiting or playing in cycle `now`.
  void keep_going(Cycle now) {
    stop_ = now + kReadyToHeldStart + tick_ + kStartToShown + Cycles(1);
  }
  [[nodiscard]] bool going(Cycle now) const { return now < stop_; }

  [[nodiscard]] Cycle first_from(Cycle from) const {
    const Cycle next = Cycle(0) + tick_ * ((from.value() + tick_.value() - 1) / tick_.value());
    return next < stop_ ? next : kNever;
  }

 private:
  static constexpr Cycles kReadyToHeldStart{4};
  /// From the tick that starts a schedule to the outputs that show it.
  static constexpr Cycles kStartToShown{3};

  Cycles tick_;
  Cycle stop_;
};

}  // namespace

class OcsScheduler::Core final : public Clocked {
 public:
  Core(const sc_core::sc_module_name& name, OcsScheduler& shell, const sc_core::sc_time& period,
       Cycles tick, std::unique_ptr<ocs::Port> block)
      : Clocked(name, period),
        block_(std::move(block)),
        destinations_(shell.destinations),
        shown_(block_->config().switches),
        registers_(shell.registers, *this),
        demand_("demand", shell.demand, *this,
                [ports = block_->config().ports](const Payload& matrix) {
                  return check_matrix(matrix, ports);
                }),
        schedule_(shell.schedule, *this),
        ticker_(tick) {}

 private:
  void start_of_simulation() override {
    show_destinations();
    Clocked::start_of_simulation();
  }

  [[nodiscard]] Cycle next_event() const override { return block_->next_event(); }

  [[nodiscard]] Cycle next_transfer() const override {
    const ocs::Outputs& out = block_->outputs();
    return std::min(
        {registers_.next_transfer(out.registers), out.demand_ready ? demand_.first_offer() : kNever,
         schedule_.next_transfer(out.schedule_valid), ticker_.first_from(first_unstepped())});
  }

  void step(Cycle now) override {
    ocs::Inputs& in = block_->inputs();
    const ocs::Outputs& out = block_->outputs();
    registers_.drive(now, in.registers, out.registers);
    drive_demand(now, in, out);
    in.schedule_ready = schedule_.drive(now, out.schedule_valid, out.beat);
    in.ticks = ocs::Units(ticker_.first_from(now) == now ? 1 : 0);
    const bool closes = out.schedule_valid && in.schedule_ready && out.beat.last;
    const bool played = playing();
    // A write that sets `hold` puts off the start of a schedule that waits.
    const bool may_put_off = out.registers.bvalid && ticker_.going(now);

    block_->step(now);
    if (closes || may_put_off || played || playing()) {
      ticker_.keep_going(now);
    }
    show_destinations();
  }

  [[nodiscard]] bool playing() const {
    return std::ranges::any_of(block_->outputs().switches, [](const ocs::Circuits& circuits) {
      return circuits.remaining != ocs::Units(0);
    });
  }

  void drive_demand(Cycle now, ocs::Inputs& in, const ocs::Outputs& out) {
    const Payload* const matrix = demand_.offer(now);
    in.demand_valid = matrix != nullptr;
    if (matrix == nullptr) {
      return;
    }
    const unsigned rows = rows_of(*matrix);
    const std::size_t row_bytes = std::size_t{rows} * kEntryBytes;
    std::ranges::fill(in.demand_row, 0);
    std::memcpy(in.demand_row.data(), matrix->get_data_ptr() + row_ * row_bytes, row_bytes);
    in.demand_last = row_ + 1 == rows;
    if (out.demand_ready && ++row_ == rows) {
      row_ = 0;
      demand_.finish(demand_.take());
    }
  }

  void show_destinations() {
    for (std::size_t index = 0; index < shown_.size(); ++index) {
      const ocs::Permutation& granted = block_->outputs().switches[index].destinations;
      if (granted == shown_[index]) {
        continue;
      }
      shown_[index] = granted;
      for (std::size_t input = 0; input < granted.size(); ++input) {
        if (Output<int>& destination = destinations_[index][input]; destination.size() != 0) {
          destination->write(granted[input]);
        }
      }
    }
  }

  std::unique_ptr<ocs::Port> block_;
  sc_core::sc_vector<sc_core::sc_vector<Output<int>>>& destinations_;
  std::vector<ocs::Permutation> shown_;
  RegisterInlet registers_;
  Inlet demand_;
  unsigned row_ = 0;
  Outlet<ocs::Beat> schedule_;
  Ticker ticker_;
};

OcsScheduler::OcsScheduler(const sc_core::sc_module_name& name, const ocs::Config& config,
                           const sc_core::sc_time& period, Cycles tick, const Backend& backend)
    : sc_module(name) {
  check_range("a tick, in cycles,", tick.value(), {1, kLongestTick});
  auto block = backend.ocs(config, picoseconds_of(period));
  destinations.init(config.switches);
  for (auto& of_one_switch : destinations) {
    of_one_switch.init(config.ports);
  }
  core_ = std::make_unique<Core>("core", *this, period, tick, std::move(block));
}

OcsScheduler::~OcsScheduler() = default;

}  // namespace weft::sysc
