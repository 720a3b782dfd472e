// Generated from rtl/ocs/weft_ocs_registers.rdl by `./run registers`.
#pragma once

#include <cstdint>

#include "model/core/register_bus.hpp"

namespace weft::ocs::reg {

namespace block_type {
inline constexpr std::uint32_t kOffset = 0x0;
inline constexpr RegisterField kValue{0, 32};
inline constexpr std::uint32_t kFixed = 0x574f4353;
}  // namespace block_type

namespace version {
inline constexpr std::uint32_t kOffset = 0x4;
inline constexpr RegisterField kMinor{0, 16};
inline constexpr RegisterField kMajor{16, 16};
inline constexpr std::uint32_t kFixed = 0x10001;
}  // namespace version

namespace block_size {
inline constexpr std::uint32_t kOffset = 0x8;
inline constexpr RegisterField kPorts{0, 16};
inline constexpr RegisterField kSwitches{16, 16};
}  // namespace block_size

namespace table_size {
inline constexpr std::uint32_t kOffset = 0xc;
inline constexpr RegisterField kSlots{0, 16};
inline constexpr RegisterField kDemandBits{16, 8};
inline constexpr RegisterField kLinkBits{24, 8};
}  // namespace table_size

namespace features {
inline constexpr std::uint32_t kOffset = 0x10;
inline constexpr RegisterField kSchedules{0, 8};
inline constexpr RegisterField kCrossbar{8, 1};
}  // namespace features

namespace status {
inline constexpr std::uint32_t kOffset = 0x20;
inline constexpr RegisterField kSolving{0, 1};
inline constexpr RegisterField kWaiting{1, 1};
inline constexpr RegisterField kPlaying{2, 1};
inline constexpr RegisterField kAsked{3, 1};
inline constexpr RegisterField kOverflow{8, 1};
inline constexpr RegisterField kBadShape{9, 1};
inline constexpr RegisterField kBadSwitches{10, 1};
inline constexpr RegisterField kBadTable{11, 1};
}  // namespace status

namespace setup {
inline constexpr std::uint32_t kOffset = 0x24;
inline constexpr RegisterField kSwitches{0, 16};
inline constexpr RegisterField kPlay{16, 1};
inline constexpr RegisterField kHold{17, 1};
inline constexpr RegisterField kTable{24, 4};
}  // namespace setup

namespace delta {
inline constexpr std::uint32_t kOffset = 0x28;
inline constexpr RegisterField kTicks{0, 32};
}  // namespace delta

namespace command {
inline constexpr std::uint32_t kOffset = 0x2c;
inline constexpr RegisterField kAbort{0, 1};
inline constexpr RegisterField kReplay{1, 1};
}  // namespace command

namespace last_makespan_low {
inline constexpr std::uint32_t kOffset = 0x40;
inline constexpr RegisterField kValue{0, 32};
}  // namespace last_makespan_low

namespace last_makespan_high {
inline constexpr std::uint32_t kOffset = 0x44;
inline constexpr RegisterField kValue{0, 16};
}  // namespace last_makespan_high

namespace last_cycles {
inline constexpr std::uint32_t kOffset = 0x48;
inline constexpr RegisterField kValue{0, 32};
}  // namespace last_cycles

namespace last_rounds {
inline constexpr std::uint32_t kOffset = 0x4c;
inline constexpr RegisterField kValue{0, 32};
}  // namespace last_rounds

namespace last_phases {
inline constexpr std::uint32_t kOffset = 0x50;
inline constexpr RegisterField kValue{0, 32};
}  // namespace last_phases

namespace last_scans {
inline constexpr std::uint32_t kOffset = 0x54;
inline constexpr RegisterField kValue{0, 32};
}  // namespace last_scans

namespace last_steps {
inline constexpr std::uint32_t kOffset = 0x58;
inline constexpr RegisterField kValue{0, 32};
}  // namespace last_steps

namespace last_splits {
inline constexpr std::uint32_t kOffset = 0x5c;
inline constexpr RegisterField kValue{0, 32};
}  // namespace last_splits

namespace schedules {
inline constexpr std::uint32_t kOffset = 0x100;
inline constexpr RegisterField kValue{0, 32};
}  // namespace schedules

namespace refusals {
inline constexpr std::uint32_t kOffset = 0x104;
inline constexpr RegisterField kValue{0, 32};
}  // namespace refusals

namespace plays {
inline constexpr std::uint32_t kOffset = 0x108;
inline constexpr RegisterField kValue{0, 32};
}  // namespace plays

namespace reconfigurations {
inline constexpr std::uint32_t kOffset = 0x10c;
inline constexpr RegisterField kValue{0, 32};
}  // namespace reconfigurations

namespace replays {
inline constexpr std::uint32_t kOffset = 0x110;
inline constexpr RegisterField kValue{0, 32};
}  // namespace replays

}  // namespace weft::ocs::reg
