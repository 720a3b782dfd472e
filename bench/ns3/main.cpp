// Compares Reno, Cubic and DCTCP with ns-3's, on a dumbbell with MLCC off.

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <span>

#include "bench/ns3/dumbbell.hpp"
#include "model/core/errors.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/number.hpp"

namespace weft::crosscheck {
namespace {

constexpr double kTolerance = 0.05;
constexpr std::array<std::string_view, 3> kProtocols{"reno", "cubic", "dctcp"};
constexpr auto kLine = "{:<9}{:>6}  {:<10}{:>8}{:>10}{:>8}{:>8}{:>8}{:>10}{:>12}\n";

struct Figures {
  double gigabits;
  double fairness;  ///< Jain's index.
};

Figures run_and_print(const Case& run, std::string_view simulator,
                      Measured (*simulate)(const Case&)) {
  const std::clock_t start = std::clock();
  const Measured measured = simulate(run);
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

  const std::vector<double>& bytes = measured.bytes;
  const double sum = std::accumulate(bytes.begin(), bytes.end(), 0.0);
  const double squares = std::inner_product(bytes.begin(), bytes.end(), bytes.begin(), 0.0);
  const Figures figures{8 * sum / kMeasuredNs, sum * sum / (run.flows * squares)};
  const double packets = sum / kPacketBytes * (kWarmUpNs + kMeasuredNs) / kMeasuredNs;
  fmt::print(kLine, kProtocols.at(static_cast<std::size_t>(run.protocol)), run.flows, simulator,
             fmt::format("{:.2f}", figures.gigabits), fmt::format("{:.4f}", figures.fairness),
             fmt::format("{:.1f}", measured.queue_packets), measured.drops, measured.marks,
             measured.timeouts, std::llround(packets / seconds));
  std::fflush(stdout);
  return figures;
}

bool agrees(const Case& run) {
  const Figures ours = run_and_print(run, "Weft", run_weft);
  const Figures theirs = run_and_print(run, "ns-3", run_ns3);
  return std::abs(ours.gigabits / theirs.gigabits - 1) <= kTolerance &&
         std::abs(ours.fairness / theirs.fairness - 1) <= kTolerance;
}

std::vector<Case> cases_in(std::span<char*> arguments) {
  if (arguments.size() == 2 || arguments.size() == 3) {
    const std::size_t protocol = formats::parse_choice("the protocol", arguments[0], kProtocols);
    return {{static_cast<Protocol>(protocol),
             static_cast<unsigned>(formats::parse_count("the flows", arguments[1], 2, 64)),
             arguments.size() == 3 ? formats::parse_real("C", arguments[2], 1e-3, 1e17)
                                   : Case().cubic_c}};
  }
  if (!arguments.empty()) {
    throw BadInput("usage: ./run crosscheck [PROTOCOL FLOWS [CUBIC_C]], such as reno 6");
  }
  std::vector<Case> cases;
  for (const auto protocol : {Protocol::kReno, Protocol::kCubic, Protocol::kDctcp}) {
    cases.push_back({protocol, 2});
    cases.push_back({protocol, 6});
  }
  return cases;
}

int compare(std::span<char*> arguments) {
  const std::vector<Case> cases = cases_in(arguments);
  fmt::print(kLine, "protocol", "flows", "simulator", "Gb/s", "fairness", "queue", "drops", "marks",
             "timeouts", "packets/s");
  int status = 0;
  for (const Case& run : cases) {
    if (!agrees(run)) {
      fmt::print(stderr, "crosscheck: these two differ by more than {}%\n", 100 * kTolerance);
      status = 1;
    }
  }
  return status;
}

}  // namespace
}  // namespace weft::crosscheck

int main(int argc, char** argv) {
  try {
    return weft::crosscheck::compare(std::span(argv, argc).subspan(1));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "crosscheck: %s\n", error.what());
    return dynamic_cast<const weft::BadInput*>(&error) != nullptr ? 2 : 1;
  }
}
