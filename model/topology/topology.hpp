// Which links join which hosts and switches, and which of them a packet takes.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/core/hash.hpp"
#include "model/topology/route.hpp"
#include "model/topology/wiring.hpp"

namespace weft::topology {

/// Those of the files in fabrics/.
std::span<const std::string_view> fabric_names();

/// For some links, the share of some traffic that each carries.
using LinkLoads = std::map<LinkIndex, double>;

/// That of a route between two hosts, which chooses among equal paths.
inline std::uint32_t entropy_of(Route route, std::uint64_t seed) {
  const std::uint64_t hash = split_mix(split_mix(seed, route.source), route.destination);
  return route.entropy != 0 ? route.entropy : static_cast<std::uint32_t>(hash);
}

/// All links have the same latency.
class Topology {
 public:
  /// Throws `BadInput` if the settings give no such network.
  Topology(const LinkSettings& settings, const Hosts& hosts);

  /// With the storage, which is the last.
  [[nodiscard]] std::uint32_t hosts() const { return hosts_; }
  [[nodiscard]] std::uint32_t links() const { return static_cast<std::uint32_t>(links_.size()); }
  [[nodiscard]] const Link& link(LinkIndex index) const { return links_[index]; }
  [[nodiscard]] Picoseconds latency() const { return latency_; }
  [[nodiscard]] std::uint32_t leaf_of(HostIndex host) const { return leaf_of_[host]; }

  [[nodiscard]] std::uint32_t rack_of(HostIndex host) const { return host / per_rack_; }
  [[nodiscard]] bool is_storage(HostIndex host) const { return leaf_of_[host] == leaves_; }
  /// For each link the one that goes the other way, or `links()` if there is none.
  [[nodiscard]] std::vector<LinkIndex> twins() const;

  /// How long a packet with this payload takes a host's link, or any.
  [[nodiscard]] Picoseconds wire_time(std::uint32_t bytes) const { return wire_time(0, bytes); }
  [[nodiscard]] Picoseconds wire_time(LinkIndex link, std::uint32_t bytes) const {
    return Picoseconds(((bytes + overhead_) * byte_times_[link] + kByteTimeUnit / 2) /
                       kByteTimeUnit);
  }

  /// The racks that circuits join, or 0.
  [[nodiscard]] std::uint32_t circuit_ports() const { return circuit_ports_; }
  [[nodiscard]] bool is_circuit(LinkIndex link) const {
    return circuit_ports_ > 0 && link >= 2 * hosts_ && link < to_storage_;
  }
  /// The link that circuits carry from one rack to another.
  [[nodiscard]] LinkIndex between(std::uint32_t from, std::uint32_t to) const {
    return switches_[from].up.first + to;
  }

  [[nodiscard]] LinkIndex first_link(HostIndex source, std::uint32_t entropy) const {
    return source * planes_ + (entropy & (planes_ - 1));
  }
  [[nodiscard]] bool starts_at_host(LinkIndex link) const { return links_[link].from < hosts_; }
  [[nodiscard]] bool ends_at_host(LinkIndex link) const { return links_[link].to < hosts_; }
  /// `link` ends at a switch.
  [[nodiscard]] LinkIndex next_link(LinkIndex link, HostIndex destination,
                                    std::uint32_t entropy) const {
    const Choice choice = choices(links_[link].to - hosts_, destination);
    if (choice.count == 1) {
      return listed(choice.first);
    }
    const std::uint64_t hash = split_mix(entropy, links_[link].to) >> 32U;
    return listed(choice.first + static_cast<LinkIndex>(hash * choice.count >> 32U));
  }

  /// Calls `visit` with each link of one path.
  template <typename Visit>
  void walk(HostIndex source, HostIndex destination, std::uint32_t entropy, Visit visit) const {
    LinkIndex link = first_link(source, entropy);
    for (visit(link); !ends_at_host(link); visit(link)) {
      link = next_link(link, destination, entropy);
    }
  }
  /// Calls `visit(link, part)` for `load` that is spread evenly over all paths.
  template <typename Visit>
  void spread(HostIndex source, HostIndex destination, double load, Visit visit) const {
    spread_over({first_link(source, 0), planes_}, destination, load, visit);
  }

