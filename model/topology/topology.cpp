#include "model/topology/topology.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "model/core/amounts.hpp"
#include "model/core/draws.hpp"
#include "model/core/errors.hpp"

namespace weft::topology {

#define WEFT_ENTRY(file, name) void wire_##file(Wiring& fabric);
#include "fabrics.inc"
#undef WEFT_ENTRY

namespace {

constexpr std::uint64_t kBitPicosecondsPerByteSecond = 8'000'000'000'000;
constexpr std::size_t kMostRoutes = 1U << 24U;

#define WEFT_ENTRY(file, name) name,
constexpr auto kFabricNames = std::to_array<std::string_view>({
#include "fabrics.inc"
});
#undef WEFT_ENTRY

#define WEFT_ENTRY(file, name) wire_##file,
constexpr std::array kWirers{
#include "fabrics.inc"
};
#undef WEFT_ENTRY

Wiring wire(const LinkSettings& settings, const Hosts& hosts) {
  check_declared(settings);
  if (settings.planes > 1 && settings.shape != "leaf-spine") {
    throw BadInput(fmt::format("network.planes is {} in a {}; allowed: 1, except in a leaf-spine",
                               settings.planes, settings.shape));
  }
  Wiring wiring(settings, hosts);
  kWirers.at(std::ranges::find(kFabricNames, settings.shape) - kFabricNames.begin())(wiring);
  if (settings.oversubscription > 1 && !wiring.is_tree) {
    throw BadInput(
        fmt::format("network.oversubscription is {} in a {}; allowed: 1, except under spines",
                    settings.oversubscription, settings.shape));
  }
  return wiring;
}

}  // namespace

std::span<const std::string_view> fabric_names() { return kFabricNames; }

Topology::Topology(const LinkSettings& settings, const Hosts& hosts)
    : per_rack_(hosts.per_rack), planes_(settings.planes), overhead_(settings.overhead.value()) {
  Wiring wiring = wire(settings, hosts);
  hosts_ = wiring.all_hosts;
  leaves_ = wiring.leaves;
  circuit_ports_ = wiring.has_circuits ? leaves_ : 0;
  to_storage_ = static_cast<LinkIndex>(wiring.links.size());
  if (hosts.storage_rate) {
    const auto leaf = static_cast<SwitchIndex>(wiring.switches.size());
    wiring.switches.push_back({"storage leaf", 0, leaves_, 1, 0, hosts_ * planes_});
    wiring.links[hosts_ * planes_ + hosts.count] = {hosts_ + leaf, hosts.count,
                                                    *hosts.storage_rate};
    for (SwitchIndex from = 0; from < leaves_ * planes_; ++from) {
      wiring.join(from, leaf);
    }
  }
  leaf_of_ = std::move(wiring.leaf_of);
  switches_ = std::move(wiring.switches);
  links_ = std::move(wiring.links);
  for (const Link& link : links_) {
    byte_times_.push_back(kBitPicosecondsPerByteSecond * kByteTimeUnit / link.rate.value());
  }

  std::vector<LinkIndex> between_switches;
  for (LinkIndex link = 2 * hosts_ * planes_; link < to_storage_; ++link) {
    between_switches.push_back(link);
  }
  if (!wiring.is_tree) {
    find_routes(between_switches);
  }
  set_latency(settings);
  if (hosts.failed_links > 0) {
    fail(between_switches, hosts.failed_links, hosts.seed);
    find_routes(between_switches);
  }
}

std::vector<LinkIndex> Topology::twins() const {
  std::vector<std::tuple<std::uint32_t, std::uint32_t, LinkIndex>> sorted;
  sorted.reserve(links_.size());
  for (const auto& [from, to, rate] : links_) {
    sorted.emplace_back(std::min(from, to), std::max(from, to), sorted.size());
  }
  std::ranges::sort(sorted);
  std::vector<LinkIndex> twin(links_.size(), links());
  for (std::size_t at = 1; at < sorted.size(); ++at) {
    const LinkIndex one = std::get<2>(sorted[at - 1]);
    const LinkIndex other = std::get<2>(sorted[at]);
    if (links_[one].from == links_[other].to && links_[one].to == links_[other].from) {
      twin[one] = other;
      twin[other] = one;
    }
  }
  return twin;
}

void Topology::fail(std::vector<LinkIndex>& usable, std::uint32_t count, std::uint64_t seed) const {
  const std::vector<LinkIndex> twin = twins();
  std::vector<LinkIndex> cables;
  std::ranges::copy_if(usable, std::back_inserter(cables),
                       [&](LinkIndex link) { return link < twin[link] && !is_circuit(link); });
  if (count > cables.size()) {
    throw BadInput(
        fmt::format("fail is {}; allowed: at most {}, the links between this fabric's switches",
                    count, cables.size()));
  }
  Draws draws(seed, kFailureStream);
  std::vector<bool> down(links_.size() + 1);
  for (std::size_t chosen = 0; chosen < count; ++chosen) {
    std::swap(cables[chosen], cables[chosen + draws.below(cables.size() - chosen)]);
    down[cables[chosen]] = down[twin[cables[chosen]]] = true;
  }
  std::erase_if(usable, [&](LinkIndex link) { return down[link]; });
}

/// A search outwards from each leaf gives every switch the links that lead one hop nearer.
void Topology::find_routes(std::span<const LinkIndex> usable) {
  if (leaves_ * switches_.size() > kMostRoutes) {
    throw BadInput(fmt::format(
        "the fabric has {} leaves and {} switches; allowed, unless it is a tree with no failed "
        "link: at most {} for their product",
        leaves_, switches_.size(), kMostRoutes));
  }
  lists_.clear();
  std::vector<std::vector<LinkIndex>> into(switches_.size());
  for (const LinkIndex link : usable) {
    into[links_[link].to - hosts_].push_back(link);
  }
  table_.assign(leaves_ * switches_.size(), {});
  std::map<std::vector<LinkIndex>, std::uint32_t> known;
  std::vector<std::vector<LinkIndex>> nearer(switches_.size());
  for (std::uint32_t leaf = 0; leaf < leaves_; ++leaf) {
    std::vector<std::uint32_t> distance(switches_.size(), ~0U);
    std::vector<SwitchIndex> reached;
    for (std::uint32_t plane = 0; plane < planes_; ++plane) {
      distance[reached.emplace_back(plane * leaves_ + leaf)] = 0;
    }
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const SwitchIndex at = reached[next];
      for (const LinkIndex link : into[at]) {
        const SwitchIndex from = links_[link].from - hosts_;
        if (distance[from] == ~0U) {
          distance[reached.emplace_back(from)] = distance[at] + 1;
          nearer[from].clear();
        }
        if (distance[from] == distance[at] + 1) {
          nearer[from].push_back(link);
        }
      }
    }
    for (SwitchIndex other = 0; other < leaves_ * planes_; ++other) {
      if (distance[other] == ~0U) {
        throw BadInput(fmt::format(
            "the failed links cut the fabric in two: no path leads from leaf {} to leaf {}; "
            "allowed: a lower fail, or another seed",
            other, other / leaves_ * leaves_ + leaf));
      }
    }
    for (const SwitchIndex at : std::span(reached).subspan(planes_)) {
      std::vector<LinkIndex>& list = nearer[at];
      std::ranges::sort(list);
      Choice choice{list.front(), static_cast<std::uint32_t>(list.size())};
      if (list.back() - list.front() >= choice.count) {
        const auto [place, is_new] = known.try_emplace(list, links() + lists_.size());
        lists_.insert(lists_.end(), list.begin(), is_new ? list.end() : list.begin());
        choice.first = place->second;
      }
      table_[leaf * switches_.size() + at] = choice;
    }
  }
}

