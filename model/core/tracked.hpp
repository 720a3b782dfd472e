// A setting that knows whether a run has read it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace weft {

/// Which bytes of a value have been read, through it or through any later copy of it.
class Reads {
 public:
  struct Part {
    std::size_t begin = 0;
    std::size_t end = 0;
    friend bool operator==(Part, Part) = default;
  };

  /// Starts to keep count. The answer says whether any of that part has been read since.
  std::function<bool()> watch(Part part) {
    if (!parts_) {
      parts_ = std::make_shared<std::vector<Part>>();
    }
    return [parts = parts_, part] {
      return std::ranges::any_of(
          *parts, [&](Part read) { return read.begin < part.end && part.begin < read.end; });
    };
  }

  void note(Part part) const {
    if (parts_ && std::ranges::find(*parts_, part) == parts_->end()) {
      parts_->push_back(part);
    }
  }

 private:
  std::shared_ptr<std::vector<Part>> parts_;
};

/// A setting, or a struct of settings, that only some runs have a use for. The user hears of each
/// that was given and never read. So read one only where it counts, and while the run is set up.
template <typename Value>
class Tracked {
 public:
  Tracked() = default;
  Tracked(Value value) : value_(std::move(value)) {}

  /// These read all of it.
  const Value& operator*() const {
    reads_.note({0, sizeof(Value)});
    return value_;
  }
  const Value* operator->() const { return &**this; }

  /// Reads only one member.
  template <typename Member, typename Whole>
  const Member& operator[](Member Whole::*member) const {
    reads_.note(part_at(&(value_.*member), sizeof(Member)));
    return value_.*member;
  }

  /// These do not count as reading: the first is for checks and messages.
  [[nodiscard]] const Value& peek() const { return value_; }
  [[nodiscard]] Value& edit() { return value_; }

  /// As `Reads::watch`, for a place in the value.
  std::function<bool()> watch(const void* place, std::size_t size) {
    return reads_.watch(part_at(place, size));
  }

 private:
  [[nodiscard]] Reads::Part part_at(const void* place, std::size_t size) const {
    const std::size_t begin =
        reinterpret_cast<std::uintptr_t>(place) - reinterpret_cast<std::uintptr_t>(&value_);
    return {begin, begin + size};
  }

  Value value_{};
  Reads reads_;
};

}  // namespace weft
