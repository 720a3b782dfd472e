// One block of a board, as its registers and RAMs offer it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/core/register_bus.hpp"
#include "model/core/units.hpp"
#include "tb/board/bridge.hpp"
#include "tb/board/wiring.hpp"

namespace weft::board {

inline constexpr std::string_view kConfig = "board";
inline constexpr std::size_t kLaneRows = 512;
inline constexpr Cycles kLongestRun{1U << 14U};
inline constexpr Cycles kLongestAtFullSpeed{1U << 20U};

struct Row {
  Cycles due;  ///< From the start of the run.
  Payload payload{};
};

/// What a block is given in one run.
struct Stimulus {
  Cycles cycles{1};
  std::uint64_t results = 0;
  Driven first;  ///< In its first cycle. The lanes replace the streams of this.
  std::array<std::vector<Row>, kLanes> lanes;
  std::optional<nic::LineOutlook> line;  ///< It counts cycles from the start of the run.
};

/// What it did.
struct Capture {
  Cycles cycles;
  std::vector<Word> records;
};

/// As a `RegisterBus` it reaches the block's own registers, and each access takes it some cycles.
/// Every call may throw `CheckFailed`.
class Board final : public RegisterBus {
 public:
  /// Checks that the block has the sizes of `board`.
  Board(const std::string& device, Block block);

  /// For one cycle. The capture has every word that the block then shows.
  Capture reset(const Held& held);

  /// It may end sooner than `stimulus.cycles`, but has at least one.
  Capture run(const Stimulus& stimulus);
  /// The lane's next run starts so many rows on, where what was not taken already lies.
  void note_taken(unsigned lane, std::size_t rows);

  void start_generator();
  /// Returns the signature of all that the block has shown since its reset.
  Word run_at_full_speed(Cycles cycles);

  std::uint32_t read(std::uint32_t offset) override;
  void write(std::uint32_t offset, std::uint32_t value) override;

 private:
  /// Writes it unless the board holds it already.
  void put(Address address, Word word);
  void put_long(Address address, std::uint64_t value);
  void put_line(const nic::LineOutlook& line);
  [[nodiscard]] Address window() const;
  void check_sizes();

  Bridge bridge_;
  Block block_;
  std::vector<std::optional<Word>> written_;
  std::array<std::size_t, kLanes> first_rows_{};
  Word edges_ = 0;
};

}  // namespace weft::board
