// The all-reduce algorithms for rings and tori, and the forms that each takes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/collective/program.hpp"
#include "model/topology/torus_shape.hpp"

namespace weft::torus {

enum class Algorithm : std::uint8_t {
  kTrivanceLatency,
  kTrivanceBandwidth,
  kBruckLatency,
  kBruckBandwidth,
  kSwingLatency,
  kSwingBandwidth,
  kRecursiveDoubling,
  kHalvingDoubling,
  kBucket,
};

inline constexpr std::array kAlgorithms{
    Algorithm::kTrivanceLatency,   Algorithm::kTrivanceBandwidth, Algorithm::kBruckLatency,
    Algorithm::kBruckBandwidth,    Algorithm::kSwingLatency,      Algorithm::kSwingBandwidth,
    Algorithm::kRecursiveDoubling, Algorithm::kHalvingDoubling,   Algorithm::kBucket};

inline constexpr std::array<std::string_view, kAlgorithms.size()> kAlgorithmNames{
    "trivance-latency",   "trivance-bandwidth", "bruck-latency",
    "bruck-bandwidth",    "swing-latency",      "swing-bandwidth",
    "recursive-doubling", "halving-doubling",   "bucket"};

enum class Form : std::uint8_t {
  kPlain,           ///< One stream for each dimension; messages take the shorter way round.
  kMirrored,        ///< Each stream has a twin that goes the other way, on half of its data.
  kOneWay,          ///< Bruck with all messages of a step going the same way round.
  kLong,            ///< `trivance-bandwidth` with the longest last distance.
  kLongMirrored,    ///< The same, mirrored.
  kFolded,          ///< `swing-bandwidth` in which an odd ring's spare node hands over its vector.
  kFoldedMirrored,  ///< The same, mirrored.
};

inline constexpr std::array<std::string_view, 7> kFormNames{
    "plain", "mirrored", "one-way", "long", "long-mirrored", "folded", "folded-mirrored"};

constexpr std::string_view name(Algorithm algorithm) {
  return kAlgorithmNames[static_cast<std::size_t>(algorithm)];
}
constexpr std::string_view name(Form form) { return kFormNames[static_cast<std::size_t>(form)]; }

constexpr bool is_mirrored(Form form) {
  return form == Form::kMirrored || form == Form::kLongMirrored || form == Form::kFoldedMirrored;
}

/// Why the algorithm cannot do this collective on this shape, as a sentence that names it.
std::optional<std::string> refusal(
    Algorithm algorithm, const Shape& shape,
    collective::Collective collective = collective::Collective::kAllReduce);

/// `kPlain` and then the other forms that apply here. Empty if there is a refusal.
std::vector<Form> forms(Algorithm algorithm, const Shape& shape,
                        collective::Collective collective = collective::Collective::kAllReduce);

}  // namespace weft::torus
