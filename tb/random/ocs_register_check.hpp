// Follows an OCS scheduler's register port on the wires, and checks what each read returns.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "model/ocs/port.hpp"
#include "tb/random/ocs_play_check.hpp"
#include "tb/random/ocs_stream_check.hpp"

namespace weft::tb {

class OcsRegisterCheck {
 public:
  explicit OcsRegisterCheck(const ocs::Config& config);

  /// In this cycle, so before `observe`.
  [[nodiscard]] OcsControls controls() const;

  /// Throws `CheckFailed`.
  void observe(const AxiLiteInputs& host, const AxiLiteOutputs& block, const OcsStreamCheck& stream,
               const OcsPlayCheck& player);
  /// After `observe` in the cycle of a closing beat.
  void record(const OcsOutcome& outcome);

  /// Whether the last `observe` cleared any of these bits of `status`.
  [[nodiscard]] bool cleared(std::uint32_t bits) const { return (cleared_ & bits) != 0; }

 private:
  struct Known {
    std::uint32_t value = 0;
    std::uint32_t bits = ~0U;  ///< The others may be anything.
  };
  struct Data {
    std::uint32_t word;
    std::uint32_t bits;
  };

  [[nodiscard]] Known expected(std::uint32_t offset, const OcsStreamCheck& stream,
                               const OcsPlayCheck& player) const;
  void write(std::uint32_t offset, Data data);

  std::map<std::uint32_t, Known> words_;  ///< By offset. Those left out are 0.
  std::optional<std::uint32_t> write_offset_;
  std::optional<Data> write_data_;
  std::optional<std::uint32_t> read_offset_;
  Known answer_;
  std::uint32_t cleared_ = 0;
  std::uint32_t commanded_ = 0;
};

}  // namespace weft::tb
