// The settings of `weft replay`. Those of its pod are the collective's.

#include <cmath>

#include "sw/cli/bindings.hpp"
#include "sw/cli/setting_list.hpp"
#include "sw/cli/torus_settings.hpp"

namespace weft::cli {
namespace {

constexpr std::array kReplay{Command::kReplay};

Kind<workloads::FlopsPerSecond> teraflops() {
  using workloads::FlopsPerSecond;
  static constexpr double kTera = 1e12;
  const auto in_tera = [](FlopsPerSecond rate) {
    return static_cast<double>(rate.value()) / kTera;
  };
  const Kind<double> number =
      real({in_tera(workloads::kPeakRange.min), in_tera(workloads::kPeakRange.max)});
  return {number.allowed,
          [=](std::string_view what, std::string_view text) {
            return FlopsPerSecond(std::llround(number.parse(what, text) * kTera));
          },
          in_tera};
}

}  // namespace

void add_replay(SettingList& list) {
  list.insert(
      list.end(),
      {{"traces", kReplay, "The Chakra traces, a file for each rank.",
        stored(field(&Scenario::traces), file_name("a folder, FOLDER/NAME, or one file")), "none"},
       {"gpus", kReplay, "The GPUs in the pod. Each repeats a trace of one rank.",
        stored(field(&Scenario::gpus), count<std::uint32_t>({1, workloads::kMaxRanks})),
        "one for each file"},
       {"compute", kReplay,
        "Which compute nodes take turns: those of one stream, or all on a GPU and all on its host.",
        stored(field(&Scenario::turns), choice<replay::Turns>(replay::kTurnsNames))},
       {"shape", kReplay, "How the ranks are laid out, for collectives that have involved_dim.",
        stored(field(&Scenario::rank_shape), shape_kind()), "none"},
       {"gpu.tflops", kReplay, "A GPU's peak in TFLOP/s, for nodes that have no duration.",
        stored(field(&Scenario::gpu, &workloads::Gpu::peak), teraflops())},
       {"gpu.memory_rate", kReplay, "At which those nodes move their bytes.",
        stored(field(&Scenario::gpu, &workloads::Gpu::memory_rate),
               quantity(workloads::kMemoryRateRange))}});
  borrow(list, Command::kCollective, kReplay,
         {{"seed"}, {"config"}, {"mmu."}, {"tables."}, {"pod."}, {"check."}});
}

}  // namespace weft::cli
