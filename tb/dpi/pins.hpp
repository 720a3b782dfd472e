// A block's ports as four-state wires, by their names in the RTL.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tb/dpi/weft_dpi.h"

namespace weft::dpi {

/// A port as the RTL declares it: `logic [rows-1:0][columns-1:0][bits-1:0]`. A dimension that it
/// lacks is 0.
struct Shape {
  const char* name;
  unsigned bits = 1;
  unsigned columns = 0;
  unsigned rows = 0;
};

/// One element, in the code of `weft_logic`.
struct Bits {
  std::uint64_t value = 0;
  std::uint64_t unknown = 0;

  [[nodiscard]] std::uint64_t ones() const { return value & ~unknown; }
};

/// One port. It starts as X.
class Pin {
 public:
  explicit Pin(const Shape& shape);

  [[nodiscard]] const weft_port& port() const { return port_; }
  [[nodiscard]] bool was_sampled() const { return was_sampled_; }

  [[nodiscard]] Bits get(unsigned element) const;
  /// Takes the low bits of `value`.
  void set(unsigned element, std::uint64_t value);
  /// Sets all of a port of up to 64 bits.
  void set_whole(std::uint64_t value);
  void set_to_x();
  /// Throws `BadInput` if `first` lies beyond the port.
  void sample(unsigned first, std::span<const weft_logic> words);

  /// The first element in which `found` is not this. An X here matches anything.
  [[nodiscard]] std::optional<unsigned> first_difference(const Pin& found) const;

  /// As in `link_o[1][2]`.
  [[nodiscard]] std::string name_of(unsigned element) const;
  /// As in `8'h1f`, or with an X or a Z `4'b01xz`.
  [[nodiscard]] std::string text_of(unsigned element) const;

 private:
  void set_bits(unsigned low, unsigned width, std::uint64_t value);

  Shape shape_;
  weft_port port_;
  std::vector<weft_logic> words_;
  bool was_sampled_ = false;
};

/// All ports of a block, in the RTL's order.
class Pins {
 public:
  explicit Pins(std::span<const Shape> shapes);

  [[nodiscard]] std::span<Pin> all() { return pins_; }
  [[nodiscard]] std::span<const Pin> all() const { return pins_; }

  /// These throw `BadInput`, listing the ports, if there is none of that name.
  [[nodiscard]] Pin& operator[](std::string_view name) { return pins_[index_of(name)]; }
  [[nodiscard]] const Pin& operator[](std::string_view name) const { return pins_[index_of(name)]; }

 private:
  [[nodiscard]] std::size_t index_of(std::string_view name) const;

  std::vector<Pin> pins_;
  std::unordered_map<std::string_view, std::size_t> indices_;
};

}  // namespace weft::dpi
