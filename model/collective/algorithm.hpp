// A way to carry out a collective.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/collective/layout.hpp"
#include "model/collective/torus/step_model.hpp"
#include "model/topology/route.hpp"

namespace weft::collective {

/// Steps that a byte takes one after another.
struct Hops {
  std::uint32_t in_racks = 0;
  std::uint32_t between_racks = 0;
};

/// Which of a library's protocols an algorithm runs in. A program that somebody wrote runs in none.
enum class Manner : std::uint8_t { kWritten, kInSteps, kDirect, kInSwitch };

/// Messages that are under way together, and that all land before the next round starts.
struct Round {
  using Send = std::function<void(Route route, double bytes)>;

  std::uint64_t repeats = 1;
  double bytes = 0;  ///< Of all its messages.
  /// Either every rank has this much for every other, or `messages` calls for each of them.
  double to_each = 0;
  std::function<void(const Send&)> messages;
  /// What those put on the links of the algorithm's own torus, if it has one.
  std::vector<torus::Load> on_rings;
  double local = 0;  ///< What a rank then copies or adds.
  /// With these it is a pipeline: its messages are those of many steps, which overlap.
  std::optional<Hops> hops;

  /// For where its messages really go.
  [[nodiscard]] Hops hops_if(bool in_racks, bool between_racks) const {
    const std::uint32_t all = hops ? hops->in_racks + hops->between_racks : 1;
    if (hops && in_racks && between_racks) {
      return *hops;
    }
    return between_racks ? Hops{0, all} : Hops{in_racks ? all : 0, 0};
  }
};

class Algorithm {
 public:
  /// What running the program costs.
  struct Tally {
    std::uint64_t steps = 0;
    double vectors_sent = 0;  ///< By all ranks.
  };

  explicit Algorithm(std::uint32_t ranks) : ranks_(ranks) {}
  Algorithm(const Algorithm&) = delete;
  Algorithm& operator=(const Algorithm&) = delete;
  virtual ~Algorithm() = default;

  [[nodiscard]] std::uint32_t ranks() const { return ranks_; }

  /// These make the program on first use, and throw `TooLarge` if it is past the limits.
  [[nodiscard]] const Program& program() const;
  [[nodiscard]] const Tally& tally() const;

  [[nodiscard]] virtual Layout layout(Bytes size, Bytes alignment, NetworkAddress base) const {
    return {program(), size, alignment, base};
  }
  /// In aggregate, for flows. They must not outlive it. One that is always small needs none.
  [[nodiscard]] virtual std::vector<Round> rounds(Bytes /*size*/) const { return {}; }
  /// Whether its program is quick to prove, and to run with a flow for each message.
  [[nodiscard]] virtual bool is_small() const { return true; }
  [[nodiscard]] virtual Manner manner() const { return Manner::kInSteps; }
  /// What a rank copies from its input to its output.
  [[nodiscard]] virtual double own_part(Bytes size) const;
  /// What all ranks send together.
  [[nodiscard]] double bytes_sent(Bytes size) const;

 protected:
  /// Chunk by chunk.
  [[nodiscard]] virtual std::shared_ptr<const Program> lower() const = 0;

 private:
  std::uint32_t ranks_;
  mutable std::shared_ptr<const Program> program_;
  mutable std::optional<Tally> tally_;
};

using AlgorithmPointer = std::shared_ptr<const Algorithm>;

/// Each file in algorithms/ has a function that is named after it, and lists what it offers.
struct NamedAlgorithm {
  std::string_view name;
  /// The ranks count along the shape's first dimension, which is a rack's if there are several.
  /// Throws `BadInput`, with the reason, for what it cannot do.
  std::function<AlgorithmPointer(Collective, const torus::Shape&)> make;
};

std::span<const std::string_view> algorithm_names();
/// `name` is one of those.
AlgorithmPointer make_algorithm(std::string_view name, Collective collective,
                                const torus::Shape& shape);

/// A program that somebody wrote. Throws `BadInput` as `validate` does.
AlgorithmPointer as_written(std::shared_ptr<const Program> program);
AlgorithmPointer all_pairs(Collective collective, std::uint32_t ranks, Root root = Root::kNone);
/// The all-pairs All-to-All in which rank i has `sizes[i * ranks + j]` for rank j, at any size.
AlgorithmPointer uneven_all_to_all(std::uint32_t ranks, std::vector<Bytes> sizes);
/// From rank 0 to rank 1. It has rounds, and no program.
AlgorithmPointer one_message();
AlgorithmPointer on_torus(torus::Plan plan);

}  // namespace weft::collective
