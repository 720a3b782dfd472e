#include "model/transport/store/receiver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <string>
#include <string_view>
#include <utility>

#include "model/core/errors.hpp"

namespace weft::store {
namespace {

std::string_view describe(mmu::Status status) {
  constexpr std::array<std::string_view, 5> kNames{"OK", "a page fault", "an access fault",
                                                   "a refusal", "'warming'"};
  const auto index = static_cast<std::size_t>(status);
  return index < kNames.size() ? kNames[index] : "an unknown status";
}

double as_double(Picoseconds time) {
  return static_cast<double>(static_cast<std::int64_t>(time.value()));
}

}  // namespace

Receiver::Receiver(unsigned gpu, mmu::Port& port, GpuMemory& memory, const Surroundings& pod,
                   Attachment::Owner owner)
    : gpu_(gpu),
      gpus_(pod.gpus),
      credits_(pod.settings.credits),
      source_stride_(pod.network.intake(gpu, 0).source_stride),
      tag_bits_(std::countr_zero(pod.settings.burst_size / pod.settings.store_size)),
      store_bytes_(pod.settings.store_size.value()),
      period_(pod.settings.period()),
      port_(port),
      memory_(memory),
      network_(pod.network),
      round_trips_(pod.round_trips),
      attachment_(port, memory.physical(), pod.settings.cycles(pod.settings.table_read_latency),
                  std::move(owner)) {
  for (unsigned index = 0; index < pod.stations; ++index) {
    const Network::Intake intake = network_.intake(gpu, index);
    stations_.push_back({.pace = Pace(intake.rate), .bursts = intake.bursts.data()});
  }
}

void Receiver::expect(Burst& burst) {
  burst.unanswered = ~std::uint64_t{0} >> (kMaxStoresInBurst - burst.stores);
  burst.next = nullptr;
  if (burst.payload == nullptr) {
    burst.expected = memory_.translate(burst.address);
  }
  Station& station = stations_[burst.station];
  if (station.first == nullptr) {
    begin_burst(station, &burst);
    first_arrival_ = std::min(first_arrival_, burst.arrives);
  } else {
    station.last->next = &burst;
  }
  station.last = &burst;
}

Cycle Receiver::step(Cycle now) {
  const Picoseconds time = period_ * now.value();
  const mmu::StationMask responses = port_.outputs().response_valid;
  if (responses != 0) {
    take_responses(responses, time);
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

void Receiver::begin_burst(Station& station, Burst* burst) {
  station.first = burst;
  station.arrival = kEndOfTime;
  if (burst != nullptr) {
    station.arrival = burst->arrives;
    station.request = {.address = burst->address,
                       .source = burst->source,
                       .tag = burst->first_tag,
                       .write = true,
                       .translate_only = burst->translate_only};
  }
}

void Receiver::offer_arrivals(Picoseconds time) {
  const mmu::StationMask ready = port_.outputs().request_ready;
  mmu::StationMask valid = 0;
  mmu::StationMask bit = 1;
  mmu::Request* wires = port_.inputs().request.data();
  std::uint64_t first = kEndOfTime.value();
  for (Station& station : stations_) {
    if (station.arrival.value() <= time.value()) {
      valid |= bit;
      *wires = station.request;
      if ((ready & bit) != 0) {
        pass_store(station);
      }
    }
    first = std::min(first, station.arrival.value());
    bit <<= 1U;
    ++wires;
  }
  port_.inputs().request_valid = valid;
  first_arrival_ = Picoseconds(first);
}

inline void Receiver::pass_store(Station& station) {
  const Burst& burst = *station.first;
  const NetworkAddress next((station.request.address.value() | (store_bytes_ - 1)) + 1);
  if (next.value() < burst.end.value()) {
    station.request.address = next;
    ++station.request.tag;
    station.arrival = burst.arrives + station.pace(next - burst.address);
  } else {
    ++open_bursts_;
    begin_burst(station, burst.next);
  }
}

inline Burst& Receiver::burst_of(const Station& station, const mmu::Response& response) const {
  const unsigned credit = response.tag >> tag_bits_;
  Burst* const burst = response.source < gpus_ && credit < credits_
                           ? station.bursts[response.source * source_stride_ + credit].get()
                           : nullptr;
  if (burst == nullptr || burst->source != response.source || burst->destination != gpu_ ||
      (burst->unanswered >> (response.tag - burst->first_tag) & 1U) == 0) {
    reject(response);
  }
  return *burst;
}

/// Checks each response, and drains its store into memory at the station's rate.
void Receiver::take_responses(mmu::StationMask stations, Picoseconds time) {
  Picoseconds total;
  Picoseconds outward;
  Picoseconds translating;
  for (; stations != 0; stations &= stations - 1) {
    const unsigned index = std::countr_zero(stations);
    Station& station = stations_[index];
    const mmu::Response& response = port_.outputs().response[index];
    Burst& burst = burst_of(station, response);

    const unsigned store = response.tag - burst.first_tag;
    const std::uint64_t aligned = (burst.address.value() & -store_bytes_) + store * store_bytes_;
    const Bytes begin(std::max(aligned, burst.address.value()) - burst.address.value());
    const Bytes end(std::min(aligned + store_bytes_, burst.end.value()) - burst.address.value());
    if (response.status != mmu::Status::kOk &&
        (!burst.translate_only || response.status != mmu::Status::kWarming)) {
      reject(response, &burst, begin);
    }

    Picoseconds drained = time;
    if (!burst.translate_only) {
      if (burst.payload != nullptr) {
        memory_.physical().write(response.address,
                                 {burst.payload + begin.value(), (end - begin).value()});
      } else if (response.address != burst.expected + begin) {
        reject(response, &burst, begin);
      }
      const Picoseconds behind_first = station.pace(begin);
      drained = Picoseconds(std::max(station.drain_free.value(), time.value())) +
                station.pace(end) - behind_first;
      station.drain_free = drained;
      const Picoseconds round_trip =
          drained + burst.acknowledgement_delay - burst.leaves - behind_first;
      round_trips_.nanoseconds.add(round_trip.value() / 1000);
      total += round_trip;
      outward += burst.arrives - burst.leaves;
      translating += time - burst.arrives - behind_first;
    }

    burst.unanswered ^= std::uint64_t{1} << store;
    if (burst.unanswered == 0) {
      --open_bursts_;
      network_.acknowledge(burst, drained);
    }
  }
  round_trips_.total += as_double(total);
  round_trips_.outward += as_double(outward);
  round_trips_.translating += as_double(translating);
}

void Receiver::watch_for_deadlock(Cycle now, bool answered) {
  if (open_bursts_ == 0 && port_.inputs().request_valid == 0) {
    deadline_ = kNever;
  } else if (answered || deadline_ == kNever) {
    deadline_ = now + attachment_.patience();
  } else if (now >= deadline_) {
    report_deadlock();
  }
}

/// The response is one of the port's own. It answers this offset of `burst`, or else nothing.
void Receiver::reject(const mmu::Response& response, const Burst* burst, Bytes offset) const {
  std::string problem = "that no request waits for";
  if (burst != nullptr) {
    problem = fmt::format(
        "of {} for NPA {:#x}; the page table gives SPA {:#x}",
        response.status == mmu::Status::kOk ? fmt::format("SPA {:#x}", response.address.value())
                                            : std::string(describe(response.status)),
        (burst->address + offset).value(), memory_.translate(burst->address + offset).value());
  }
  throw CheckFailed(fmt::format(
      "GPU {}, station {}, source {}, tag {}: the Link MMU gave a response {}", gpu_,
      &response - port_.outputs().response.data(), response.source, response.tag, problem));
}

void Receiver::report_deadlock() const {
  Burst oldest{.arrives = kEndOfTime};
  for (unsigned index = 0; index < stations_.size(); ++index) {
    for (const auto& burst : network_.intake(gpu_, index).bursts) {
      if (burst && burst->destination == gpu_ && burst->unanswered != 0 &&
          burst->arrives < oldest.arrives) {
        oldest = *burst;
      }
    }
  }
  throw CheckFailed(fmt::format(
      "deadlock: GPU {} waits for the Link MMU of GPU {} to translate a burst at NPA {:#x} on "
      "station {}; the block has answered nothing for {} cycles",
      oldest.source, gpu_, oldest.address.value(), oldest.station, attachment_.patience().value()));
}

}  // namespace weft::store
