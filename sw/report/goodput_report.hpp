// The best interval between checkpoints, for jobs that fail.
#pragma once

#include "model/checkpoint/goodput.hpp"
#include "sw/report/html/page.hpp"

namespace weft::report {

struct IntervalPlan {
  checkpoint::Failures failures;
  checkpoint::Goodput best;
  std::optional<checkpoint::Goodput> asked;  ///< At the user's own interval.
  bool in_seconds = false;
};

std::string json(std::span<const UsedSetting> settings, const IntervalPlan& plan,
                 const RunFacts& run);
std::string table(const IntervalPlan& plan, const RunFacts& run);
Page page(const IntervalPlan& plan);

}  // namespace weft::report
