// One weft_mmu_axi in RTL, with its managers, its memory, its host and a scoreboard.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "model/core/axi_lite_master.hpp"
#include "tests/mmu_axi/manager.hpp"
#include "tests/mmu_axi/scoreboard.hpp"

namespace weft::mmu_axi {

/// A step throws `CheckFailed` if the top breaks its contract. A call to the driver takes steps.
class Rig {
 public:
  /// Each has a table, of Sv39x4, Sv48x4 and Sv57x4.
  static constexpr unsigned kContexts = 3;

  explicit Rig(const Size& size, std::uint64_t seed = 1);

  driver::MmuDriver& mmu() { return *mmu_; }

  [[nodiscard]] driver::Context context(unsigned id) const {
    return {tables_[id].root(), tables_[id].mode()};
  }

  /// These tell the scoreboard too.
  void map_source(unsigned source, unsigned context);
  void set_page(unsigned context, std::uint64_t page, std::optional<Target> target);
  void map_2mib(unsigned context, std::uint64_t page, std::uint64_t frame);
  void prefetch(unsigned context, std::uint64_t page, unsigned count);
  /// Resets the top alone, which must be quiet, and sets its contexts and sources again.
  void reset();

  /// A write gets random data, and these strobes or random ones.
  void submit(unsigned station, Direction direction, const Burst& burst,
              std::optional<std::uint64_t> strobes = ~std::uint64_t{0});

  void step(bool reset = false);
  void run(std::uint64_t cycles);
  /// Runs until all that was submitted has been answered, and returns the cycles.
  std::uint64_t drain();

  [[nodiscard]] std::uint64_t now() const { return now_; }
  [[nodiscard]] const Wires& wires() const { return wires_; }
  /// Whether the memories have answered all that they were asked.
  [[nodiscard]] bool memories_are_empty() const;

  const Size size;
  tb::Rng rng;
  Memory memory;
  Scoreboard scoreboard;
  std::vector<Manager> managers;
  std::vector<Subordinate> subordinates;
  Memory table_memory;
  Subordinate table_subordinate;
  /// Called in each cycle with the top's outputs, which it may spoil.
  std::function<void(Wires&)> in_each_cycle;

 private:
  void start();
  void check_table_read(std::uint64_t address);

  std::uint64_t now_ = 0;
  std::size_t submitted_ = 0;
  Wires wires_;
  std::unique_ptr<Top> top_;
  AxiLiteMaster bus_;
  std::optional<driver::MmuDriver> mmu_;
  std::deque<driver::PageTable> tables_;
  std::map<unsigned, unsigned> contexts_;
  /// The pages that the block was asked for, with their contexts, and the entries on their walks.
  std::vector<std::pair<unsigned, std::uint64_t>> asked_;
  std::size_t walked_ = 0;
  std::set<std::uint64_t> entries_;
};

}  // namespace weft::mmu_axi
