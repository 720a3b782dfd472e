// A field that may lie across several 32-bit words, lowest first.
#pragma once

#include <algorithm>

#include "model/core/register_bus.hpp"

namespace weft::tb {

inline constexpr unsigned kWordBits = 32;

/// Calls `take(word, field, done)` for each word that holds some of `width` bits from `low`, with
/// the number of them in the words before.
void for_each_piece(unsigned low, unsigned width, const auto& take) {
  for (unsigned done = 0; done < width;) {
    const unsigned offset = (low + done) % kWordBits;
    const RegisterField field{offset, std::min(width - done, kWordBits - offset)};
    take((low + done) / kWordBits, field, done);
    done += field.width;
  }
}

}  // namespace weft::tb
