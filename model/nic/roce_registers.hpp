// Generated from rtl/nic/weft_nic_roce_registers.rdl by `./run registers`.
#pragma once

#include <cstdint>

#include "model/core/register_bus.hpp"

namespace weft::nic::roce::reg {

namespace block_type {
inline constexpr std::uint32_t kOffset = 0x0;
inline constexpr RegisterField kValue{0, 32};
inline constexpr std::uint32_t kFixed = 0x57524f43;
}  // namespace block_type

namespace version {
inline constexpr std::uint32_t kOffset = 0x4;
inline constexpr RegisterField kMinor{0, 16};
inline constexpr RegisterField kMajor{16, 16};
inline constexpr std::uint32_t kFixed = 0x10000;
}  // namespace version

namespace block_size {
inline constexpr std::uint32_t kOffset = 0x8;
inline constexpr RegisterField kQueuePairs{0, 16};
inline constexpr RegisterField kCells{16, 16};
}  // namespace block_size

namespace timeout {
inline constexpr std::uint32_t kOffset = 0x10;
inline constexpr RegisterField kNs{0, 27};
}  // namespace timeout

namespace status {
inline constexpr std::uint32_t kOffset = 0x20;
inline constexpr RegisterField kBusy{0, 1};
inline constexpr RegisterField kRefused{1, 1};
inline constexpr RegisterField kOverrun{2, 1};
}  // namespace status

namespace command {
inline constexpr std::uint32_t kOffset = 0x24;
inline constexpr RegisterField kIndex{0, 16};
inline constexpr RegisterField kOperation{16, 4};
inline constexpr RegisterField kStart{31, 1};
}  // namespace command

namespace remote_address {
inline constexpr std::uint32_t kOffset = 0x30;
inline constexpr std::uint32_t kCount = 4;
inline constexpr std::uint32_t kStride = 4;
inline constexpr RegisterField kValue{0, 32};
}  // namespace remote_address

namespace remote_number {
inline constexpr std::uint32_t kOffset = 0x40;
inline constexpr RegisterField kValue{0, 24};
}  // namespace remote_number

namespace local_number {
inline constexpr std::uint32_t kOffset = 0x44;
inline constexpr RegisterField kValue{0, 24};
}  // namespace local_number

namespace share {
inline constexpr std::uint32_t kOffset = 0x48;
inline constexpr RegisterField kCells{0, 16};
}  // namespace share

namespace counter_count {
inline constexpr std::uint32_t kOffset = 0x80;
inline constexpr std::uint32_t kCount = 15;
inline constexpr std::uint32_t kStride = 4;
inline constexpr RegisterField kValue{0, 32};
}  // namespace counter_count

}  // namespace weft::nic::roce::reg
