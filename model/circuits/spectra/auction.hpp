// The auction that starts each round. A bid sees only the bids that the hardware's pipeline has
// finished, so each keeps the cycle in which it starts.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <limits>
#include <vector>

#include "model/circuits/spectra.hpp"
#include "model/circuits/spectra/lanes.hpp"
#include "model/circuits/spectra/matching.hpp"
#include "model/circuits/spectra/weights.hpp"

namespace weft::ocs::matching {

/// Of the lanes in `lanes`, which is not empty, the one whose XOR with `row` is least.
constexpr unsigned nearest_by_xor(Mask lanes, unsigned row) {
  constexpr std::array<Mask, 6> kWithBit{0xaaaa'aaaa'aaaa'aaaa, 0xcccc'cccc'cccc'cccc,
                                         0xf0f0'f0f0'f0f0'f0f0, 0xff00'ff00'ff00'ff00,
                                         0xffff'0000'ffff'0000, 0xffff'ffff'0000'0000};
  for (unsigned bit = kWithBit.size(); (lanes & (lanes - 1)) != 0 && bit-- > 0;) {
    const Mask agree = lanes & ((row >> bit & 1U) != 0 ? kWithBit[bit] : ~kWithBit[bit]);
    lanes = agree != 0 ? agree : lanes;
  }
  return std::countr_zero(lanes);
}

template <typename Label>
class Auction {
 public:
  Auction(const Weights<Label>& weights, unsigned demand_bits, std::vector<Columns<Label>>& columns,
          Matching<Label>& matching)
      : weights_(weights),
        columns_(columns),
        matching_(matching),
        most_offset_((Label{2} << demand_bits) - 1),
        offsets_(weights.ports()),
        bids_(2 * weights.ports() + kOpenBeyondRows) {}

  /// Starts the matching anew, and leaves prices at which no matched row has a better column.
  template <typename Scanner>
  void hold(SpectraWork& work) {
    matching_.clear();
    drop_stray_prices();
    const unsigned ports = weights_.ports();
    for (unsigned row = 0; row < ports; ++row) {
      bids_[row] = {.start = row, .row = row};
    }
    queued_ = ports;
    for (std::size_t placed = 0, acted = 0; acted < queued_;) {
      // A loser's bid starts too late to miss any bid that acts here for want of a queue.
      if (placed == queued_ ||
          bids_[acted].start + kBidToSeen <= bids_[placed].start + kBidToGaps) {
        act(bids_[acted++]);
      } else {
        place<Scanner>(bids_[placed++]);
      }
    }
    work.scans += queued_;
    work.cycles += Cycles(bids_[queued_ - 1].start + kBidToEnd + 1);
  }

  [[nodiscard]] Label offset_of(unsigned row) const { return offsets_[row]; }

 private:
  // The contract's delays, in cycles.
  static constexpr unsigned kBidToGaps = 2;
  static constexpr unsigned kBidToSeen = 17;
  static constexpr unsigned kBidToNextBid = 20;
  static constexpr unsigned kBidToEnd = 21;
  static constexpr unsigned kOpenBeyondRows = 46;

  struct Bid {
    unsigned start = 0;
    unsigned row = 0;
    unsigned column = 0;
  };

  void drop_stray_prices() {
    const Label most = most_offset_;
    for (Columns<Label>& block : columns_) {
      for (Label& price : block.price) {
        price = price > most || price < -most - 1 ? 0 : price;
      }
    }
  }

  template <typename Scanner>
  void place(Bid& bid) {
    const unsigned blocks = weights_.blocks();
    const Lanes<Label>* const weights = weights_.data() + bid.row * blocks;
    Label least = std::numeric_limits<Label>::max();
    for (unsigned block = 0; block < blocks; ++block) {
      least = std::min(least, Scanner::least_gap(columns_[block].price, weights[block]));
    }

    // A rank is the column XOR the row, and beyond all of those if the column is matched.
    unsigned best_rank = std::numeric_limits<unsigned>::max();
    Label offset = most_offset_;
    unsigned equals = 0;
    for (unsigned block = 0; block < blocks; ++block) {
      const Gaps<Label> gaps = Scanner::gaps_from(columns_[block].price, weights[block], least);
      offset = std::min(offset, gaps.next);
      if (gaps.least != 0) {
        const Mask free = gaps.least & ~matching_.matched[block];
        const unsigned column =
            block * kLanes + nearest_by_xor(free != 0 ? free : gaps.least, bid.row);
        best_rank = std::min(best_rank, (column ^ bid.row) + (free != 0 ? 0 : kMostPorts));
        equals += (gaps.least & (gaps.least - 1)) != 0 ? 2 : 1;
      }
    }
    bid.column = (best_rank % kMostPorts) ^ bid.row;
    offsets_[bid.row] = equals > 1 ? std::min(offset, least) : offset;
  }

  void act(const Bid& bid) {
    const Label weight = weights_.at(bid.row, bid.column);
    const Label amount = offsets_[bid.row] + weight;
    Label& price = columns_[bid.column / kLanes].price[bid.column % kLanes];
    unsigned loser = bid.row;
    if (amount >= price) {
      price = amount;
      const bool was_free = !matching_.is_matched(bid.column);
      loser = static_cast<unsigned>(matching_.partners[bid.column].row);
      matching_.join(bid.row, bid.column, weight);
      if (was_free) {
        return;
      }
      matching_.column_of[loser] = kNoOutput;
    }
    if (bid.start < weights_.ports() + kOpenBeyondRows) {
      const unsigned start = std::max(bid.start + kBidToNextBid, bids_[queued_ - 1].start + 1);
      bids_[queued_++] = {.start = start, .row = loser};
    }
  }

  const Weights<Label>& weights_;
  std::vector<Columns<Label>>& columns_;
  Matching<Label>& matching_;
  Label most_offset_;
  std::vector<Label> offsets_;
  /// In order. There is one for each row, and at most one more for each cycle that it is open.
  std::vector<Bid> bids_;
  std::size_t queued_ = 0;
};

}  // namespace weft::ocs::matching
