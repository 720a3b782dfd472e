#include "sw/experiments/checkpoint_packets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <vector>

#include "model/checkpoint/storage.hpp"
#include "model/core/errors.hpp"
#include "model/transport/packet/network.hpp"
#include "sw/experiments/nic_setup.hpp"

namespace weft::experiments {
namespace {

using checkpoint::Fleet;
using checkpoint::of_job;
using checkpoint::to_doubles;

constexpr driver::JobId kWrites{0};
constexpr driver::FlowId kFlow{0};
constexpr double kPicosecondsInSecond = 1e12;

bool is_paced(const MlccSettings& nics) { return nics.protocol == nic::Protocol::kFixed; }

/// A fleet's numbers as bytes and rates. The link carries its greatest throughput, or 1.
class FleetScale {
 public:
  FleetScale(const Fleet& fleet, const PacketSettings& settings)
      : links_(settings.nics.network.links),
        rates_(to_doubles(fleet.throughput, headroom(fleet))),
        volumes_(to_doubles(fleet.write, headroom(fleet))) {
    const auto link = static_cast<double>(links_.link_rate.value());
    const auto payload = static_cast<double>(links_.packet_size.value());
    const double wire = payload + static_cast<double>(links_.overhead.value());
    for (double& rate : rates_) {
      rate *= link;
    }
    for (double& volume : volumes_) {
      volume = std::round(volume * static_cast<double>(settings.unit.value()) /
                          kPicosecondsInSecond * link / 8 * payload / wire);
    }
  }

  [[nodiscard]] const std::vector<double>& volumes() const { return volumes_; }
  [[nodiscard]] Bytes volume(std::uint32_t job) const {
    return Bytes(std::llround(of_job(volumes_, job)));
  }
  [[nodiscard]] double packets(std::uint32_t job) const {
    return std::ceil(of_job(volumes_, job) / static_cast<double>(links_.packet_size.value()));
  }
  /// Of each of that many writers.
  [[nodiscard]] BitsPerSecond rate(std::size_t writers) const {
    return BitsPerSecond(
        std::llround(checkpoint::for_writers(rates_, writers) / static_cast<double>(writers)));
  }

 private:
  static checkpoint::Fraction headroom(const Fleet& fleet) {
    return std::max(std::ranges::max(fleet.throughput), checkpoint::Fraction(1));
  }

  topology::LinkSettings links_;
  std::vector<double> rates_;
  std::vector<double> volumes_;
};

[[noreturn]] void refuse_packets() {
  throw BadInput(fmt::format(
      "the run takes more than {} packets; allowed: fewer cycles, shorter writes, a lower "
      "network.link_rate, or --form fast",
      kMostCheckpointPackets));
}

driver::FlowSettings flow_of(const MlccSettings& nics) {
  return flow_settings(nics, kWrites, nics.network.links.link_rate);
}

/// Job i is host i and flow i. The storage is the host after them.
class StorageLink : public checkpoint::Storage {
 public:
  StorageLink(const Fleet& fleet, const PacketSettings& settings, packet::Network& network,
              Kernel& kernel)
      : scale_(fleet, settings),
        paced_(is_paced(settings.nics)),
        network_(network),
        kernel_(kernel) {
    const NicSetup setup(settings.nics);
    for (std::uint32_t job = 0; job < fleet.jobs(); ++job) {
      // Unlike an iteration's traffic, a checkpoint's size is known beforehand.
      driver::JobSettings known = setup.job;
      known.max_bytes = known.max_bytes.value_or(scale_.volume(job));
      driver::NicDriver& block = drivers_.emplace_back(network.registers(job));
      block.apply(setup.profile);
      block.set_job(kWrites, known);
      block.open_flow(kFlow, flow_of(settings.nics));
      network.open_flow({job, fleet.jobs(), 0, settings.nics.protocol});
    }
    origin_ = network.now();
  }

  void start(std::uint32_t job) override {
    starting_.push_back(job);
    writers_.push_back(job);
    packets_ += scale_.packets(job);
    if (packets_ > kMostCheckpointPackets) {
      refuse_packets();
    }
  }

  Picoseconds run_until(Picoseconds limit) override {
    send();
    while (ended_.empty() && kernel_.now() < origin_ + limit) {
      kernel_.step(origin_ + limit);
    }
    kernel_.advance_to(kernel_.now());
    now_ = ended_.empty() ? limit : std::min(limit, ended_.front().time - origin_);
    return now_;
  }

  std::optional<std::uint32_t> take_ended() override {
    if (ended_.empty() || ended_.front().time > origin_ + now_) {
      return std::nullopt;
    }
    const std::uint32_t job = ended_.front().job;
    ended_.pop_front();
    std::erase(writers_, job);
    return job;
  }

  PacketTotals finish() {
    while (!writers_.empty()) {
      run_until(checkpoint::kLongestStoredRun * 2);
      while (take_ended()) {
      }
    }
    network_.drain_feedback();
    PacketTotals totals;
    for (driver::NicDriver& block : drivers_) {
      totals.counters += block.capture_counters();
    }
    totals.network = network_.totals();
    check_grants(totals.counters, totals.network);
    return totals;
  }

