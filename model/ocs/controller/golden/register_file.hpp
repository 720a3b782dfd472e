// The OCS controller's registers, with the scheduler's in the first half of the window.
#pragma once

#include <cstdint>

#include "model/ocs/controller/golden/jobs.hpp"
#include "model/ocs/controller/golden/settings.hpp"
#include "model/ocs/golden/register_file.hpp"

namespace weft::ocs::controller::golden {

/// Bits of the registers of these names.
struct Reports {
  std::uint32_t errors = 0;
  std::uint32_t timed_out = 0;
  std::uint32_t lost_lock = 0;
};

class RegisterFile {
 public:
  RegisterFile(const Config& config, ocs::golden::RegisterFile& scheduler, const Jobs& jobs);

  [[nodiscard]] std::uint32_t read(Cycle now, std::uint32_t address) const;
  void write(Cycle now, std::uint32_t address, std::uint32_t data, std::uint8_t strobes);

  /// Call it once in each cycle, before that cycle's write: a command is in it only once.
  [[nodiscard]] Settings take_settings();
  [[nodiscard]] bool interrupts() const;
  /// After that cycle's write.
  void record(const Reports& reports);

 private:
  Config config_;
  ocs::golden::RegisterFile& scheduler_;
  const Jobs& jobs_;
  std::uint32_t patience_ = 0;
  std::uint32_t control_;
  std::uint32_t fabric_ = 0;
  std::uint32_t guard_ = 256;
  std::uint32_t timeout_ = 1U << 24U;
  std::uint32_t job_ = 0;
  std::uint32_t pair_ = 0;
  std::uint32_t entry_ = 0;  ///< `store` is set only until it acts.
  unsigned ports_;           ///< What `fabric.ports` gave in the last cycle.
  Reports reported_;
  std::uint32_t timeouts_ = 0;
};

}  // namespace weft::ocs::controller::golden
