// Matches the calls of all ranks' traces, and gives them buffers.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "model/fabric/layout.hpp"
#include "model/replay/graph.hpp"
#include "model/replay/groups.hpp"
#include "model/workloads/trace.hpp"

namespace weft::replay {

/// On all GPUs, so with each repetition of a lone trace.
inline constexpr std::uint64_t kMaxPlayedNodes = 1U << 27U;
inline constexpr std::uint64_t kMaxPlayedCalls = 1U << 23U;
/// Of one GPU's buffers.
inline constexpr Bytes kMaxExtent{std::uint64_t{1} << 40U};

/// A node as one GPU plays it.
struct Party {
  std::uint16_t gpu = 0;
  std::uint32_t node = 0;
};

/// A collective, or a send with its receive.
struct Exchange {
  workloads::Operation operation = workloads::Operation::kSend;
  /// Of the message, or the larger of a rank's input and output.
  Bytes size;
  /// The sender and then the receiver; or the group, from its root on.
  std::vector<Party> parties;
  std::uint32_t group = 0;  ///< Of a collective.
  NetworkAddress base;

  [[nodiscard]] bool is_message() const { return operation == workloads::Operation::kSend; }
};

/// Where buffers start.
struct Alignment {
  Bytes page;   ///< Those of an exchange of at least half a page.
  Bytes small;  ///< The others, which share pages.

  [[nodiscard]] Bytes of(Bytes size) const { return size * 2 >= page ? page : small; }
};

class Plan {
 public:
  /// Takes a trace for each GPU or a lone one, which outlive it. Throws `BadInput`, naming the file
  /// and the node, if they do not fit together or are beyond the limits.
  Plan(std::span<const workloads::Trace> traces, std::uint32_t gpus, Alignment alignment,
       std::optional<torus::Shape> shape = {});

  [[nodiscard]] const Groups& groups() const { return groups_; }
  [[nodiscard]] std::uint32_t gpus() const { return groups_.gpus(); }
  [[nodiscard]] const workloads::Trace& trace(std::uint32_t gpu) const {
    return groups_.trace(gpu);
  }
  [[nodiscard]] const Graph& graph(std::uint32_t gpu) const {
    return graphs_[groups_.trace_number(gpu)];
  }
  /// On all GPUs.
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }

  [[nodiscard]] std::span<const Exchange> exchanges() const { return exchanges_; }
  [[nodiscard]] std::uint32_t exchange_of(Party party) const {
    return exchange_numbers_[party.gpu][trace(party.gpu).nodes[party.node].call];
  }

  /// Of a collective.
  [[nodiscard]] const workloads::Program& program(const Exchange& exchange) const {
    return *programs_.at({exchange.operation, exchange.parties.size()});
  }
  [[nodiscard]] fabric::Layout layout(const Exchange& exchange) const {
    return {program(exchange), exchange.size, alignment_.of(exchange.size), exchange.base};
  }

  /// Of this GPU's buffers, from `Layout::kBase`: a whole number of pages.
  [[nodiscard]] Bytes extent(std::uint32_t gpu) const;

  /// The file and the node, and the GPU if the trace is repeated.
  [[nodiscard]] std::string origin(Party party) const;

 private:
  /// The calls of one GPU that meet those of others in order.
  using Queue = std::vector<Party>;
  /// Sender, receiver, tag and group.
  using Channel = std::tuple<std::uint16_t, std::uint16_t, std::uint64_t, std::string_view>;

  [[nodiscard]] const workloads::Call& call(Party party) const {
    return trace(party.gpu).call_of(party.node);
  }
  void count_work();
  void match_messages(const Channel& channel, const Queue& sends, const Queue& receives);
  void match_collectives(std::uint32_t number, std::map<std::uint16_t, Queue>& queues);
  void check_agreement(Party first, Party other, std::size_t ordinal, const Group& group) const;
  void add_collective(std::uint32_t group, std::vector<Party> parties);
  void add(Exchange exchange);

  Groups groups_;
  Alignment alignment_;
  std::uint64_t nodes_ = 0;
  std::vector<Graph> graphs_;
  std::vector<Exchange> exchanges_;
  std::vector<std::vector<std::uint32_t>> exchange_numbers_;  ///< By GPU and call.
  std::vector<Bytes> used_;                                   ///< Of each GPU's addresses.
  /// By operation and ranks.
  std::map<std::pair<workloads::Operation, std::size_t>, std::unique_ptr<workloads::Program>>
      programs_;
};

}  // namespace weft::replay
