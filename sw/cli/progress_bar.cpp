#include "sw/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <string>

namespace weft::cli {
namespace {

constexpr std::size_t kWidth = 40;
constexpr std::size_t kLineWidth = kWidth + std::string_view("[] 100%").size();
constexpr std::chrono::milliseconds kInterval{100};

}  // namespace

ProgressBar::ProgressBar() : visible_(existing++ == 0 && isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
  --existing;
  if (drawn_) {
    std::cerr << '\r' << std::string(kLineWidth, ' ') << '\r';
  }
}

void ProgressBar::show(double share) {
  if (!visible_ || Clock::now() < next_draw_) {
    return;
  }
  next_draw_ = Clock::now() + kInterval;
  drawn_ = true;
  const auto percent = static_cast<std::size_t>(std::clamp(share, 0.0, 1.0) * 100);
  std::cerr << fmt::format("\r[{:<{}}] {:3}%", std::string(percent * kWidth / 100, '#'), kWidth,
                           percent);
}

}  // namespace weft::cli
