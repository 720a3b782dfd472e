// The TLM modules against the bare port, which is stepped in every cycle. Both log what happens at
// the end of its cycle.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <random>
#include <set>

#include "model/mmu/model.hpp"
#include "model/nic/model.hpp"
#include "model/ocs/model.hpp"
#include "tests/sysc/tlm_rig.hpp"

namespace weft::sysc {
namespace {

using Log = std::multiset<std::pair<std::uint64_t, std::string>>;

/// Its register accesses follow one another with no gap, as a thread's blocking calls do.
template <typename Port>
class Bare final : public RegisterBus {
 public:
  explicit Bare(std::unique_ptr<Port> block) : port(std::move(block)) {}

  std::uint32_t read(std::uint32_t offset) override {
    return access({.arvalid = true, .rready = true, .araddr = offset});
  }
  void write(std::uint32_t offset, std::uint32_t value) override {
    access({.awvalid = true, .wvalid = true, .bready = true, .awaddr = offset, .wdata = value});
  }

  void step() {
    around_step([this] { port->step(Cycle(now++)); });
  }

  std::unique_ptr<Port> port;
  std::uint64_t now = 0;
  /// For what must also be done in the cycles of an access.
  std::function<void(const std::function<void()>&)> around_step = [](const auto& edge) { edge(); };

