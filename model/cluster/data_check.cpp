#include "model/cluster/data_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include <array>
#include <vector>
#include "model/cluster/slices.hpp"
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
      const std::uint32_t chunk = shape_.input_start(rank) + n;
      const NetworkAddress start = layout_.address(rank, {Buffer::kInput}, n);
      for_each_slice(layout_.size_of(rank, chunk).value(), [&](std::size_t at, Slice bytes) {
        make_input(rank, chunk, at, bytes);
        memories_[rank]->write(start + Bytes(at), bytes);
      });
    }
  }
}

void DataCheck::check_outputs() const {
  const std::uint32_t part = shape_.chunks / shape_.ranks;
  for (std::uint32_t chunk = 0; chunk < shape_.chunks; ++chunk) {
    const auto one = [](std::uint32_t rank) { return Ranks{rank, rank + 1}; };
    const Ranks contributors{0, shape_.contributors()};
    const Ranks recipients{0, shape_.recipients()};
    switch (shape_.collective) {
      case Collective::kAllToAll:
        for (std::uint32_t sender = 0; sender < shape_.ranks; ++sender) {
          compare(one(sender), chunk, one(chunk / part), sender * part + chunk % part);
        }
        break;
      case Collective::kAllReduce:
        compare(contributors, chunk, recipients, chunk);
        break;
      case Collective::kAllGather:
        compare(one(chunk / part), chunk, recipients, chunk);
        break;
      case Collective::kReduceScatter:
        compare(contributors, chunk, one(chunk / part), chunk % part);
        break;
    }
  }
}

/// Every byte is odd, so that losing even one of them changes an output.
void DataCheck::make_input(std::uint32_t rank, std::uint32_t vector_chunk, std::size_t offset,
                           Slice bytes) const {
  constexpr std::size_t kWord = sizeof(std::uint64_t);
  // One random slice, with another random word added for each place where it is used.
  static const auto kPattern = [] {
    std::array<std::uint64_t, kSliceBytes / kWord + 1> words{};
    std::ranges::generate(words, [n = 0U]() mutable { return split_mix(0, n++); });
    return words;
  }();
  const std::uint64_t key = split_mix(split_mix(split_mix(seed_, rank), vector_chunk), offset);
  std::uint8_t* const out = bytes.data();
  const auto put = [=](std::size_t n, std::size_t size) {
    const std::uint64_t word = (kPattern[n] + key) | 0x0101010101010101U;
    std::memcpy(out + n * kWord, &word, size);
  };
  const std::size_t words = bytes.size() / kWord;
  for (std::size_t n = 0; n < words; ++n) {
    put(n, kWord);
  }
  put(words, bytes.size() % kWord);
}

void DataCheck::compare(Ranks summed, std::uint32_t vector_chunk, Ranks holders,
                        std::uint32_t output_chunk) const {
  const Bytes size = layout_.size_of(summed.first, vector_chunk);
  std::vector<std::uint8_t> room(std::min<std::size_t>(size.value(), kSliceBytes));
  for_each_slice(size.value(), [&](std::size_t at, Slice expected) {
    const Slice other = std::span(room).first(expected.size());
    make_input(summed.first, vector_chunk, at, expected);
    for (std::uint32_t rank = summed.first + 1; rank < summed.end; ++rank) {
      make_input(rank, vector_chunk, at, other);
      add_bytes(other, expected.data());
    }
    for (std::uint32_t rank = holders.first; rank < holders.end; ++rank) {
      const NetworkAddress start = layout_.address(rank, {Buffer::kOutput}, output_chunk);
      memories_[rank]->read(start + Bytes(at), other);
      if (std::memcmp(other.data(), expected.data(), other.size()) == 0) {
        continue;
      }
      const auto [wrong, right] = std::ranges::mismatch(other, expected);
      const Bytes offset = Bytes(at) + Bytes(wrong - other.begin());
      throw CheckFailed(fmt::format(
          "wrong data on GPU {}: byte {} of output chunk {} (NPA {:#x}, SPA {:#x}) is {:#04x} and "
          "must be {:#04x}",
          rank, offset.value(), output_chunk, (start + offset).value(),
          memories_[rank]->translate(start + offset).value(), *wrong, *right));
    }
  });
}

}  // namespace weft::cluster
