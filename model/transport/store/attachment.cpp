#include "model/transport/store/attachment.hpp"

#include <algorithm>
#include <utility>

namespace weft::store {
namespace {

/// Twice the time that the largest L2 takes to clear itself.
constexpr Cycles kLongestSweep{1U << 21U};
/// A request waits for its own walk, and for those that hold the walkers before it.
constexpr std::uint64_t kLongestChainOfReads = 64;

}  // namespace

Attachment::Attachment(mmu::Port& port, const SparseMemory& memory, Cycles table_latency,
                       Owner owner)
    : AxiLiteMaster(port, "the Link MMU", kLongestSweep + table_latency * kLongestChainOfReads,
                    std::move(owner)),
      port_(port),
      memory_(memory),
      table_latency_(table_latency) {
  mmu::Inputs& in = port_.inputs();
  in.response_ready = ~mmu::StationMask{0};
  in.table_read_ready = true;
}

Cycle Attachment::step(Cycle now) {
  const mmu::Outputs& out = port_.outputs();
  if (out.table_read_valid || !replies_.empty()) {
    drive_tables(now);
  }
  drive(now);
  port_.step(now);
  port_.inputs().table_reply_valid = false;

  const Cycle next = now + Cycles(1);
  if (out.response_valid != 0 || out.table_read_valid || pending()) {
    return next;
  }
  return replies_.empty() ? port_.next_event()
                          : std::min(port_.next_event(), std::max(next, replies_.front().due));
}

void Attachment::foresee(mmu::Outlook& outlook, Cycle now) const {
  outlook.until = std::min(outlook.until, now + table_latency_);
  outlook.replies.assign(replies_.begin(), replies_.end());
}

void Attachment::drive_tables(Cycle now) {
  const mmu::Outputs& out = port_.outputs();
  if (!replies_.empty() && replies_.front().due <= now) {
    port_.inputs().table_reply_valid = true;
    port_.inputs().table_reply = replies_.front().reply;
    if (out.table_reply_ready) {
      replies_.pop_front();
    }
  }
  if (out.table_read_valid) {
    const mmu::TableRead& read = out.table_read;
    for (unsigned beat = 0; beat < read.beats; ++beat) {
      replies_.push_back({now + table_latency_,
                          {.data = memory_.read_word(read.beat_address(beat)),
                           .id = read.id,
                           .last = beat + 1 == read.beats}});
    }
  }
}

}  // namespace weft::store
