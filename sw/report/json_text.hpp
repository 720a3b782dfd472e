// A user's text, for the JSON that is written piece by piece.
#pragma once

#include <string>
#include <string_view>

namespace weft::report {

/// A file's name may hold bytes that are not UTF-8, which JSON and HTML cannot. They are dropped.
std::string as_utf8(std::string_view text);

/// With its quotes. It has no '<', so it can stand in a script element.
std::string json_string(std::string_view text);

}  // namespace weft::report
