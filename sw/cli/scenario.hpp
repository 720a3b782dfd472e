// Everything that a command can be told.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/core/tracked.hpp"
#include "model/workload/gpu.hpp"
#include "sw/cli/checkpoint_scenario.hpp"
#include "sw/cli/ocs_scenario.hpp"
#include "sw/cli/torus_scenario.hpp"
#include "sw/experiments/cluster.hpp"
#include "sw/experiments/collective.hpp"
#include "sw/experiments/decode.hpp"
#include "sw/experiments/mlcc.hpp"
#include "sw/experiments/pace.hpp"
#include "sw/experiments/replay.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::cli {

enum class Command : std::uint8_t {
  kTranslate,
  kCollective,
  kPace,
  kMlcc,
  kOcs,
  kCheckpoint,
  kPod,
  kReplay,
  kTrain,
  kDecode
};

inline constexpr std::array<std::string_view, 10> kCommandNames{
    "translate",  "collective", "pace",   "mlcc",  "ocs",
    "checkpoint", "pod",        "replay", "train", "decode"};

struct MachineScenario {
  std::optional<std::string> name;
  std::uint32_t rack_gpus = declare(&rack_gpus, "rack.gpus", 8, workload::kGpusRange,
                                    "The GPUs that a machine's rack has room for.");
  std::optional<BitsPerSecond> rack_rate = declare(
      &rack_rate, "rack.rate", {}, {BitsPerSecond(100'000'000'000), store::kLinkRateRange.max},
      "Of all a GPU's stations, in each direction.", "pod.link_rate for each");
  collective::Library library;
  Tracked<std::optional<std::uint32_t>> pool =
      declare(&pool, "buffers.pool", {}, {2, 1U << 20U},
              "A group's collectives take turns in so many buffers.", "one for each");
  /// The means against measured runs.
  std::optional<double> collective_error;
  std::optional<double> step_error;
};

/// An optional that is empty is for the run to decide. A run writes in what it decided,
/// so that its scenario repeats it.
struct Scenario {
  Command command = Command::kCollective;
  std::string config = "paper";
  Tracked<std::string> encoding = std::string(formats::kDefaultEncoding);
  Tracked<std::uint64_t> seed = 1;
  /// Use `fabric()`. `translate` takes the block's sizes, the clock, the table latency and the mode
  /// from here too.
  Tracked<experiments::CollectiveSettings> run;

  Bytes size = experiments::CollectiveSettings().size;
  std::string program;
  std::optional<std::uint32_t> gpus;
  std::optional<Algorithm> algorithm;
  Tracked<std::optional<experiments::Check>> check;
  std::optional<std::string> matrix;
  std::optional<std::string> msccl_out;
  TorusScenario torus;

  /// `replay` and `pod` take these too, but a pod has its own GPUs.
  std::optional<Fidelity> fidelity;
  std::optional<std::uint32_t> gpus_per_rack;
  std::optional<std::uint32_t> failed_links;
  std::optional<std::string> zoom;
  std::string fall_back;         ///< Found by the run: why it took flows unasked, if it did.
  bool is_past_packets = false;  ///< And that was not only to be quick.

  /// `replay` takes the GPUs, the check and the pod from the above too.
  std::string traces;
  workload::Turns turns = workload::Turns::kStreams;
  Tracked<std::optional<torus::Shape>> rank_shape;
  workload::Gpu gpu;

  MachineScenario machine;
  std::string model;
  workload::Layout layout;
  std::optional<std::string> routing;
  bool search = false;
  std::optional<std::string> chakra_out;
  experiments::DecodeSettings decode;

  std::string requests;
  std::string memory;
  SystemAddress root;
  std::optional<mmu::PageSize> merge_size;

  /// `pace` takes the block's sizes and the clock from here too.
  experiments::MlccSettings mlcc;
  bool compare = false;  ///< Also of `collective` and `ocs`.

  std::string flows;
  experiments::PaceSettings pace;

  OcsScenario ocs;
  CheckpointScenario checkpoint;

  /// `pod` takes its blocks and networks from `run`, `mlcc` and `ocs`.
  experiments::ClusterSettings cluster;

  /// The names of the settings that the user gave, in the list's order.
  std::vector<std::string> given;
  /// Applies again those of them whose defaults follow from other settings.
  std::function<void(Scenario&)> apply_derived;

  /// Reads all that stores in a rack or a torus depend on.
  [[nodiscard]] experiments::CollectiveSettings fabric() const {
    experiments::CollectiveSettings settings = *run;
    settings.size = size;
    settings.seed = *seed;
    if (machine.rack_rate) {
      settings.pod.link_rate = BitsPerSecond(machine.rack_rate->value() / settings.mmu.stations);
    }
    return settings;
  }

  [[nodiscard]] bool was_given(std::string_view setting) const {
    return std::ranges::find(given, setting) != given.end();
  }
};

inline constexpr std::uint32_t kDefaultGpus = 16;

}  // namespace weft::cli
