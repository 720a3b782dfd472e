// Reads text files, however an editor or a spreadsheet saved them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "model/core/units.hpp"

namespace weft::formats {

inline constexpr Bytes kMaxFileBytes{256U << 20U};
inline constexpr std::string_view kDefaultEncoding = "UTF-8";
inline constexpr std::string_view kAllowedEncodings =
    "a name that `iconv -l` lists, such as UTF-8, UTF-16, latin1 or windows-1252";

/// Throws `BadInput` unless the C library knows an encoding of this name.
void check_encoding(std::string_view what, std::string_view name);

/// Reads a file or a pipe. Throws `BadInput` if it cannot, or above `kMaxFileBytes`.
std::string read_bytes(const std::filesystem::path& path);

/// A format that holds the names of files keeps what `with_plain_punctuation` would replace.
enum class Punctuation : std::uint8_t { kPlain, kKept };

/// A file's content as UTF-8, in which every line ends in '\n' alone.
class TextFile {
 public:
  /// Takes any line ends. Throws `BadInput` for bytes that are not text in the encoding.
  TextFile(std::string name, std::string bytes, Punctuation punctuation = Punctuation::kPlain,
           std::string_view encoding = kDefaultEncoding);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view text() const { return text_; }

  /// "NAME:LINE: MESSAGE", for the line that holds this offset into `text()`.
  [[nodiscard]] std::string at(std::size_t offset, std::string_view message) const;
  /// Throws that as `BadInput`.
  [[noreturn]] void fail_at(std::size_t offset, std::string_view message) const;
  /// The same, for the line on which this part of `text()` starts.
  [[noreturn]] void fail_at(std::string_view part, std::string_view message) const {
    fail_at(offset_of(part), message);
  }

  [[nodiscard]] std::size_t offset_of(std::string_view part) const {
    return part.data() - text_.data();
  }

 private:
  std::string name_;
  std::string text_;
};

/// Replaces what word processors put in: special blanks, minus signs, full-width
/// forms and invisible marks.
std::string with_plain_punctuation(std::string text);

}  // namespace weft::formats
