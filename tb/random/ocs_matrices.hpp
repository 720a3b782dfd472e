// Random demand matrices, of the kinds that reach a circuit scheduler's corners.
#pragma once

#include <array>
#include <cstdint>

#include "model/circuits/problem.hpp"
#include "tb/random/rng.hpp"

namespace weft::tb {

enum class MatrixKind : std::uint8_t {
  kDense,
  kSparse,
  kTies,        ///< Of a few values.
  kEqual,       ///< Of one value.
  kLargest,     ///< At or just below the largest value.
  kEmptyLines,  ///< Dense, but for some rows and columns.
  kDiagonal,
  kOneEntry,  ///< Or none.
  kPermutations,
  /// A band of the smallest and the largest values. Its long alternating paths take a matcher's
  /// labels to their extremes.
  kChain,
  kProduct,  ///< Of a weight for each row and one for each column: all rows want the same columns.
  /// A few columns are heavy, and almost equally so, for every row: bids raise prices very slowly.
  kPriceWar,
  /// A triangle or an arrow. Critical lines leave rows one column, whose price goes out of range.
  kForced,
};

inline constexpr std::array kMatrixKinds{
    MatrixKind::kDense,    MatrixKind::kSparse,   MatrixKind::kTies,
    MatrixKind::kEqual,    MatrixKind::kLargest,  MatrixKind::kEmptyLines,
    MatrixKind::kDiagonal, MatrixKind::kOneEntry, MatrixKind::kPermutations,
    MatrixKind::kChain,    MatrixKind::kProduct,  MatrixKind::kPriceWar,
    MatrixKind::kForced};

/// Every entry is below 2^`bits`.
ocs::Matrix<ocs::Units> random_matrix(Rng& rng, MatrixKind kind, unsigned ports, unsigned bits);

/// The most entries in a row or a column that are not 0.
unsigned degree_of(const ocs::Matrix<ocs::Units>& demand);

}  // namespace weft::tb
