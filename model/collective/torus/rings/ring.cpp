#include "model/collective/torus/rings/ring.hpp"

#include <numeric>

namespace weft::torus::rings {

std::vector<std::uint32_t> Ring::carried(const Move& move) const {
  std::vector<std::uint32_t> numbers = offsets[move.list];
  for (std::uint32_t& number : numbers) {
    number = (move.origin + number) % move.modulus;
  }
  return numbers;
}

std::vector<std::vector<std::uint32_t>> Ring::held(std::uint32_t done) const {
  std::vector<std::vector<bool>> gone(length, std::vector<bool>(blocks));
  for (std::uint32_t round = 0; scatters() && round < done; ++round) {
    for_each_move(round, [&](const Move& move) {
      for (const std::uint32_t block : carried(move)) {
        gone[move.sender][block] = true;
      }
    });
  }
  for (const std::uint32_t node : resting) {
    gone[node][0] = done > 0 && done < rounds.size();
  }

  std::vector<std::vector<std::uint32_t>> kept(length);
  for (std::uint32_t node = 0; node < length; ++node) {
    for (std::uint32_t block = 0; block < blocks; ++block) {
      if (!gone[node][block]) {
        kept[node].push_back(block);
      }
    }
  }
  return kept;
}

void Ring::give(std::uint32_t sender, std::int32_t hops,
                const std::vector<std::uint32_t>& distances, Sign sign) {
  if (distances.empty()) {
    return;
  }
  rounds.back().moves.push_back({.sender = sender,
                                 .hops = hops,
                                 .origin = sender,
                                 .list = static_cast<std::uint32_t>(offsets.size()),
                                 .modulus = blocks});
  for (std::uint32_t& offset : offsets.emplace_back(distances)) {
    offset = sign > 0 ? offset : blocks - offset;
  }
}

std::function<std::uint32_t(std::uint32_t)> place_by_stride(std::uint32_t stride,
                                                            std::uint32_t blocks) {
  return [stride, blocks](std::uint32_t block) {
    const std::uint32_t walks = std::gcd(stride, blocks);
    std::uint32_t place = block % walks * blocks;
    for (std::uint32_t at = block % walks; walks != stride && at != block;
         at = (at + stride) % blocks) {
      ++place;
    }
    return place;
  };
}

}  // namespace weft::torus::rings
