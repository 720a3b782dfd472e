#include "sw/formats/chakra_omissions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

constexpr std::size_t kMostNamesShown = 16;

/// In the order of `Omissions::Kind`.
constexpr std::array<std::string_view, 8> kTexts{
    "it has no duration, num_ops or tensor_size, and takes no time",
    "it is host work with no duration, and takes no time: only a GPU has a roofline",
    "it communicates, but is passed over as host work or compute, and moves no data",
    "it names no peer, so it takes its recorded time and moves no data",
    "its control dependency on an absent node is dropped",
    "its control dependency closes a cycle, and is dropped",
    "its involved_dim is not used, because it names a process group",
    "it has an attribute that is not read"};

}  // namespace

void Omissions::add(Kind kind, const workload::Trace& trace, std::uint32_t node) {
  if (Tally& tally = tallies_.at(static_cast<std::size_t>(kind)); tally.count++ == 0) {
    tally.first = trace.origin(node);
  }
}

void Omissions::add_unknown(std::string_view attribute, const workload::Trace& trace,
                            std::uint32_t node) {
  add(Kind::kUnknownAttribute, trace, node);
  if (unknown_.size() < kMostNamesShown) {
    unknown_.insert(shown(attribute));
  }
}

void Omissions::report(Warnings& warnings) const {
  static_assert(kTexts.size() == std::tuple_size_v<decltype(tallies_)>);
  for (std::size_t kind = 0; kind < tallies_.size(); ++kind) {
    const auto& [count, first] = tallies_.at(kind);
    const bool named = static_cast<Kind>(kind) == Kind::kUnknownAttribute;
    if (count > 0) {
      warnings.add(fmt::format("{}: {} ({} in all files{})", first, kTexts.at(kind), count,
                               named ? fmt::format(": {}", fmt::join(unknown_, ", ")) : ""));
    }
  }
}

}  // namespace weft::formats
