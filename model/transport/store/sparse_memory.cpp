#include "model/transport/store/sparse_memory.hpp"

#include <algorithm>
#include <utility>

namespace weft::store {
namespace {

/// How far from `offset` a page's bytes lie end to end, or were all never written; up to `most`.
std::size_t run_length(std::span<std::uint8_t* const> frames, std::size_t frame_bytes,
                       std::size_t offset, std::size_t most) {
  std::size_t last = offset / frame_bytes;
  while (last + 1 < frames.size() && (last + 1) * frame_bytes < offset + most &&
         frames[last + 1] == (frames[last] == nullptr ? nullptr : frames[last] + frame_bytes)) {
    ++last;
  }
  return std::min(most, (last + 1) * frame_bytes - offset);
}

}  // namespace

void SparseMemory::read(SystemAddress address, std::span<std::uint8_t> bytes) const {
  static constexpr Page kUnwritten{};
  while (!bytes.empty()) {
    const auto found = pages_.find(address.value() / kPageBytes);
    const Page& page = found == pages_.end() ? kUnwritten : found->second;
    const std::size_t offset = address.value() % kPageBytes;
    const std::size_t length = run_length(page, kFrameBytes, offset, bytes.size());
    if (const std::uint8_t* frame = page[offset / kFrameBytes]) {
      std::copy_n(frame + offset % kFrameBytes, length, bytes.data());
    } else {
      std::fill_n(bytes.data(), length, 0);
    }
    address += Bytes(length);
    bytes = bytes.subspan(length);
  }
}

void SparseMemory::write(SystemAddress address, std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    Page& page = pages_[address.value() / kPageBytes];
    const std::size_t offset = address.value() % kPageBytes;
    const std::size_t end = std::min(offset + bytes.size(), kPageBytes);
    for (std::size_t frame = offset / kFrameBytes; frame * kFrameBytes < end; ++frame) {
      page[frame] = page[frame] == nullptr ? new_frame() : page[frame];
    }
    const std::size_t length = run_length(page, kFrameBytes, offset, bytes.size());
    std::copy_n(bytes.data(), length, page[offset / kFrameBytes] + offset % kFrameBytes);
    address += Bytes(length);
    bytes = bytes.subspan(length);
  }
}

std::uint8_t* SparseMemory::new_frame() {
  if (slab_used_ == kSlabBytes) {
    slabs_.push_back(std::make_unique<std::array<std::uint8_t, kSlabBytes>>());
    slab_used_ = 0;
  }
  return slabs_.back()->data() + std::exchange(slab_used_, slab_used_ + kFrameBytes);
}

std::uint64_t SparseMemory::read_word(SystemAddress address) const {
  std::array<std::uint8_t, 8> bytes{};
  read(address, bytes);
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    word |= std::uint64_t{bytes[i]} << (8 * i);
  }
  return word;
}

void SparseMemory::write_word(SystemAddress address, std::uint64_t word) {
  std::array<std::uint8_t, 8> bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] = static_cast<std::uint8_t>(word >> (8 * i));
  }
  write(address, bytes);
}

}  // namespace weft::store
