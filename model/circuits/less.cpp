#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "model/circuits/baselines.hpp"
#include "model/circuits/spectra_steps.hpp"

namespace weft::ocs {
namespace {

/// An entry, or what earlier splits left of it. Lines are numbered rows first, then columns.
struct Portion {
  unsigned row = 0;
  unsigned column = 0;
  double whole = 0;
  double first = 0;  ///< How much of it goes to the first part.

  [[nodiscard]] bool is_split() const { return first > 0 && first < whole; }
  [[nodiscard]] unsigned across_from(unsigned line) const { return row ^ column ^ line; }
};

/// Pieces that lie in both parts, as edges between lines. A cycle of them can shift demand between
/// the parts, in alternate directions, and change no line's sum. So they are kept a forest, and
/// fewer than two for each port stay split.
class SplitPieces {
 public:
  explicit SplitPieces(unsigned ports) : to_parent_(2 * ports) {}

  void add(Portion& piece) {
    if (!piece.is_split()) {
      return;
    }
    make_root(piece.row);
    cycle_.assign(1, &piece);
    unsigned line = piece.column;
    for (; to_parent_[line] != nullptr; line = to_parent_[line]->across_from(line)) {
      cycle_.push_back(to_parent_[line]);
    }
    if (line == piece.row) {
      shift_around_cycle();
      line = piece.column;
      for (const Portion* on_path : std::span(cycle_).subspan(1)) {
        to_parent_[line] = on_path->is_split() ? to_parent_[line] : nullptr;
        line = on_path->across_from(line);
      }
    }
    if (piece.is_split()) {
      to_parent_[piece.row] = &piece;
    }
  }

 private:
  void make_root(unsigned line) {
    for (Portion* below = nullptr; (below = std::exchange(to_parent_[line], below)) != nullptr;) {
      line = below->across_from(line);
    }
  }

  /// By the least that puts a piece wholly in one part.
  void shift_around_cycle() {
    double up = std::numeric_limits<double>::infinity();
    double down = up;
    for (const Portion* piece : cycle_) {
      up = std::min(up, piece->whole - piece->first);
      down = std::min(down, piece->first);
      std::swap(up, down);
    }
    double shift = up < down ? up : -down;
    for (Portion* piece : cycle_) {
      piece->first += shift;
      shift = -shift;
    }
  }

  std::vector<Portion*> to_parent_;
  std::vector<Portion*> cycle_;
};

/// Halves the switches, and the demand with them, until one is left.
void schedule_part(std::vector<Portion> pieces, unsigned ports, std::span<std::vector<Slot>> played,
                   const Progress& progress) {
  if (played.size() == 1) {
    Demand part(ports);
    for (const Portion& piece : pieces) {
      part.at(piece.row, piece.column - ports) = piece.whole;
    }
    played.front() = covering_slots(part);
    if (progress) {
      progress(1);
    }
    return;
  }
  // Largest first, so that pieces trade against others of their size.
  std::ranges::stable_sort(pieces, std::greater(), &Portion::whole);
  const std::size_t half = played.size() / 2;
  SplitPieces split(ports);
  for (Portion& piece : pieces) {
    piece.first =
        std::floor(piece.whole * static_cast<double>(half) / static_cast<double>(played.size()));
    split.add(piece);
  }
  std::vector<Portion> first;
  std::vector<Portion> second;
  for (const Portion& piece : std::exchange(pieces, {})) {
    if (piece.first > 0) {
      first.push_back({piece.row, piece.column, piece.first});
    }
    if (piece.first < piece.whole) {
      second.push_back({piece.row, piece.column, piece.whole - piece.first});
    }
  }
  const double middle = static_cast<double>(half) / static_cast<double>(played.size());
  schedule_part(std::move(first), ports, played.first(half), part_of(progress, 0, middle));
  schedule_part(std::move(second), ports, played.subspan(half), part_of(progress, middle, 1));
}

}  // namespace

Schedule less(const Problem& problem, const Progress& progress) {
  const unsigned ports = problem.demand.ports();
  std::vector<Portion> pieces;
  for (unsigned input = 0; input < ports; ++input) {
    for (unsigned output = 0; output < ports; ++output) {
      if (problem.demand.at(input, output) > 0) {
        pieces.push_back({input, ports + output, problem.demand.at(input, output)});
      }
    }
  }
  Schedule schedule(problem.switches);
  schedule_part(std::move(pieces), ports, schedule, progress);
  return schedule;
}

}  // namespace weft::ocs
