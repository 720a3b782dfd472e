// The bytes that each input has queued for each destination.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "model/ocs/controller/golden/settings.hpp"
#include "model/ocs/controller/port.hpp"

namespace weft::ocs::controller::golden {

class Backlogs {
 public:
  explicit Backlogs(const Config& config);

  /// Returns the bits of `errors` that are reported in this cycle.
  std::uint32_t step(Cycle now, std::span<const Event> events, const InputSet& ready,
                     unsigned ports);

  [[nodiscard]] Bytes at(Pair pair) const { return bytes_.at(pair.input, pair.destination); }

 private:
  static constexpr unsigned kEventToReport = 5;

  std::uint32_t count(unsigned input, const Event& event, unsigned ports);

  Bytes most_;
  Matrix<Bytes> bytes_;
  std::array<std::uint32_t, kEventToReport> unreported_{};
};

}  // namespace weft::ocs::controller::golden
