// Sparse bytes, and an AXI4 subordinate in front of them that takes every freedom AXI4 gives it.
#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "sw/driver/page_table.hpp"
#include "tb/random/rng.hpp"
#include "tests/mmu_axi/wires.hpp"

namespace weft::mmu_axi {

/// A byte that was never written has a value that depends on its address.
class Memory final : public driver::TableMemory {
 public:
  [[nodiscard]] std::uint64_t read_word(SystemAddress address) const override;
  void write_word(SystemAddress address, std::uint64_t value) override;

  /// These take the aligned `bus_bytes` around `address`.
  [[nodiscard]] Data read(std::uint64_t address, unsigned bus_bytes) const;
  void write(std::uint64_t address, unsigned bus_bytes, const Beat& beat);

  [[nodiscard]] bool equals(const Memory& other) const { return words_ == other.words_; }

 private:
  std::unordered_map<std::uint64_t, std::uint64_t> words_;
};

/// How one end of a link behaves. The chances are percentages.
struct Habits {
  unsigned stall = 0;  ///< Ready is low.
  unsigned idle = 0;   ///< What could be offered is not.
  unsigned least_latency = 1;
  unsigned most_latency = 1;
  unsigned errors = 0;
  bool reorders = false;          ///< And interleaves, between IDs.
  bool wants_data_first = false;  ///< It takes no write address before some of its data is offered.
};

/// It writes when it first offers B, and reads a beat when it first offers that.
class Subordinate {
 public:
  Subordinate(Memory& memory, unsigned bus_bytes, std::uint64_t seed)
      : memory_(&memory), bus_bytes_(bus_bytes), rng_(seed) {}

  void drive(Link& link, std::uint64_t now);
  void observe(const Link& link, std::uint64_t now);
  [[nodiscard]] bool empty() const {
    return jobs_[kRead].empty() && jobs_[kWrite].empty() && addresses_.empty() && beats_.empty();
  }

  Habits habits;

 private:
  struct Job {
    Burst burst;
    std::uint64_t due;
    std::vector<Beat> beats;
    unsigned sent = 0;
  };

  void add(Direction direction, const Burst& burst, std::vector<Beat> beats, std::uint64_t now);
  bool choose(Direction direction, std::uint64_t now);

  Memory* memory_;
  unsigned bus_bytes_;
  tb::Rng rng_;
  std::deque<Burst> addresses_;
  std::deque<Beat> beats_;
  std::array<std::deque<Job>, 2> jobs_;
  std::array<bool, 2> offering_{};
  std::array<std::size_t, 2> chosen_{};
};

}  // namespace weft::mmu_axi
