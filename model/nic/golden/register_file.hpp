// The registers: their values, and the life of a command.
#pragma once

#include <algorithm>

#include "model/nic/golden/flow_table.hpp"

namespace weft::nic::golden {

/// Within a cycle the calls come in the order of their declarations.
class RegisterFile {
 public:
  explicit RegisterFile(const Config& config);

  /// Starts the command, if this is its cycle. Events that started since it was accepted put it
  /// off until `drained`.
  void start_command(Cycle now, Cycle drained, FlowTable& table);
  [[nodiscard]] std::uint32_t read(Cycle now, std::uint32_t address) const;
  void write(Cycle now, std::uint32_t address, std::uint32_t data, std::uint8_t strobes);
  /// Accepts or drops the command that was written in the cycle before. No command starts before
  /// `drained`.
  void accept_command(Cycle now, Cycle drained);

  /// `status.busy` is high in the cycles to come that are before this one. It may move on, but
  /// long before it is reached.
  [[nodiscard]] Cycle free_from() const { return free_from_; }
  [[nodiscard]] Cycle next_event() const {
    return std::min({command_acts_, command_starts_, constants_are_taken_});
  }

 private:
  void plan_command(Cycle start) {
    command_starts_ = start;
    free_from_ = start + kDrain;
  }

  Cycle free_from_;
  Cycle command_acts_ = kNever;
  Cycle command_starts_ = kNever;
  Cycle constants_are_taken_ = kNever;
  bool refused_ = false;
  bool overrun_ = false;
  RegisterWords words_;
};

}  // namespace weft::nic::golden
