// The hardware's maximum-weight matcher. Its search follows the contract cycle by cycle, because
// the order of scans decides ties.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <bitset>
#include <cstdint>
#include <utility>
#include <vector>

#include "model/circuits/problem.hpp"
#include "model/circuits/spectra.hpp"
#include "model/circuits/spectra/auction.hpp"
#include "model/circuits/spectra/lanes.hpp"
#include "model/circuits/spectra/matching.hpp"
#include "model/circuits/spectra/weights.hpp"

namespace weft::ocs::matching {

/// Keeps prices and the level from one round to the next.
template <typename Label>
class Matcher {
 public:
  Matcher(Weights<Label>& weights, const SpectraSettings& settings, SpectraWork& work)
      : weights_(weights),
        settings_(settings),
        work_(work),
        columns_(weights.blocks()),
        matching_(weights.ports()),
        auction_(weights, settings.demand_bits, columns_, matching_) {}

  /// The heaviest permutation of allowed entries, of which there must be one.
  template <typename Scanner>
  Permutation match() {
    auction_.template hold<Scanner>(work_);
    list_free_lines();
    while (!free_rows_.empty()) {
      // With one block known at compile time, the masks stay in registers.
      const std::uint64_t last_scan =
          weights_.blocks() == 1 ? search<Scanner, 1>() : search<Scanner, kMostBlocks>();
      reprice();
      augment(last_scan + kScanToClaim);
      ++work_.phases;
    }
    return matching_.column_of;
  }

 private:
  // The contract's delays, in cycles.
  static constexpr unsigned kScanToAct = 5;
  static constexpr unsigned kScanToDirty = 7;
  static constexpr unsigned kActToNear = 3;
  static constexpr unsigned kScanToClaim = 9;
  static constexpr unsigned kClaimToStep = 8;
  static constexpr unsigned kClaimsToEnd = 6;

  struct Choice {
    unsigned column;
    unsigned near;  ///< How many dirty columns are near. Exact up to 2.
  };

  void list_free_lines() {
    for (unsigned line = 0; line < weights_.ports(); ++line) {
      if (matching_.column_of[line] == kNoOutput) {
        free_rows_.push_back(line);
      }
      if (!matching_.is_matched(line)) {
        free_columns_.push_back(line);
      }
    }
  }

  /// `dirty` is not empty.
  static Choice choose(const Mask* dirty, const Mask* near, unsigned blocks) {
    unsigned count = 0;
    for (unsigned block = 0; block < blocks; ++block) {
      const Mask both = dirty[block] & near[block];
      count += unsigned{both != 0} + unsigned{(both & (both - 1)) != 0};
    }
    const Mask any = -Mask{count == 0};
    unsigned block = 0;
    while (block + 1 < blocks && (dirty[block] & (near[block] | any)) == 0) {
      ++block;
    }
    return {block * kLanes + std::countr_zero(dirty[block] & (near[block] | any)), count};
  }

