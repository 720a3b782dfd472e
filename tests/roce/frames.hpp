// Builds and reads RoCEv2 frames, for the tests.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "sw/driver/nic_roce_driver.hpp"

namespace weft::roce {

using Frame = std::vector<std::uint8_t>;

inline constexpr std::uint32_t kPsnMask = 0xff'ffff;

// Opcodes.
inline constexpr std::uint8_t kSendOnly = 0x04;
inline constexpr std::uint8_t kReadRequest = 0x0c;
inline constexpr std::uint8_t kReadFirst = 0x0d;
inline constexpr std::uint8_t kReadMiddle = 0x0e;
inline constexpr std::uint8_t kReadLast = 0x0f;
inline constexpr std::uint8_t kReadOnly = 0x10;
inline constexpr std::uint8_t kAcknowledge = 0x11;
inline constexpr std::uint8_t kAtomicAcknowledge = 0x12;
inline constexpr std::uint8_t kUcSendOnly = 0x24;
inline constexpr std::uint8_t kUdSendOnly = 0x64;
inline constexpr std::uint8_t kCnp = 0x81;
inline constexpr std::uint8_t kXrc = 0xa0;

// Syndromes.
inline constexpr std::uint8_t kAck = 0x1f;
inline constexpr std::uint8_t kRnrNak = 0x21;
inline constexpr std::uint8_t kSequenceNak = 0x60;
inline constexpr std::uint8_t kAccessNak = 0x62;

struct Packet {
  driver::IpAddress source{};  ///< Says whether it is IPv4.
  driver::IpAddress destination{};
  bool vlan = false;
  bool congested = false;  ///< IP's ECN field.
  std::uint8_t opcode = kSendOnly;
  bool becn = false;
  std::uint32_t number = 0;  ///< The destination queue pair.
  bool ack_request = true;
  std::uint32_t psn = 0;
  std::uint8_t syndrome = kAck;  ///< If it has an AETH.
  Frame payload;                 ///< With any header but an AETH. A multiple of 4 bytes.
};

bool is_ipv4(const driver::IpAddress& address);
bool has_aeth(std::uint8_t opcode);
bool is_read_response(std::uint8_t opcode);
bool is_acknowledge(std::uint8_t opcode);

Frame random_bytes(std::size_t count, std::uint64_t seed);

/// The ICRC is 0, which nothing here checks.
Frame build(const Packet& packet);

struct Reading {
  std::optional<Packet> packet;
  bool malformed = false;
};

/// By the rules of docs/blocks/nic-roce.md.
Reading parse(const Frame& frame);

void write_pcap(const std::filesystem::path& file, std::span<const Frame> frames);

}  // namespace weft::roce
