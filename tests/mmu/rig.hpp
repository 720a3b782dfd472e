// A Link MMU under directed test, with control of every channel in every cycle.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <ostream>
#include <set>
#include <string>
#include <vector>

#include "model/mmu/port.hpp"
#include "sw/driver/mmu_driver.hpp"
#include "sw/driver/page_table.hpp"

namespace weft::test {

using mmu::Counter;
using mmu::PageSize;
using mmu::Status;
using mmu::TableMode;

inline constexpr std::uint64_t kKiB = 1024;
inline constexpr std::uint64_t kMiB = 1024 * kKiB;
inline constexpr std::uint64_t kGiB = 1024 * kMiB;
inline constexpr std::uint64_t kNapot = 64 * kKiB;

/// The fixture maps this source to this context.
inline constexpr std::uint16_t kSource = 7;
inline constexpr driver::ContextId kContext{0};

mmu::Request load(std::uint64_t address, std::uint16_t source = kSource);
mmu::Request store(std::uint64_t address);
mmu::Request pretranslate(std::uint64_t address);

/// A request, and what became of it. Cycles are plain numbers here so that failures print them.
struct Trip {
  mmu::Request request;
  std::uint64_t not_before = 0;
  std::uint64_t accepted = 0;
  std::uint64_t answered = 0;  ///< 0 until it is.
  Status status = Status::kOk;
  std::uint64_t address = 0;

  [[nodiscard]] std::uint64_t latency() const { return answered - accepted; }
};

/// Steps every cycle. A wait that does not end throws `CheckFailed`.
class Rig final : public RegisterBus, public driver::TableMemory {
 public:
  /// How the surroundings behave. A test may change these at any time.
  struct Knobs {
    mmu::StationMask response_ready = ~mmu::StationMask{0};
    unsigned table_latency = 4;
    bool hold_replies = false;
    bool newest_reply_first = false;
    unsigned most_beats = mmu::kPagesInLine;  ///< A burst ends after so many.
    unsigned beat_gap = 1;
    bool hold_later_beats = false;
    std::set<std::uint64_t> bus_errors;
  };

  explicit Rig(std::unique_ptr<mmu::Port> port) : port_(std::move(port)) {}

  [[nodiscard]] Knobs& knobs() { return knobs_; }
  [[nodiscard]] const mmu::Port& port() const { return *port_; }
  /// The next cycle to be stepped.
  [[nodiscard]] std::uint64_t now() const { return now_; }
  /// The address of every table read so far.
  [[nodiscard]] const std::vector<std::uint64_t>& table_reads() const { return table_reads_; }
  /// The cycle of every beat that has been transferred.
  [[nodiscard]] const std::vector<std::uint64_t>& beat_cycles() const { return beat_cycles_; }
  [[nodiscard]] std::size_t reads_in_flight() const { return table_reads_.size() - reads_ended_; }

  /// Queues a request, to be offered after `delay` cycles. The trip is filled in as time passes.
  const Trip& send(const mmu::Request& request, unsigned station = 0, unsigned delay = 0);
  void run(std::uint64_t cycles);
  void wait_for(const Trip& trip);
  /// Runs until everything is sent and the block is idle.
  void settle();
  /// Sends, and settles.
  const Trip& ask(const mmu::Request& request, unsigned station = 0);

  /// These return when the block has responded.
  std::uint32_t read(std::uint32_t offset) override;
  void write(std::uint32_t offset, std::uint32_t value) override { write(offset, value, 0xf); }
  void write(std::uint32_t offset, std::uint32_t value, std::uint8_t strobes);

  [[nodiscard]] std::uint64_t read_word(SystemAddress address) const override;
  void write_word(SystemAddress address, std::uint64_t value) override;

 private:
  struct Station {
    std::deque<Trip*> unsent;
    std::map<std::uint16_t, Trip*> by_tag;
    std::uint16_t next_tag = 0;
  };
  struct Reply {
    std::uint64_t due;
    std::deque<mmu::TableReply> beats;
    bool begun = false;
  };

  template <typename Condition>
  void run_until(Condition condition);
  void step();
  void drive_station(unsigned index, Station& station);
  void drive_tables();
  void offer_a_beat();

  std::unique_ptr<mmu::Port> port_;
  Knobs knobs_;
  std::uint64_t now_ = 0;
  std::deque<Trip> trips_;
  std::uint64_t unanswered_ = 0;
  std::map<unsigned, Station> stations_;
  std::map<std::uint64_t, std::uint64_t> memory_;
  std::deque<Reply> replies_;
  bool reply_waits_ = false;
  std::vector<std::uint64_t> table_reads_;
  std::size_t reads_ended_ = 0;
  std::vector<std::uint64_t> beat_cycles_;
};

struct Engine {
  std::string config;
  bool lockstep = false;
};

std::ostream& operator<<(std::ostream& out, const Engine& engine);

/// The model in each configuration, and lockstep in each whose RTL is built.
std::vector<Engine> engines();
std::unique_ptr<mmu::Port> make_port(const Engine& engine);

/// An idle block whose `kContext` has an empty Sv57x4 table and a merge size of 4 KiB.
class MmuTest : public ::testing::TestWithParam<Engine> {
 public:
  MmuTest();

  [[nodiscard]] const mmu::Config& config() const { return config_; }
  [[nodiscard]] Rig& rig() { return rig_; }
  [[nodiscard]] driver::MmuDriver& driver() { return driver_; }
  /// The table that was made last.
  [[nodiscard]] driver::PageTable& table() { return tables_.back(); }

  /// Makes an empty table and gives it to the context.
  void use_new_table(TableMode mode, PageSize merge_size = PageSize::k4KiB,
                     driver::ContextId context = kContext);
  void map(std::uint64_t from, std::uint64_t to, PageSize size = PageSize::k4KiB);
  /// Maps `count` pages of 4 KiB from address 0, each to its own address plus `kGiB`.
  void map_pages(unsigned count);
  /// The same with pages of 64 KiB, which the line TLB never holds.
  void map_napot_pages(unsigned count);
  /// Moves a mapped page, and invalidates nothing.
  void remap(std::uint64_t from, std::uint64_t to);
  /// Where the table's entry for `address` is at `level`. Pointers lead there.
  SystemAddress entry(std::uint64_t address, unsigned level);

  std::uint64_t count(Counter counter) { return driver_.capture_counters()[counter]; }
  /// How many table reads it takes to answer the request.
  std::size_t reads_for(const mmu::Request& request, unsigned station = 0);
  bool hits_l1(const mmu::Request& request, unsigned station = 0);

 private:
  mmu::Config config_;
  Rig rig_;
  driver::MmuDriver driver_;
  std::deque<driver::PageTable> tables_;
};

}  // namespace weft::test

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name of a class.
/// Declares a suite whose tests run on every engine and configuration.
#define WEFT_MMU_SUITE(Suite)                                                        \
  class Suite : public ::weft::test::MmuTest {};                                     \
  INSTANTIATE_TEST_SUITE_P(Mmu, Suite, ::testing::ValuesIn(::weft::test::engines()), \
                           ::testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)
