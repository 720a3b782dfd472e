// A host that reprograms a Link MMU at random while traffic flows, and changes its tables.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "tb/random/axi_lite_host.hpp"
#include "tb/random/mmu_traffic.hpp"

namespace weft::tb {

/// It tells the scoreboard what it does, and throws `CheckFailed` if a command is refused or
/// accepted against the register map, or if an inspection shows anything but what it set.
class RandomMmuHost {
 public:
  RandomMmuHost(std::uint64_t seed, const mmu::Config& config, const WorkingSet& working_set,
                RandomTables& tables, MmuScoreboard& scoreboard);

  void new_phase();
  /// Starts nothing new until the next phase.
  void wind_down() { pause_bits_ = 0; }
  /// Reads and checks all counters. The block is idle.
  void audit();

  [[nodiscard]] bool done() const { return bus_.done() && !invalidation_ && resume_at_ == kNever; }
  [[nodiscard]] std::uint64_t invalidations() const { return invalidations_; }

  void drive(Cycle now, const mmu::Outputs& block, mmu::Inputs& inputs);

 private:
  enum class Verdict : std::uint8_t { kAccepted, kRefused, kEither };
  using Action = void (RandomMmuHost::*)();

  struct ContextSet {
    TableRoot root;
    mmu::PageSize merge_size = mmu::PageSize::k4KiB;
  };
  struct SourceSet {
    unsigned context = 0;
    bool enable = false;
  };

  void start_something();
  void command(std::uint32_t offset, std::uint32_t value, Verdict expected,
               const std::function<void()>& on_accepted = nullptr);
  void poll();
  void poll_quiet();
  void resume();
  void expect_read(std::uint32_t offset, std::uint32_t expected);
  void note_status(std::uint32_t status);
  void write_address(std::uint32_t low_offset, std::uint64_t address);
  void maintain(std::uint32_t value, const Invalidation& invalidation);
  void map(unsigned source, std::optional<unsigned> context);
  void collect_counters();
  unsigned context_for(const mmu::Request& request);

  void remap_source();
  void set_context();
  void change_and_invalidate();
  void prefetch();
  void give_bad_command();
  void set_control();
  void service_fault();
  void control_counters();
  void inspect();
  void quiesce();
  void write_stray();

  Rng rng_;
  mmu::Config config_;
  const WorkingSet& working_set_;
  RandomTables& tables_;
  MmuScoreboard& scoreboard_;
  AxiLiteHost bus_;

  Cycle now_;
  Cycle next_action_;
  Cycle last_done_;
  unsigned pause_bits_ = 0;
  Action favourite_ = &RandomMmuHost::prefetch;

  /// Accepted, and not yet reported done.
  std::optional<Invalidation> invalidation_;
  std::uint64_t invalidations_ = 0;
  std::size_t sources_mapped_ = 0;
  mmu::Counters captured_;
  std::vector<ContextSet> contexts_set_;
  std::vector<SourceSet> sources_set_{mmu::kSources};

  Cycle resume_at_ = kNever;  ///< `kNever` unless the block is asked to quiesce.
  unsigned quiet_poll_percent_ = 0;
};

}  // namespace weft::tb
