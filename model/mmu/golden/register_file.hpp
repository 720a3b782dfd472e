// The Link MMU's registers: their values, and the commands that writing them gives.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "model/mmu/golden/shared_part.hpp"

namespace weft::mmu::golden {

/// Is stepped first, so a read returns the state at the start of its cycle. Within a cycle the
/// calls come in the order of their declarations.
class RegisterFile {
 public:
  RegisterFile(const Config& config, Commons& commons, std::span<Station> stations,
               SharedPart& shared_part);

  [[nodiscard]] std::uint32_t read(Cycle now, std::uint32_t address) const;
  void write(Cycle now, std::uint32_t address, std::uint32_t data, std::uint8_t strobes);
  /// Carries out what earlier writes set going, and takes this cycle's fault reports.
  void step(Cycle now);

  [[nodiscard]] bool interrupt() const;
  [[nodiscard]] Cycle next_event() const;

 private:
  static constexpr std::uint32_t kWindowBytes = 512;

  struct ContextSet {
    TableRoot root;
    PageSize merge_size = PageSize::k4KiB;
  };

  [[nodiscard]] std::uint32_t& word(std::uint32_t offset) { return words_[offset / 4]; }
  [[nodiscard]] std::uint32_t word(std::uint32_t offset) const { return words_[offset / 4]; }
  [[nodiscard]] std::uint64_t address_in(std::uint32_t low, std::uint32_t high) const;
  [[nodiscard]] std::uint32_t read_fault() const;

  void describe(const Config& config);
  /// These five return false if the command is refused.
  bool act(Cycle now);
  bool start_source_map(Cycle now);
  bool start_maintain(Cycle now);
  bool start_prefetch(Cycle now);
  bool start_inspect(Cycle now);
  void control_quiesce(Cycle now);
  void control_counters(Cycle now);
  void map_source(Cycle now);
  void set_order(Cycle now);
  void show_capture();
  void show_inspected();

  Commons& commons_;
  std::span<Station> stations_;
  SharedPart& shared_part_;
  unsigned contexts_;
  unsigned npa_bits_;
  unsigned spa_bits_;

  /// What each register reads as, apart from the fields that show the block's state.
  std::array<std::uint32_t, kWindowBytes / 4> words_{};
  bool command_refused_ = false;
  Counters captured_;
  /// What the last accepted commands set, for inspection. A source has its word of `source_map`.
  std::array<std::uint32_t, kSources> sources_set_{};
  std::vector<ContextSet> contexts_set_;

  // Writes are five or more cycles apart, so each is over before the next.
  std::uint32_t written_offset_ = 0;
  std::uint32_t written_ones_ = 0;
  Cycle write_acts_ = kNever;
  Cycle source_is_mapped_ = kNever;
  Cycle order_is_seen_ = kNever;
  Cycle capture_is_shown_ = kNever;
  Cycle inspected_is_shown_ = kNever;
};

}  // namespace weft::mmu::golden
