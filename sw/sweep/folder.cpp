#include "sw/sweep/folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <random>
#include <ranges>
#include <sstream>

#include "model/core/errors.hpp"
#include "sw/formats/entries.hpp"
#include "sw/formats/inputs.hpp"
#include "sw/formats/names.hpp"
#include "sw/report/json_document.hpp"

namespace weft::sweep {
namespace {

namespace fs = std::filesystem;
namespace js = boost::json;

constexpr std::string_view kManifest = "sweep.json";
constexpr std::string_view kDraft = ".part";

fs::path result_of(Point point) { return fmt::format("points/{}.json", point); }
fs::path error_of(Point point) { return fmt::format("points/{}.error", point); }

std::string contents(const fs::path& path) {
  std::ostringstream text;
  if (!(text << std::ifstream(path, std::ios::binary).rdbuf())) {
    throw BadInput(
        fmt::format("{}: cannot read the file; remove it to run its point again", path.string()));
  }
  return std::move(text).str();
}

/// Of a file, or of the files in a folder.
std::uint32_t checksum(const fs::path& input) {
  std::error_code unreadable;
  std::vector<fs::path> files{input};
  files.insert(files.end(), fs::directory_iterator(input, unreadable), {});
  std::ranges::sort(files);
  std::uint32_t sum = 0;
  std::string block(1U << 16U, '\0');
  for (const fs::path& path : files) {
    std::ifstream file(fs::is_regular_file(path, unreadable) ? path : "", std::ios::binary);
    while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
      sum = formats::checksum(std::string_view(block).substr(0, file.gcount()), sum);
    }
  }
  return sum;
}

std::string manifest_of(const Identity& identity) {
  js::array keys;
  js::object values;
  for (const Varied& varied : identity.grid.varied()) {
    keys.emplace_back(report::as_utf8(varied.key));
    js::array& own = values[report::as_utf8(varied.key)].emplace_array();
    for (const std::string& value : varied.values) {
      own.emplace_back(report::as_utf8(value));
    }
  }
  js::object inputs;
  for (const std::string& file : identity.input_files) {
    inputs[report::as_utf8(file)] = checksum(file);
  }
  return report::pretty(
      js::object{{"format", kFolderFormat},
                 {"engine", identity.engine},
                 {"keys", keys},
                 {"vary", values},
                 {"crc32", inputs},
                 {"given", js::array(identity.given.begin(), identity.given.end())},
                 {"settings", report::settings_object(identity.settings)}});
}

bool is_a_default(std::string_view key, const Identity& identity) {
  constexpr std::string_view kSetting = "settings.";
  return key.starts_with(kSetting) && key != "settings.command" &&
         std::ranges::count(identity.given, key.substr(kSetting.size())) == 0;
}

[[noreturn]] void refuse_folder(const fs::path& path, std::string_view reason) {
  throw BadInput(fmt::format("{}: cannot write: {}", path.string(), reason));
}

/// Fails with `EEXIST` if the name is taken. NFS has only the second way, and FAT only the first.
int name_if_free(const char* draft, const char* name) {
  const int status = renameat2(AT_FDCWD, draft, AT_FDCWD, name, RENAME_NOREPLACE);
  return status != 0 && errno != EEXIST ? link(draft, name) : status;
}

}  // namespace

Folder::Folder(fs::path path, const Identity& identity) : path_(std::move(path)) {
  std::error_code error;
  fs::create_directories(path_, error);
  // Looked at first: whoever else fills the folder writes the manifest before anything but drafts.
  const bool is_used = std::ranges::any_of(
      fs::directory_iterator(path_, error),
      [](const fs::directory_entry& entry) { return entry.path().extension() != kDraft; });
  if (error) {
    refuse_folder(path_, error.message());
  }
  const std::string manifest = manifest_of(identity);
  if (!fs::exists(path_ / kManifest)) {
    if (is_used) {
      formats::refuse("--out", path_.string(), "a new or empty folder, or that of the same sweep");
    }
    // Of sweeps that start together, the first to get here owns the folder.
    write(
        kManifest, [&](std::ostream& file) { file << manifest; }, Existing::kKept);
  }
  check_same(manifest, identity);
  fs::create_directory(path_ / "points", error);
}

