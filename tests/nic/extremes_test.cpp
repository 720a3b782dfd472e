// Values over the whole width of each register and event. Every state is read back, so lockstep
// sees a wrong bit before a later event hides it.
#include <set>

#include "model/nic/registers.hpp"
#include "tb/random/rng.hpp"
#include "tests/nic/rig.hpp"

namespace weft::nic_test {
namespace {

namespace reg = nic::reg;

class NicExtremes : public NicTest {
 protected:
  /// Returns how many different windows or rates the flow had.
  std::size_t exercise(Protocol protocol, unsigned rounds) {
    std::set<std::pair<double, BitsPerSecond>> levels;
    for (unsigned round = 0; round < rounds; ++round) {
      draw_constants();
      draw_job(round % 2);
      const unsigned packet = rng_.between(64, 9216);
      open(0, protocol, {}, packet, round % 2);
      grants().clear();
      std::uint64_t rung = 0;
      for (unsigned event = 0; event < 24; ++event) {
        const std::uint64_t sent = granted(0);
        const driver::FlowState state = flow(0);
        EXPECT_LE(state.backlog.value() + sent, rung);
        levels.emplace(state.window, state.rate);
        if (state.backlog == Bytes(0) && rng_.percent(70)) {
          const std::uint32_t bytes = packet * rng_.between(1, 16);
          ring(0, bytes);
          rung += bytes;
        } else {
          jump(rng_.percent(30) ? any_width(34) : any_width(20));
          give_feedback(protocol, packet);
        }
        settle();
      }
      EXPECT_LE(job(round % 2).bytes.value(), rung + job_bytes_[round % 2]);
      job_bytes_[round % 2] += rung;
      driver().close_flow(FlowId{0});
      settle();
    }
    return levels.size();
  }

  void command(nic::Operation operation, unsigned index) {
    bus().write(reg::command::kOffset,
                reg::command::kStart.mask() | reg::command::kIndex.put(index) |
                    reg::command::kOperation.put(static_cast<unsigned>(operation)));
    bus().flush();
    settle();
  }

  /// Flow 0 has been cut twice, so R_T has room to rise. Returns when the second cut was taken.
  std::uint64_t cut_dcqcn_twice(std::uint32_t timer_frequency, std::uint32_t counter_bytes) {
    bus().write(reg::dcqcn::kOffset, reg::dcqcn::kAlwaysSetsTarget.mask());
    bus().write(reg::dcqcn_timer::kOffset, timer_frequency);
    bus().write(reg::dcqcn_counter::kOffset, counter_bytes);
    bus().write(reg::dcqcn_increase::kOffset, 0);
    bus().write(reg::dcqcn_hyper::kOffset, 1);
    command(nic::Operation::kApply, 0);
    open(0, Protocol::kDcqcn);
    ring(0, 20 * kPacket);
    run(20 * kUs);
    feed(0, FeedbackKind::kCnp);
    feed(0, FeedbackKind::kCnp);
    settle();
    return feedback_cycles().back();
  }

  void ack_bytes(unsigned count) {
    for (unsigned i = 0; i < count; ++i) {
      ack(0, 1);
      run(40);
    }
    settle();
  }

  /// The least `mlcc_priority.reference` that gives flow 0 this rank or a higher one.
  std::uint32_t least_reference(unsigned rank, std::uint32_t patience) {
    std::uint32_t too_low = 0;
    for (std::uint32_t step = 1U << 15U; step != 0; step /= 2) {
      bus().write(reg::mlcc_priority::kOffset, reg::mlcc_priority::kReference.put(too_low + step) |
                                                   reg::mlcc_priority::kPatience.put(patience));
      command(nic::Operation::kApply, 0);
      too_low += flow(0).priority < rank ? step : 0;
    }
    return too_low + 1;
  }

 private:
  /// Each position is as likely as any other to hold the highest bit.
  std::uint64_t any_width(unsigned bits) { return rng_.bits(rng_.between(1, bits)); }
  std::uint32_t near_full(unsigned bits) { return rng_.word() >> (32 - bits + rng_.below(8)); }

