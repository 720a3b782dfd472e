// The files that the build puts into the program, and every report carries.
#pragma once

#include <string_view>

namespace weft::report {

extern const std::string_view kChartLibrary;
extern const std::string_view kPlotsScript;
extern const std::string_view kStyleSheet;

}  // namespace weft::report
