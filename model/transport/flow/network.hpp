// The fabric between racks at flow fidelity.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/topology/topology.hpp"
#include "model/transport/flow/pipes.hpp"
#include "model/transport/transport.hpp"

namespace weft::flow {

using topology::HostIndex;

/// What a fluid must know of a congestion control, and of the block that runs it.
struct Protocol {
  struct Losses {
    Efficiency at_host;  ///< Of the sender's own link.
    Efficiency at_switch;
    Efficiency on_circuit;
  };

  Losses losses;
  double window = kUnlimited;  ///< The most packets that a flow has in flight.
  Picoseconds period;          ///< Of the block's clock.
};

/// A flow takes the path that its packets would take, or all paths evenly if they are sprayed.
class Network final : public Fabric {
 public:
  /// The messages of a round, as one flow on the terms of the first one's host.
  struct Batch {
    std::vector<Use> uses;
    double bytes = 0;
    HostIndex source = 0;
    unsigned hops = 0;
    Picoseconds latency;
  };

  /// Pairs of racks, and what a circuit must carry between them.
  using Crossings = std::vector<std::pair<std::pair<std::uint32_t, std::uint32_t>, Bytes>>;

  /// The topology's links must be the solver's first. It outlives the network.
  Network(const topology::LinkSettings& settings, const topology::Topology& topology,
          Protocol protocol, std::uint64_t seed, Solver& solver, EventQueue& events);

  /// Of all that the host sends. A cap counts the packets' overhead too.
  void set_terms(HostIndex host, const Sender::Terms& terms);

  /// Its circuits will never be dark, so a batch need not be a flow for each of them.
  void rehearse() { is_rehearsal_ = true; }

  void send(Transfer transfer) override;

  // These gather the messages of a round. Each returns the bytes that it has added.
  double add(Route route, double bytes);
  /// Only the pairs in different racks.
  double add_all_pairs(std::span<const HostIndex> hosts, double bytes);
  /// What has been gathered, which is not nothing.
  Batch take();
  /// Sends it `repeats` times.
  Crossings launch(const Batch& batch, std::uint64_t repeats, EventQueue::Action on_landed);

  /// For how long the link, which is no circuit, has been sending.
  [[nodiscard]] Picoseconds busy_time(LinkIndex link) const {
    return Picoseconds(std::llround(solver_.carried(link) / solver_.rate(link)));
  }

  /// Of those that have sent anything, busiest first: one for each pair of tiers.
  [[nodiscard]] std::vector<LinkIndex> busiest_by_tier() const;

  [[nodiscard]] bool busy() const override { return under_way_ > 0; }
  [[nodiscard]] Picoseconds longest_busy() const override;
  /// For how long circuits have been sending, summed.
  [[nodiscard]] Picoseconds on_circuits() const;
  [[nodiscard]] std::vector<std::uint64_t> circuit_demand() const override;
  void light(std::uint32_t from, std::uint32_t to, Picoseconds until) override;
  void darken(std::uint32_t from, std::uint32_t to, Picoseconds time) override;

 private:
  struct Circuit {
    std::uint64_t messages = 0;  ///< That have yet to cross it in full,
    double bytes = 0;            ///< and their whole size.
    /// These start what leaves the far rack's leaf once there is light.
    std::vector<std::function<void()>> behind;
  };

  [[nodiscard]] Rate payload_rate(BitsPerSecond rate) const;
  [[nodiscard]] Picoseconds round_trip(unsigned hops, double bytes) const;
  [[nodiscard]] Pipes::Path path_of(std::vector<Use> uses, HostIndex source, bool to_storage,
                                    unsigned hops);
  std::function<void()> landing(Picoseconds delay, EventQueue::Action on_landed);
  void cross_circuits(Pipes::Path path, const Pipes::Message& message, std::optional<Route> route);
  void set_light(LinkIndex link, int change);

  const topology::LinkSettings& settings_;
  const topology::Topology& topology_;
  Protocol protocol_;
  std::uint64_t seed_;
  Solver& solver_;
  EventQueue& events_;
  Pipes pipes_;
  std::vector<Sender> senders_;  ///< Two for each host, as checkpoints have phases of their own.
  std::map<LinkIndex, Circuit> circuits_;  ///< Those that have messages.
  std::vector<unsigned> lit_;              ///< By link.
  bool is_rehearsal_ = false;
  std::uint64_t under_way_ = 0;

  // Of the round.
  Loads loads_;
  std::optional<HostIndex> first_source_;
  unsigned most_hops_ = 0;
};

}  // namespace weft::flow
