// A program as MSCCL's XML lists it: thread blocks with one peer each way.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "model/collective/program.hpp"

namespace weft::formats::msccl {

// The runtime's limits that a program can always be made to keep.
inline constexpr std::uint32_t kMostCount = 71;
inline constexpr std::uint32_t kMostPeersOnChannel = 32;

struct Step {
  collective::Action action = collective::Action::kNothing;
  collective::Chunks source;
  collective::Chunks destination;
  std::uint32_t count = 0;
  std::optional<collective::Dependency> after;  ///< Its `lane` is a thread block's place.
  bool awaited = false;                         ///< `hasdep`
  std::size_t line = 0;                         ///< If it was read.
};

struct ThreadBlock {
  std::uint32_t id = 0;
  std::optional<std::uint32_t> send_to;
  std::optional<std::uint32_t> receive_from;
  std::uint32_t channel = 0;
  std::vector<Step> steps;
};

using Gpu = std::vector<ThreadBlock>;

struct Listing {
  collective::Shape shape;
  std::vector<Gpu> gpus;
};

}  // namespace weft::formats::msccl
