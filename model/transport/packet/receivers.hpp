// The receiving ends of all flows.
#pragma once

#include <cstdint>
#include <vector>

#include "model/transport/packet/commons.hpp"
#include "model/transport/packet/replies.hpp"

namespace weft::packet {

/// A receiver acknowledges every packet, sends CNPs for DCQCN, and grants for Homa.
class Receivers {
 public:
  Receivers(Commons& commons, Replies& replies);

  /// Flows are numbered in the order of these calls.
  void open(nic::Protocol protocol);

  /// The packet has begun its last link, and will be whole at `arrival`.
  void receive(PacketIndex index, Picoseconds arrival);

 private:
  struct Flow {
    nic::Protocol protocol;
    Picoseconds last_reply;
    Picoseconds next_cnp;
    std::uint32_t next_sequence = 0;
  };
  /// A Homa message of which more is to come.
  struct Message {
    FlowIndex flow;
    std::uint32_t left;
    std::uint8_t priority;
    bool owed;
  };

  void reply(PacketIndex index, Picoseconds time);
  void grant(Packet& packet, Picoseconds time);

  Commons& commons_;
  Replies& replies_;
  Picoseconds cnp_spacing_;
  std::size_t overcommit_ = 0;
  std::vector<Flow> flows_;
  /// For each host, with the most urgent first.
  std::vector<std::vector<Message>> messages_;
};

}  // namespace weft::packet
