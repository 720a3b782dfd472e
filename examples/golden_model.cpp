// A testbench around the golden model, from the stable headers alone. It programs the block through
// the driver, and translates one address cold and then warm.
#include <cstdint>
#include <deque>
#include <exception>
#include <iostream>
#include <map>
#include <memory>

#include "model/mmu/model.hpp"
#include "sw/driver/mmu_driver.hpp"
#include "sw/driver/page_table.hpp"

namespace {

using weft::Cycle;
using weft::Cycles;
using weft::NetworkAddress;
using weft::SystemAddress;
namespace mmu = weft::mmu;
namespace driver = weft::driver;

/// The block's surroundings: a host on its register port, and a memory on its table port.
class Testbench final : public weft::RegisterBus, public driver::TableMemory {
 public:
  explicit Testbench(const mmu::Config& config) : block_(mmu::make_model(config)) {
    in_.response_ready = ~mmu::StationMask{0};
    in_.table_read_ready = true;
    in_.registers.bready = true;
    in_.registers.rready = true;
  }

  [[nodiscard]] std::uint64_t read_word(SystemAddress address) const override {
    return words_.contains(address) ? words_.at(address) : 0;
  }
  void write_word(SystemAddress address, std::uint64_t value) override { words_[address] = value; }

  std::uint32_t read(std::uint32_t offset) override {
    in_.registers.araddr = offset;
    in_.registers.arvalid = true;
    return run_until([](const mmu::Outputs& out) { return out.registers.rvalid; }).registers.rdata;
  }

  void write(std::uint32_t offset, std::uint32_t value) override {
    in_.registers.awaddr = offset;
    in_.registers.wdata = value;
    in_.registers.awvalid = true;
    in_.registers.wvalid = true;
    run_until([](const mmu::Outputs& out) { return out.registers.bvalid; });
  }

  void translate(const mmu::Request& request) {
    const Cycle start = now_;
    in_.request[0] = request;
    in_.request_valid = 1;
    const mmu::Response response =
        run_until([](const mmu::Outputs& out) { return out.response_valid != 0; }).response[0];
    std::cout << std::hex << std::showbase << request.address.value() << " -> "
              << response.address.value() << std::dec << " in " << (now_ - start).value() - 1
              << " cycles\n";
  }

 private:
  /// Simulates cycles up to and including the first whose outputs satisfy `done`, and returns
  /// those.
  mmu::Outputs run_until(bool (*done)(const mmu::Outputs&)) {
    mmu::Outputs out;
    do {
      out = block_->outputs();  // Compare these with your design's outputs,
      block_->inputs() = in_;   // and give your design these inputs.
      block_->step(now_);
      now_ += Cycles(1);
      take_transfers(out);
    } while (!done(out));
    return out;
  }

  void take_transfers(const mmu::Outputs& out) {
    in_.request_valid &= ~out.request_ready;
    in_.registers.awvalid &= !out.registers.awready;
    in_.registers.wvalid &= !out.registers.wready;
    in_.registers.arvalid &= !out.registers.arready;
    if (in_.table_reply_valid && out.table_reply_ready) {
      beats_.pop_front();
    }
    if (out.table_read_valid) {
      const mmu::TableRead& read = out.table_read;
      for (unsigned beat = 0; beat < read.beats; ++beat) {
        beats_.push_back({.data = read_word(read.beat_address(beat)),
                          .id = read.id,
                          .last = beat + 1 == read.beats});
      }
    }
    in_.table_reply_valid = !beats_.empty();
    if (in_.table_reply_valid) {
      in_.table_reply = beats_.front();
    }
  }

  std::unique_ptr<mmu::Port> block_;
  mmu::Inputs in_;
  Cycle now_;
  std::map<SystemAddress, std::uint64_t> words_;
  std::deque<mmu::TableReply> beats_;
};

void run() {
  Testbench bench(mmu::named_config("fpga"));

  driver::PageTable table(bench, mmu::TableMode::kSv57x4, SystemAddress(0x1'0000),
                          weft::Bytes(0x1'0000));
  table.map(NetworkAddress(0x20'0000), SystemAddress(0x8000'0000), mmu::PageSize::k2MiB);

  driver::MmuDriver block(bench);
  block.set_context(driver::ContextId{0}, {table.root(), table.mode(), mmu::PageSize::k2MiB});
  block.map_source(driver::SourceId{5}, driver::ContextId{0});

  bench.translate({.address = NetworkAddress(0x20'1234), .source = 5});
  bench.translate({.address = NetworkAddress(0x3f'ff00), .source = 5});
}

}  // namespace

int main() {
  try {
    run();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
