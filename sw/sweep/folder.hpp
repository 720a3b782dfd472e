// A sweep's folder. Any number of processes may fill it at once, and any may be killed.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <optional>
#include <span>
#include <string>

#include "sw/report/values.hpp"
#include "sw/sweep/workers.hpp"

namespace weft::sweep {

inline constexpr unsigned kFolderFormat = 1;

/// What makes two sweeps the same, so that one may go on with the other's points.
struct Identity {
  const Grid& grid;
  std::string_view engine;
  std::span<const report::UsedSetting> settings;
  std::span<const std::string> given;        ///< The names of those that the user set.
  std::span<const std::string> input_files;  ///< Their contents count.
};

/// Everything throws `BadInput` if the folder cannot be read or written.
class Folder {
 public:
  /// Makes it, or checks that it is empty or holds the same sweep.
  Folder(std::filesystem::path path, const Identity& identity);

  [[nodiscard]] bool is_done(Point point) const;
  [[nodiscard]] bool has_failed(Point point) const;
  /// The point is done or has failed.
  [[nodiscard]] Outcome read(Point point) const;
  void record(Point point, const Outcome& outcome) const;

  enum class Existing : std::uint8_t { kReplaced, kKept };

  /// The file appears whole, and is on the disk when this returns.
  void write(const std::filesystem::path& name, const std::function<void(std::ostream&)>& fill,
             Existing existing = Existing::kReplaced) const;

 private:
  void check_same(const std::string& manifest, const Identity& identity) const;
  [[nodiscard]] bool is_finished(const Grid& grid) const;

  std::filesystem::path path_;
};

}  // namespace weft::sweep
