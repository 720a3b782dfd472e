// Fetches a collective's translations before its first store.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "model/collective/layout.hpp"
#include "model/transport/store/network.hpp"
#include "sw/driver/mmu_driver.hpp"
#include "sw/experiments/collective.hpp"

namespace weft::experiments {

/// The first `warm_pages` pages of every message in a rack, each once, for the stations at which it
/// arrives. All messages' first pages come before their second pages, and so on.
class WarmUpPlan {
 public:
  WarmUpPlan(const collective::Program& program, const collective::Layout& layout, Bytes page_size,
             std::uint32_t first_pages, std::uint32_t gpus_per_rack, const store::Network& network);

  /// Of the GPUs that store to a page, the one whose rotation reaches it first asks for it.
  void pretranslate(store::Network& network) const;

  /// Gives each GPU's driver one command in turn, until all are queued or it is `too_late`.
  void prefetch(std::span<driver::MmuDriver> drivers, const std::function<bool()>& too_late) const;

 private:
  struct Page {
    std::uint32_t ordinal;   ///< In its message.
    std::uint32_t distance;  ///< From the sender to the receiver, in ranks upwards.
    NetworkAddress address;
    collective::Way way;
    mmu::StationMask stations;
  };

  std::vector<std::vector<Page>> pages_;  ///< Of each receiver, by ordinal, stations and address.
};

}  // namespace weft::experiments
