// What one rank did in a recorded run: a graph of computation and communication.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/core/units.hpp"

namespace weft::workload {

/// Of all ranks' files together.
inline constexpr std::uint64_t kMaxTraceNodes = 1U << 24U;
inline constexpr std::uint64_t kMaxTraceDependencies = 1U << 26U;
/// The durations of all nodes on all GPUs add up to no more, so no time overflows.
inline constexpr Picoseconds kMaxTraceTime{std::uint64_t{4'000'000} * 1'000'000'000'000};
inline constexpr Bytes kMaxOperationSize{std::uint64_t{1} << 36U};

enum class Operation : std::uint8_t {
  kAllReduce,
  kReduce,
  kAllGather,
  kGather,
  kScatter,
  kBroadcast,
  kAllToAll,
  kReduceScatter,
  kBarrier,
  kSend,
  kReceive,
};

inline constexpr std::array<std::string_view, 11> kOperationNames{
    "allreduce", "reduce",        "allgather", "gather", "scatter", "broadcast",
    "alltoall",  "reducescatter", "barrier",   "send",   "receive"};

constexpr std::string_view name(Operation operation) {
  return kOperationNames.at(static_cast<std::size_t>(operation));
}

/// Of the shape in which the ranks are laid out, counted from the one that varies fastest.
struct Dimensions {
  std::bitset<32> left_out;
  std::uint8_t listed = 0;  ///< If none is, a collective spans all.
};

/// What a call is for. One that is hidden behind an earlier kind is not exposed.
enum class Parallelism : std::uint8_t { kTensor, kExpert, kContext, kData, kPipeline };

inline constexpr std::array<std::string_view, 5> kParallelismNames{"tp", "ep", "cp", "dp", "pp"};

/// A stretch of a pipeline stage's work.
enum class Pass : std::uint8_t { kNone, kForward, kBackward, kOptimizer };

inline constexpr std::array<std::string_view, 4> kPassNames{"", "forward", "backward", "optimizer"};

/// What a node that communicates asks for.
struct Call {
  Operation operation = Operation::kAllReduce;
  Bytes size;  ///< Of one rank's input.
  std::uint64_t tag = 0;
  /// The other end of a send or receive, or a collective's root if the trace names it.
  std::optional<std::uint32_t> peer;
  std::uint32_t group = 0;  ///< Among the trace's `names`.
  Dimensions dimensions;    ///< Of a collective without a group.
  Parallelism kind = {};    ///< If a model made it.

  [[nodiscard]] bool is_message() const {
    return operation == Operation::kSend || operation == Operation::kReceive;
  }
};

struct TraceNode {
  enum class Kind : std::uint8_t {
    kCompute,  ///< Takes its duration on the GPU.
    kHost,     ///< Takes its duration on the host.
    kCall,
    kBlindCall,  ///< A send or receive whose peer was not recorded. It takes its duration.
  };

  std::uint64_t id = 0;
  Picoseconds duration;
  std::uint32_t name = 0;              ///< Among the trace's `names`.
  std::uint32_t first_dependency = 0;  ///< Among the trace's `dependencies`.
  std::uint32_t dependencies = 0;
  std::uint32_t call = 0;  ///< Among the trace's `calls`.
  /// Counts from 1 the streams of the GPU and the threads of the host, in each of which nodes take
  /// turns. 0 for a node that waits for no turn.
  std::uint32_t stream = 0;
  Kind kind = Kind::kCompute;
  Pass ends = Pass::kNone;
};

struct ProcessGroup {
  std::vector<std::uint32_t> ranks;  ///< In rising order. None stands for all.
  std::uint32_t node = 0;            ///< That declares it.
};

/// Nodes are numbered in the order of the file.
struct Trace {
  std::string file;
  std::uint32_t rank = 0;
  std::vector<TraceNode> nodes;
  std::vector<std::uint32_t> dependencies;
  std::vector<Call> calls;
  /// Of nodes and groups, quoted for a message. The first is empty, and stands for no name.
  std::vector<std::string> names{""};
  std::map<std::uint32_t, ProcessGroup> groups;  ///< By name.
  std::uint32_t streams = 0;
  std::uint32_t rooflines = 0;  ///< The nodes whose duration is not a recorded one.
  /// The ranks that the recorded run had at least, by its groups; and the node that says so.
  std::uint32_t world = 0;
  std::uint32_t world_node = 0;

  [[nodiscard]] std::span<const std::uint32_t> dependencies_of(std::uint32_t node) const {
    return std::span(dependencies).subspan(nodes[node].first_dependency, nodes[node].dependencies);
  }
  [[nodiscard]] const Call& call_of(std::uint32_t node) const { return calls[nodes[node].call]; }

  /// Such as "step.3.et: node 17 'ncclKernel_AllReduce'".
  [[nodiscard]] std::string origin(std::uint32_t node) const {
    const std::string& label = names[nodes[node].name];
    return file + ": node " + std::to_string(nodes[node].id) + (label.empty() ? "" : " ") + label;
  }
};

}  // namespace weft::workload
