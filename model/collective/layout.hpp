// Where a program's buffers lie in each GPU's network addresses.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "model/collective/all_pairs.hpp"
#include "model/collective/program.hpp"
#include "model/core/units.hpp"

namespace weft::collective {

/// Every GPU has the same layout: input, output, scratch and an inbox, each from the start of a
/// page. A put lands in its destination. Any other message lands in a place of its own in the
/// inbox, from which the receiving step takes it.
///
/// Chunks lie `chunk_size()` apart, which is the size divided by the chunks and rounded up. The
/// last chunks of the vector are short or empty, so that it has exactly the size.
class Layout {
 public:
  /// Gives out the places in the inboxes. Copy it to start again.
  class Inboxes {
   public:
    /// Where the first chunk of this step's message lands. Call it in the order of sending.
    NetworkAddress place(StepId id, const Step& step);

   private:
    friend Layout;

    Bytes chunk_size_;
    std::unordered_map<std::uint64_t, NetworkAddress> next_;  ///< By connection.
  };

  static constexpr NetworkAddress kBase{std::uint64_t{1} << 40U};

  /// The program must have passed `validate`.
  Layout(const Program& program, Bytes size, Bytes page_size, NetworkAddress base = kBase);

  /// An uneven All-to-All, in which rank i has `sizes[i * ranks + j]` for rank j. Its chunks lie as
  /// far apart as the largest is long, like the fixed buffers of a mixture of experts.
  Layout(const AllPairs& all_to_all, std::vector<Bytes> sizes, Bytes page_size,
         NetworkAddress base = kBase);

  [[nodiscard]] Bytes chunk_size() const { return chunk_size_; }

  /// The bytes that this chunk of the vector really holds. Only uneven sizes differ by `rank`.
  [[nodiscard]] Bytes size_of(std::uint32_t rank, std::uint32_t vector_chunk) const;

  /// Of the nth of these chunks.
  [[nodiscard]] NetworkAddress address(std::uint32_t rank, Chunks chunks, std::uint32_t n) const;

  [[nodiscard]] const Inboxes& inboxes() const { return inboxes_; }

  /// From the base to the end of the inbox: a whole number of pages.
  [[nodiscard]] Bytes extent() const { return extent_; }

  /// The most that one GPU's buffers and inbox hold.
  [[nodiscard]] Bytes footprint() const { return footprint_; }

 private:
  Shape shape_;
  Bytes size_;
  Bytes chunk_size_;
  std::vector<Bytes> uneven_;
  std::array<NetworkAddress, kBuffers.size()> buffers_;
  Inboxes inboxes_;
  Bytes extent_;
  Bytes footprint_;
};

}  // namespace weft::collective
