#include "tb/random/mmu_traffic.hpp"

#include <algorithm>
#include <bit>

namespace weft::tb {
namespace {

using mmu::StationMask;

unsigned take_lowest(StationMask& stations) {
  const auto station = static_cast<unsigned>(std::countr_zero(stations));
  stations &= stations - 1;
  return station;
}

}  // namespace

WorkingSet::WorkingSet(Rng& rng, const mmu::Config& config)
    : npa_bits_(config.npa_bits), sources_{0, mmu::kSources - 1} {
  while (sources_.size() < std::min(config.contexts, 24U) + 3) {
    sources_.push_back(static_cast<std::uint16_t>(rng.below(mmu::kSources)));
  }
  shift(rng);
}

void WorkingSet::shift(Rng& rng) {
  const std::size_t count = rng.magnitude(rng.one_of({2U, 5U, 11U}));
  spots_.resize(std::min(spots_.size(), rng.percent(50) ? count : count / 2));
  spread_bits_ = rng.one_of({8U, 9U, 12U, 12U, 12U, 13U, 14U, 15U, 17U, 22U, 31U});
  any_source_percent_ = rng.one_of({0U, 0U, 3U, 50U});

  // A new spot is near an old one, so that they share tables down to some level.
  const unsigned farthest = rng.one_of({18U, 24U, 33U, 41U, 41U, 41U, 50U, 57U});
  const unsigned nearest = rng.percent(25) ? farthest : 13;
  const unsigned new_source_percent = rng.one_of({0U, 10U, 100U});
  if (spots_.empty() || rng.percent(30)) {
    spots_.assign(1, {rng.bits(std::max(farthest, 41U)), rng.among(sources_)});
    // At the end of a GiB, stream hints wrap.
    spots_[0].address |= rng.percent(15) ? 0x3fff'8000 : 0;
  }
  while (spots_.size() < count) {
    Spot spot = rng.among(spots_);
    spot.address ^= rng.bits(rng.between(nearest, farthest));
    if (rng.percent(new_source_percent)) {
      spot.source = rng.among(sources_);
    }
    spots_.push_back(spot);
  }
}

mmu::Request WorkingSet::draw(Rng& rng) const {
  const Spot& spot = rng.among(spots_);
  std::uint64_t address = (spot.address ^ rng.bits(spread_bits_)) % (std::uint64_t{1} << npa_bits_);
  if (npa_bits_ < mmu::kNetworkAddressBits && rng.percent(3)) {
    // Too wide, and but for that an address that may be cached.
    address |= std::uint64_t{1} << rng.one_of(
                   {npa_bits_, rng.between(npa_bits_, mmu::kNetworkAddressBits - 1)});
  }
  mmu::Request request{NetworkAddress(address), spot.source};
  if (rng.percent(any_source_percent_)) {
    request.source = rng.percent(97) ? rng.among(sources_)
                                     : static_cast<std::uint16_t>(rng.below(mmu::kSources));
  }
  return request;
}

StationTraffic::StationTraffic(std::uint64_t seed, const mmu::Config& config,
                               const WorkingSet& working_set, MmuScoreboard& scoreboard)
    : rng_(seed),
      working_set_(working_set),
      scoreboard_(scoreboard),
      stations_(~StationMask{0} >> (mmu::kMaxStations - config.stations)),
      tags_in_use_(config.stations),
      tag_counts_(config.stations) {}

void StationTraffic::new_phase() {
  active_ = rng_.percent(70) ? stations_ : random_stations(rng_.between(1, 2));
  request_sparseness_ = rng_.one_of({0U, 0U, 0U, 1U, 1U, 2U, 3U, 5U, 7U});
  ready_sparseness_ = rng_.one_of({0U, 0U, 0U, 0U, 1U, 1U, 3U});
  repeat_percent_ = rng_.one_of({0U, 0U, 30U, 80U, 97U});
  stream_step_ = rng_.one_of({0U, 0U, 0U, 256U, 1024U, 4096U});
  translate_only_percent_ = rng_.one_of({0U, 0U, 3U, 10U, 40U, 95U});
  stall_bits_ = rng_.one_of({0U, 0U, 5U, 9U});
  stalled_ = 0;
}

void StationTraffic::wind_down() { active_ = stalled_ = stall_bits_ = ready_sparseness_ = 0; }

/// Each station is in the result with a chance of 2^-`sparseness`.
StationMask StationTraffic::random_stations(unsigned sparseness) {
  StationMask stations = stations_;
  for (unsigned i = 0; i < sparseness && stations != 0; ++i) {
    stations &= rng_.word();
  }
  return stations;
}

mmu::Request StationTraffic::new_request(unsigned station, const mmu::Request& previous) {
  const bool repeats = rng_.percent(repeat_percent_);
  mmu::Request request = repeats ? previous : working_set_.draw(rng_);
  std::uint64_t address = request.address.value() ^ rng_.bits(9);
  if (stream_step_ != 0) {
    address =
        (request.address.value() / stream_step_ + (repeats ? 1 : 0)) * stream_step_ + rng_.bits(8);
  }
  request.address = NetworkAddress(address % (std::uint64_t{1} << mmu::kNetworkAddressBits));
  request.channel = static_cast<std::uint8_t>(rng_.below(mmu::kChannels));
  request.write = rng_.percent(50);
  request.translate_only = rng_.percent(translate_only_percent_);
  do {
    request.tag = static_cast<std::uint16_t>(rng_.below(mmu::kTags));
  } while (tags_in_use_[station][request.tag]);
  tags_in_use_[station][request.tag] = true;
  ++tag_counts_[station];
  return request;
}

void StationTraffic::drive(Cycle now, const mmu::Outputs& block, mmu::Inputs& inputs) {
  if (stall_bits_ != 0 && now >= stall_ends_) {
    stalled_ = random_stations(rng_.between(0, 3));
    stall_ends_ = now + Cycles(rng_.magnitude(stall_bits_));
  }
  inputs.response_ready = random_stations(ready_sparseness_) & ~stalled_;
  for (StationMask left = block.response_valid & inputs.response_ready; left != 0;) {
    const unsigned station = take_lowest(left);
    scoreboard_.answered(now, station, block.response[station]);
    tags_in_use_[station][block.response[station].tag] = false;
    --tag_counts_[station];
    ++responses_;
  }

  for (StationMask left = random_stations(request_sparseness_) & active_ & ~offered_; left != 0;) {
    const unsigned station = take_lowest(left);
    if (tag_counts_[station] < mmu::kTags) {
      inputs.request[station] = new_request(station, inputs.request[station]);
      offered_ |= StationMask{1} << station;
    }
  }
  inputs.request_valid = offered_;
  for (StationMask left = offered_ & block.request_ready; left != 0;) {
    const unsigned station = take_lowest(left);
    scoreboard_.accepted(now, station, inputs.request[station]);
  }
  offered_ &= ~block.request_ready;
}

void TableResponder::new_phase() {
  ready_percent_ = rng_.one_of({100U, 100U, 100U, 60U, 10U});
  const bool slow = rng_.percent(12);
  least_latency_ = slow ? rng_.magnitude(8) : rng_.one_of({1U, 1U, 1U, 2U, 5U});
  latency_spread_ = rng_.magnitude(slow ? 8 : 5);
  batch_cycles_ = rng_.percent(10) ? rng_.magnitude(8) : 1;
  beat_spread_ = rng_.one_of({1U, 1U, 1U, 2U, 4U, 24U});
  early_end_percent_ = rng_.one_of({0U, 0U, 20U, 80U});
  later_error_percent_ = rng_.one_of({0U, 0U, 5U, 40U});
}

void TableResponder::wind_down() {
  ready_percent_ = 100;
  least_latency_ = batch_cycles_ = beat_spread_ = 1;
  latency_spread_ = 4;
}

void TableResponder::drive(Cycle now, const mmu::Outputs& block, mmu::Inputs& inputs) {
  if (!offered_ && !replies_.empty() && replies_.top().due <= now) {
    inputs.table_reply = replies_.top().reply;
    offer_ends_read_ = replies_.top().ends_read;
    replies_.pop();
    offered_ = true;
  }
  inputs.table_reply_valid = offered_;
  if (offered_ && block.table_reply_ready) {
    offered_ = false;
    if (offer_ends_read_) {
      scoreboard_.table_read_ended(inputs.table_reply.id);
    }
  }

  inputs.table_read_ready = rng_.percent(ready_percent_);
  if (block.table_read_valid && inputs.table_read_ready) {
    scoreboard_.table_read(now, block.table_read);
    const std::uint64_t batch = (now.value() / batch_cycles_ + 1) * batch_cycles_ - 1;
    queue_beats(Cycle(batch + least_latency_ + rng_.below(latency_spread_)), block.table_read);
    ++reads_;
  }
}

void TableResponder::queue_beats(Cycle due, const mmu::TableRead& read) {
  const unsigned beats =
      rng_.percent(early_end_percent_) ? rng_.between(1, read.beats) : read.beats;
  for (unsigned beat = 0; beat < beats; ++beat) {
    TableWord word = tables_.read(read.beat_address(beat));
    if (beat != 0 && rng_.percent(later_error_percent_)) {
      word = {word.data ^ 1U << 20U, /*bus_error=*/true};  // It would map the wrong page.
    }
    const bool ends = beat + 1 == beats;
    // The block ignores `last` for a read of one beat.
    const bool last = read.beats == 1 ? rng_.percent(90) : ends;
    replies_.push({due, {word.data, read.id, word.bus_error, last}, ends});
    due += Cycles(rng_.between(1, beat_spread_));
  }
}

}  // namespace weft::tb
