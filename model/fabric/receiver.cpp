#include "model/fabric/receiver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string_view>
#include <utility>

#include "model/core/errors.hpp"

namespace weft::fabric {
namespace {

std::string_view describe(mmu::Status status) {
  constexpr std::array<std::string_view, 5> kNames{"OK", "a page fault", "an access fault",
                                                   "a refusal", "'warming'"};
  const auto index = static_cast<std::size_t>(status);
  return index < kNames.size() ? kNames[index] : "an unknown status";
}

bool acceptable(mmu::Status status, const Burst& burst) {
  return status == mmu::Status::kOk || (burst.translate_only && status == mmu::Status::kWarming);
}

}  // namespace

Receiver::Receiver(unsigned gpu, unsigned stations, mmu::Port& port, GpuMemory& memory,
                   Network& network, const PodSettings& settings, Attachment::Owner owner)
    : gpu_(gpu),
      stations_(stations),
      port_(port),
      memory_(memory),
      network_(network),
      period_(settings.period()),
      attachment_(port, memory.physical(), settings.cycles(settings.table_read_latency),
                  std::move(owner)) {
  arrivals_.fill(kEndOfTime);
}

void Receiver::expect(Burst& burst) {
  burst.unanswered = ~std::uint64_t{0} >> (kMaxStoresInBurst - burst.stores);
  if (burst.payload == nullptr) {
    burst.expected = memory_.translate(burst.address);
  }
  Queue& queue = queues_[burst.station];
  if (queue.first == nullptr) {
    queue.first = &burst;
    arrivals_[burst.station] = burst.arrives;
    first_arrival_ = std::min(first_arrival_, burst.arrives);
  } else {
    queue.last->next = &burst;
  }
  queue.last = &burst;
}

Cycle Receiver::step(Cycle now) {
  const Picoseconds time = period_ * now.value();
  const mmu::StationMask responses = port_.outputs().response_valid;
  for (mmu::StationMask left = responses; left != 0; left &= left - 1) {
    take_response(std::countr_zero(left), time);
  }
  port_.inputs().request_valid = 0;
  if (first_arrival_ <= time) {
    offer_arrivals(time);
  }
  watch_for_deadlock(now, responses != 0);

  const Cycle next = attachment_.step(now);
  const Cycle following = now + Cycles(1);
  if (next == following || first_arrival_ <= time) {
    return following;
  }
  return std::min(
      {next, deadline_, first_arrival_ == kEndOfTime ? kNever : cycle_at(first_arrival_, period_)});
}

void Receiver::offer_arrivals(Picoseconds time) {
  Picoseconds first = kEndOfTime;
  for (unsigned station = 0; station < stations_; ++station) {
    if (arrivals_[station] <= time) {
      offer(station);
    }
    first = std::min(first, arrivals_[station]);
  }
  first_arrival_ = first;
}

inline void Receiver::offer(unsigned station) {
  Queue& queue = queues_[station];
  const Burst& burst = *queue.first;
  port_.inputs().request_valid |= 1U << station;
  port_.inputs().request[station] = {
      .address = burst.address + queue.offset,
      .source = burst.source,
      .tag = static_cast<std::uint16_t>(burst.first_tag + queue.store),
      .write = true,
      .translate_only = burst.translate_only};
  if ((port_.outputs().request_ready >> station & 1U) == 0) {
    return;
  }

  ++inside_;
  if (++queue.store < burst.stores) {
    queue.offset = network_.store_offset(burst, queue.store);
    arrivals_[station] = burst.arrives + network_.wire_time(queue.offset);
  } else {
    queue = {.first = burst.next, .last = queue.last};
    arrivals_[station] = queue.first != nullptr ? queue.first->arrives : kEndOfTime;
  }
}

inline void Receiver::take_response(unsigned station, Picoseconds time) {
  const mmu::Response& response = port_.outputs().response[station];
  Burst* const found = network_.find(response.source, station, response.tag);
  const unsigned store = found != nullptr ? response.tag - found->first_tag : 0;
  if (found == nullptr || found->destination != gpu_ || (found->unanswered >> store & 1U) == 0) {
    reject(station, "that no request waits for");
  }
  Burst& burst = *found;
  const Bytes begin = network_.store_offset(burst, store);
  if (!acceptable(response.status, burst)) {
    reject(station, fmt::format("of {} for NPA {:#x}, which is mapped", describe(response.status),
                                (burst.address + begin).value()));
  }

  if (!burst.translate_only) {
    const Bytes end = network_.store_offset(burst, store + 1);
    if (burst.payload != nullptr) {
      memory_.physical().write(response.address,
                               {burst.payload + begin.value(), (end - begin).value()});
    } else if (response.address != burst.expected + begin) {
      reject(station, fmt::format("of SPA {:#x} for NPA {:#x}; the page table gives {:#x}",
                                  response.address.value(), (burst.address + begin).value(),
                                  (burst.expected + begin).value()));
    }
    network_.translated(burst, begin, end, time);
  }

  --inside_;
  burst.unanswered ^= std::uint64_t{1} << store;
  if (burst.unanswered == 0) {
    network_.acknowledge(burst);
  }
}

void Receiver::watch_for_deadlock(Cycle now, bool answered) {
  if (inside_ == 0 && port_.inputs().request_valid == 0) {
    deadline_ = kNever;
  } else if (answered || deadline_ == kNever) {
    deadline_ = now + attachment_.patience();
  } else if (now >= deadline_) {
    report_deadlock();
  }
}

void Receiver::reject(unsigned station, const std::string& problem) const {
  const mmu::Response& response = port_.outputs().response[station];
  throw CheckFailed(
      fmt::format("GPU {}, station {}: the Link MMU gave a response {} (source {}, tag {})", gpu_,
                  station, problem, response.source, response.tag));
}

void Receiver::report_deadlock() const {
  const Burst& burst = network_.oldest_unanswered(gpu_);
  const Bytes offset = network_.store_offset(burst, std::countr_zero(burst.unanswered));
  throw CheckFailed(fmt::format(
      "deadlock: GPU {} waits for the Link MMU of GPU {} to translate NPA {:#x} on station {}; the "
      "block holds {} requests and has answered none for {} cycles",
      burst.source, gpu_, (burst.address + offset).value(), burst.station, inside_,
      attachment_.patience().value()));
}

}  // namespace weft::fabric
