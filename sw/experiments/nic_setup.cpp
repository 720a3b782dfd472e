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

JobSettings job_of(const MlccSettings& settings) {
  const Tracked<JobSettings>& given = settings.mlcc;
  const Protocol protocol = settings.protocol;
  JobSettings job;
  if (protocol != Protocol::kFixed && !*settings.plain) {
    job.scales_increase = given[&JobSettings::scales_increase];
    job.scales_decrease = protocol != Protocol::kHoma && given[&JobSettings::scales_decrease];
    job.scales_timer = protocol == Protocol::kDcqcn && given[&JobSettings::scales_timer];
  }
  if (has_factor(job)) {
    job.slope = given[&JobSettings::slope];
    job.intercept = given[&JobSettings::intercept];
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
  names.emplace_back("pacer.credit");
  if (has_factor(job) || settings.anneal) {
    names.emplace_back("phase.gap");
  }
  if (has_factor(job) && !job.max_bytes) {
    names.emplace_back("phase.bytes_decay");
  }
  if (settings.anneal) {  // Only the annealer asks where an iteration starts.
    names.insert(names.end(), {"phase.iteration_share", "phase.gap_decay"});
  }

  NicProfile profile;
  for (const driver::NicConstant& constant : driver::nic_constants()) {
    const auto names_it = [&](std::string_view name) {
      return name.ends_with('.') ? constant.name.starts_with(name) : constant.name == name;
    };
    const bool is_off =
        constant.name == "window.idle_time" && !settings.profile.peek().window_restart;
    if (std::ranges::any_of(names, names_it) && !is_off) {
      std::visit([&](const auto& place) { profile.*place.member = settings.profile[place.member]; },
                 constant.place);
    }
  }
  if (settings.protocol == Protocol::kHoma && !job.scales_increase) {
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
