#include <fmt/format.h>

#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <limits>
#include <utility>

#include "sw/formats/entries.hpp"

namespace weft::formats {
namespace {

namespace js = boost::json;

/// Builds no tree, so what is skipped takes no memory, and a number keeps its digits.
class Handler {
 public:
  // NOLINTBEGIN(readability-identifier-naming): Boost's names.
  static constexpr std::size_t max_object_size = std::numeric_limits<std::size_t>::max();
  static constexpr std::size_t max_array_size = max_object_size;
  static constexpr std::size_t max_key_size = max_object_size;
  static constexpr std::size_t max_string_size = max_object_size;
  // NOLINTEND(readability-identifier-naming)

  Handler(EntryList& list, Names skipped, const std::size_t& line)
      : list_(list), skipped_(skipped), line_(line) {}

  using Error = boost::system::error_code;
  using Text = js::string_view;

  static bool on_document_begin(Error& /*error*/) { return true; }
  static bool on_document_end(Error& /*error*/) { return true; }
  static bool on_comment_part(Text /*text*/, Error& /*error*/) { return true; }
  static bool on_comment(Text /*text*/, Error& /*error*/) { return true; }

  bool on_object_begin(Error& /*error*/) {
    open();
    prefixes_.push_back(prefixes_.empty() || skipping_ ? "" : key_ + '.');
    return true;
  }
  bool on_object_end(std::size_t size, Error& /*error*/) {
    if (size == 0 && !skipping_ && levels_ > 1) {
      list_.add({.key = key_, .kind = Entry::Kind::kEmptyTable, .line = line_});
    }
    prefixes_.pop_back();
    --levels_;
    return true;
  }
  bool on_array_begin(Error& /*error*/) {
    open();
    if (!skipping_) {
      list_.add({.key = key_, .kind = Entry::Kind::kArray, .line = line_});
      in_array_ = true;
    }
    return true;
  }
  bool on_array_end(std::size_t /*size*/, Error& /*error*/) {
    in_array_ = false;
    --levels_;
    return true;
  }

  bool on_key_part(Text text, std::size_t /*size*/, Error& /*error*/) { return gather(text); }
  bool on_key(Text text, std::size_t /*size*/, Error& /*error*/) {
    key_ = prefixes_.back() + whole(text);
    list_.check_key(key_, line_);
    if (levels_ == 1) {
      skipping_ = std::ranges::find(skipped_, key_) != skipped_.end();
      if (skipping_) {
        list_.add({.key = key_, .kind = Entry::Kind::kSkipped, .line = line_});
      }
    }
    return true;
  }

  bool on_string_part(Text text, std::size_t /*size*/, Error& /*error*/) { return gather(text); }
  bool on_string(Text text, std::size_t /*size*/, Error& /*error*/) { return value(text); }
  bool on_number_part(Text text, Error& /*error*/) { return gather(text); }
  bool on_int64(std::int64_t /*number*/, Text text, Error& /*error*/) { return value(text); }
  bool on_uint64(std::uint64_t /*number*/, Text text, Error& /*error*/) { return value(text); }
  bool on_double(double /*number*/, Text text, Error& /*error*/) { return value(text); }
  bool on_bool(bool truth, Error& /*error*/) { return value(truth ? "true" : "false"); }
  bool on_null(Error& /*error*/) {
    if (!skipping_) {
      list_.fail(line_, fmt::format("{} is null; allowed: a value, or no such key", shown(key_)));
    }
    return true;
  }

 private:
  void open() {
    ++levels_;
    if (in_array_) {
      list_.refuse_nested(key_, line_);
    }
  }

  bool gather(Text part) {
    parts_.append(part.data(), part.size());
    return true;
  }

  std::string whole(Text last_part) {
    gather(last_part);
    return std::exchange(parts_, "");
  }

  bool value(Text last_part) {
    std::string text = whole(last_part);
    if (in_array_) {
      list_.add_item(text, line_);
    } else if (!skipping_) {
      list_.add({.key = key_, .text = std::move(text), .line = line_});
    }
    return true;
  }

  EntryList& list_;
  Names skipped_;
  const std::size_t& line_;
  std::vector<std::string> prefixes_;  ///< Of the objects that are open.
  std::string key_;
  std::string parts_;
  std::size_t levels_ = 0;
  bool in_array_ = false;
  bool skipping_ = false;
};

/// Several times faster than the parser, so the end of a large file is reached soon.
void check_nesting(std::string_view text, const EntryList& list) {
  std::size_t levels = 0;
  std::size_t line = 1;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n') {
      ++line;
      in_string = false;  // The parser refuses that string.
    } else if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      at += c == '\\' ? 1 : 0;
    } else if (c == '[' || c == '{') {
      list.check_levels(++levels, line);
    } else if ((c == ']' || c == '}') && levels > 0) {
      --levels;
    }
  }
}

}  // namespace

std::vector<Entry> read_json(const TextFile& file, Names skipped) {
  EntryList list(file);
  check_nesting(file.text(), list);
  std::size_t line = 0;
  js::parse_options options;
  options.max_depth = kMostLevels + 1;
  js::basic_parser<Handler> parser(options, list, skipped, line);
  // A line at a time, so that each entry knows its own.
  for (std::string_view rest = file.text(); !rest.empty();) {
    const std::string_view part = rest.substr(0, std::min(rest.find('\n'), rest.size()) + 1);
    rest.remove_prefix(part.size());
    ++line;
    boost::system::error_code error;
    const std::size_t used =
        parser.done() ? 0 : parser.write_some(!rest.empty(), part.data(), part.size(), error);
    if (error || part.find_first_not_of(" \t\n", used) != std::string_view::npos) {
      list.fail(line, fmt::format("{} is not JSON ({})", shown(trimmed(part)),
                                  error ? error.message() : "text after the end"));
    }
  }
  return std::move(list).take();
}

}  // namespace weft::formats
