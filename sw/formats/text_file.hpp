// Reads text files, however an editor or a spreadsheet saved them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "model/core/units.hpp"

namespace weft::formats {

inline constexpr Bytes kMaxFileBytes{256U << 20U};

/// A file's content as UTF-8, in which every line ends in '\n' alone.
class TextFile {
 public:
  /// Takes UTF-8, UTF-16 or Latin-1, with any line ends. Throws `BadInput` for binary data.
  TextFile(std::string name, std::string bytes);

  /// Reads a file or a pipe. Throws `BadInput` if it cannot, or above `kMaxFileBytes`.
  static TextFile read(const std::filesystem::path& path);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }

  /// Throws `BadInput`: "NAME:LINE: MESSAGE", for the line that holds this offset into `text()`.
  [[noreturn]] void fail_at(std::size_t offset, std::string_view message) const;

 private:
  std::string name_;
  std::string text_;
};

/// Replaces what word processors put in: special blanks, minus signs, full-width
/// forms and invisible marks.
std::string with_plain_punctuation(std::string text);

}  // namespace weft::formats
