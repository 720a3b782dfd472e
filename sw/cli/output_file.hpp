// An output file that appears whole or not at all.
#pragma once

#include <filesystem>
#include <string_view>

namespace weft::cli {

/// Write to `draft()`, then call `keep`. Otherwise the draft is removed, also if the process is
/// interrupted, and a file that had the name before is untouched. One exists at a time.
class OutputFile {
 public:
  /// Throws `BadInput` if the file could not be written.
  explicit OutputFile(const std::filesystem::path& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::filesystem::path& draft() const { return draft_; }

  /// Gives the draft its name, unless nothing was written to it.
  void keep();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
  /// The FST writer keeps its signal names here until it closes.
  std::filesystem::path companion_;
};

/// Whether two names lead to one file, which need not exist yet. An empty name leads to none.
bool is_same_place(const std::filesystem::path& path, const std::filesystem::path& other);

/// Writes the whole text, or throws `BadInput` and leaves no file.
void save(const std::filesystem::path& path, std::string_view text);

}  // namespace weft::cli
