#include <fmt/format.h>

#include <boost/json/value_to.hpp>
#include <numeric>

#include "sw/repro/claim.hpp"

namespace weft::repro {
namespace {

std::string allreduce(std::string_view torus, std::string_view size, std::string_view more) {
  return fmt::format("collective allreduce --torus {} --size {} --fidelity step {}", torus, size,
                     more);
}

double congestion(Lab& lab, std::string_view algorithm) {
  const auto bytes = boost::json::value_to<std::vector<double>>(
      lab.result(allreduce("27", "1MiB", algorithm)).at("busiest_link_bytes"));
  return std::accumulate(bytes.begin(), bytes.end(), 0.0);
}

/// As in the paper, Bruck and Swing's latency variant are not mirrored.
Claim gain(std::string_view torus, std::string_view size, std::string_view reason = "") {
  return {fmt::format("{}-{}", torus, size),
          fmt::format("The gain over the best rival on {} at {}, in %",
                      torus.find('x') == std::string_view::npos ? fmt::format("a ring of {}", torus)
                                                                : std::string(torus),
                      size),
          between(5, 30),
          [=](Lab& lab) {
            return 100 *
                   lab.number(allreduce(torus, size, fmt::format("--compare --sizes {}", size)),
                              "/compared/0/gain_over_unmirrored");
          },
          reason};
}

}  // namespace

Paper trivance_paper() {
  constexpr std::string_view kBytesCount =
      "Large vectors pay for bytes on the busiest link, and on sides that are powers of 2 Swing or "
      "the ring has fewer.";
  return {"trivance",
          "Trivance: Latency-Optimal AllReduce by Shortcutting Multiport Networks",
          {{"steps", "The steps of the latency variant on a ring of 81", exactly(4),
            [](Lab& lab) {
              return lab.number(allreduce("81", "1KiB", "--algorithm trivance-latency"), "/steps");
            }},
           {"congestion", "One-way Bruck's congestion over Trivance's, on a ring of 27", exactly(3),
            [](Lab& lab) {
              const double trivance = congestion(lab, "--algorithm trivance-latency");
              return congestion(lab, "--algorithm bruck-latency --form one-way") / trivance;
            }},
           {"time", "The bandwidth variant's time for 2 KiB on a ring of 8, in ns", about(8847),
            [](Lab& lab) {
              return lab.number(allreduce("8", "2KiB", "--algorithm trivance-bandwidth"),
                                "/time_ns");
            }},
           gain("8", "128KiB"),
           gain("64", "512KiB"),
           gain("8x8", "512KiB"),
           gain("8x8", "8MiB", kBytesCount),
           gain("16x16x16", "2MiB"),
           gain("16x16x16", "128MiB", kBytesCount)}};
}

}  // namespace weft::repro
