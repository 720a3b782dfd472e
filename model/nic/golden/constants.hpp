// The protocols' constants, as they stood at the last `apply`.
#pragma once

#include <array>

#include "model/nic/golden/fixed_point.hpp"
#include "model/nic/golden/register_words.hpp"

namespace weft::nic::golden {

/// Named as in docs/blocks/nic-arithmetic.md. Every window among them is in 2^-20 packet.
struct Constants {
  struct Phase {
    Word gap, iteration_share, bytes_decay, gap_decay;
  };
  struct Window {
    Word initial, threshold, minimum, maximum, idle_time;
    bool restart;
  };
  struct Cubic {
    Word keep, friendly;
    int scale;
    bool fast_convergence;
  };
  struct Dctcp {
    Word gain;
    bool grows_in_recovery;
  };
  struct Swift {
    Word target, increase, minimum, beta, keep;
  };
  struct Dcqcn {
    Word gain, threshold, decay, alpha_frequency, timer_frequency, bytes;
    Word increase, hyper_increase, minimum, maximum;
    bool alpha_first, always_sets_target;
  };
  struct Homa {
    Word window;
    std::array<std::uint32_t, reg::homa_level_cutoff::kCount> cutoffs;
  };
  struct Mlcc {
    Word reference, patience, least_window, cut_depth;
    Word frequency, increase_shift, holdoff, least_increase, most_increase;
  };

  Constants() = default;
  explicit Constants(const RegisterWords& words);

  Word credit = 0;
  Word reno_keep = 0;
  Phase phase{};
  Window window{};
  Cubic cubic{};
  Dctcp dctcp{};
  Swift swift{};
  Dcqcn dcqcn{};
  Homa homa{};
  Mlcc mlcc{};
};

}  // namespace weft::nic::golden
