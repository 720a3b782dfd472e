#include <fmt/format.h>

#include <algorithm>

#include "sw/repro/claim.hpp"

namespace weft::repro {
namespace {

std::string alltoall(unsigned gpus, std::string_view size) {
  return fmt::format("collective alltoall --gpus {} --size {}", gpus, size);
}

double worst_slowdown(Lab& lab) {
  double worst = 0;
  for (const unsigned gpus : {8, 16, 32, 64}) {
    worst = std::max(worst, lab.number(alltoall(gpus, "1MiB"), "/slowdown"));
  }
  return worst;
}

double gain_of_a_large_l2(Lab& lab) {
  const auto time = [&](unsigned entries) {
    return lab.number(fmt::format("{} --set mmu.l2_entries={}",
                                  alltoall(32, lab.full() ? "1GiB" : "16MiB"), entries),
                      "/time_ns");
  };
  const double small = time(32);
  return small / time(32768);
}

}  // namespace

Paper translation_paper() {
  // The paper's "about 1.0" and "no gain" have no digits to compare, so the bound is ours.
  constexpr Published kNoEffect{1, 0.95, 1.05, "within 0.05"};
  return {"translation",
          "Analyzing Reverse Address Translation Overheads in Multi-GPU Scale-Up Pods",
          {{"small", "The worst slowdown of a 1 MiB All-to-All on 8 to 64 GPUs", factor(1.4),
            worst_slowdown},
           {"medium", "The slowdown at 16 MiB on 16 GPUs", factor(1.1),
            [](Lab& lab) { return lab.number(alltoall(16, "16MiB"), "/slowdown"); }},
           {"large", "The slowdown of a large All-to-All", kNoEffect,
            [](Lab& lab) {
              return lab.number(alltoall(16, lab.full() ? "4GiB" : "64MiB"), "/slowdown");
            }},
           {"share", "Translation's share of a round trip at 1 MiB, in %", about(30),
            [](Lab& lab) { return 100 * lab.number(alltoall(16, "1MiB"), "/translation_share"); }},
           {"l2", "The speed-up from 32,768 L2 entries over 32, on 32 GPUs", kNoEffect,
            gain_of_a_large_l2}}};
}

}  // namespace weft::repro
