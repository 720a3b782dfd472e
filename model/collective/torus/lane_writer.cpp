#include "model/collective/torus/lane_writer.hpp"

#include <algorithm>

namespace weft::torus {

using collective::Dependency;
using collective::Step;

LaneWriter::LaneWriter(PackedProgram& program, std::uint32_t rank, std::uint32_t channel)
    : program_(program),
      rank_(rank),
      channel_(channel),
      first_lane_(program.lanes(rank)),
      chunks_(program.shape().chunks + program.shape().scratch_chunks) {}

void LaneWriter::add(Step step) {
  const std::uint32_t lane = lane_for(step);
  find_awaited(lane, step);
  // A step has room for one dependency, so each of the others takes a step of its own.
  for (const Dependency other : awaited_) {
    if (step.after) {
      program_.append(rank_, lane, {.after = step.after});
    }
    step.after = other;
  }

  const Dependency added{lane, program_.steps(rank_, lane)};
  program_.append(rank_, lane, step);
  const collective::Uses used = uses(step.action);
  for (std::uint32_t n = 0; n < step.count; ++n) {
    if (used.source) {
      Chunk& source = chunk(step.source, n);
      reads_.push_back({added, source.last_read});
      source.last_read = static_cast<std::uint32_t>(reads_.size() - 1);
    }
    if (used.destination) {
      chunk(step.destination, n) = {.writer = added};
    }
  }
}

std::uint32_t LaneWriter::lane_for(const Step& step) {
  const collective::Uses used = uses(step.action);
  if (used.sends || used.receives) {
    const std::uint32_t peer = used.sends ? step.send_to : step.receive_from;
    const auto [entry, is_new] = lanes_.try_emplace(2 * peer + (used.sends ? 1 : 0));
    if (is_new) {
      entry->second = program_.add_lane(rank_, peer, channel_);
      waited_.emplace_back();
    }
    latest_lane_ = entry->second;
  }
  return latest_lane_;
}

LaneWriter::Chunk& LaneWriter::chunk(collective::Chunks chunks, std::uint32_t n) {
  return chunks_[(chunks.buffer == collective::Buffer::kScratch ? program_.shape().chunks : 0) +
                 chunks[n]];
}

void LaneWriter::find_awaited(std::uint32_t lane, const Step& step) {
  const collective::Uses used = uses(step.action);
  awaited_.clear();
  for (std::uint32_t n = 0; n < step.count; ++n) {
    if (used.source) {
      await(lane, chunk(step.source, n).writer);
    }
    if (used.destination) {
      const Chunk& destination = chunk(step.destination, n);
      if (destination.last_read == kNone) {  // A reader has waited for the writer already.
        await(lane, destination.writer);
      }
      for (std::uint32_t read = destination.last_read; read != kNone;
           read = reads_[read].previous) {
        await(lane, reads_[read].reader);
      }
    }
  }
}

void LaneWriter::await(std::uint32_t lane, Dependency other) {
  if (other.lane == kNone || other.lane == lane) {
    return;
  }
  std::vector<std::uint32_t>& waited = waited_[lane - first_lane_];
  waited.resize(waited_.size());
  std::uint32_t& steps = waited[other.lane - first_lane_];
  if (other.step < steps) {
    return;
  }
  steps = other.step + 1;
  std::erase_if(awaited_, [&](Dependency earlier) { return earlier.lane == other.lane; });
  awaited_.push_back(other);
}

}  // namespace weft::torus
