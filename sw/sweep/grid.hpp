// The points of a sweep: every combination of the varied values.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace weft::sweep {

using Point = std::uint32_t;

inline constexpr Point kMostPoints = 1'000'000;

struct Varied {
  std::string key;
  std::vector<std::string> values;
};

/// Points count from 0, and the last key changes fastest.
class Grid {
 public:
  /// Each is KEY=A,B,C, or has semicolons between values that hold commas. Throws `BadInput`.
  explicit Grid(std::span<const std::string> texts);

  [[nodiscard]] const std::vector<Varied>& varied() const { return varied_; }
  [[nodiscard]] Point size() const { return size_; }
  /// One for each key.
  [[nodiscard]] std::vector<std::string> values_at(Point point) const;
  /// KEY=VALUE for each key.
  [[nodiscard]] std::vector<std::string> assignments_at(Point point) const;

 private:
  std::vector<Varied> varied_;
  Point size_ = 1;
};

}  // namespace weft::sweep
