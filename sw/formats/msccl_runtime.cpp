#include "sw/formats/msccl_runtime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "model/core/errors.hpp"

namespace weft::formats::msccl {
namespace {

using collective::Action;
using collective::Program;
using collective::StepId;

/// The runtime parts a thread block's reductions after this many.
constexpr std::uint32_t kMostFused = 16;

/// The most that any one GPU needs.
struct Needs {
  std::size_t channels = 1;
  std::size_t peers = 0;  ///< One way on one channel.
  std::size_t blocks = 0;
  std::size_t steps = 0;  ///< In one thread block.
  std::size_t count = 0;
  std::size_t nodes = 0;  ///< The GPU's own elements, the root, and every <gpu>.
};

Needs needs_of(const Listing& listing) {
  Needs needs;
  for (const Gpu& gpu : listing.gpus) {
    std::size_t nodes = 1 + listing.gpus.size() + gpu.size();
    std::map<std::uint32_t, std::pair<std::size_t, std::size_t>> peers;  // By channel.
    for (const ThreadBlock& block : gpu) {
      auto& [out, in] = peers[block.channel];
      out += block.send_to ? 1 : 0;
      in += block.receive_from ? 1 : 0;
      needs.peers = std::max({needs.peers, out, in});
      needs.channels = std::max<std::size_t>(needs.channels, block.channel + 1);
      needs.steps = std::max(needs.steps, block.steps.size());
      nodes += block.steps.size();
      for (const Step& step : block.steps) {
        needs.count = std::max<std::size_t>(needs.count, step.count);
      }
    }
    needs.blocks = std::max(needs.blocks, gpu.size());
    needs.nodes = std::max(needs.nodes, nodes);
  }
  return needs;
}

/// A step with `hasdep` publishes its number, and so releases all who wait for that or a lower one.
struct Signal {
  std::uint32_t number;
  std::uint32_t step;
};

/// A `nop` never signals, and is not even counted unless it has a dependency.
std::vector<Signal> signals_of(const ThreadBlock& block) {
  std::vector<Signal> signals;
  for (std::uint32_t at = 0, number = 0; at < block.steps.size(); ++at) {
    const Step& step = block.steps[at];
    if (step.action != Action::kNothing && step.awaited) {
      signals.push_back({number, at});
    }
    number += step.action != Action::kNothing || step.after ? 1 : 0;
  }
  return signals;
}

void follow_signals(Gpu& gpu, std::uint32_t rank, const Program& named) {
  std::vector<std::vector<Signal>> signals(gpu.size());
  std::ranges::transform(gpu, signals.begin(), signals_of);
  for (StepId id{rank}; id.lane < gpu.size(); ++id.lane) {
    for (id.step = 0; id.step < gpu[id.lane].steps.size(); ++id.step) {
      std::optional<collective::Dependency>& after = gpu[id.lane].steps[id.step].after;
      if (!after) {
        continue;
      }
      const bool marked = gpu[after->lane].steps[after->step].awaited;
      const std::vector<Signal>& given = signals[after->lane];
      const auto signal = std::ranges::lower_bound(given, after->step, {}, &Signal::number);
      if (!marked || signal == given.end()) {
        throw CheckFailed(fmt::format(
            "{} waits for {}, whose end a GPU does not signal: {}", named.origin(id),
            named.origin({rank, after->lane, after->step}),
            marked ? "a nop gives no signal, and one without depid is not counted as a step"
                   : "it lacks hasdep=\"1\""));
      }
      after->step = signal->step;
    }
  }
}

/// Each thread block counts a connection's slots by itself.
void check_connections(const Gpu& gpu, std::uint32_t rank, const Program& named) {
  std::map<std::tuple<bool, std::uint32_t, std::uint32_t>, StepId> users;
  for (const bool sends : {true, false}) {
    for (std::uint32_t lane = 0; lane < gpu.size(); ++lane) {
      const ThreadBlock& block = gpu[lane];
      const auto step = std::ranges::find_if(block.steps, [&](const Step& each) {
        return sends ? uses(each.action).sends : uses(each.action).receives;
      });
      if (step == block.steps.end()) {
        continue;
      }
      const StepId id{rank, lane, static_cast<std::uint32_t>(step - block.steps.begin())};
      const std::uint32_t peer = (sends ? block.send_to : block.receive_from).value();
      if (const auto [first, is_new] = users.try_emplace({sends, peer, block.channel}, id);
          !is_new) {
        throw CheckFailed(fmt::format(
            "{} {} rank {} on channel {}, as does {}; on a GPU one thread block owns a connection",
            named.origin(id), sends ? "sends to" : "receives from", peer, block.channel,
            named.origin(first->second)));
      }
    }
  }
}

/// Reductions that follow each other into one place become one, with the last one's count.
void check_fusions(const ThreadBlock& block, StepId id, const Program& named) {
  const auto place = [](const Step& step) {
    return std::tuple(step.source.buffer, step.destination.buffer, step.destination.first);
  };
  const Step* open = nullptr;
  for (std::uint32_t reductions = 0; id.step < block.steps.size(); ++id.step) {
    const Step& step = block.steps[id.step];
    if (step.action == Action::kReduce) {
      if (open != nullptr && !step.after && place(*open) == place(step) &&
          open->count != step.count) {
        throw CheckFailed(fmt::format(
            "{} has cnt {} and the reduction before it {}, but a GPU fuses them and takes one cnt "
            "for both; hasdep=\"1\" on the first parts them",
            named.origin(id), step.count, open->count));
      }
      open = ++reductions == kMostFused || step.awaited ? nullptr : &step;
    } else if (step.action != Action::kNothing) {
      open = nullptr;
    }
  }
}

/// Runs the thread blocks as far as they get, and counts only messages.
class BoundedRun {
 public:
  BoundedRun(const Listing& listing, std::uint32_t room) : listing_(listing), room_(room) {
    for (std::uint32_t rank = 0; rank < listing.gpus.size(); ++rank) {
      done_.emplace_back(listing.gpus[rank].size());
      for (std::uint32_t lane = 0; lane < done_.back().size(); ++lane) {
        ready_.push_back({rank, lane});
      }
    }
  }

