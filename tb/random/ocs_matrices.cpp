#include "tb/random/ocs_matrices.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace weft::tb {
namespace {

using ocs::Units;

class Painter {
 public:
  Painter(Rng& rng, unsigned ports, unsigned bits)
      : rng_(rng),
        ports_(ports),
        largest_((1U << bits) - 1),
        scale_(largest_ >> (rng.percent(60) ? 0 : rng.below(bits))),
        matrix_(ports) {}

  ocs::Matrix<Units> paint(MatrixKind kind) && {
    switch (kind) {
      case MatrixKind::kDense:
        fill([&](unsigned, unsigned) { return value(); });
        break;
      case MatrixKind::kSparse:
        fill([&, per_line = rng_.between(1, 1 + ports_ / 2)](unsigned, unsigned) {
          return rng_.below(ports_) < per_line ? value() : 0;
        });
        break;
      case MatrixKind::kTies:
        fill([&, step = std::max(1U, scale_ / 3)](unsigned, unsigned) {
          return std::min(largest_, step * rng_.below(4));
        });
        break;
      case MatrixKind::kEqual:
        fill([&](unsigned, unsigned) { return scale_; });
        break;
      case MatrixKind::kLargest:
        fill([&](unsigned, unsigned) { return largest_ - rng_.one_of({0U, 0U, 1U, largest_}); });
        break;
      case MatrixKind::kEmptyLines:
        multiply([&] { return rng_.below(2); }, [&](unsigned both) { return both * value(); });
        break;
      case MatrixKind::kDiagonal:
        fill([&](unsigned row, unsigned column) { return row == column ? value() : 0; });
        break;
      case MatrixKind::kOneEntry:
        rng_.among(entries_) = Units(rng_.percent(70) ? value() : 0);
        break;
      case MatrixKind::kPermutations:
        add_permutations();
        break;
      case MatrixKind::kChain:
        chain();
        break;
      case MatrixKind::kProduct:
        multiply([&] { return rng_.between(1, 256); },
                 [&](std::uint64_t product) { return product * scale_ >> 16U; });
        break;
      case MatrixKind::kPriceWar:
        fill([&, heavy = rng_.between(1, ports_), noise = std::min(scale_, rng_.magnitude(2))](
                 unsigned, unsigned column) {
          return column < heavy ? scale_ - rng_.below(noise) : rng_.below(noise);
        });
        break;
      case MatrixKind::kForced:
        fill([&, arrow = rng_.percent(50), hub = rng_.below(ports_)](unsigned row,
                                                                     unsigned column) {
          const bool used = arrow ? row == hub || column == hub || row == column : column <= row;
          return used ? rng_.one_of({1U, largest_, value()}) : 0;
        });
        break;
    }
    return std::move(matrix_);
  }

 private:
  unsigned value() { return rng_.between(1, scale_); }

  void fill(auto entry) {
    for (unsigned row = 0; row < ports_; ++row) {
      for (unsigned column = 0; column < ports_; ++column) {
        matrix_.at(row, column) = Units(entry(row, column));
      }
    }
  }

  void multiply(auto weight, auto entry) {
    std::vector<unsigned> weights(2 * ports_);
    std::ranges::generate(weights, weight);
    fill([&](unsigned row, unsigned column) {
      return entry(weights[row] * weights[ports_ + column]);
    });
  }

  std::vector<unsigned> order(bool shuffled) {
    std::vector<unsigned> lines(ports_);
    std::iota(lines.begin(), lines.end(), 0U);
    for (unsigned left = ports_; shuffled && left > 1; --left) {
      std::swap(lines[left - 1], lines[rng_.below(left)]);
    }
    return lines;
  }

  void add_permutations() {
    for (unsigned count = rng_.between(1, 6); count > 0; --count) {
      const std::vector<unsigned> columns = order(true);
      const unsigned share = value();
      for (unsigned row = 0; row < ports_; ++row) {
        Units& entry = matrix_.at(row, columns[row]);
        entry = std::min(entry + Units(share), Units(largest_));
      }
    }
  }

  /// Two or three diagonals wrap around. Up to a turning point one is heavy, and then another.
  void chain() {
    const bool shuffled = rng_.percent(50);
    const std::vector<unsigned> rows = order(shuffled);
    const std::vector<unsigned> columns = order(shuffled);
    const unsigned diagonals = rng_.between(2, 3);
    const unsigned turn = rng_.one_of({ports_ / 2, ports_ / 2, ports_, rng_.below(ports_)});
    const unsigned first_heavy = rng_.below(diagonals);
    const bool wraps = rng_.percent(70);
    for (unsigned row = 0; row < ports_; ++row) {
      const unsigned heavy = (first_heavy + (row < turn ? 0 : 1)) % diagonals;
      for (unsigned shift = 0; shift < diagonals && (wraps || row + shift < ports_); ++shift) {
        matrix_.at(rows[row], columns[(row + shift) % ports_]) =
            Units(shift == heavy ? largest_ : 1);
      }
    }
  }

  Rng& rng_;
  unsigned ports_;
  unsigned largest_;
  unsigned scale_;  ///< The largest value of most kinds.
  ocs::Matrix<Units> matrix_;
  std::span<Units> entries_ = matrix_.entries();
};

}  // namespace

ocs::Matrix<Units> random_matrix(Rng& rng, MatrixKind kind, unsigned ports, unsigned bits) {
  return Painter(rng, ports, bits).paint(kind);
}

unsigned degree_of(const ocs::Matrix<Units>& demand) {
  unsigned degree = 0;
  for (unsigned line = 0; line < demand.ports(); ++line) {
    unsigned in_row = 0;
    unsigned in_column = 0;
    for (unsigned other = 0; other < demand.ports(); ++other) {
      in_row += demand.at(line, other) != Units() ? 1 : 0;
      in_column += demand.at(other, line) != Units() ? 1 : 0;
    }
    degree = std::max({degree, in_row, in_column});
  }
  return degree;
}

}  // namespace weft::tb
