#include "model/collective/torus/program_writer.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "model/collective/torus/lane_writer.hpp"

namespace weft::torus {
namespace {

using collective::Action;
using collective::Buffer;
using collective::Collective;
using rings::Move;
using rings::Ring;
using Numbers = std::vector<std::uint32_t>;

struct Run {
  std::uint32_t first;
  std::uint32_t stride;
  std::uint32_t count;
};

/// Cuts sorted chunks into evenly spaced runs, without breaking up neighbours.
std::vector<Run> runs_of(const Numbers& chunks) {
  std::vector<Run> runs;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    if (!runs.empty()) {
      Run& run = runs.back();
      const std::uint32_t gap = chunks[i] - chunks[i - 1];
      const bool has_neighbour = i + 1 < chunks.size() && chunks[i + 1] == chunks[i] + 1;
      if ((run.count == 1 || gap == run.stride) && (gap == 1 || !has_neighbour)) {
        run = {run.first, gap, run.count + 1};
        continue;
      }
    }
    runs.push_back({chunks[i], 1, 1});
  }
  return runs;
}

/// A stream's blocks are numbered like the nodes of a torus, whose lengths are its rings' blocks.
class StreamWriter {
 public:
  StreamWriter(const Schedule& schedule, std::uint32_t number, PackedProgram& program,
               const OnStep& on_step)
      : schedule_(schedule),
        on_step_(on_step),
        shape_(schedule.shape()),
        stream_(schedule.streams()[number]),
        number_(number),
        buffers_(program.shape()),
        done_(shape_.dimensions()),
        held_(shape_.dimensions()) {
    for (std::uint32_t rank = 0; rank < shape_.nodes(); ++rank) {
      ranks_.emplace_back(program, rank, number);
    }
    for (std::uint32_t dimension = 0; dimension < shape_.dimensions(); ++dimension) {
      strides_.push_back(strides_.back() * ring(dimension).blocks);
      if (buffers_.collective == Collective::kAllGather) {
        done_[dimension] = static_cast<std::uint32_t>(ring(dimension).rounds.size());
      }
    }
    chunks_ = buffers_.collective == Collective::kAllReduce ? chunks_by_fate() : chunks_by_owner();
  }

  void write(Schedule::Step step) {
    const Schedule::Turn& turn = stream_.turns[step.turn];
    std::vector<Message> messages = messages_of(turn);
    if (step.backwards) {
      for (Message& message : messages) {
        std::swap(message.sender, message.receiver);
        message.move.hops = -message.move.hops;
        message.move.addend.reset();
      }
    }
    for (const Message& message : messages) {
      send(message);
    }
    for (const Message& message : messages) {
      take_effect(message);
    }
    done_[turn.dimension] = turn.round + (step.backwards ? 0 : 1);
    held_[turn.dimension].clear();
  }

 private:
  struct Message {
    std::uint32_t sender;
    std::uint32_t receiver;
    Move move;
    std::vector<Run> runs;
  };

  [[nodiscard]] const Ring& ring(std::uint32_t dimension) const {
    return schedule_.ring(stream_, dimension);
  }

  /// All-reduce may put any block anywhere, so those that travel together lie together.
  [[nodiscard]] Numbers chunks_by_fate() const {
    std::vector<Numbers> keys(schedule_.blocks());
    for (const Schedule::Turn& turn : stream_.turns) {
      const Ring& current = ring(turn.dimension);
      const auto& place = current.rounds[turn.round].place;
      for (std::uint32_t block = 0; place && block < keys.size(); ++block) {
        keys[block].push_back(place(block / strides_[turn.dimension] % current.blocks));
      }
    }
    Numbers order(keys.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::uint32_t block) -> const Numbers& { return keys[block]; });
    Numbers chunks(keys.size());
    for (std::uint32_t i = 0; i < order.size(); ++i) {
      chunks[order[i]] = number_ * schedule_.blocks() + i;
    }
    return chunks;
  }

  /// The other collectives fix each rank's part of the vector, which the streams share.
  [[nodiscard]] Numbers chunks_by_owner() const {
    Numbers owned(shape_.nodes());
    for (std::uint32_t dimension = 0; dimension < shape_.dimensions(); ++dimension) {
      const Ring& current = ring(dimension);
      const auto last = current.held(static_cast<std::uint32_t>(current.rounds.size()));
      for (std::uint32_t rank = 0; rank < shape_.nodes(); ++rank) {
        owned[rank] += last[shape_.coordinate(rank, dimension)].front() * strides_[dimension];
      }
    }
    Numbers chunks(owned.size());
    for (std::uint32_t rank = 0; rank < shape_.nodes(); ++rank) {
      chunks[owned[rank]] = rank * (buffers_.chunks / buffers_.ranks) + number_;
    }
    return chunks;
  }

