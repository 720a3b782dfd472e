#include "model/workload/periodic/result.hpp"

#include <algorithm>

#include "model/workload/periodic/plan.hpp"

namespace weft::periodic {
namespace {

constexpr double kSettledSlowdown = 1.05;
constexpr std::size_t kFinalIterations = 10;

class Mean {
 public:
  void add(double value) {
    sum_ += value;
    ++count_;
  }
  [[nodiscard]] double value() const { return sum_ / count_; }

 private:
  double sum_ = 0;
  double count_ = 0;
};

Summary summary_of(std::vector<Picoseconds> times) {
  if (times.empty()) {
    return {};
  }
  std::ranges::sort(times);
  Mean mean;
  for (const Picoseconds time : times) {
    mean.add(static_cast<double>(time.value()));
  }
  return {times.size(), share_of(Picoseconds(1), mean.value()),
          times[(times.size() * 99 + 99) / 100 - 1]};
}

}  // namespace

Result summarize(std::vector<JobResult> jobs, std::vector<Picoseconds> background) {
  Result result{.jobs = std::move(jobs), .background = summary_of(std::move(background))};
  std::vector<Picoseconds> all;
  std::vector<Mean> by_number;
  Mean overall;
  Mean final;
  for (const JobResult& job : result.jobs) {
    by_number.resize(std::max(by_number.size(), job.iterations.size()));
    Picoseconds end = job.start;
    for (std::size_t i = 0; i < job.iterations.size(); ++i) {
      const double slowdown = ratio(job.iterations[i], job.ideal_iteration);
      by_number[i].add(slowdown);
      overall.add(slowdown);
      if (i + kFinalIterations >= job.iterations.size()) {
        final.add(slowdown);
      }
      all.push_back(job.iterations[i]);
      end += job.iterations[i];
    }
    result.time = std::max(result.time, end);
  }
  result.iteration = summary_of(std::move(all));
  result.slowdown = overall.value();
  result.final_slowdown = final.value();
  // The last jobs to leave have the network to themselves, which is not settling.
  if (result.final_slowdown > kSettledSlowdown) {
    return result;
  }
  for (auto number = static_cast<std::uint32_t>(by_number.size());
       number > 0 && by_number[number - 1].value() <= kSettledSlowdown; --number) {
    result.settled_iteration = number;
  }
  return result;
}

}  // namespace weft::periodic
