// One algorithm in one form on one torus: what each step sends, and the program that does it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "model/collective/program.hpp"
#include "model/collective/torus/algorithm.hpp"
#include "model/topology/torus_shape.hpp"

namespace weft::torus {

/// Messages on one ring. The nodes at coordinates `first`, `first + stride` and so on, all below
/// the ring's length, each send one.
struct Traffic {
  std::uint32_t dimension = 0;
  std::uint32_t first = 0;
  std::uint32_t stride = 1;
  std::uint32_t count = 0;
  std::int32_t hops = 0;  ///< Up if positive. Never 0, and less than once round.
  double share = 0;       ///< Of the vector, in each message.

  friend bool operator==(const Traffic&, const Traffic&) = default;
};

class Schedule;

/// Sees each step that moves chunks as it is made, and may throw. It may be empty.
using OnStep = std::function<void(const collective::Step&)>;

/// Its size grows with the lengths of the dimensions, not with their product. Copies share it.
class Plan {
 public:
  /// Throws `BadInput` unless `form` is among `forms(algorithm, shape, collective)`.
  Plan(Algorithm algorithm, Form form, const Shape& shape,
       collective::Collective collective = collective::Collective::kAllReduce);

  [[nodiscard]] const Shape& shape() const;
  [[nodiscard]] std::uint32_t steps() const;

  /// What the busiest ring of each dimension carries in this step. No link of a parallel ring
  /// carries more than its like on that one. The counts add up to a small multiple of the length.
  [[nodiscard]] std::vector<Traffic> traffic(std::uint32_t step) const;

  /// At least as many chunks as the program's steps move, which is what making and checking it
  /// cost. Empty if the program would be past the limits of `collective::validate`.
  [[nodiscard]] std::optional<std::uint64_t> chunk_moves() const;

  /// It works in place, and each lane only sends to one peer or only receives from one, on one
  /// channel. Throws `BadInput` if `chunk_moves` is empty.
  [[nodiscard]] std::unique_ptr<collective::Program> program(const OnStep& on_step = {}) const;

 private:
  std::shared_ptr<const Schedule> schedule_;
};

}  // namespace weft::torus
