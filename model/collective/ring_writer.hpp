// Writes a program from rings and trees. It works in place, and a lane has the channel of its
// number.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "model/collective/stored_program.hpp"

namespace weft::collective {

class RingWriter {
 public:
  /// Chunks `first`, `first + stride` and so on of the vector.
  struct Part {
    std::uint32_t first = 0;
    std::uint32_t count = 1;
    std::uint32_t stride = 1;
  };
  /// By a rank's place in the ring.
  using Parts = std::function<Part(std::uint32_t place)>;

  /// Throws `BadInput` if so many `steps` are past the limit.
  RingWriter(const std::string& name, Shape shape, std::uint32_t lanes, std::uint64_t steps);

  /// Each rank ends with the ring's sum of its own part.
  void reduce_scatter(std::uint32_t lane, std::span<const std::uint32_t> ring, const Parts& parts);
  void all_gather(std::uint32_t lane, std::span<const std::uint32_t> ring, const Parts& parts);
  /// Sums the part towards the rank that is its own parent, and passes the sum back down.
  void all_reduce(std::uint32_t lane, std::span<const std::uint32_t> parents, Part part);
  /// Runs an all-reduce that works in place among these ranks, on the chunks from `first` on. It
  /// has lanes of its own, and comes between the steps that lane 0 has so far and its next.
  void embed(const Program& inner, std::span<const std::uint32_t> ranks, std::uint32_t first);

  std::shared_ptr<const Program> take() { return std::move(program_); }

 private:
  void send(std::uint32_t lane, std::uint32_t from, std::uint32_t to, Part part);
  void receive(std::uint32_t lane, std::uint32_t from, std::uint32_t to, Part part, bool adds);
  void pass_round(std::uint32_t lane, std::span<const std::uint32_t> ring, const Parts& parts,
                  bool adds);
  [[nodiscard]] Chunks chunks_of(Part part) const;

  std::shared_ptr<StoredProgram> program_;
};

}  // namespace weft::collective
