#include "model/topology/wiring.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/amounts.hpp"
#include "model/core/errors.hpp"

namespace weft::topology {
namespace {

/// Of a leaf, in each plane.
std::uint32_t uplinks_of(const LinkSettings& settings) {
  const std::uint32_t divisor = settings.oversubscription * settings.planes;
  if (*settings.hosts_per_leaf % divisor != 0) {
    throw BadInput(
        fmt::format("network.hosts_per_leaf is {}; allowed: a multiple of {}, which is "
                    "network.oversubscription times network.planes",
                    *settings.hosts_per_leaf, divisor));
  }
  return *settings.hosts_per_leaf / divisor;
}

}  // namespace

Wiring::Wiring(const LinkSettings& chosen, Hosts joined)
    : settings(chosen), hosts(joined), all_hosts(joined.count + (joined.storage_rate ? 1 : 0)) {}

void Wiring::add_leaves(std::uint32_t count,
                        const std::function<std::uint32_t(HostIndex)>& leaf_for) {
  leaves = count;
  for (HostIndex host = 0; host < all_hosts; ++host) {
    leaf_of.push_back(host < hosts.count ? leaf_for(host) : leaves);
    for (std::uint32_t plane = 0; plane < settings.planes; ++plane) {
      links.push_back({host, all_hosts + plane * leaves + leaf_of[host], settings.link_rate});
    }
  }
  for (std::uint32_t plane = 0; plane < settings.planes; ++plane) {
    for (std::uint32_t leaf = 0; leaf < leaves; ++leaf) {
      switches.push_back(
          {"leaf", plane * leaves + leaf, leaf, 1, 0, static_cast<LinkIndex>(links.size())});
    }
    for (HostIndex host = 0; host < all_hosts; ++host) {
      links.push_back({all_hosts + plane * leaves + leaf_of[host], host, settings.link_rate});
    }
  }
}

void Wiring::deal_to_leaves(std::uint32_t hosts_per_leaf) {
  const std::uint64_t count = std::max<std::uint64_t>(2, divide_up(hosts.count, hosts_per_leaf));
  add_leaves(static_cast<std::uint32_t>(count), [&](HostIndex host) {
    return static_cast<std::uint32_t>(host * count / hosts.count);
  });
}

Choice Wiring::join(SwitchIndex from, SwitchIndex first, std::uint32_t count, std::uint32_t stride,
                    std::optional<BitsPerSecond> rate) {
  const Choice added{static_cast<LinkIndex>(links.size()), count};
  for (std::uint32_t i = 0; i < count; ++i) {
    links.push_back(
        {all_hosts + from, all_hosts + first + i * stride, rate.value_or(settings.link_rate)});
  }
  return added;
}

void Wiring::add_tree(std::uint32_t leaves_per_group) {
  is_tree = true;
  const std::uint32_t uplinks = uplinks_of(settings);
  const auto groups = static_cast<std::uint32_t>(divide_up(leaves, leaves_per_group));
  const std::uint32_t to_cores = groups > 1 ? leaves_per_group : 0;
  for (std::uint32_t plane = 0; plane < settings.planes; ++plane) {
    const auto spines = static_cast<SwitchIndex>(switches.size());
    const SwitchIndex cores = spines + groups * uplinks;
    for (std::uint32_t leaf = 0; leaf < leaves; ++leaf) {
      switches[plane * leaves + leaf].up =
          join(plane * leaves + leaf, spines + leaf / leaves_per_group * uplinks, uplinks);
    }
    for (std::uint32_t spine = 0; spine < groups * uplinks; ++spine) {
      const std::uint32_t first = spine / uplinks * leaves_per_group;
      const std::uint32_t below = std::min(leaves_per_group, leaves - first);
      const Choice down = join(spines + spine, plane * leaves + first, below);
      const Choice up = join(spines + spine, cores + spine % uplinks * to_cores, to_cores);
      switches.push_back({"spine", plane * uplinks + spine, first, below, 1, down.first, up});
    }
    for (std::uint32_t core = 0; core < uplinks * to_cores; ++core) {
      const Choice down = join(cores + core, spines + core / to_cores, groups, uplinks);
      switches.push_back({"core", core, 0, leaves, leaves_per_group, down.first});
    }
  }
}

}  // namespace weft::topology
