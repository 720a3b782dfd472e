// One station's MSHRs and the requests that are parked in them.
#pragma once

#include <cstddef>
#include <vector>

#include "model/mmu/config.hpp"
#include "model/mmu/golden/index_set.hpp"
#include "model/mmu/golden/translation.hpp"

namespace weft::mmu::golden {

/// Holds the state only. The station decides in which cycle each operation happens.
class MshrFile {
 public:
  static constexpr unsigned kNone = IndexSet::kNone;

  explicit MshrFile(const Config& config)
      : mshrs_(config.mshrs), free_places_(config.parked_requests) {}

  [[nodiscard]] bool any_in_use() const { return !in_use_.empty(); }
  [[nodiscard]] bool any_free() const { return in_use_.size() < mshrs_.size(); }
  [[nodiscard]] bool any_due_to_ask() const { return !due_to_ask_.empty(); }
  [[nodiscard]] bool any_filled() const { return !filled_.empty(); }
  [[nodiscard]] bool any_marked() const { return !marked_.empty(); }
  [[nodiscard]] bool has_parking_place() const { return free_places_ != 0; }

  [[nodiscard]] bool closed_match(Page page) const { return match(closed_, page) != kNone; }
  /// The MSHR in use whose block contains `page`, or `kNone`.
  [[nodiscard]] unsigned match(Page page) const { return match(in_use_, page); }

  /// Takes the lowest free MSHR and returns it.
  unsigned open(const Question& question);
  void park(unsigned index, const Request& request);

  /// Chooses an MSHR that is due to ask.
  Question ask() { return mshrs_[due_to_ask_.take()].question; }
  void fill(const Translation& translation);
  void mark_all() { marked_ = in_use_; }
  void close_all() { closed_ = in_use_; }

  /// The rest serve the drain, which works on the MSHR that it took last.
  void take_filled() { draining_ = filled_.take(); }
  [[nodiscard]] const Request& oldest() const {
    return mshrs_[draining_].parked[mshrs_[draining_].answered];
  }
  [[nodiscard]] const Translation& translation() const { return mshrs_[draining_].translation; }
  [[nodiscard]] bool oldest_is_marked() const { return marked_.has(draining_); }
  [[nodiscard]] bool oldest_is_covered() const {
    return translation().block.contains(oldest_page());
  }
  void retry();
  /// Frees the oldest request's place. Returns whether the MSHR is free too.
  bool release_oldest();

 private:
  struct Mshr {
    Block block;
    Question question;
    Translation translation;
    std::vector<Request> parked;  ///< Does not grow once the first has been answered.
    std::size_t answered = 0;
  };

  [[nodiscard]] unsigned match(const IndexSet& among, Page page) const {
    return among.lowest_where([&](unsigned index) { return mshrs_[index].block.contains(page); });
  }
  [[nodiscard]] Page oldest_page() const {
    return {oldest().address, mshrs_[draining_].question.page.context()};
  }

  std::vector<Mshr> mshrs_;
  unsigned free_places_;
  unsigned draining_ = 0;
  IndexSet in_use_;
  IndexSet closed_;
  IndexSet waiting_;
  IndexSet marked_;
  RoundRobin due_to_ask_;
  RoundRobin filled_;
};

}  // namespace weft::mmu::golden
