// RDMA engines with go-back-N, and a link between two of them.
#pragma once

#include <array>
#include <functional>

#include "tests/roce/node.hpp"

namespace weft::roce {

/// One end of a queue pair. Its packets are SENDs of one frame each.
struct Connection {
  driver::IpAddress local_address{};
  driver::QueuePair pair;
  bool vlan = false;
  std::uint32_t first_psn = 0;

  [[nodiscard]] Packet outgoing(std::uint8_t opcode, std::uint64_t psn, unsigned payload = 0) const;
  [[nodiscard]] Packet incoming(std::uint8_t opcode, std::uint64_t psn, unsigned payload = 0) const;
  [[nodiscard]] Connection other_end() const;
};

/// Ids take IPv4 and IPv6, with and without a VLAN, in turn. Each remote number is used with
/// several addresses, and is another's local number. PSNs wrap after a few packets.
Connection connection(unsigned id);

struct Transfer {
  std::uint64_t packets = 0;
  unsigned smallest = 4096;  ///< Of a payload.
  unsigned largest = 4096;
  unsigned ack_every = 1;
};

/// It obeys `tx_stop_o` and `tx_full_o`. Its receiver throws `CheckFailed` for a wrong byte.
class Host {
 public:
  struct End {
    Connection connection;
    Transfer out;
    Transfer in;
    std::uint64_t next = 0;
    std::uint64_t acked = 0;
    std::uint64_t progress_cycle = 0;
    std::uint64_t resends = 0;
    std::uint64_t received = 0;
    bool nak_sent = false;
    std::uint64_t next_cnp_cycle = 0;
  };

  explicit Host(std::uint64_t seed) : node(seed) {}

  void step();
  [[nodiscard]] bool finished() const;

  Node node;
  std::vector<End> ends;
  std::uint64_t timeout_cycles = 1'000'000;

 private:
  void handle(const Packet& packet);
  void accept(End& end, const Packet& packet);
  void send_next();

  std::deque<Frame> answers_;
  std::size_t turn_ = 0;
};

/// Two hosts, 1 µs apart.
class Link {
 public:
  explicit Link(std::uint64_t seed = 1) : hosts{Host(seed), Host(seed + 1)}, rng_(seed + 2) {}

  void connect(const Connection& connection, const driver::FlowSettings& flow, const Transfer& out,
               const Transfer& back = {});
  void step();
  /// Throws `CheckFailed` unless all is acknowledged in time. Returns the cycles that it took.
  std::uint64_t finish(std::uint64_t patience);

  std::array<Host, 2> hosts;
  unsigned mark_permille = 0;
  unsigned drop_permille = 0;
  /// Sees each frame as it leaves a host.
  std::function<void(unsigned host, const Sent&)> tap;

 private:
  static constexpr std::uint64_t kDelayCycles = 100;

  std::array<std::deque<Sent>, 2> wires_;
  tb::Rng rng_;
};

}  // namespace weft::roce
