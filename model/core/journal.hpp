// Who did what, and when: the source of a run's trace and time lines. No result depends on it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/core/units.hpp"

namespace weft {

/// Such as GPU 3. A job with a name of its own has no number.
struct Track {
  std::string name;
  std::optional<std::uint32_t> number;

  [[nodiscard]] std::string text() const {
    return number ? name + ' ' + std::to_string(*number) : name;
  }
  friend auto operator<=>(const Track&, const Track&) = default;
};

/// Keeps the first `kMostSpans` spans that it is given. Those of one track may overlap.
class Journal {
 public:
  static constexpr std::size_t kMostSpans = 250'000;

  struct Span {
    Track track;
    std::string_view activity;  ///< One of a few, and a literal.
    double from = 0;
    double to = 0;
    std::string detail;
  };

  /// The run's time 0, after the blocks have been programmed.
  void start_at(Picoseconds origin) { origin_ = origin; }

  /// Its times are kept in nanoseconds from the origin.
  void add(Track track, std::string_view activity, Picoseconds from, Picoseconds to,
           std::string detail = "") {
    add({std::move(track), activity, since_origin(from), since_origin(to), std::move(detail)});
  }

  /// For a run with a unit of its own.
  void add(Span span) {
    if (spans_.size() < kMostSpans) {
      spans_.push_back(std::move(span));
    } else {
      ++left_out_;
    }
  }

  [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }
  [[nodiscard]] std::uint64_t left_out() const { return left_out_; }

 private:
  [[nodiscard]] double since_origin(Picoseconds time) const {
    return time < origin_ ? 0 : static_cast<double>((time - origin_).value()) / 1000;
  }

  Picoseconds origin_;
  std::vector<Span> spans_;
  std::uint64_t left_out_ = 0;
};

}  // namespace weft
