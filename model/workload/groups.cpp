#include "model/workload/groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "model/collective/program.hpp"
#include "model/core/errors.hpp"

namespace weft::workload {
namespace {

// All groups may run at once, and a collective takes memory for each pair of its ranks,
// unless it is too large to have a program.
constexpr std::size_t kMaxGroups = 1U << 16U;
constexpr std::size_t kMaxPairs = 1U << 24U;

}  // namespace

Groups::Groups(std::span<const Trace> traces, std::uint32_t gpus, std::optional<torus::Shape> shape)
    : traces_(traces), gpus_(gpus), shape_(std::move(shape)) {
  if (shape_ && shape_->nodes() != gpus) {
    throw BadInput(fmt::format("{}: the trace runs on {} GPUs, but --shape {} has {}",
                               traces.front().file, gpus, shape_->name(), shape_->nodes()));
  }
  for (std::uint32_t gpu = 0; !repeats() && gpu < gpus; ++gpu) {
    const Trace& own = trace(gpu);
    if (own.world > gpus) {
      throw BadInput(fmt::format("{}: its process groups have {} ranks, but rank {} has no file",
                                 own.origin(own.world_node), own.world, gpus));
    }
    for (const Call& call : own.calls) {
      Gpus& users = users_[own.names[call.group]];
      if (!call.is_message() && (users.empty() || users.back() != gpu)) {
        users.push_back(gpu);
      }
    }
  }
}

std::uint32_t Groups::group_of(std::uint32_t gpu, std::uint32_t node) {
  const Call& call = trace(gpu).call_of(node);
  const auto [known, is_new] = known_.try_emplace(
      {gpu, call.group, call.dimensions.left_out.to_ullong(), call.dimensions.listed});
  if (is_new) {
    Group group{trace(gpu).names[call.group], members(gpu, node)};
    known->second =
        numbers_.try_emplace({group.name, group.gpus}, static_cast<std::uint32_t>(groups_.size()))
            .first->second;
    if (known->second == groups_.size()) {
      const std::size_t ranks = std::min<std::size_t>(group.gpus.size(), collective::kMaxRanks);
      pairs_ += ranks * ranks;
      groups_.push_back(std::move(group));
    }
    if (groups_.size() > kMaxGroups || pairs_ > kMaxPairs) {
      throw BadInput(fmt::format(
          "{}: too many process groups; allowed: {}, whose sizes squared add up to at most {}",
          trace(gpu).origin(node), kMaxGroups, kMaxPairs));
    }
  }
  return known->second;
}

Groups::Gpus Groups::everyone() const {
  Gpus all(gpus_);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// The GPUs that differ from this one only in the dimensions which the node involves.
Groups::Gpus Groups::spanned(std::uint32_t gpu, std::uint32_t node) const {
  const Trace& own = trace(gpu);
  const auto& [left_out, listed] = own.call_of(node).dimensions;
  if (!shape_) {
    throw BadInput(fmt::format(
        "{}: its involved_dim leaves out a dimension, but the ranks have no shape; give --shape "
        "with {} lengths whose product is the number of GPUs, as in --shape 4x2 for two",
        own.origin(node), listed));
  }
  if (listed < shape_->dimensions()) {
    throw BadInput(
        fmt::format("{}: its involved_dim has {} entries; allowed with --shape {}: {} or more",
                    own.origin(node), listed, shape_->name(), shape_->dimensions()));
  }
  Gpus gpus = everyone();
  for (std::uint32_t dimension = 0; dimension < shape_->dimensions(); ++dimension) {
    if (left_out[dimension]) {
      std::erase_if(gpus, [&](std::uint32_t other) {
        return shape_->coordinate(other, dimension) != shape_->coordinate(gpu, dimension);
      });
    }
  }
  return gpus;
}

bool Groups::by_dimensions(const Call& call) const {
  return call.dimensions.left_out.any() || (shape_ && call.dimensions.listed > 0);
}

Groups::Gpus Groups::members(std::uint32_t gpu, std::uint32_t node) {
  const Trace& own = trace(gpu);
  if (by_dimensions(own.call_of(node))) {
    return spanned(gpu, node);
  }
  const std::uint32_t name = own.call_of(node).group;
  const auto declared = own.groups.find(name);
  if (declared == own.groups.end()) {
    return name == 0 || repeats() ? everyone() : users_.at(own.names[name]);
  }
  const std::vector<std::uint32_t>& ranks = declared->second.ranks;
  if (ranks.empty() || (repeats() && ranks.size() == own.world)) {
    return everyone();
  }
  if (repeats()) {
    return moved_along(ranks, gpu, node);
  }
  if (!std::ranges::binary_search(ranks, gpu)) {
    throw BadInput(fmt::format("{}: rank {} is not in its process group {}", own.origin(node), gpu,
                               name == 0 ? "'0'" : own.names[name]));
  }
  return {ranks.begin(), ranks.end()};
}

/// Groups of the same size and stride cover all GPUs: 0, 2, 4 stands for 1, 3, 5 and 6, 8, 10 too.
Groups::Gpus Groups::moved_along(std::span<const std::uint32_t> ranks, std::uint32_t gpu,
                                 std::uint32_t node) {
  const std::uint64_t stride = ranks.size() > 1 ? ranks[1] - ranks[0] : 1;
  const std::uint64_t first = gpu - gpu % (stride * ranks.size()) + gpu % stride;
  Gpus moved;
  for (std::size_t n = 0; n < ranks.size(); ++n) {
    if (gpus_ > 1 && ranks[n] != ranks[0] + n * stride) {
      const Trace& own = trace(gpu);
      throw BadInput(fmt::format(
          "{}: the ranks of its process group {} are not evenly spaced, so the trace cannot be "
          "repeated; give a file for each rank",
          own.origin(node), own.names[own.call_of(node).group]));
    }
    if (first + n * stride < gpus_) {
      moved.push_back(static_cast<std::uint32_t>(first + n * stride));
    }
  }
  cut_short_ = cut_short_ || moved.size() < ranks.size();
  return moved;
}

std::uint32_t Groups::peer_of(std::uint32_t gpu, std::uint32_t node) const {
  const Trace& own = trace(gpu);
  const Call& call = own.call_of(node);
  const std::uint32_t named = call.peer.value_or(own.rank);
  const std::uint32_t peer = (named + gpu + gpus_ - own.rank % gpus_) % gpus_;
  const std::string_view verb = call.operation == Operation::kSend ? "sends to" : "receives from";
  if (named == own.rank) {
    throw BadInput(fmt::format("{}: it {} its own rank; allowed: another", own.origin(node), verb));
  }
  if (named >= gpus_ || peer == gpu) {
    throw BadInput(fmt::format("{}: it {} rank {}, which has no file{}", own.origin(node), verb,
                               named, repeats() ? "; more --gpus would repeat this one" : ""));
  }
  return peer;
}

std::uint32_t Groups::root_of(std::uint32_t gpu, std::uint32_t node, const Group& group) const {
  const Trace& own = trace(gpu);
  const Call& call = own.call_of(node);
  if (!call.peer) {
    return 0;
  }
  const auto place_in = [&](const auto& ranks) {
    const auto found = std::ranges::find(ranks, *call.peer);
    return found == ranks.end() ? std::nullopt : std::optional<std::size_t>(found - ranks.begin());
  };
  std::optional<std::size_t> place = place_in(group.gpus);
  // It keeps its place in each copy of the group, as far as there is one.
  if (repeats() && by_dimensions(call)) {
    place = place_in(spanned(own.rank % gpus_, node));
  } else if (repeats()) {
    const auto declared = own.groups.find(call.group);
    const bool listed = declared != own.groups.end() && !declared->second.ranks.empty();
    place = listed ? place_in(declared->second.ranks) : std::optional<std::size_t>(*call.peer);
  }
  if (!place) {
    throw BadInput(fmt::format("{}: its root is rank {}, which is not in its process group",
                               own.origin(node), *call.peer));
  }
  return static_cast<std::uint32_t>(*place % group.gpus.size());
}

}  // namespace weft::workload
