// One Link MMU with its table memory and its host, and no pod.
#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "model/core/progress.hpp"
#include "model/core/timeline.hpp"
#include "model/transport/store/attachment.hpp"

namespace weft::store {

struct BenchSettings {
  Picoseconds period{1000};
  /// From a table read's address to its reply. At least 1.
  Cycles table_latency{270};
};

/// Time passes only inside its calls and in reads of its registers. Responses are always taken. A
/// call that the block keeps waiting for ever throws `CheckFailed`.
class Bench {
 public:
  struct Answer {
    mmu::Response response;
    unsigned station = 0;
    Cycle cycle;
  };

  struct Batch {
    std::vector<mmu::Response> responses;  ///< In request order.
    Cycles cycles;  ///< From the first request's cycle to the last response's, both included.
  };

  /// The block is just out of reset, and the time line stands at 0.
  Bench(mmu::Port& port, Timeline& timeline, const SparseMemory& memory,
        BenchSettings settings = {});

  [[nodiscard]] RegisterBus& registers() { return attachment_; }

  /// The next cycle to be simulated.
  [[nodiscard]] Cycle now() const { return now_; }

  /// Waits for posted writes, offers the requests back to back on one station, and waits for every
  /// response. It chooses the tags. No request from `offer` may be unanswered. Now and then it
  /// tells `progress` the share that has been answered.
  Batch translate(std::span<const mmu::Request> requests, unsigned station = 0,
                  const Progress& progress = {});

  /// Queues a request, to be offered as time passes, beside any register accesses.
  void offer(const mmu::Request& request, unsigned station = 0);

  void wait(Cycles cycles);

  /// Waits for posted writes and every offered request. Returns the answers since the last call.
  std::vector<Answer> drain();

 private:
  /// Steps the next cycle in which anything can happen, or `latest` if that is sooner.
  void advance(Cycle latest = kNever);
  void foresee(mmu::Outlook& outlook, Cycle now, Cycle latest) const;
  void drive_stations(Cycle cycle);

  mmu::Port& port_;
  Timeline& timeline_;
  Picoseconds period_;
  Attachment attachment_;
  std::vector<std::deque<mmu::Request>> queues_;
  std::vector<Answer> answers_;
  std::vector<Cycle> taken_ = std::vector<Cycle>(mmu::kTags);  ///< By tag.
  std::size_t unanswered_ = 0;
  bool awaits_tags_ = false;  ///< More requests will be offered as responses come.
  Cycle now_;
  Cycle wake_;
  Cycle deadline_ = kNever;
};

}  // namespace weft::store
