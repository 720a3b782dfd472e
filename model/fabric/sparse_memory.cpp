#include "model/fabric/sparse_memory.hpp"

#include <algorithm>

namespace weft::fabric {

void SparseMemory::read(SystemAddress address, std::span<std::uint8_t> bytes) const {
  while (!bytes.empty()) {
    const std::size_t offset = address.value() % kFrameBytes;
    const std::size_t length = std::min(bytes.size(), kFrameBytes - offset);
    const auto frame = frames_.find(address.value() / kFrameBytes);
    if (frame == frames_.end()) {
      std::fill_n(bytes.data(), length, 0);
    } else {
      std::copy_n(frame->second.data() + offset, length, bytes.data());
    }
    address += Bytes(length);
    bytes = bytes.subspan(length);
  }
}

void SparseMemory::write(SystemAddress address, std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const std::size_t offset = address.value() % kFrameBytes;
    const std::size_t length = std::min(bytes.size(), kFrameBytes - offset);
    std::copy_n(bytes.data(), length, frames_[address.value() / kFrameBytes].data() + offset);
    address += Bytes(length);
    bytes = bytes.subspan(length);
  }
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

}  // namespace weft::fabric
