// The processes that mpirun started together. Rank 0 hands out the points and writes the folder.
#pragma once

#include <memory>

#include "sw/sweep/workers.hpp"

namespace weft::sweep {

class Ranks {
 public:
  /// Nothing unless an MPI launcher started several. Throws `BadInput` if they cannot reach each
  /// other, since each would then run the whole sweep.
  static std::unique_ptr<Ranks> join();

  /// On rank 0 it releases the others.
  virtual ~Ranks() = default;

  [[nodiscard]] virtual bool leads() const = 0;
  /// For rank 0: a worker on each other rank.
  virtual Workers others() = 0;
  /// For the others: runs the points that rank 0 sends, until it is released.
  virtual void serve(const Workers& own) = 0;
};

}  // namespace weft::sweep