  void draw_constants() {
    const auto packets = [&] {
      return static_cast<std::uint32_t>(1 + any_width(rng_.percent(80) ? 4 : 15));
    };
    const auto set = [&](std::uint32_t offset, std::uint64_t value) {
      bus().write(offset, static_cast<std::uint32_t>(value));
    };
    for (const std::uint32_t offset :
         {reg::phase::kOffset, reg::reno::kOffset, reg::cubic::kOffset, reg::dctcp::kOffset,
          reg::swift_increase::kOffset, reg::swift_decrease::kOffset, reg::mlcc_cut::kOffset,
          reg::mlcc_priority::kOffset}) {
      set(offset, rng_.word());
    }
    set(reg::cubic_curve::kOffset, rng_.bits(rng_.between(14, 17)));
    set(reg::phase_time::kOffset, any_width(16));
    set(reg::window_start::kOffset, packets() << 16U | packets());
    set(reg::window_range::kOffset, near_full(16) << 16U | 1U);
    set(reg::window_idle::kOffset, rng_.below(2) << 31U | any_width(31));
    set(reg::swift_delay::kOffset, any_width(22));
    set(reg::dcqcn::kOffset,
        (rng_.word() & ~reg::dcqcn::kThreshold.mask()) | reg::dcqcn::kThreshold.put(any_width(4)));
    set(reg::dcqcn_decay::kOffset, near_full(20));
    set(reg::dcqcn_alpha::kOffset, any_width(24));
    set(reg::dcqcn_timer::kOffset, any_width(24));
    set(reg::dcqcn_counter::kOffset, any_width(20));
    const unsigned rate_bits = rng_.one_of({32U, 32U, 28U, 24U});
    set(reg::dcqcn_increase::kOffset,
        rng_.percent(50) ? near_full(rate_bits) : any_width(rate_bits));
    set(reg::dcqcn_hyper::kOffset, any_width(rate_bits));
    set(reg::mlcc_floor::kOffset, any_width(rate_bits));
    set(reg::mlcc_ceiling::kOffset, rng_.percent(50) ? near_full(rate_bits) : any_width(rate_bits));
    const std::uint64_t shift = rng_.below(16);
    set(reg::mlcc_timer::kOffset, reg::mlcc_timer::kIncreaseShift.put(shift) | any_width(24));
    set(reg::mlcc_cnp::kOffset, any_width(24));
    const std::uint64_t ceiling = rng_.bits(rate_bits);
    set(reg::dcqcn_ceiling::kOffset, ceiling);
    set(reg::dcqcn_floor::kOffset,
        rng_.percent(25) ? ceiling + any_width(rate_bits) : any_width(rate_bits - 4));
    command(nic::Operation::kApply, 0);
  }

