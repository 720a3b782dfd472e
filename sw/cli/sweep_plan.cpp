#include "sw/cli/sweep_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "model/core/errors.hpp"
#include "model/core/hash.hpp"
#include "sw/cli/settings.hpp"

namespace weft::cli {
namespace {

using sweep::Point;

constexpr Point kMostPointsTried = 200;

/// All, or else a sample that ends with the last, which is most often the largest.
std::vector<Point> points_to_try(Point size) {
  std::vector<Point> points;
  points.reserve(kMostPointsTried);
  for (Point tried = 0; tried < std::min(size, kMostPointsTried); ++tried) {
    points.push_back(size <= kMostPointsTried ? tried
                                              : static_cast<Point>(split_mix(0, tried) % size));
  }
  points.back() = size - 1;
  return points;
}

bool can_be_read_only_once(const std::string& input) {
  std::error_code absent;
  return std::filesystem::is_other(input, absent);
}

class Survey {
 public:
  explicit Survey(const SweepPlan& plan) : plan_(plan) {
    for (const Point point : points_to_try(plan.grid.size())) {
      if (any_ran_ && unread_.empty() && !fidelity_is_open_) {
        break;
      }
      try {
        try_point(point);
      } catch (const BadInput& error) {
        first_error_ = first_error_.value_or(error);
      } catch (const CheckFailed&) {  // That is for its row to say.
        leave_to_the_run();
      }
    }
  }

  /// Of a sweep too large to try in full, the rows' warnings say what is not read.
  [[nodiscard]] Invocation verdict() const {
    if (!first_ || !any_ran_) {
      throw BadInput(first_error_.value_or(BadInput("no point can run")));
    }
    if (!unread_.empty() && plan_.grid.size() <= kMostPointsTried) {
      throw BadInput(fmt::format(
          "--vary {} would change nothing, as no point reads that setting; allowed: one that the "
          "run has a use for",
          *unread_.begin()));
    }
    return *first_;
  }

  /// Nothing if no point chooses its own.
  [[nodiscard]] std::optional<Fidelity> fidelity() const {
    if (!fidelity_is_open_) {
      return std::nullopt;
    }
    return unasked_ && (must_leave_packets_ || !any_needs_packets_) ? unasked_ : Fidelity::kPacket;
  }

 private:
  void leave_to_the_run() {
    any_ran_ = true;
    unread_.clear();
  }

  void try_point(Point point) {
    const auto invocation = std::get<Invocation>(parse_arguments(plan_.arguments_of(point)));
    const auto& [scenario, options] = invocation;
    if (!first_) {
      first_ = invocation;
      for (const sweep::Varied& varied : plan_.grid.varied()) {
        unread_.insert(assignment_to(scenario.command, varied.key, "").name());
      }
    }
    if (!outputs_of(scenario, options).empty()) {
      throw BadInput(
          "every point would write the same file; leave it out, and repeat one point with `weft "
          "run FOLDER/points/N.json`");
    }
    if (std::ranges::any_of(inputs_of(scenario), can_be_read_only_once)) {
      leave_to_the_run();
      return;
    }
    const Rehearsal rehearsal = rehearse(scenario, options.engine);
    any_ran_ = true;
    std::erase_if(unread_, [&](const std::string& name) {
      return std::ranges::count(rehearsal.unread, name) == 0;
    });
    const Scenario& decided = rehearsal.scenario;
    fidelity_is_open_ = fidelity_is_open_ || (decided.fidelity && !scenario.fidelity);
    if (decided.fidelity && decided.fidelity != Fidelity::kPacket) {
      unasked_ = decided.fidelity;
      must_leave_packets_ = must_leave_packets_ || decided.is_past_packets;
    }
    any_needs_packets_ = any_needs_packets_ ||
                         (decided.fidelity == Fidelity::kPacket && decided.torus.needs_packets);
  }

  const SweepPlan& plan_;
  std::optional<Invocation> first_;
  std::optional<BadInput> first_error_;
  bool any_ran_ = false;
  std::set<std::string> unread_;  ///< Of the varied settings.
  bool fidelity_is_open_ = false;
  std::optional<Fidelity> unasked_;  ///< That a point took in place of packets.
  bool must_leave_packets_ = false;
  bool any_needs_packets_ = false;
};

}  // namespace

std::vector<std::string> SweepPlan::arguments_of(Point point) const {
  std::vector<std::string> words{"weft", std::string(kRun), "--json"};
  for (const std::string& assignment : grid.assignments_at(point)) {
    words.insert(words.end(), {"--set", assignment});
  }
  if (!fidelity.empty()) {
    words.insert(words.end(), {"--set", fmt::format("fidelity={}", fidelity)});
  }
  words.insert(words.end(), run.begin(), run.end());
  return words;
}

Invocation rehearse_points(SweepPlan& plan) {
  const Survey survey(plan);
  Invocation first = survey.verdict();
  if (const std::optional<Fidelity> fidelity = survey.fidelity()) {
    plan.fidelity = kFidelityNames.at(static_cast<std::size_t>(*fidelity));
  }
  return first;
}

}  // namespace weft::cli
