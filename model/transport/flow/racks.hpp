// The switches of all racks, or one torus, at flow fidelity.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>
#include <optional>
#include <span>

#include "model/collective/torus/step_model.hpp"
#include "model/transport/flow/pipes.hpp"
#include "model/transport/store/settings.hpp"
#include "model/transport/store/torus_settings.hpp"
#include "model/transport/transport.hpp"

namespace weft::flow {

/// What a Link MMU adds to a message, as measured on the block. By default that is nothing.
struct TranslationCost {
  Picoseconds cold;   ///< If the block has walked no table yet.
  Picoseconds fresh;  ///< If a page of the message is not in its TLBs.
  Picoseconds warm;
  Rate rate = kUnlimited;  ///< At which it takes fresh pages, if that is below its links'.
  Bytes page{1};
  std::uint64_t pages_held = 0;
};

class Racks final : public Transport {
 public:
  struct Hardware {
    const store::RackSettings& rack;
    const std::optional<store::TorusSettings>& torus;
    unsigned stations;
    std::uint32_t gpus;
    std::uint32_t gpus_per_rack;
  };

  /// From a message's last byte leaving until it has landed, and until it is acknowledged.
  struct Delays {
    Picoseconds landing;
    Picoseconds acknowledgement;
  };
  /// The messages of a round, as one flow.
  struct Batch {
    std::vector<Use> uses;
    double bytes = 0;
    Delays delays;
    Picoseconds latency;  ///< Of one hop to a warm page.
  };
  enum class Buffers : std::uint8_t {
    kNew,
    kUsed,
    kAlwaysUsed,  ///< Also before the run began.
  };

  Racks(const Hardware& hardware, TranslationCost translation, Solver& solver, EventQueue& events);

  /// A route that ends where it starts is that of a GPU's own NIC.
  void send(Transfer transfer) override;

  // These gather the messages of a round. Each returns the bytes that it has added.
  double add(Route route, double bytes);
  /// Only the pairs that share a rack.
  double add_all_pairs(std::span<const std::uint32_t> gpus, double bytes);
  /// Whether `add_rings` may stand for the messages of a torus algorithm.
  [[nodiscard]] bool is_whole_torus() const { return routes_ && !routes_->has_failed_links(); }
  void add_rings(std::span<const torus::Load> loads, double vector);
  /// What has been gathered. With `onto`, its ends' links take the busiest loads, and no others
  /// any.
  Batch take(std::optional<Route> onto = {});
  /// Sends it `repeats` times, to buffers of this `footprint`. Returns false, and does not call
  /// `on_landed`, if it is empty.
  bool launch(const Batch& batch, std::uint64_t repeats, Buffers buffers, Bytes footprint,
              EventQueue::Action on_landed);

  [[nodiscard]] Picoseconds last_acknowledged() const { return last_acknowledged_; }

 private:
  [[nodiscard]] LinkIndex intake(std::uint32_t gpu) const { return first_ + gpu; }
  [[nodiscard]] LinkIndex outlet(std::uint32_t number) const { return first_ + gpus_ + number; }
  void add_links(Route route, double bytes);
  [[nodiscard]] Delays delays(Route route, double bytes) const;
  [[nodiscard]] Delays over_torus(Picoseconds out, Picoseconds back) const;
  Picoseconds translate(std::uint32_t gpu, NetworkAddress address, Bytes size);
  void land(Delays delays, EventQueue::Action on_landed);

  store::RackSettings rack_;
  std::optional<torus::Routes> routes_;
  Picoseconds step_overhead_;
  unsigned stations_;
  std::uint32_t gpus_;
  std::uint32_t gpus_per_rack_;
  TranslationCost translation_;
  EventQueue& events_;
  Pipes pipes_;
  LinkIndex first_;
  std::vector<bool> has_walked_;
  std::vector<boost::unordered_flat_set<std::uint64_t>> pages_;  ///< In each GPU's TLBs.
  Picoseconds last_acknowledged_;
  Loads loads_;
  Delays longest_;  ///< In the round.
};

}  // namespace weft::flow
