// Everything that a rack assumes. docs/reference/rack.md explains each value.
#pragma once

#include <cstdint>

#include "model/core/setting.hpp"
#include "model/core/units.hpp"

namespace weft::store {

inline constexpr Range kClockRange{Hertz(1'000'000), Hertz(10'000'000'000)};
inline constexpr Range kLinkRateRange{BitsPerSecond(1'000'000'000),
                                      BitsPerSecond(100'000'000'000'000)};
inline constexpr Range kLatencyRange{Picoseconds(0), Picoseconds(100'000'000)};
/// Both sizes are powers of two, and a burst is 1 to 64 stores.
inline constexpr Range kStoreSizeRange{Bytes(4), Bytes(256)};
inline constexpr Range kBurstSizeRange{Bytes(4), Bytes(16384)};

struct RackSettings {
  /// Its period is rounded to a picosecond.
  Hertz clock =
      declare(&clock, "pod.clock", Hertz(1'000'000'000), kClockRange, "The Link MMU's clock.");
  BitsPerSecond link_rate = declare(&link_rate, "pod.link_rate", BitsPerSecond(800'000'000'000),
                                    kLinkRateRange, "Of each station, in each direction.");
  BitsPerSecond local_rate =
      declare(&local_rate, "pod.local_rate", BitsPerSecond(32'000'000'000'000),
              {BitsPerSecond(10'000'000'000), BitsPerSecond(1'000'000'000'000'000)},
              "At which a GPU copies and reduces in its own memory.");
  Picoseconds link_latency = declare(&link_latency, "pod.link_latency", Picoseconds(300'000),
                                     kLatencyRange, "Between a GPU and the switch.");
  Picoseconds switch_latency = declare(&switch_latency, "pod.switch_latency", Picoseconds(300'000),
                                       kLatencyRange, "Through the switch.");
  Picoseconds local_fabric_latency =
      declare(&local_fabric_latency, "pod.local_fabric_latency", Picoseconds(120'000),
              kLatencyRange, "Across a GPU, to or from a station.");
  Picoseconds memory_latency = declare(&memory_latency, "pod.memory_latency", Picoseconds(150'000),
                                       kLatencyRange, "Of a store into a GPU's memory.");
  Picoseconds table_read_latency =
      declare(&table_read_latency, "pod.table_read_latency", Picoseconds(270'000),
              {Picoseconds(1), kLatencyRange.max}, "From a page-table read to its reply.");
  Bytes store_size = declare(&store_size, "pod.store_size", Bytes(256), kStoreSizeRange,
                             "Of one remote store: a power of two.");
  Bytes burst_size = declare(&burst_size, "pod.burst_size", Bytes(4096), kBurstSizeRange,
                             "Dealt to one station at a time: 1, 2, 4 and so on to 64 stores.");
  std::uint32_t credits = declare(&credits, "pod.credits", 128, {1, 2048},
                                  "A station's unacknowledged bursts, of 2,048 stores at most.");

  [[nodiscard]] Picoseconds period() const { return period_of(clock); }

  /// Rounded up.
  [[nodiscard]] Cycles cycles(Picoseconds time) const {
    return Cycles((time + period() - Picoseconds(1)) / period());
  }
};

/// Throws `BadInput`, naming the setting and what is allowed.
void validate(const RackSettings& settings);

/// Which of the settings that limit each other the user chose.
struct GivenSizes {
  bool store_size = false;
  bool burst_size = false;
  bool credits = false;
};

/// Lowers those that were not given to the largest that fit. Each must lie in its own range.
void fit_defaults(RackSettings& settings, GivenSizes given);

}  // namespace weft::store
