// The switches and links of a fabric, as a file in fabrics/ lays them out.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "model/topology/settings.hpp"

namespace weft::topology {

using HostIndex = std::uint32_t;
using SwitchIndex = std::uint32_t;
/// A link has one direction.
using LinkIndex = std::uint32_t;

/// What a fabric joins. Hosts count through one rack and then the next.
struct Hosts {
  std::uint32_t count = 0;
  std::uint32_t per_rack = 1;
  /// With it there is one more host, the storage, behind a link of this rate. It has a leaf of its
  /// own, to which every other leaf has a link that is always up.
  std::optional<BitsPerSecond> storage_rate;
  /// So many links between switches are down, in both directions. The seed picks them.
  std::uint32_t failed_links = 0;
  std::uint64_t seed = 0;
};

/// Links that are equally good.
struct Choice {
  LinkIndex first = 0;
  std::uint32_t count = 0;
};

/// The hosts are the first nodes, and the switches follow.
struct Link {
  std::uint32_t from;
  std::uint32_t to;
  BitsPerSecond rate;
};

struct Switch {
  const char* tier;
  std::uint32_t number;
  // Only a leaf and the switches of a tree have the rest.
  /// The leaves below it, or itself.
  std::uint32_t first_leaf = 0;
  std::uint32_t leaves = 0;
  /// How many of them lie behind each link down. 0 for a leaf, whose links go to hosts.
  std::uint32_t leaves_per_link = 0;
  LinkIndex first_down = 0;
  Choice up;
};

/// Add the leaves first, which are switches 0 and up. Packets take the shortest paths.
struct Wiring {
  Wiring(const LinkSettings& chosen, Hosts joined);

  /// In each plane.
  void add_leaves(std::uint32_t count, const std::function<std::uint32_t(HostIndex)>& leaf_for);
  /// Deals the hosts in order, as evenly as they go, to as few leaves as hold them, but at least
  /// two.
  void deal_to_leaves(std::uint32_t hosts_per_leaf);
  /// Links from one switch to `count` others that are `stride` apart.
  Choice join(SwitchIndex from, SwitchIndex first, std::uint32_t count = 1,
              std::uint32_t stride = 1, std::optional<BitsPerSecond> rate = {});
  /// Makes a tree of the leaves: spines above each group of them, and cores above the groups.
  void add_tree(std::uint32_t leaves_per_group);

  const LinkSettings& settings;
  Hosts hosts;
  std::uint32_t all_hosts;  ///< With the storage.
  std::uint32_t leaves = 0;
  std::vector<std::uint32_t> leaf_of;
  std::vector<Switch> switches;
  std::vector<Link> links;
  /// Its switches say where each leaf lies, so it needs no table of routes.
  bool is_tree = false;
  /// Each leaf has a link to each leaf, which sends only while a circuit is lit.
  bool has_circuits = false;
};

}  // namespace weft::topology
