#include "tests/ocs_controller/loop.hpp"

#include <fmt/format.h>

#include <utility>

namespace weft::controller_test {

std::vector<Source> all_to_all(unsigned ports, double circuits, Bytes mean) {
  std::vector<Source> sources;
  for (unsigned input = 0; input < ports; ++input) {
    sources.push_back({.input = input, .circuits = circuits, .mean = mean});
    for (unsigned step = 1; step < ports; ++step) {
      sources.back().destinations.push_back((input + step) % ports);
    }
  }
  return sources;
}

Loop::Loop(std::unique_ptr<Port> port, const Plan& plan)
    : port_(std::move(port)),
      plan_(plan),
      rng_(plan.seed),
      racks_(port_->config(), plan.buffer),
      planes_(make_planes()),
      bus_(*port_, "the OCS controller", Cycles(100), {[] {}, [this] { step(); }}),
      host_(bus_, 100'000) {
  host_.set_up(plan.fabric);
}

void Loop::run(Cycles length) {
  for (const Cycle end = now_ + length; now_ < end;) {
    step();
  }
}

void Loop::drain(Cycles limit) {
  sources_.clear();
  for (const Cycle deadline = now_ + limit; racks_.received() != racks_.arrived(); step()) {
    if (now_ == deadline) {
      throw CheckFailed(fmt::format("cycle {}: {} bytes have not been received", now_.value(),
                                    (racks_.arrived() - racks_.received()).value()));
    }
  }
}

std::vector<Loop::Plane> Loop::make_planes() {
  std::vector<Plane> planes;
  for (unsigned index = 0; index < port_->config().switches; ++index) {
    planes.push_back({OpticalSwitch(index, port_->config().ports, rng_.next())});
    planes.back().optics.habits() = plan_.habits;
  }
  return planes;
}

void Loop::step() {
  Inputs& in = port_->inputs();
  const bool ticks = now_.value() % plan_.tick_period == 0;
  in.ticks = Units(ticks ? 1 : 0);
  if (ticks) {
    arrive();
  }
  for (unsigned index = 0; index < planes_.size(); ++index) {
    Plane& plane = planes_[index];
    plane.optics.check_grants(now_, out().switches[index].destinations);
    if (ticks) {
      send(plane, out().switches[index].destinations);
    }
    for (; !plane.fibres.empty() && plane.fibres.front().passes <= now_; plane.fibres.pop_front()) {
      const Chunk& chunk = plane.fibres.front().chunk;
      racks_.receive(now_, plane.optics.pass(now_, chunk.source), chunk);
    }
    in.switches[index] = plane.optics.step(now_, out().offers[index]);
  }
  racks_.report(in.events, out().event_ready);
  bus_.drive(now_);
  port_->step(now_);
  now_ += Cycles(1);
}

void Loop::arrive() {
  const auto per_circuit = static_cast<double>(plan_.fabric.bytes_per_tick.value());
  for (const Source& source : sources_) {
    const double chance = source.circuits * per_circuit / static_cast<double>(source.mean.value());
    if (rng_.word() < chance * 0x1p32) {
      const Bytes size(1 + rng_.below(2 * source.mean.value() - 1));
      racks_.arrive(now_, source.input, rng_.among(source.destinations), size);
    }
  }
}

void Loop::send(Plane& plane, const Permutation& destinations) {
  for (unsigned input = 0; input < destinations.size(); ++input) {
    if (destinations[input] != kNoOutput) {
      const Chunk chunk =
          racks_.send(now_, input, destinations[input], plan_.fabric.bytes_per_tick);
      if (chunk.size != Bytes()) {
        plane.fibres.push_back({now_ + plane.optics.habits().flight, chunk});
      }
    }
  }
}

}  // namespace weft::controller_test
