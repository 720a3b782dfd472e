// The one representation of a collective, which generators and readers produce.
//
// Each rank has three buffers of chunks and some lanes. A lane runs its steps in order, and lanes
// run side by side. Sends meet receives in order for each (sender, receiver, channel), and a send
// never waits for its receive.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace weft::collective {

enum class Collective : std::uint8_t { kAllToAll, kAllReduce, kAllGather, kReduceScatter };

inline constexpr std::array<std::string_view, 4> kCollectiveNames{"alltoall", "allreduce",
                                                                  "allgather", "reducescatter"};

enum class Buffer : std::uint8_t { kInput, kOutput, kScratch };

inline constexpr std::array kBuffers{Buffer::kInput, Buffer::kOutput, Buffer::kScratch};
inline constexpr std::array<std::string_view, 3> kBufferNames{"input", "output", "scratch"};

/// Chunks `first`, `first + stride` and so on of one buffer. The step says how many.
struct Chunks {
  Buffer buffer = Buffer::kInput;
  std::uint32_t first = 0;
  std::uint32_t stride = 1;

  [[nodiscard]] std::uint32_t operator[](std::uint32_t n) const { return first + n * stride; }
};

/// Narrows a collective to a root, which is rank 0.
enum class Root : std::uint8_t {
  kNone,
  kSource,  ///< Only its input counts: all-reduce becomes broadcast, and reduce-scatter scatter.
  kSink,    ///< Only its output counts: all-reduce becomes reduce, and all-gather gather.
};

/// What a program computes, and on what.
struct Shape {
  Collective collective = Collective::kAllToAll;
  std::uint32_t ranks = 0;
  /// In the larger of a rank's input and output. A multiple of `ranks`, except for all-reduce.
  std::uint32_t chunks = 0;
  std::uint32_t scratch_chunks = 0;
  /// The input is the output. Where one is smaller, it is the rank's own part of the other.
  bool in_place = false;
  Root root = Root::kNone;
  /// Nobody knows what it must compute. `collective` gives only the sizes of its buffers.
  bool custom = false;

  /// How many ranks, from 0 on, add to a sum; and how many end with an output.
  [[nodiscard]] std::uint32_t contributors() const { return root == Root::kSource ? 1 : ranks; }
  [[nodiscard]] std::uint32_t recipients() const { return root == Root::kSink ? 1 : ranks; }

  [[nodiscard]] std::uint32_t chunks_in(Buffer buffer) const;

  /// The chunk of the vector at which this rank's input starts: 0, except for all-gather.
  [[nodiscard]] std::uint32_t input_start(std::uint32_t rank) const {
    return collective == Collective::kAllGather ? rank * (chunks / ranks) : 0;
  }

  /// Where `named` really lies on this rank, which differs only in place.
  [[nodiscard]] Chunks resolve(std::uint32_t rank, Chunks named) const;

  /// In all buffers of all ranks.
  [[nodiscard]] std::uint64_t chunks_in_all() const;

  /// Numbers the nth of these chunks, below `chunks_in_all()`. Two names for one chunk agree.
  [[nodiscard]] std::size_t number(std::uint32_t rank, Chunks named, std::uint32_t n) const;
};

enum class Action : std::uint8_t {
  kNothing,                ///< Only waits for its dependency.
  kCopy,                   ///< destination = source
  kReduce,                 ///< destination += source
  kSend,                   ///< Sends source.
  kReceive,                ///< destination = received
  kReceiveCopySend,        ///< destination = received, and sends it.
  kReceiveReduceCopy,      ///< destination = received + source
  kReceiveReduceCopySend,  ///< destination = received + source, and sends it.
  kReceiveReduceSend,      ///< Sends received + source.
  kPut,                    ///< Stores source straight into destination on the peer.
  kAwait,                  ///< Waits until the peer's `kPut` has landed.
};

/// The parts of a step that its action uses. The others are ignored.
struct Uses {
  bool source = false;
  bool destination = false;
  bool receives = false;
  bool sends = false;
};

Uses uses(Action action);

/// Which way round a message goes on a torus. Other fabrics ignore it.
enum class Way : std::uint8_t { kShortest, kUp, kDown };

/// A step on the same rank.
struct Dependency {
  std::uint32_t lane = 0;
  std::uint32_t step = 0;
};

struct Step {
  Action action = Action::kNothing;
  Chunks source;
  Chunks destination;
  std::uint32_t count = 1;  ///< Of chunks.
  std::uint32_t send_to = 0;
  std::uint32_t receive_from = 0;
  std::uint32_t channel = 0;
  Way way = Way::kShortest;
  std::optional<Dependency> after;  ///< Must finish before this step starts.
};

struct StepId {
  std::uint32_t rank = 0;
  std::uint32_t lane = 0;
  std::uint32_t step = 0;

  friend bool operator==(const StepId&, const StepId&) = default;
};

/// Yields steps on demand, so that a generator need hold none.
class Program {
 public:
  explicit Program(Shape shape) : shape_(shape) {}
  Program(const Program&) = default;
  Program& operator=(const Program&) = default;
  virtual ~Program() = default;

  [[nodiscard]] const Shape& shape() const { return shape_; }

  [[nodiscard]] virtual std::uint32_t lanes(std::uint32_t rank) const = 0;
  [[nodiscard]] virtual std::uint32_t steps(std::uint32_t rank, std::uint32_t lane) const = 0;
  [[nodiscard]] virtual Step step(StepId id) const = 0;

  /// For messages: the program's name or file, and where one of its steps came from.
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::string origin(StepId id) const;
  /// What the program's author calls this lane.
  [[nodiscard]] virtual std::string lane_name(std::uint32_t rank, std::uint32_t lane) const;

  /// Calls `visit(id, step)` for every step, by rank, then lane, then in the lane's order.
  template <typename Visit>
  void for_each_step(Visit visit) const {
    for (StepId id; id.rank < shape_.ranks; ++id.rank) {
      for (id.lane = 0; id.lane < lanes(id.rank); ++id.lane) {
        for (id.step = 0; id.step < steps(id.rank, id.lane); ++id.step) {
          visit(id, step(id));
        }
      }
    }
  }

 private:
  Shape shape_;
};

inline constexpr std::uint32_t kMaxRanks = 1024;
inline constexpr std::uint32_t kMaxChannels = 1U << 16U;
/// In all buffers of all ranks.
inline constexpr std::uint64_t kMaxChunks = 1U << 24U;
/// The sum of all steps' counts.
inline constexpr std::uint64_t kMaxChunkMoves = 1U << 25U;

/// A number for each (sender, receiver, channel), below 2^36.
constexpr std::uint64_t connection(std::uint32_t sender, std::uint32_t receiver,
                                   std::uint32_t channel) {
  return (std::uint64_t{sender} * kMaxRanks + receiver) * kMaxChannels + channel;
}

/// Throws `BadInput`, starting with `name`, if the shape is impossible or beyond the limits.
void validate(const Shape& shape, std::string_view name);

/// Also throws `BadInput`, with the step's origin, if it names a chunk, a peer or a dependency that
/// does not exist.
void validate(const Program& program);

}  // namespace weft::collective
