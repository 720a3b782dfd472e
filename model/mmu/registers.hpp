// Generated from rtl/mmu/weft_mmu_registers.rdl by `./run registers`.
#pragma once

#include <cstdint>

#include "model/core/register_bus.hpp"

namespace weft::mmu::reg {

namespace block_type {
inline constexpr std::uint32_t kOffset = 0x0;
inline constexpr RegisterField kValue{0, 32};
inline constexpr std::uint32_t kFixed = 0x574d4d55;
}  // namespace block_type

namespace version {
inline constexpr std::uint32_t kOffset = 0x4;
inline constexpr RegisterField kMinor{0, 16};
inline constexpr RegisterField kMajor{16, 16};
inline constexpr std::uint32_t kFixed = 0x10001;
}  // namespace version

namespace block_size {
inline constexpr std::uint32_t kOffset = 0x8;
inline constexpr RegisterField kStations{0, 8};
inline constexpr RegisterField kContexts{8, 12};
inline constexpr RegisterField kWalkers{20, 12};
}  // namespace block_size

namespace l1_size {
inline constexpr std::uint32_t kOffset = 0xc;
inline constexpr RegisterField kEntries{0, 16};
inline constexpr RegisterField kLatency{16, 16};
}  // namespace l1_size

namespace miss_size {
inline constexpr std::uint32_t kOffset = 0x10;
inline constexpr RegisterField kMshrs{0, 16};
inline constexpr RegisterField kParked{16, 16};
}  // namespace miss_size

namespace l2_size {
inline constexpr std::uint32_t kOffset = 0x14;
inline constexpr RegisterField kSetBits{0, 8};
inline constexpr RegisterField kWays{8, 8};
inline constexpr RegisterField kLatency{16, 16};
}  // namespace l2_size

namespace walk_cache_size_low {
inline constexpr std::uint32_t kOffset = 0x18;
inline constexpr RegisterField kLevel1{0, 16};
inline constexpr RegisterField kLevel2{16, 16};
}  // namespace walk_cache_size_low

namespace walk_cache_size_high {
inline constexpr std::uint32_t kOffset = 0x1c;
inline constexpr RegisterField kLevel3{0, 16};
inline constexpr RegisterField kLevel4{16, 16};
}  // namespace walk_cache_size_high

namespace line_size {
inline constexpr std::uint32_t kOffset = 0x20;
inline constexpr RegisterField kPages{0, 16};
inline constexpr RegisterField kStreamLines{16, 4};
inline constexpr RegisterField kParity{24, 1};
}  // namespace line_size

namespace address_size {
inline constexpr std::uint32_t kOffset = 0x24;
inline constexpr RegisterField kNpaBits{0, 8};
inline constexpr RegisterField kSpaBits{8, 8};
}  // namespace address_size

namespace control {
inline constexpr std::uint32_t kOffset = 0x40;
inline constexpr RegisterField kOrdered{0, 1};
inline constexpr RegisterField kInterruptEnable{1, 1};
}  // namespace control

namespace status {
inline constexpr std::uint32_t kOffset = 0x44;
inline constexpr RegisterField kMaintainBusy{0, 1};
inline constexpr RegisterField kPrefetchBusy{1, 1};
inline constexpr RegisterField kPrefetchFull{2, 1};
inline constexpr RegisterField kCommandRefused{3, 1};
}  // namespace status

namespace source_map {
inline constexpr std::uint32_t kOffset = 0x48;
inline constexpr RegisterField kSource{0, 10};
inline constexpr RegisterField kContextId{16, 8};
inline constexpr RegisterField kEnable{24, 1};
inline constexpr RegisterField kStart{31, 1};
}  // namespace source_map

namespace maintain_address_low {
inline constexpr std::uint32_t kOffset = 0x50;
inline constexpr RegisterField kPage{12, 20};
}  // namespace maintain_address_low

namespace maintain_address_high {
inline constexpr std::uint32_t kOffset = 0x54;
inline constexpr RegisterField kPage{0, 25};
}  // namespace maintain_address_high

namespace maintain {
inline constexpr std::uint32_t kOffset = 0x58;
inline constexpr RegisterField kOperation{0, 2};
inline constexpr RegisterField kSize{4, 3};
inline constexpr RegisterField kMode{8, 2};
inline constexpr RegisterField kContextId{16, 8};
inline constexpr RegisterField kStart{31, 1};
}  // namespace maintain

namespace prefetch_base_low {
inline constexpr std::uint32_t kOffset = 0x60;
inline constexpr RegisterField kPage{12, 20};
}  // namespace prefetch_base_low

namespace prefetch_base_high {
inline constexpr std::uint32_t kOffset = 0x64;
inline constexpr RegisterField kPage{0, 25};
}  // namespace prefetch_base_high

namespace prefetch_stride {
inline constexpr std::uint32_t kOffset = 0x68;
inline constexpr RegisterField kPages{0, 32};
}  // namespace prefetch_stride

namespace prefetch_stations {
inline constexpr std::uint32_t kOffset = 0x6c;
inline constexpr RegisterField kMask{0, 32};
}  // namespace prefetch_stations

namespace prefetch {
inline constexpr std::uint32_t kOffset = 0x70;
inline constexpr RegisterField kCount{0, 16};
inline constexpr RegisterField kContextId{16, 8};
inline constexpr RegisterField kSize{24, 3};
inline constexpr RegisterField kStart{31, 1};
}  // namespace prefetch

namespace fault {
inline constexpr std::uint32_t kOffset = 0x80;
inline constexpr RegisterField kValid{0, 1};
inline constexpr RegisterField kStatus{1, 3};
inline constexpr RegisterField kWrite{4, 1};
inline constexpr RegisterField kStation{8, 5};
inline constexpr RegisterField kSource{16, 10};
inline constexpr RegisterField kClear{31, 1};
}  // namespace fault

namespace fault_address_low {
inline constexpr std::uint32_t kOffset = 0x84;
inline constexpr RegisterField kValue{0, 32};
}  // namespace fault_address_low

namespace fault_address_high {
inline constexpr std::uint32_t kOffset = 0x88;
inline constexpr RegisterField kValue{0, 25};
}  // namespace fault_address_high

namespace counter_control {
inline constexpr std::uint32_t kOffset = 0x90;
inline constexpr RegisterField kCapture{0, 1};
inline constexpr RegisterField kClear{1, 1};
}  // namespace counter_control

namespace quiesce {
inline constexpr std::uint32_t kOffset = 0x94;
inline constexpr RegisterField kRequested{0, 1};
inline constexpr RegisterField kQuiet{1, 1};
}  // namespace quiesce

namespace errors {
inline constexpr std::uint32_t kOffset = 0x98;
inline constexpr RegisterField kRam{0, 1};
inline constexpr RegisterField kRecordsLost{1, 1};
}  // namespace errors

namespace inspect {
inline constexpr std::uint32_t kOffset = 0xa0;
inline constexpr RegisterField kSource{0, 10};
inline constexpr RegisterField kContextId{16, 8};
inline constexpr RegisterField kStart{31, 1};
}  // namespace inspect

namespace inspected {
inline constexpr std::uint32_t kOffset = 0xa4;
inline constexpr RegisterField kContextId{0, 8};
inline constexpr RegisterField kEnable{8, 1};
inline constexpr RegisterField kMode{16, 2};
inline constexpr RegisterField kMergeSize{20, 3};
}  // namespace inspected

namespace inspected_root_low {
inline constexpr std::uint32_t kOffset = 0xa8;
inline constexpr RegisterField kPage{14, 18};
}  // namespace inspected_root_low

namespace inspected_root_high {
inline constexpr std::uint32_t kOffset = 0xac;
inline constexpr RegisterField kPage{0, 24};
}  // namespace inspected_root_high

namespace counter_low {
inline constexpr std::uint32_t kOffset = 0x100;
inline constexpr std::uint32_t kCount = 15;
inline constexpr std::uint32_t kStride = 8;
inline constexpr RegisterField kValue{0, 32};
}  // namespace counter_low

namespace counter_high {
inline constexpr std::uint32_t kOffset = 0x104;
inline constexpr std::uint32_t kCount = 15;
inline constexpr std::uint32_t kStride = 8;
inline constexpr RegisterField kValue{0, 16};
}  // namespace counter_high

}  // namespace weft::mmu::reg
