#include "sw/sweep/workers.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

namespace weft::sweep {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::microseconds kShortestNap{200};
constexpr std::chrono::microseconds kLongestNap{20'000};
constexpr int kCouldNotStart = 127;

int checked(int status, const char* what) {
  if (status < 0) {
    throw std::system_error(errno, std::generic_category(), what);
  }
  return status;
}

/// A file in memory, which a child can fill without anyone reading meanwhile.
class Capture {
 public:
  Capture()
      : file_(checked(memfd_create("weft", MFD_CLOEXEC), "cannot capture a point's output")) {}
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { close(file_); }

  [[nodiscard]] int file() const { return file_; }

  [[nodiscard]] std::string text() const {
    std::string text(lseek(file_, 0, SEEK_END), '\0');
    for (std::size_t done = 0; done < text.size();) {
      done += checked(
          static_cast<int>(pread(file_, &text[done], text.size() - done, static_cast<off_t>(done))),
          "cannot read a point's output");
    }
    return text;
  }

 private:
  int file_;
};

std::string reason_for(int status, std::string_view errors) {
  if (WIFSIGNALED(status)) {
    return fmt::format("ended by a signal: {}", strsignal(WTERMSIG(status)));
  }
  constexpr std::string_view kPrefix = "weft: ";
  if (const std::size_t last = errors.rfind("\nweft: "); last != std::string_view::npos) {
    errors.remove_prefix(last + 1);  // Warnings come before the error.
  }
  errors.remove_prefix(errors.starts_with(kPrefix) ? kPrefix.size() : 0);
  return errors.empty() ? fmt::format("ended with status {}", WEXITSTATUS(status))
                        : std::string(errors.substr(0, errors.find('\n')));
}

class LocalWorker final : public Worker {
 public:
  explicit LocalWorker(ArgumentsOf arguments_of) : arguments_of_(std::move(arguments_of)) {}

  void start(Point point) override {
    std::vector<std::string> words = arguments_of_(point);
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    const int out = out_.emplace().file();
    const int errors = errors_.emplace().file();
    const pid_t parent = getpid();
    child_ = checked(fork(), "cannot start a point");
    if (child_ == 0) {
      if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent &&
          dup2(out, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0) {
        execv("/proc/self/exe", arguments.data());
      }
      _exit(kCouldNotStart);
    }
  }

  std::optional<Outcome> poll() override {
    int status = 0;
    if (checked(waitpid(child_, &status, WNOHANG), "cannot wait for a point") == 0) {
      return std::nullopt;
    }
    return status == 0 ? Outcome{false, out_->text()}
                       : Outcome{true, reason_for(status, errors_->text())};
  }

 private:
  ArgumentsOf arguments_of_;
  std::optional<Capture> out_;
  std::optional<Capture> errors_;
  pid_t child_ = 0;
};

}  // namespace

std::unique_ptr<Worker> make_local_worker(ArgumentsOf arguments_of) {
  return std::make_unique<LocalWorker>(std::move(arguments_of));
}

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0
             ? CPU_COUNT(&cores)
             : std::max(std::thread::hardware_concurrency(), 1U);
}

void run_points(std::span<const Point> points, const Workers& workers,
                const std::function<void(const Finished&)>& on_finished) {
  const auto seconds = [start = Clock::now()] {
    return std::chrono::duration<double>(Clock::now() - start).count();
  };
  std::vector<std::optional<Finished>> running(workers.size());
  std::size_t started = 0;
  auto nap = kShortestNap;
  for (std::size_t finished = 0; finished < points.size();) {
    for (unsigned worker = 0; worker < workers.size(); ++worker) {
      std::optional<Finished>& own = running[worker];
      if (std::optional<Outcome> outcome = own ? workers[worker]->poll() : std::nullopt) {
        own->outcome = std::move(*outcome);
        own->to_seconds = seconds();
        on_finished(*own);
        own.reset();
        ++finished;
        nap = kShortestNap;
      }
      if (!own && started < points.size()) {
        own = {.point = points[started++], .worker = worker, .from_seconds = seconds()};
        workers[worker]->start(own->point);
      }
    }
    std::this_thread::sleep_for(nap);
    nap = std::min(nap + nap / 4, kLongestNap);
  }
}

}  // namespace weft::sweep