  /// Returns the cycle in which its last scan starts.
  template <typename Scanner, unsigned kBlocks>
  std::uint64_t search() {
    const unsigned blocks = kBlocks == 1 ? 1 : weights_.blocks();
    const Lanes<Label>* const weights = weights_.data();
    Columns<Label>* const columns = columns_.data();
    const Scan<Label> no_scan{static_cast<Label>(weights_.empty_row()), 0};
    const int top_level = static_cast<int>(2 * settings_.demand_bits);
    const std::uint64_t free = free_rows_.size();

    // Rings, by the cycle in which an element is used.
    std::array<Scan<Label>, 8> acting;
    std::array<std::array<Mask, kBlocks>, 4> near{};
    std::array<Mask, kBlocks> dirty{};
    std::array<Mask, kBlocks> about_to_be{};
    acting.fill(no_scan);
    for (Columns<Label>& block : columns_) {
      block.label.fill(weights_.unreached());
    }

    int level = level_;
    int earlier_level = level;
    std::uint64_t scans = free;
    std::uint64_t last_scan = free - 1;
    Mask any_dirty = 0;
    for (std::uint64_t now = 0; any_dirty != 0 || now < last_scan + kScanToDirty; ++now) {
      const bool rescans = now >= free && any_dirty != 0;
      const Choice choice =
          rescans ? choose(dirty.data(), near[now % near.size()].data(), blocks) : Choice{};

      const Scan<Label> scan = acting[now % acting.size()];
      const auto window =
          static_cast<Label>(Label{1} << (std::exchange(earlier_level, level) >> 1));
      any_dirty = 0;
      for (unsigned block = 0; block < blocks; ++block) {
        const Scanned scanned =
            Scanner::act(columns[block], weights[scan.row * blocks + block], scan, window);
        const Mask chosen = Mask{rescans && choice.column / kLanes == block}
                            << (choice.column % kLanes);
        near[(now + kActToNear) % near.size()][block] = scanned.near;
        dirty[block] = (dirty[block] | about_to_be[block]) & ~chosen;
        about_to_be[block] = scanned.improved & matching_.matched[block] & ~chosen;
        any_dirty |= dirty[block];
      }

      Scan<Label>& started = acting[(now + kScanToAct) % acting.size()];
      if (rescans) {
        const auto partner = matching_.partners[choice.column];
        started = {partner.row, label_of(choice.column) - partner.weight};
        level = std::clamp(level + int{choice.near == 0} - int{choice.near >= 2}, 0, top_level);
        last_scan = now;
        ++scans;
      } else if (now < free) {
        started = {static_cast<Label>(free_rows_[now]), auction_.offset_of(free_rows_[now])};
      } else {
        started = no_scan;
      }
    }
    level_ = level;
    work_.scans += scans;
    return last_scan;
  }

  void reprice() {
    const Label unreached = weights_.unreached();
    for (Columns<Label>& block : columns_) {
      for (unsigned lane = 0; lane < kLanes; ++lane) {
        const Label label = block.label[lane];
        block.price[lane] = label == unreached ? 0 : label;
      }
    }
  }

  /// Also counts the phase's cycles.
  void augment(std::uint64_t first_claim) {
    const Permutation& column_of = matching_.column_of;
    std::bitset<kMostPorts> claimed;
    std::uint64_t claim = first_claim;
    std::uint64_t after_steps = 0;
    winners_.clear();
    for (const unsigned column : free_columns_) {
      unsigned steps = 1;
      unsigned row = parent_of(column);
      for (; column_of[row] != kNoOutput; row = parent_of(column_of[row])) {
        ++steps;
      }
      if (!claimed[row]) {
        claimed[row] = true;
        winners_.push_back(column);
        after_steps = std::max(after_steps, claim + kClaimToStep) + steps;
        work_.steps += steps;
      }
      ++claim;
    }
    work_.cycles += Cycles(std::max(claim + kClaimsToEnd, after_steps) + 1);

    for (const unsigned winner : winners_) {
      for (auto column = static_cast<std::int16_t>(winner); column != kNoOutput;) {
        const unsigned row = parent_of(column);
        column = matching_.join(row, column, weights_.at(row, column));
      }
    }
    std::erase_if(free_rows_, [&](unsigned row) { return claimed[row]; });
    std::erase_if(free_columns_, [&](unsigned column) { return matching_.is_matched(column); });
  }

  [[nodiscard]] Label label_of(unsigned column) const {
    return columns_[column / kLanes].label[column % kLanes];
  }
  [[nodiscard]] unsigned parent_of(unsigned column) const {
    return static_cast<unsigned>(columns_[column / kLanes].parent[column % kLanes]);
  }

  Weights<Label>& weights_;
  const SpectraSettings& settings_;
  SpectraWork& work_;
  std::vector<Columns<Label>> columns_;
  Matching<Label> matching_;
  Auction<Label> auction_;
  int level_ = 0;
  std::vector<unsigned> free_rows_;
  std::vector<unsigned> free_columns_;
  std::vector<unsigned> winners_;
};

}  // namespace weft::ocs::matching
