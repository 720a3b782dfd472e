// A NIC rate limiter under directed test.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/core/axi_lite_master.hpp"
#include "model/nic/port.hpp"
#include "sw/driver/nic_driver.hpp"
#include "tests/engines.hpp"

namespace weft::nic_test {

using driver::FlowId;
using driver::JobId;
using driver::kGigabit;
using driver::kMegabit;
using driver::kMicrosecond;
using driver::kMillisecond;
using nic::FeedbackKind;
using nic::Protocol;

// Cycles and nanoseconds are plain numbers here, so that failures print them.
inline constexpr std::uint64_t kUs = 1000;
inline constexpr std::uint64_t kMs = 1000 * kUs;
inline constexpr std::uint64_t kSecond = 1000 * kMs;
inline constexpr std::uint64_t kWrap = std::uint64_t{1} << 32U;

/// The packet size, unless a test gives another.
inline constexpr std::uint32_t kPacket = 1000;
/// More bytes than a test sends.
inline constexpr std::uint32_t kPlenty = 4'000'000'000;

using test::Engine;

/// For each configuration the model, and lockstep if its RTL is built.
std::vector<Engine> engines(const std::vector<std::string>& configs = {"tiny"});
std::unique_ptr<nic::Port> make_port(const Engine& engine, const nic::Clock& clock = {});

struct Taken {
  std::uint64_t cycle = 0;
  std::uint64_t ns = 0;
  nic::Grant grant;

  friend bool operator==(const Taken&, const Taken&) = default;
};

/// The cycles from each to the next.
std::vector<std::uint64_t> gaps(const std::vector<std::uint64_t>& cycles);
std::vector<std::uint64_t> gaps(const std::vector<Taken>& grants);

/// The kinds, in their cyclic order.
enum class Arrival : std::uint8_t { kDoorbell, kAck, kMarkedAck, kCnp, kLoss, kTimeout };
inline constexpr unsigned kArrivals = 6;

/// A block, its driver, and a record of its transfers. A wait that does not end throws
/// `CheckFailed`.
class Rig {
 public:
  /// How the surroundings behave. A test may change these at any time.
  struct Knobs {
    bool takes_grants = true;
    /// Takes a grant only when the one before has left a line of this rate.
    std::optional<BitsPerSecond> line;
    bool skips_cycles = true;
  };

  /// Applies `driver::NicProfile{}`.
  Rig(std::unique_ptr<nic::Port> port, const nic::Clock& clock);
  explicit Rig(const Engine& engine, const nic::Clock& clock = {})
      : Rig(make_port(engine, clock), clock) {}

  [[nodiscard]] Knobs& knobs() { return knobs_; }
  [[nodiscard]] const nic::Port& port() const { return *port_; }
  [[nodiscard]] AxiLiteMaster& bus() { return bus_; }
  [[nodiscard]] driver::NicDriver& driver() { return driver_; }
  /// The next cycle to be stepped, and its time, which does not wrap.
  [[nodiscard]] std::uint64_t now() const { return now_; }
  [[nodiscard]] std::uint64_t ns() const;

  /// Tests may clear these records.
  [[nodiscard]] std::vector<Taken>& grants() { return grants_; }
  [[nodiscard]] std::vector<std::uint64_t>& doorbell_cycles() { return doorbell_cycles_; }
  [[nodiscard]] std::vector<std::uint64_t>& feedback_cycles() { return feedback_cycles_; }
  /// The bytes of the flow in `grants()`.
  [[nodiscard]] std::uint64_t granted(unsigned flow) const;

  void open(unsigned flow, Protocol protocol, const driver::FlowLimit& limit = {},
            unsigned packet = kPacket, unsigned job = 0);
  [[nodiscard]] driver::FlowState flow(unsigned id) { return driver_.read_flow(FlowId{id}); }
  [[nodiscard]] driver::JobState job(unsigned id) { return driver_.read_job(JobId{id}); }

  /// These queue an arrival, to be offered as soon as its stream is free.
  void ring(unsigned flow, std::uint32_t bytes);
  void feed(const nic::Feedback& feedback) { feedback_.push_back(feedback); }
  void feed(unsigned flow, FeedbackKind kind, std::uint32_t bytes = 0);
  void ack(unsigned flow, std::uint32_t bytes, bool ecn = false, std::uint32_t delay_ns = 0);
  void offer(unsigned flow, Arrival kind, std::uint32_t bytes);

  void run(std::uint64_t cycles);
  /// Runs until every arrival is sent and the block is idle. Paced flows may still be waiting.
  void settle();
  /// Moves the time on in few cycles. A waiting flow is made late by this.
  void jump(std::uint64_t ns);

 private:
  void step(std::uint32_t jump_ns = 0);
  [[nodiscard]] std::uint64_t next_grant_cycle() const;

  std::unique_ptr<nic::Port> port_;
  nic::Clock clock_;
  Knobs knobs_;
  std::uint64_t now_ = 0;
  std::uint64_t jumped_ns_ = 0;
  std::uint64_t line_free_ps_ = 0;
  std::deque<nic::Doorbell> doorbells_;
  std::deque<nic::Feedback> feedback_;
  std::vector<Taken> grants_;
  std::vector<std::uint64_t> doorbell_cycles_;
  std::vector<std::uint64_t> feedback_cycles_;
  AxiLiteMaster bus_;
  driver::NicDriver driver_;
};

/// An idle block at 1 GHz, with the default profile and no open flow.
class NicTest : public ::testing::TestWithParam<Engine>, public Rig {
 public:
  NicTest() : Rig(GetParam()) {}
};

}  // namespace weft::nic_test

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is the name of a class.
/// Declares a suite whose tests run on every engine, in `tiny` or in the given configurations.
#define WEFT_NIC_SUITE(Suite, ...)                                                      \
  class Suite : public ::weft::nic_test::NicTest {};                                    \
  INSTANTIATE_TEST_SUITE_P(Nic, Suite,                                                  \
                           ::testing::ValuesIn(::weft::nic_test::engines(__VA_ARGS__)), \
                           ::testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)
