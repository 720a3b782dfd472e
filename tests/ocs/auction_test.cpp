// One auction of software SPECTRA on its own, from any prices.
#include "model/circuits/spectra/auction.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <vector>

#include "tests/ocs/problems.hpp"

namespace weft::ocs_test {
namespace {

using ocs::matching::kLanes;

/// With entries of 8 bits, all of them forbidden at first.
struct Market {
  static constexpr int kLimit = 511;

  explicit Market(unsigned ports) : weights(ports, 8), columns(weights.blocks()), matching(ports) {}

  /// Returns the cycle in which its last bid starts.
  std::uint64_t hold() {
    work = {};
    auction.hold<ocs::matching::PortableScanner>(work);
    return work.cycles.value() - 22;
  }
  int& price(unsigned column) { return columns[column / kLanes].price[column % kLanes]; }
  void allow_diagonal(unsigned first) {
    for (unsigned row = first; row < weights.ports(); ++row) {
      weights.at(row, row) = 0;
    }
  }

  ocs::matching::Weights<int> weights;
  std::vector<ocs::matching::Columns<int>> columns;
  ocs::matching::Matching<int> matching;
  ocs::matching::Auction<int> auction{weights, 8, columns, matching};
  ocs::SpectraWork work;
};

TEST(OcsAuction, ARowWithOneColumnBidsTheLimit) {
  Market market(1);
  market.weights.at(0, 0) = 255;
  market.hold();
  EXPECT_EQ(market.price(0), Market::kLimit + 255);
}

// Row 0 takes column 0, for the price of column 1, which no bid then changes.
TEST(OcsAuction, APriceOutOfRangeBecomesZero) {
  for (const auto& [before, after] : {std::pair{511, 511}, {512, 0}, {-512, -512}, {-513, 0}}) {
    Market market(2);
    market.allow_diagonal(0);
    market.weights.at(0, 1) = 0;
    market.price(0) = -512;
    market.price(1) = before;
    market.hold();
    EXPECT_EQ(market.auction.offset_of(0), after);
  }
}

TEST(OcsAuction, ABidSeesThoseThatStartedFifteenCyclesBefore) {
  for (const unsigned rival : {14, 15}) {
    Market market(16);
    market.allow_diagonal(0);
    market.weights.at(rival, 0) = 1;
    EXPECT_EQ(market.hold(), rival == 14 ? 34 : 15);
  }
}

// Three rows want two columns, and one of them bids in cycles 22, 42, 62 and so on.
TEST(OcsAuction, ALoserJoinsTheQueueUntil46CyclesAfterTheRows) {
  for (const unsigned ports : {16, 17}) {
    Market market(ports);
    market.allow_diagonal(2);
    for (unsigned row = 0; row < 3; ++row) {
      market.weights.at(row, 0) = market.weights.at(row, 1) = 9;
    }
    EXPECT_EQ(market.hold(), ports == 16 ? 62 : 82);
    EXPECT_EQ(std::ranges::count(market.matching.column_of, ocs::kNoOutput), 1);
  }
}

TEST(OcsAuction, ALoserWaitsBehindEveryRow) {
  Market market(40);
  market.allow_diagonal(0);
  market.weights.at(1, 0) = 1;
  EXPECT_EQ(market.hold(), 40);
}

TEST(OcsAuction, TiesGoByXorAcrossBlocksOfLanes) {
  for (const auto& [row, column] : {std::pair{5U, 70U}, {100U, 70U}, {131U, 140U}, {200U, 140U}}) {
    Market market(201);
    market.allow_diagonal(0);
    for (const unsigned open : {row, 70U, 140U}) {
      market.weights.at(open, open) = market.weights.forbidden();
      market.weights.at(open, row) = open == row ? market.weights.forbidden() : 0;
    }
    market.weights.at(row, 70) = market.weights.at(row, 140) = 3;
    market.hold();
    EXPECT_EQ(market.matching.column_of[row], column);
  }
}

// The phases are exact only from such a start.
TEST(OcsAuction, FromAnyPricesNoMatchedRowWouldRatherHaveAnotherColumn) {
  tb::Rng rng(1);
  unsigned unfinished = 0;
  for (unsigned trial = 0; trial < 600; ++trial) {
    const unsigned ports = rng.magnitude(7);
    const Matrix<Units> demand = tb::random_matrix(rng, rng.among(tb::kMatrixKinds), ports, 8);
    const unsigned allowed_percent = rng.one_of({5U, 50U, 100U});
    const int spread = rng.one_of({0, 3, 512, 2000});
    Market market(ports);
    for (unsigned row = 0; row < ports; ++row) {
      market.price(row) = static_cast<int>(rng.below(2 * spread + 1)) - spread;
      for (unsigned column = 0; column < ports; ++column) {
        if (column == row || rng.percent(allowed_percent)) {
          market.weights.at(row, column) = static_cast<int>(demand.at(row, column).value());
        }
      }
    }
    market.hold();
    const Permutation& column_of = market.matching.column_of;
    unfinished += std::ranges::count(column_of, ocs::kNoOutput) != 0 ? 1 : 0;
    for (unsigned row = 0; row < ports; ++row) {
      const auto gap = [&](unsigned column) {
        return market.price(column) - market.weights.at(row, column);
      };
      for (unsigned other = 0; other < ports && column_of[row] != ocs::kNoOutput; ++other) {
        ASSERT_LE(gap(column_of[row]), gap(other)) << "trial " << trial;
        ASSERT_EQ(column_of[other] == column_of[row], other == row) << "trial " << trial;
      }
    }
  }
  EXPECT_GT(unfinished, 50);
}

}  // namespace
}  // namespace weft::ocs_test
