// The programs that plans give.
#include <gmock/gmock.h>

#include <bit>
#include <map>
#include <set>

#include "model/collective/checker.hpp"
#include "model/collective/stored_program.hpp"
#include "model/core/errors.hpp"
#include "tests/refusal.hpp"
#include "tests/torus/plans.hpp"

namespace weft::torus {
namespace {

using collective::Action;
using collective::Buffer;
using collective::Collective;
using collective::Program;
using collective::Step;
using collective::StepId;
using testing::HasSubstr;

std::string verdict(const Program& program) {
  return weft::refusal<CheckFailed>([&] { collective::check(program); });
}

void prove(Algorithm algorithm, const Shape& shape, Collective collective) {
  const auto check = [&](Form, const Plan& plan) {
    const auto program = plan.program();
    EXPECT_EQ(program->shape().collective, collective);
    EXPECT_EQ(program->shape().ranks, shape.nodes());
    EXPECT_EQ(verdict(*program), "accepted");
  };
  for_each_form(algorithm, shape, check, collective);
}

class EachAlgorithm : public testing::TestWithParam<Algorithm> {};

INSTANTIATE_TEST_SUITE_P(Torus, EachAlgorithm, testing::ValuesIn(kAlgorithms),
                         [](const auto& instance) {
                           std::string label(name(instance.param));
                           std::ranges::replace(label, '-', '_');
                           return label;
                         });

TEST_P(EachAlgorithm, IsProvedOnEveryRingUpToAHundred) {
  for (std::uint32_t length = 1; length <= 100; ++length) {
    ASSERT_FALSE(forms(GetParam(), ring_of(length)).empty());
    prove(GetParam(), ring_of(length), Collective::kAllReduce);
  }
}

TEST_P(EachAlgorithm, IsProvedOnSampledTori) {
  for (const Shape& shape : sample_tori(20, 100)) {
    ASSERT_FALSE(forms(GetParam(), shape).empty());
    prove(GetParam(), shape, Collective::kAllReduce);
  }
}

TEST_P(EachAlgorithm, HasNothingToDoOnOneRank) {
  for_each_form(GetParam(), ring_of(1), [](Form, const Plan& plan) {
    EXPECT_EQ(plan.steps(), 0);
    EXPECT_EQ(plan.program()->lanes(0), 0);
  });
}

TEST_P(EachAlgorithm, SendsOneVectorFromEachOfTwoRanks) {
  for_each_form(GetParam(), ring_of(2), [](Form, const Plan& plan) {
    const auto program = plan.program();
    std::array<std::uint32_t, 2> sent{};
    program->for_each_step([&](StepId id, const Step& step) {
      sent.at(id.rank) += uses(step.action).sends ? step.count : 0;
    });
    EXPECT_THAT(sent, testing::Each(program->shape().chunks));
  });
}

TEST_P(EachAlgorithm, GivesEachEndOfAConnectionALaneOfItsOwn) {
  for_each_form(GetParam(), Shape({2, 5, 6}), [](Form, const Plan& plan) {
    using Lane = std::pair<std::uint32_t, std::uint32_t>;
    std::map<Lane, std::uint64_t> ends;
    std::map<std::uint64_t, Lane> lanes;
    plan.program()->for_each_step([&](StepId id, const Step& step) {
      const collective::Uses used = uses(step.action);
      if (used.sends || used.receives) {
        const std::uint64_t end =
            used.sends ? 2 * collective::connection(id.rank, step.send_to, step.channel)
                       : 2 * collective::connection(step.receive_from, id.rank, step.channel) + 1;
        const Lane lane{id.rank, id.lane};
        EXPECT_EQ(ends.try_emplace(lane, end).first->second, end);
        EXPECT_EQ(lanes.try_emplace(end, lane).first->second, lane);
      }
    });
  });
}

TEST_P(EachAlgorithm, MovesNoMoreChunksThanItsPlanSays) {
  for (const Shape& shape : small_shapes(12)) {
    for_each_form(GetParam(), shape, [](Form, const Plan& plan) {
      std::uint64_t moves = 0;
      plan.program()->for_each_step([&](StepId, const Step& step) {
        moves += step.action == Action::kNothing ? 0 : step.count;
      });
      EXPECT_THAT(plan.chunk_moves(),
                  testing::Optional(testing::AllOf(testing::Ge(moves), testing::Le(3 * moves))));
    });
  }
}

TEST(LatencyForms, OfRadixThreeAreProvedUpToFiveSteps) {
  for (std::uint32_t length = 101; length <= 244; ++length) {
    prove(Algorithm::kTrivanceLatency, ring_of(length), Collective::kAllReduce);
    prove(Algorithm::kBruckLatency, ring_of(length), Collective::kAllReduce);
  }
}

TEST(BandwidthForms, AreProvedAsReduceScatterAndAllGather) {
  for (const Shape& shape : small_shapes(33)) {
    for (const Algorithm algorithm : kBandwidthAlgorithms) {
      for (const Collective collective : {Collective::kReduceScatter, Collective::kAllGather}) {
        EXPECT_EQ(forms(algorithm, shape, collective).empty(),
                  algorithm == Algorithm::kHalvingDoubling && !std::has_single_bit(shape.nodes()));
        prove(algorithm, shape, collective);
      }
    }
  }
}

TEST(BandwidthForms, SendTheLeastPossibleFromEachNodeUnlessFolded) {
  for (const Shape& shape : small_shapes(33)) {
    for (const Algorithm algorithm : kBandwidthAlgorithms) {
      for (const Form form : forms(algorithm, shape, Collective::kReduceScatter)) {
        const auto program = Plan(algorithm, form, shape).program();
        std::vector<std::uint32_t> sent(shape.nodes());
        program->for_each_step([&](StepId id, const Step& step) {
          sent[id.rank] += uses(step.action).sends ? step.count : 0;
        });
        const std::uint32_t part = program->shape().chunks / shape.nodes();
        EXPECT_THAT(sent, testing::Each(2 * (shape.nodes() - 1) * part)) << program->name();
        EXPECT_EQ(program->shape().scratch_chunks, 0);
      }
    }
  }
}

TEST(BandwidthForms, SendEachMessageInOnePieceAtPowersOfTheirRadix) {
  for (const Algorithm algorithm : kBandwidthAlgorithms) {
    const bool radix_three =
        algorithm == Algorithm::kTrivanceBandwidth || algorithm == Algorithm::kBruckBandwidth;
    const Shape shape = radix_three ? Shape({9, 9}) : Shape({4, 16});
    for_each_form(algorithm, shape, [&](Form form, const Plan& plan) {
      std::uint32_t sends = 0;
      plan.program()->for_each_step([&](StepId, const Step& step) {
        sends += uses(step.action).sends ? 1 : 0;
        EXPECT_EQ(step.source.stride, 1);
      });
      const std::uint32_t streams = is_mirrored(form) ? 4 : 2;
      EXPECT_EQ(sends, shape.nodes() * streams * plan.steps() * (radix_three ? 2 : 1));
    });
  }
}

/// Runs an all-reduce on random floats. Returns how many different vectors the ranks end with.
std::size_t distinct_results(const Program& program) {
  const collective::Shape& shape = program.shape();
  std::vector<float> cells(shape.chunks_in_all());
  Draws draws(1, 0);
  std::ranges::generate(cells, [&] { return static_cast<float>(draws.uniform() - 0.5); });

  std::map<std::uint32_t, std::vector<float>> messages;
  collective::Machine machine(program);
  while (const auto started = machine.start_next()) {
    const Step& step = started->step;
    const collective::Uses used = uses(step.action);
    std::vector<float> sums =
        used.receives ? messages[started->received] : std::vector<float>(step.count);
    for (std::uint32_t n = 0; n < step.count; ++n) {
      sums[n] += used.source ? cells[shape.number(started->id.rank, step.source, n)] : 0;
      if (used.destination) {
        float& cell = cells[shape.number(started->id.rank, step.destination, n)];
        cell = sums[n] + (step.action == Action::kReduce ? cell : 0);
      }
    }
    if (used.sends) {
      messages[started->sent] = sums;
      machine.deliver(started->sent);
    }
    machine.finish(started->lane);
  }

  std::set<std::vector<float>> results;
  for (std::uint32_t rank = 0; rank < shape.ranks; ++rank) {
    const float* output = &cells[shape.number(rank, {Buffer::kOutput}, 0)];
    results.emplace(output, output + shape.chunks);
  }
  return results.size();
}

TEST(BandwidthForms, LeaveTheSameBitsOnAllRanks) {
  for (const Shape& shape : small_shapes(28)) {
    for (const Algorithm algorithm : kBandwidthAlgorithms) {
      for_each_form(algorithm, shape, [](Form, const Plan& plan) {
        EXPECT_EQ(distinct_results(*plan.program()), 1);
      });
    }
  }
}

TEST(LatencyForms, RoundDifferentlyOnDifferentRanks) {
  for (const Algorithm algorithm :
       {Algorithm::kTrivanceLatency, Algorithm::kBruckLatency, Algorithm::kSwingLatency}) {
    EXPECT_GT(distinct_results(*Plan(algorithm, Form::kPlain, Shape({8, 8})).program()), 1);
  }
}

/// In step k each node adds the vectors of both nodes at distance 3^k.
collective::StoredProgram plain_rule(std::uint32_t length) {
  collective::StoredProgram program(
      "plain",
      {.collective = Collective::kAllReduce, .ranks = length, .chunks = 1, .in_place = true});
  for (std::uint32_t rank = 0; rank < length; ++rank) {
    const std::uint32_t lane = program.add_lane(rank, "lane");
    for (std::uint32_t distance = 1; distance < length; distance *= 3) {
      for (const Action action : {Action::kSend, Action::kReceiveReduceCopy}) {
        for (const std::uint32_t up : {distance, length - distance}) {
          const std::uint32_t peer = (rank + up) % length;
          program.add_step(rank, lane, {.action = action, .send_to = peer, .receive_from = peer},
                           1);
        }
      }
    }
  }
  return program;
}

TEST(PlainRule, CountsTwiceUnlessTheLengthIsAPowerOfThree) {
  for (std::uint32_t length = 2; length <= 30; ++length) {
    EXPECT_THAT(verdict(plain_rule(length)),
                HasSubstr(27 % length == 0 ? "accepted" : "counts a contribution twice"))
        << length;
  }
}

}  // namespace
}  // namespace weft::torus
