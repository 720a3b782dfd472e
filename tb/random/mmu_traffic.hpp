// Random requests, back-pressure and table replies for a Link MMU.
#pragma once

#include <bitset>
#include <cstdint>
#include <queue>
#include <vector>

#include "model/mmu/config.hpp"
#include "tb/random/mmu_scoreboard.hpp"

namespace weft::tb {

/// The addresses and sources that traffic is using, which are those worth changing and warming.
class WorkingSet {
 public:
  WorkingSet(Rng& rng, const mmu::Config& config);

  /// Changes the locality. Some addresses stay, so that entries that should be gone are sought.
  void shift(Rng& rng);
  /// Takes all locality away until the next `shift`.
  void scatter() { spread_bits_ = 41; }

  [[nodiscard]] const std::vector<std::uint16_t>& sources() const { return sources_; }
  /// Chooses the address and the source.
  [[nodiscard]] mmu::Request draw(Rng& rng) const;

 private:
  struct Spot {
    std::uint64_t address;
    std::uint16_t source;
  };

  unsigned npa_bits_;
  std::vector<std::uint16_t> sources_;
  std::vector<Spot> spots_;
  unsigned spread_bits_ = 0;
  unsigned any_source_percent_ = 0;
};

/// Drives the stations, and tells the scoreboard of their transfers.
class StationTraffic {
 public:
  StationTraffic(std::uint64_t seed, const mmu::Config& config, const WorkingSet& working_set,
                 MmuScoreboard& scoreboard);

  void new_phase();
  /// Offers nothing new, and takes every response, until the next phase.
  void wind_down();

  [[nodiscard]] bool offering() const { return offered_ != 0; }
  [[nodiscard]] std::uint64_t responses() const { return responses_; }

  void drive(Cycle now, const mmu::Outputs& block, mmu::Inputs& inputs);

 private:
  mmu::StationMask random_stations(unsigned sparseness);
  mmu::Request new_request(unsigned station, const mmu::Request& previous);

  Rng rng_;
  const WorkingSet& working_set_;
  MmuScoreboard& scoreboard_;
  mmu::StationMask stations_;
  std::vector<std::bitset<mmu::kTags>> tags_in_use_;
  std::vector<unsigned> tag_counts_;
  mmu::StationMask offered_ = 0;
  std::uint64_t responses_ = 0;

  mmu::StationMask active_ = 0;
  unsigned request_sparseness_ = 0;
  unsigned ready_sparseness_ = 0;
  unsigned repeat_percent_ = 0;
  unsigned stream_step_ = 0;  ///< What a repeated request adds to its address.
  unsigned translate_only_percent_ = 0;
  unsigned stall_bits_ = 0;
  mmu::StationMask stalled_ = 0;
  Cycle stall_ends_;
};

/// The memory behind the table port. It answers late and in any order. The beats of its bursts
/// interleave, end early and fail.
class TableResponder {
 public:
  TableResponder(std::uint64_t seed, const RandomTables& tables, MmuScoreboard& scoreboard)
      : rng_(seed), tables_(tables), scoreboard_(scoreboard) {}

  void new_phase();
  /// Until the next phase, replies are held back and released together every `cycles` cycles. That
  /// fills the walkers, and then the result queue.
  void reply_in_batches(unsigned cycles) { batch_cycles_ = cycles; }
  /// Replies promptly until the next phase, so that few cycles are spent waiting.
  void wind_down();

  [[nodiscard]] std::uint64_t reads() const { return reads_; }

  void drive(Cycle now, const mmu::Outputs& block, mmu::Inputs& inputs);

 private:
  struct Reply {
    Cycle due;
    mmu::TableReply reply;
    bool ends_read;

    friend bool operator<(const Reply& a, const Reply& b) {
      return a.due != b.due ? a.due > b.due : a.reply.id > b.reply.id;
    }
  };

  void queue_beats(Cycle due, const mmu::TableRead& read);

  Rng rng_;
  const RandomTables& tables_;
  MmuScoreboard& scoreboard_;
  std::priority_queue<Reply> replies_;
  bool offered_ = false;
  bool offer_ends_read_ = false;
  std::uint64_t reads_ = 0;

  unsigned ready_percent_ = 100;
  unsigned least_latency_ = 1;
  unsigned latency_spread_ = 1;
  unsigned batch_cycles_ = 1;
  unsigned beat_spread_ = 1;
  unsigned early_end_percent_ = 0;
  unsigned later_error_percent_ = 0;
};

}  // namespace weft::tb