  void draw_job(unsigned id) {
    bus().write(reg::job_factor::kOffset, rng_.word() & 0x1fff'3fffU);
    bus().write(reg::job_mode::kOffset, rng_.below(1024));
    bus().write(reg::job_bytes_low::kOffset, static_cast<std::uint32_t>(any_width(32)));
    bus().write(reg::job_bytes_high::kOffset, rng_.percent(20) ? rng_.word() : 0);
    bus().write(reg::job_gap::kOffset, static_cast<std::uint32_t>(any_width(32)));
    command(nic::Operation::kSetJob, id);
  }

  void give_feedback(Protocol protocol, unsigned packet) {
    const std::uint32_t bytes = packet * rng_.magnitude(4);
    if (protocol == Protocol::kDcqcn && rng_.percent(45)) {
      feed(0, FeedbackKind::kCnp);
    } else if (rng_.percent(15)) {
      feed(0, rng_.percent(85) ? FeedbackKind::kLoss : FeedbackKind::kTimeout, bytes);
    } else {
      ack(0, bytes, rng_.percent(30), static_cast<std::uint32_t>(any_width(nic::kDelayBits)));
    }
  }

  tb::Rng rng_{1};
  std::array<std::uint64_t, 2> job_bytes_{};
};

INSTANTIATE_TEST_SUITE_P(Nic, NicExtremes, testing::ValuesIn(engines()),
                         testing::PrintToStringParamName());

TEST_P(NicExtremes, OfReno) { EXPECT_GT(exercise(Protocol::kReno, 20), 40); }
TEST_P(NicExtremes, OfCubic) { EXPECT_GT(exercise(Protocol::kCubic, 60), 120); }
TEST_P(NicExtremes, OfDctcp) { EXPECT_GT(exercise(Protocol::kDctcp, 20), 40); }
TEST_P(NicExtremes, OfSwift) { EXPECT_GT(exercise(Protocol::kSwift, 60), 120); }
TEST_P(NicExtremes, OfDcqcn) { EXPECT_GT(exercise(Protocol::kDcqcn, 100), 200); }

TEST_P(NicExtremes, AJobCountsHalfAGibibyteAndKeepsItWhenItIsSet) {
  constexpr std::uint32_t kBytes = 20'000 * 9216;
  driver::NicProfile profile;
  profile.homa_window = 20'000;
  driver().apply(profile);
  for (unsigned id = 0; id < 3; ++id) {
    open(id, Protocol::kHoma, {}, 9216);
    ring(id, kBytes);
  }
  while (grants().size() < 3 * 20'000) {
    run(1000);
  }
  for (unsigned id = 0; id < 3; ++id) {
    ack(id, kBytes);
    settle();
    EXPECT_EQ(job(0).bytes, Bytes(kBytes) * (id + 1));
    driver().set_job(JobId{0}, {});
    EXPECT_EQ(job(0).bytes, Bytes(kBytes) * (id + 1));
  }
}

// The search ends on a rank's edge, where lockstep sees the lowest bit of each term.
TEST_P(NicExtremes, RanksAreAnOctaveApartAtAnySizeAndAge) {
  tb::Rng rng(2);
  for (unsigned round = 0; round < 16; ++round) {
    const unsigned size_bits = rng.between(18, 31);
    driver().clear_job(JobId{0});
    bus().write(reg::job_mode::kOffset,
                reg::job_mode::kPriorities.mask() | reg::job_mode::kFixedBytes.mask());
    bus().write(reg::job_bytes_low::kOffset, (rng.word() | 1U << 31U) >> (31 - size_bits));
    command(nic::Operation::kSetJob, 0);
    open(0, Protocol::kReno);
    ring(0, kPlenty);
    settle();
    ack(0, rng.between(1, kPacket));
    settle();
    jump(kSecond + rng.bits(32));
    // About the age, so that it counts in most rounds.
    const std::uint32_t patience = (50 - size_bits) * 1024 + rng.below(3 * 1024);
    const unsigned rank = rng.between(1, 6);
    const std::uint32_t edge = least_reference(rank, patience);
    EXPECT_NEAR(least_reference(rank + 1, patience) - edge, 1024, 2) << round;
    driver().close_flow(FlowId{0});
  }
}

TEST_P(NicExtremes, DctcpWeighsTheMarksInAWindowOfManyMegabytes) {
  constexpr std::uint32_t kPackets = 15'000;
  constexpr std::uint32_t kBytes = kPackets * 9216;
  bus().write(reg::window_start::kOffset, kPackets << 16U | kPackets);
  bus().write(reg::window_range::kOffset, kPackets << 16U | kPackets);
  bus().write(reg::dctcp::kOffset, reg::dctcp::kGain.put(1U << 15U));
  command(nic::Operation::kApply, 0);
  open(0, Protocol::kDctcp, {}, 9216);
  ring(0, kBytes);
  while (grants().size() < kPackets) {
    run(1000);
  }
  // The first ACK ends a window with no mark. The rest are the next, with a quarter marked.
  ack(0, 1);
  settle();
  EXPECT_EQ(flow(0).alpha, 0.5);
  constexpr std::uint32_t kAcks = 32;
  for (std::uint32_t sent = 0; sent < kAcks; ++sent) {
    EXPECT_EQ(flow(0).alpha, 0.5) << sent;
    ack(0, kBytes / kAcks + (sent % 2 == 0 ? 12'345 : -12'345), sent % 4 == 0);
    settle();
  }
  EXPECT_NEAR(flow(0).alpha, 0.25 + 0.125, 0.002);
}

TEST_P(NicExtremes, TheSlowestDcqcnTimerDoesNotDriftWithManyEvents) {
  const std::uint64_t cut = cut_dcqcn_twice(1, ~0U);
  const BitsPerSecond low = flow(0).rate;
  ack_bytes(1000);
  jump(cut + kWrap - 2 * kUs - ns());
  for (unsigned tries = 0; tries < 40 && flow(0).rate == low; ++tries) {
    ack_bytes(1);
  }
  EXPECT_NEAR(static_cast<double>(ns() - cut), kWrap + 300.0, 300);
}

TEST_P(NicExtremes, DcqcnsHyperIncreaseGrowsWithThousandsOfStages) {
  constexpr unsigned kTimerStages = 8200;
  constexpr double kBitsPerSecondInAUnit = 8e9 / (1U << 24U);
  const std::uint64_t cut = cut_dcqcn_twice(1U << 16U, 1);
  ack_bytes(kTimerStages + 10);
  jump(cut + (std::uint64_t{kTimerStages} << 16U) + kUs - ns());
  ack_bytes(1);
  bus().write(reg::dcqcn_ceiling::kOffset, ~0U);
  command(nic::Operation::kApply, 0);
  const BitsPerSecond before = flow(0).target_rate;
  ack_bytes(1);
  EXPECT_NEAR(static_cast<double>((flow(0).target_rate - before).value()),
              kTimerStages * kBitsPerSecondInAUnit, 2);
}

TEST_P(NicExtremes, EachRegisterReadsBackAnyValue) {
  tb::Rng rng(3);
  for (std::uint32_t offset = reg::flow_setup::kOffset; offset < reg::shown_flow::kOffset;
       offset += 4) {
    bus().write(offset, ~0U);
    const std::uint32_t writable = bus().read(offset);
    for (unsigned round = 0; round < 16; ++round) {
      const std::uint32_t value = rng.word();
      bus().write(offset, value);
      EXPECT_EQ(bus().read(offset), value & writable) << offset;
    }
  }
}

TEST_P(NicExtremes, AWriteChangesOnlyTheBytesThatItStrobes) {
  std::unique_ptr<nic::Port> port = make_port(GetParam());
  std::uint8_t& strobes = port->inputs().registers.wstrb;
  Rig rig(std::move(port), {});
  for (std::uint32_t offset = reg::flow_setup::kOffset; offset < reg::shown_flow::kOffset;
       offset += 4) {
    for (const std::uint32_t old : {0U, ~0U}) {
      for (const std::uint8_t lane : std::array<std::uint8_t, 4>{1, 2, 4, 8}) {
        strobes = 0xf;
        rig.bus().write(offset, ~0U);
        const std::uint32_t writable = rig.bus().read(offset);
        rig.bus().write(offset, old);
        rig.bus().flush();
        strobes = lane;
        rig.bus().write(offset, ~old);
        EXPECT_EQ(rig.bus().read(offset), (old ^ strobed_bits(lane)) & writable) << offset;
      }
    }
  }
}

}  // namespace
}  // namespace weft::nic_test
