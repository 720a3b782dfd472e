#include "tb/board/generators.hpp"

#include "model/core/register_bus.hpp"

namespace weft::board {
namespace {

/// A page table with pointers, pages of three sizes, some of them read-only, and holes.
std::uint64_t entry_at(SystemAddress entry) {
  const auto address = static_cast<std::uint32_t>(entry.value());
  const auto bits = [&](unsigned low, unsigned width) -> std::uint64_t {
    return RegisterField{low, width}.get(address);
  };
  constexpr std::uint64_t kReadOnlyPage = 0xd3;
  constexpr std::uint64_t kWritable = 4;
  if (bits(4, 3) == 5) {
    return 0;
  }
  if (bits(17, 1) != 0 || bits(3, 2) == 3) {
    return bits(3, 15) << 28U | kReadOnlyPage | (bits(5, 1) != 0 ? 0 : kWritable);
  }
  const std::uint64_t table = kTestedRoot.value() | (bits(16, 1) + 1) << 16U | bits(3, 4) << 12U;
  return table >> 2U | 1U;
}

}  // namespace

void Generator::advance(mmu::Inputs& in, const mmu::Outputs& out, const RandomBits& random) {
  const bool reads = out.table_read_valid && in.table_read_ready;
  in.response_ready = random.rare(0, 2) ? 0 : 1;
  in.table_read_ready = !random.rare(2, 1) && !in.table_reply_valid && !in.table_read_ready;
  if (in.request_valid == 0 || out.request_ready != 0) {
    const std::uint64_t page =
        random.rare(40, 3)
            ? random.bits(43, 2) << 18U | random.bits(45, 4) << 9U | random.bits(49, 5)
            : in.request[0].address.value() >> 12U;
    in.request_valid = random.bits(3, 1);
    in.request[0] = {
        .address = NetworkAddress(page << 12U | random.bits(28, 12)),
        .source = random.rare(16, 5) ? std::uint16_t{2} : random.bits<std::uint16_t>(15, 1),
        .tag = random.bits<std::uint16_t>(4, 11),
        .channel = random.bits<std::uint8_t>(21, 2),
        .write = !random.rare(23, 1),
        .translate_only = random.rare(24, 4)};
  }
  if (reads) {
    in.table_reply = {entry_at(out.table_read.address), out.table_read.id, random.rare(56, 6)};
  }
  in.table_reply_valid = reads || (in.table_reply_valid && !out.table_reply_ready);
}

void Generator::advance(nic::Inputs& in, const nic::Outputs& out, const RandomBits& random) {
  in.grant_ready = !random.rare(0, 2);
  if (!in.doorbell_valid || out.doorbell_ready) {
    in.doorbell_valid = random.rare(2, 5);
    in.doorbell = {random.bits(10, 13), random.bits<std::uint16_t>(7, 3)};
  }
  if (!in.feedback_valid || out.feedback_ready) {
    in.feedback_valid = random.rare(23, 4);
    in.feedback = {.bytes = random.bits(52, 12),
                   .delay_ns = random.bits(27, 14),
                   .flow = random.bits<std::uint16_t>(49, 3),
                   .kind = random.rare(42, 5) ? random.bits<nic::FeedbackKind>(47, 2)
                                              : nic::FeedbackKind::kAck,
                   .ecn = !random.rare(41, 1)};
  }
}

void Generator::advance(ocs::Inputs& in, const ocs::Outputs& out, const RandomBits& random) {
  in.schedule_ready = !random.rare(0, 2);
  in.ticks = random.bits<ocs::Units>(2, 10);
  unsigned low = 0;
  for (std::vector<std::uint32_t>& links : in.links) {
    for (std::uint32_t& link : links) {
      link = random.bits(low, 2);
      low += 2;
    }
  }
  if (!in.demand_valid || out.demand_ready) {
    in.demand_valid = true;
    in.demand_last = ++rows_ % in.demand_row.size() == 0;
    for (unsigned port = 0; port < in.demand_row.size(); ++port) {
      in.demand_row[port] = random.rare(8 * port, 2) ? 0 : random.bits(8 * port, 8) * 0x101;
    }
  }
}

}  // namespace weft::board
