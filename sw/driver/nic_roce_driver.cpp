#include "sw/driver/nic_roce_driver.hpp"

#include <fmt/format.h>

#include "model/nic/roce_registers.hpp"
#include "sw/driver/identify.hpp"
#include "sw/driver/poll.hpp"

namespace weft::driver {

namespace {

namespace roce_reg = nic::roce::reg;

constexpr std::uint64_t kCellBytes = 256;

/// In the order of the `counter` registers.
constexpr std::array kRoceCounters{
    &RoceCounters::paced,         &RoceCounters::passed,     &RoceCounters::malformed_sent,
    &RoceCounters::too_long,      &RoceCounters::flushed,    &RoceCounters::rewinds,
    &RoceCounters::unrecorded,    &RoceCounters::timeouts,   &RoceCounters::acks,
    &RoceCounters::sequence_naks, &RoceCounters::other_naks, &RoceCounters::cnps,
    &RoceCounters::unknown,       &RoceCounters::missed,     &RoceCounters::malformed_received};
static_assert(kRoceCounters.size() == roce_reg::counter_count::kCount);

}  // namespace

RoceDriver::RoceDriver(RegisterBus& bus, NicDriver& nic, std::uint64_t poll_limit)
    : bus_(bus), nic_(nic), poll_limit_(poll_limit) {
  identify(bus, "RoCEv2 rate limiter", roce_reg::block_type::kFixed, roce_reg::version::kFixed);
  const std::uint32_t size = bus.read(roce_reg::block_size::kOffset);
  queue_pairs_ = roce_reg::block_size::kQueuePairs.get(size);
  buffer_ = Bytes(roce_reg::block_size::kCells.get(size) * kCellBytes);
}

void RoceDriver::reset() {
  wait_until_free();
  bus_.write(roce_reg::status::kOffset, roce_reg::status::kOverrun.mask());
  for (unsigned index = 0; index < queue_pairs_; ++index) {
    attempt(Operation::kClose, FlowId{index});  // The top refuses one that is closed already.
  }
  nic_.reset();
}

void RoceDriver::set_timeout(Picoseconds timeout) {
  check_range("the timeout", timeout, kRoceTimeoutRange);
  bus_.write(roce_reg::timeout::kOffset, roce_reg::timeout::kNs.put(timeout.value() / 1000));
  wait_until_free();  // The write may be posted.
}

void RoceDriver::open(FlowId id, const QueuePair& pair, const FlowSettings& flow) {
  const Bytes share = pair.share.value_or(buffer_);
  check_range("the remote number", pair.remote_number, {0, roce_reg::remote_number::kValue.max()});
  check_range("the local number", pair.local_number, {0, roce_reg::local_number::kValue.max()});
  check_range("the share", share, {Bytes(1), buffer_});
  wait_until_free();
  nic_.open_flow(id, flow);

  std::uint32_t word = 0;
  for (unsigned i = 0; i < pair.remote_address.size(); ++i) {
    word = word << 8U | pair.remote_address[i];
    if (i % 4 == 3) {
      bus_.write(roce_reg::remote_address::kOffset + i / 4 * roce_reg::remote_address::kStride,
                 word);
    }
  }
  bus_.write(roce_reg::remote_number::kOffset, pair.remote_number);
  bus_.write(roce_reg::local_number::kOffset, pair.local_number);
  bus_.write(roce_reg::share::kOffset,
             roce_reg::share::kCells.put((share.value() + kCellBytes - 1) / kCellBytes));
  if (!attempt(Operation::kOpen, id)) {
    nic_.close_flow(id);
    throw BadInput(fmt::format(
        "queue pair {} is open, or another with its address has the remote number {:#x} or the "
        "local number {:#x}",
        static_cast<unsigned>(id), pair.remote_number, pair.local_number));
  }
}

void RoceDriver::close(FlowId id) {
  check_range("the queue pair", static_cast<unsigned>(id), {0, queue_pairs_ - 1});
  wait_until_free();
  if (!attempt(Operation::kClose, id)) {
    throw BadInput(fmt::format("queue pair {} is not open", static_cast<unsigned>(id)));
  }
  nic_.close_flow(id);
}

RoceCounters RoceDriver::counters() {
  RoceCounters counters;
  std::uint32_t offset = roce_reg::counter_count::kOffset;
  for (const auto counter : kRoceCounters) {
    counters.*counter = bus_.read(offset);
    offset += roce_reg::counter_count::kStride;
  }
  return counters;
}

std::uint32_t RoceDriver::wait_until_free() {
  std::uint32_t status = 0;
  if (poll(poll_limit_, [&] {
        status = bus_.read(roce_reg::status::kOffset);
        return roce_reg::status::kBusy.get(status) == 0;
      })) {
    return status;
  }
  throw CheckFailed(fmt::format(
      "the RoCEv2 rate limiter is still busy after {} reads of its status; is tx_out stalled?",
      poll_limit_));
}

bool RoceDriver::attempt(Operation operation, FlowId id) {
  bus_.write(roce_reg::command::kOffset,
             roce_reg::command::kIndex.put(static_cast<unsigned>(id)) |
                 roce_reg::command::kOperation.put(static_cast<unsigned>(operation)) |
                 roce_reg::command::kStart.mask());
  return roce_reg::status::kRefused.get(wait_until_free()) == 0;
}

}  // namespace weft::driver
