#include "tb/board/selftest.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <memory>
#include <vector>

#include "model/core/axi_lite_master.hpp"
#include "model/mmu/model.hpp"
#include "model/nic/model.hpp"
#include "model/ocs/model.hpp"
#include "sw/driver/mmu_driver.hpp"
#include "sw/driver/nic_driver.hpp"
#include "sw/driver/ocs_driver.hpp"
#include "tb/board/board.hpp"
#include "tb/board/generators.hpp"

namespace weft::board {
namespace {

constexpr nic::Clock kTestClock{.period = Picoseconds(9'876), .start_ns = 0xfff0'0000};
constexpr Cycles kAccessPatience{1U << 14U};

void set_up(RegisterBus& bus, const mmu::Port& /*kind*/) {
  driver::MmuDriver mmu(bus);
  for (const std::uint16_t id : {std::uint16_t{0}, std::uint16_t{1}}) {
    mmu.set_context(driver::ContextId{id}, {kTestedRoot, mmu::TableMode::kSv39x4,
                                            mmu::kPageSizes.at(2 * std::size_t{id})});
    mmu.map_source(driver::SourceId{id}, driver::ContextId{id});
  }
}

/// The generator also names a flow that stays closed.
void set_up(RegisterBus& bus, const nic::Port& /*kind*/) {
  driver::NicDriver nic(bus);
  nic.apply({});
  nic.set_job(driver::JobId{1}, driver::mlcc_job(nic::Protocol::kDcqcn));
  for (unsigned id = 0; id < 7; ++id) {
    nic.open_flow(driver::FlowId{id},
                  {.protocol = id < 3 ? nic::Protocol::kFixed : nic::Protocol::kDcqcn,
                   .job = driver::JobId{id % 2},
                   .packet = Bytes(256 + 600 * id),
                   .overhead = Bytes(8 * std::uint64_t{id}),
                   .limit = {.rate = driver::kGigabit * (5 + 7 * id), .priority = id}});
  }
}

void set_up(RegisterBus& bus, const ocs::Port& /*kind*/) {
  driver::OcsDriver(bus).set_up({.switches = 4, .delta = ocs::Units(1500), .play = true});
}

/// A golden model with all that the board has around a block. As a `RegisterBus` it takes the
/// cycles that the board does.
template <typename Port>
class Prediction final : public RegisterBus {
 public:
  explicit Prediction(Port& model)
      : model_(model),
        bus_(model, "the model", kAccessPatience, {.wake = [] {}, .advance = [this] { step(); }}) {}

  std::uint32_t read(std::uint32_t offset) override { return bus_.read(offset); }
  void write(std::uint32_t offset, std::uint32_t value) override {
    bus_.write(offset, value);
    bus_.flush();
  }

  void generate(Cycles cycles) {
    for (const Cycle end = now_ + cycles; now_ < end;) {
      next_ = model_.inputs();
      generator_.advance(next_, model_.outputs(), random_);
      step();
      std::swap(model_.inputs(), next_);
    }
  }

  [[nodiscard]] Word signature() const { return signature_; }
  [[nodiscard]] std::uint64_t results() const { return results_; }

 private:
  void step() {
    constexpr Word kPolynomial = 0x04c11db7;
    const Shown shown = packed(model_.outputs());
    Word folded = 0;
    for (unsigned word = 0; word < shown.size(); ++word) {
      folded ^= std::rotl(shown.at(word), static_cast<int>(2 * word));
    }
    signature_ = signature_ << 1U ^ (signature_ >> 31U) * kPolynomial ^ on_the_way_[1];
    on_the_way_ = {folded, on_the_way_[0]};
    results_ += (shown[0] >> flag::kResult & 1U) != 0 && driven_by(model_.inputs()).accept ? 1 : 0;

    bus_.drive(now_);
    model_.step(now_);
    now_ += Cycles(1);
    random_.step();
  }

  Port& model_;
  AxiLiteMaster bus_;
  std::remove_reference_t<decltype(std::declval<Port>().inputs())> next_;
  Generator generator_;
  RandomBits random_;
  Cycle now_;
  std::array<Word, 2> on_the_way_{};
  Word signature_ = 0;
  std::uint64_t results_ = 0;
};

/// The board gets the accesses that the driver makes of the model, so a faulty block cannot stop
/// it.
class Mirror final : public RegisterBus {
 public:
  Mirror(RegisterBus& model, RegisterBus& board) : model_(model), board_(board) {}

  std::uint32_t read(std::uint32_t offset) override {
    board_.read(offset);
    return model_.read(offset);
  }
  void write(std::uint32_t offset, std::uint32_t value) override {
    board_.write(offset, value);
    model_.write(offset, value);
  }

 private:
  RegisterBus& model_;
  RegisterBus& board_;
};

template <typename Port>
BlockTest test(const std::string& device, Block block, const std::unique_ptr<Port>& model,
               Cycles cycles, const Progress& progress) {
  using Clock = std::chrono::steady_clock;
  Board board(device, block);
  board.reset(block == Block::kNic ? held_for(kTestClock) : Held{});
  Prediction<Port> prediction(*model);
  Mirror both(prediction, board);
  set_up(both, *model);

  board.start_generator();
  BlockTest outcome{block};
  // A simulated board is slow, so runs grow only while they are answered quickly.
  Cycles length(256);
  for (Cycles& done = outcome.cycles; done < cycles && outcome.verified();) {
    const Cycles run = std::min(length, cycles - done);
    const Clock::time_point start = Clock::now();
    outcome.signature = board.run_at_full_speed(run);
    if (Clock::now() - start < std::chrono::milliseconds(200)) {
      length = std::min(length * 2, kLongestAtFullSpeed);
    }
    prediction.generate(run);
    outcome.predicted = prediction.signature();
    done += run;
    if (progress) {
      progress(static_cast<double>(done.value()) / static_cast<double>(cycles.value()));
    }
  }
  outcome.results = prediction.results();
  return outcome;
}

}  // namespace

std::array<BlockTest, 3> self_test(const std::string& device, Cycles cycles,
                                   const Progress& progress) {
  const auto third = [&](double index) { return part_of(progress, index / 3, (index + 1) / 3); };
  return {test(device, Block::kMmu, mmu::make_model(mmu::named_config(kConfig)), cycles, third(0)),
          test(device, Block::kNic, nic::make_model(nic::named_config(kConfig), kTestClock), cycles,
               third(1)),
          test(device, Block::kOcs, ocs::make_model(ocs::named_config(kConfig)), cycles, third(2))};
}

}  // namespace weft::board
