// Generated from rtl/board/weft_board_registers.rdl by `./run registers`.
#pragma once

#include <cstdint>

#include "model/core/register_bus.hpp"

namespace weft::board::reg {

namespace block_type {
inline constexpr std::uint32_t kOffset = 0x0;
inline constexpr RegisterField kValue{0, 32};
inline constexpr std::uint32_t kFixed = 0x57425244;
}  // namespace block_type

namespace version {
inline constexpr std::uint32_t kOffset = 0x4;
inline constexpr RegisterField kMinor{0, 16};
inline constexpr RegisterField kMajor{16, 16};
inline constexpr std::uint32_t kFixed = 0x10000;
}  // namespace version

namespace scratch {
inline constexpr std::uint32_t kOffset = 0x8;
inline constexpr RegisterField kValue{0, 32};
}  // namespace scratch

namespace signature {
inline constexpr std::uint32_t kOffset = 0xc;
inline constexpr RegisterField kValue{0, 32};
}  // namespace signature

namespace edges {
inline constexpr std::uint32_t kOffset = 0x10;
inline constexpr RegisterField kValue{0, 32};
}  // namespace edges

namespace outcome {
inline constexpr std::uint32_t kOffset = 0x14;
inline constexpr RegisterField kCycles{0, 16};
inline constexpr RegisterField kWords{16, 12};
}  // namespace outcome

namespace crc {
inline constexpr std::uint32_t kOffset = 0x18;
inline constexpr RegisterField kValue{0, 32};
}  // namespace crc

namespace setup {
inline constexpr std::uint32_t kOffset = 0x20;
inline constexpr RegisterField kBlock{0, 2};
inline constexpr RegisterField kTesting{2, 1};
inline constexpr RegisterField kLine{3, 1};
inline constexpr RegisterField kResults{16, 16};
}  // namespace setup

namespace lane_rows {
inline constexpr std::uint32_t kOffset = 0x24;
inline constexpr std::uint32_t kCount = 2;
inline constexpr std::uint32_t kStride = 4;
inline constexpr RegisterField kFirst{0, 9};
inline constexpr RegisterField kMost{16, 10};
}  // namespace lane_rows

namespace write_data {
inline constexpr std::uint32_t kOffset = 0x2c;
inline constexpr RegisterField kValue{0, 32};
}  // namespace write_data

namespace drive {
inline constexpr std::uint32_t kOffset = 0x30;
inline constexpr RegisterField kWriteAddress{0, 9};
inline constexpr RegisterField kReadAddress{9, 9};
inline constexpr RegisterField kStrobes{18, 4};
inline constexpr RegisterField kValid{22, 3};
inline constexpr RegisterField kReady{25, 2};
inline constexpr RegisterField kAccept{27, 1};
inline constexpr RegisterField kBlockReset{28, 1};
}  // namespace drive

namespace run {
inline constexpr std::uint32_t kOffset = 0x34;
inline constexpr RegisterField kCycles{0, 21};
inline constexpr RegisterField kFullSpeed{30, 1};
inline constexpr RegisterField kStart{31, 1};
}  // namespace run

namespace busy_cycles {
inline constexpr std::uint32_t kOffset = 0x40;
inline constexpr RegisterField kValue{0, 16};
}  // namespace busy_cycles

namespace busy_parts {
inline constexpr std::uint32_t kOffset = 0x44;
inline constexpr std::uint32_t kCount = 2;
inline constexpr std::uint32_t kStride = 4;
inline constexpr RegisterField kValue{0, 32};
}  // namespace busy_parts

namespace cycle_parts {
inline constexpr std::uint32_t kOffset = 0x4c;
inline constexpr std::uint32_t kCount = 2;
inline constexpr std::uint32_t kStride = 4;
inline constexpr RegisterField kValue{0, 32};
}  // namespace cycle_parts

namespace held_word {
inline constexpr std::uint32_t kOffset = 0x80;
inline constexpr std::uint32_t kCount = 11;
inline constexpr std::uint32_t kStride = 4;
inline constexpr RegisterField kValue{0, 32};
}  // namespace held_word

}  // namespace weft::board::reg
