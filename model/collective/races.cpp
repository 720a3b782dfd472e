#include "model/collective/races.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"

namespace weft::collective {
namespace {

constexpr std::uint64_t kMaxStepsSearched = 1U << 31U;
/// A search that takes this many steps tries what earlier ones found, and is remembered.
constexpr std::size_t kLongSearch = 4;

}  // namespace

RaceFinder::RaceFinder(const Program& program)
    : program_(program),
      chunks_(program.shape().chunks_in_all()),
      last_users_(program.shape().ranks, {kNone, kNone}) {}

void RaceFinder::add(const Machine::Started& started) {
  const Step& step = started.step;
  const Uses used = uses(step.action);
  lanes_.resize(std::max<std::size_t>(lanes_.size(), started.lane + 1));
  std::vector<NodeId>& lane = lanes_[started.lane];
  const Machine::LaneId first_lane = started.lane - started.id.lane;
  nodes_.push_back({started.id,
                    {lane.empty() ? kNone : lane.back(),
                     step.after ? lanes_[first_lane + step.after->lane][step.after->step] : kNone,
                     used.receives ? senders_[started.received] : kNone}});
  lane.push_back(newest());

  if (used.receives) {
    use_connection(connection(step.receive_from, started.id.rank, step.channel), false);
  }
  if (used.sends) {
    use_connection(connection(started.id.rank, step.send_to, step.channel), true);
    senders_.resize(std::max<std::size_t>(senders_.size(), started.sent + 1));
    senders_[started.sent] = newest();
  }
  use_chunks(step);
}

/// A put writes at some time between its start and its await, and so counts as both.
void RaceFinder::use_chunks(const Step& step) {
  const Shape& shape = program_.shape();
  const Uses used = uses(step.action);
  const Node& node = nodes_.back();
  for (std::uint32_t n = 0; used.source && n < step.count; ++n) {
    use_chunk(node.id.rank, step.source, n, false);
  }
  const bool put = step.action == Action::kPut;
  const std::uint32_t owner = put ? step.send_to : node.id.rank;
  for (std::uint32_t n = 0; used.destination && n < step.count; ++n) {
    use_chunk(owner, step.destination, n, true);
    chunks_[shape.number(owner, step.destination, n)].put_on_its_way = put;
  }
  if (step.action == Action::kAwait) {
    const Chunks landed = program_.step(nodes_[node.after.back()].id).destination;
    for (std::uint32_t n = 0; n < step.count; ++n) {
      chunks_[shape.number(node.id.rank, landed, n)] = {.writer = newest()};
    }
  }
}

void RaceFinder::use_chunk(std::uint32_t rank, Chunks chunks, std::uint32_t n, bool write) {
  Chunk& chunk = chunks_[program_.shape().number(rank, chunks, n)];
  const auto race = [&](NodeId other, std::string_view verb) {
    report(
        other,
        fmt::format("{} {} chunk {} of rank {}, which is {} by", write ? "writes" : "reads",
                    kBufferNames[static_cast<std::size_t>(chunks.buffer)], chunks[n], rank, verb));
  };
  if (chunk.put_on_its_way || !leads_to_newest(chunk.writer)) {
    race(chunk.writer, "written");
  }
  if (!write) {
    reads_.push_back({newest(), chunk.last_read});
    chunk.last_read = static_cast<std::uint32_t>(reads_.size() - 1);
    return;
  }
  for (std::uint32_t read = chunk.last_read; read != kNone; read = reads_[read].previous) {
    if (!leads_to_newest(reads_[read].reader)) {
      race(reads_[read].reader, "read");
    }
  }
  chunk = {.writer = newest()};
}

void RaceFinder::use_connection(std::uint64_t connection, bool send) {
  NodeId& last = last_users_[connection][send ? 1 : 0];
  if (!leads_to_newest(last)) {
    report(last, send ? "sends to the same rank on the same channel as"
                      : "receives from the same rank on the same channel as");
  }
  last = newest();
}

/// Searches backwards, nearest steps first, until it meets the earlier step's lane.
bool RaceFinder::leads_to_newest(NodeId earlier) {
  if (earlier == kNone || nodes_[earlier].known_before == newest()) {
    return true;
  }
  const StepId goal = nodes_[earlier].id;
  const std::array lanes{goal.rank, goal.lane, nodes_.back().id.rank, nodes_.back().id.lane};
  ++searches_;
  frontier_.assign(1, newest());
  for (std::size_t i = 0; i < frontier_.size(); ++i) {
    if (i == kLongSearch) {
      if (const auto found = found_.find(lanes);
          found != found_.end() && found->second >= earlier) {
        nodes_[earlier].known_before = newest();
        return true;
      }
    }
    const Node& node = nodes_[frontier_[i]];
    if (node.id.rank == goal.rank && node.id.lane == goal.lane) {
      if (i >= kLongSearch) {
        found_[lanes] = frontier_[i];
      }
      nodes_[earlier].known_before = newest();
      return true;
    }
    for (const NodeId before : node.after) {
      if (before != kNone && before >= earlier && nodes_[before].search != searches_) {
        nodes_[before].search = searches_;
        frontier_.push_back(before);
      }
    }
    if (++steps_searched_ > kMaxStepsSearched) {
      throw BadInput(fmt::format("{}: ruling out races takes more than the {} search steps allowed",
                                 program_.name(), kMaxStepsSearched));
    }
  }
  return false;
}

void RaceFinder::report(NodeId earlier, const std::string& conflict) const {
  throw CheckFailed(fmt::format("{}: {} {}, and nothing makes one wait for the other",
                                program_.origin(nodes_.back().id), conflict,
                                program_.origin(nodes_[earlier].id)));
}

}  // namespace weft::collective