void Topology::set_latency(const LinkSettings& settings) {
  HostIndex farthest = hosts_ - 1;
  unsigned longest = hops(0, farthest);
  for (HostIndex host = 0; host < hosts_; ++host) {
    if (const unsigned count = hops(0, host); count > longest) {
      farthest = host;
      longest = count;
    }
  }
  Picoseconds sending;
  walk(0, farthest, 0, [&](LinkIndex link) {
    sending += wire_time(0) + wire_time(ends_at_host(link) ? 0 : link,
                                        static_cast<std::uint32_t>(settings.packet_size.value()));
  });
  if (settings.round_trip < sending) {
    throw BadInput(fmt::format(
        "network.round_trip is {}us; allowed: at least {}us, which a packet of {} "
        "(network.packet_size) takes at {}Gbps (network.link_rate) over the {} links of the "
        "longest path",
        real(settings.round_trip) / 1e6, real(sending) / 1e6, to_text(settings.packet_size),
        real(settings.link_rate) / 1e9, longest));
  }
  latency_ = Picoseconds((settings.round_trip - sending).value() / (2 * longest));
}

unsigned Topology::hops(HostIndex source, HostIndex destination) const {
  unsigned count = 0;
  walk(source, destination, 0, [&](LinkIndex /*link*/) { ++count; });
  return count;
}

std::string Topology::name(LinkIndex link) const {
  const auto node = [&](std::uint32_t index) {
    return index < hosts_ ? fmt::format("host {}", index)
                          : fmt::format("{} {}", switches_[index - hosts_].tier,
                                        switches_[index - hosts_].number);
  };
  return node(links_[link].from) + " -> " + node(links_[link].to);
}

}  // namespace weft::topology
