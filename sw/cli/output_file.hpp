// An output file that appears whole or not at all.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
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

  /// Throws `BadInput`, with the reason that `errno` gives.
  [[noreturn]] void fail(int error) const;

  /// Gives the draft its name, unless nothing was written to it.
  void keep();

 private:
  std::filesystem::path path_;
  std::filesystem::path draft_;
  /// The FST writer keeps its signal names here until it closes.
  std::filesystem::path companion_;
};

/// A file that a run is to write.
struct Output {
  std::string what;  ///< The flag or the setting that names it.
  std::filesystem::path path;
};

/// Whether two names lead to one file, which need not exist yet. An empty name leads to none.
bool is_same_place(const std::filesystem::path& path, const std::filesystem::path& other);

/// Throws `BadInput` if one of the outputs would replace this input.
void check_not_written(std::span<const Output> outputs, const std::filesystem::path& input);

/// Before a run: throws `BadInput` unless each can be written, and is neither another nor an input.
void check_outputs(std::span<const Output> outputs, std::span<const std::string> inputs);

/// Writes the whole text, or throws `BadInput` and leaves no file.
void save(const std::filesystem::path& path, std::string_view text);

/// The same for a new folder of so many files. `file` gives each one's name and content.
void save_folder(const std::filesystem::path& path, std::size_t files,
                 const std::function<std::pair<std::string, std::string>(std::size_t)>& file);

}  // namespace weft::cli
