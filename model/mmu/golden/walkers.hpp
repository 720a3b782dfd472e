// The walkers, their caches, and the AXI4 read port.
#pragma once

#include <array>
#include <vector>

#include "model/core/fifo.hpp"
#include "model/mmu/config.hpp"
#include "model/mmu/golden/block_cache.hpp"
#include "model/mmu/golden/index_set.hpp"
#include "model/mmu/golden/line_tlb.hpp"
#include "model/mmu/golden/table_entry.hpp"

namespace weft::mmu::golden {

/// Where a context's walks begin.
struct TableRoot {
  TableMode mode = TableMode::kOff;
  SystemAddress address;
};

struct FinishedWalk {
  Question question;
  Translation translation;
  PageSize size;
  unsigned reads;
};

/// Within a cycle, `join` and `start` come before the calls that follow them here.
class Walkers {
 public:
  Walkers(const Config& config, LineTlb& lines, Outputs& outputs);

  [[nodiscard]] bool any_free() const { return taken_.size() < walks_.size(); }
  [[nodiscard]] bool any_line_open() const { return !open_lines_.empty(); }
  /// Whether an open line has had its last beat.
  [[nodiscard]] bool any_line_closing() const { return !closing_.empty(); }
  /// Whether a walk holds a place in the result queue and has not finished.
  [[nodiscard]] bool any_finishing() const { return finish_ != kNever; }
  /// Whether the finishing walk restarts the shared part in this cycle.
  [[nodiscard]] bool restarts(Cycle now) const { return now == restart_; }

  /// Adds the question's stations to a walk in its block, if there is one.
  bool join(const Question& question);
  void start(Cycle now, const Question& question, const TableRoot& root);

  [[nodiscard]] bool finishes(Cycle now) const { return now == finish_; }
  FinishedWalk finish(Cycle now);

  /// Whether a walk has read its last entry and takes a place in the result queue.
  [[nodiscard]] bool needs_result_place(Cycle now) const { return now == takes_place_; }
  void take_result_place(Cycle now);

  /// Makes this cycle's transfers, and drives the port for the next. Returns whether a beat of a
  /// line was among them.
  bool step_port(Cycle now, const Inputs& inputs);

  void drop(const Block& scope);

  [[nodiscard]] Cycle next_event(Cycle now) const;

 private:
  struct Pointer {
    Block block;
    SystemAddress table;
  };
  struct Walk {
    Question question;
    unsigned first_level = 0;
    unsigned level = 0;
    bool awaits_reply = false;
    unsigned beats = 0;                       ///< Of its line so far, or 0 unless more are due.
    std::array<TableEntry, kLevels> entries;  ///< By the level at which each was read.
  };
  struct QueuedRead {
    TableRead read;
    Cycle shown;  ///< It is offered from the cycle after.
  };
  struct ClosingLine {
    unsigned walker;
    Cycle last_open;
  };

  void queue_read(Cycle joins, unsigned walker, SystemAddress table, unsigned index_bits);
  bool receive(Cycle now, const TableReply& beat);
  void handle_reply(Cycle now, unsigned walker, const TableEntry& entry);
  void take_beat_of_line(Cycle now, const TableReply& beat, const TableEntry& entry);
  void close_line();
  [[nodiscard]] bool reads_line(const Walk& walk) const {
    return walk.level == 0 && lines_.exists();
  }
  BlockCache<Pointer>& cache(unsigned level) { return caches_[level - 1]; }

  LineTlb& lines_;
  Outputs& outputs_;
  unsigned spa_bits_;
  std::vector<Walk> walks_;
  IndexSet busy_;
  IndexSet open_lines_;
  IndexSet taken_;  ///< Busy, or with an open line.
  Fifo<ClosingLine> closing_{4};
  std::array<BlockCache<Pointer>, kLevels - 1> caches_;
  Fifo<QueuedRead> reads_;

  Cycle last_start_ = kNever;
  Cycle pointer_handled_ = kNever;
  Cycle takes_place_ = kNever;
  Cycle next_place_from_;
  Cycle restart_ = kNever;
  Cycle finish_ = kNever;
  unsigned replied_ = 0;
  unsigned finishing_ = 0;
};

}  // namespace weft::mmu::golden
