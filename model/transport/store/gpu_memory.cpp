#include "model/transport/store/gpu_memory.hpp"

#include <algorithm>
#include <utility>

namespace weft::store {
namespace {

/// A prime, so that pages a power of two apart do not collide.
constexpr std::size_t kRecentWalks = 509;

}  // namespace

GpuMemory::GpuMemory(mmu::PageSize page_size, Walk walk)
    : page_bits_(mmu::offset_bits(page_size)), walk_(std::move(walk)), recent_(kRecentWalks) {}

SystemAddress GpuMemory::translate(NetworkAddress address) {
  const std::uint64_t page = address.value() >> page_bits_;
  const NetworkAddress start(page << page_bits_);
  RecentWalk& recent = recent_[page % kRecentWalks];
  if (recent.page != page) {
    recent = {page, walk_(start)};
  }
  return recent.base + (address - start);
}

template <typename Byte, typename Access>
void GpuMemory::for_each_page(NetworkAddress address, std::span<Byte> bytes, Access access) {
  const std::size_t page_bytes = std::size_t{1} << page_bits_;
  while (!bytes.empty()) {
    const std::size_t length = std::min(bytes.size(), page_bytes - address.value() % page_bytes);
    access(translate(address), bytes.first(length));
    address += Bytes(length);
    bytes = bytes.subspan(length);
  }
}

void GpuMemory::read(NetworkAddress address, std::span<std::uint8_t> bytes) {
  for_each_page(address, bytes, [&](SystemAddress at, auto part) { physical_.read(at, part); });
}

void GpuMemory::write(NetworkAddress address, std::span<const std::uint8_t> bytes) {
  for_each_page(address, bytes, [&](SystemAddress at, auto part) { physical_.write(at, part); });
}

}  // namespace weft::store
