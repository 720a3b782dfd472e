#include "tb/dpi/pins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "model/core/errors.hpp"
#include "model/core/limits.hpp"
#include "tb/bit_pieces.hpp"

namespace weft::dpi {
namespace {

using tb::for_each_piece;
using tb::kWordBits;

constexpr weft_logic kAllX{~0U, ~0U};

}  // namespace

Pin::Pin(const Shape& shape)
    : shape_(shape),
      port_{shape.name, std::string_view(shape.name).ends_with("_i") ? 1 : 0,
            std::max(shape.rows, 1U) * std::max(shape.columns, 1U), shape.bits},
      words_((port_.elements * port_.bits + kWordBits - 1) / kWordBits, kAllX) {}

Bits Pin::get(unsigned element) const {
  Bits bits;
  for_each_piece(element * port_.bits, port_.bits,
                 [&](unsigned word, RegisterField field, unsigned done) {
                   bits.value |= std::uint64_t{field.get(words_[word].aval)} << done;
                   bits.unknown |= std::uint64_t{field.get(words_[word].bval)} << done;
                 });
  return bits;
}

void Pin::set(unsigned element, std::uint64_t value) {
  set_bits(element * port_.bits, port_.bits, value);
}

void Pin::set_whole(std::uint64_t value) { set_bits(0, port_.elements * port_.bits, value); }

void Pin::set_bits(unsigned low, unsigned width, std::uint64_t value) {
  for_each_piece(low, width, [&](unsigned word, RegisterField field, unsigned done) {
    words_[word].aval = (words_[word].aval & ~field.mask()) | field.put(value >> done);
    words_[word].bval &= ~field.mask();
  });
}

void Pin::set_to_x() { std::ranges::fill(words_, kAllX); }

void Pin::sample(unsigned first, std::span<const weft_logic> words) {
  if (first >= words_.size()) {
    check_range(fmt::format("the first word of {}", port_.name), std::size_t{first},
                {0, words_.size() - 1});
  }
  std::copy_n(words.begin(), std::min(words.size(), words_.size() - first), words_.begin() + first);
  was_sampled_ = true;
}

std::optional<unsigned> Pin::first_difference(const Pin& found) const {
  for (unsigned word = 0; word < words_.size(); ++word) {
    const weft_logic& ours = words_[word];
    const weft_logic& theirs = found.words_[word];
    const std::uint32_t wrong = ((ours.aval ^ theirs.aval) | theirs.bval) & ~ours.bval;
    if (wrong != 0) {
      return (word * kWordBits + std::countr_zero(wrong)) / port_.bits;
    }
  }
  return std::nullopt;
}

std::string Pin::name_of(unsigned element) const {
  if (shape_.rows != 0) {
    return fmt::format("{}[{}][{}]", port_.name, element / shape_.columns,
                       element % shape_.columns);
  }
  return shape_.columns != 0 ? fmt::format("{}[{}]", port_.name, element) : port_.name;
}

std::string Pin::text_of(unsigned element) const {
  const Bits bits = get(element);
  if (bits.unknown == 0) {
    return fmt::format("{}'h{:x}", port_.bits, bits.value);
  }
  std::string text = fmt::format("{}'b", port_.bits);
  for (unsigned bit = port_.bits; bit-- != 0;) {
    text += "01zx"[(bits.value >> bit & 1U) + 2 * (bits.unknown >> bit & 1U)];
  }
  return text;
}

Pins::Pins(std::span<const Shape> shapes) : pins_(shapes.begin(), shapes.end()) {
  for (const Shape& shape : shapes) {
    indices_.emplace(shape.name, indices_.size());
  }
}

std::size_t Pins::index_of(std::string_view name) const {
  if (const auto found = indices_.find(name); found != indices_.end()) {
    return found->second;
  }
  std::string names;
  for (const Pin& pin : pins_) {
    names.append(names.empty() ? "" : ", ").append(pin.port().name);
  }
  throw BadInput(fmt::format("there is no port '{}'; allowed: {}", name, names));
}

}  // namespace weft::dpi