 private:
  std::uint32_t access(const AxiLiteInputs& offer) {
    AxiLiteInputs& in = port->inputs().registers;
    in = offer;
    while (true) {
      const AxiLiteOutputs out = port->outputs().registers;
      step();
      if (out.bvalid || out.rvalid) {
        return out.rdata;
      }
      in.awvalid &= !out.awready;
      in.wvalid &= !out.wready;
      in.arvalid &= !out.arready;
    }
  }
};

/// Calls `body` in a thread of its own at once.
template <typename Body>
void fork(Body body) {
  sc_core::sc_spawn(body);
}

/// What arrives within a cycle is offered in the next.
sc_time arrival_for(std::uint64_t cycles_ahead, unsigned index) {
  return time_of(cycles_ahead) - sc_time::from_value(index % 2 * 2500);
}

class TlmTiming : public testing::TestWithParam<std::string> {};

INSTANTIATE_TEST_SUITE_P(Backends, TlmTiming, testing::ValuesIn(built_backends()),
                         [](const auto& backend) { return backend.param; });

struct Access {
  std::uint64_t after;  ///< Cycles from the end of the set-up.
  mmu::Request request;
};

/// Bursts that fill the station, with hits, misses, faults, strangers and pre-translations.
std::vector<Access> accesses(unsigned station) {
  std::mt19937 random(station + 1);
  std::vector<Access> all;
  std::uint64_t after = 0;
  for (std::uint16_t tag = 0; tag < 150; ++tag) {
    after += tag % 50 == 49 ? 3000 : 1 + random() % 3;
    const std::uint64_t page = random() % 9 == 0 ? Tables::kFarPage : random() % 6 * 0x4000;
    all.push_back({after,
                   {.address = NetworkAddress(page + random() % 512 * 8),
                    .source = random() % 20 == 0 ? std::uint16_t{6} : kSource,
                    .tag = tag,
                    .write = random() % 2 == 0,
                    .translate_only = random() % 10 == 0}});
  }
  return all;
}

/// It differs by address, so that replies overtake one another.
std::uint64_t memory_cycles(std::uint64_t address) { return address / 8 % 7 * 9; }

std::string answer(unsigned station, unsigned tag, mmu::Status status, SystemAddress address) {
  return fmt::format("{}.{}: {} {:#x}", station, tag, static_cast<int>(status), address.value());
}

Log translate_on_the_bare_port() {
  Log log;
  const Tables tables;
  Bare bare(mmu::make_model(mmu::named_config("tiny")));
  tables.install(bare);
  const std::uint64_t start = bare.now;
  const std::array waiting{accesses(0), accesses(1)};
  std::array<std::size_t, 2> next{};
  std::multimap<std::uint64_t, mmu::TableReply> replies;

  mmu::Inputs& in = bare.port->inputs();
  in.response_ready = 3;
  in.table_read_ready = true;
  while (bare.now < start + 30'000) {
    const mmu::Outputs out = bare.port->outputs();
    in.request_valid = 0;
    for (unsigned s = 0; s < 2; ++s) {
      if (next[s] < waiting[s].size() && start + waiting[s][next[s]].after <= bare.now) {
        in.request_valid |= 1U << s;
        in.request[s] = waiting[s][next[s]].request;
        next[s] += out.request_ready >> s & 1U;
      }
      if ((out.response_valid >> s & 1U) != 0) {
        const mmu::Response& response = out.response[s];
        log.emplace(bare.now + 1, answer(s, response.tag, response.status, response.address));
      }
    }
    in.table_reply_valid = !replies.empty() && replies.begin()->first <= bare.now;
    if (in.table_reply_valid) {
      in.table_reply = replies.begin()->second;
      if (out.table_reply_ready) {
        replies.erase(replies.begin());
      }
    }
    if (out.table_read_valid) {
      const mmu::TableRead& read = out.table_read;
      const std::uint64_t start_of_read =
          read.address.value() & ~(8 * std::uint64_t{read.beats} - 1);
      log.emplace(bare.now + 1, fmt::format("read {:#x}", start_of_read));
      for (unsigned beat = 0; beat < read.beats; ++beat) {
        replies.emplace(bare.now + 1 + memory_cycles(start_of_read),
                        mmu::TableReply{.data = tables.read_word(read.beat_address(beat)),
                                        .id = read.id,
                                        .last = beat + 1 == read.beats});
      }
    }
    bare.step();
    if (bare.port->outputs().interrupt && !out.interrupt) {
      log.emplace(bare.now, "interrupt");
    }
  }
  return log;
}

std::size_t count(const Log& log, std::string_view part) {
  return std::ranges::count_if(
      log, [&](const auto& line) { return line.second.find(part) != std::string::npos; });
}

TEST_P(TlmTiming, TheLinkMmuAnswersWhatAndWhenItsPortDoes) {
  Log log;
  Rig rig(backend_named(GetParam()), Cycles(1));
  rig.memory.on_call = [&](Payload& read, sc_time& delay) {
    log.emplace(cycle_now(), fmt::format("read {:#x}", read.get_address()));
    rig.read_table(read);
    // One target waits, and another annotates.
    const std::uint64_t cycles = memory_cycles(read.get_address());
    sc_core::wait(time_of(cycles / 2));
    delay += time_of(cycles - cycles / 2);
  };
  rig.run([&] {
    rig.tables.install(rig.mmu_host.bus);
    for (unsigned station = 0; station < 2; ++station) {
      for (const Access& access : accesses(station)) {
        fork([&rig, &log, station, access] {
          const mmu::Request& request = access.request;
          Payload payload;
          describe(payload, request.write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND,
                   request.address.value(), nullptr, 8);
          const Translation& translation = attach(
              payload,
              Translation{.source = request.source, .translate_only = request.translate_only});
          (station == 0 ? rig.link0 : rig.link1)
              .send(payload, arrival_for(access.after, request.tag));
          log.emplace(cycle_now(),
                      answer(station, request.tag, translation.status, translation.address));
        });
      }
    }
    sc_core::wait(rig.interrupt.posedge_event());
    log.emplace(cycle_now(), "interrupt");
  });

  EXPECT_EQ(log, translate_on_the_bare_port());
  EXPECT_EQ(count(log, ":"), 300U);
  for (const char* kind : {": 0 0x8000", ": 0 0x1", ": 1 ", ": 3 ", ": 4 ", "read"}) {
    EXPECT_GE(count(log, kind), 3U) << kind;
  }
}

constexpr std::array<nic::Doorbell, 3> kDoorbells{{{20'000, 0}, {30'000, 1}, {700, 0}}};
constexpr std::uint64_t kAckEvery = 700;
constexpr unsigned kAcks = 12;
constexpr nic::Feedback kAck{.bytes = 1000, .delay_ns = 5000, .flow = 1};

void open_flows(RegisterBus& bus) {
  driver::NicDriver block(bus);
  block.apply({});
  block.open_flow(driver::FlowId{0},
                  {.packet = Bytes(1500), .limit = {.rate = BitsPerSecond(2'000'000'000)}});
  block.open_flow(driver::FlowId{1}, {.protocol = nic::Protocol::kReno, .packet = Bytes(1000)});
}

/// The line is slow for large packets, and takes small ones at once.
std::uint64_t line_cycles(const nic::Grant& grant) { return grant.bytes / 1000 * 37; }

std::string text_of(const nic::Grant& grant) {
  return fmt::format("grant {}: {}", grant.flow, grant.bytes);
}

Log pace_on_the_bare_port() {
  Log log;
  Bare bare(nic::make_model(nic::named_config("tiny"), {.period = kPeriod}));
  open_flows(bare);
  const std::uint64_t start = bare.now;
  std::size_t rung = 0;
  unsigned acks = 0;
  std::uint64_t next_ack = start + kAckEvery;
  std::uint64_t line_free = 0;

  nic::Inputs& in = bare.port->inputs();
  for (; bare.now < start + 30'000; bare.step()) {
    const nic::Outputs& out = bare.port->outputs();
    in.doorbell_valid = rung < kDoorbells.size();
    if (in.doorbell_valid) {
      in.doorbell = kDoorbells[rung];
      if (out.doorbell_ready) {
        log.emplace(bare.now + 1, "doorbell");
        ++rung;
      }
    }
    in.feedback = kAck;
    in.feedback_valid = acks < kAcks && bare.now >= next_ack;
    if (in.feedback_valid && out.feedback_ready) {
      log.emplace(bare.now + 1, "ack");
      next_ack = bare.now + 1 + kAckEvery;
      ++acks;
    }
    in.grant_ready = bare.now >= line_free;
    if (in.grant_ready && out.grant_valid) {
      log.emplace(bare.now + 1, text_of(out.grant));
      line_free = bare.now + 1 + line_cycles(out.grant);
    }
  }
  return log;
}

TEST_P(TlmTiming, TheNicGrantsWhatAndWhenItsPortDoes) {
  Log log;
  Rig rig(backend_named(GetParam()), Cycles(1));
  rig.line.on_call = [&](Payload& payload, sc_time& delay) {
    const nic::Grant& grant = *message_of<nic::Grant>(payload);
    log.emplace(cycle_now(), text_of(grant));
    delay += time_of(line_cycles(grant));
  };
  rig.run([&] {
    open_flows(rig.nic_host.bus);
    fork([&] {
      for (const nic::Doorbell& doorbell : kDoorbells) {
        EXPECT_EQ(rig.doorbells.send_message(doorbell), tlm::TLM_OK_RESPONSE);
        log.emplace(cycle_now(), "doorbell");
      }
    });
    for (unsigned ack = 0; ack < kAcks; ++ack) {
      EXPECT_EQ(rig.feedback.send_message(kAck, arrival_for(kAckEvery, ack)), tlm::TLM_OK_RESPONSE);
      log.emplace(cycle_now(), "ack");
    }
  });

  EXPECT_EQ(log, pace_on_the_bare_port());
  EXPECT_EQ(count(log, "grant 0: 1500"), 13U);
  EXPECT_EQ(count(log, "grant 0: 1200"), 1U);
  EXPECT_GT(count(log, "grant 1: 1000"), kAcks);
}

/// The second waits while the first plays, the third is refused, and the last comes after a rest.
const std::array<std::vector<std::uint32_t>, 4> kMatrices{
    {{0, 200, 30, 90, 0, 170, 250, 3, 0}, {1, 0, 0, 1}, {256}, {0, 1, 0, 0, 0, 1, 1, 0, 0}}};
constexpr std::array<std::uint64_t, 4> kMatrixGaps{0, 0, 0, 3001};
constexpr std::uint64_t kBeatCycles = 7;

void set_up(RegisterBus& bus, std::uint64_t delta) {
  driver::OcsDriver(bus).set_up({.switches = 2, .delta = ocs::Units(delta), .play = true});
}

std::string text_of(const ocs::Beat& beat) {
  return fmt::format("beat {} {} {} {} {}", beat.last, beat.refused, beat.switch_index,
                     beat.duration.value(), fmt::join(beat.permutation, ","));
}

void log_grants(const ocs::Outputs& before, const ocs::Outputs& after, std::uint64_t now,
                Log& log) {
  for (unsigned link = 0; link < 9; ++link) {
    const int output = after.switches[link / 3].destinations[link % 3];
    if (output != before.switches[link / 3].destinations[link % 3]) {
      log.emplace(now, fmt::format("link {} to {}", link, output));
    }
  }
}

/// Here the ticks never stop.
Log schedule_on_the_bare_port(std::uint64_t tick, std::uint64_t delta) {
  Log log;
  Bare bare(ocs::make_model(ocs::named_config("tiny")));
  set_up(bare, delta);
  std::size_t matrix = 0;
  std::size_t row = 0;
  std::uint64_t next_matrix = 0;
  std::uint64_t taker_free = 0;

  ocs::Inputs& in = bare.port->inputs();
  while (bare.now < 20'000) {
    const ocs::Outputs out = bare.port->outputs();
    in.ticks = ocs::Units(bare.now % tick == 0 ? 1 : 0);
    in.demand_valid = matrix < kMatrices.size() && bare.now >= next_matrix + kMatrixGaps[matrix];
    if (in.demand_valid) {
      const std::size_t rows = kMatrices[matrix].size() / 4 + 1;
      for (std::size_t column = 0; column < 3; ++column) {
        in.demand_row[column] = column < rows ? kMatrices[matrix][row * rows + column] : 0;
      }
      in.demand_last = row + 1 == rows;
      if (out.demand_ready && ++row == rows) {
        log.emplace(bare.now + 1, "matrix");
        next_matrix = bare.now + 1;
        row = 0;
        ++matrix;
      }
    }
    in.schedule_ready = bare.now >= taker_free;
    if (in.schedule_ready && out.schedule_valid) {
      log.emplace(bare.now + 1, text_of(out.beat));
      taker_free = bare.now + 1 + kBeatCycles;
    }
    bare.step();
    log_grants(out, bare.port->outputs(), bare.now, log);
  }
  return log;
}

/// Logs each change of each destination, as `log_grants` does for a bare port.
void watch_destinations(Rig& rig, Log& log) {
  for (unsigned link = 0; link < 9; ++link) {
    EXPECT_EQ(rig.destinations[link].read(), ocs::kNoOutput);
    fork([&rig, &log, link] {
      while (true) {
        sc_core::wait(rig.destinations[link].value_changed_event());
        log.emplace(cycle_now(), fmt::format("link {} to {}", link, rig.destinations[link].read()));
      }
    });
  }
}

void expect_the_same_schedules(const Backend& backend, std::uint64_t tick, std::uint64_t delta) {
  Log log;
  Rig rig(backend, Cycles(tick));
  rig.beats.on_call = [&](Payload& payload, sc_time&) {
    log.emplace(cycle_now(), text_of(*message_of<ocs::Beat>(payload)));
    sc_core::wait(time_of(kBeatCycles));
  };
  rig.run([&] {
    set_up(rig.ocs_host.bus, delta);
    watch_destinations(rig, log);
    for (std::size_t index = 0; index < kMatrices.size(); ++index) {
      std::vector<std::uint32_t> matrix = kMatrices[index];
      Payload payload;
      describe(payload, tlm::TLM_WRITE_COMMAND, 0, matrix.data(),
               static_cast<unsigned>(4 * matrix.size()));
      EXPECT_EQ(rig.demand.send(payload, time_of(kMatrixGaps[index])), tlm::TLM_OK_RESPONSE);
      log.emplace(cycle_now(), "matrix");
    }
  });

  EXPECT_EQ(log, schedule_on_the_bare_port(tick, delta));
  EXPECT_EQ(count(log, "beat true false"), 3U);
  EXPECT_EQ(count(log, "beat true true"), 1U);
  EXPECT_GE(count(log, "link 0 "), 6U);
}

TEST_P(TlmTiming, TheSchedulerPlaysWhatAndWhenItsPortDoes) {
  for (const std::uint64_t tick : {1, 2, 13}) {
    for (const std::uint64_t delta : {0, 3}) {
      SCOPED_TRACE(fmt::format("tick {}, delta {}", tick, delta));
      expect_the_same_schedules(backend_named(GetParam()), tick, delta);
    }
  }
}

/// Holds, replays and aborts, with `hold` rising `lead` cycles after a replay is asked for.
void steer(RegisterBus& bus, std::uint64_t lead, const std::function<void()>& send_matrix,
           const std::function<void(std::uint64_t)>& rest) {
  driver::OcsDriver block(bus);
  driver::OcsSetup setup{.delta = ocs::Units(2), .play = true, .hold = true, .table = 2};
  block.set_up(setup);
  send_matrix();
  rest(600);
  block.replay();
  rest(600);
  setup.hold = false;
  block.set_up(setup);
  block.replay();
  rest(lead);
  setup.hold = true;
  block.set_up(setup);
  rest(600);
  block.replay();
  rest(50);
  block.abort();
  rest(600);
  EXPECT_EQ(block.counters().plays, 4U);
  EXPECT_FALSE(block.status().playing);
}

constexpr std::array<std::uint32_t, 9> kSteered{9, 4, 0, 4, 9, 0, 0, 0, 13};

Log steer_the_bare_port(std::uint64_t tick, std::uint64_t lead) {
  Log log;
  Bare bare(ocs::make_model(ocs::named_config("tiny")));
  ocs::Inputs& in = bare.port->inputs();
  in.schedule_ready = true;
  bare.around_step = [&](const auto& edge) {
    const ocs::Outputs before = bare.port->outputs();
    in.ticks = ocs::Units(bare.now % tick == 0 ? 1 : 0);
    edge();
    log_grants(before, bare.port->outputs(), bare.now, log);
  };
  const auto send_matrix = [&] {
    for (std::ptrdiff_t row = 0; row < 3; ++row) {
      std::copy_n(kSteered.begin() + 3 * row, 3, in.demand_row.begin());
      in.demand_valid = true;
      in.demand_last = row == 2;
      bare.step();
    }
    in.demand_valid = false;
  };
  steer(bare, lead, send_matrix, [&](std::uint64_t cycles) {
    for (; cycles > 0; --cycles) {
      bare.step();
    }
  });
  return log;
}

TEST_P(TlmTiming, TheSchedulerHoldsReplaysAndAbortsAsItsPortDoes) {
  for (const std::uint64_t tick : {1, 3, 13}) {
    for (std::uint64_t lead = 16; lead < 22 + tick; ++lead) {
      Log log;
      Rig rig(backend_named(GetParam()), Cycles(tick));
      const auto send_matrix = [&] {
        std::array matrix = kSteered;
        Payload payload;
        describe(payload, tlm::TLM_WRITE_COMMAND, 0, matrix.data(), sizeof matrix);
        rig.demand.send(payload);
      };
      rig.run([&] {
        watch_destinations(rig, log);
        steer(rig.ocs_host.bus, lead, send_matrix,
              [](std::uint64_t cycles) { sc_core::wait(time_of(cycles)); });
      });
      ASSERT_EQ(log, steer_the_bare_port(tick, lead)) << "tick " << tick << ", lead " << lead;
      // Input 2 never moves, so it goes dark only while `hold` is low.
      EXPECT_EQ(count(log, "link 2 "), 3U);
    }
  }
}

TEST_P(TlmTiming, IdleBlocksDoNoWorkAndWakeInTime) {
  std::vector<std::uint64_t> granted;
  std::uint64_t rung = 0;
  Rig rig(backend_named(GetParam()), Cycles(1));
  rig.line.on_call = [&](Payload&, sc_time&) { granted.push_back(cycle_now() - rung); };
  rig.run([&] {
    rig.tables.install(rig.mmu_host.bus);
    set_up(rig.ocs_host.bus, 1);
    std::uint32_t entry = 5;
    Payload matrix;
    describe(matrix, tlm::TLM_WRITE_COMMAND, 0, &entry, 4);
    rig.demand.send(matrix);
    driver::NicDriver limiter(rig.nic_host.bus);
    limiter.apply({});
    limiter.open_flow(driver::FlowId{0},
                      {.packet = Bytes(1000), .limit = {.rate = BitsPerSecond(1'000'000)}});
    sc_core::wait(time_of(1000));
    EXPECT_FALSE(sc_core::sc_pending_activity());

    // The NIC's time wraps twice meanwhile.
    sc_core::wait(10, sc_core::SC_SEC);
    rig.doorbells.send_message(nic::Doorbell{.bytes = 2000});
    rung = cycle_now();
  });

  // The contract's 98 cycles, and then a packet time of 8 ms and at most a quarter more.
  ASSERT_EQ(granted.size(), 2U);
  EXPECT_EQ(granted[0], 98U);
  EXPECT_THAT(granted[1], testing::AllOf(testing::Ge(800'000U), testing::Le(1'000'200U)));
  EXPECT_LT(cycle_now(), rung + granted[1] + 1000);
}

TEST_P(TlmTiming, CallsOfOneInstantGoInTheOrderOfTheirProcessesNames) {
  std::string order;
  Rig rig(backend_named(GetParam()), Cycles(1));
  rig.run([&] {
    for (const char* name : {"c", "a", "d", "b"}) {
      sc_core::sc_spawn(
          [&, name] {
            rig.ocs_host.bus.read(0);
            order += fmt::format("{}{} ", name, cycle_now());
          },
          name);
    }
  });
  EXPECT_EQ(order, "a3 b6 c9 d12 ");
}

}  // namespace
}  // namespace weft::sysc
