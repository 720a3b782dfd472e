// Gates in RTL around one NIC rate limiter, with a source, a sink and a scoreboard for each.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "model/core/hash.hpp"
#include "tb/random/rng.hpp"
#include "tb/verilated_top.hpp"
#include "tests/driver/nic_bench.hpp"

namespace weft::gate {

struct Traffic {
  unsigned smallest = 1500;  ///< Of a packet, in bytes.
  unsigned largest = 1500;
  unsigned idle_percent = 0;
  unsigned stall_percent = 0;
  /// Beats have any `tkeep`, even none, and the sizes above only give their number.
  bool holes = false;
};

/// One gate. `check` throws `CheckFailed` when it breaks its contract.
template <typename Top, unsigned DataBytes, unsigned Depth>
class Lane {
 public:
  Lane(std::uint16_t flow, const Traffic& traffic, std::uint64_t seed)
      : gate({.seed = seed}), traffic_(traffic), rng_(seed) {
    gate->flow_i = flow;
    gate->in_tvalid_i = 0;
  }

  /// Checks the outputs, sets the inputs and gives the clock edge.
  void step(Cycle now, const nic::Outputs& block, bool grant_ready, bool doorbell_ready) {
    gate->out_tready_i = !rng_.percent(traffic_.stall_percent);
    check_output();
    watch_doorbell(doorbell_ready);
    watch_grant(block, grant_ready);
    offer();
    const bool taken = gate->in_tvalid_i != 0 && gate->in_tready_o != 0;
    if (taken) {
      store();
    }
    gate.tick(now);
    if (taken) {
      gate->in_tvalid_i = 0;
    }
  }

  [[nodiscard]] bool drained() const { return held_.empty() && bytes_left_ == 0 && !offered_; }

  tb::VerilatedTop<Top> gate;
  /// Tells the scoreboard of no grant, as if the gate had invented them.
  bool hide_grants = false;
  std::uint64_t bytes_out = 0;
  std::uint64_t packet_bytes_out = 0;  ///< Of the packets that have left whole.
  std::uint64_t beats_out = 0;
  /// Keeps doorbells of 0 bytes from the block, as if the gate had none.
  bool hide_empty_doorbells = false;
  std::uint64_t packets_left = ~std::uint64_t{0};  ///< For the source to start.
  std::vector<std::uint8_t> priorities;            ///< Of each packet that left.

 private:
  struct Beat {
    std::uint64_t number = 0;  ///< Gives its data.
    std::uint32_t keep = 0;
    bool last = false;
    bool ends_piece = false;
    std::uint64_t bytes_so_far = 0;
  };

  static std::uint32_t word_of(const Beat& beat, unsigned word) {
    return static_cast<std::uint32_t>(split_mix(beat.number, word));
  }

  static void check(bool holds, std::string_view rule) {
    if (!holds) {
      throw CheckFailed(fmt::format("the gate broke the rule: {}", rule));
    }
  }

  void offer() {
    if (offered_ || (bytes_left_ == 0 && packets_left == 0) ||
        rng_.percent(traffic_.idle_percent)) {
      return;
    }
    if (bytes_left_ == 0) {
      --packets_left;
      bytes_left_ = rng_.between(traffic_.smallest, traffic_.largest);
    }
    const unsigned bytes = std::min(bytes_left_, DataBytes);
    bytes_left_ -= bytes;
    auto keep = static_cast<std::uint32_t>((std::uint64_t{1} << bytes) - 1);
    if (traffic_.holes) {
      keep &= rng_.percent(20) ? 0 : rng_.word();
    }
    offered_ = Beat{rng_.next(), keep, bytes_left_ == 0};
    gate->in_tvalid_i = 1;
    gate->in_tkeep_i = static_cast<std::remove_reference_t<decltype(gate->in_tkeep_i)>>(keep);
    gate->in_tlast_i = offered_->last;
    for (unsigned word = 0; word < DataBytes / 4; ++word) {
      gate->in_tdata_i[word] = word_of(*offered_, word);
    }
  }

  void store() {
    Beat beat = std::exchange(offered_, std::nullopt).value_or(Beat{});
    bytes_in_ += std::popcount(beat.keep);
    beat.bytes_so_far = bytes_in_;
    beat.ends_piece = beat.last || ++piece_beats_ == Depth;
    if (beat.ends_piece) {
      piece_beats_ = 0;
      complete_ = bytes_in_;
    }
    held_.push_back(beat);
  }

  void check_output() {
    if (gate->out_tvalid_o == 0) {
      check(!in_piece_, "a piece leaves without a gap");
      return;
    }
    if (!in_piece_) {
      const auto end = std::ranges::find(held_, true, &Beat::ends_piece);
      check(end != held_.end() && end->bytes_so_far <= granted_, "no byte before its grant");
    }
    const Beat& beat = held_.front();
    bool same = gate->out_tkeep_o == beat.keep && (gate->out_tlast_o != 0) == beat.last;
    for (unsigned word = 0; word < DataBytes / 4; ++word) {
      same = same && gate->out_tdata_o[word] == word_of(beat, word);
    }
    check(same, "beats leave as they came");
    if (!in_packet_) {
      priorities.push_back(gate->out_tuser_o);
    }
    check(gate->out_tuser_o == priorities.back(), "a packet has one priority");
    in_packet_ = in_piece_ = true;
    if (gate->out_tready_i != 0) {
      in_packet_ = !beat.last;
      in_piece_ = !beat.ends_piece;
      bytes_out = beat.bytes_so_far;
      packet_bytes_out = beat.last ? bytes_out : packet_bytes_out;
      ++beats_out;
      held_.pop_front();
    }
  }

