// Writes Chakra execution traces.
#pragma once

#include <string>

#include "model/workload/trace.hpp"

namespace weft::formats {

/// One rank's file, for a trace that a model has made. Its durations are whole microseconds.
std::string write_chakra(const workload::Trace& trace);

}  // namespace weft::formats
