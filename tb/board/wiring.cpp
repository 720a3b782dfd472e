#include "tb/board/wiring.hpp"

#include <span>
#include <type_traits>

#include "model/core/errors.hpp"
#include "tb/bit_pieces.hpp"

namespace weft::board {
namespace {

using tb::kWordBits;

/// Goes through words from their lowest bit. It reads fields from constant words, and writes them
/// to others, so one description of a layout serves both.
template <typename Word>
class Cursor {
 public:
  static constexpr bool kReads = std::is_const_v<Word>;

  explicit Cursor(std::span<Word> words) : words_(words) {}

  Cursor& word(unsigned index) {
    at_ = index * kWordBits;
    return *this;
  }

  /// Without `meant` the bits are passed over.
  template <typename Field>
  Cursor& bits(Field&& field, unsigned width, bool meant = true) {
    using Plain = std::remove_cvref_t<Field>;
    if (meant) {
      if constexpr (kReads) {
        field = static_cast<Plain>(take(width));
      } else if constexpr (std::is_class_v<Plain>) {
        put(field.value(), width);
      } else {
        put(static_cast<std::uint64_t>(field), width);
      }
    }
    at_ += width;
    return *this;
  }

 private:
  [[nodiscard]] std::uint64_t take(unsigned width) const {
    std::uint64_t value = 0;
    tb::for_each_piece(at_, width, [&](unsigned word, RegisterField piece, unsigned done) {
      value |= std::uint64_t{piece.get(words_[word])} << done;
    });
    return value;
  }

  void put(std::uint64_t value, unsigned width) {
    tb::for_each_piece(at_, width, [&](unsigned word, RegisterField piece, unsigned done) {
      words_[word] |= piece.put(value >> done);
    });
  }

