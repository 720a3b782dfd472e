// The outcome of a whole pod's run.
#pragma once

#include "sw/experiments/cluster.hpp"
#include "sw/report/report.hpp"

namespace weft::report {

std::string json(std::span<const UsedSetting> settings, const experiments::ClusterResult& result,
                 const RunFacts& run);
std::string table(const experiments::ClusterSettings& settings, std::string_view fabric,
                  const experiments::ClusterResult& result, const RunFacts& run);

}  // namespace weft::report
