// What one job does, whatever it came from: graphs of computation, joined by exchanges.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "model/collective/library.hpp"
#include "model/topology/route.hpp"
#include "model/workload/graph.hpp"
#include "model/workload/trace.hpp"

namespace weft::workload {

/// Which nodes take turns, in the order in which they become ready.
enum class Turns : std::uint8_t {
  kStreams,  ///< Those of one stream of a GPU, or of one thread of its host.
  kSerial,   ///< Also all that compute on a GPU, and all on its host.
};

inline constexpr std::array<std::string_view, 2> kTurnsNames{"streams", "serial"};

/// A node as one rank plays it.
struct Party {
  std::uint32_t rank = 0;
  std::uint32_t node = 0;
};

/// Where a job's result counts an exchange's time.
enum class Account : std::uint8_t { kProgram, kAllToAll, kAllReduce, kCheckpoint };

/// A collective; or a send with its receive; or writes, which carry no data and end together.
struct Exchange {
  /// Of the message, of each write, or the larger of a rank's input and output.
  Bytes size;
  collective::AlgorithmPointer algorithm;
  std::vector<Route> writes;
  /// The sender and then the receiver; or the group, from its root on.
  std::vector<Party> parties;
  std::uint32_t group = 0;  ///< Its exchanges run one at a time.
  std::uint32_t every = 1;  ///< It takes place in each iteration whose number this divides.
  Account account = Account::kProgram;
  Bytes alignment;  ///< Of its buffers.
  NetworkAddress base = collective::Layout::kBase;
  /// In a folded workload: how far apart a group's GPUs lie. All such groups run it side by side.
  std::uint32_t stride = 1;
  /// With this, a machine's library may replace the algorithm by another for that collective.
  std::optional<collective::Collective> open;
  std::shared_ptr<const collective::Tuned> tuned;

  [[nodiscard]] bool is_message() const { return !algorithm && writes.empty(); }
  [[nodiscard]] bool flows_in_rounds() const {
    return tuned || (algorithm && !algorithm->is_small());
  }
  [[nodiscard]] collective::Layout layout() const {
    return algorithm->layout(size, alignment, base);
  }
};

/// An iteration begins when all ranks have finished the last.
struct Workload {
  std::uint32_t ranks = 1;
  std::uint32_t iterations = 1;
  /// One for each rank, or one that all repeat. They outlive it, unless `owner` has them.
  std::span<const Trace> traces;
  std::shared_ptr<const void> owner;
  std::vector<Graph> graphs;
  Turns turns = Turns::kStreams;
  std::vector<Exchange> exchanges;
  std::uint32_t groups = 1;
  /// By rank and call. If it has only rank 0, that stands for all, and they move in step.
  std::vector<std::vector<std::uint32_t>> exchange_numbers;
  /// For ranks in step, what the journal calls each node.
  std::vector<std::string_view> activities;
  /// If there is one, it gives a node's duration each time. Every run starts from a copy of it.
  std::function<Picoseconds(std::uint32_t node, std::uint32_t iteration)> duration;
  /// Of each rank's buffers, from `Layout::kBase`, once they are laid out.
  std::vector<Bytes> extents;
  /// If it is not 0, each graph is played by so many ranks in step, at the pace of the slowest. A
  /// party's rank is then the graph's number. It runs only as flows, on a machine.
  std::uint32_t fold = 0;
  /// The exchange that follows each iteration of graphs, if one does.
  std::optional<std::uint32_t> epilogue;
  /// If there is one, a group's collectives take turns in so many buffers.
  std::optional<std::uint32_t> pool;
  /// As `Groups` says.
  bool groups_cut_short = false;

  [[nodiscard]] bool in_step() const { return !activities.empty(); }
  /// The ranks that play a graph.
  [[nodiscard]] std::uint32_t players() const {
    return static_cast<std::uint32_t>(exchange_numbers.size());
  }
  [[nodiscard]] const Trace& trace(std::uint32_t rank) const {
    return traces[traces.size() == 1 ? 0 : rank];
  }
  [[nodiscard]] const Graph& graph(std::uint32_t rank) const {
    return graphs[traces.size() == 1 ? 0 : rank];
  }
  [[nodiscard]] std::uint32_t exchange_of(Party party) const {
    return exchange_numbers[party.rank][trace(party.rank).nodes[party.node].call];
  }
  /// In the order of its algorithm's ranks. In a folded workload, those of the first group.
  [[nodiscard]] std::vector<std::uint32_t> ranks_of(const Exchange& exchange) const;
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> groups_of(const Exchange& exchange) const;
  /// In one iteration, of all players.
  [[nodiscard]] std::uint64_t nodes() const;
  /// The file and the node, and the GPU if the trace is repeated.
  [[nodiscard]] std::string origin(Party party) const;

  /// What a user calls it: by its node, or by its part in the iteration.
  [[nodiscard]] std::string name_of(const Exchange& exchange) const;

  /// Gives each exchange's buffers the same addresses on all ranks that hold them, past all earlier
  /// ones. Flows have no limits, and need none for what runs in rounds. Throws `TooLarge` if a
  /// program, or a trace's buffers, are past the limits.
  void lay_out_buffers(Bytes page_size, bool for_flows = false);
};

/// Each of so many ranks writes this much to the storage.
Exchange checkpoint(std::uint32_t ranks, Bytes size, std::uint32_t every);

/// Builds a workload whose ranks all finish one phase before any starts the next.
class Phases {
 public:
  explicit Phases(std::uint32_t ranks);

  /// Each `activity` is a literal.
  void compute(std::string_view activity, Picoseconds duration);
  void exchange(std::string_view activity, Exchange exchange);
  /// It needs a phase.
  Workload finish(std::uint32_t iterations);

 private:
  void add(std::string_view activity, TraceNode node);

  std::shared_ptr<Trace> trace_ = std::make_shared<Trace>();
  Workload workload_;
};

/// One collective, once. `name` is a literal.
Workload lone_collective(std::string_view name, collective::AlgorithmPointer algorithm, Bytes size,
                         Bytes page_size);

}  // namespace weft::workload
