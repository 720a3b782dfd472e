#include "sw/experiments/nic_setup.hpp"

#include <variant>

namespace weft::experiments {
namespace {

using driver::JobSettings;
using driver::NicProfile;
using nic::Protocol;

bool has_factor(const JobSettings& job) {
  return job.scales_increase || job.scales_decrease || job.scales_timer;
}

bool follows_phases(const JobSettings& job) { return has_factor(job) || job.priorities; }

void take_repairs(const MlccSettings& settings, JobSettings& job) {
  const Tracked<JobSettings>& given = settings.mlcc;
  const Protocol protocol = settings.protocol;
  const bool factor_is_one = job.slope == 0 && job.intercept == 1;
  if (protocol == Protocol::kHoma || factor_is_one) {
    return;
  }
  job.shares_increase = job.scales_increase && given[&JobSettings::shares_increase];
  job.adapts_dcqcn = protocol == Protocol::kDcqcn && given[&JobSettings::adapts_dcqcn];
  job.paces_window = protocol != Protocol::kDcqcn && protocol != Protocol::kSwift &&
                     given[&JobSettings::paces_window];
  // It favours the job that is ahead, so it would spoil a control with a flat or reversed F.
  job.eases_cut = job.slope > 0 && !job.scales_decrease && given[&JobSettings::eases_cut];
}

JobSettings job_of(const MlccSettings& settings) {
  const Tracked<JobSettings>& given = settings.mlcc;
  const Protocol protocol = settings.protocol;
  JobSettings job;
  if (protocol != Protocol::kFixed && !*settings.plain) {
    job.scales_increase = given[&JobSettings::scales_increase];
    job.scales_decrease = protocol != Protocol::kHoma && given[&JobSettings::scales_decrease];
    job.scales_timer = protocol == Protocol::kDcqcn && given[&JobSettings::scales_timer];
    job.priorities = *settings.priorities;
  }
  if (has_factor(job)) {
    job.slope = given[&JobSettings::slope];
    job.intercept = given[&JobSettings::intercept];
    take_repairs(settings, job);
  }
  if (follows_phases(job)) {
    job.max_bytes = given[&JobSettings::max_bytes];
  }
  if (settings.anneal) {
    job.max_gap = given[&JobSettings::max_gap];
  }
  return job;
}

/// The equations of docs/blocks/nic-arithmetic.md name these constants. One that ends in a dot is a
/// group.
std::vector<std::string_view> constants_of(Protocol protocol) {
  switch (protocol) {
    case Protocol::kReno:
      return {"window.", "reno."};
    case Protocol::kCubic:
      return {"window.", "cubic."};
    case Protocol::kDctcp:
      return {"window.", "reno.", "dctcp."};
    case Protocol::kDcqcn:
      return {"dcqcn."};
    case Protocol::kSwift:
      return {"window.initial", "window.maximum", "window.restart", "window.idle_time", "swift."};
    case Protocol::kHoma:
      return {"homa."};
    case Protocol::kFixed:
      break;
  }
  return {};
}

NicProfile profile_of(const MlccSettings& settings, const JobSettings& job) {
  std::vector<std::string_view> names = constants_of(settings.protocol);
  std::vector<std::string_view> unused;
  const auto add = [](auto& list, bool wanted, std::initializer_list<std::string_view> more) {
    if (wanted) {
      list.insert(list.end(), more);
    }
  };
  names.emplace_back("pacer.credit");
  add(names, follows_phases(job) || settings.anneal, {"phase.gap"});
  add(names, follows_phases(job) && !job.max_bytes, {"phase.bytes_decay"});
  // Only the annealer asks where an iteration starts.
  add(names, settings.anneal, {"phase.iteration_share", "phase.gap_decay"});
  add(names, job.paces_window, {"mlcc.least_window"});
  add(names, job.eases_cut, {"mlcc.cut_depth"});
  add(names, job.priorities, {"mlcc.reference", "mlcc.patience"});
  add(names, job.adapts_dcqcn,
      {"mlcc.period", "mlcc.holdoff", "mlcc.increase_shift", "mlcc.least_increase",
       "mlcc.most_increase"});

  add(unused, !settings.profile.peek().window_restart, {"window.idle_time"});
  const bool all_have_mlcc = settings.training.background_load == 0;
  add(unused, all_have_mlcc && job.paces_window, {"window.minimum"});
  add(unused, all_have_mlcc && job.adapts_dcqcn,
      {"dcqcn.alpha_period", "dcqcn.timer", "dcqcn.threshold", "dcqcn.increase",
       "dcqcn.hyper_increase"});

  NicProfile profile;
  for (const driver::NicConstant& constant : driver::nic_constants()) {
    const auto names_it = [&](std::string_view name) {
      return name.ends_with('.') ? constant.name.starts_with(name) : constant.name == name;
    };
    if (std::ranges::any_of(names, names_it) && std::ranges::none_of(unused, names_it)) {
      std::visit([&](const auto& place) { profile.*place.member = settings.profile[place.member]; },
                 constant.place);
    }
  }
  profile.window_minimum = std::min(profile.window_minimum, profile.window_maximum);
  if (settings.protocol == Protocol::kHoma && !job.scales_increase && !job.priorities) {
    profile.homa_cutoffs = settings.profile[&NicProfile::homa_cutoffs];
  }
  return profile;
}

}  // namespace

NicSetup::NicSetup(const MlccSettings& settings)
    : job(job_of(settings)), profile(profile_of(settings, job)) {}

driver::FlowSettings flow_settings(const MlccSettings& settings, driver::JobId job,
                                   BitsPerSecond rate) {
  // The block does not pace a DCQCN flow that is at its maximum, so that must be its cap too.
  if (settings.protocol == Protocol::kDcqcn) {
    rate = std::min(rate, settings.profile[&NicProfile::dcqcn_maximum]);
  }
  // A link may be faster than any cap, and then paces the flow itself.
  const auto cap = rate <= driver::kRateRange.max ? std::optional(rate) : std::nullopt;
  return {.protocol = settings.protocol,
          .job = job,
          .packet = settings.network.links.packet_size,
          .overhead = settings.network.links.overhead,
          .limit = {.rate = cap}};
}

}  // namespace weft::experiments
