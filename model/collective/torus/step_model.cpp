#include "model/collective/torus/step_model.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace weft::torus {
namespace {

/// The directed links round one ring, each numbered as the node at its lower end.
class RingLinks {
 public:
  explicit RingLinks(std::uint32_t length) : length_(length) {}

  void add(const Traffic& traffic) {
    const auto hops = static_cast<std::uint32_t>(std::abs(traffic.hops));
    if (traffic.count == length_) {
      on_all_ += traffic.share * hops;
      return;
    }
    changes_.resize(length_ + 1);
    for (std::uint32_t n = 0; n < traffic.count; ++n) {
      const std::uint32_t sender = traffic.first + n * traffic.stride;
      const std::uint32_t first = traffic.hops > 0 ? sender : (sender + length_ - hops) % length_;
      changes_[first] += traffic.share;
      changes_[std::min(first + hops, length_)] -= traffic.share;
      if (first + hops > length_) {
        changes_[0] += traffic.share;
        changes_[first + hops - length_] -= traffic.share;
      }
    }
  }

  [[nodiscard]] double busiest() const {
    long double share = 0;
    long double most = 0;
    for (const long double change : changes_) {
      share += change;
      most = std::max(most, share);
    }
    return on_all_ + static_cast<double>(most);
  }

 private:
  std::uint32_t length_;
  double on_all_ = 0;
  /// From each link's share to the next one's. Empty while all links are alike.
  std::vector<long double> changes_;
};

}  // namespace

std::vector<Load> route(const Shape& shape, std::span<const Traffic> traffic) {
  std::vector<Load> loads;
  for (std::uint32_t dimension = 0; dimension < shape.dimensions(); ++dimension) {
    for (const bool down : {false, true}) {
      RingLinks links(shape.length(dimension));
      std::uint32_t hops = 0;
      for (const Traffic& messages : traffic) {
        if (messages.dimension == dimension && (messages.hops < 0) == down && messages.count > 0) {
          links.add(messages);
          hops = std::max(hops, static_cast<std::uint32_t>(std::abs(messages.hops)));
        }
      }
      if (hops > 0) {
        loads.push_back({dimension, down, hops, links.busiest()});
      }
    }
  }
  return loads;
}

StepModel::StepModel(const Plan& plan) {
  for (std::uint32_t step = 0; step < plan.steps(); ++step) {
    steps_.push_back(route(plan.shape(), plan.traffic(step)));
  }
}

Nanoseconds StepModel::time(Bytes size, const StepSettings& settings, Journal* journal) const {
  const double bits = 8 * static_cast<double>(size.value());
  long double picoseconds = 0;
  const auto spend = [&](std::string_view activity, long double time) {
    const long double from = std::exchange(picoseconds, picoseconds + time);
    if (journal != nullptr) {
      journal->add({{"every node"},
                    activity,
                    static_cast<double>(from / 1000),
                    static_cast<double>(picoseconds / 1000)});
    }
  };
  for (const std::vector<Load>& loads : steps_) {
    Picoseconds latency;
    double seconds_sending = 0;
    for (const Load& load : loads) {
      const Link& link = settings.links.at(load.dimension).at(load.down ? 1 : 0);
      latency = std::max(latency, link.latency * load.hops);
      seconds_sending =
          std::max(seconds_sending, load.share * bits / static_cast<double>(link.rate.value()));
    }
    spend("overhead", (settings.step_overhead + settings.endpoint_latency).value());
    spend("longest route", latency.value());
    spend("busiest link", seconds_sending * 1e12);
  }
  return Nanoseconds(static_cast<double>(std::round(picoseconds)) / 1000);
}

std::vector<double> StepModel::busiest_link_bytes(Bytes size) const {
  std::vector<double> bytes;
  for (const std::vector<Load>& loads : steps_) {
    const double share = loads.empty() ? 0 : std::ranges::max(loads, {}, &Load::share).share;
    bytes.push_back(share * static_cast<double>(size.value()));
  }
  return bytes;
}

}  // namespace weft::torus