  std::span<Word> words_;
  unsigned at_ = 0;
};

using Writer = Cursor<std::uint32_t>;
using Reader = Cursor<const std::uint32_t>;

constexpr unsigned kUnitBits = 20;
constexpr unsigned kPortBits = 3;
constexpr unsigned kLinkBits = 2;

/// Leaves the cursor at the block's own flags.
void lay_registers(auto& at, auto& out) {
  at.word(0).bits(out.awready, 1).bits(out.wready, 1).bits(out.bvalid, 1);
  at.bits(out.arready, 1).bits(out.rvalid, 1).word(1).bits(out.rdata, kWordBits, out.rvalid);
  at.word(0).bits(out.rdata, flag::kLaneReady, false);
}

void lay_mmu(auto at, auto& out) {
  lay_registers(at, out.registers);
  at.bits(out.request_ready, 1).bits(out.table_reply_ready, 1).bits(out.response_valid, 1);
  at.bits(out.table_read_valid, 1).bits(out.interrupt, 1).bits(out.idle, 1);
  if (auto& response = out.response[0]; out.response_valid != 0) {
    at.word(2).bits(response.tag, 11).bits(response.source, 10).bits(response.channel, 2);
    at.bits(response.status, 3).bits(response.address, mmu::kSystemAddressBits);
  }
  if (out.table_read_valid) {
    at.word(5).bits(out.table_read.id, 8).bits(out.table_read.address, mmu::kSystemAddressBits);
  }
}

void lay_nic(auto at, auto& out) {
  lay_registers(at, out.registers);
  at.bits(out.doorbell_ready, 1).bits(out.feedback_ready, 1).bits(out.grant_valid, 1);
  if (out.grant_valid) {
    at.bits(out.grant.flow, 7).bits(out.grant.bytes, 14).bits(out.grant.priority, 3);
  }
}

void lay_links(auto& at, auto& links) {
  for (auto& of_a_switch : links) {
    for (auto& link : of_a_switch) {
      at.bits(link, kLinkBits);
    }
  }
}

/// The grants of all switches come before their destinations, which are 0 without one.
template <typename At>
void lay_circuits(At& at, auto& switches) {
  At grants = at;
  at.bits(switches[0].remaining, kWordBits, false);
  for (auto& circuits : switches) {
    for (auto& destination : circuits.destinations) {
      bool granted = destination != ocs::kNoOutput;
      grants.bits(granted, 1);
      at.bits(destination, kPortBits, granted);
      if constexpr (At::kReads) {
        destination = granted ? destination : ocs::kNoOutput;
      }
    }
  }
  for (auto& circuits : switches) {
    at.bits(circuits.remaining, kUnitBits);
  }
}

void lay_ocs(auto at, auto& out) {
  lay_registers(at, out.registers);
  at.bits(out.demand_ready, 1).bits(out.idle, 1, false).bits(out.schedule_valid, 1);
  at.bits(out.idle, 1);
  if (auto& beat = out.beat; out.schedule_valid) {
    at.word(2).bits(beat.last, 1).bits(beat.refused, 1).bits(beat.switch_index, 2);
    at.bits(beat.duration, kUnitBits);
    for (auto& output : beat.permutation) {
      at.bits(output, kPortBits);
    }
  }
  lay_links(at.word(4), out.links);
  lay_circuits(at, out.switches);
}

}  // namespace

Payload payload_of(const mmu::Request& request) {
  Payload words{};
  Writer at(words);
  at.bits(request.tag, 11).bits(request.source, 10).bits(request.channel, 2).bits(request.write, 1);
  at.bits(request.translate_only, 1).bits(request.address, mmu::kNetworkAddressBits);
  return words;
}

Payload payload_of(const mmu::TableReply& reply) {
  Payload words{};
  Writer(words).bits(reply.id, 8).bits(reply.error, 1).bits(reply.last, 1).bits(reply.data, 64);
  return words;
}

Held held_for(const nic::Clock& clock) {
  constexpr std::uint64_t kInANanosecond = 1000;
  Held words{};
  Writer at(words);
  at.bits(clock.period.value() % kInANanosecond, 10).bits(clock.period.value() / kInANanosecond, 6);
  at.word(1).bits(clock.start_ns, kWordBits);
  return words;
}

Driven driven_by(const mmu::Inputs& in) {
  return {.registers = in.registers,
          .accept = (in.response_ready & 1U) != 0,
          .valid = {(in.request_valid & 1U) != 0, in.table_reply_valid},
          .payload = {payload_of(in.request[0]), payload_of(in.table_reply)},
          .held = {in.table_read_ready ? 1U : 0U}};
}

Driven driven_by(const nic::Inputs& in) {
  if (in.time_jump_ns != 0) {
    throw BadInput("time cannot jump on the board");
  }
  Driven driven{.registers = in.registers,
                .accept = in.grant_ready,
                .valid = {in.doorbell_valid, in.feedback_valid}};
  Writer(driven.payload[0]).bits(in.doorbell.bytes, kWordBits).bits(in.doorbell.flow, 16);
  Writer at(driven.payload[1]);
  at.bits(in.feedback.bytes, kWordBits).bits(in.feedback.flow, 16).bits(in.feedback.kind, 2);
  at.bits(in.feedback.ecn, 1).bits(in.feedback.delay_ns, nic::kDelayBits);
  return driven;
}

Driven driven_by(const ocs::Inputs& in) {
  Driven driven{.registers = in.registers,
                .reset = in.reset,
                .accept = in.schedule_ready,
                .valid = {in.demand_valid, false},
                .payload = {Payload{in.demand_last ? 1U : 0U}}};
  Writer at(driven.held);
  lay_links(at, in.links);
  at.bits(in.ticks, kWordBits);
  for (const std::uint32_t entry : in.demand_row) {
    at.bits(entry, kWordBits);
  }
  return driven;
}

void unpack(const Shown& words, mmu::Outputs& out) { lay_mmu(Reader(words), out); }
void unpack(const Shown& words, nic::Outputs& out) { lay_nic(Reader(words), out); }
void unpack(const Shown& words, ocs::Outputs& out) { lay_ocs(Reader(words), out); }

Shown packed(const mmu::Outputs& out) {
  Shown words{};
  lay_mmu(Writer(words), out);
  return words;
}

Shown packed(const nic::Outputs& out) {
  Shown words{};
  lay_nic(Writer(words), out);
  return words;
}

Shown packed(const ocs::Outputs& out) {
  Shown words{};
  lay_ocs(Writer(words), out);
  return words;
}

}  // namespace weft::board
