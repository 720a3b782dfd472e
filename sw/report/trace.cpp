#include "sw/report/trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "sw/report/json_text.hpp"

namespace weft::report {
namespace {

using Span = Journal::Span;

/// Gives each span the lowest lane that is free. Spans come in the order of their starts.
class Lanes {
 public:
  unsigned take(double from, double to) {
    for (; !busy_.empty() && busy_.begin()->first <= from; busy_.erase(busy_.begin())) {
      free_.insert(busy_.begin()->second);
    }
    const unsigned lane = free_.empty() ? count_++ : free_.extract(free_.begin()).value();
    busy_.emplace(to, lane);
    return lane;
  }

  [[nodiscard]] unsigned count() const { return count_; }

 private:
  std::multimap<double, unsigned> busy_;
  std::set<unsigned> free_;
  unsigned count_ = 0;
};

/// The power of 1,000 at which the run takes 1 to 1,000 seconds.
double nanoseconds_shown_for_1(const Journal& journal) {
  double end = 0;
  for (const Span& span : journal.spans()) {
    end = std::max(end, span.to);
  }
  return 1e9 / std::pow(1000, end > 0 ? std::floor(std::log10(end) / 3) : 0);
}

}  // namespace

std::string trace(const Journal& journal, TimeUnit unit) {
  const double scale = unit ? unit->count() : nanoseconds_shown_for_1(journal);
  std::map<Track, std::vector<const Span*>> tracks;
  for (const Span& span : journal.spans()) {
    tracks[span.track].push_back(&span);
  }

  std::string text = fmt::format(
      R"({{"displayTimeUnit":"ns","otherData":{{"unit_ns":{},"spans_left_out":{}}},"traceEvents":[)",
      scale, journal.left_out());
  std::string_view separator = "\n";
  const auto add = [&](const std::string& event) {
    text.append(std::exchange(separator, ",\n")) += event;
  };
  unsigned process = 0;
  std::size_t first_thread = tracks.size() + 1;  // Perfetto takes a thread's number to be unique.
  for (auto& [track, spans] : tracks) {
    const std::string name = json_string(track.text());
    add(fmt::format(R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})",
                    ++process, name));
    std::ranges::stable_sort(spans, {}, &Span::from);
    Lanes lanes;
    for (const Span* span : spans) {
      // Perfetto counts whole nanoseconds. Rounding here keeps neighbours from overlapping there.
      const double from = std::round(span->from * scale);
      const double to = std::round(span->to * scale);
      add(fmt::format(
          R"({{"ph":"X","cat":"{}","name":{},"pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f}}})",
          span->activity, json_string(span->detail.empty() ? span->activity : span->detail),
          process, first_thread + lanes.take(from, to), from / 1000, (to - from) / 1000));
    }
    for (unsigned lane = 0; lane < lanes.count(); ++lane) {
      add(fmt::format(R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}}}})",
                      process, first_thread++, name));
    }
  }
  return text + "\n]}\n";
}

}  // namespace weft::report
