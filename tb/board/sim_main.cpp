// weft-board-sim: the board's top under Verilator, with its UART's pins joined to a
// pseudo-terminal.

#include <CLI/CLI.hpp>
#include <deque>
#include <memory>
#include <optional>

#include "Vboard.h"
#include "tb/board/faults.hpp"
#include "tb/board/terminal.hpp"

namespace weft::board {
namespace {

/// The least that the UART takes. A pseudo-terminal has no speed of its own.
constexpr unsigned kBitCycles = 4;
constexpr unsigned kBitsInAFrame = 10;

class SimulatedBoard {
 public:
  explicit SimulatedBoard(const Fault* fault) {
    context_.threads(1);
    // A real board goes on whatever it is sent.
    context_.assertOn(false);
    context_.randReset(2);
    context_.randSeed(1);
    top_ = std::make_unique<Vboard>(&context_);
    if (fault != nullptr) {
      stuck_.emplace(context_, *fault);
    }
    top_->bit_cycles_i = kBitCycles;
    top_->rx_i = 1;
    for (const bool awake : {false, true}) {
      top_->awake_i = awake;
      for (unsigned cycle = 0; cycle < kBitCycles * kBitsInAFrame; ++cycle) {
        tick();
      }
    }
  }

  [[nodiscard]] bool is_busy() const { return top_->busy_o != 0; }

  /// The time of one byte, in which it may be given one.
  void pass_frame(std::optional<std::uint8_t> given, std::vector<std::uint8_t>& sent) {
    const unsigned frame = given ? 0x200U | *given << 1U : 0x3ffU;
    for (unsigned cycle = 0; cycle < kBitCycles * kBitsInAFrame; ++cycle) {
      top_->rx_i = frame >> cycle / kBitCycles & 1U;
      tick();
      listen(sent);
    }
  }

 private:
  void tick() {
    top_->clk_i = 0;
    top_->eval();
    top_->clk_i = 1;
    top_->eval();
    if (stuck_) {
      stuck_->hold();
    }
  }

  /// Samples each bit in its middle.
  void listen(std::vector<std::uint8_t>& sent) {
    if (heard_cycles_ == 0 && top_->tx_o != 0) {
      return;
    }
    if (heard_cycles_++ % kBitCycles == kBitCycles / 2) {
      heard_ = heard_ >> 1U | unsigned{top_->tx_o} << 8U;
      if (heard_cycles_ / kBitCycles == kBitsInAFrame - 1) {
        sent.push_back(static_cast<std::uint8_t>(heard_));
        heard_cycles_ = 0;
      }
    }
  }

  VerilatedContext context_;
  std::unique_ptr<Vboard> top_;
  std::optional<StuckBit> stuck_;
  unsigned heard_cycles_ = 0;
  unsigned heard_ = 0;
};

/// It sleeps while the board has nothing to do.
void serve(Terminal& terminal, SimulatedBoard& board) {
  constexpr unsigned kFramesInATurn = 64;
  std::deque<std::uint8_t> given;
  std::vector<std::uint8_t> sent;
  bool busy = false;
  while (terminal.exchange(sent, given, busy)) {
    busy = true;
    for (unsigned frame = 0; busy && frame < kFramesInATurn; ++frame) {
      const bool gives = !given.empty();
      board.pass_frame(gives ? std::optional(given.front()) : std::nullopt, sent);
      if (gives) {
        given.pop_front();
      }
      busy = gives || board.is_busy();
    }
  }
}

int run(int count, char** arguments) {
  CLI::App app("Simulates Weft's board behind a pseudo-terminal, until it is interrupted.",
               "weft-board-sim");
  std::string link;
  std::string faulty;
  app.add_option("--link", link, "Becomes a link to the terminal. Give it to --device.")
      ->type_name("PATH")
      ->required();
  app.add_option("--fault", faulty, "Holds one bit in this block at 0, to see a check fail.")
      ->type_name("BLOCK")
      ->check(CLI::IsMember(faults()));
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  SimulatedBoard board(faulty.empty() ? nullptr : &faults().at(faulty));
  Terminal terminal(link);
  serve(terminal, board);
  return 0;
}

}  // namespace
}  // namespace weft::board

int main(int count, char** arguments) {
  try {
    return weft::board::run(count, arguments);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "weft-board-sim: %s\n", error.what());
    return 2;
  }
}
