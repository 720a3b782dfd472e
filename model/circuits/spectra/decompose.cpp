#include <algorithm>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>
#include <vector>

#include "model/circuits/spectra/matcher.hpp"
#include "model/circuits/spectra/stages.hpp"

namespace weft::ocs {
namespace matching {
namespace {

constexpr unsigned kRoundEndCycles = 15;

// Flattening compiles the whole matcher for the scanner's instructions, and nothing else.
template <typename Label>
[[gnu::flatten]] Permutation match_portably(Matcher<Label>& matcher) {
  return matcher.template match<PortableScanner>();
}

#ifdef __x86_64__
[[gnu::flatten, gnu::target("avx2")]] Permutation match_with_avx2(Matcher<std::int32_t>& matcher) {
  return matcher.match<Avx2Scanner>();
}
#endif

template <typename Label>
Permutation match(Matcher<Label>& matcher, [[maybe_unused]] Vectors vectors) {
#ifdef __x86_64__
  if constexpr (std::is_same_v<Label, std::int32_t>) {
    if (vectors == Vectors::kAvx2) {
      return match_with_avx2(matcher);
    }
  }
#endif
  return match_portably(matcher);
}

/// A critical line stays critical, so an entry that is forbidden stays so, and the weights can be
/// kept up to date where they change.
template <typename Label>
class Decomposer {
 public:
  Decomposer(const Matrix<Units>& demand, const SpectraSettings& settings)
      : settings_(settings),
        ports_(demand.ports()),
        parts_{.residual = demand},
        untouched_(ports_),
        rows_(ports_),
        columns_(ports_),
        weights_(ports_, settings.demand_bits) {
    for (unsigned row = 0; row < ports_; ++row) {
      for (unsigned column = 0; column < ports_; ++column) {
        const std::uint64_t entry = demand.at(row, column).value();
        weights_.at(row, column) = static_cast<Label>(entry);
        untouched_.at(row, column) = entry != 0;
        rows_[row].untouched += entry != 0;
        columns_[column].untouched += entry != 0;
      }
    }
  }

  Decomposition run(SpectraWork& work) && {
    const unsigned rounds = std::max(std::ranges::max(rows_, {}, &Line::untouched).untouched,
                                     std::ranges::max(columns_, {}, &Line::untouched).untouched);
    Matcher<Label> matcher(weights_, settings_, work);
    for (unsigned left = rounds; left > 0; --left) {
      find_critical_lines(left);
      take(match(matcher, settings_.vectors));
      work.cycles += Cycles(kRoundEndCycles);
    }
    work.rounds += rounds;
    return std::move(parts_);
  }

 private:
  struct Line {
    unsigned untouched = 0;
    bool critical = false;

    bool becomes_critical(unsigned rounds_left) {
      return untouched == rounds_left && !std::exchange(critical, true);
    }
  };

  void find_critical_lines(unsigned rounds_left) {
    for (unsigned line = 0; line < ports_; ++line) {
      if (rows_[line].becomes_critical(rounds_left)) {
        for (unsigned column = 0; column < ports_; ++column) {
          forbid_if_touched(line, column);
        }
      }
      if (columns_[line].becomes_critical(rounds_left)) {
        for (unsigned row = 0; row < ports_; ++row) {
          forbid_if_touched(row, line);
        }
      }
    }
  }

  void forbid_if_touched(unsigned row, unsigned column) {
    if (untouched_.at(row, column) == 0) {
      weights_.at(row, column) = weights_.forbidden();
    }
  }

  void take(Permutation permutation) {
    Units duration(std::numeric_limits<std::uint64_t>::max());
    for (unsigned row = 0; row < ports_; ++row) {
      const unsigned column = permutation[row];
      if (std::exchange(untouched_.at(row, column), 0) != 0) {
        duration = std::min(duration, parts_.residual.at(row, column));
        --rows_[row].untouched;
        --columns_[column].untouched;
      }
    }
    for (unsigned row = 0; row < ports_; ++row) {
      const unsigned column = permutation[row];
      Units& entry = parts_.residual.at(row, column);
      entry -= std::min(entry, duration);
      weights_.at(row, column) = rows_[row].critical || columns_[column].critical
                                     ? weights_.forbidden()
                                     : static_cast<Label>(entry.value());
    }
    parts_.slots.push_back({duration, std::move(permutation)});
  }

  const SpectraSettings& settings_;
  unsigned ports_;
  Decomposition parts_;
  Matrix<std::uint8_t> untouched_;
  std::vector<Line> rows_;
  std::vector<Line> columns_;
  Weights<Label> weights_;
};

static_assert(holds_labels<std::int32_t>(kMostPorts, 20));
static_assert(holds_labels<std::int64_t>(kMostPorts, kMostSpectraBits));

}  // namespace
}  // namespace matching

Decomposition decompose(const Matrix<Units>& demand, const SpectraSettings& settings,
                        SpectraWork& work) {
  return matching::holds_labels<std::int32_t>(demand.ports(), settings.demand_bits)
             ? matching::Decomposer<std::int32_t>(demand, settings).run(work)
             : matching::Decomposer<std::int64_t>(demand, settings).run(work);
}

}  // namespace weft::ocs
