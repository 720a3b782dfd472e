// What a trace asks for and a replay cannot honour, counted over all its files.
#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "model/core/warnings.hpp"
#include "model/workload/trace.hpp"

namespace weft::formats {

class Omissions {
 public:
  enum class Kind : std::uint8_t {
    kFreeOnGpu,
    kFreeOnHost,
    kCallAsWork,
    kBlindCall,
    kEdgeToAbsentNode,
    kEdgeInCycle,
    kDimensionsOfGroup,
    kUnknownAttribute,
  };

  void add(Kind kind, const workload::Trace& trace, std::uint32_t node);
  void add_unknown(std::string_view attribute, const workload::Trace& trace, std::uint32_t node);

  /// One warning for each kind, with its count and its first node.
  void report(Warnings& warnings) const;

 private:
  struct Tally {
    std::uint64_t count = 0;
    std::string first;
  };

  std::array<Tally, static_cast<std::size_t>(Kind::kUnknownAttribute) + 1> tallies_;
  std::set<std::string> unknown_;  ///< The first few names, quoted.
};

}  // namespace weft::formats
