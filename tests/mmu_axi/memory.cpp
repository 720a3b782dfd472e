#include "tests/mmu_axi/memory.hpp"

#include <algorithm>
#include <cstring>

namespace weft::mmu_axi {

std::uint64_t Memory::read_word(SystemAddress address) const {
  const auto found = words_.find(address.value());
  return found == words_.end() ? tb::Rng(address.value()).next() : found->second;
}

void Memory::write_word(SystemAddress address, std::uint64_t value) {
  words_[address.value()] = value;
}

Data Memory::read(std::uint64_t address, unsigned bus_bytes) const {
  Data data{};
  for (unsigned lane = 0; lane < bus_bytes; lane += 8) {
    const std::uint64_t word = read_word(SystemAddress(address / bus_bytes * bus_bytes + lane));
    std::memcpy(&data[lane], &word, sizeof word);
  }
  return data;
}

void Memory::write(std::uint64_t address, unsigned bus_bytes, const Beat& beat) {
  Data data = read(address, bus_bytes);
  for (unsigned lane = 0; lane < bus_bytes; ++lane) {
    if ((beat.strobes >> lane & 1U) != 0) {
      data[lane] = beat.data[lane];
    }
  }
  for (unsigned lane = 0; lane < bus_bytes; lane += 8) {
    std::memcpy(&words_[address / bus_bytes * bus_bytes + lane], &data[lane], 8);
  }
}

void Subordinate::drive(Link& link, std::uint64_t now) {
  link.data.ready = !rng_.percent(habits.stall);
  for (const Direction direction : kDirections) {
    link.address[direction].ready = !rng_.percent(habits.stall);
    if (!offering_[direction] && !rng_.percent(habits.idle) && choose(direction, now)) {
      offering_[direction] = true;
      const Job& job = jobs_[direction][chosen_[direction]];
      Reply& reply = link.reply[direction].payload;
      reply = {.id = job.burst.id};
      if (rng_.percent(habits.errors)) {
        reply.code = rng_.one_of({kSlvErr, kDecErr});
      }
      if (direction == kRead) {
        reply.data = memory_->read(job.burst.beat_address(job.sent), bus_bytes_);
        reply.last = job.sent + 1 == job.burst.beats;
      }
      for (unsigned beat = 0; beat < job.beats.size(); ++beat) {
        memory_->write(job.burst.beat_address(beat), bus_bytes_, job.beats[beat]);
      }
    }
    link.reply[direction].valid = offering_[direction];
  }
  if (habits.wants_data_first && !(addresses_.empty() && (link.data.valid || !beats_.empty()))) {
    link.address[kWrite].ready = false;
  }
}

void Subordinate::observe(const Link& link, std::uint64_t now) {
  for (const Direction direction : kDirections) {
    if (link.reply[direction].moves()) {
      offering_[direction] = false;
      const auto job = jobs_[direction].begin() + static_cast<std::ptrdiff_t>(chosen_[direction]);
      ++job->sent;
      if (link.reply[direction].payload.last) {
        jobs_[direction].erase(job);
      }
    }
  }
  if (link.address[kRead].moves()) {
    add(kRead, link.address[kRead].payload, {}, now);
  }
  if (link.address[kWrite].moves()) {
    addresses_.push_back(link.address[kWrite].payload);
  }
  if (link.data.moves()) {
    beats_.push_back(link.data.payload);
  }
  while (!addresses_.empty() && beats_.size() >= addresses_.front().beats) {
    const auto end = beats_.begin() + addresses_.front().beats;
    add(kWrite, addresses_.front(), {beats_.begin(), end}, now);
    beats_.erase(beats_.begin(), end);
    addresses_.pop_front();
  }
}

void Subordinate::add(Direction direction, const Burst& burst, std::vector<Beat> beats,
                      std::uint64_t now) {
  jobs_[direction].push_back(
      {burst, now + rng_.between(habits.least_latency, habits.most_latency), std::move(beats)});
}

bool Subordinate::choose(Direction direction, std::uint64_t now) {
  const std::deque<Job>& jobs = jobs_[direction];
  if (jobs.empty()) {
    return false;
  }
  const unsigned id = jobs[habits.reorders ? rng_.below(jobs.size()) : 0].burst.id;
  const auto oldest = std::ranges::find(jobs, id, [](const Job& job) { return job.burst.id; });
  chosen_[direction] = static_cast<std::size_t>(oldest - jobs.begin());
  return oldest->due <= now;
}

}  // namespace weft::mmu_axi
