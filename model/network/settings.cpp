#include "model/network/settings.hpp"

#include <fmt/format.h>

#include "model/core/errors.hpp"

namespace weft::network {
namespace {

void validate(const LinkSettings& links) {
  check_range("network.link_rate", links.link_rate, kLinkRateRange);
  check_range("network.round_trip", links.round_trip, kRoundTripRange);
  check_range("network.packet_size", links.packet_size, kPacketSizeRange);
  check_range("network.overhead", links.overhead, kOverheadRange);
  check_range("network.jitter", links.jitter, kShareRange);
  check_range("network.hosts_per_leaf", links.hosts_per_leaf.peek(), kFanOutRange);
  check_range("network.oversubscription", links.oversubscription, kFanOutRange);
  check_range("network.planes", links.planes, kPlanesRange);
  check_range("network.leaves_per_pod", links.leaves_per_pod.peek(), kFanOutRange);

  const std::string_view shape = kShapeNames.at(static_cast<std::size_t>(links.shape));
  if (links.planes > 1 && links.shape != Shape::kLeafSpine) {
    throw BadInput(fmt::format("network.planes is {} in a {}; allowed: 1, except in a leaf-spine",
                               links.planes, shape));
  }
  if (links.oversubscription > 1 &&
      (links.shape == Shape::kDumbbell || links.shape == Shape::kRing)) {
    throw BadInput(
        fmt::format("network.oversubscription is {} in a {}; allowed: 1, except in a leaf-spine "
                    "or a fat-tree",
                    links.oversubscription, shape));
  }
}

}  // namespace

void validate(const Settings& settings) {
  validate(settings.links);

  const auto& [buffer, ecn_min, ecn_max, ecn_chance, pfc_threshold] = settings.switches;
  check_range("switch.buffer", buffer.peek(), kQueueRange);
  check_range("switch.ecn_max", ecn_max, kQueueRange);
  if (ecn_max > Bytes(0) && *ecn_min > ecn_max) {
    throw BadInput(fmt::format("switch.ecn_min is {}; allowed: at most switch.ecn_max, which is {}",
                               to_text(*ecn_min), to_text(ecn_max)));
  }
  check_range("switch.ecn_chance", ecn_chance.peek(), kShareRange);
  check_range("switch.pfc_threshold", pfc_threshold, kQueueRange);

  const auto& [timeout, cnp_spacing, message_size, overcommit] = settings.transport;
  check_range("transport.timeout", timeout, kTimeoutRange);
  check_range("transport.cnp_spacing", cnp_spacing.peek(), kCnpSpacingRange);
  check_range("transport.message_size", message_size.peek(), kMessageSizeRange);
  check_range("transport.overcommit", overcommit.peek(), kOvercommitRange);
}

}  // namespace weft::network
