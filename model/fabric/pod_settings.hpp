// Everything that the pod assumes. docs/reference/rack.md explains each value.
#pragma once

#include <cstdint>

#include "model/core/limits.hpp"
#include "model/core/units.hpp"

namespace weft::fabric {

inline constexpr Range kClockRange{Hertz(1'000'000), Hertz(10'000'000'000)};
inline constexpr Range kLinkRateRange{BitsPerSecond(1'000'000'000),
                                      BitsPerSecond(100'000'000'000'000)};
inline constexpr Range kLocalRateRange{BitsPerSecond(10'000'000'000),
                                       BitsPerSecond(1'000'000'000'000'000)};
inline constexpr Range kLatencyRange{Picoseconds(0), Picoseconds(100'000'000)};
inline constexpr Range kTableReadLatencyRange{Picoseconds(1), kLatencyRange.max};
/// Both sizes are powers of two, and a burst is 1 to 64 stores.
inline constexpr Range kStoreSizeRange{Bytes(4), Bytes(256)};
inline constexpr Range kBurstSizeRange{Bytes(4), Bytes(16384)};
/// The credits times the stores in a burst must also fit in the 2,048 tags.
inline constexpr Range<std::uint32_t> kCreditsRange{1, 2048};

/// Each member is the setting "pod." and its name.
struct PodSettings {
  /// Of the Link MMUs. Its period is rounded to a picosecond.
  Hertz clock{1'000'000'000};
  /// Of each station, in each direction.
  BitsPerSecond link_rate{800'000'000'000};
  /// At which a GPU copies and reduces in its own memory.
  BitsPerSecond local_rate{32'000'000'000'000};
  Picoseconds link_latency{300'000};
  Picoseconds switch_latency{300'000};
  Picoseconds local_fabric_latency{120'000};
  Picoseconds memory_latency{150'000};
  /// From a table read's address to its reply.
  Picoseconds table_read_latency{270'000};
  Bytes store_size{256};
  Bytes burst_size{4096};
  /// The bursts that a sending station may have unacknowledged.
  std::uint32_t credits = 128;

  [[nodiscard]] Picoseconds period() const { return period_of(clock); }

  /// Rounded up.
  [[nodiscard]] Cycles cycles(Picoseconds time) const {
    return Cycles((time + period() - Picoseconds(1)) / period());
  }
};

/// Throws `BadInput`, naming the setting and what is allowed.
void validate(const PodSettings& settings);

/// Which of the settings that limit each other the user chose.
struct GivenSizes {
  bool store_size = false;
  bool burst_size = false;
  bool credits = false;
};

/// Lowers those that were not given to the largest that fit. Each must lie in its own range.
void fit_defaults(PodSettings& settings, GivenSizes given);

}  // namespace weft::fabric
