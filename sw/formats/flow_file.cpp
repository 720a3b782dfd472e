#include "sw/formats/flow_file.hpp"

#include <fmt/format.h>

#include <array>

#include "sw/formats/quantity.hpp"
#include "sw/formats/table.hpp"

namespace weft::formats {
namespace {

driver::FlowSettings flow_in(const Row& row) {
  driver::FlowSettings flow;
  flow.limit.rate = parse_quantity("rate", row.cells[0], driver::kRateRange, row.notation);
  flow.packet = parse_quantity("packet_bytes", row.cells[1], driver::kPacketRange, row.notation);
  if (!row.cells[2].empty()) {
    flow.limit.burst =
        parse_quantity("burst_bytes", row.cells[2],
                       driver::burst_range(flow.packet, flow.limit.rate), row.notation);
  }
  if (!row.cells[3].empty()) {
    flow.overhead =
        parse_quantity("overhead_bytes", row.cells[3], driver::kOverheadRange, row.notation);
  }
  return flow;
}

/// A spreadsheet puts a total first or last. Flows may have such rates by design, too.
void check_total(const TextFile& file, std::span<const driver::FlowSettings> flows,
                 const driver::FlowSettings& flow, std::string_view label, Warnings& warnings) {
  BitsPerSecond rates;
  Bytes packets;
  for (const driver::FlowSettings& each : flows) {
    rates += *each.limit.rate;
    packets += each.packet;
  }
  if (flows.size() < 3 || *flow.limit.rate * 2 != rates || !is_word(label)) {
    return;
  }
  if (is_word_for_total(label) || flow.packet * 2 == packets) {
    file.fail_at(label,
                 fmt::format("{} holds the sums of the other flows; allowed: flows only, without "
                             "totals; if it is a flow, put a number in its label",
                             shown(label)));
  }
  warnings.add(file.at(file.offset_of(label),
                       fmt::format("{} has the sum of the other rates, and is read as a flow; "
                                   "leave it out if it is a total",
                                   shown(label))));
}

}  // namespace

std::vector<driver::FlowSettings> read_flows(const TextFile& file, unsigned max_flows,
                                             Warnings& warnings) {
  const std::array columns{Column{{"rate"}, Column::Holds::kRate},
                           Column{{"packet_bytes", "packet_size", "packet"}, Column::Holds::kSize},
                           Column{{"burst_bytes", "burst"}, Column::Holds::kSize, true},
                           Column{{"overhead_bytes", "overhead"}, Column::Holds::kSize, true}};
  std::vector<driver::FlowSettings> flows;
  std::vector<std::string_view> labels;
  read_table(file, columns, warnings, [&](const Row& row) {
    if (flows.size() == max_flows) {
      throw BadInput(fmt::format("this is flow {}; allowed: 1 to {} flows, as nic.flows says",
                                 flows.size() + 1, max_flows));
    }
    flows.push_back(flow_in(row));
    labels.push_back(row.label);
  });
  if (flows.empty()) {
    file.fail_at(0, fmt::format("the table has no rows; allowed: 1 to {} flows", max_flows));
  }
  check_total(file, flows, flows.front(), labels.front(), warnings);
  check_total(file, flows, flows.back(), labels.back(), warnings);
  return flows;
}

}  // namespace weft::formats
