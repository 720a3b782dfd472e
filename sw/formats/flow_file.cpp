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

}  // namespace

std::vector<driver::FlowSettings> read_flows(const TextFile& file, unsigned max_flows,
                                             Warnings& warnings) {
  const std::array columns{Column{{"rate"}, Column::Holds::kRate},
                           Column{{"packet_bytes", "packet_size", "packet"}, Column::Holds::kSize},
                           Column{{"burst_bytes", "burst"}, Column::Holds::kSize, true},
                           Column{{"overhead_bytes", "overhead"}, Column::Holds::kSize, true}};
  std::vector<driver::FlowSettings> flows;
  BitsPerSecond rates;
  Bytes packets;
  std::string_view total;
  read_table(file, columns, warnings, [&](const Row& row) {
    if (flows.size() == max_flows) {
      throw BadInput(fmt::format("this is flow {}; allowed: 1 to {} flows, as nic.flows says",
                                 flows.size() + 1, max_flows));
    }
    const driver::FlowSettings& flow = flows.emplace_back(flow_in(row));
    const bool holds_sums =
        flows.size() > 2 && flow.limit.rate == rates &&
        (is_word_for_total(row.label) || (flow.packet == packets && is_word(row.label)));
    total = holds_sums ? row.label : "";
    rates += *flow.limit.rate;
    packets += flow.packet;
  });
  if (flows.empty()) {
    file.fail_at(0, fmt::format("the table has no rows; allowed: 1 to {} flows", max_flows));
  }
  if (!total.empty()) {
    file.fail_at(total,
                 fmt::format("{} holds the sums of the other flows; allowed: flows only, without "
                             "totals; if it is a flow, put a number in its label",
                             shown(total)));
  }
  return flows;
}

}  // namespace weft::formats
