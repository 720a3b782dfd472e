// An AXI4-Lite host that carries out a script with random pauses on all five channels.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "model/core/axi_lite.hpp"
#include "tb/random/rng.hpp"

namespace weft::tb {

/// Writes are posted. A `read` or a `then` waits for the responses to all writes before it.
class AxiLiteHost {
 public:
  using OnRead = std::function<void(std::uint32_t)>;

  /// While a script runs, the host also reads from `stray_offsets` and ignores the values, so that
  /// reads meet writes in every phase. The block must ignore `ignored_address_bits`.
  AxiLiteHost(std::uint64_t seed, std::vector<std::uint32_t> stray_offsets,
              std::uint32_t ignored_address_bits);

  /// May write in two parts, with random data in the bytes whose strobes are low. The top byte,
  /// where the command bits are, goes in the last part.
  void write(std::uint32_t offset, std::uint32_t value);
  void read(std::uint32_t offset, OnRead on_read);
  void then(std::function<void()> action);

  /// The chance, in each cycle, that a channel is willing.
  void set_eagerness(unsigned percent) { eagerness_ = percent; }

  [[nodiscard]] bool done() const {
    return script_.empty() && writes_unanswered_ == 0 && !read_unanswered_ && !address_to_send_ &&
           !data_to_send_;
  }

  /// Drives one cycle, and takes the transfers that it will have.
  void drive(const AxiLiteOutputs& block, AxiLiteInputs& host);

 private:
  struct Step {
    std::uint32_t offset = 0;
    std::uint32_t data = 0;
    std::uint8_t strobes = 0;
    OnRead on_read;
    std::function<void()> action;
  };

  std::uint32_t disguise(std::uint32_t offset);
  void advance_script();
  void drive_writes(const AxiLiteOutputs& block, AxiLiteInputs& host);
  void drive_reads(const AxiLiteOutputs& block, AxiLiteInputs& host);

  Rng rng_;
  std::vector<std::uint32_t> stray_offsets_;
  std::uint32_t ignored_address_bits_;
  unsigned eagerness_ = 100;
  std::deque<Step> script_;

  Step write_;
  bool address_to_send_ = false;
  bool data_to_send_ = false;
  bool address_offered_ = false;
  bool data_offered_ = false;
  unsigned writes_unanswered_ = 0;

  Step read_;
  bool read_to_send_ = false;
  bool read_unanswered_ = false;
};

}  // namespace weft::tb
