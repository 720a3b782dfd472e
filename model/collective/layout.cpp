#include "model/collective/layout.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "model/core/amounts.hpp"

namespace weft::collective {
NetworkAddress Layout::Inboxes::place(StepId id, const Step& step) {
  NetworkAddress& next = next_.at(connection(id.rank, step.send_to, step.channel));
  const NetworkAddress address = next;
  next += chunk_size_ * step.count;
  return address;
}

Layout::Layout(const Program& program, Bytes size, Bytes page_size, NetworkAddress base)
    : shape_(program.shape()), size_(size), chunk_size_(divide_up(size.value(), shape_.chunks)) {
  const auto reserve = [&](Bytes bytes) {
    footprint_ += bytes;
    extent_ += page_size * divide_up(bytes.value(), page_size.value());
  };
  for (const Buffer buffer : kBuffers) {
    buffers_[static_cast<std::size_t>(buffer)] = base + extent_;
    if (shape_.resolve(0, {buffer}).buffer == buffer) {
      reserve(chunk_size_ * shape_.chunks_in(buffer));
    }
  }

  // Each connection has its own stretch of the inbox, so no address depends on timing.
  std::vector<std::map<std::uint64_t, Bytes>> inbound(shape_.ranks);
  program.for_each_step([&](StepId id, const Step& step) {
    if (uses(step.action).sends && step.action != Action::kPut) {
      inbound[step.send_to][connection(id.rank, step.send_to, step.channel)] +=
          chunk_size_ * step.count;
    }
  });
  inboxes_.chunk_size_ = chunk_size_;
  Bytes largest;
  for (const auto& connections : inbound) {
    Bytes used;
    for (const auto& [connection, bytes] : connections) {
      inboxes_.next_[connection] = base + extent_ + used;
      used += bytes;
    }
    largest = std::max(largest, used);
  }
  reserve(largest);
}

Layout::Layout(const AllPairs& all_to_all, std::vector<Bytes> sizes, Bytes page_size,
               NetworkAddress base)
    : Layout(all_to_all, std::ranges::max(sizes) * all_to_all.shape().ranks, page_size, base) {
  uneven_ = std::move(sizes);
}

Bytes Layout::size_of(std::uint32_t rank, std::uint32_t vector_chunk) const {
  if (!uneven_.empty()) {
    return uneven_[std::size_t{rank} * shape_.ranks + vector_chunk];
  }
  return std::min(chunk_size_, size_ - std::min(size_, chunk_size_ * vector_chunk));
}

NetworkAddress Layout::address(std::uint32_t rank, Chunks chunks, std::uint32_t n) const {
  const Chunks real = shape_.resolve(rank, chunks);
  return buffers_[static_cast<std::size_t>(real.buffer)] + chunk_size_ * real[n];
}

}  // namespace weft::collective
