// One Verilated block with its clock, its reset and its waveform file.
#pragma once

#include <fmt/format.h>
#include <verilated.h>
#include <verilated_fst_c.h>

#include <cstdint>
#include <fstream>
#include <memory>

#include "model/core/errors.hpp"
#include "model/core/units.hpp"
#include "tb/rtl_options.hpp"
#include "tb/variant.hpp"

namespace weft::tb {

/// `Top` is a class that Verilator made from a module with `clk_i` and `rst_i`.
template <typename Top>
class VerilatedTop {
 public:
  /// Every register, RAM and input starts at a random value, and reset lasts one cycle.
  explicit VerilatedTop(const RtlOptions& options) : period_(options.period) {
    context_.threads(1);
    context_.randReset(variant::measures_coverage() ? 0 : 2);
    // Verilator takes a positive int, and reads 0 as "any seed".
    context_.randSeed(static_cast<int>(options.seed % INT32_MAX) + 1);
    context_.fatalOnError(false);
    context_.traceEverOn(!options.waves.empty());
    top_ = std::make_unique<Top>(&context_, "weft");
    variant::choose_mutant(*top_);

    top_->clk_i = 0;
    top_->rst_i = 1;
    top_->eval();
    top_->clk_i = 1;
    top_->eval();
    top_->rst_i = 0;
    variant::start_coverage(context_);
    if (!options.waves.empty()) {
      record(options.waves);
    }
  }

  VerilatedTop(const VerilatedTop&) = delete;
  VerilatedTop& operator=(const VerilatedTop&) = delete;

  ~VerilatedTop() {
    Verilated::threadContextp(&context_);
    top_->final();
    variant::save_coverage(context_);
  }

  [[nodiscard]] Top* operator->() { return top_.get(); }

  /// Gives the rising edge that ends cycle `now`. In the waves, the inputs of a cycle change at
  /// its falling edge.
  void tick(Cycle now) {
    Verilated::threadContextp(&context_);
    const std::uint64_t edge = (now.value() + 1) * period_.value();
    settle(false, edge - period_.value() / 2);
    settle(true, edge);
    if (context_.gotError()) {
      throw CheckFailed(fmt::format("an assertion in the RTL failed in cycle {}", now.value()));
    }
  }

 private:
  void record(const std::filesystem::path& file) {
    // Verilator crashes on a file that it cannot create.
    if (!std::ofstream(file)) {
      throw BadInput(fmt::format("{}: cannot be written", file.string()));
    }
    waves_ = std::make_unique<VerilatedFstC>();
    top_->trace(waves_.get(), 0);
    write_waves([&] { waves_->open(file.c_str()); });
    settle(true, 0);
  }

  void settle(bool clock, std::uint64_t picoseconds) {
    top_->clk_i = clock;
    context_.time(picoseconds);
    top_->eval();
    if (waves_) {
      write_waves([&] { waves_->dump(picoseconds); });
    }
  }

  Picoseconds period_;
  VerilatedContext context_;
  std::unique_ptr<Top> top_;
  std::unique_ptr<VerilatedFstC> waves_;
};

}  // namespace weft::tb
