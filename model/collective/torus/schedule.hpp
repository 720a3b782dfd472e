// Weaves rings into a torus: which stream does which round of which dimension in each step.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/collective/torus/algorithm.hpp"
#include "model/collective/torus/rings/ring.hpp"
#include "model/topology/torus_shape.hpp"

namespace weft::torus {

/// Streams run side by side, each on an equal part of the vector. A stream's part is cut into a
/// block for each choice of one block from every dimension's ring.
class Schedule {
 public:
  struct Turn {
    std::uint32_t dimension;
    std::uint32_t round;
    /// Of the whole vector, in one of the ring's blocks, where the ring passes through node 0.
    double share;
  };
  struct Stream {
    std::uint32_t first_ring;
    std::vector<Turn> turns;
  };
  /// Which turn all streams take. An all-gather takes those of the reduce-scatter backwards.
  struct Step {
    std::uint32_t turn;
    bool backwards;
  };

  /// The form must be one of the algorithm's.
  Schedule(Algorithm algorithm, Form form, Shape shape, collective::Collective collective);

  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<Stream>& streams() const { return streams_; }
  [[nodiscard]] const rings::Ring& ring(const Stream& stream, std::uint32_t dimension) const {
    return rings_[stream.first_ring + dimension];
  }

  [[nodiscard]] std::uint32_t steps() const;
  [[nodiscard]] Step step(std::uint32_t number) const;

  /// In each stream's part. 1 if whole vectors are sent.
  [[nodiscard]] std::uint32_t blocks() const { return blocks_; }
  /// A chunk is a block.
  [[nodiscard]] collective::Shape program_shape() const;

 private:
  void add_turns(Stream& stream, std::uint32_t first_dimension, bool alternate) const;

  Shape shape_;
  collective::Collective collective_;
  std::string name_;
  std::vector<rings::Ring> rings_;  ///< One for each dimension, and then their twins.
  std::vector<Stream> streams_;
  std::uint32_t blocks_ = 1;
};

}  // namespace weft::torus
