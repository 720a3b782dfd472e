#include "model/network/topology.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"

namespace weft::network {
namespace {

constexpr std::uint64_t kBitPicosecondsPerByteSecond = 8'000'000'000'000;

std::uint32_t groups(std::uint32_t items, std::uint32_t size) { return (items + size - 1) / size; }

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

Topology::Topology(const LinkSettings& settings, std::uint32_t hosts)
    : hosts_(hosts),
      planes_(settings.planes),
      overhead_(settings.overhead.value()),
      byte_time_(byte_time_at(settings.link_rate)) {
  check_range("the number of hosts", hosts, kHostsRange);
  const std::uint32_t leaves = settings.shape == Shape::kDumbbell
                                   ? 2
                                   : std::max(2U, groups(hosts, *settings.hosts_per_leaf));
  for (HostIndex host = 0; host < hosts; ++host) {
    leaf_of_.push_back(host * leaves / hosts);
  }
  add_leaves(leaves);
  if (settings.shape == Shape::kLeafSpine) {
    add_spines(leaves, uplinks_of(settings));
  } else if (settings.shape == Shape::kFatTree) {
    add_pods(leaves, uplinks_of(settings), *settings.leaves_per_pod);
  } else {
    add_ring(leaves);
  }
  set_latency(settings);
}

Topology::Topology(const LinkSettings& settings, const Racks& racks)
    : hosts_(racks.racks * racks.hosts_per_rack + 1),
      planes_(1),
      overhead_(settings.overhead.value()),
      byte_time_(byte_time_at(settings.link_rate)),
      racks_(racks.racks) {
  check_range("the number of hosts", hosts_, kHostsRange);
  check_range("storage.rate", racks.storage_rate, kLinkRateRange);
  for (HostIndex host = 0; host < hosts_; ++host) {
    leaf_of_.push_back(host / racks.hosts_per_rack);
  }
  add_leaves(racks_ + 1);
  storage_link_ = switches_.back().first_down;
  storage_byte_time_ = byte_time_at(racks.storage_rate);
  for (std::uint32_t leaf = 0; leaf <= racks_; ++leaf) {
    switches_[leaf].up = join(leaf, 0, racks_ + 1);
  }
  set_latency(settings);
}

std::uint64_t Topology::byte_time_at(BitsPerSecond rate) {
  return kBitPicosecondsPerByteSecond * kByteTimeUnit / rate.value();
}

void Topology::add_leaves(std::uint32_t leaves) {
  for (HostIndex host = 0; host < hosts_; ++host) {
    const std::uint32_t leaf = leaf_of_[host];
    place_of_.push_back(host > 0 && leaf == leaf_of_[host - 1] ? place_of_.back() + 1 : 0);
    for (std::uint32_t plane = 0; plane < planes_; ++plane) {
      links_.push_back({host, hosts_ + plane * leaves + leaf});
    }
  }
  for (std::uint32_t plane = 0; plane < planes_; ++plane) {
    for (HostIndex host = 0; host < hosts_; ++host) {
      const std::uint32_t number = plane * leaves + leaf_of_[host];
      if (place_of_[host] == 0) {
        switches_.push_back({"leaf", number, leaf_of_[host], 1, 0, links()});
      }
      links_.push_back({hosts_ + number, host});
    }
  }
}

void Topology::add_ring(std::uint32_t leaves) {
  for (std::uint32_t leaf = 0; leaf < leaves; ++leaf) {
    switches_[leaf].up = join(leaf, (leaf + 1) % leaves, 1);
  }
}

void Topology::add_spines(std::uint32_t leaves, std::uint32_t uplinks) {
  for (std::uint32_t plane = 0; plane < planes_; ++plane) {
    const auto first_spine = static_cast<std::uint32_t>(switches_.size());
    for (std::uint32_t spine = 0; spine < uplinks; ++spine) {
      const Choice down = join(first_spine + spine, plane * leaves, leaves);
      switches_.push_back({"spine", plane * uplinks + spine, 0, leaves, 1, down.first});
    }
    for (std::uint32_t leaf = plane * leaves; leaf < (plane + 1) * leaves; ++leaf) {
      switches_[leaf].up = join(leaf, first_spine, uplinks);
    }
  }
}

void Topology::add_pods(std::uint32_t leaves, std::uint32_t uplinks, std::uint32_t leaves_per_pod) {
  const std::uint32_t pods = groups(leaves, leaves_per_pod);
  const std::uint32_t first_core = leaves + pods * uplinks;
  for (std::uint32_t leaf = 0; leaf < leaves; ++leaf) {
    switches_[leaf].up = join(leaf, leaves + leaf / leaves_per_pod * uplinks, uplinks);
  }
  for (std::uint32_t spine = 0; spine < pods * uplinks; ++spine) {
    const std::uint32_t first_leaf = spine / uplinks * leaves_per_pod;
    const std::uint32_t below = std::min(leaves_per_pod, leaves - first_leaf);
    const Choice down = join(leaves + spine, first_leaf, below);
    const Choice up =
        join(leaves + spine, first_core + spine % uplinks * leaves_per_pod, leaves_per_pod);
    switches_.push_back({"spine", spine, first_leaf, below, 1, down.first, up});
  }
  for (std::uint32_t core = 0; core < uplinks * leaves_per_pod; ++core) {
    const Choice down = join(first_core + core, leaves + core / leaves_per_pod, pods, uplinks);
    switches_.push_back({"core", core, 0, leaves, leaves_per_pod, down.first});
  }
}

Topology::Choice Topology::join(std::uint32_t from, std::uint32_t first, std::uint32_t count,
                                std::uint32_t stride) {
  const Choice added{links(), count};
  for (std::uint32_t i = 0; i < count; ++i) {
    links_.push_back({hosts_ + from, hosts_ + first + i * stride});
  }
  return added;
}

void Topology::set_latency(const LinkSettings& settings) {
  const unsigned longest = hops(0, hosts_ - 1);
  const Picoseconds sending =
      wire_time(static_cast<std::uint32_t>(settings.packet_size.value())) * longest;
  if (settings.round_trip < sending) {
    const auto in_us = [](Picoseconds time) { return static_cast<double>(time.value()) / 1e6; };
    throw BadInput(fmt::format(
        "network.round_trip is {}us; allowed: at least {}us, which a packet of {} "
        "(network.packet_size) takes at {}Gbps (network.link_rate) over the {} links of the "
        "longest path",
        in_us(settings.round_trip), in_us(sending), to_text(settings.packet_size),
        static_cast<double>(settings.link_rate.value()) / 1e9, longest));
  }
  latency_ = Picoseconds((settings.round_trip - sending).value() / (2 * longest));
}

unsigned Topology::hops(HostIndex source, HostIndex destination) const {
  unsigned count = 1;
  for (LinkIndex link = first_link(source, 0); !ends_at_host(link); ++count) {
    link = choices(link, destination).first;
  }
  return count;
}

void Topology::add_load(HostIndex source, HostIndex destination, double load,
                        LinkLoads& loads) const {
  spread({first_link(source, 0), planes_}, destination, load, loads);
}

void Topology::spread(Choice choice, HostIndex destination, double load, LinkLoads& loads) const {
  const double share = load / choice.count;
  for (LinkIndex link = choice.first; link < choice.first + choice.count; ++link) {
    loads[link] += share;
    if (!ends_at_host(link)) {
      spread(choices(link, destination), destination, share, loads);
    }
  }
}

std::string Topology::name(LinkIndex link) const {
  const auto node = [&](std::uint32_t index) {
    return index < hosts_ ? fmt::format("host {}", index)
                          : fmt::format("{} {}", switches_[index - hosts_].tier,
                                        switches_[index - hosts_].number);
  };
  return node(links_[link].from) + " -> " + node(links_[link].to);
}

}  // namespace weft::network
