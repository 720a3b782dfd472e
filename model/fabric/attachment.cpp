#include "model/fabric/attachment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/core/errors.hpp"

namespace weft::fabric {
namespace {

/// Twice the time that the largest L2 takes to clear itself.
constexpr Cycles kLongestSweep{1U << 21U};
/// A request waits for its own walk, and for those that hold the walkers before it.
constexpr std::uint64_t kLongestChainOfReads = 64;

}  // namespace

Attachment::Attachment(mmu::Port& port, const SparseMemory& memory, Cycles table_latency,
                       Owner owner)
    : port_(port),
      memory_(memory),
      table_latency_(table_latency),
      patience_(kLongestSweep + table_latency * kLongestChainOfReads),
      owner_(std::move(owner)) {
  mmu::Inputs& in = port_.inputs();
  in.response_ready = ~mmu::StationMask{0};
  in.table_read_ready = true;
  in.registers.bready = true;
  in.registers.rready = true;
}

std::uint32_t Attachment::read(std::uint32_t offset) {
  accesses_.push_back({.write = false, .offset = offset, .value = 0});
  owner_.wake();
  flush();
  return last_read_;
}

void Attachment::write(std::uint32_t offset, std::uint32_t value) {
  accesses_.push_back({.write = true, .offset = offset, .value = value});
  owner_.wake();
}

void Attachment::flush() {
  while (!accesses_.empty()) {
    owner_.advance();
  }
}

Cycle Attachment::step(Cycle now) {
  const mmu::Outputs& out = port_.outputs();
  if (out.table_read_valid || !replies_.empty()) {
    drive_tables(now);
  }
  if (!accesses_.empty()) {
    drive_registers(now);
  }
  port_.step(now);
  port_.inputs().table_reply_valid = false;

  const Cycle next = now + Cycles(1);
  if (out.response_valid != 0 || out.table_read_valid || !accesses_.empty()) {
    return next;
  }
  return replies_.empty() ? port_.next_event()
                          : std::min(port_.next_event(), std::max(next, replies_.front().due));
}

void Attachment::drive_tables(Cycle now) {
  const mmu::Outputs& out = port_.outputs();
  if (!replies_.empty() && replies_.front().due <= now) {
    port_.inputs().table_reply_valid = true;
    port_.inputs().table_reply = replies_.front().reply;
    if (out.table_reply_ready) {
      replies_.pop_front();
    }
  }
  if (out.table_read_valid) {
    replies_.push_back(
        {now + table_latency_, {memory_.read_word(out.table_read.address), out.table_read.id}});
  }
}

void Attachment::drive_registers(Cycle now) {
  const AxiLiteOutputs& out = port_.outputs().registers;
  AxiLiteInputs& in = port_.inputs().registers;
  Access& access = accesses_.front();

  access.deadline = std::min(access.deadline, now + patience_);
  if (now == access.deadline) {
    throw CheckFailed(fmt::format(
        "deadlock: the driver has waited {} cycles for the Link MMU to answer a {} register {:#x}",
        patience_.value(), access.write ? "write to" : "read of", access.offset));
  }

  in.awaddr = access.offset;
  in.araddr = access.offset;
  in.wdata = access.value;
  in.awvalid = access.write && !access.address_sent;
  in.wvalid = access.write && !access.data_sent;
  in.arvalid = !access.write && !access.address_sent;
  if (access.address_sent && (access.write ? access.data_sent && out.bvalid : out.rvalid)) {
    last_read_ = out.rdata;
    accesses_.pop_front();
    return;
  }
  access.address_sent |= access.write ? out.awready : out.arready;
  access.data_sent |= out.wready;
}

}  // namespace weft::fabric
