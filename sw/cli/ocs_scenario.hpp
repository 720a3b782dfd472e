// What `weft ocs` can be told.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "model/circuits/schedule.hpp"
#include "model/core/tracked.hpp"
#include "model/ocs/config.hpp"

namespace weft::cli {

struct ShareOfHeaviestLine {
  double share = 0;
};

/// A plain number is in the matrix's units.
using Delta = std::variant<double, ShareOfHeaviestLine, Picoseconds>;

/// What becomes of the demand from input i to output i.
enum class Diagonal : std::uint8_t { kKeep, kDrop };

struct OcsScenario {
  std::optional<std::string> matrix;
  std::optional<std::string> workload;
  std::optional<unsigned> ports;
  std::optional<Bytes> size;
  std::optional<std::string> matrix_out;
  std::optional<Diagonal> diagonal;  ///< Without it, that of a file is kept with a warning.

  unsigned switches = 4;
  Delta delta = ShareOfHeaviestLine{0.01};
  std::optional<BitsPerSecond> link_rate;
  ocs::Algorithm algorithm = ocs::Algorithm::kSpectra;
  std::optional<double> delta_units;
  std::optional<double> scale;

  Tracked<ocs::Config> block = ocs::named_config("paper");
};

}  // namespace weft::cli