/// A setting that the folder lacks and the user did not give is no difference: a release added it.
/// Nor is a default that a release changed, unless old and new points would then stand together.
void Folder::check_same(const std::string& manifest, const Identity& identity) const {
  using formats::Entry;
  const fs::path path = path_ / kManifest;
  const auto entries_of = [&](std::string text) {
    return formats::read_json({path.string(), std::move(text), formats::Punctuation::kKept}, {});
  };
  const std::vector<Entry> stored = entries_of(formats::read_bytes(path));
  const std::vector<Entry> wanted = entries_of(manifest);
  if (std::ranges::count(stored, "format", &Entry::key) == 0) {
    throw BadInput(fmt::format("{}: format is missing", path.string()));
  }
  for (const Entry& old : stored) {
    const auto now = std::ranges::find(wanted, old.key, &Entry::key);
    if (old.kind != Entry::Kind::kEmptyTable && (now == wanted.end() || now->text != old.text) &&
        !(is_a_default(old.key, identity) && is_finished(identity.grid))) {
      constexpr std::string_view kInput = "crc32.";
      const std::string difference =
          old.key.starts_with(kInput) && now != wanted.end()
              ? fmt::format("input {} has changed", old.key.substr(kInput.size()))
              : fmt::format("{} is {} and not {}", formats::shown(old.key),
                            formats::shown(old.text),
                            formats::shown(now == wanted.end() ? "" : now->text));
      throw BadInput(fmt::format(
          "{}:{}: the folder holds another sweep, whose {}; remove it, or choose another --out",
          path.string(), old.line, difference));
    }
  }
}

bool Folder::is_done(Point point) const { return fs::exists(path_ / result_of(point)); }

bool Folder::is_finished(const Grid& grid) const {
  return std::ranges::all_of(std::views::iota(Point{0}, grid.size()),
                             [&](Point point) { return is_done(point); });
}

bool Folder::has_failed(Point point) const {
  return !is_done(point) && fs::exists(path_ / error_of(point));
}

Outcome Folder::read(Point point) const {
  const bool failed = !is_done(point);
  return {failed, contents(path_ / (failed ? error_of(point) : result_of(point)))};
}

void Folder::record(Point point, const Outcome& outcome) const {
  write(outcome.failed ? error_of(point) : result_of(point),
        [&](std::ostream& file) { file << outcome.text; });
  if (std::error_code absent; !outcome.failed) {
    fs::remove(path_ / error_of(point), absent);
  }
}

void Folder::write(const fs::path& name, const std::function<void(std::ostream&)>& fill,
                   Existing existing) const {
  const fs::path path = path_ / name;
  // Processes on two machines may have the same number.
  const fs::path draft = fmt::format("{}.{:x}{}", path.string(), std::random_device()(), kDraft);
  std::error_code error;
  try {
    std::ofstream file(draft, std::ios::binary);
    fill(file);
    file.close();
    const int written = file ? open(draft.c_str(), O_WRONLY | O_CLOEXEC) : -1;
    const bool is_safe = written >= 0 && fsync(written) == 0;
    error.assign(is_safe ? 0 : errno, std::generic_category());
    if (written >= 0) {
      close(written);
    }
    if (is_safe && existing == Existing::kReplaced) {
      fs::rename(draft, path, error);
    } else if (is_safe) {
      const bool is_there = name_if_free(draft.c_str(), path.c_str()) == 0 || errno == EEXIST;
      error.assign(is_there ? 0 : errno, std::generic_category());
      unlink(draft.c_str());
    }
    if (!is_safe || error) {
      refuse_folder(path, error.message());
    }
  } catch (...) {
    fs::remove(draft, error);
    throw;
  }
}

}  // namespace weft::sweep
