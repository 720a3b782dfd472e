// What each chunk of each rank holds, as a formula and not as bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/collective/program.hpp"

namespace weft::collective {

/// The sum of one chunk of the vector over a set of ranks, or a value that no output may hold.
/// The vector is the input, or for all-gather the inputs laid end to end.
struct Symbol {
  enum class Kind : std::uint8_t { kUnwritten, kSum, kSpoiled };

  Kind kind = Kind::kUnwritten;
  std::uint32_t chunk = 0;   ///< Of a sum.
  std::uint32_t detail = 0;  ///< Numbers a sum's set of ranks, or the mistake that spoiled it.
};

/// A mistake spoils a value and is reported only if that reaches an output, because a program may
/// compute rubbish that it never uses. Chunks are given as the step names them.
class Symbols {
 public:
  explicit Symbols(const Program& program);

  Symbol read(StepId reader, Chunks chunks, std::uint32_t n);
  /// A put writes on another rank than its own.
  void write(StepId writer, std::uint32_t rank, Chunks chunks, std::uint32_t n, Symbol value);
  Symbol add(StepId adder, Symbol a, Symbol b);

  /// Throws `CheckFailed` at the first output chunk that is wrong.
  void check_outputs() const;

 private:
  struct Cell {
    Symbol value;
    std::optional<StepId> writer;
  };
  /// Ranks `first` up to but not including `end`.
  struct Run {
    std::uint16_t first;
    std::uint16_t end;
  };
  /// Numbers of sets of ranks.
  struct Union {
    std::uint32_t a;
    std::uint32_t b;
    std::uint32_t both;
  };
  struct Mistake {
    enum class Kind : std::uint8_t { kReadUnwritten, kMixed, kTwice };

    Kind kind;
    StepId step;
    Symbol a;
    Symbol b;
  };

  [[nodiscard]] std::span<const Run> ranks_of(Symbol sum) const;
  Symbol spoil(const Mistake& mistake);
  void check_output(std::uint32_t rank, std::uint32_t chunk) const;
  [[nodiscard]] std::string explain(const Mistake& mistake) const;
  static std::string describe(std::uint32_t chunk, std::span<const Run> ranks);

  const Program& program_;
  std::vector<Cell> cells_;
  /// Set i is the sorted runs from `set_starts_[i]` to `set_starts_[i + 1]`. Set r is rank r alone.
  std::vector<Run> runs_;
  std::vector<std::size_t> set_starts_{0};
  std::optional<Union> last_union_;  ///< The chunks of one step mostly share it.
  std::vector<Mistake> mistakes_;
};

}  // namespace weft::collective
