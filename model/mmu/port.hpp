// The Link MMU's ports in C++. The model, the RTL and lockstep all stand behind this interface.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/core/axi_lite.hpp"
#include "model/core/block_port.hpp"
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
  kAccessFault,  ///< A table read got a bus error, or an entry points beyond `spa_bits`.
  kRefused,      ///< The source has no context, or its context is off.
  kWarming,      ///< A translate-only request missed, and its page is being fetched.
  kIllegal,      ///< Only from `weft_mmu_axi`: a burst that it does not accept.
  kBarred,       ///< Only from `weft_mmu_axi`: a barred source.
};

struct Response {
  SystemAddress address;  ///< 0 unless the status is `kOk`.
  std::uint16_t source = 0;
  std::uint16_t tag = 0;
  std::uint8_t channel = 0;
  Status status = Status::kOk;

  friend bool operator==(const Response&, const Response&) = default;
};

/// An AXI4 read of one 8-byte table entry, or a wrapping burst of a line of them.
struct TableRead {
  SystemAddress address;
  std::uint16_t id = 0;
  std::uint8_t beats = 1;  ///< 1 or `kPagesInLine`.

  /// Of the entry that a beat carries, counting from 0.
  [[nodiscard]] constexpr SystemAddress beat_address(unsigned beat) const {
    constexpr std::uint64_t kEntryBytes = sizeof(std::uint64_t);
    const std::uint64_t wrap = beats * kEntryBytes - 1;
    return SystemAddress((address.value() & ~wrap) |
                         ((address.value() + beat * kEntryBytes) & wrap));
  }

  friend bool operator==(const TableRead&, const TableRead&) = default;
};

/// One beat. A memory may end a burst early, so one that answers each read once is correct.
struct TableReply {
  std::uint64_t data = 0;
  std::uint16_t id = 0;
  bool error = false;  ///< SLVERR or DECERR.
  bool last = true;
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

struct DueReply {
  Cycle due;
  TableReply reply;
};

/// Each list is offered in order, and starts with what is offered now, if anything is.
struct Outlook : weft::Outlook {
  std::vector<Request> requests;  ///< On station 0.
  std::vector<DueReply> replies;
};

/// One Link MMU, just out of reset. A cycle without a transfer may be left out.
class Port : public BlockPort<Inputs, Outputs, Outlook> {};

}  // namespace weft::mmu