 private:
  struct Ended {
    std::uint32_t job;
    Picoseconds time;
  };

  /// A change of rate takes the network a little past the fleet's time.
  void send() {
    if (paced_ && (!starting_.empty() || writers_.size() != paced_writers_)) {
      paced_writers_ = writers_.size();
      for (const std::uint32_t job : writers_) {
        drivers_[job].limit_flow(kFlow, {.rate = scale_.rate(paced_writers_)});
      }
    }
    for (const std::uint32_t job : starting_) {
      network_.send(job, scale_.volume(job), [this, job] {
        ended_.push_back({job, kernel_.now()});
      });
    }
    starting_.clear();
  }

  FleetScale scale_;
  bool paced_;
  packet::Network& network_;
  Kernel& kernel_;
  std::deque<driver::NicDriver> drivers_;
  Picoseconds origin_;  ///< The fleet's time 0 on the network.
  Picoseconds now_;
  std::vector<std::uint32_t> starting_;
  std::vector<std::uint32_t> writers_;
  std::size_t paced_writers_ = 0;
  std::deque<Ended> ended_;
  double packets_ = 0;
};

void check_sharing(const Fleet& fleet, const MlccSettings& nics, const FleetScale& scale) {
  if (!is_paced(nics)) {
    if (std::ranges::any_of(fleet.throughput, [](const auto& total) { return total != 1; })) {
      throw BadInput(
          "under congestion control the link decides the throughput; allowed: a throughput of 1, "
          "or --protocol fixed");
    }
    return;
  }
  if (!*nics.plain) {
    throw BadInput(
        "MLCC works through congestion control; allowed: any --protocol but fixed, such as dctcp");
  }
  for (std::uint32_t writers = 1; writers <= fleet.jobs(); ++writers) {
    check_range(fmt::format("the rate of each of {} writers", writers), scale.rate(writers),
                driver::kRateRange);
  }
}

}  // namespace

void derive_defaults(MlccSettings& nics, double compute_seconds, double write_seconds) {
  using periodic::kDutyRange;
  using periodic::kIterationRange;
  const double cycle = compute_seconds + write_seconds;
  nics.training.iteration = Picoseconds(std::llround(
      std::clamp(cycle * kPicosecondsInSecond, static_cast<double>(kIterationRange.min.value()),
                 static_cast<double>(kIterationRange.max.value()))));
  nics.training.duty =
      std::clamp(std::isnormal(cycle) ? write_seconds / cycle : 0, kDutyRange.min, kDutyRange.max);
  derive_defaults(nics);
}

void validate(const Fleet& fleet, const PacketSettings& settings) {
  checkpoint::validate(fleet);
  check_range("jobs, in the packet form,", fleet.jobs(), {1, kMostPacketJobs});
  check_range("time_scale", settings.unit, kTimeScaleRange);
  validate_blocks_and_network(settings.nics);
  driver::validate(flow_of(settings.nics), settings.nics.nic);
  if (std::ranges::min(fleet.compute) * static_cast<std::int64_t>(settings.unit.value()) < 1000) {
    throw BadInput("compute is too short for the packet form; allowed: 1ns or more");
  }

  const FleetScale scale(fleet, settings);
  check_sharing(fleet, settings.nics, scale);
  const auto [least, most] = std::ranges::minmax(scale.volumes());
  if (least < 1 || most > static_cast<double>(driver::kPhaseBytesRange.max.value())) {
    throw BadInput(fmt::format("a write is {:.6g} bytes at network.link_rate; allowed: 1 to {}",
                               least < 1 ? least : most, driver::kPhaseBytesRange.max.value()));
  }
  double packets = 0;
  for (std::uint32_t job = 0; job < fleet.jobs(); ++job) {
    packets += scale.packets(job) * fleet.cycles;
  }
  if (packets > kMostCheckpointPackets) {
    refuse_packets();
  }
}

PacketResult run_packets(const Fleet& fleet, const PacketSettings& settings,
                         sysc::Simulator& simulator, const Progress& progress) {
  validate(fleet, settings);
  const Picoseconds period = period_of(settings.nics.clock);
  std::vector<nic::Port*> blocks(fleet.jobs());
  for (nic::Port*& block : blocks) {
    block = &simulator.add_nic(settings.nics.nic, {.period = period});
  }
  topology::LinkSettings links = settings.nics.network.links;
  links.shape = "ocs";  // Of one rack, so it has no circuit.
  const topology::Topology rack(links, {fleet.jobs(), fleet.jobs(), links.link_rate});

  PacketResult result;
  simulator.run([&](Timeline& timeline) {
    Kernel kernel(timeline);
    packet::Network network(settings.nics.network, rack, blocks, period, kernel);
    StorageLink link(fleet, settings, network, kernel);
    result.outcome = checkpoint::run_on(link, fleet, settings.unit, progress);
    result.totals = link.finish();
  });
  return result;
}

}  // namespace weft::experiments
