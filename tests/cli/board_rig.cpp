#include "tests/cli/board_rig.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <stdexcept>

#include "tb/board/terminal.hpp"

namespace weft::cli {
namespace {

constexpr const char* kBoardSim = WEFT_BIN_DIR "/weft-board-sim";

void await_link(const std::filesystem::path& link) {
  for (int tries = 0; !std::filesystem::exists(link); ++tries) {
    if (tries == 6000) {
      throw std::runtime_error(link.string() + " does not appear");
    }
    usleep(10'000);
  }
}

/// One direction of a cable.
struct Wire {
  bool flips = false;
  bool loses = false;
  std::size_t faulty = 0;
  std::size_t carried = 0;

  void carry(std::uint8_t byte, std::vector<std::uint8_t>& to) {
    const bool is_hit = carried++ == faulty;
    if (!is_hit || !loses) {
      to.push_back(is_hit && flips ? byte ^ 0x10U : byte);
    }
  }
};

void carry_bytes(board::Terminal& host, int board, Cable::Fault fault,
                 const std::atomic<bool>& ended) {
  using enum Cable::Mishap;
  Wire out{fault.mishap == kFlipsToBoard, fault.mishap == kLosesToBoard, fault.byte};
  Wire back{fault.mishap == kFlipsToHost, fault.mishap == kLosesToHost, fault.byte};
  std::vector<std::uint8_t> to_host;
  while (!ended && (fault.mishap != kIsPulled || out.carried <= fault.byte)) {
    std::deque<std::uint8_t> from_host;
    std::vector<std::uint8_t> to_board;
    host.exchange(to_host, from_host, true);
    for (const std::uint8_t byte : from_host) {
      out.carry(byte, fault.mishap == kEchoes ? to_host : to_board);
    }
    if (write(board, to_board.data(), to_board.size()) < 0) {
      return;
    }
    pollfd event{board, POLLIN, 0};
    for (std::uint8_t byte = 0;
         poll(&event, 1, to_host.empty() ? 1 : 0) > 0 && read(board, &byte, 1) == 1;) {
      back.carry(byte, to_host);
    }
  }
}

}  // namespace

bool SimulatedBoard::is_built() { return std::filesystem::exists(kBoardSim); }

SimulatedBoard::SimulatedBoard(const std::filesystem::path& link, const char* fault)
    : process_(fork()) {
  if (process_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execl(kBoardSim, kBoardSim, "--link", link.c_str(), fault == nullptr ? nullptr : "--fault",
          fault, nullptr);
    _exit(1);
  }
  await_link(link);
}

SimulatedBoard::~SimulatedBoard() {
  kill(process_, SIGTERM);
  waitpid(process_, nullptr, 0);
}

Cable::Cable(const std::filesystem::path& link, const std::filesystem::path& board, Fault fault)
    : thread_([=, this] {
        board::Terminal host(link);
        const int far = open(board.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC);
        carry_bytes(host, far, fault, ended_);
        close(far);
      }) {
  await_link(link);
}

Cable::~Cable() {
  ended_ = true;
  thread_.join();
}

}  // namespace weft::cli
