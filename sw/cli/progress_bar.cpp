#include "sw/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>

namespace weft::cli {
namespace {

constexpr std::size_t kWidth = 40;
constexpr std::chrono::milliseconds kInterval{100};

std::string rounded_up(double seconds) {
  if (seconds <= 90) {
    return fmt::format("{:.0f} s", std::ceil(seconds));
  }
  return seconds <= 5400 ? fmt::format("{:.0f} min", std::ceil(seconds / 60))
                         : fmt::format("{:.3g} h", std::ceil(seconds / 360) / 10);
}

}  // namespace

std::string progress_text(double share, std::chrono::duration<double> elapsed) {
  share = std::clamp(share, 0.0, 1.0);
  const auto percent = static_cast<std::size_t>(share * 100);
  std::string text =
      fmt::format("[{:<{}}] {:3}%", std::string(percent * kWidth / 100, '#'), kWidth, percent);
  if (share > 0 && elapsed.count() >= 1) {
    text += fmt::format(", about {} left", rounded_up(elapsed.count() * (1 - share) / share));
  }
  return text;
}

ProgressBar::ProgressBar() : visible_(existing++ == 0 && isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  --existing;
  erase();
}

void ProgressBar::erase() {
  if (drawn_ > 0) {
    std::cerr << '\r' << std::string(std::exchange(drawn_, 0), ' ') << '\r';
  }
}

void ProgressBar::show(double share) {
  if (!visible_) {
    return;
  }
  const Clock::time_point now = Clock::now();
  if (share < std::exchange(share_, share)) {
    stage_began_ = now;
  }
  if (now >= next_draw_) {
    next_draw_ = now + kInterval;
    const std::string text = progress_text(share, now - stage_began_);
    drawn_ = std::max(drawn_, text.size());
    std::cerr << fmt::format("\r{:<{}}", text, drawn_);
  }
}

}  // namespace weft::cli
