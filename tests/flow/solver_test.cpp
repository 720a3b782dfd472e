// The solver, against times worked by hand and against what any max-min sharing must keep.

#include "model/transport/flow/solver.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "model/core/draws.hpp"
#include "model/transport/flow/pipes.hpp"

namespace weft::flow {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

struct Plain {
  std::vector<Use> uses;
  double bytes = 0;
  double weight = 1;
  Rate cap = kUnlimited;
  std::uint64_t start = 0;
};

class Links {
 public:
  explicit Links(const std::vector<Rate>& rates, Efficiency efficiency = {}) {
    for (const Rate rate : rates) {
      solver.add_link(rate, efficiency);
    }
  }

  /// Returns when each ended, and calls `watch` after every instant.
  std::vector<double> run(const std::vector<Plain>& flows,
                          const std::function<void()>& watch = {}) {
    std::vector<double> ends(flows.size());
    for (std::size_t n = 0; n < flows.size(); ++n) {
      kernel.events().at(Picoseconds(flows[n].start), [&, n] {
        const auto on_drained = [&, n] {
          ends[n] = real(kernel.now());
          return std::optional<Piece>();
        };
        solver.start({flows[n].uses, flows[n].cap, {flows[n].bytes, flows[n].weight}, on_drained});
      });
    }
    while (kernel.next_time() != kEndOfTime) {
      kernel.run_next_instant();
      if (watch) {
        watch();
      }
    }
    return ends;
  }

