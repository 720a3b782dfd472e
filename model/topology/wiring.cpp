#include "model/topology/wiring.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <numeric>
#include "model/core/amounts.hpp"
#include "model/core/errors.hpp"

namespace weft::topology {
namespace {

constexpr std::size_t kMostLinks = 1U << 23U;

/// How many links of `up` carry what `below` links of `down` do, over `divisor`.
std::uint32_t links_up(std::string_view setting, std::uint32_t below, BitsPerSecond down,
                       BitsPerSecond up, std::uint32_t divisor, std::string_view divided_by) {
  const std::uint64_t each = up.value() * divisor;
  if (down.value() * below % each != 0) {
    throw BadInput(fmt::format(
        "{} is {}; allowed: a multiple of {}, which gives a whole number of links up with {}",
        setting, below, each / std::gcd(each, down.value()), divided_by));
  }
  return static_cast<std::uint32_t>(
      std::min<std::uint64_t>(down.value() * below / each, kMostLinks));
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
  if (links.size() + count > kMostLinks) {
    throw BadInput(
        fmt::format("the {} has too many links; allowed: at most {}", settings.shape, kMostLinks));
  }
  const Choice added{static_cast<LinkIndex>(links.size()), count};
  for (std::uint32_t i = 0; i < count; ++i) {
    links.push_back(
        {all_hosts + from, all_hosts + first + i * stride, rate.value_or(settings.link_rate)});
  }
  return added;
}

void Wiring::add_tree(std::uint32_t leaves_per_group) {
  is_tree = true;
  const BitsPerSecond uplink = settings.uplink_rate->value_or(settings.link_rate);
  const std::uint32_t uplinks =
      links_up("network.hosts_per_leaf", *settings.hosts_per_leaf, settings.link_rate, uplink,
               settings.oversubscription * settings.planes,
               "network.oversubscription, network.planes and network.uplink_rate");
  const auto groups = static_cast<std::uint32_t>(divide_up(leaves, leaves_per_group));
  const BitsPerSecond core_rate = groups > 1 ? settings.core_rate->value_or(uplink) : uplink;
  const std::uint32_t to_cores =
      groups > 1 ? links_up("network.leaves_per_pod", leaves_per_group, uplink, core_rate,
                            *settings.spine_oversubscription,
                            "network.spine_oversubscription and network.core_rate")
                 : 0;
  for (std::uint32_t plane = 0; plane < settings.planes; ++plane) {
    const auto spines = static_cast<SwitchIndex>(switches.size());
    const SwitchIndex cores = spines + groups * uplinks;
    for (std::uint32_t leaf = 0; leaf < leaves; ++leaf) {
      switches[plane * leaves + leaf].up = join(
          plane * leaves + leaf, spines + leaf / leaves_per_group * uplinks, uplinks, 1, uplink);
    }
    for (std::uint32_t spine = 0; spine < groups * uplinks; ++spine) {
      const std::uint32_t first = spine / uplinks * leaves_per_group;
      const std::uint32_t below = std::min(leaves_per_group, leaves - first);
      const Choice down = join(spines + spine, plane * leaves + first, below, 1, uplink);
      const Choice up =
          join(spines + spine, cores + spine % uplinks * to_cores, to_cores, 1, core_rate);
      switches.push_back({"spine", plane * uplinks + spine, first, below, 1, down.first, up});
    }
    for (std::uint32_t core = 0; core < uplinks * to_cores; ++core) {
      const Choice down = join(cores + core, spines + core / to_cores, groups, uplinks, core_rate);
      switches.push_back({"core", core, 0, leaves, leaves_per_group, down.first});
    }
  }
}

}  // namespace weft::topology
