// One weft_nic_roce in RTL at 100 MHz, with its drivers, its streams' ends and a scoreboard.
#pragma once

#include <deque>
#include <memory>

#include "tb/random/rng.hpp"
#include "tests/roce/scoreboard.hpp"

namespace weft::roce {

inline constexpr unsigned kBeatBytes = 64;
inline constexpr unsigned kNsPerCycle = 10;

struct Sent {
  Frame frame;
  std::uint64_t cycle = 0;  ///< Of its last beat.
  bool paced = false;
  unsigned priority = 0;
};

/// A step throws `CheckFailed` if the top breaks its contract. A call to a driver takes steps.
class Node {
 public:
  explicit Node(std::uint64_t seed = 1);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  driver::NicDriver& nic();
  driver::RoceDriver& roce();
  RegisterBus& queue_pair_bus();

  /// These tell the scoreboard too.
  void open(unsigned id, const driver::QueuePair& pair, const driver::FlowSettings& flow);
  void close(unsigned id);

  void send(Frame frame) { to_send_.push_back(std::move(frame)); }
  void receive(Frame frame, bool damaged = false) {
    to_receive_.emplace_back(std::move(frame), damaged);
  }

  void step();
  void run(std::uint64_t cycles);
  /// Runs until every frame that must leave has left, and its feedback has had its effect.
  void drain(std::uint64_t patience = 200'000);

  [[nodiscard]] std::uint64_t now() const { return now_; }
  [[nodiscard]] std::size_t unsent() const { return to_send_.size(); }
  [[nodiscard]] bool stopped(unsigned id) const;
  [[nodiscard]] bool full() const;

  std::deque<Sent> sent;
  std::deque<Frame> delivered;
  /// Of the cycles on both streams in, and on both out.
  unsigned idle_percent = 0;
  unsigned stall_percent = 0;
  /// The cycles in which `tx_in` was offered a beat and was not ready.
  std::uint64_t refusals = 0;

 private:
  struct Rtl;

  void offer_sent();
  void take_sent();
  void offer_received();
  void take_received();

  tb::Rng rng_;
  std::uint64_t now_ = 0;
  Scoreboard scoreboard_;
  std::deque<Frame> to_send_;
  std::deque<std::pair<Frame, bool>> to_receive_;
  std::size_t send_offset_ = 0;
  std::size_t receive_offset_ = 0;
  bool sending_ = false;
  bool receiving_ = false;
  Sent leaving_;
  bool in_frame_ = false;
  Frame arriving_;
  std::unique_ptr<Rtl> rtl_;
  std::optional<driver::NicDriver> nic_;
  std::optional<driver::RoceDriver> roce_;
};

}  // namespace weft::roce
