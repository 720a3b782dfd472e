// Deals a program's steps out to MSCCL's thread blocks.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sw/formats/msccl_listing.hpp"

namespace weft::formats::msccl {

/// Thread blocks and steps on all GPUs. So many always fit in a file that our reader takes.
inline constexpr std::uint64_t kMostElements = 1U << 20U;

/// Throws `BadInput` above `kMostElements`.
void check_elements(const std::string& program, std::uint64_t elements);

/// Whether a thread block may both send and receive. That takes fewer, but a send that waits for
/// room then holds up the receives.
enum class Ways : std::uint8_t { kBoth, kOne };

/// Takes a program's steps in an order in which they can run. Each end of a connection gets one
/// thread block, and a step waits for those in other blocks that used its chunks before it.
class Blocks {
 public:
  Blocks(std::string name, const collective::Shape& shape, Ways ways);

  /// `step` only sends, only receives or is local, and its chunks are contiguous.
  void add(collective::StepId origin, const collective::Step& step);

  [[nodiscard]] std::vector<Gpu> take() && { return std::move(gpus_); }

 private:
  /// For each thread block, one more than the latest of its steps.
  using Latest = std::map<std::uint32_t, std::uint32_t>;

  struct Connection {
    std::uint32_t channel = 0;
    std::optional<std::uint32_t> sender;  ///< Its thread block.
    std::optional<std::uint32_t> receiver;
  };
  struct Chunk {
    std::optional<collective::Dependency> writer;
    std::vector<collective::Dependency> readers;  ///< Since that write.
  };
  struct Peers {
    std::vector<std::uint32_t> sent_to;
    std::uint32_t received_from = 0;
  };
  struct Rank {
    std::map<std::uint32_t, std::uint32_t> last_block;  ///< Of each lane.
    std::map<std::uint32_t, Peers> channels;
    std::vector<Latest> waited_for;  ///< By each thread block.
  };

  Connection& connection(std::uint32_t sender, std::uint32_t receiver, std::uint32_t channel);
  std::uint32_t block_for(collective::StepId origin, const collective::Step& step);
  std::uint32_t new_block(std::uint32_t rank);
  void append(std::uint32_t rank, std::uint32_t block, Step step, const Latest& needed);

  std::string name_;
  collective::Shape shape_;
  Ways ways_;
  std::vector<Gpu> gpus_;
  std::vector<Rank> ranks_;
  boost::unordered_flat_map<std::uint64_t, Connection> connections_;
  boost::unordered_flat_map<std::size_t, Chunk> chunks_;
  std::uint64_t elements_ = 0;
};

/// Its shape may have more scratch chunks than the program's.
/// Throws `BadInput` if the result would be too large, and `CheckFailed` if the program is wrong.
Listing lower(const collective::Program& program, Ways ways);

/// Those that this step of a program becomes.
std::uint64_t least_elements(const collective::Step& step);

}  // namespace weft::formats::msccl
