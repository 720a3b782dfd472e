#include "tests/ocs_controller/rig.hpp"

#include <utility>

namespace weft::controller_test {
namespace {

constexpr Cycles kPatience{5'000};

void require_future(Time cycle, Time now) {
  if (cycle < now) {
    throw CheckFailed("the test names a cycle that has passed");
  }
}

}  // namespace

Matrix<Units> matrix_of(const Rows& rows) {
  Matrix<Units> matrix(static_cast<unsigned>(rows.size()));
  for (unsigned row = 0; row < rows.size(); ++row) {
    for (unsigned column = 0; column < rows.size(); ++column) {
      matrix.at(row, column) = Units(rows[row][column]);
    }
  }
  return matrix;
}

Rig::Rig()
    : port_(make_port(GetParam())),
      bus_(*port_, "the OCS controller", kPatience, {[] {}, [this] { step(); }}),
      was_offered_(config().switches) {
  in().ticks = Units(1);
}

driver::OcsControllerDriver& Rig::set_up() {
  host_.emplace(bus_, kPatience.value());
  host_->set_up(
      {.ports = config().ports, .delta = Units(5), .guard = Units(3), .timeout = Units(10)});
  return *host_;
}

void Rig::at(Time cycle, std::function<void()> action) {
  require_future(cycle, now_);
  script_.emplace(cycle, std::move(action));
}

void Rig::write_at(Time cycle, std::uint32_t offset, std::uint32_t value) {
  at(cycle - 2, [this, offset, value] {
    ASSERT_FALSE(bus_.pending());
    bus_.write(offset, value);
  });
}

Time Rig::write_soon(std::uint32_t offset, std::uint32_t value) {
  bus_.flush();
  const Time acts = now_ + 2;
  bus_.write(offset, value);
  return acts;
}

std::uint32_t Rig::read_at(Time cycle, std::uint32_t offset) {
  run_to(cycle - 1);
  EXPECT_FALSE(bus_.pending());
  return bus_.read(offset);
}

Time Rig::send(unsigned input, const Event& event) {
  in().events[input] = event;
  const Time transfer = until([&] { return out().event_ready[input]; });
  step();
  in().events[input].valid = false;
  return transfer;
}

Time Rig::enqueue(unsigned input, unsigned destination, std::uint64_t bytes) {
  return send(input, {.valid = true, .destination = destination, .bytes = Bytes(bytes)});
}

Time Rig::dequeue(unsigned input, unsigned destination, std::uint64_t bytes) {
  return send(input,
              {.valid = true, .dequeue = true, .destination = destination, .bytes = Bytes(bytes)});
}

void Rig::run_to(Time cycle) {
  require_future(cycle, now_);
  while (now_ < cycle) {
    step();
  }
}

Time Rig::until(const std::function<bool()>& reached) {
  for (const Time deadline = now_ + kPatience.value(); !reached(); step()) {
    if (now_ == deadline) {
      throw CheckFailed("the OCS controller does not do what the test waits for");
    }
  }
  return now_;
}

Time Rig::reset() {
  bus_.flush();
  script_.clear();
  in().reset = true;
  step();
  in().reset = false;
  in().ticks = Units(1);
  in().switches.assign(config().switches, {});
  return now_;
}

void Rig::expect_change(std::uint32_t offset, std::uint32_t mask, std::uint32_t before,
                        std::uint32_t after, const std::function<Time()>& scenario) {
  reset();
  EXPECT_EQ(read_at(scenario() - 1, offset) & mask, before) << "a cycle early, at " << offset;
  reset();
  EXPECT_EQ(read_at(scenario(), offset) & mask, after) << "at " << offset;
}

void Rig::step() {
  for (unsigned index = 0; prompt_switches_ && index < config().switches; ++index) {
    in().switches[index] = {.ready = true, .locked = !was_offered_[index]};
    was_offered_[index] = out().offers[index].valid;
  }
  while (const auto due = script_.extract(now_)) {
    due.mapped()();
  }
  bus_.drive(Cycle(now_));
  port_->step(Cycle(now_++));
}

}  // namespace weft::controller_test
