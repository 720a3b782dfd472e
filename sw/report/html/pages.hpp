// The page of each command's report.
#pragma once

#include <span>

#include "model/core/journal.hpp"
#include "sw/experiments/cluster.hpp"
#include "sw/experiments/replay.hpp"
#include "sw/report/checkpoint_report.hpp"
#include "sw/report/html/page.hpp"
#include "sw/report/report.hpp"
#include "sw/report/trace.hpp"

namespace weft::report {

Page page(const experiments::TranslateResult& result, const Journal& journal);
Page page(const CollectiveRuns& runs, const Journal& journal);
Page page(const experiments::ReplayResult& result, const Journal& journal);
Page page(std::span<const driver::FlowSettings> flows, const experiments::PaceSettings& settings,
          const experiments::PaceResult& result, const Journal& journal);
Page page(const MlccRuns& runs, const Journal& journal);
Page page(const ocs::Matrix<double>& demand, const OcsRuns& runs, const Journal& journal);
Page page(const CheckpointRun& run, const Journal& journal);
Page page(const CheckpointPlan& planned, const Journal& journal);
Page page(const experiments::ClusterResult& result, const Journal& journal);

/// A schedule or a plan is not simulated span by span, so these write its journal.
void note_schedule(const OcsRuns& runs, Journal& journal);
void note_plan(const CheckpointPlan& planned, Journal& journal);

TimeUnit time_unit(const OcsRuns& runs);
inline TimeUnit time_unit(bool in_seconds) { return in_seconds ? kSecond : TimeUnit(); }

}  // namespace weft::report
