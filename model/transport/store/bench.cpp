#include "model/transport/store/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "model/core/errors.hpp"
#include "model/core/journal.hpp"

namespace weft::store {
namespace {

const char* activity(mmu::Status status) {
  if (status == mmu::Status::kOk) {
    return "translated";
  }
  return status == mmu::Status::kAccessFault ? "access fault" : "page fault";
}

}  // namespace

Bench::Bench(mmu::Port& port, Timeline& timeline, const SparseMemory& memory,
             BenchSettings settings)
    : port_(port),
      timeline_(timeline),
      period_(settings.period),
      attachment_(port, memory, settings.table_latency,
                  {.wake = [this] { wake_ = now_; }, .advance = [this] { advance(); }}) {}

Bench::Batch Bench::translate(std::span<const mmu::Request> requests, unsigned station,
                              const Progress& progress) {
  attachment_.flush();
  Batch batch{std::vector<mmu::Response>(requests.size()), Cycles(0)};
  const Cycle start = now_;
  Journal* journal = timeline_.journal();
  if (journal != nullptr) {
    journal->start_at(period_ * start.value());
  }
  std::size_t answered = 0;

  std::deque<std::uint16_t> free_tags;
  for (std::uint16_t tag = 0; tag < mmu::kTags; ++tag) {
    free_tags.push_back(tag);
  }
  std::vector<std::optional<std::size_t>> request_of_tag(mmu::kTags);
  for (std::size_t offered = 0; offered < requests.size() || unanswered_ > 0;) {
    for (; offered < requests.size() && !free_tags.empty(); free_tags.pop_front()) {
      mmu::Request request = requests[offered];
      request.tag = free_tags.front();
      request_of_tag[request.tag] = offered++;
      offer(request, station);
    }
    awaits_tags_ = offered < requests.size();
    advance();
    for (const Answer& answer : answers_) {
      const std::uint16_t tag = answer.response.tag;
      const std::optional<std::size_t> index = std::exchange(request_of_tag.at(tag), std::nullopt);
      if (!index) {
        throw CheckFailed(fmt::format("the Link MMU answered tag {}, which no request has", tag));
      }
      if (journal != nullptr) {
        journal->add({"station", station}, activity(answer.response.status),
                     period_ * taken_.at(tag).value(), period_ * answer.cycle.value(),
                     fmt::format("request {}: {:#x}", *index, requests[*index].address.value()));
      }
      batch.responses[*index] = answer.response;
      batch.cycles = now_ - start;
      free_tags.push_back(tag);
      if (progress && ++answered % mmu::kTags == 0) {
        progress(static_cast<double>(answered) / static_cast<double>(requests.size()));
      }
    }
    answers_.clear();
  }
  return batch;
}

void Bench::offer(const mmu::Request& request, unsigned station) {
  queues_.resize(std::max<std::size_t>(queues_.size(), station + 1));
  queues_[station].push_back(request);
  if (unanswered_++ == 0) {
    deadline_ = now_ + attachment_.patience();
  }
  wake_ = now_;
}

void Bench::wait(Cycles cycles) {
  for (const Cycle end = now_ + cycles; now_ < end;) {
    advance(end - Cycles(1));
  }
}

std::vector<Bench::Answer> Bench::drain() {
  attachment_.flush();
  while (unanswered_ > 0) {
    advance();
  }
  return std::exchange(answers_, {});
}

void Bench::advance(Cycle latest) {
  const Cycle cycle = std::min({wake_, latest, deadline_});
  if (cycle == deadline_) {
    throw CheckFailed(
        fmt::format("deadlock: {} requests wait for the Link MMU, which answered none in {} cycles",
                    unanswered_, attachment_.patience().value()));
  }
  timeline_.advance_to(period_ * cycle.value());
  if (mmu::Outlook* outlook = port_.outlook()) {
    foresee(*outlook, cycle, latest);
  }
  drive_stations(cycle);
  wake_ = attachment_.step(cycle);
  now_ = cycle + Cycles(1);
  if (port_.inputs().request_valid != 0) {
    wake_ = now_;
  }
}

void Bench::foresee(mmu::Outlook& outlook, Cycle now, Cycle latest) const {
  outlook.until = latest < deadline_ ? latest + Cycles(1) : deadline_;
  outlook.results = unanswered_;
  if (!queues_.empty()) {
    outlook.requests.assign(queues_.front().begin(), queues_.front().end());
  }
  if (awaits_tags_) {
    outlook.until = std::min(outlook.until, now + Cycles(outlook.requests.size()));
  }
  attachment_.foresee(outlook, now);
}

void Bench::drive_stations(Cycle cycle) {
  const mmu::Outputs& out = port_.outputs();
  mmu::Inputs& in = port_.inputs();
  in.request_valid = 0;
  for (unsigned station = 0; station < queues_.size(); ++station) {
    if (!queues_[station].empty()) {
      in.request_valid |= 1U << station;
      in.request.at(station) = queues_[station].front();
      if ((out.request_ready >> station & 1U) != 0) {
        taken_[in.request.at(station).tag % mmu::kTags] = cycle;
        queues_[station].pop_front();
      }
    }
  }
  for (mmu::StationMask valid = out.response_valid; valid != 0; valid &= valid - 1) {
    const unsigned station = std::countr_zero(valid);
    if (unanswered_ == 0) {
      throw CheckFailed(fmt::format("station {} answered a request that nobody made", station));
    }
    answers_.push_back({out.response[station], station, cycle});
    deadline_ = --unanswered_ == 0 ? kNever : cycle + attachment_.patience();
  }
}

}  // namespace weft::store