  Timeline timeline;
  Kernel kernel{timeline};
  Solver solver{kernel};
};

/// Raises all rates together in the plainest way, anew after each start and end.
std::vector<double> oracle(const std::vector<Rate>& links, const std::vector<Plain>& flows) {
  std::vector<double> ends(flows.size(), -1);
  std::vector<double> sent(flows.size());
  for (double now = 0; std::ranges::count(ends, -1) > 0;) {
    std::vector<double> rates(flows.size());
    std::vector<Rate> free = links;
    std::vector<std::size_t> rising;
    double until = kUnlimited;
    for (std::size_t n = 0; n < flows.size(); ++n) {
      const auto start = static_cast<double>(flows[n].start);
      until = start > now ? std::min(until, start) : until;
      if (start <= now && ends[n] < 0) {
        rising.push_back(n);
      }
    }
    const std::vector<std::size_t> active = rising;
    while (!rising.empty()) {
      std::vector<double> slopes(links.size());
      double step = kUnlimited;
      for (const std::size_t n : rising) {
        step = std::min(step, (flows[n].cap - rates[n]) / flows[n].weight);
        for (const auto& [link, share] : flows[n].uses) {
          slopes[link] += share * flows[n].weight;
        }
      }
      for (std::size_t link = 0; link < links.size(); ++link) {
        step = slopes[link] > 0 ? std::min(step, free[link] / slopes[link]) : step;
      }
      for (std::size_t link = 0; link < links.size(); ++link) {
        free[link] -= step * slopes[link];
      }
      std::erase_if(rising, [&](std::size_t n) {
        rates[n] += step * flows[n].weight;
        return rates[n] > flows[n].cap - 1e-12 ||
               std::ranges::any_of(flows[n].uses, [&](Use use) { return free[use.link] < 1e-12; });
      });
    }
    for (const std::size_t n : active) {
      until = std::min(until, now + (flows[n].bytes - sent[n]) / rates[n]);
    }
    for (const std::size_t n : active) {
      sent[n] += rates[n] * (until - now);
      ends[n] = sent[n] > flows[n].bytes * (1 - 1e-10) ? until : -1;
    }
    now = until;
  }
  return ends;
}

struct Problem {
  std::vector<Rate> links;
  std::vector<Plain> flows;
};

Problem random_problem(std::uint64_t seed, std::uint32_t links, std::uint32_t flows) {
  Draws draws(seed, 0);
  Problem problem;
  for (std::uint32_t link = 0; link < links; ++link) {
    problem.links.push_back(0.01 + draws.uniform());
  }
  for (std::uint32_t n = 0; n < flows; ++n) {
    Plain& flow = problem.flows.emplace_back();
    flow.bytes = 1e6 + 1e8 * draws.uniform();
    flow.weight = 0.25 + draws.below(4);
    flow.cap = draws.below(4) == 0 ? 0.01 + draws.uniform() / 4 : kUnlimited;
    flow.start = draws.below(2) == 0 ? 0 : draws.below(400'000'000);
    for (LinkIndex link = draws.below(links); link < links; link += 1 + draws.below(links)) {
      flow.uses.push_back({link, 0.5 + draws.below(3)});
    }
  }
  return problem;
}

TEST(Solver, SharesByWeightsAndGivesAwayWhatACapOrAnotherLinkLeaves) {
  EXPECT_THAT(Links({1}).run({{{{0}}, 300}, {{{0}}, 300, 2}}), ElementsAre(600, 450));
  EXPECT_THAT(Links({1}).run({{{{0}}, 100, 1, 0.25}, {{{0}}, 150}}), ElementsAre(400, 200));
  EXPECT_THAT(Links({1, 0.25}).run({{{{0}, {1}}, 100}, {{{0}}, 150}}), ElementsAre(400, 200));
  EXPECT_THAT(Links({1}).run({{{{0, 3}}, 100}, {{{0}}, 100}}), ElementsAre(400, 400));
}

TEST(Solver, ALinkLosesEfficiencyOnlyIfItHoldsFlowsBack) {
  const Efficiency half{0.5, 0.25};
  EXPECT_THAT(Links({1}, half).run({{{{0}}, 100, 1, 0.5}, {{{0}}, 100, 1, 0.5}}),
              ElementsAre(200, 200));
  EXPECT_THAT(Links({1}, half).run({{{{0}}, 100}, {{{0}}, 100}}), ElementsAre(400, 400));
  EXPECT_EQ(half.with(8), 0.375);
  EXPECT_EQ(half.with(1000), 0.25);
}

TEST(Solver, AFlowWaitsWhileItsLinkIsDark) {
  Links links({0});
  links.kernel.events().at(Picoseconds(1000), [&] { links.solver.set_rate(0, 2); });
  links.kernel.events().at(Picoseconds(1010), [&] { links.solver.set_rate(0, 0); });
  links.kernel.events().at(Picoseconds(2000), [&] { links.solver.set_rate(0, 1); });
  EXPECT_THAT(links.run({{{{0}}, 100}}), ElementsAre(2080));
}

TEST(RandomFlows, FewEndWhenTheOracleSays) {
  for (std::uint32_t seed = 0; seed < 200; ++seed) {
    const auto [links, flows] = random_problem(seed, 1 + seed % 9, 1 + seed % 23);
    const std::vector<double> expected = oracle(links, flows);
    const std::vector<double> ends = Links(links).run(flows);
    for (std::size_t n = 0; n < ends.size(); ++n) {
      ASSERT_THAT(ends[n], DoubleNear(expected[n], 1e-6 * expected[n])) << seed << ' ' << n;
    }
  }
}

TEST(RandomFlows, ManyAreSolvedInBatchesAndEndNearlyThen) {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const auto [links, flows] = random_problem(seed, 12, 200);
    const double expected = std::ranges::max(oracle(links, flows));
    EXPECT_NEAR(std::ranges::max(Links(links).run(flows)), expected, 0.005 * expected) << seed;
  }
}

