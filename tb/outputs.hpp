// Which outputs of each block have meaning in a cycle, under the RTL's port names. Lockstep visits
// two sides at once, and the C interface one.
//
// A visitor has these, each with one value for each side. A row's items go through `project` first,
// if there is one.
//   port(name, value...)            element(name, index, value...)
//   elements(name, items...)        row(name, index, items... [, project])
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>

#include "model/core/axi_lite.hpp"
#include "model/mmu/port.hpp"
#include "model/nic/port.hpp"
#include "model/ocs/port.hpp"

namespace weft::tb {

// The values of the AXI pins that the C++ ports leave out.
inline constexpr std::uint8_t kAxiOkay = 0;
inline constexpr std::uint8_t kAxiSlaveError = 2;
inline constexpr std::uint8_t kAxiDecodeError = 3;
inline constexpr std::uint8_t kTableReadSize = 3;        ///< 8 bytes.
inline constexpr std::uint8_t kTableReadProtection = 3;  ///< Privileged, non-secure, data.

/// AXI's INCR for one beat, and WRAP for a line.
constexpr std::uint8_t burst_of(const mmu::TableRead& read) { return read.beats == 1 ? 1 : 2; }

void visit_outputs(auto& visit, const std::same_as<AxiLiteOutputs> auto&... out) {
  visit.port("csr_awready_o", out.awready...);
  visit.port("csr_wready_o", out.wready...);
  visit.port("csr_bvalid_o", out.bvalid...);
  visit.port("csr_arready_o", out.arready...);
  visit.port("csr_rvalid_o", out.rvalid...);
  if ((out.rvalid && ...)) {
    visit.port("csr_rdata_o", out.rdata...);
  }
}

void visit_outputs(auto& visit, const std::same_as<mmu::Outputs> auto&... out) {
  visit.port("request_ready_o", out.request_ready...);
  visit.port("response_valid_o", out.response_valid...);
  for (mmu::StationMask left = (out.response_valid & ...); left != 0; left &= left - 1) {
    const unsigned station = std::countr_zero(left);
    visit.element("response_source_o", station, out.response[station].source...);
    visit.element("response_tag_o", station, out.response[station].tag...);
    visit.element("response_channel_o", station, out.response[station].channel...);
    visit.element("response_status_o", station, out.response[station].status...);
    visit.element("response_address_o", station, out.response[station].address.value()...);
  }
  visit.port("table_arvalid_o", out.table_read_valid...);
  if ((out.table_read_valid && ...)) {
    visit.port("table_arid_o", out.table_read.id...);
    visit.port("table_araddr_o", out.table_read.address.value()...);
    visit.port("table_arlen_o", (out.table_read.beats - 1U)...);
  }
  visit.port("table_rready_o", out.table_reply_ready...);
  visit_outputs(visit, out.registers...);
  visit.port("interrupt_o", out.interrupt...);
  visit.port("idle_o", out.idle...);
}

void visit_outputs(auto& visit, const std::same_as<nic::Outputs> auto&... out) {
  visit.port("doorbell_ready_o", out.doorbell_ready...);
  visit.port("feedback_ready_o", out.feedback_ready...);
  visit.port("grant_valid_o", out.grant_valid...);
  if ((out.grant_valid && ...)) {
    visit.port("grant_flow_o", out.grant.flow...);
    visit.port("grant_bytes_o", out.grant.bytes...);
    visit.port("grant_priority_o", out.grant.priority...);
  }
  visit_outputs(visit, out.registers...);
}

void visit_outputs(auto& visit, const std::same_as<nic::Rest> auto&... rest) {
  visit.port("idle_o", rest.idle...);
  if ((rest.idle && ...)) {
    visit.port("wake_time_o", rest.wake_time_ns...);
  }
}

void visit_outputs(auto& visit, const std::same_as<ocs::Outputs> auto&... out) {
  visit.port("demand_ready_o", out.demand_ready...);
  visit.port("schedule_valid_o", out.schedule_valid...);
  if ((out.schedule_valid && ...)) {
    visit.port("schedule_last_o", out.beat.last...);
    visit.port("schedule_refused_o", out.beat.refused...);
    visit.port("schedule_switch_o", out.beat.switch_index...);
    visit.port("schedule_duration_o", out.beat.duration.value()...);
    visit.elements("schedule_permutation_o", out.beat.permutation...);
  }
  const auto is_granted = [](int output) { return output != ocs::kNoOutput; };
  const auto or_zero = [](int output) { return output != ocs::kNoOutput ? output : 0; };
  for (unsigned index = 0; index < std::min({out.switches.size()...}); ++index) {
    visit.element("remaining_o", index, out.switches[index].remaining.value()...);
    visit.row("grant_o", index, out.switches[index].destinations..., is_granted);
    visit.row("destination_o", index, out.switches[index].destinations..., or_zero);
    visit.row("link_o", index, out.links[index]...);
  }
  visit_outputs(visit, out.registers...);
  visit.port("idle_o", out.idle...);
}

}  // namespace weft::tb
