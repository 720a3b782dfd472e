// The Link MMU's ports in C++. The model, the RTL and lockstep all stand behind this interface.
#pragma once

#include <array>
#include <cstdint>

#include "model/core/axi_lite.hpp"
#include "model/core/units.hpp"
#include "model/mmu/page.hpp"

namespace weft::mmu {

inline constexpr unsigned kMaxStations = 32;

/// Bit s stands for station s.
using StationMask = std::uint32_t;

struct Request {
  NetworkAddress address;
  std::uint16_t source = 0;
  std::uint16_t tag = 0;
  std::uint8_t channel = 0;
  bool write = false;
  bool translate_only = false;
};

enum class Status : std::uint8_t {
  kOk,
  kPageFault,
  kAccessFault,  ///< A table read got a bus error.
  kRefused,      ///< The source has no context, or its context is off.
  kWarming,      ///< A translate-only request missed, and its page is being fetched.
};

struct Response {
  SystemAddress address;  ///< 0 unless the status is `kOk`.
  std::uint16_t source = 0;
  std::uint16_t tag = 0;
  std::uint8_t channel = 0;
  Status status = Status::kOk;

  friend bool operator==(const Response&, const Response&) = default;
};

/// An AXI4 read of one 8-byte table entry.
struct TableRead {
  SystemAddress address;
  std::uint16_t id = 0;

  friend bool operator==(const TableRead&, const TableRead&) = default;
};

struct TableReply {
  std::uint64_t data = 0;
  std::uint16_t id = 0;
  bool error = false;  ///< SLVERR or DECERR.
};

/// What the surroundings drive. Values hold until they are changed.
struct Inputs {
  StationMask request_valid = 0;
  StationMask response_ready = 0;
  bool table_read_ready = false;
  bool table_reply_valid = false;
  TableReply table_reply;
  AxiLiteInputs registers;
  std::array<Request, kMaxStations> request;
};

/// What the block drives. A payload has meaning only while its valid bit is set.
struct Outputs {
  StationMask request_ready = 0;
  StationMask response_valid = 0;
  bool table_read_valid = false;
  bool table_reply_ready = false;
  bool interrupt = false;
  bool idle = false;
  TableRead table_read;
  AxiLiteOutputs registers;
  std::array<Response, kMaxStations> response;
};

/// One Link MMU, just out of reset.
///
/// No output depends on an input of the same cycle. So in each cycle the caller reads `outputs()`,
/// sets `inputs()`, and calls `step`; a transfer happens wherever valid and ready are both set.
/// The caller may leave out any cycle before `next_event()` in which no transfer happens, and the
/// outputs hold through such cycles. Stepping them anyway changes nothing.
class Port {
 public:
  Port() = default;
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  virtual ~Port() = default;

  [[nodiscard]] Inputs& inputs() { return inputs_; }
  [[nodiscard]] const Inputs& inputs() const { return inputs_; }

  /// The outputs in every cycle after the last one stepped, up to and including the next.
  [[nodiscard]] const Outputs& outputs() const { return outputs_; }

  /// The first cycle that must be stepped even if nothing is transferred, or `kNever`.
  [[nodiscard]] Cycle next_event() const { return next_event_; }

  /// Gives the clock edge that ends cycle `now`, which is later than the last cycle stepped and
  /// no later than `next_event()`.
  virtual void step(Cycle now) = 0;

 protected:
  [[nodiscard]] Outputs& driven_outputs() { return outputs_; }
  void set_next_event(Cycle cycle) { next_event_ = cycle; }

 private:
  Cycle next_event_{0};
  Inputs inputs_;
  Outputs outputs_;
};

}  // namespace weft::mmu
