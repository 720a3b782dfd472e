// A packet network in which every packet is sent on a NIC rate limiter's grant.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "model/core/kernel.hpp"
#include "model/core/register_bus.hpp"
#include "model/transport/packet/commons.hpp"
#include "model/transport/packet/links.hpp"
#include "model/transport/packet/receivers.hpp"
#include "model/transport/packet/sender.hpp"
#include "model/transport/transport.hpp"

namespace weft::packet {

/// Open a flow in its host's block with the driver, open it here, and send. The kernel runs on
/// while a register is read. Nothing but `next_time` depends on the engine.
class Network final : public Fabric, public Domain {
 public:
  /// The blocks are those of the first hosts, just out of reset; a host that only receives needs
  /// none. The kernel stands at 0, and no circuit is lit. Throws `BadInput`.
  Network(const Settings& settings, const Topology& topology, std::span<nic::Port* const> blocks,
          Picoseconds period, Kernel& kernel);

  [[nodiscard]] RegisterBus& registers(HostIndex host) { return hosts_.at(host)->registers(); }

  /// Flows are numbered from 0. Throws `BadInput` unless the hosts are two of this network's and
  /// the slot is unused.
  FlowIndex open_flow(FlowEnds ends);
  /// At least one byte, behind whatever the flow has yet to send. `on_delivered` is an event.
  void send(FlowIndex flow, Bytes bytes, EventQueue::Action on_delivered);
  /// On the flow that was opened with the route's `entropy_of`.
  void send(Transfer transfer) override;

  /// While it is busy it returns at least once a millisecond. Throws `CheckFailed` on a deadlock.
  Picoseconds run_until(Picoseconds time) override;
  [[nodiscard]] Picoseconds next_time() const override { return commons_.calendar.next(); }

  /// Runs until each block has started on the feedback that waits for it, so that its counters are
  /// complete. Throws `CheckFailed` if one never does.
  void drain_feedback();

  void light(std::uint32_t from, std::uint32_t to, Picoseconds until) override {
    links_.light(topology().between(from, to), until);
  }
  void darken(std::uint32_t from, std::uint32_t to, Picoseconds time) override {
    links_.darken(topology().between(from, to), time);
  }
  [[nodiscard]] std::vector<std::uint64_t> circuit_demand() const override;
  [[nodiscard]] bool busy() const override { return undelivered_ > 0; }
  [[nodiscard]] Picoseconds longest_busy() const override { return links_.longest_busy(); }

  [[nodiscard]] Picoseconds now() const { return commons_.now(); }
  [[nodiscard]] const Settings& settings() const { return commons_.settings; }
  [[nodiscard]] const Topology& topology() const { return commons_.topology; }
  [[nodiscard]] const Totals& totals() const { return commons_.totals; }

 private:
  void on_edge(HostIndex index);
  /// The sender of the grant that the host offers, unless there is none or it is paused.
  Sender* next_sender(HostIndex index);
  void on_return(PacketIndex index);
  void on_reply(PacketIndex index);
  void on_timer(Sender& sender);
  void on_watch();

  Commons commons_;
  Kernel& kernel_;
  Timeline& timeline_;
  Replies replies_;
  Receivers receivers_;
  Links links_;
  std::vector<std::unique_ptr<Host>> hosts_;
  std::vector<std::unique_ptr<Sender>> senders_;
  std::vector<std::vector<Sender*>> slots_;  ///< For each host.
  /// By source, destination and entropy.
  boost::unordered_flat_map<std::tuple<HostIndex, HostIndex, std::uint32_t>, FlowIndex> flows_;
  std::uint64_t undelivered_ = 0;
  Picoseconds limit_;  ///< Of the events that are being run.
  Picoseconds last_progress_;
  bool watching_ = false;
};

}  // namespace weft::packet
