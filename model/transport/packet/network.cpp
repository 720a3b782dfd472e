#include "model/transport/packet/network.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"

namespace weft::packet {
namespace {

constexpr Picoseconds kWatchPeriod{1'000'000'000};
/// With no ACK for the sum of these, a run has stalled. The slowest flow, of Swift, sends a packet
/// in a thousand round trips.
constexpr Picoseconds kPatience{10'000'000'000'000};
constexpr std::uint64_t kPatienceInRoundTrips = 2000;

[[noreturn, gnu::noinline]] void refuse_unknown_flow(HostIndex host, unsigned flow) {
  throw CheckFailed(fmt::format("host {}: flow {} got a grant, and is not open", host, flow));
}

}  // namespace

Network::Network(const Settings& settings, const Topology& topology,
                 std::span<nic::Port* const> blocks, Picoseconds period, Kernel& kernel)
    : commons_(settings, topology),
      kernel_(kernel),
      timeline_(kernel.blocks()),
      replies_(commons_),
      receivers_(commons_, replies_),
      links_(commons_, receivers_, replies_),
      hosts_(blocks.size()),
      slots_(blocks.size()) {
  for (HostIndex host = 0; host < blocks.size(); ++host) {
    if (blocks[host] != nullptr) {
      hosts_[host] = std::make_unique<Host>(commons_.calendar, host, *blocks[host], period,
                                            [this] { kernel_.run_next_instant(); });
    }
  }
  kernel.attach_early(*this);
  run_until(now());
}

FlowIndex Network::open_flow(FlowEnds ends) {
  check_range("the source", ends.source, {0, static_cast<HostIndex>(hosts_.size()) - 1});
  check_range("the destination", ends.destination, {0, topology().hosts() - 1});
  if (ends.source == ends.destination) {
    throw BadInput(fmt::format("a flow from host {} ends there; allowed: any other", ends.source));
  }
  std::vector<Sender*>& slots = slots_[ends.source];
  slots.resize(std::max<std::size_t>(slots.size(), ends.slot + 1));
  if (slots[ends.slot] != nullptr) {
    throw BadInput(fmt::format("flow {} of host {} is open already", ends.slot, ends.source));
  }
  const auto flow = static_cast<FlowIndex>(senders_.size());
  senders_.push_back(std::make_unique<Sender>(commons_, *hosts_[ends.source], flow, ends));
  slots[ends.slot] = senders_.back().get();
  receivers_.open(ends.protocol);
  replies_.open(ends.source, ends.destination, senders_.back()->entropy());
  if (ends.entropy) {
    flows_[{ends.source, ends.destination, *ends.entropy}] = flow;
  }
  return flow;
}

void Network::send(Transfer transfer) {
  const Route route = transfer.route;
  send(flows_.at({route.source, route.destination, topology::entropy_of(route, settings().seed)}),
       transfer.size, std::move(transfer.on_landed));
}

void Network::send(FlowIndex flow, Bytes bytes, EventQueue::Action on_delivered) {
  check_range("the size of a transfer", bytes, {Bytes(1), Bytes(std::uint64_t{1} << 48U)});
  senders_.at(flow)->send(bytes, std::move(on_delivered));
  if (undelivered_++ == 0) {
    last_progress_ = now();
  }
  if (!std::exchange(watching_, true)) {
    commons_.calendar.add({now() + kWatchPeriod, EventKind::kWatch, 0});
  }
}

void Network::drain_feedback() {
  const Picoseconds deadline = now() + kPatience;
  for (HostIndex host = 0; host < hosts_.size(); ++host) {
    while (hosts_[host] && hosts_[host]->feedback_waits()) {
      if (next_time() > deadline) {
        throw CheckFailed(fmt::format("host {}: its NIC rate limiter takes no feedback", host));
      }
      kernel_.run_next_instant();
    }
  }
}

std::vector<std::uint64_t> Network::circuit_demand() const {
  const std::uint32_t racks = topology().circuit_ports();
  const Bytes packet = settings().links.packet_size;
  std::vector<std::uint64_t> packets(std::size_t{racks} * racks);
  for (std::uint32_t pair = 0; pair < packets.size(); ++pair) {
    packets[pair] = links_.coming(topology().between(pair / racks, pair % racks));
  }
  for (const auto& sender : senders_) {
    const std::size_t from = topology().leaf_of(sender->ends().source);
    const std::size_t to = topology().leaf_of(sender->ends().destination);
    if (to != from && to < racks) {
      packets[from * racks + to] += (sender->backlog() + packet - Bytes(1)) / packet;
    }
  }
  return packets;
}

[[gnu::flatten]] Picoseconds Network::run_until(Picoseconds time) {
  limit_ = std::min(time, kEndOfTime - Picoseconds(1));
  while (next_time() <= limit_) {
    const Event event = commons_.calendar.take();
    switch (event.kind()) {
      case EventKind::kEdge:
        on_edge(event.subject());
        break;
      case EventKind::kPause:
        if (const LinkIndex link = links_.on_pause(event.subject());
            topology().starts_at_host(link)) {
          hosts_[topology().link(link).from]->wake();
        }
        break;
      case EventKind::kDeparture:
        links_.on_departure(event.subject());
        break;
      case EventKind::kArrival:
        links_.on_arrival(event.subject());
        break;
      case EventKind::kReturn:
        on_return(event.subject());
        break;
      case EventKind::kReply:
        on_reply(event.subject());
        break;
      case EventKind::kTimer:
        on_timer(*senders_[event.subject()]);
        break;
      case EventKind::kWatch:
        on_watch();
        break;
    }
  }
  commons_.calendar.skip_to(limit_);
  return limit_;
}

void Network::on_edge(HostIndex index) {
  Host& host = *hosts_[index];
  if (!host.edge_is_wanted()) {
    return;
  }
  // A host's edges come in close runs, which need not pass through the calendar.
  while (true) {
    timeline_.advance_to(now());
    Sender* const sender = host.line_is_free() ? next_sender(index) : nullptr;
    if (sender == nullptr) {
      host.step(false);
    } else {
      const nic::Grant grant = *host.offer();
      host.step(true);
      const Picoseconds start = std::max(now(), host.free_at());
      host.occupy_until(links_.inject(sender->make_packet(grant, start), start));
    }
    const Picoseconds next =
        host.plan(commons_.lossless() ? next_sender(index) != nullptr : host.offer() != nullptr);
    if (next >= next_time() || next > limit_) {
      host.book();
      return;
    }
    commons_.calendar.skip_to(next);
  }
}

Sender* Network::next_sender(HostIndex index) {
  const nic::Grant* const grant = hosts_[index]->offer();
  if (grant == nullptr) {
    return nullptr;
  }
  const std::vector<Sender*>& slots = slots_[index];
  if (grant->flow >= slots.size() || slots[grant->flow] == nullptr) {
    refuse_unknown_flow(index, grant->flow);
  }
  Sender* const sender = slots[grant->flow];
  return commons_.lossless() && links_.paused(sender->first_link(), grant->priority) ? nullptr
                                                                                     : sender;
}

void Network::on_return(PacketIndex index) {
  if (const LinkIndex link = links_.on_return(index);
      topology().starts_at_host(link) && settings().links.overhead > Bytes(0)) {
    Host& host = *hosts_[topology().link(link).from];
    host.occupy_until(std::max(host.free_at(), links_.free_at(link)));
  }
}

void Network::on_reply(PacketIndex index) {
  Sender& sender = *senders_[commons_.packets[index].flow];
  const bool news = sender.on_reply(commons_.packets[index]);
  commons_.packets.remove(index);
  if (!news) {
    return;
  }
  last_progress_ = now();
  while (std::optional<EventQueue::Action> action = sender.take_delivery()) {
    kernel_.events().at(now(), std::move(*action));
    --undelivered_;
    limit_ = now();
  }
}

void Network::on_timer(Sender& sender) {
  if (const std::optional<PacketIndex> probe = sender.on_timer()) {
    Host& host = sender.host();
    host.occupy_until(links_.inject(*probe, std::max(now(), host.free_at())));
  }
}

[[gnu::noinline]] void Network::on_watch() {
  limit_ = now();
  watching_ = undelivered_ > 0;
  if (!watching_) {
    return;
  }
  links_.check_for_deadlock();
  const Picoseconds patience =
      kPatience + commons_.settings.links.round_trip * kPatienceInRoundTrips;
  if (now() - last_progress_ > patience) {
    const auto waiting = std::ranges::find_if(
        senders_, [](const auto& sender) { return !sender->describe_wait().empty(); });
    throw CheckFailed(fmt::format("deadlock: nothing has been acknowledged for {} ms; {}",
                                  patience / kWatchPeriod, (*waiting)->describe_wait()));
  }
  commons_.calendar.add({now() + kWatchPeriod, EventKind::kWatch, 0});
}

}  // namespace weft::packet
