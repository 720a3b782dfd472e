#include "sw/experiments/starvation.hpp"

#include <fmt/format.h>

#include <cmath>

#include "model/nic/pace.hpp"
#include "sw/formats/quantity.hpp"

namespace weft::experiments {
namespace {

using formats::format_quantity;
using nic::Protocol;

/// A flow starves if it takes this much longer than its link would.
constexpr double kStarved = 1.15;
constexpr double kLongestRampInRoundTrips = 100;
/// From a doorbell, which waits behind an ACK, to its grant.
constexpr double kCyclesPerMessage = 130;

/// Holds the settings against the defaults for their network.
class Review {
 public:
  Review(const MlccSettings& settings, const PodPaths& pod, Warnings& warnings)
      : given_(settings),
        fitting_(settings),
        pod_(pod),
        warnings_(warnings),
        packet_time_(packet_time(settings.network.links)) {
    follow_network(fitting_, {}, pod);
  }

  void check_clock() {
    const double needed = nic::kCyclesPerPacket / packet_time_ * 1e6;  // In MHz.
    if (needed * 1e6 > kStarved * real(given_.clock)) {
      warn("nic.clock", given_.clock, "the block grants one flow two packets in 11 cycles at most",
           Hertz(1'000'000) * std::llround(std::ceil(needed)));
    }
  }

  void check_window(std::string_view name, unsigned window) {
    const double path = packets_on_path(given_);
    if (path <= kStarved * window) {
      return;
    }
    const std::string reason = fmt::format("a round trip holds {:.0f} packets", path);
    if (const unsigned widest = fitting_.profile.peek().homa_window; widest >= path) {
      add(name, std::to_string(window), reason, std::to_string(widest));
    } else {
      add(name, std::to_string(window), reason, "only a larger network.packet_size");
    }
  }

  void check_swift() {
    const driver::NicProfile& profile = given_.profile.peek();
    const topology::LinkSettings& links = given_.network.links;
    const Picoseconds empty = links.round_trip;  // Its circuit may be lit already.
    if (real(profile.swift_target) <= real(empty) + links.jitter * packet_time_ / 2) {
      warn("swift.target", profile.swift_target,
           fmt::format("a packet takes {} or more with no congestion", format_quantity(empty)),
           fitting_.profile.peek().swift_target);
    }
    const double ramp =
        (packets_on_path(given_) / kStarved - profile.window_initial) / profile.swift_increase;
    if (ramp > kLongestRampInRoundTrips &&
        profile.window_initial < fitting_.profile.peek().window_initial) {
      add("window.initial", std::to_string(profile.window_initial),
          fmt::format("at this swift.increase a flow needs over {:.0f} round trips to grow", ramp),
          std::to_string(fitting_.profile.peek().window_initial));
    }
  }

  void check_homa() {
    check_window("homa.window", given_.profile.peek().homa_window);
    const Bytes message = given_.network.transport.message_size.peek();
    const double sending = packet_time_ * real(message) / real(given_.network.links.packet_size);
    const double idle =
        kCyclesPerMessage * real(period_of(given_.clock)) - std::min(sending, packet_time_);
    if (sending + idle > kStarved * sending &&
        message < fitting_.network.transport.message_size.peek()) {
      warn("transport.message_size", message, "the line idles while the next message is rung",
           fitting_.network.transport.message_size.peek());
    }
  }

  void check_dcqcn() {
    const BitsPerSecond link = given_.network.links.link_rate;
    const BitsPerSecond maximum = given_.profile.peek().dcqcn_maximum;
    if (real(link) > kStarved * real(maximum)) {
      warn("dcqcn.maximum", maximum, "no flow sends faster", link);
    }
  }

  void check_queues() {
    const packet::SwitchSettings& switches = given_.network.switches;
    const Bytes packet = given_.network.links.packet_size;
    if (switches.pfc_threshold > Bytes(0)) {
      return;  // Nothing is lost.
    }
    if (switches.buffer.peek() < packet) {
      warn("switch.buffer", switches.buffer.peek(), "each packet that must wait is dropped",
           fitting_.network.switches.buffer.peek());
    }
    check_dark_queue("switch.buffer", switches.buffer.peek(),
                     fitting_.network.switches.buffer.peek());
    // Homa's timer gives nothing up.
    const Picoseconds timeout = given_.network.transport.timeout;
    if (given_.protocol != Protocol::kHoma && timeout < pod_.least_wait) {
      warn("transport.timeout", timeout, "a packet that waits for its circuit counts as lost",
           fitting_.network.transport.timeout);
    }
  }

  void check_marking() {
    if (const Bytes marking = given_.network.switches.ecn_max; marking > Bytes(0)) {
      const packet::SwitchSettings& fitting = fitting_.network.switches;
      check_dark_queue("switch.ecn_max", marking,
                       fitting.ecn_max > Bytes(0) ? fitting.ecn_max : fitting.buffer.peek());
    }
  }

 private:
  void check_dark_queue(std::string_view name, Bytes limit, Bytes fitting) {
    const double packets = real(pod_.least_wait) / packet_time_;
    if (real(limit) < packets * real(given_.network.links.packet_size) && limit < fitting) {
      warn(name, limit, "one host sends more than that while a circuit is dark", fitting);
    }
  }

  template <typename Tag>
  void warn(std::string_view name, Amount<Tag> value, std::string_view reason, Amount<Tag> enough) {
    add(name, format_quantity(value), reason,
        enough > value ? format_quantity(enough) : "only a quicker network");
  }

  void add(std::string_view name, std::string_view value, std::string_view reason,
           std::string_view enough) {
    warnings_.add(fmt::format("{} is {}, which starves the link: {}; enough: {}", name, value,
                              reason, enough));
  }

  const MlccSettings& given_;
  MlccSettings fitting_;
  const PodPaths& pod_;
  Warnings& warnings_;
  double packet_time_;
};

}  // namespace

void warn_of_starvation(const MlccSettings& settings, const PodPaths& pod, Warnings& warnings) {
  Review review(settings, pod, warnings);
  review.check_clock();
  review.check_queues();
  switch (settings.protocol) {
    case Protocol::kFixed:
      break;
    case Protocol::kHoma:
      review.check_homa();
      break;
    case Protocol::kDcqcn:
      review.check_dcqcn();
      review.check_marking();
      break;
    case Protocol::kSwift:
      review.check_window("window.maximum", settings.profile.peek().window_maximum);
      review.check_swift();
      break;
    default:
      review.check_window("window.maximum", settings.profile.peek().window_maximum);
      review.check_marking();
  }
}

}  // namespace weft::experiments
