// What a GPU's communication library adds to a call, and which algorithm it picks.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "model/collective/algorithm.hpp"
#include "model/core/setting.hpp"

namespace weft::collective {

inline constexpr Range kSoftwareTimeRange{Picoseconds(0), Picoseconds(1'000'000'000)};
inline constexpr Range kEfficiencyRange{0.01, 1.0};

/// One way for a library to move data. The quick ones send flags with it, and so less of it.
struct Protocol {
  /// Its own name, and those of its four settings.
  using Names = std::array<std::string_view, 5>;

  Protocol(const Names& names, std::array<double, 3> microseconds, double link_share,
           double payload_share);

  std::string_view name;
  double payload;  ///< Of what it sends between racks.
  Picoseconds launch;
  Picoseconds step;
  Picoseconds fabric_step;
  double share;
};

#define WEFT_PROTOCOL(name)                                                                   \
  Protocol::Names {                                                                           \
    name, "library." name ".launch", "library." name ".step", "library." name ".fabric_step", \
        "library." name ".share"                                                              \
  }

/// The defaults are round figures, from which `weft calibrate` starts.
struct Library {
  Protocol ll{WEFT_PROTOCOL("ll"), {5, 0.4, 0.5}, 0.3, 0.5};
  Protocol ll128{WEFT_PROTOCOL("ll128"), {12, 1, 1.5}, 0.6, 0.9375};
  Protocol simple{WEFT_PROTOCOL("simple"), {20, 3, 10}, 0.8, 1};
  Protocol direct_ll{WEFT_PROTOCOL("direct_ll"), {6, 0.5, 3}, 0.1, 0.5};
  Protocol direct{WEFT_PROTOCOL("direct"), {11, 2, 10}, 0.6, 1};
  Protocol direct_bulk{WEFT_PROTOCOL("direct_bulk"), {50, 10, 20}, 0.8, 1};
  Protocol in_switch{WEFT_PROTOCOL("switch"), {30, 5, 10}, 0.6, 1};

  double fabric_share = declare(&fabric_share, "library.fabric_share", 0.95, kEfficiencyRange,
                                "The share of a NIC's rate that a call reaches.");
  BitsPerSecond copy_rate =
      declare(&copy_rate, "library.copy_rate", BitsPerSecond(8'000'000'000'000),
              {BitsPerSecond(8'000'000'000), BitsPerSecond(8'000'000'000'000'000)},
              "At which a call copies the GPU's own part.");
  bool switch_reduces =
      declare(&switch_reduces, "library.switch_reduces", false, kTruth, "A rack's switch can add.");
  bool tries_all =
      declare(&tries_all, "library.auto", false, kTruth,
              "Each call takes the fastest algorithm that Weft knows, not the library's.");

  /// Those in which an algorithm of this manner runs.
  [[nodiscard]] std::vector<const Protocol*> protocols(Manner manner) const;
};

#undef WEFT_PROTOCOL

/// The hardware of an idle machine.
struct Wires {
  double rack_rate = 0;  ///< Of one GPU, in bytes a picosecond.
  double fabric_rate = 0;
  Picoseconds rack_latency;
  Picoseconds fabric_latency;
  Picoseconds rail_latency;  ///< Where a message keeps to its rail, as all but direct ones do.
};

/// What an algorithm's rounds ask of the busiest GPU.
struct Demand {
  struct OfRound {
    double in_rack = 0;
    double between_racks = 0;
  };

  Demand(const Algorithm& algorithm, Bytes size, std::uint32_t gpus_per_rack);

  /// On an idle machine whose fabric does not block, in picoseconds.
  [[nodiscard]] double time(const Library& library, const Protocol& protocol,
                            const Wires& wires) const;

  Manner manner;
  std::vector<OfRound> rounds;
  double rack_hops = 0;
  double fabric_hops = 0;
  double own_part = 0;
};

/// How a library carries out one call.
struct Tuned {
  AlgorithmPointer algorithm;
  std::string_view name;  ///< Empty if the library had no choice.
  Protocol protocol;
  double fabric_share = 1;
  Picoseconds copying;
  Picoseconds estimate;
};

/// Of the algorithms among which the library picks. `shape` is the GPUs in a rack, by the racks.
std::vector<std::string_view> candidates(const Library& library, Collective collective,
                                         const torus::Shape& shape);

/// Picks what is fastest on the idle machine, and remembers it. The library outlives it.
class Tuner {
 public:
  Tuner(const Library& library, Wires wires) : library_(library), wires_(wires) {}

  const Tuned& choose(Collective collective, Bytes size, const torus::Shape& shape);
  /// Only its protocol.
  const Tuned& choose(const AlgorithmPointer& algorithm, Bytes size, std::uint32_t gpus_per_rack);

 private:
  const Library& library_;
  Wires wires_;
  std::map<std::tuple<std::string_view, Collective, std::uint32_t, std::uint32_t>, AlgorithmPointer>
      algorithms_;
  std::map<std::tuple<AlgorithmPointer, Bytes, std::uint32_t>, Tuned> protocols_;
  std::map<std::tuple<Collective, Bytes, std::uint32_t, std::uint32_t>, Tuned> choices_;
};

/// The largest equal parts into which racks divide these GPUs, by the number of parts.
torus::Shape shape_in_racks(std::span<const std::uint32_t> gpus, std::uint32_t gpus_per_rack);

/// What a rank sends for each byte of a collective's size, by nccl-tests' rules.
double bus_factor(Collective collective, std::uint32_t ranks);

}  // namespace weft::collective