  void watch_doorbell(bool ready) {
    gate->doorbell_ready_i = ready;
    const bool rings = gate->doorbell_valid_o != 0;
    const std::uint32_t bytes = gate->doorbell_bytes_o;
    check(!doorbell_waits_ || (rings && bytes == waiting_bytes_),
          "a doorbell stays until it is taken");
    doorbell_waits_ = rings && !ready;
    waiting_bytes_ = bytes;
    if (rings && ready) {
      // Until its first grant the gate rings once, and then probes with single bytes.
      const bool probes = !answered_ && rung_ != 0;
      check(!probes || bytes == 1, "it probes with one byte");
      rung_ = probes ? 1 : rung_ + bytes;
      check(rung_ <= complete_, "it rings only for complete pieces");
    }
  }

  void watch_grant(const nic::Outputs& block, bool ready) {
    gate->grant_valid_i = block.grant_valid;
    gate->grant_ready_i = ready;
    gate->grant_flow_i = block.grant.flow;
    gate->grant_bytes_i = block.grant.bytes;
    gate->grant_priority_i = block.grant.priority;
    if (block.grant_valid && ready && block.grant.flow == gate->flow_i) {
      answered_ = true;
      granted_ += hide_grants ? 0 : block.grant.bytes;
    }
  }

  Traffic traffic_;
  tb::Rng rng_;
  std::optional<Beat> offered_;
  unsigned bytes_left_ = 0;
  unsigned piece_beats_ = 0;
  std::deque<Beat> held_;
  std::uint64_t bytes_in_ = 0;
  std::uint64_t complete_ = 0;
  std::uint64_t rung_ = 0;
  std::uint64_t granted_ = 0;
  std::uint32_t waiting_bytes_ = 0;
  bool answered_ = false;
  bool doorbell_waits_ = false;
  bool in_piece_ = false;
  bool in_packet_ = false;
};

/// The block runs at 100 MHz. Its doorbell stream serves the gates in turn.
template <typename GateLane>
class Rig : public driver::NicBench {
 public:
  Rig() : NicBench(nic::named_config("tiny"), {.period = Picoseconds(10'000)}) { driver.apply({}); }

  GateLane& add(const driver::FlowSettings& flow, const Traffic& traffic, std::uint64_t seed = 1) {
    driver.open_flow(driver::FlowId{static_cast<std::uint16_t>(lanes.size())}, flow);
    return add_unopened(traffic, seed);
  }

  GateLane& add_unopened(const Traffic& traffic, std::uint64_t seed = 1) {
    const auto id = static_cast<std::uint16_t>(lanes.size());
    return lanes.emplace_back(id, traffic, seed * 8 + id);
  }

  void run(unsigned cycles) {
    nic::Inputs& in = port->inputs();
    const nic::Outputs& out = port->outputs();
    for (unsigned i = 0; i < cycles; ++i) {
      GateLane& served = lanes[turn_];
      in.grant_ready = !rng_.percent(grant_stall_percent);
      in.doorbell_valid = served.gate->doorbell_valid_o != 0 &&
                          (served.gate->doorbell_bytes_o != 0 || !served.hide_empty_doorbells);
      in.doorbell = {served.gate->doorbell_bytes_o, served.gate->doorbell_flow_o};
      for (GateLane& lane : lanes) {
        lane.step(now, out, in.grant_ready, &lane == &served && out.doorbell_ready);
      }
      turn_ = (turn_ + (!in.doorbell_valid || out.doorbell_ready ? 1 : 0)) % lanes.size();
      step();
    }
    in.grant_ready = in.doorbell_valid = false;  // The gates do not see the driver's cycles.
  }

  /// Gives the block feedback for the first flow, on its packets that have left since the last.
  void feed(nic::FeedbackKind kind) {
    const std::uint64_t left = lanes[0].packet_bytes_out;
    nic::Inputs& in = port->inputs();
    in.feedback = {};
    in.feedback.kind = kind;
    in.feedback.bytes = static_cast<std::uint32_t>(left - std::exchange(fed_, left));
    in.feedback_valid = true;
    for (bool taken = false; !taken; run(1)) {
      taken = port->outputs().feedback_ready;
    }
    in.feedback_valid = false;
  }

  /// Acknowledges the first flow's packets every 200 cycles.
  void run_with_acks(unsigned cycles) {
    for (unsigned i = 0; i < cycles; i += 200) {
      run(200);
      if (lanes[0].packet_bytes_out != fed_) {
        feed(nic::FeedbackKind::kAck);
      }
    }
  }

  /// Stops the sources. Returns whether all that came in has left, and is all that was granted.
  bool drain() {
    for (GateLane& lane : lanes) {
      lane.packets_left = 0;
    }
    for (int i = 0; i < 1000 && !std::ranges::all_of(lanes, &GateLane::drained); ++i) {
      run(1000);
    }
    std::uint64_t bytes = 0;
    for (const GateLane& lane : lanes) {
      bytes += lane.bytes_out;
    }
    return std::ranges::all_of(lanes, &GateLane::drained) &&
           driver.capture_counters().granted_bytes == bytes;
  }

  std::deque<GateLane> lanes;
  unsigned grant_stall_percent = 0;

 private:
  tb::Rng rng_{1};
  std::size_t turn_ = 0;
  std::uint64_t fed_ = 0;
};

}  // namespace weft::gate
