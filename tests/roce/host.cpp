#include "tests/roce/host.hpp"

#include <algorithm>
#include <utility>

#include "model/core/errors.hpp"
#include "model/core/hash.hpp"

namespace weft::roce {

namespace {

constexpr std::uint64_t kCnpSpacingCycles = 400;

unsigned payload_of(const Transfer& transfer, std::uint64_t packet) {
  return tb::Rng(packet).between(transfer.smallest, transfer.largest) / 4 * 4;
}

/// The packet nearest to `near` that has this PSN.
std::int64_t packet_of(const Connection& connection, std::uint32_t psn, std::uint64_t near) {
  const std::uint32_t ahead = (psn - connection.first_psn - static_cast<std::uint32_t>(near)) << 8U;
  return static_cast<std::int64_t>(near) + static_cast<std::int32_t>(ahead) / 256;
}

}  // namespace

Packet Connection::outgoing(std::uint8_t opcode, std::uint64_t psn, unsigned payload) const {
  const std::uint64_t seed =
      split_mix(pair.remote_number + pair.remote_address.back(), psn & kPsnMask);
  return {.source = local_address,
          .destination = pair.remote_address,
          .vlan = vlan,
          .opcode = opcode,
          .number = pair.remote_number,
          .psn = static_cast<std::uint32_t>(psn & kPsnMask),
          .payload = random_bytes(opcode == kCnp ? 16 : payload, seed)};
}

Packet Connection::incoming(std::uint8_t opcode, std::uint64_t psn, unsigned payload) const {
  return other_end().outgoing(opcode, psn, payload);
}

Connection Connection::other_end() const {
  return {.local_address = pair.remote_address,
          .pair = {local_address, pair.local_number, pair.remote_number},
          .vlan = vlan,
          .first_psn = first_psn};
}

Connection connection(unsigned id) {
  const auto address = [&](std::uint8_t side) {
    const auto host = static_cast<std::uint8_t>(1 + id % 16);
    return id % 2 == 0 ? driver::ipv4_address({10, 0, side, host})
                       : driver::IpAddress{0xfd, 0, side, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, host};
  };
  return {.local_address = address(1),
          .pair = {address(2), 0x80'0011 + id / 16, 0x80'0012 + id},
          .vlan = id % 4 >= 2,
          .first_psn = kPsnMask - 2 - id % 7};
}

void Host::step() {
  for (; !node.delivered.empty(); node.delivered.pop_front()) {
    handle(parse(node.delivered.front()).packet.value());
  }
  if (node.unsent() == 0) {
    send_next();
  }
  node.step();
}

bool Host::finished() const {
  return std::ranges::all_of(ends, [](const End& end) { return end.acked == end.out.packets; });
}

void Host::handle(const Packet& packet) {
  End& end = *std::ranges::find_if(ends, [&](const End& other) {
    return other.connection.pair.local_number == packet.number &&
           other.connection.pair.remote_address == packet.source;
  });
  if (packet.opcode == kSendOnly) {
    accept(end, packet);
  } else if (packet.opcode == kAcknowledge) {
    const bool nak = packet.syndrome != kAck;
    const std::int64_t acked = packet_of(end.connection, packet.psn, end.acked) + (nak ? 0 : 1);
    if (acked > static_cast<std::int64_t>(end.acked)) {
      end.acked = acked;
      end.progress_cycle = node.now();
    }
    end.resends += nak ? 1 : 0;
    end.next = nak ? end.acked : std::max(end.next, end.acked);
  }
}

void Host::accept(End& end, const Packet& packet) {
  const Connection& own = end.connection;
  const auto answer = [&](std::uint8_t syndrome, std::uint64_t number) {
    Packet ack = own.outgoing(kAcknowledge, own.first_psn + number);
    ack.syndrome = syndrome;
    answers_.push_back(build(ack));
  };
  if (packet.congested && node.now() >= end.next_cnp_cycle) {
    answers_.push_back(build(own.outgoing(kCnp, 0)));
    end.next_cnp_cycle = node.now() + kCnpSpacingCycles;
  }

  const std::int64_t ahead =
      packet_of(own, packet.psn, end.received) - static_cast<std::int64_t>(end.received);
  if (ahead == 0) {
    if (packet.payload !=
        own.incoming(kSendOnly, packet.psn, payload_of(end.in, end.received)).payload) {
      throw CheckFailed("a payload is not the one that was sent");
    }
    ++end.received;
    end.nak_sent = false;
  }
  if (ahead <= 0 && packet.ack_request) {
    answer(kAck, end.received - 1);
  } else if (ahead > 0 && !std::exchange(end.nak_sent, true)) {
    answer(kSequenceNak, end.received);
  }
}

void Host::send_next() {
  if (!answers_.empty()) {
    node.send(std::move(answers_.front()));
    answers_.pop_front();
    return;
  }
  for (std::size_t tried = 0; tried < ends.size() && !node.full(); ++tried) {
    const auto id = static_cast<unsigned>(turn_++ % ends.size());
    End& end = ends[id];
    if (end.next > end.acked && node.now() > end.progress_cycle + timeout_cycles) {
      end.next = end.acked;
      ++end.resends;
    }
    if (end.next < end.out.packets && !node.stopped(id)) {
      end.progress_cycle = end.next == end.acked ? node.now() : end.progress_cycle;
      Packet packet = end.connection.outgoing(kSendOnly, end.connection.first_psn + end.next,
                                              payload_of(end.out, end.next));
      ++end.next;
      packet.ack_request = end.next % end.out.ack_every == 0 || end.next == end.out.packets;
      node.send(build(packet));
      return;
    }
  }
}

void Link::connect(const Connection& connection, const driver::FlowSettings& flow,
                   const Transfer& out, const Transfer& back) {
  hosts[0].ends.push_back({.connection = connection, .out = out, .in = back});
  hosts[1].ends.push_back({.connection = connection.other_end(), .out = back, .in = out});
  for (Host& host : hosts) {
    host.node.open(static_cast<unsigned>(host.ends.size() - 1), host.ends.back().connection.pair,
                   flow);
  }
}

void Link::step() {
  for (unsigned from = 0; from < 2; ++from) {
    Node& node = hosts[from].node;
    hosts[from].step();
    for (; !node.sent.empty(); node.sent.pop_front()) {
      Sent& sent = node.sent.front();
      if (sent.paced && rng_.below(1000) < mark_permille) {
        Packet packet = parse(sent.frame).packet.value();
        packet.congested = true;
        sent.frame = build(packet);
      }
      if (tap) {
        tap(from, sent);
      }
      if (rng_.below(1000) >= drop_permille) {
        wires_[from].push_back(std::move(sent));
      }
    }
    std::deque<Sent>& wire = wires_[from];
    for (; !wire.empty() && wire.front().cycle + kDelayCycles <= node.now(); wire.pop_front()) {
      hosts[1 - from].node.receive(std::move(wire.front().frame));
    }
  }
}

std::uint64_t Link::finish(std::uint64_t patience) {
  std::uint64_t cycles = 0;
  for (; !hosts[0].finished() || !hosts[1].finished(); ++cycles) {
    if (cycles == patience) {
      throw CheckFailed("a transfer did not finish");
    }
    step();
  }
  return cycles;
}

}  // namespace weft::roce
