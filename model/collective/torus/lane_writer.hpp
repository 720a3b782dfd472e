// Deals one rank's steps of one stream out to lanes, which wait for each other only for data.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <vector>

#include "model/collective/torus/packed_program.hpp"

namespace weft::torus {

/// Each peer has a lane for sending and one for receiving. Local work follows the latest receive.
class LaneWriter {
 public:
  /// The writers of one rank must use different channels and chunks, and write one after another.
  LaneWriter(PackedProgram& program, std::uint32_t rank, std::uint32_t channel);

  /// The step will see what all earlier ones wrote, and spoil nothing that they read. The first
  /// must send or receive.
  void add(collective::Step step);

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  struct Chunk {
    collective::Dependency writer{kNone, 0};
    std::uint32_t last_read = kNone;  ///< Since that write.
  };
  struct Read {
    collective::Dependency reader;
    std::uint32_t previous;
  };

  std::uint32_t lane_for(const collective::Step& step);
  Chunk& chunk(collective::Chunks chunks, std::uint32_t n);
  void find_awaited(std::uint32_t lane, const collective::Step& step);
  void await(std::uint32_t lane, collective::Dependency other);

  PackedProgram& program_;
  std::uint32_t rank_;
  std::uint32_t channel_;
  std::uint32_t first_lane_;
  std::uint32_t latest_lane_ = 0;
  boost::unordered_flat_map<std::uint32_t, std::uint32_t> lanes_;  ///< By peer and direction.
  /// For each of its lanes and each other, how many steps of the other it has waited for.
  std::vector<std::vector<std::uint32_t>> waited_;
  std::vector<collective::Dependency> awaited_;  ///< By the step in hand.
  std::vector<Chunk> chunks_;                    ///< The vector, and then scratch.
  std::vector<Read> reads_;
};

}  // namespace weft::torus
