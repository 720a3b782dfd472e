// What the JSON of every command has in common.
#pragma once

#include <boost/json.hpp>
#include <span>
#include <string>

#include "sw/experiments/cluster.hpp"
#include "sw/report/json_text.hpp"
#include "sw/report/report.hpp"

namespace weft::report {

namespace js = boost::json;

/// A whole number where it can be, so that most times compare exactly.
js::value nanoseconds(Picoseconds time);
double to_millionths(double value);

/// The keys of a lone workload; and those of a fabric and of flows, if a run had them.
js::object packets_object(const experiments::CollectiveResult& result);
void add_fabric(js::object& object, const experiments::ClusterResult& result);
void add_flows(js::object& object, const experiments::ClusterResult& result);
js::object counters_object(const mmu::Counters& counters);
js::object counters_object(const driver::NicCounters& counters);
void add_totals(js::object& object, const packet::Totals& totals);

js::object settings_object(std::span<const UsedSetting> settings);

/// With a line for each value.
std::string pretty(const js::value& value);

/// The whole text: `format`, `settings`, `result` and `run`.
std::string document(std::span<const UsedSetting> settings, js::object result, const RunFacts& run);

}  // namespace weft::report