  using OnLoad = std::function<void(LinkIndex, double)>;
  /// As `spread` for a load of 1, and returns the hops. In a whole tree parallel links carry alike
  /// when all traffic is sprayed, so it visits only the first of them.
  unsigned spray(HostIndex source, HostIndex destination, const OnLoad& visit) const;
  /// As `spread` for a load of 1 from each of these hosts to each in another rack.
  void spread_all_pairs(std::span<const HostIndex> hosts, const OnLoad& visit) const;

  /// The links on each path between two hosts.
  [[nodiscard]] unsigned hops(HostIndex source, HostIndex destination) const;
  /// Of all switches, without those to the storage. Between two racks, circuits have none.
  [[nodiscard]] std::uint64_t switch_ports() const {
    const std::uint32_t storage = is_storage(hosts_ - 1) ? 1 : 0;
    return circuit_ports_ > 0 ? hosts_ - storage : to_storage_ - (hosts_ + storage) * planes_;
  }
  [[nodiscard]] std::string_view tier(std::uint32_t node) const {
    return node < hosts_ ? "host" : switches_[node - hosts_].tier;
  }
  /// Such as "leaf 0 -> spine 1".
  [[nodiscard]] std::string name(LinkIndex link) const;

 private:
  static constexpr std::uint64_t kByteTimeUnit = 1U << 16U;

  [[nodiscard]] Choice choices(SwitchIndex index, HostIndex destination) const {
    const Switch& at = switches_[index];
    const std::uint32_t leaf = leaf_of_[destination];
    const std::uint32_t below = leaf - at.first_leaf;
    if (below < at.leaves && at.leaves_per_link == 0) {
      return {at.first_down + destination, 1};
    }
    if (leaf == leaves_) {
      return {to_storage_ + index, 1};
    }
    if (!table_.empty()) {
      return table_[leaf * switches_.size() + index];
    }
    return below < at.leaves ? Choice{at.first_down + below / at.leaves_per_link, 1} : at.up;
  }
  /// A table's choice may lie in `lists_`, which are numbered after the links.
  [[nodiscard]] LinkIndex listed(std::uint32_t place) const {
    return place < links_.size() ? place : lists_[place - links_.size()];
  }

  template <typename Visit>
  void spread_over(Choice choice, HostIndex destination, double load, Visit& visit) const {
    const double share = load / choice.count;
    for (std::uint32_t n = 0; n < choice.count; ++n) {
      const LinkIndex link = listed(choice.first + n);
      visit(link, share);
      if (!ends_at_host(link)) {
        spread_over(choices(links_[link].to - hosts_, destination), destination, share, visit);
      }
    }
  }

  using ByRack = std::vector<std::vector<HostIndex>>;
  void spread_over_tree(const ByRack& racks, const OnLoad& visit) const;
  void spread_by_table(const ByRack& racks, const OnLoad& visit) const;

  void fail(std::vector<LinkIndex>& usable, std::uint32_t count, std::uint64_t seed) const;
  void find_routes(std::span<const LinkIndex> usable);
  void set_latency(const LinkSettings& settings);

  std::uint32_t hosts_ = 0;
  std::uint32_t per_rack_;
  std::uint32_t planes_;
  std::uint32_t leaves_ = 0;  ///< In a plane, without the storage's.
  std::uint32_t circuit_ports_ = 0;
  std::uint64_t overhead_;
  LinkIndex to_storage_ = 0;  ///< From leaf 0.
  Picoseconds latency_;
  std::vector<std::uint32_t> leaf_of_;
  std::vector<Switch> switches_;
  std::vector<Link> links_;
  std::vector<std::uint64_t> byte_times_;  ///< In picoseconds over `kByteTimeUnit`.
  /// By leaf and switch, unless it is a whole tree.
  std::vector<Choice> table_;
  std::vector<LinkIndex> lists_;
};

}  // namespace weft::topology
