// A GPU's memory, and the view of it that its page table gives to the network.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "model/mmu/page.hpp"
#include "model/transport/store/sparse_memory.hpp"

namespace weft::store {

class GpuMemory {
 public:
  /// Walks the page table in software, without the Link MMU.
  using Walk = std::function<SystemAddress(NetworkAddress)>;

  /// No page is smaller than `page_size`, and none moves once it has been used.
  GpuMemory(mmu::PageSize page_size, Walk walk);

  /// Holds the page table as well as the data.
  [[nodiscard]] SparseMemory& physical() { return physical_; }

  SystemAddress translate(NetworkAddress address);
  void read(NetworkAddress address, std::span<std::uint8_t> bytes);
  void write(NetworkAddress address, std::span<const std::uint8_t> bytes);

 private:
  struct RecentWalk {
    std::uint64_t page = ~std::uint64_t{0};
    SystemAddress base;
  };

  template <typename Byte, typename Access>
  void for_each_page(NetworkAddress address, std::span<Byte> bytes, Access access);

  SparseMemory physical_;
  unsigned page_bits_;
  Walk walk_;
  std::vector<RecentWalk> recent_;
};

}  // namespace weft::store
