// A simulated board, and a cable to it that can go wrong.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <thread>

namespace weft::cli {

/// Runs weft-board-sim while it lasts.
class SimulatedBoard {
 public:
  static bool is_built();

  explicit SimulatedBoard(const std::filesystem::path& link, const char* fault = nullptr);
  SimulatedBoard(const SimulatedBoard&) = delete;
  SimulatedBoard& operator=(const SimulatedBoard&) = delete;
  ~SimulatedBoard();

 private:
  pid_t process_ = 0;
};

/// A device of its own at `link`, which passes bytes to and from `board`.
class Cable {
 public:
  enum class Mishap : std::uint8_t {
    kFlipsToBoard,
    kFlipsToHost,
    kLosesToBoard,
    kLosesToHost,
    kIsPulled,
    kEchoes  ///< It sends all back, as some other bitstream might.
  };

  struct Fault {
    Mishap mishap;
    std::size_t byte;  ///< In its direction, from 0.
  };

  Cable(const std::filesystem::path& link, const std::filesystem::path& board, Fault fault);
  Cable(const Cable&) = delete;
  Cable& operator=(const Cable&) = delete;
  ~Cable();

 private:
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

}  // namespace weft::cli
