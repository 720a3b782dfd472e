// The far end of a pseudo-terminal, which a program opens as it would a serial device.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <vector>

namespace weft::board {

class Terminal {
 public:
  /// Makes `link` lead to it while it lasts. Throws `BadInput` if that would replace anything but
  /// a link that leads nowhere.
  explicit Terminal(std::filesystem::path link);
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal();

  /// Takes from `sent` what the terminal has room for, and adds to `given` what has arrived. Unless
  /// `hurried`, it first waits until it can do either. Returns false once the process is told to
  /// end.
  bool exchange(std::vector<std::uint8_t>& sent, std::deque<std::uint8_t>& given, bool hurried);

 private:
  std::filesystem::path link_;
  int far_ = -1;
  int near_ = -1;  ///< Held open, so that the terminal outlasts each program that uses it.
  int signals_ = -1;
};

}  // namespace weft::board
