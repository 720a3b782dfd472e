#include "tests/roce/frames.hpp"

#include <algorithm>
#include <fstream>

#include "tb/random/rng.hpp"

namespace weft::roce {

namespace {

constexpr unsigned kRocePort = 4791;
constexpr unsigned kUdp = 17;
/// UDP's header, the base transport header and the ICRC.
constexpr unsigned kTransportBytes = 24;

void append(Frame& frame, std::uint64_t value, unsigned bytes) {
  while (bytes-- > 0) {
    frame.push_back(static_cast<std::uint8_t>(value >> (8 * bytes)));
  }
}

std::uint32_t field(const Frame& frame, std::size_t offset, unsigned bytes) {
  std::uint32_t value = 0;
  for (std::size_t i = offset; i < offset + bytes; ++i) {
    value = value << 8U | (i < frame.size() ? frame[i] : 0U);
  }
  return value;
}

/// The opcode that it would be in RC, if it is of RC or XRC.
unsigned reliable_operation(std::uint8_t opcode) {
  return (opcode & 0xe0U) == kXrc ? opcode - kXrc : opcode;
}

void append_ip(Frame& frame, const Packet& packet, unsigned length) {
  const unsigned ecn = packet.congested ? 3 : 2;
  const bool v4 = is_ipv4(packet.source);
  append(frame, v4 ? 0x0800 : 0x86dd, 2);
  const std::size_t start = frame.size();
  if (v4) {
    append(frame, 0x4500 | ecn, 2);
    append(frame, length + 20, 2);
    append(frame, 0x4000, 4);  // Do not fragment.
    append(frame, 0x4000'0000 | kUdp << 16U, 4);
  } else {
    append(frame, 0x6000'0000 | ecn << 20U, 4);
    append(frame, length, 2);
    append(frame, kUdp << 8U | 64U, 2);
  }
  for (const driver::IpAddress& address : {packet.source, packet.destination}) {
    frame.insert(frame.end(), address.begin() + (v4 ? 12 : 0), address.end());
  }
  if (v4) {
    std::uint32_t sum = 0;
    for (std::size_t i = start; i < frame.size(); i += 2) {
      sum += field(frame, i, 2);
    }
    const std::uint32_t checksum = 0xffff - sum % 0xffff;
    frame[start + 10] = static_cast<std::uint8_t>(checksum >> 8U);
    frame[start + 11] = static_cast<std::uint8_t>(checksum);
  }
}

driver::IpAddress address_at(const Frame& frame, std::size_t offset, bool v4) {
  driver::IpAddress address = driver::ipv4_address({});
  std::copy_n(&frame[offset], v4 ? 4 : 16, address.begin() + (v4 ? 12 : 0));
  return address;
}

}  // namespace

bool is_ipv4(const driver::IpAddress& address) {
  return std::equal(address.begin(), address.begin() + 12, driver::ipv4_address({}).begin());
}

bool is_read_response(std::uint8_t opcode) {
  return reliable_operation(opcode) >= kReadFirst && reliable_operation(opcode) <= kReadOnly;
}

bool is_acknowledge(std::uint8_t opcode) {
  const unsigned operation = reliable_operation(opcode);
  return operation == kAcknowledge || operation == kAtomicAcknowledge;
}

bool has_aeth(std::uint8_t opcode) {
  return is_acknowledge(opcode) ||
         (is_read_response(opcode) && reliable_operation(opcode) != kReadMiddle);
}

Frame random_bytes(std::size_t count, std::uint64_t seed) {
  tb::Rng rng(seed);
  Frame bytes(count);
  for (std::uint8_t& byte : bytes) {
    byte = static_cast<std::uint8_t>(rng.next());
  }
  return bytes;
}

Frame build(const Packet& packet) {
  const bool aeth = has_aeth(packet.opcode);
  const auto length =
      static_cast<unsigned>(kTransportBytes + (aeth ? 4 : 0) + packet.payload.size());
  Frame frame;
  append(frame, 0x0200'0000'0000U + packet.destination.back(), 6);
  append(frame, 0x0200'0000'0000U + packet.source.back(), 6);
  if (packet.vlan) {
    append(frame, 0x8100'6005, 4);
  }
  append_ip(frame, packet, length);

  append(frame, 0xc000, 2);
  append(frame, kRocePort, 2);
  append(frame, length << 16U, 4);
  append(frame, packet.opcode, 1);
  append(frame, 0x40'ffff, 3);
  append(frame, (packet.becn ? 0x4000'0000 : 0) | packet.number, 4);
  append(frame, (packet.ack_request ? 0x8000'0000 : 0) | (packet.psn & kPsnMask), 4);
  if (aeth) {
    append(frame, packet.syndrome, 1);
    append(frame, 0, 3);
  }
  frame.insert(frame.end(), packet.payload.begin(), packet.payload.end());
  append(frame, 0, 4);
  return frame;
}

Reading parse(const Frame& frame) {
  const auto at = [&](std::size_t offset, unsigned bytes) { return field(frame, offset, bytes); };
  const bool vlan = at(12, 2) == 0x8100;
  const std::size_t ip = vlan ? 18 : 14;
  const bool v4 = at(ip - 2, 2) == 0x0800 && at(ip, 1) == 0x45 && at(ip + 9, 1) == kUdp &&
                  (at(ip + 6, 2) & 0x1fffU) == 0;
  const bool v6 = at(ip - 2, 2) == 0x86dd && at(ip, 1) >> 4U == 6 && at(ip + 6, 1) == kUdp;
  const std::size_t udp = ip + (v4 ? 20 : 40);
  if (!(v4 || v6) || frame.size() < udp + 4 || at(udp + 2, 2) != kRocePort) {
    return {};
  }

  const std::size_t end = v4 ? ip + at(ip + 2, 2) : udp + at(ip + 4, 2);
  const auto opcode = static_cast<std::uint8_t>(at(udp + 8, 1));
  const std::size_t payload = udp + 20 + (has_aeth(opcode) ? 4 : 0);
  if (end > frame.size() || end != udp + at(udp + 4, 2) || end < payload + 4 ||
      (v4 && (at(ip + 6, 1) & 0x20U) != 0) || (at(udp + 9, 1) & 0xfU) != 0) {
    return {.malformed = true};
  }
  return {Packet{.source = address_at(frame, ip + (v4 ? 12 : 8), v4),
                 .destination = address_at(frame, ip + (v4 ? 16 : 24), v4),
                 .vlan = vlan,
                 .congested = (at(ip + 1, 1) >> (v4 ? 0U : 4U) & 3U) == 3,
                 .opcode = opcode,
                 .becn = (at(udp + 12, 1) & 0x40U) != 0,
                 .number = at(udp + 13, 3),
                 .ack_request = at(udp + 16, 1) >= 0x80,
                 .psn = at(udp + 17, 3),
                 .syndrome = static_cast<std::uint8_t>(at(udp + 20, 1)),
                 .payload = Frame(&frame[payload], &frame[end - 4])}};
}

void write_pcap(const std::filesystem::path& file, std::span<const Frame> frames) {
  Frame bytes;
  for (const std::uint32_t word : {0xa1b2'c3d4U, 0x0002'0004U, 0U, 0U, 65'535U, 1U}) {
    append(bytes, word, 4);
  }
  std::uint64_t microseconds = 0;
  for (const Frame& frame : frames) {
    append(bytes, microseconds++, 8);
    append(bytes, frame.size(), 4);
    append(bytes, frame.size(), 4);
    bytes.insert(bytes.end(), frame.begin(), frame.end());
  }
  std::ofstream(file, std::ios::binary) << std::string(bytes.begin(), bytes.end());
}

}  // namespace weft::roce
