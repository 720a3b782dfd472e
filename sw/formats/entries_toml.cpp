#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cctype>

#include "sw/formats/entries.hpp"

namespace weft::formats {
namespace {

/// The length of the string at the start of `text`, or of as much as can belong to it.
std::size_t string_length(std::string_view text) {
  const char quote = text.front();
  const bool has_lines = text.starts_with(std::string(3, quote));
  const std::string_view end = text.substr(0, has_lines ? 3 : 1);
  std::size_t at = end.size();
  while (at < text.size() && !text.substr(at).starts_with(end)) {
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  }
  // Quotes just before the last three belong to the string.
  return std::min(has_lines ? text.find_first_not_of(quote, at) : at + 1, text.size());
}

/// toml++ builds the whole tree, and recurses once for each part of a dotted key.
void check_limits(std::string_view text, const EntryList& list) {
  std::size_t line = 1;
  std::size_t brackets = 0;
  std::size_t dots = 0;
  std::size_t keys = 0;
  std::size_t items = 0;
  while (!text.empty()) {
    const char c = text.front();
    std::size_t length = 1;
    if (c == '"' || c == '\'') {
      length = string_length(text);
    } else if (c == '#') {
      length = std::min(text.find('\n'), text.size());
    } else if (c == '[' || c == '{') {
      ++brackets;
      ++keys;
    } else if (c == ']' || c == '}') {
      brackets -= brackets > 0 ? 1 : 0;
    } else if (c == '.') {
      ++dots;
    } else if (c == '=' || c == ',' || c == '\n') {
      // Each dot of a key makes a table, and a number has one at most.
      keys += c == '=' ? dots + 1 : dots - std::min<std::size_t>(dots, 1);
      items += c == ',' ? 1 : 0;
      dots = 0;
    }
    list.check_levels(std::max(brackets, dots), line);
    list.check_counts(keys, items, line);
    line += std::ranges::count(text.substr(0, length), '\n');
    text.remove_prefix(length);
  }
}

std::string text_of(const toml::node& node, std::string_view key, const EntryList& list) {
  if (const auto* text = node.as_string()) {
    return text->get();
  }
  if (const auto* number = node.as_integer()) {
    return std::to_string(number->get());
  }
  if (const auto* number = node.as_floating_point()) {
    return fmt::to_string(number->get());
  }
  if (const auto* truth = node.as_boolean()) {
    return fmt::to_string(truth->get());
  }
  if (node.is_table() || node.is_array()) {
    list.refuse_nested(key, node.source().begin.line);
  }
  list.fail(node.source().begin.line,
            fmt::format("{} is a date or a time of day; allowed: a number, true, false, or text "
                        "in quotes, such as \"10ms\"",
                        shown(key)));
}

void flatten(const toml::table& table, const std::string& prefix, std::size_t level,
             EntryList& list) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + std::string(name.str());
    const std::size_t line = node.source().begin.line;
    list.check_key(key, line);
    list.check_levels(level, line);
    if (const toml::array* array = node.as_array()) {
      list.add({.key = key, .kind = Entry::Kind::kArray, .line = line});
      for (const toml::node& item : *array) {
        list.add_item(text_of(item, key, list), line);
      }
    } else if (!node.is_table()) {
      list.add({.key = key, .text = text_of(node, key, list), .line = line});
    } else if (node.as_table()->empty()) {
      list.add({.key = key, .kind = Entry::Kind::kEmptyTable, .line = line});
    } else {
      flatten(*node.as_table(), key + '.', level + 1, list);
    }
  }
}

std::string_view line_of(std::string_view text, std::size_t line) {
  for (; line > 1 && text.find('\n') != std::string_view::npos; --line) {
    text.remove_prefix(text.find('\n') + 1);
  }
  return trimmed(text.substr(0, text.find('\n')));
}

/// The usual mistake is a quantity or a name without quotes.
std::string explain(const toml::parse_error& error, std::string_view line) {
  const std::size_t equals = line.find('=');
  const bool lacks_quotes = equals != std::string_view::npos &&
                            line.find_first_of("\"'", equals) == std::string_view::npos &&
                            error.description().find("redefine") == std::string_view::npos;
  // toml++ may quote the file's own bytes, such as a line's end.
  std::string reason(error.description());
  std::ranges::replace_if(
      reason, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return fmt::format(
      "{} is not TOML ({}){}", shown(line), reason,
      lacks_quotes ? "; all but numbers, true and false need plain quotes, as in \"1MiB\"" : "");
}

}  // namespace

std::vector<Entry> read_toml(const TextFile& file) {
  EntryList list(file);
  check_limits(file.text(), list);
  try {
    flatten(toml::parse(file.text()), "", 1, list);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    list.fail(line, explain(error, line_of(file.text(), line)));
  }
  return std::move(list).take();
}

}  // namespace weft::formats
