// The TLM modules' error responses, byte lanes and non-blocking phases.

#include <array>
#include <deque>
#include <string>

#include "model/mmu/registers.hpp"
#include "model/ocs/registers.hpp"
#include "tests/sysc/tlm_rig.hpp"

namespace weft::sysc {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using enum tlm::tlm_response_status;
using enum tlm::tlm_command;

class TlmProtocol : public testing::Test {
 protected:
  tlm::tlm_response_status access(Initiator& from, tlm::tlm_command command, std::uint64_t address,
                                  unsigned length) {
    describe(payload, command, address, data.data(), length);
    return from.send(payload);
  }

  Rig rig{model_backend(), Cycles(1)};
  Payload payload;
  std::array<unsigned char, 64> data{};
};

TEST_F(TlmProtocol, ARegisterAccessThatThePortCannotCarryIsRefusedAtOnce) {
  rig.run([&] {
    Initiator& host = rig.ocs_host;
    EXPECT_EQ(access(host, TLM_IGNORE_COMMAND, 0, 4), TLM_COMMAND_ERROR_RESPONSE);
    EXPECT_EQ(access(host, TLM_READ_COMMAND, 512, 4), TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(access(host, TLM_READ_COMMAND, 0, 8), TLM_BURST_ERROR_RESPONSE);
    EXPECT_EQ(access(host, TLM_READ_COMMAND, 0, 0), TLM_BURST_ERROR_RESPONSE);
    EXPECT_EQ(access(host, TLM_WRITE_COMMAND, 3, 2), TLM_BURST_ERROR_RESPONSE);
    describe(payload, TLM_READ_COMMAND, 0, data.data(), 4);
    payload.set_streaming_width(2);
    EXPECT_EQ(host.send(payload), TLM_BURST_ERROR_RESPONSE);
    describe(payload, TLM_READ_COMMAND, 0, nullptr, 4);
    EXPECT_EQ(host.send(payload), TLM_GENERIC_ERROR_RESPONSE);
    EXPECT_THAT([&] { host.bus.read(0x200); },
                ThrowsMessage<CheckFailed>(HasSubstr("read of 0x200 got TLM_ADDRESS_ERROR")));
    EXPECT_EQ(cycle_now(), 0U);

    EXPECT_EQ(access(host, TLM_READ_COMMAND, 508, 4), TLM_OK_RESPONSE);
    tlm::tlm_dmi dmi;
    EXPECT_FALSE(host.socket->get_direct_mem_ptr(payload, dmi));
    EXPECT_EQ(host.socket->transport_dbg(payload), 0U);
  });
}

TEST_F(TlmProtocol, ARegistersBytesCanBeReadAndWrittenAlone) {
  rig.run([&] {
    constexpr std::uint32_t kDelta = ocs::reg::delta::kOffset;
    Initiator& host = rig.ocs_host;
    host.bus.write(kDelta, 0x4433'2211);
    data = {0xaa, 0xbb, 0xcc, 0xdd};
    access(host, TLM_WRITE_COMMAND, kDelta + 2, 1);
    EXPECT_EQ(host.bus.read(kDelta), 0x44aa'2211U);

    std::array<unsigned char, 2> enables{TLM_BYTE_DISABLED, TLM_BYTE_ENABLED};
    payload.set_byte_enable_ptr(enables.data());
    EXPECT_EQ(access(host, TLM_WRITE_COMMAND, kDelta, 4), TLM_BYTE_ENABLE_ERROR_RESPONSE);
    payload.set_byte_enable_length(2);
    access(host, TLM_WRITE_COMMAND, kDelta, 4);
    EXPECT_EQ(host.bus.read(kDelta), 0xddaa'bb11U);

    data = {};
    access(host, TLM_READ_COMMAND, kDelta + 1, 3);
    EXPECT_THAT(std::span(data).first(4), ElementsAre(0, 0xaa, 0, 0));
  });
}

TEST_F(TlmProtocol, EachStatusOfATranslationHasItsResponse) {
  rig.run([&] {
    rig.tables.install(rig.mmu_host.bus);
    EXPECT_EQ(access(rig.link0, TLM_READ_COMMAND, 0, 8), TLM_GENERIC_ERROR_RESPONSE);
    Translation& translation = attach(payload, Translation{.source = 1024});
    EXPECT_EQ(access(rig.link0, TLM_READ_COMMAND, 0, 8), TLM_GENERIC_ERROR_RESPONSE);
    translation.source = 6;
    EXPECT_EQ(access(rig.link0, TLM_IGNORE_COMMAND, 0, 8), TLM_COMMAND_ERROR_RESPONSE);
    EXPECT_EQ(access(rig.link0, TLM_READ_COMMAND, 1ULL << 57U, 8), TLM_ADDRESS_ERROR_RESPONSE);
    EXPECT_EQ(access(rig.link0, TLM_READ_COMMAND, 252, 8), TLM_BURST_ERROR_RESPONSE);

    const auto outcome = [&](tlm::tlm_command command, std::uint64_t address) {
      const auto response = access(rig.link0, command, address, 8);
      return std::tuple(response, translation.status, translation.address.value());
    };
    using mmu::Status;
    EXPECT_EQ(outcome(TLM_READ_COMMAND, 0),
              std::tuple(TLM_ADDRESS_ERROR_RESPONSE, Status::kRefused, 0U));
    translation.source = kSource;
    EXPECT_EQ(outcome(TLM_READ_COMMAND, Tables::kFarPage + 248),
              std::tuple(TLM_OK_RESPONSE, Status::kOk, 0x10f8U));
    EXPECT_EQ(outcome(TLM_WRITE_COMMAND, Tables::kFarPage),
              std::tuple(TLM_ADDRESS_ERROR_RESPONSE, Status::kPageFault, 0U));
    rig.memory.on_call = [](Payload& read, sc_time&) {
      read.set_response_status(TLM_ADDRESS_ERROR_RESPONSE);
    };
    EXPECT_EQ(outcome(TLM_READ_COMMAND, 0),
              std::tuple(TLM_GENERIC_ERROR_RESPONSE, Status::kAccessFault, 0U));
    translation.translate_only = true;
    EXPECT_EQ(outcome(TLM_READ_COMMAND, 0x1000), std::tuple(TLM_OK_RESPONSE, Status::kWarming, 0U));

    EXPECT_TRUE(rig.interrupt.read());
    rig.mmu_host.bus.write(mmu::reg::fault::kOffset, mmu::reg::fault::kClear.mask());
    EXPECT_FALSE(rig.interrupt.read());
  });
}

TEST_F(TlmProtocol, ALineThatTheMemoryRefusesIsReadAsOneEntry) {
  std::vector<unsigned> lengths;
  rig.memory.on_call = [&, serve = rig.memory.on_call](Payload& read, sc_time& delay) {
    lengths.push_back(read.get_data_length());
    if (read.get_data_length() > 8) {
      read.set_response_status(TLM_BURST_ERROR_RESPONSE);
    } else {
      serve(read, delay);
    }
  };
  rig.run([&] {
    rig.tables.install(rig.mmu_host.bus);
    const Translation& translation = attach(payload, Translation{.source = kSource});
    EXPECT_EQ(access(rig.link0, TLM_READ_COMMAND, 0x3100, 8), TLM_OK_RESPONSE);
    EXPECT_EQ(translation.address.value(), Tables::kMapped + 0x3100);
  });
  EXPECT_THAT(lengths, ElementsAre(8, 8, 64, 8));
}

TEST_F(TlmProtocol, AnEventOrAMatrixThatDoesNotFitIsRefusedAtOnce) {
  rig.run([&] {
    EXPECT_EQ(rig.doorbells.send_message(nic::Feedback{}), TLM_GENERIC_ERROR_RESPONSE);
    EXPECT_EQ(rig.feedback.send_message(nic::Feedback{.delay_ns = 1U << nic::kDelayBits}),
              TLM_GENERIC_ERROR_RESPONSE);
    EXPECT_EQ(rig.feedback.send_message(nic::Feedback{.kind = nic::FeedbackKind{4}}),
              TLM_GENERIC_ERROR_RESPONSE);
    EXPECT_EQ(access(rig.doorbells, TLM_READ_COMMAND, 0, 4), TLM_COMMAND_ERROR_RESPONSE);

    EXPECT_EQ(access(rig.demand, TLM_READ_COMMAND, 0, 16), TLM_COMMAND_ERROR_RESPONSE);
    EXPECT_EQ(access(rig.demand, TLM_WRITE_COMMAND, 4, 16), TLM_ADDRESS_ERROR_RESPONSE);
    for (const unsigned length : {0, 3, 17, 24, 64}) {
      EXPECT_EQ(access(rig.demand, TLM_WRITE_COMMAND, 0, length), TLM_BURST_ERROR_RESPONSE);
    }
    payload.set_byte_enable_ptr(data.data());
    EXPECT_EQ(access(rig.demand, TLM_WRITE_COMMAND, 0, 16), TLM_BYTE_ENABLE_ERROR_RESPONSE);
    EXPECT_EQ(cycle_now(), 0U);
  });
}

TEST_F(TlmProtocol, ATargetThatRefusesABeatEndsTheSimulation) {
  rig.beats.on_call = [](Payload& beat, sc_time&) {
    beat.set_response_status(TLM_GENERIC_ERROR_RESPONSE);
  };
  EXPECT_THAT([&] { rig.run([&] { access(rig.demand, TLM_WRITE_COMMAND, 0, 4); }); },
              ThrowsMessage<sc_core::sc_report>(
                  HasSubstr("ocs.schedule: the target answered TLM_GENERIC_ERROR_RESPONSE")));
}

/// Sends hits back to back by the base protocol's four phases, and notes the cycles of the phases.
class NonBlocking : public TlmProtocol, tlm::tlm_mm_interface {
 protected:
  using Respond = std::function<tlm::tlm_sync_enum(Payload&, tlm::tlm_phase&, sc_time&)>;

  void send_hits(const Respond& respond) {
    rig.link0.on_backward_call = [&](Payload& call, tlm::tlm_phase& phase, sc_time& delay) {
      if (phase == tlm::END_REQ) {
        taken.push_back(cycle_now() - start_);
        request_ended_.notify();
        return tlm::TLM_ACCEPTED;
      }
      EXPECT_EQ(message_of<Translation>(call)->address.value(),
                Tables::kMapped + 8 * answered.size());
      answered.push_back(cycle_now() - start_);
      return respond(call, phase, delay);
    };
    rig.run([&] {
      rig.tables.install(rig.mmu_host.bus);
      attach(payload, Translation{.source = kSource});
      access(rig.link0, TLM_READ_COMMAND, 0, 8);
      sc_core::wait(time_of(100));
      start_ = cycle_now();
      for (std::uint64_t address = 0; address < 32; address += 8) {
        Payload& call = calls_.emplace_back(this_manager());
        call.acquire();
        describe(call, TLM_READ_COMMAND, address, data.data(), 8);
        attach(call, Translation{.source = kSource});
        tlm::tlm_phase phase = tlm::BEGIN_REQ;
        sc_time delay;
        EXPECT_EQ(rig.link0.socket->nb_transport_fw(call, phase, delay), tlm::TLM_ACCEPTED);
        call.release();
        sc_core::wait(request_ended_);
      }
      EXPECT_EQ(freed_, 0U);
    });
    EXPECT_EQ(freed_, 4U);
    EXPECT_THAT(taken, ElementsAre(1, 2, 3, 4));
  }

  std::vector<std::uint64_t> taken;
  std::vector<std::uint64_t> answered;

 private:
  tlm::tlm_mm_interface* this_manager() { return this; }
  void free(Payload* /*call*/) override { ++freed_; }

  std::deque<Payload> calls_;
  sc_core::sc_event request_ended_;
  std::uint64_t start_ = 0;
  unsigned freed_ = 0;
};

// A hit of `tiny` takes 10 cycles, and is answered at the end of the last.
TEST_F(NonBlocking, AStationTakesARequestInEveryCycle) {
  send_hits([](Payload&, tlm::tlm_phase&, sc_time&) { return tlm::TLM_COMPLETED; });
  EXPECT_THAT(answered, ElementsAre(11, 12, 13, 14));
}

TEST_F(NonBlocking, AResponseWaitsForTheAnnotatedEndOfTheLast) {
  send_hits([](Payload&, tlm::tlm_phase& phase, sc_time& delay) {
    phase = tlm::END_RESP;
    delay = time_of(3);
    return tlm::TLM_UPDATED;
  });
  EXPECT_THAT(answered, ElementsAre(11, 14, 17, 20));
}

TEST_F(NonBlocking, AResponseWaitsForTheCallThatEndsTheLast) {
  send_hits([&](Payload& call, tlm::tlm_phase&, sc_time&) {
    sc_core::sc_spawn([&] {
      sc_core::wait(time_of(4));
      tlm::tlm_phase phase = tlm::END_RESP;
      sc_time delay = time_of(1);
      EXPECT_EQ(rig.link0.socket->nb_transport_fw(call, phase, delay), tlm::TLM_COMPLETED);
    });
    return tlm::TLM_ACCEPTED;
  });
  EXPECT_THAT(answered, ElementsAre(11, 16, 21, 26));
}

/// An initiator that keeps each response open for 20 cycles, and logs what it is told.
class SlowInitiator : public TlmProtocol {
 protected:
  /// Reads a register, and after `gap` cycles sends a bad request with the delay annotated.
  void read_and_then_overreach(std::uint64_t gap, const sc_time& delay, bool annotates_end) {
    rig.mmu_host.on_backward_call = [&](Payload& call, tlm::tlm_phase& phase, sc_time& end) {
      log(call, phase == tlm::END_REQ ? "taken" : call.get_response_string());
      if (phase == tlm::BEGIN_RESP && annotates_end) {
        end = time_of(20);
        return tlm::TLM_COMPLETED;
      }
      if (phase == tlm::BEGIN_RESP) {
        sc_core::sc_spawn([&] {
          sc_core::wait(time_of(20));
          send(call, tlm::END_RESP, {});
        });
      }
      return tlm::TLM_ACCEPTED;
    };
    rig.run([&] {
      rig.mmu_host.bus.read(0);  // The block first clears its RAMs.
      sc_core::wait(time_of(5));
      start_ = cycle_now();
      describe(payload, TLM_READ_COMMAND, 0, data.data(), 4);
      describe(bad_, TLM_READ_COMMAND, 512, data.data(), 4);
      send(payload, tlm::BEGIN_REQ, {});
      sc_core::wait(time_of(gap));
      if (send(bad_, tlm::BEGIN_REQ, delay) == tlm::TLM_COMPLETED) {
        log(bad_, bad_.get_response_string() + ", at once");
      }
    });
  }

  std::vector<std::string> told;

 private:
  tlm::tlm_sync_enum send(Payload& call, tlm::tlm_phase phase, sc_time delay) {
    return rig.mmu_host.socket->nb_transport_fw(call, phase, delay);
  }
  void log(const Payload& call, const std::string& what) {
    told.push_back(std::to_string(cycle_now() - start_) + (&call == &bad_ ? " bad " : " good ") +
                   what);
  }

  Payload bad_;
  std::uint64_t start_ = 0;
};

// The response exclusion rule: to complete a request is to begin its response.
TEST_F(SlowInitiator, ARefusalWaitsForTheCallThatEndsAnOpenResponse) {
  read_and_then_overreach(10, {}, false);
  EXPECT_THAT(told, ElementsAre("1 good taken", "3 good TLM_OK_RESPONSE", "10 bad taken",
                                "23 bad TLM_ADDRESS_ERROR_RESPONSE"));
}

TEST_F(SlowInitiator, ARefusalWaitsForTheAnnotatedEndOfAResponse) {
  read_and_then_overreach(10, {}, true);
  EXPECT_THAT(told, ElementsAre("1 good taken", "3 good TLM_OK_RESPONSE", "10 bad taken",
                                "23 bad TLM_ADDRESS_ERROR_RESPONSE"));
}

TEST_F(SlowInitiator, ARefusalWaitsForAResponseThatBeginsBeforeItArrives) {
  read_and_then_overreach(2, time_of(5), false);
  EXPECT_THAT(told, ElementsAre("1 good taken", "3 good TLM_OK_RESPONSE", "7 bad taken",
                                "23 bad TLM_ADDRESS_ERROR_RESPONSE"));
}

TEST_F(SlowInitiator, ARefusalWithNothingUnderWayCompletesAtOnce) {
  read_and_then_overreach(30, {}, false);
  EXPECT_THAT(told, ElementsAre("1 good taken", "3 good TLM_OK_RESPONSE",
                                "30 bad TLM_ADDRESS_ERROR_RESPONSE, at once"));
}

TEST(TlmModules, RefuseSizesAndClocksThatTheyCannotTake) {
  const Kernel kernel;
  const auto refused = [](const char* text) { return ThrowsMessage<BadInput>(HasSubstr(text)); };
  EXPECT_THAT([] { const LinkMmu block("a", {}, time_of(1)); }, refused("mmu.stations is 0"));
  EXPECT_THAT([] { const LinkMmu block("b", mmu::named_config("tiny"), time_of(0)); },
              refused("period is 0 s"));
  EXPECT_THAT([] { const NicLimiter block("c", nic::named_config("tiny"), time_of(4)); },
              refused("period is 40 ns"));
  EXPECT_THAT(
      [] { const OcsScheduler block("d", ocs::named_config("tiny"), time_of(1), Cycles(0)); },
      refused("a tick, in cycles, is 0"));
}

}  // namespace
}  // namespace weft::sysc
