#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "model/core/draws.hpp"
#include "sw/experiments/starvation.hpp"

namespace weft::experiments {
namespace {

using driver::kGigabit;
using driver::kMicrosecond;
using nic::Protocol;
using topology::LinkSettings;

constexpr double kMostSlowdown = 1.15;

/// It communicates nearly all the time, in phases of 60 round trips.
MlccSettings lone_job(Protocol protocol, const LinkSettings& links) {
  MlccSettings settings{
      .protocol = protocol,
      .training = {.jobs = 1, .iteration = links.round_trip * 63, .duty = 0.95, .iterations = 2},
      .network = {.links = links}};
  derive_defaults(settings);
  return settings;
}

double slowdown(const MlccSettings& settings) {
  sysc::Simulator simulator({});
  return run_mlcc(settings, simulator).training.slowdown;
}

std::vector<std::string> warnings_of(const MlccSettings& settings) {
  Warnings warnings;
  warn_of_starvation(settings, {}, warnings);
  return warnings.all();
}

/// No round trip is shorter than a packet takes over a dumbbell's three links.
LinkSettings network_of(double gigabits, double microseconds, double bytes) {
  const double nanoseconds =
      std::max(microseconds * 1000, 3 * 8 * std::round(bytes) / gigabits + 1);
  return {.link_rate = BitsPerSecond(std::llround(gigabits * 1e9)),
          .round_trip = Picoseconds(std::llround(nanoseconds) * 1000),
          .packet_size = Bytes(std::llround(bytes))};
}

class LoneJob : public testing::TestWithParam<Protocol> {
 protected:
  static void expect_near_ideal(const LinkSettings& links, std::uint64_t seed) {
    SCOPED_TRACE(fmt::format("{}, {}, {}", to_text(links.link_rate), to_text(links.round_trip),
                             to_text(links.packet_size)));
    MlccSettings settings = lone_job(GetParam(), links);
    settings.network.seed = seed;
    EXPECT_THAT(warnings_of(settings), testing::IsEmpty());
    for (const bool plain : {false, true}) {
      settings.plain = plain;
      EXPECT_LT(slowdown(settings), kMostSlowdown) << (plain ? "plain" : "with MLCC");
    }
  }
};

INSTANTIATE_TEST_SUITE_P(NetworkDefaults, LoneJob,
                         testing::Values(Protocol::kReno, Protocol::kCubic, Protocol::kDctcp,
                                         Protocol::kDcqcn, Protocol::kSwift, Protocol::kHoma),
                         [](const auto& named) {
                           return std::string(
                               driver::kProtocolNames.at(static_cast<std::size_t>(named.param)));
                         });

TEST_P(LoneJob, RunsNearItsIdealOnRandomNetworks) {
  Draws draws(1, static_cast<std::uint64_t>(GetParam()));
  const auto between = [&](double least, double most) {
    return least * std::pow(most / least, draws.uniform());
  };
  for (std::uint64_t seed = 1; seed <= 25; ++seed) {
    const double gigabits = between(10, 800);
    const double microseconds = between(2, 100);
    expect_near_ideal(network_of(gigabits, microseconds, between(1024, 9000)), seed);
  }
}

TEST_P(LoneJob, RunsNearItsIdealWithTheFewestAndTheMostPacketsOnThePath) {
  expect_near_ideal(network_of(10, 2, 9000), 1);
  expect_near_ideal(network_of(800, 100, 1024), 1);
}

TEST(NetworkDefaults, AreTheTunedConstantsOnTheDefaultNetwork) {
  MlccSettings settings{.protocol = Protocol::kDcqcn,
                        .dcqcn_profile = driver::DcqcnProfile::kShortIterations};
  derive_defaults(settings);
  driver::NicProfile tuned =
      driver::short_iteration_profile(*settings.training.iteration, kGigabit * 50);
  tuned.mlcc_reference = Bytes(56'250'000 * 3 / 2);
  for (const driver::NicConstant& constant : driver::nic_constants()) {
    std::visit(
        [&](const auto& place) {
          EXPECT_EQ(settings.profile.peek().*place.member, tuned.*place.member) << constant.name;
        },
        constant.place);
  }
  EXPECT_EQ(settings.profile.peek().homa_cutoffs, tuned.homa_cutoffs);
  EXPECT_EQ(settings.network.switches.ecn_max, Bytes(100'000));
  EXPECT_EQ(settings.network.transport.timeout, kMicrosecond * 200);
}

TEST(NetworkDefaults, StayInRangeOnTheMostExtremeNetworks) {
  for (const BitsPerSecond rate : {topology::kLinkRateRange.min, topology::kLinkRateRange.max}) {
    for (const Picoseconds trip : {topology::kRoundTripRange.min, topology::kRoundTripRange.max}) {
      for (const Bytes packet : {topology::kPacketSizeRange.min, topology::kPacketSizeRange.max}) {
        for (const PodPaths& pod : {PodPaths{},
                                    {.longest_wait = driver::kMillisecond * 100'000,
                                    .senders = 1024,
                                    .storage_rate = topology::kLinkRateRange.min}}) {
          MlccSettings settings{
              .protocol = Protocol::kDcqcn,
              .network = {.links = {.link_rate = rate, .round_trip = trip, .packet_size = packet}}};
          follow_network(settings, {}, pod);
          EXPECT_NO_THROW(validate_blocks_and_network(settings));
        }
      }
    }
  }
}

}  // namespace
}  // namespace weft::experiments
