#include "sw/cli/output_file.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <system_error>

#include "model/core/errors.hpp"
#include "sw/formats/names.hpp"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): a handler has no arguments.
std::array<std::atomic<const char*>, 2> unfinished{};

void remove_unfinished() {
  for (std::atomic<const char*>& file : unfinished) {
    if (const char* name = file.exchange(nullptr)) {
      unlink(name);
    }
  }
}

extern "C" void remove_unfinished_and_stop(int signal) {
  remove_unfinished();
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

/// On a full disk Verilator's old FST writer touches mapped pages that do not exist, and its new
/// one aborts.
extern "C" void remove_unfinished_and_fail(int signal) {
  if (signal == SIGABRT && errno != ENOSPC && errno != EDQUOT && errno != EFBIG) {
    remove_unfinished_and_stop(signal);
    return;
  }
  remove_unfinished();
  constexpr std::string_view kMessage = "weft: cannot write the waves: there is no space left\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, kMessage.data(), kMessage.size());
  _exit(2);
}

void on_writers_crash(void (*handler)(int)) {
  for (const int signal : {SIGBUS, SIGABRT}) {
    static_cast<void>(std::signal(signal, handler));
  }
}

[[noreturn]] void refuse_output(const fs::path& path, std::string_view reason) {
  throw BadInput(fmt::format("{}: cannot write the file: {}", path.string(), reason));
}

}  // namespace

OutputFile::OutputFile(const fs::path& path) {
  std::error_code error;
  path_ = fs::weakly_canonical(path, error);  // A link keeps pointing at the file.
  if (error) {
    refuse_output(path, error.message());
  }
  if (fs::exists(path_) && !fs::is_regular_file(path_)) {
    refuse_output(path, "something that is not a file has that name");
  }
  draft_ = fmt::format("{}.{}.part", path_.string(), getpid());
  companion_ = draft_.string() + ".hier";
  if (!std::ofstream(draft_)) {
    refuse_output(path, std::generic_category().message(errno));
  }
  unfinished[0] = draft_.c_str();
  unfinished[1] = companion_.c_str();
  on_writers_crash(remove_unfinished_and_fail);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, remove_unfinished_and_stop) == SIG_IGN) {  // As under nohup.
      static_cast<void>(std::signal(signal, SIG_IGN));
    }
  }
}

OutputFile::~OutputFile() {
  remove_unfinished();
  on_writers_crash(SIG_DFL);
}

void OutputFile::fail(int error) const {
  refuse_output(path_, std::generic_category().message(error));
}

void OutputFile::keep() {
  std::error_code error;
  if (fs::file_size(draft_, error) > 0) {
    fs::rename(draft_, path_, error);
  }
  if (error) {
    refuse_output(path_, error.message());
  }
}

bool is_same_place(const fs::path& path, const fs::path& other) {
  std::error_code absent;
  const auto place_of = [&](const fs::path& name) {
    return fs::weakly_canonical(fs::absolute(name, absent), absent);
  };
  return fs::equivalent(path, other, absent) ||
         (!other.empty() && !place_of(other).empty() && place_of(path) == place_of(other));
}

void check_not_written(std::span<const Output> outputs, const fs::path& input) {
  for (const auto& [what, path] : outputs) {
    if (is_same_place(path, input)) {
      formats::refuse(what, path.string(), "a file other than the input");
    }
  }
}

void check_outputs(std::span<const Output> outputs, std::span<const std::string> inputs) {
  for (const std::string& input : inputs) {
    check_not_written(outputs, input);
  }
  for (const Output& output : outputs) {
    for (const Output& earlier : std::span(outputs.data(), &output)) {
      if (is_same_place(output.path, earlier.path)) {
        formats::refuse(output.what, output.path.string(),
                        "a file other than that of " + earlier.what);
      }
    }
    const OutputFile writable(output.path);
  }
}

void save(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  if (!(std::ofstream(file.draft()) << text << std::flush)) {
    refuse_output(path, std::generic_category().message(errno));
  }
  file.keep();
}

void save_folder(const std::filesystem::path& path, std::size_t files,
                 const std::function<std::pair<std::string, std::string>(std::size_t)>& file) {
  std::string draft = path.string() + ".draft-XXXXXX";
  std::error_code error;
  if (mkdtemp(draft.data()) == nullptr) {
    throw BadInput(fmt::format("{}: cannot make the folder: {}", path.string(),
                               std::generic_category().message(errno)));
  }
  try {
    const std::filesystem::path folder = std::filesystem::path(draft) / "whole";
    std::filesystem::create_directory(folder, error);
    for (std::size_t number = 0; number < files; ++number) {
      const auto [name, content] = file(number);
      save(folder / name, content);
    }
    std::filesystem::rename(folder, path, error);
    if (error) {
      throw BadInput(fmt::format("{}: cannot make the folder: {}", path.string(), error.message()));
    }
  } catch (const BadInput&) {
    std::filesystem::remove_all(draft, error);
    throw;
  }
  std::filesystem::remove(draft, error);
}

}  // namespace weft::cli
