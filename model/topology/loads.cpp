// What traffic that is spread over all paths puts on each link.

#include <algorithm>
#include <array>
#include <map>

#include "model/topology/topology.hpp"

namespace weft::topology {

unsigned Topology::spray(HostIndex source, HostIndex destination, const OnLoad& visit) const {
  if (!table_.empty()) {
    spread(source, destination, 1, visit);
    return hops(source, destination);
  }
  constexpr std::size_t kMostHops = 6;
  std::array<LinkIndex, kMostHops> path{first_link(source, 0)};
  std::array<double, kMostHops> shares{1.0 / planes_};
  unsigned last = 0;
  for (; !ends_at_host(path.at(last)); ++last) {
    const Choice choice = choices(links_[path.at(last)].to - hosts_, destination);
    path.at(last + 1) = choice.first;
    shares.at(last + 1) = shares.at(last) / choice.count;
  }
  // The paths come together on the way down as they parted on the way up.
  for (unsigned hop = 0; hop <= last; ++hop) {
    visit(path.at(hop), shares.at(std::min(hop, last - hop)));
  }
  return last + 1;
}

void Topology::spread_all_pairs(std::span<const HostIndex> hosts, const OnLoad& visit) const {
  std::map<std::uint32_t, std::vector<HostIndex>> racks;
  for (const HostIndex host : hosts) {
    racks[rack_of(host)].push_back(host);
  }
  std::vector<std::vector<HostIndex>> by_rack;
  by_rack.reserve(racks.size());
  for (auto& [rack, members] : racks) {
    const double peers = static_cast<double>(hosts.size() - members.size()) / planes_;
    for (const HostIndex host : members) {
      for (std::uint32_t plane = 0; plane < planes_; ++plane) {
        visit(first_link(host, plane), peers);
        visit(switches_[plane * leaves_].first_down + host, peers);
      }
    }
    by_rack.push_back(std::move(members));
  }
  if (table_.empty()) {
    spread_over_tree(by_rack, visit);
  } else {
    spread_by_table(by_rack, visit);
  }
}

/// All that leaves the hosts below a switch is shared by the links up from it and from its like.
void Topology::spread_over_tree(const ByRack& racks, const OnLoad& visit) const {
  const auto above = [&](const Switch& below) -> const Switch& {
    return switches_[links_[below.up.first].to - hosts_];
  };
  struct Cut {
    double members = 0;
    double in_own_racks = 0;  ///< The pairs across it that share a rack.
    double links = 0;
  };
  std::vector<Cut> cuts(2 * std::size_t{leaves_});
  const auto number_of = [](const Switch& at) {
    return 2 * at.first_leaf + std::min(at.leaves_per_link, 1U);
  };
  double all = 0;
  for (const std::vector<HostIndex>& rack : racks) {
    std::map<std::uint32_t, double> below;
    for (const HostIndex host : rack) {
      ++below[number_of(switches_[leaf_of_[host]])];
      ++below[number_of(above(switches_[leaf_of_[host]]))];
    }
    for (const auto& [number, members] : below) {
      cuts[number].members += members;
      cuts[number].in_own_racks += members * (static_cast<double>(rack.size()) - members);
    }
    all += static_cast<double>(rack.size());
  }
  for (const Switch& at : switches_) {
    if (at.up.count > 0) {
      cuts[number_of(at)].links += at.up.count;
    }
  }
  for (LinkIndex link = 2 * hosts_ * planes_; link < to_storage_; ++link) {
    const std::uint32_t lower = std::min(links_[link].from, links_[link].to);
    const Cut& cut = cuts[number_of(switches_[lower - hosts_])];
    visit(link, (cut.members * (all - cut.members) - cut.in_own_racks) / cut.links);
  }
}

/// What all leaves have for one leaf moves towards it a hop at a time.
void Topology::spread_by_table(const ByRack& racks, const OnLoad& visit) const {
  std::vector<double> members(leaves_);
  std::vector<double> loads(links_.size());
  for (const std::vector<HostIndex>& rack : racks) {
    for (const HostIndex host : rack) {
      ++members[leaf_of_[host]];
      for (const HostIndex peer : rack) {
        if (leaf_of_[peer] != leaf_of_[host]) {
          spread(host, peer, -1, [&](LinkIndex link, double part) { loads[link] += part; });
        }
      }
    }
  }
  std::vector<double> held(switches_.size());
  std::vector<double> moved(switches_.size());
  for (std::uint32_t leaf = 0; leaf < leaves_; ++leaf) {
    for (SwitchIndex from = 0; from < leaves_ * planes_; ++from) {
      held[from] = members[from % leaves_] * members[leaf] / planes_;
    }
    for (bool moving = true; std::exchange(moving, false); held.swap(moved)) {
      for (SwitchIndex at = 0; at < held.size(); ++at) {
        const double load = std::exchange(held[at], 0);
        const Choice choice = table_[leaf * switches_.size() + at];
        for (std::uint32_t n = 0; load > 0 && n < choice.count; ++n) {
          const LinkIndex link = listed(choice.first + n);
          loads[link] += load / choice.count;
          moved[links_[link].to - hosts_] += load / choice.count;
          moving = true;
        }
      }
    }
  }
  for (LinkIndex link = 2 * hosts_ * planes_; link < to_storage_; ++link) {
    visit(link, loads[link]);
  }
}

}  // namespace weft::topology
