#include "sw/experiments/network_defaults.hpp"

#include <algorithm>
#include <cmath>

namespace weft::experiments {
namespace {

using nic::Protocol;

/// The network that the constants were tuned on. Any other gets them in proportion.
const topology::LinkSettings kTuned{};
constexpr unsigned kTunedWindow = driver::NicProfile().homa_window;
const Picoseconds kSwiftQueueing = driver::NicProfile().swift_target - kTuned.round_trip;
/// Deep enough that a protocol which does not rely on drops sees none.
constexpr Bytes kDeepBuffer{16'000'000};
constexpr Bytes kDctcpMarking{20'000};
constexpr Bytes kPause{300'000};

/// From an ACK or a doorbell to the grant that it allows, with a wait behind the flow's last event.
constexpr double kBlockCycles = 140;
/// The line idles that long between two of Homa's messages, so a message lasts this many times
/// more.
constexpr double kMessageOverPause = 20;
/// For the jitter, and because a window counts whole packets.
constexpr double kSparePackets = 2;

/// The largest phase then starts at priority 0, and one of a sixteenth of it ends at 7.
constexpr double kReferenceOverPhase = 1.5;

constexpr double kSecond = 1e12;

template <typename Tag>
Amount<Tag> within(double value, Range<Amount<Tag>> range) {
  return Amount<Tag>(std::llround(std::clamp(value, real(range.min), real(range.max))));
}

/// The nearest that the constant allows.
template <typename Value>
void set(driver::NicProfile& profile, Value driver::NicProfile::*member, double value) {
  for (const driver::NicConstant& constant : driver::nic_constants()) {
    const auto* place = std::get_if<driver::ProfileMember<Value>>(&constant.place);
    if (place == nullptr || place->member != member) {
      continue;
    }
    if constexpr (std::is_arithmetic_v<Value>) {
      profile.*member =
          static_cast<Value>(std::clamp<double>(value, place->range.min, place->range.max));
    } else {
      profile.*member = within(value, place->range);
    }
  }
}

/// A network over the tuned one.
struct Scale {
  Scale(const topology::LinkSettings& links, const PodPaths& pod)
      : rate(real(links.link_rate) / real(kTuned.link_rate)),
        bytes(std::max(1.0, rate * real(links.round_trip) / real(kTuned.round_trip))),
        time(bytes / rate),
        slowest_time(time * real(links.link_rate) /
                     real(std::min(links.link_rate, pod.storage_rate.value_or(links.link_rate)))) {}

  double rate;
  /// Of the bytes on a path, and so of each queue. Queues do not shrink: they hold whole packets.
  double bytes;
  /// Of the time in which such a queue drains: over a link, and over the slowest one.
  double time;
  double slowest_time;
};

bool needs_drops(Protocol protocol) {
  return protocol == Protocol::kReno || protocol == Protocol::kCubic;
}

bool has_priorities(const MlccSettings& settings) {
  return settings.priorities.peek() && !settings.plain.peek() &&
         settings.protocol != Protocol::kFixed;
}

/// Whole nanoseconds, as the block counts them.
double scaled(Picoseconds time, double factor) {
  return std::round(real(time) * factor / 1000) * 1000;
}

void derive_windows(MlccSettings& settings, const Scale& scale, const PodPaths& pod) {
  using P = driver::NicProfile;
  P& profile = settings.profile.edit();
  const topology::LinkSettings& links = settings.network.links;
  const double window = std::ceil(packets_on_path(settings, pod.longest_wait)) + kSparePackets;
  set(profile, &P::homa_window, window);
  // Swift has no slow start, so a flow must start as few packets short as on the tuned network.
  set(profile, &P::window_initial, profile.window_initial + std::max(0.0, window - kTunedWindow));
  set(profile, &P::swift_increase, std::max(1.0, std::floor(window / kTunedWindow)));
  set(profile, &P::swift_target,
      real(links.round_trip + pod.longest_wait) + scaled(kSwiftQueueing, scale.slowest_time));
  set(profile, &P::cubic_c,
      profile.cubic_c * scale.bytes * real(kTuned.packet_size) / real(links.packet_size) /
          std::pow(scale.time, 3));
}

/// A stock profile is somebody's published constants, and stays so.
void derive_dcqcn(MlccSettings& settings, const Scale& scale) {
  using P = driver::NicProfile;
  P& profile = settings.profile.edit();
  driver::set_dcqcn(profile, settings.dcqcn_profile);
  Picoseconds& spacing = settings.network.transport.cnp_spacing.edit();
  spacing = driver::dcqcn_network(settings.dcqcn_profile).cnp_spacing;
  profile.dcqcn_minimum = std::min(profile.dcqcn_minimum, profile.dcqcn_maximum);
  // A stock receiver's CNPs come no sooner on a quicker network.
  for (const auto period : {&P::mlcc_period, &P::mlcc_holdoff}) {
    set(profile, period, scaled(profile.*period, std::max(1.0, scale.time)));
  }
  if (settings.dcqcn_profile != driver::DcqcnProfile::kShortIterations) {
    return;
  }
  spacing = within(scaled(spacing, scale.time), packet::kCnpSpacingRange);
  for (const auto period : {&P::dcqcn_alpha_period, &P::dcqcn_timer}) {
    set(profile, period, scaled(profile.*period, scale.time));
  }
  for (const auto step : {&P::dcqcn_increase, &P::dcqcn_hyper_increase}) {
    set(profile, step, real(profile.*step) * scale.rate);
  }
  set(profile, &P::dcqcn_bytes, real(profile.dcqcn_bytes) * scale.bytes);
  set(profile, &P::dcqcn_minimum, real(P().dcqcn_minimum) * std::min(1.0, scale.rate));
}

void derive_transport(MlccSettings& settings, const Scale& scale, const PodPaths& pod) {
  packet::TransportSettings& transport = settings.network.transport = {};
  // Where drops are rare a late timeout costs nothing, so it outlasts a whole schedule.
  const double turns =
      needs_drops(settings.protocol)
          ? 0
          : std::ceil(real(pod.scheduled) * 8e9 / real(settings.network.links.link_rate)) * 1000;
  transport.timeout = within(
      scaled(transport.timeout, std::max(1.0, scale.slowest_time)) + real(pod.longest_wait) + turns,
      packet::kTimeoutRange);
  set(settings.profile.edit(), &driver::NicProfile::window_idle_time, real(transport.timeout));
  const double pause =
      kBlockCycles / real(settings.clock) * real(settings.network.links.link_rate) / 8;
  transport.message_size =
      within(std::max(real(*transport.message_size) * scale.bytes, pause * kMessageOverPause),
             packet::kMessageSizeRange);
  spread_homa_cutoffs(settings);
}

void derive_switches(MlccSettings& settings, const Scale& scale, const PodPaths& pod) {
  const double waiting =
      real(settings.network.links.link_rate) / 8 * real(pod.longest_wait) / kSecond;
  const auto queue = [&](Bytes tuned, std::uint32_t senders) {
    return within(real(tuned) * scale.bytes + waiting * senders, packet::kQueueRange);
  };
  const Protocol protocol = settings.protocol;
  packet::SwitchSettings& switches = settings.network.switches = {};
  switches.buffer = queue(needs_drops(protocol) ? *switches.buffer : kDeepBuffer, pod.senders);
  if (protocol == Protocol::kDctcp) {
    switches.ecn_min = switches.ecn_max = queue(kDctcpMarking, pod.senders);
  } else if (protocol == Protocol::kDcqcn) {
    const driver::EcnMarking marking =
        driver::dcqcn_network(settings.dcqcn_profile)
            .marking.value_or(*driver::dcqcn_network(driver::DcqcnProfile::kSigcomm).marking);
    switches.ecn_min = queue(marking.min, pod.senders);
    switches.ecn_max = queue(marking.max, pod.senders);
    switches.ecn_chance = marking.probability;
    switches.pfc_threshold = queue(kPause, 1);
  } else if (protocol == Protocol::kFixed && pod.senders > 0) {
    // Nothing else holds a host back. Its packets wait for their circuits, so it is paused late.
    switches.pfc_threshold = std::max(kDeepBuffer, queue(kPause, 0));
  }
  // Priorities reorder a flow's packets, which only a lossless transport does not take for loss.
  if (has_priorities(settings)) {
    switches.pfc_threshold = queue(kPause, 1);
    if (needs_drops(protocol)) {
      switches.ecn_min = switches.ecn_max = *switches.buffer;
    }
  }
}

void derive_priorities(MlccSettings& settings, Picoseconds phase) {
  set(settings.profile.edit(), &driver::NicProfile::mlcc_reference,
      real(settings.network.links.link_rate) / 8 * real(phase) / kSecond * kReferenceOverPhase);
  if (!has_priorities(settings)) {
    return;
  }
  // A flow whose packets all wait in a starved priority learns its job's age only from a timeout.
  packet::TransportSettings& transport = settings.network.transport;
  transport.pfc_timeout =
      within(std::max(2 * real(phase), real(transport.timeout)), packet::kTimeoutRange);
}

}  // namespace

double packet_time(const topology::LinkSettings& links) {
  return real(links.packet_size + links.overhead) * 8 * kSecond / real(links.link_rate);
}

double packets_on_path(const MlccSettings& settings, Picoseconds wait) {
  const topology::LinkSettings& links = settings.network.links;
  return (real(links.round_trip + wait) + kBlockCycles * kSecond / real(settings.clock)) /
         packet_time(links);
}

void follow_network(MlccSettings& settings, Rhythm rhythm, const PodPaths& pod) {
  const topology::LinkSettings& links = settings.network.links;
  driver::NicProfile& profile = settings.profile.edit();
  profile = driver::short_iteration_profile(rhythm.iteration,
                                            std::min(links.link_rate, driver::kRateRange.max));
  // A worker that waits for its peers' packets is silent, and still in its phase.
  const Picoseconds silence = std::max(profile.phase_gap, links.round_trip + pod.longest_wait);
  set(profile, &driver::NicProfile::phase_gap,
      std::min(real(silence), real(rhythm.computation) / 2));
  settings.mlcc = driver::mlcc_job(settings.protocol);

  const Scale scale(links, pod);
  derive_transport(settings, scale, pod);
  derive_windows(settings, scale, pod);
  derive_dcqcn(settings, scale);
  derive_switches(settings, scale, pod);
  derive_priorities(settings, rhythm.communication);
}

void spread_homa_cutoffs(MlccSettings& settings) {
  const std::uint64_t message = settings.network.transport.message_size.peek().value();
  for (std::size_t i = 0; i < settings.profile.edit().homa_cutoffs.size(); ++i) {
    settings.profile.edit().homa_cutoffs.at(i) = Bytes(message * (i + 1) / packet::kPriorities);
  }
}

}  // namespace weft::experiments