  /// Every sum of one of `blocks` and one of this dimension's `more`.
  [[nodiscard]] Numbers crossed(const Numbers& blocks, std::uint32_t dimension,
                                const Numbers& more) const {
    Numbers sums;
    sums.reserve(blocks.size() * more.size());
    for (const std::uint32_t block : blocks) {
      for (const std::uint32_t other : more) {
        sums.push_back(block + other * strides_[dimension]);
      }
    }
    return sums;
  }

  /// What the ring through `node` holds of the other dimensions.
  Numbers held_across(std::uint32_t node, std::uint32_t along) {
    Numbers blocks{0};
    for (std::uint32_t dimension = 0; dimension < shape_.dimensions(); ++dimension) {
      if (dimension != along) {
        if (held_[dimension].empty()) {
          held_[dimension] = ring(dimension).held(done_[dimension]);
        }
        blocks = crossed(blocks, dimension, held_[dimension][shape_.coordinate(node, dimension)]);
      }
    }
    return blocks;
  }

  std::vector<Message> messages_of(const Schedule::Turn& turn) {
    const Ring& current = ring(turn.dimension);
    std::vector<Message> messages;
    for (std::uint32_t start = 0; start < shape_.nodes(); ++start) {
      if (shape_.coordinate(start, turn.dimension) != 0) {
        continue;
      }
      const Numbers across = held_across(start, turn.dimension);
      current.for_each_move(turn.round, [&](const Move& move) {
        Numbers chunks = crossed(across, turn.dimension, current.carried(move));
        for (std::uint32_t& chunk : chunks) {
          chunk = chunks_[chunk];
        }
        std::ranges::sort(chunks);
        const std::uint32_t sender = shape_.moved(start, turn.dimension, move.sender);
        messages.push_back(
            {sender, shape_.moved(sender, turn.dimension, move.hops), move, runs_of(chunks)});
      });
    }
    return messages;
  }

  [[nodiscard]] collective::Chunks in_slot(rings::Slot slot, Run run) const {
    if (slot != rings::kVector) {
      return {Buffer::kScratch, (slot - 1U) * buffers_.chunks + run.first, run.stride};
    }
    const bool input = buffers_.collective == Collective::kReduceScatter;
    return {input ? Buffer::kInput : Buffer::kOutput, run.first, run.stride};
  }

  void add(std::uint32_t rank, const collective::Step& step) {
    if (on_step_) {
      on_step_(step);
    }
    ranks_[rank].add(step);
  }

  void send(const Message& message) {
    if (message.move.hops == 0) {
      return;
    }
    for (const Run run : message.runs) {
      add(message.sender,
          {.action = Action::kSend,
           .source = in_slot(message.move.from, run),
           .count = run.count,
           .send_to = message.receiver,
           .way = message.move.hops > 0 ? collective::Way::kUp : collective::Way::kDown});
    }
  }

  void take_effect(const Message& message) {
    const Move& move = message.move;
    const bool local = move.hops == 0;
    const Action adding = local ? Action::kReduce : Action::kReceiveReduceCopy;
    const Action replacing = local ? Action::kCopy : Action::kReceive;
    for (const Run run : message.runs) {
      add(message.receiver,
          {.action = move.addend ? adding : replacing,
           .source = in_slot(local ? move.from : move.addend.value_or(move.to), run),
           .destination = in_slot(move.to, run),
           .count = run.count,
           .receive_from = message.sender});
    }
  }

  const Schedule& schedule_;
  const OnStep& on_step_;
  const Shape& shape_;
  const Schedule::Stream& stream_;
  std::uint32_t number_;
  collective::Shape buffers_;
  std::vector<LaneWriter> ranks_;
  Numbers strides_{1};                      ///< Of each dimension, in blocks.
  Numbers chunks_;                          ///< Where each block lies.
  Numbers done_;                            ///< Rounds of each dimension.
  std::vector<std::vector<Numbers>> held_;  ///< By dimension and coordinate; empty until needed.
};

}  // namespace

std::unique_ptr<collective::Program> write_program(const Schedule& schedule, std::uint32_t steps,
                                                   const OnStep& on_step) {
  auto program = std::make_unique<PackedProgram>(schedule.name(), schedule.program_shape());
  for (std::uint32_t stream = 0; stream < schedule.streams().size(); ++stream) {
    StreamWriter writer(schedule, stream, *program, on_step);
    for (std::uint32_t step = 0; step < steps; ++step) {
      writer.write(schedule.step(step));
    }
  }
  return program;
}

}  // namespace weft::torus
