// The direct-mapped TLB that bursts of table entries fill, which every lookup sees alike.
#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "model/mmu/golden/translation.hpp"

namespace weft::mmu::golden {

/// Changes are announced ahead of time, and made when somebody looks, so they need no event. The
/// calls come in the order of their cycles.
class LineTlb {
 public:
  explicit LineTlb(unsigned places) : places_(places) {}

  [[nodiscard]] bool exists() const { return !places_.empty(); }

  /// What a lookup in this cycle finds for the page, or null.
  [[nodiscard]] const Translation* find(Cycle now, Page page);
  /// Whether a later lookup may find something else, even if nothing more is announced.
  [[nodiscard]] bool changing(Cycle now);

  /// The beat with the page's entry is transferred in this cycle.
  void store(Cycle now, Page page, const Translation& translation);
  /// Maintenance finds the shared part settled in this cycle.
  void sweep(Cycle now);

 private:
  struct Change {
    Cycle hides;  ///< A lookup then finds the place empty, and a later one finds the translation.
    std::size_t place;
    Translation translation;
  };

  [[nodiscard]] std::size_t place_of(Page page) const;
  void catch_up(Cycle now);

  std::vector<Translation> places_;
  std::deque<Change> changes_;  ///< At most one for a cycle.
};

}  // namespace weft::mmu::golden
