// Gives your Verilated design and Weft's golden model the same inputs, and compares their outputs
// in every cycle. Weft's driver programs both at once.
#include <cstdint>
#include <iostream>
#include <random>
#include <stdexcept>
#include <string>

#include "Vmy_limiter.h"
#include "model/nic/model.hpp"
#include "sw/driver/nic_driver.hpp"

namespace {

namespace driver = weft::driver;
namespace nic = weft::nic;

constexpr nic::Config kSizes{.flows = 4, .jobs = 1, .protocols = 1};
constexpr nic::Clock kClock{.period = weft::Picoseconds(4000)};
constexpr unsigned kTrafficCycles = 100'000;

class Testbench final : public weft::RegisterBus {
 public:
  Testbench() {
    design_.rst_i = 1;
    clock();
    design_.rst_i = 0;
    in_.registers.bready = in_.registers.rready = true;
  }

  std::uint32_t read(std::uint32_t offset) override {
    in_.registers.araddr = address_ = offset;
    in_.registers.arvalid = true;
    nic::Outputs out;
    while (!(out = step()).registers.rvalid) {
    }
    return out.registers.rdata;
  }

  void write(std::uint32_t offset, std::uint32_t value) override {
    in_.registers.awaddr = address_ = offset;
    in_.registers.wdata = value;
    in_.registers.awvalid = in_.registers.wvalid = true;
    while (!step().registers.bvalid) {
    }
  }

  /// Random doorbells, and a line that stalls at random.
  void run_traffic() {
    std::mt19937 random(1);
    for (unsigned cycle = 0; cycle < kTrafficCycles; ++cycle) {
      if (!in_.doorbell_valid && random() % 200 == 0) {
        in_.doorbell = {.bytes = static_cast<std::uint32_t>(1 + random() % 4000),
                        .flow = static_cast<std::uint16_t>(random() % kSizes.flows)};
        in_.doorbell_valid = true;
      }
      in_.grant_ready = random() % 4 != 0;
      step();
    }
  }

 private:
  nic::Outputs step() {
    const nic::Outputs out = model_->outputs();
    compare(out);
    drive_design();
    clock();
    model_->inputs() = in_;
    model_->step(now_);
    now_ += weft::Cycles(1);

    in_.doorbell_valid &= !out.doorbell_ready;
    in_.registers.awvalid &= !out.registers.awready;
    in_.registers.wvalid &= !out.registers.wready;
    in_.registers.arvalid &= !out.registers.arready;
    return out;
  }

  /// A payload has meaning only while it is valid.
  void compare(const nic::Outputs& out) const {
    expect("doorbell_ready_o", design_.doorbell_ready_o, out.doorbell_ready);
    expect("grant_valid_o", design_.grant_valid_o, out.grant_valid);
    expect("written_o", design_.written_o, out.registers.bvalid);
    expect("read_valid_o", design_.read_valid_o, out.registers.rvalid);
    if (out.grant_valid) {
      expect("grant_flow_o", design_.grant_flow_o, out.grant.flow);
      expect("grant_bytes_o", design_.grant_bytes_o, out.grant.bytes);
    }
    if (out.registers.rvalid) {
      expect("read_data_o", design_.read_data_o, out.registers.rdata);
    }
  }

  void expect(const std::string& port, std::uint32_t design, std::uint32_t model) const {
    if (design != model) {
      throw std::runtime_error("in cycle " + std::to_string(now_.value()) + ", " + port + " is " +
                               std::to_string(design) + "; the model says " +
                               std::to_string(model));
    }
  }

  void drive_design() {
    design_.doorbell_valid_i = in_.doorbell_valid;
    design_.doorbell_flow_i = in_.doorbell.flow;
    design_.doorbell_bytes_i = in_.doorbell.bytes;
    design_.grant_ready_i = in_.grant_ready;
    design_.write_i = in_.registers.awvalid;
    design_.read_i = in_.registers.arvalid;
    design_.address_i = static_cast<std::uint16_t>(address_);
    design_.write_data_i = in_.registers.wdata;
  }

  void clock() {
    for (const int level : {0, 1}) {
      design_.clk_i = level != 0;
      design_.eval();
    }
  }

  Vmy_limiter design_;
  std::unique_ptr<nic::Port> model_ = nic::make_model(kSizes, kClock);
  nic::Inputs in_;
  std::uint32_t address_ = 0;
  weft::Cycle now_;
};

}  // namespace

int main() {
  try {
    Testbench bench;
    driver::NicDriver block(bench);
    for (std::uint16_t flow = 0; flow < kSizes.flows; ++flow) {
      block.open_flow(driver::FlowId{flow}, {.limit = {.rate = driver::kGigabit * (flow + 1)}});
    }
    bench.run_traffic();
    const std::uint64_t grants = block.capture_counters().grants;
    std::cout << "The design and the model agree, over " << grants << " grants.\n";
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
