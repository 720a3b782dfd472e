#include "model/cluster/data_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "model/core/errors.hpp"
#include "model/core/hash.hpp"

namespace weft::cluster {

using collective::Buffer;
using collective::Collective;

DataCheck::DataCheck(const collective::Shape& shape, const collective::Layout& layout,
                     std::span<store::GpuMemory* const> memories, std::uint64_t seed)
    : shape_(shape), layout_(layout), memories_(memories), seed_(seed) {}

void DataCheck::fill_inputs() const {
  for (std::uint32_t rank = 0; rank < shape_.ranks; ++rank) {
    for (std::uint32_t n = 0; n < shape_.chunks_in(Buffer::kInput); ++n) {
      memories_[rank]->write(layout_.address(rank, {Buffer::kInput}, n),
                             input(rank, shape_.input_start(rank) + n));
    }
  }
}

void DataCheck::check_outputs() const {
  const std::uint32_t part = shape_.chunks / shape_.ranks;
  const auto compare_everywhere = [&](std::uint32_t chunk, const Chunk& expected) {
    for (std::uint32_t rank = 0; rank < shape_.recipients(); ++rank) {
      compare(rank, chunk, expected);
    }
  };
  for (std::uint32_t chunk = 0; chunk < shape_.chunks; ++chunk) {
    switch (shape_.collective) {
      case Collective::kAllToAll:
        for (std::uint32_t sender = 0; sender < shape_.ranks; ++sender) {
          compare(chunk / part, sender * part + chunk % part, input(sender, chunk));
        }
        break;
      case Collective::kAllReduce:
        compare_everywhere(chunk, sum_over_ranks(chunk));
        break;
      case Collective::kAllGather:
        compare_everywhere(chunk, input(chunk / part, chunk));
        break;
      case Collective::kReduceScatter:
        compare(chunk / part, chunk % part, sum_over_ranks(chunk));
        break;
    }
  }
}

/// Every byte is odd, so that losing even one of them changes an output.
DataCheck::Chunk DataCheck::input(std::uint32_t rank, std::uint32_t vector_chunk) const {
  const std::uint64_t stream = split_mix(split_mix(seed_, rank), vector_chunk);
  const std::size_t size = layout_.size_of(rank, vector_chunk).value();
  Chunk bytes(size + sizeof(std::uint64_t));
  for (std::size_t at = 0; at < size; at += sizeof(std::uint64_t)) {
    const std::uint64_t word = split_mix(stream, at) | 0x0101010101010101U;
    std::memcpy(&bytes[at], &word, sizeof(word));
  }
  bytes.resize(size);
  return bytes;
}

DataCheck::Chunk DataCheck::sum_over_ranks(std::uint32_t vector_chunk) const {
  Chunk sum(layout_.size_of(0, vector_chunk).value());
  for (std::uint32_t rank = 0; rank < shape_.contributors(); ++rank) {
    const Chunk part = input(rank, vector_chunk);
    std::transform(sum.begin(), sum.end(), part.begin(), sum.begin(), std::plus<std::uint8_t>());
  }
  return sum;
}

void DataCheck::compare(std::uint32_t rank, std::uint32_t output_chunk,
                        const Chunk& expected) const {
  const NetworkAddress start = layout_.address(rank, {Buffer::kOutput}, output_chunk);
  Chunk found(expected.size());
  memories_[rank]->read(start, found);
  if (found == expected) {
    return;
  }
  const auto [wrong, right] = std::ranges::mismatch(found, expected);
  const Bytes offset(wrong - found.begin());
  throw CheckFailed(fmt::format(
      "wrong data on GPU {}: byte {} of output chunk {} (NPA {:#x}, SPA {:#x}) is {:#04x} and must "
      "be {:#04x}",
      rank, offset.value(), output_chunk, (start + offset).value(),
      memories_[rank]->translate(start + offset).value(), *wrong, *right));
}

}  // namespace weft::cluster
