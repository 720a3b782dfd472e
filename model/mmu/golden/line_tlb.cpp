#include "model/mmu/golden/line_tlb.hpp"

namespace weft::mmu::golden {
namespace {

constexpr Cycles kBeatToChange{4};
constexpr Cycles kSettledToFirstChange{3};
constexpr Cycles kChangeToLookup{3};
/// The low bits of a page number that are not folded count this far.
constexpr std::size_t kUnfoldedPlaces = 64;

}  // namespace

std::size_t LineTlb::place_of(Page page) const {
  const std::uint64_t number = page.number(PageSize::k4KiB);
  if (places_.size() <= kUnfoldedPlaces) {
    return number & (places_.size() - 1);
  }
  return fold(number / kUnfoldedPlaces, places_.size() / kUnfoldedPlaces) * kUnfoldedPlaces +
         number % kUnfoldedPlaces;
}

void LineTlb::catch_up(Cycle now) {
  for (; !changes_.empty() && changes_.front().hides < now; changes_.pop_front()) {
    places_[changes_.front().place] = changes_.front().translation;
  }
}

bool LineTlb::changing(Cycle now) {
  catch_up(now);
  return !changes_.empty();
}

const Translation* LineTlb::find(Cycle now, Page page) {
  if (!exists()) {
    return nullptr;
  }
  const std::size_t place = place_of(page);
  if (changing(now) && changes_.front().hides == now && changes_.front().place == place) {
    return nullptr;
  }
  return places_[place].block.contains(page) ? &places_[place] : nullptr;
}

void LineTlb::store(Cycle now, Page page, const Translation& translation) {
  catch_up(now);
  changes_.push_back({now + kBeatToChange + kChangeToLookup, place_of(page), translation});
}

void LineTlb::sweep(Cycle now) {
  catch_up(now);
  for (std::size_t place = 0; place < places_.size(); ++place) {
    changes_.push_back({now + kSettledToFirstChange + Cycles(place) + kChangeToLookup, place, {}});
  }
}

}  // namespace weft::mmu::golden
