// A shape such as 8x8, as the value of a setting.
#pragma once

#include "model/topology/torus_shape.hpp"
#include "sw/cli/bindings.hpp"

namespace weft::cli {

Kind<torus::Shape> shape_kind();

}  // namespace weft::cli
