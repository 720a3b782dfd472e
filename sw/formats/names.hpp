// Matches the names that people type, and quotes their text in messages.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace weft::formats {

using Names = std::span<const std::string_view>;

/// Without the blanks at either end.
std::string_view trimmed(std::string_view text);

/// In lower case, and without blanks, hyphens and underscores: equal for two spellings of a name.
std::string folded(std::string_view text);

/// For a message: in quotes, on one line, and cut short if it is long. Empty text is `empty`.
std::string shown(std::string_view text);

/// The name that `text` most likely misspells, if any is close.
std::optional<std::string_view> nearest_name(std::string_view text, Names names);

/// " (did you mean 'NAME'?)", or nothing if no name is close.
std::string suggestion(std::string_view text, Names names);

/// Throws `BadInput`: "WHAT is 'TEXT'; allowed: ALLOWED".
[[noreturn]] void refuse(std::string_view what, std::string_view text, std::string_view allowed);

/// The index of `text` among `names`, in any spelling. Throws `BadInput` with the nearest name.
std::size_t parse_choice(std::string_view what, std::string_view text, Names names);

}  // namespace weft::formats
