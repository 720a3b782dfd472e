#include "tb/board/terminal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <pty.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>
#include <utility>

#include "model/core/errors.hpp"

namespace weft::board {

namespace fs = std::filesystem;

Terminal::Terminal(fs::path link) : link_(std::move(link)) {
  // Before the terminal is made, which may take the number that a stale link has.
  std::error_code error;
  if (fs::is_symlink(link_, error) && !fs::exists(link_, error)) {
    fs::remove(link_, error);
  }

  sigset_t endings;
  sigemptyset(&endings);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    sigaddset(&endings, signal);
  }
  sigprocmask(SIG_BLOCK, &endings, nullptr);
  signals_ = signalfd(-1, &endings, SFD_CLOEXEC);

  termios raw{};
  cfmakeraw(&raw);
  if (openpty(&far_, &near_, nullptr, &raw, nullptr) != 0) {
    throw std::system_error(errno, std::generic_category(), "no pseudo-terminal");
  }
  fcntl(far_, F_SETFL, O_NONBLOCK);
  fcntl(far_, F_SETFD, FD_CLOEXEC);
  fs::create_symlink(ptsname(far_), link_, error);
  if (error) {
    throw BadInput(fmt::format("{}: {}; allowed: a new name", link_.string(), error.message()));
  }
}

Terminal::~Terminal() {
  std::error_code ignored;
  fs::remove(link_, ignored);
  for (const int descriptor : {far_, near_, signals_}) {
    close(descriptor);
  }
}

bool Terminal::exchange(std::vector<std::uint8_t>& sent, std::deque<std::uint8_t>& given,
                        bool hurried) {
  const short wanted = sent.empty() ? POLLIN : POLLIN | POLLOUT;
  std::array<pollfd, 2> events{{{far_, wanted, 0}, {signals_, POLLIN, 0}}};
  poll(events.data(), events.size(), hurried ? 0 : -1);
  if ((events[0].revents & POLLOUT) != 0) {
    sent.erase(sent.begin(), sent.begin() + std::max(0L, write(far_, sent.data(), sent.size())));
  }
  if ((events[0].revents & POLLIN) != 0) {
    std::array<std::uint8_t, 4096> bytes{};
    const long count = std::max(0L, read(far_, bytes.data(), bytes.size()));
    given.insert(given.end(), bytes.begin(), bytes.begin() + count);
  }
  return events[1].revents == 0;
}

}  // namespace weft::board