  std::optional<StepId> stalled_send() {
    while (!ready_.empty()) {
      StepId id = ready_.back();
      ready_.pop_back();
      while (id.step < listing_.gpus[id.rank][id.lane].steps.size() && try_step(id)) {
        ++id.step;
      }
    }
    const auto full = std::ranges::find_if(
        connections_, [](const auto& entry) { return !entry.second.senders.empty(); });
    return full == connections_.end() ? std::nullopt : std::optional(full->second.senders.front());
  }

 private:
  using Waiters = std::vector<StepId>;

  struct Connection {
    std::uint32_t messages = 0;
    Waiters senders;
    Waiters receivers;
  };

  /// If it cannot run, it joins the waiters.
  bool try_step(StepId id) {
    const ThreadBlock& block = listing_.gpus[id.rank][id.lane];
    const Step& step = block.steps[id.step];
    const auto connection = [&](std::uint32_t sender, std::uint32_t receiver) {
      return &connections_[collective::connection(sender, receiver, block.channel)];
    };
    const collective::Uses used = uses(step.action);
    Connection* in = used.receives ? connection(block.receive_from.value(), id.rank) : nullptr;
    Connection* out = used.sends ? connection(id.rank, block.send_to.value()) : nullptr;
    Waiters* waiters = nullptr;
    if (step.after && done_[id.rank][step.after->lane] <= step.after->step) {
      waiters = &by_step_[{id.rank, step.after->lane, step.after->step}];
    } else if (in != nullptr && in->messages == 0) {
      waiters = &in->receivers;
    } else if (out != nullptr && out->messages == room_) {
      waiters = &out->senders;
    }
    if (waiters != nullptr) {
      waiters->push_back(id);
      return false;
    }

    if (in != nullptr) {
      --in->messages;
      wake(in->senders);
    }
    if (out != nullptr) {
      ++out->messages;
      wake(out->receivers);
    }
    ++done_[id.rank][id.lane];
    if (const auto next = by_step_.extract({id.rank, id.lane, id.step})) {
      wake(next.mapped());
    }
    return true;
  }

  void wake(Waiters& waiters) {
    ready_.insert(ready_.end(), waiters.begin(), waiters.end());
    waiters.clear();
  }

  const Listing& listing_;
  std::uint32_t room_;
  std::vector<std::vector<std::uint32_t>> done_;  ///< Steps, by rank and thread block.
  Waiters ready_;
  std::map<std::uint64_t, Connection> connections_;
  std::map<std::array<std::uint32_t, 3>, Waiters> by_step_;
};

}  // namespace

std::vector<std::string> limits_passed(const Listing& listing) {
  std::vector<std::string> lines;
  const auto check = [&](std::size_t found, std::string_view what, std::size_t limit,
                         std::optional<std::size_t> in_rccl = {}) {
    if (found > in_rccl.value_or(limit)) {
      lines.push_back(fmt::format("the MSCCL program has {} {}; {} MSCCL runtime takes at most {}",
                                  found, what, found > limit ? "the" : "RCCL's",
                                  found > limit ? limit : in_rccl.value_or(limit)));
    }
  };
  const Needs needs = needs_of(listing);
  check(needs.channels, "channels", 32);
  check(needs.peers, "peers one way on a channel", kMostPeersOnChannel);
  check(needs.blocks, "thread blocks on a GPU", 128, 64);  // `depid` is kept in a signed byte.
  check(needs.steps, "steps in a thread block", 256, 64);
  check(needs.count, "chunks in a step", kMostCount);
  check(needs.nodes, "XML elements for one GPU to load", 4095);
  // Offsets are kept in 16 signed bits.
  check(std::max(listing.shape.chunks, listing.shape.scratch_chunks), "chunks in a buffer", 32768);
  return lines;
}

void follow_runtime(Listing& listing, const Program& named) {
  for (std::uint32_t rank = 0; rank < listing.gpus.size(); ++rank) {
    Gpu& gpu = listing.gpus[rank];
    follow_signals(gpu, rank, named);
    check_connections(gpu, rank, named);
    for (std::uint32_t lane = 0; lane < gpu.size(); ++lane) {
      check_fusions(gpu[lane], {rank, lane}, named);
    }
  }
}

std::optional<StepId> stalled_send(const Listing& listing, std::uint32_t room) {
  return BoundedRun(listing, room).stalled_send();
}

}  // namespace weft::formats::msccl
