// Generated from rtl/ocs/weft_ocs_controller_registers.rdl by `./run registers`.
#pragma once

#include <cstdint>

#include "model/core/register_bus.hpp"

namespace weft::ocs::controller::reg {

namespace block_type {
inline constexpr std::uint32_t kOffset = 0x200;
inline constexpr RegisterField kValue{0, 32};
inline constexpr std::uint32_t kFixed = 0x574f4343;
}  // namespace block_type

namespace version {
inline constexpr std::uint32_t kOffset = 0x204;
inline constexpr RegisterField kMinor{0, 16};
inline constexpr RegisterField kMajor{16, 16};
inline constexpr std::uint32_t kFixed = 0x10000;
}  // namespace version

namespace block_size {
inline constexpr std::uint32_t kOffset = 0x208;
inline constexpr RegisterField kCountBits{0, 8};
inline constexpr RegisterField kAmountBits{8, 8};
}  // namespace block_size

namespace patience {
inline constexpr std::uint32_t kOffset = 0x20c;
inline constexpr RegisterField kTicks{0, 32};
}  // namespace patience

namespace control {
inline constexpr std::uint32_t kOffset = 0x210;
inline constexpr RegisterField kAutomatic{0, 1};
inline constexpr RegisterField kKeepLit{1, 1};
inline constexpr RegisterField kInterruptEnable{2, 1};
}  // namespace control

namespace fabric {
inline constexpr std::uint32_t kOffset = 0x214;
inline constexpr RegisterField kPorts{0, 8};
inline constexpr RegisterField kFirstSwitch{8, 8};
inline constexpr RegisterField kUnitShift{16, 5};
}  // namespace fabric

namespace guard {
inline constexpr std::uint32_t kOffset = 0x218;
inline constexpr RegisterField kTicks{0, 16};
}  // namespace guard

namespace timeout {
inline constexpr std::uint32_t kOffset = 0x21c;
inline constexpr RegisterField kTicks{0, 32};
}  // namespace timeout

namespace job_status {
inline constexpr std::uint32_t kOffset = 0x220;
inline constexpr RegisterField kBusy{0, 1};
}  // namespace job_status

namespace job {
inline constexpr std::uint32_t kOffset = 0x224;
inline constexpr RegisterField kClear{0, 1};
inline constexpr RegisterField kLoad{1, 1};
inline constexpr RegisterField kPeek{2, 1};
}  // namespace job

namespace pair {
inline constexpr std::uint32_t kOffset = 0x228;
inline constexpr RegisterField kDestination{0, 8};
inline constexpr RegisterField kSource{8, 8};
}  // namespace pair

namespace entry {
inline constexpr std::uint32_t kOffset = 0x22c;
inline constexpr RegisterField kUnits{0, 31};
inline constexpr RegisterField kStore{31, 1};
}  // namespace entry

namespace backlog {
inline constexpr std::uint32_t kOffset = 0x230;
inline constexpr RegisterField kBytes{0, 32};
}  // namespace backlog

namespace errors {
inline constexpr std::uint32_t kOffset = 0x240;
inline constexpr RegisterField kSaturated{0, 1};
inline constexpr RegisterField kUnderflow{1, 1};
inline constexpr RegisterField kBadEvent{2, 1};
inline constexpr RegisterField kBadCommand{3, 1};
inline constexpr RegisterField kRefused{4, 1};
}  // namespace errors

namespace timed_out {
inline constexpr std::uint32_t kOffset = 0x244;
inline constexpr RegisterField kSwitches{0, 32};
}  // namespace timed_out

namespace lost_lock {
inline constexpr std::uint32_t kOffset = 0x248;
inline constexpr RegisterField kSwitches{0, 32};
}  // namespace lost_lock

namespace timeouts {
inline constexpr std::uint32_t kOffset = 0x24c;
inline constexpr RegisterField kValue{0, 32};
}  // namespace timeouts

}  // namespace weft::ocs::controller::reg
