// Which GPUs play which trace, and which of them meet.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "model/topology/torus_shape.hpp"
#include "model/workload/trace.hpp"

namespace weft::workload {

struct Group {
  std::string name;                 ///< Quoted, or empty if the nodes name none.
  std::vector<std::uint32_t> gpus;  ///< In rising order.
};

/// GPU r plays the trace of rank r; or every GPU plays a lone trace, with its groups and peers
/// moved along.
class Groups {
 public:
  /// The traces outlive it. `shape` lays out the GPUs, for collectives that leave out dimensions.
  /// Throws `BadInput` if the traces say that a rank is missing.
  Groups(std::span<const Trace> traces, std::uint32_t gpus, std::optional<torus::Shape> shape);

  [[nodiscard]] std::uint32_t gpus() const { return gpus_; }
  [[nodiscard]] bool repeats() const { return traces_.size() == 1; }
  [[nodiscard]] const Trace& trace(std::uint32_t gpu) const { return traces_[repeats() ? 0 : gpu]; }

  /// Numbers the group of this collective node. Throws `BadInput` if the GPU cannot be in it.
  std::uint32_t group_of(std::uint32_t gpu, std::uint32_t node);
  [[nodiscard]] const Group& operator[](std::uint32_t number) const { return groups_[number]; }
  [[nodiscard]] std::size_t size() const { return groups_.size(); }

  /// The GPU at the other end of this send or receive. Throws `BadInput` if there is none.
  [[nodiscard]] std::uint32_t peer_of(std::uint32_t gpu, std::uint32_t node) const;

  /// The root's place in the group of this collective node: the first, unless the node names one.
  [[nodiscard]] std::uint32_t root_of(std::uint32_t gpu, std::uint32_t node,
                                      const Group& group) const;

  /// A group of a lone trace has lost members, because the GPUs end within it.
  [[nodiscard]] bool cut_short() const { return cut_short_; }

 private:
  using Gpus = std::vector<std::uint32_t>;

  Gpus members(std::uint32_t gpu, std::uint32_t node);
  Gpus moved_along(std::span<const std::uint32_t> ranks, std::uint32_t gpu, std::uint32_t node);
  [[nodiscard]] Gpus everyone() const;
  [[nodiscard]] bool by_dimensions(const Call& call) const;
  [[nodiscard]] Gpus spanned(std::uint32_t gpu, std::uint32_t node) const;

  std::span<const Trace> traces_;
  std::uint32_t gpus_;
  std::optional<torus::Shape> shape_;
  std::map<std::string, Gpus> users_;  ///< Of each group's name.
  std::vector<Group> groups_;
  std::map<std::pair<std::string, Gpus>, std::uint32_t> numbers_;
  /// By GPU, name and dimensions.
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t, std::uint8_t>, std::uint32_t>
      known_;
  std::size_t pairs_ = 0;
  bool cut_short_ = false;
};

}  // namespace weft::workload
