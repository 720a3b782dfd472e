#include "tb/random/nic_traffic.hpp"

namespace weft::tb {
namespace {

constexpr unsigned kAlways = 1024;
constexpr std::size_t kMostInFlight = 256;

}  // namespace

void NicTraffic::new_phase() {
  chances_ = {.doorbell = rng_.one_of({0U, 2U, 8U, 30U, 100U, kAlways}),
              .answer = rng_.one_of({0U, 30U, 300U, kAlways, kAlways, kAlways}),
              .invention = rng_.one_of({0U, 0U, 10U, 100U, kAlways}),
              .ready = rng_.one_of({10U, 40U, 150U, 500U, 1000U, kAlways, kAlways}),
              .same_flow = rng_.one_of({0U, 0U, 300U, 900U}),
              .wild = rng_.one_of({0U, 0U, 0U, 10U, 100U, 600U}),
              .mark = rng_.one_of({0U, 0U, 30U, 300U, kAlways}),
              .trouble = rng_.one_of({0U, 0U, 10U, 60U, 500U})};
  message_bits_ = rng_.one_of({0U, 3U, 6U, 10U});
  lag_ = rng_.one_of({0U, 0U, 4U, 40U});
  if (rng_.percent(25)) {
    flood();
  }
}

/// Arrivals come so fast that they merge, or take every seat.
void NicTraffic::flood() {
  chances_.doorbell = rng_.one_of({0U, 100U, 500U, kAlways});
  chances_.invention = rng_.one_of({300U, kAlways, kAlways});
  chances_.same_flow = rng_.one_of({0U, 0U, 500U, 900U, 1010U});
  chances_.mark = rng_.one_of({0U, 100U, 500U});
  chances_.trouble = rng_.one_of({0U, 100U, 600U});
  chances_.crowd = rng_.one_of({0U, 500U, 900U});
  chances_.huge = rng_.one_of({0U, 0U, 0U, 300U, kAlways});
  crowd_ = rng_.one_of({rng_.between(8, 30), 60U, 1000U});
}

void NicTraffic::wind_down() {
  chances_ = {.answer = kAlways, .ready = kAlways};
  lag_ = 0;
}

void NicTraffic::trickle(unsigned ready) {
  chances_ = {.doorbell = 200, .answer = kAlways, .ready = ready, .crumb = kAlways};
}

void NicTraffic::free_window(std::uint16_t flow) {
  if (done()) {
    in_flight_.push_back({flow, ~0U});
  }
}

std::uint16_t NicTraffic::some_flow() {
  if (happens(chances_.same_flow)) {
    return last_flow_;
  }
  if (happens(chances_.crowd)) {
    last_flow_ = static_cast<std::uint16_t>(rng_.below(crowd_));
  } else {
    last_flow_ = happens(chances_.wild / 2) ? host_.stray_flow() : rng_.among(host_.working_set());
  }
  return last_flow_;
}

std::uint32_t NicTraffic::some_bytes(std::uint16_t flow, unsigned packet_bits) {
  if (happens(chances_.crumb)) {
    return rng_.magnitude(4);
  }
  if (happens(chances_.huge)) {
    // A sum of these that wrapped would often be small.
    return rng_.one_of({1U << 31U, 1U << 31U, ~0U, ~0U, ~0U, 16U});
  }
  if (happens(chances_.wild)) {
    return rng_.one_of({0U, 1U, 63U, ~0U, rng_.word(), rng_.magnitude(31)});
  }
  const NicScoreboard::Flow* const open = scoreboard_.find(flow);
  const unsigned packet = open != nullptr ? open->settings.packet : 1500;
  const unsigned whole = packet * rng_.magnitude(packet_bits);
  return rng_.one_of({whole, whole, whole + 1, whole - rng_.below(packet)});
}

nic::Feedback NicTraffic::feedback_for(Sent sent) {
  using Kind = nic::FeedbackKind;
  constexpr unsigned kLongestDelay = (1U << nic::kDelayBits) - 1;
  nic::Feedback feedback{.bytes = sent.bytes, .flow = sent.flow, .ecn = happens(chances_.mark)};
  feedback.delay_ns = happens(chances_.mark) ? 25'000 + rng_.magnitude(17) : rng_.magnitude(14);
  if (happens(chances_.wild)) {
    feedback.delay_ns = rng_.one_of({0U, kLongestDelay, rng_.magnitude(nic::kDelayBits) - 1});
  }
  if (happens(chances_.trouble)) {
    feedback.kind = rng_.one_of({Kind::kCnp, Kind::kCnp, Kind::kLoss, Kind::kLoss, Kind::kTimeout});
  }
  return feedback;
}

void NicTraffic::drive(const nic::Outputs& out, nic::Inputs& in) {
  // A payload that is not offered is noise.
  if (!doorbell_waits_) {
    in.doorbell_valid = happens(chances_.doorbell);
    in.doorbell = {rng_.word(), last_flow_};
    if (in.doorbell_valid) {
      in.doorbell.flow = some_flow();
      in.doorbell.bytes = some_bytes(in.doorbell.flow, message_bits_);
    }
  }
  if (!feedback_waits_) {
    in.feedback_valid = true;
    if (!in_flight_.empty() && happens(chances_.answer / (in_flight_.size() > lag_ ? 1 : 128))) {
      in.feedback = feedback_for(in_flight_.front());
      in_flight_.pop_front();
    } else if (happens(chances_.invention)) {
      const std::uint16_t flow = some_flow();
      in.feedback = feedback_for({flow, some_bytes(flow, 3)});
    } else {
      in.feedback_valid = false;
      in.feedback.bytes = rng_.word();
    }
  }
  doorbell_waits_ = in.doorbell_valid && !out.doorbell_ready;
  feedback_waits_ = in.feedback_valid && !out.feedback_ready;

  if (stalled_cycles_ != 0) {
    --stalled_cycles_;
  } else if (chances_.ready != kAlways && happens(2)) {
    stalled_cycles_ = rng_.magnitude(10);
  }
  in.grant_ready = stalled_cycles_ == 0 && happens(chances_.ready);
  if (in.grant_ready && out.grant_valid) {
    ++grants_;
    if (in_flight_.size() < kMostInFlight) {
      in_flight_.push_back({out.grant.flow, out.grant.bytes});
    }
  }
}

}  // namespace weft::tb
