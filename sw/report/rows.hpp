// The parts that all tables are made of.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sw/experiments/cluster.hpp"
#include "sw/report/report.hpp"

namespace weft::report {

/// 1,234,567 in every locale.
std::string grouped(std::uint64_t number);
/// Such as "2 jobs".
std::string counted(std::uint64_t count, std::string_view thing, std::string_view plural = "s");
std::string whole_nanoseconds(Picoseconds time);
/// Six digits, or every digit of a whole part of up to nine.
std::string amount(double value);
std::string row(std::string_view label, std::string_view value, std::string_view after = "");
/// After a blank line. Each column is as wide as its widest cell, and set to the right.
std::string columns(std::string_view heading, const std::vector<std::vector<std::string>>& rows);
/// Broken at spaces into lines of at most `width`.
std::vector<std::string_view> wrapped(std::string_view text, std::size_t width);
std::string footer(const RunFacts& run);

std::string verified_row(const experiments::ClusterResult& result);
/// Those that the run had.
std::string fabric_section(const experiments::ClusterResult& result);
std::string flow_sections(const experiments::ClusterResult& result);
std::string operation_sections(const experiments::ClusterResult& result);
std::uint64_t walks_of(const mmu::Counters& counters);

/// Of a lone workload: its times and its check; then the sections on its stores.
std::string packet_rows(const experiments::CollectiveResult& result);
std::string store_sections(const experiments::CollectiveResult& result);

}  // namespace weft::report
