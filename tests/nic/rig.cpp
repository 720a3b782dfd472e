#include "tests/nic/rig.hpp"

#include <algorithm>
#include <utility>

#include "model/nic/model.hpp"
#include "tb/nic_lockstep.hpp"
#include "tb/nic_rtl.hpp"

namespace weft::nic_test {
namespace {

constexpr Cycles kPatience{10'000'000};

}  // namespace

std::vector<Engine> engines(const std::vector<std::string>& configs) {
  return test::engines_of(configs, [](const std::string& name) {
    return tb::nic_rtl_is_built(nic::named_config(name));
  });
}

std::unique_ptr<nic::Port> make_port(const Engine& engine, const nic::Clock& clock) {
  const nic::Config& config = nic::named_config(engine.config);
  if (!engine.lockstep) {
    return nic::make_model(config, clock);
  }
  return std::make_unique<tb::NicLockstep>(nic::make_model(config, clock),
                                           tb::make_nic_rtl(config, clock));
}

std::vector<std::uint64_t> gaps(const std::vector<std::uint64_t>& cycles) {
  std::vector<std::uint64_t> between;
  for (std::size_t i = 1; i < cycles.size(); ++i) {
    between.push_back(cycles[i] - cycles[i - 1]);
  }
  return between;
}

std::vector<std::uint64_t> gaps(const std::vector<Taken>& grants) {
  std::vector<std::uint64_t> cycles;
  cycles.reserve(grants.size());
  for (const Taken& taken : grants) {
    cycles.push_back(taken.cycle);
  }
  return gaps(cycles);
}

Rig::Rig(std::unique_ptr<nic::Port> port, const nic::Clock& clock)
    : port_(std::move(port)),
      clock_(clock),
      bus_(*port_, "the NIC rate limiter", kPatience, {[] {}, [this] { step(); }}),
      driver_(bus_) {
  driver_.apply({});
  settle();
}

std::uint64_t Rig::ns() const {
  return clock_.start_ns + now_ * clock_.period.value() / 1000 + jumped_ns_;
}

std::uint64_t Rig::granted(unsigned flow) const {
  std::uint64_t bytes = 0;
  for (const Taken& taken : grants_) {
    bytes += taken.grant.flow == flow ? taken.grant.bytes : 0;
  }
  return bytes;
}

void Rig::open(unsigned flow, Protocol protocol, const driver::FlowLimit& limit, unsigned packet,
               unsigned job) {
  driver_.open_flow(FlowId{flow}, {protocol, JobId{job}, Bytes(packet), Bytes(0), limit});
}

void Rig::ring(unsigned flow, std::uint32_t bytes) {
  doorbells_.push_back({bytes, static_cast<std::uint16_t>(flow)});
}

void Rig::feed(unsigned flow, FeedbackKind kind, std::uint32_t bytes) {
  feed({bytes, 0, static_cast<std::uint16_t>(flow), kind});
}

void Rig::ack(unsigned flow, std::uint32_t bytes, bool ecn, std::uint32_t delay_ns) {
  feed({bytes, delay_ns, static_cast<std::uint16_t>(flow), FeedbackKind::kAck, ecn});
}

void Rig::offer(unsigned flow, Arrival kind, std::uint32_t bytes) {
  switch (kind) {
    case Arrival::kDoorbell:
      ring(flow, bytes);
      break;
    case Arrival::kAck:
    case Arrival::kMarkedAck:
      ack(flow, bytes, kind == Arrival::kMarkedAck);
      break;
    case Arrival::kCnp:
      feed(flow, FeedbackKind::kCnp, bytes);
      break;
    case Arrival::kLoss:
      feed(flow, FeedbackKind::kLoss, bytes);
      break;
    case Arrival::kTimeout:
      feed(flow, FeedbackKind::kTimeout, bytes);
      break;
  }
}

std::uint64_t Rig::next_grant_cycle() const {
  const std::uint64_t period = clock_.period.value();
  return knobs_.takes_grants ? std::max(now_, (line_free_ps_ + period - 1) / period)
                             : kNever.value();
}

void Rig::step(std::uint32_t jump_ns) {
  nic::Inputs& in = port_->inputs();
  const nic::Outputs& out = port_->outputs();
  in.time_jump_ns = jump_ns;
  jumped_ns_ += jump_ns;
  const auto present = [this](auto& queue, auto& payload, bool ready, auto& cycles) {
    if (queue.empty()) {
      return false;
    }
    payload = queue.front();
    if (ready) {
      queue.pop_front();
      cycles.push_back(now_);
    }
    return true;
  };
  in.doorbell_valid = present(doorbells_, in.doorbell, out.doorbell_ready, doorbell_cycles_);
  in.feedback_valid = present(feedback_, in.feedback, out.feedback_ready, feedback_cycles_);

  in.grant_ready = next_grant_cycle() == now_;
  if (in.grant_ready && out.grant_valid) {
    grants_.push_back({now_, ns(), out.grant});
    if (knobs_.line) {
      // The part of a cycle that the last packet left over is used.
      const std::uint64_t now_ps = now_ * clock_.period.value();
      line_free_ps_ = now_ps - line_free_ps_ < clock_.period.value() ? line_free_ps_ : now_ps;
      line_free_ps_ += out.grant.bytes * std::uint64_t{8'000'000'000'000} / knobs_.line->value();
    }
  }
  bus_.drive(Cycle(now_));
  port_->step(Cycle(now_++));
}

void Rig::run(std::uint64_t cycles) {
  const std::uint64_t end = now_ + cycles;
  while (now_ < end) {
    if (knobs_.skips_cycles && doorbells_.empty() && feedback_.empty() && !bus_.pending()) {
      now_ = std::min({end, port_->next_event().value(),
                       port_->outputs().grant_valid ? next_grant_cycle() : end});
    }
    if (now_ < end) {
      step();
    }
  }
}

void Rig::settle() {
  const std::uint64_t deadline = now_ + kPatience.value();
  do {
    run(8);
    if (now_ > deadline) {
      throw CheckFailed("the NIC rate limiter does not become idle");
    }
  } while (!doorbells_.empty() || !feedback_.empty() || !port_->rest(Cycle(now_)).idle);
}

void Rig::jump(std::uint64_t ns) {
  while (ns > 0) {
    const std::uint64_t part = std::min(ns, kWrap / 2 - 1);
    step(static_cast<std::uint32_t>(part));
    ns -= part;
  }
}

}  // namespace weft::nic_test