/// What is wrong with a run on these links, if anything.
std::string fault_of(const Problem& problem, const std::vector<Rate>& real_rates) {
  Links links(real_rates, {0.9, 0.7});
  std::string fault;
  links.run(problem.flows, [&] {
    for (LinkIndex link = 0; link < problem.links.size(); ++link) {
      fault = links.solver.load(link) > problem.links[link] * (1 + 1e-9) ? "capacity" : fault;
    }
  });
  std::vector<double> offered(problem.links.size());
  for (const Plain& flow : problem.flows) {
    for (const auto& [link, share] : flow.uses) {
      offered[link] += share * flow.bytes;
    }
  }
  for (LinkIndex link = 0; link < offered.size(); ++link) {
    fault = std::abs(links.solver.carried(link) - offered[link]) > 1e-9 * offered[link] ? "bytes"
                                                                                        : fault;
  }
  return links.solver.busy() ? "unfinished" : fault;
}

TEST(RandomFlows, EveryByteIsCarriedAndNoLinkPassesItsRate) {
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    const Problem problem = random_problem(seed, 1 + seed % 20, 1 + 7 * seed);
    ASSERT_EQ(fault_of(problem, problem.links), "") << seed;
  }
}

TEST(RandomFlows, APlantedLinkThatIsTooFastOrDarkIsCaught) {
  const Problem problem = random_problem(1, 1, 20);
  EXPECT_EQ(fault_of(problem, {2 * problem.links[0]}), "capacity");
  EXPECT_EQ(fault_of(problem, {0}), "unfinished");
}

TEST(Pipes, ARoutesMessagesKeepTheirOrderAndOneShare) {
  Links links({1});
  Pipes pipes(links.solver, links.kernel.events());
  std::vector<double> ends;
  for (const Route route : {Route{0, 1}, Route{0, 1}, Route{0, 1}, Route{2, 1}}) {
    pipes.send(route, {100, [&] { ends.push_back(real(links.kernel.now())); }},
               [] { return Pipes::Path{{{0}}}; });
  }
  links.run({});
  EXPECT_THAT(ends, ElementsAre(200, 200, 300, 400));
}

// As in the packet network's test, where the block gives the rates.
TEST(Pipes, MlccMovesTwoJobsApartByTheKnownShift) {
  constexpr double kPhase = 9e6;
  for (const std::uint64_t apart : {1'000'000, 2'500'000, 4'500'000}) {
    Links links({1});
    Pipes pipes(links.solver, links.kernel.events());
    std::array<Sender, 2> senders;
    std::array<double, 2> ends{};
    for (std::size_t job = 0; job < 2; ++job) {
      senders.at(job).terms.mlcc = {1.75, 0.25, Bytes(9'000'000)};
      links.kernel.events().at(Picoseconds(job * apart), [&, job] {
        pipes.send({kPhase, [&, job] { ends.at(job) = real(links.kernel.now()); }},
                   {{{0}}, kUnlimited, &senders.at(job)});
      });
    }
    links.run({});
    const auto lead = static_cast<double>(apart);
    const double shift = 1.75 * lead * (kPhase - lead) / (0.25 * kPhase + 1.75 * lead);
    EXPECT_NEAR(ends[1] - ends[0] - lead, shift, 0.03 * shift) << apart;
  }
}

// The large one is seven ranks below, where its own rate would end it only after years.
TEST(Pipes, TheShortestRemainingPhaseGoesFirst) {
  Links links({0.01});
  Pipes pipes(links.solver, links.kernel.events());
  constexpr std::array<std::uint64_t, 2> kPhases{1'000'000'000, 1'000'000};
  std::array<Sender, 2> senders;
  std::array<double, 2> ends{};
  for (std::size_t job = 0; job < 2; ++job) {
    senders.at(job).terms.mlcc = {.max_bytes = Bytes(kPhases.at(job)), .ranking = {{1e9, 0.005}}};
    pipes.send(
        {real(Bytes(kPhases.at(job))), [&, job] { ends.at(job) = real(links.kernel.now()); }},
        {{{0}}, kUnlimited, &senders.at(job)});
  }
  links.run({});
  EXPECT_NEAR(ends[1], 1e8, 1e3);
  EXPECT_NEAR(ends[0], 1001e8, 1e3);
}

}  // namespace
}  // namespace weft::flow
