#include "model/collective/checker.hpp"

#include <gmock/gmock.h>

#include "model/collective/all_pairs.hpp"
#include "model/core/errors.hpp"
#include "tests/collective/programs.hpp"

namespace weft::collective {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// The message of the `Error` that checking throws.
template <typename Error = CheckFailed>
std::string verdict(const Program& program) {
  try {
    check(program);
  } catch (const Error& error) {
    return error.what();
  }
  return "right";
}

template <typename Error = CheckFailed>
std::string verdict(const Program& program, StepId where, const Edited::Edit& edit) {
  return verdict<Error>(Edited(program, where, edit));
}

void drop(Step& step) { step.action = Action::kNothing; }

TEST(AllPairs, ComputesEachCollectiveForAnyNumberOfRanks) {
  for (const Collective collective : kCollectives) {
    for (const std::uint32_t ranks : {1, 2, 3, 4, 13, 16, 65}) {
      EXPECT_EQ(verdict(AllPairs(collective, ranks)), "right") << ranks;
    }
  }
}

TEST(AllPairs, RefusesNoRanksAndTooMany) {
  EXPECT_THROW(AllPairs(Collective::kAllReduce, 0), BadInput);
  EXPECT_THROW(AllPairs(Collective::kAllToAll, kMaxRanks + 1), BadInput);
  EXPECT_NO_THROW(AllPairs(Collective::kAllReduce, kMaxRanks));
}

TEST(Checker, AcceptsARingWithStridedChunksInPlace) {
  for (const std::uint32_t ranks : {2, 3, 8}) {
    EXPECT_EQ(verdict(ring_all_reduce(ranks)), "right");
  }
}

TEST(Checker, CatchesAnyStepThatIsDroppedOrMovedToAnotherChunk) {
  const auto damage_each_step = [](const Program& program) {
    program.for_each_step([&](StepId id, const Step& step) {
      SCOPED_TRACE(program.origin(id));
      EXPECT_NE(verdict(program, id, drop), "right");
      for (const auto& [used, operand] : {std::pair(uses(step.action).source, &Step::source),
                                          {uses(step.action).destination, &Step::destination}}) {
        const auto move = [operand = operand](Step& s) { (s.*operand).first ^= 1U; };
        if (used && program.shape().chunks_in((step.*operand).buffer) > 1) {
          EXPECT_NE(verdict<std::runtime_error>(program, id, move), "right");
        }
      }
    });
  };
  damage_each_step(ring_all_reduce(4));
  for (const Collective collective : kCollectives) {
    damage_each_step(AllPairs(collective, 4));
  }
}

TEST(Checker, CatchesAnyMissingDependency) {
  const AllPairs program(Collective::kAllReduce, 5);
  unsigned dependencies = 0;
  program.for_each_step([&](StepId id, const Step& step) {
    if (step.after) {
      ++dependencies;
      EXPECT_NE(verdict(program, id, [](Step& s) { s.after.reset(); }), "right")
          << program.origin(id);
    }
  });
  EXPECT_EQ(dependencies, 5 * 8);
}

TEST(Checker, NamesTheStepThatCountsAContributionTwice) {
  EXPECT_EQ(verdict(AllPairs(Collective::kReduceScatter, 3), {1, 0, 2},
                    [](Step& step) { step.source.first = 0; }),
            "all-pairs reducescatter: rank 1, lane 0, step 2: adds chunk 1 of rank 0 to chunk 1 "
            "summed over ranks 0-1 and so counts a contribution twice, which spoils output chunk 0 "
            "of rank 1");
}

TEST(Checker, NamesTheStepThatMixesTwoChunks) {
  EXPECT_THAT(verdict(ring_all_reduce(3), {2, 0, 1}, [](Step& step) { step.source.first = 0; }),
              AllOf(HasSubstr("ring.xml:201: rank 2, thread block 7, step 1: adds chunk 1"),
                    HasSubstr("mixes two chunks")));
}

TEST(Checker, SaysWhichContributionsAnOutputHoldsAndWhichItMust) {
  EXPECT_THAT(verdict(AllPairs(Collective::kReduceScatter, 4), {0, 0, 2}, drop),
              HasSubstr("step 3: leaves chunk 0 summed over ranks 0-1,3 in output chunk 0 of rank "
                        "0, which must hold chunk 0 summed over ranks 0-3"));
}

TEST(Checker, NamesAnOutputThatNoStepWrites) {
  EXPECT_THAT(verdict(AllPairs(Collective::kAllGather, 3), {2, 0, 0}, drop),
              HasSubstr("no step writes output chunk 2 of rank 2"));
}

TEST(Checker, NamesTheStepThatReadsWhatNothingWrote) {
  EXPECT_THAT(verdict(AllPairs(Collective::kReduceScatter, 2), {0, 0, 0}, drop),
              HasSubstr("rank 0, lane 0, step 1: reads a chunk that nothing has written yet"));
}

TEST(Checker, CatchesTwoPutsToOneChunk) {
  EXPECT_THAT(
      verdict(AllPairs(Collective::kAllToAll, 3), {2, 1, 0},
              [](Step& step) { step.destination.first = 1; }),
      HasSubstr("rank 2, lane 1, step 0: writes output chunk 1 of rank 0, which is written by"));
}

/// Rank 0 sends its input, and on another lane overwrites it in place with the sum from rank 1.
StoredProgram exchange(bool answer_follows_send) {
  StoredProgram program("pair.xml", {Collective::kAllReduce, 2, 1, 0, true});
  for (const char* label : {"sender", "receiver"}) {
    program.add_lane(0, label);
  }
  program.add_step(0, 0, {.action = Action::kSend, .send_to = 1}, 1);
  program.add_lane(1, "adder");
  if (answer_follows_send) {
    program.add_step(0, 1, {.action = Action::kReceive, .receive_from = 1}, 2);
    program.add_step(1, 0, {.action = Action::kReceiveReduceCopySend}, 3);
  } else {
    program.add_step(0, 1, {.action = Action::kReceiveReduceCopy, .receive_from = 1}, 2);
    program.add_step(1, 0, {.action = Action::kSend}, 3);
    program.add_step(1, 0, {.action = Action::kReceiveReduceCopy}, 4);
  }
  return program;
}

TEST(Checker, AcceptsStepsThatOnlyAnotherRankPutsInOrder) {
  EXPECT_EQ(verdict(exchange(true)), "right");
}

TEST(Checker, CatchesARaceThatItsOwnOrderHappensToWin) {
  EXPECT_EQ(
      verdict(exchange(false)),
      "pair.xml:2: rank 0, receiver, step 0: writes input chunk 0 of rank 0, which is read by "
      "pair.xml:1: rank 0, sender, step 0, and nothing makes one wait for the other");
}

TEST(Checker, RemembersOfALongChainOnlyTheStepsThatItPassesThrough) {
  const auto copy_out_after = [](std::uint32_t awaited) {
    StoredProgram program(
        "far.xml",
        {.collective = Collective::kAllReduce, .ranks = 1, .chunks = 2, .scratch_chunks = 2});
    program.add_lane(0, "writer");
    program.add_lane(0, "reader");
    program.add_step(0, 1, {.after = Dependency{0, awaited}}, 1);
    for (std::uint32_t chunk = 0; chunk < 2; ++chunk) {
      const Chunks scratch{Buffer::kScratch, chunk};
      program.add_step(0, 0, {Action::kCopy, {Buffer::kInput, chunk}, scratch}, 1);
      for (int idle = 0; idle < 20; ++idle) {
        program.add_step(0, 1, {}, 1);
      }
      program.add_step(0, 1, {Action::kCopy, scratch, {Buffer::kOutput, chunk}}, 1);
    }
    return program;
  };
  EXPECT_EQ(verdict(copy_out_after(1)), "right");
  EXPECT_THAT(verdict(copy_out_after(0)), HasSubstr("reads scratch chunk 1 of rank 0, which is"));
}

TEST(Checker, CatchesTwoLanesThatShareAConnection) {
  EXPECT_THAT(
      verdict(AllPairs(Collective::kAllToAll, 3), {0, 2, 0}, [](Step& step) { step.send_to = 1; }),
      HasSubstr("sends to the same rank on the same channel as"));
}

TEST(Checker, FollowsACycleOfWaits) {
  const StoredProgram ring = ring_all_reduce(2);
  const auto receive_first = [](Step& step) { step.action = Action::kReceiveReduceSend; };
  EXPECT_EQ(verdict(Edited(ring, {0, 0, 0}, receive_first), {1, 0, 0}, receive_first),
            "deadlock:\n"
            "  ring.xml:0: rank 0, thread block 7, step 0 waits for a message from rank 1 on "
            "channel 0\n"
            "  ring.xml:100: rank 1, thread block 7, step 0 waits for a message from rank 0 on "
            "channel 0, and so for ring.xml:0: rank 0, thread block 7, step 0 again");
}

TEST(Checker, ShortensALongChainOfWaits) {
  const std::string message = verdict(ring_all_reduce(40), {1, 0, 0}, [](Step& step) {
    step.after = Dependency{0, 5};
  });
  EXPECT_THAT(message, AllOf(HasSubstr("(29 more)"), HasSubstr("rank 1, thread block 7, step 5")));
}

TEST(Checker, ReportsAReceiveWithNoSendAndASendWithNoReceive) {
  const AllPairs program(Collective::kAllToAll, 3);
  EXPECT_THAT(verdict(program, {0, 1, 0}, drop),
              HasSubstr("rank 1, lane 1, step 1 waits for a message from rank 0 on channel 0, "
                        "which no step is left to send"));
  EXPECT_THAT(verdict(program, {1, 1, 1}, drop),
              HasSubstr("rank 0, lane 1, step 0: sends to rank 1 on channel 0, and no step"));
}

TEST(Checker, ReportsAReceiveThatDoesNotFitItsSend) {
  EXPECT_THAT(verdict(ring_all_reduce(3), {0, 0, 0}, [](Step& step) { step.count = 1; }),
              HasSubstr("expects a send of 2 chunks, but meets a send of 1 from ring.xml:0"));
}

TEST(Checker, RefusesAStepThatNamesWhatDoesNotExist) {
  const auto refusal = [](const Edited::Edit& edit) {
    return verdict<BadInput>(ring_all_reduce(3), {1, 0, 2}, edit);
  };
  EXPECT_EQ(refusal([](Step& step) { step.source.first = 3; }),
            "ring.xml:102: rank 1, thread block 7, step 2: its source reaches chunk 6 of the input "
            "buffer, which has 6 chunks");
  EXPECT_THAT(refusal([](Step& step) { step.destination.stride = ~0U; }), HasSubstr("reaches"));
  EXPECT_THAT(refusal([](Step& step) { step.count = 0; }), HasSubstr("count is 0"));
  EXPECT_THAT(refusal([](Step& step) { step.send_to = 1; }), HasSubstr("sends to rank 1"));
  EXPECT_THAT(refusal([](Step& step) { step.receive_from = 3; }), HasSubstr("from rank 3"));
  EXPECT_THAT(refusal([](Step& step) { step.channel = kMaxChannels; }), HasSubstr("channel"));
  EXPECT_THAT(refusal([](Step& step) { step.after = Dependency{1, 0}; }), HasSubstr("lane 1"));
  EXPECT_THAT(refusal([](Step& step) { step.after = Dependency{0, 5}; }), HasSubstr("step 5"));
}

TEST(Shape, IsRefusedBeforeItsChunksTakeMemory) {
  EXPECT_THROW(StoredProgram("f", {Collective::kAllReduce, 8, 1, 4'000'000'000}), BadInput);
  EXPECT_THROW(StoredProgram("f", {Collective::kAllToAll, 8, 12}), BadInput);
}

TEST(Shape, PutsTheSmallerBufferAtTheRanksOwnPartInPlace) {
  const Chunks gather =
      Shape{Collective::kAllGather, 4, 8, 0, true}.resolve(3, {Buffer::kInput, 1});
  EXPECT_EQ(std::pair(gather.buffer, gather.first), std::pair(Buffer::kOutput, 7U));
  const Chunks scatter =
      Shape{Collective::kReduceScatter, 4, 8, 0, true}.resolve(2, {Buffer::kOutput, 1});
  EXPECT_EQ(std::pair(scatter.buffer, scatter.first), std::pair(Buffer::kInput, 5U));
}

}  // namespace
}  // namespace weft::collective
