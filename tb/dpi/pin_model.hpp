// A golden model behind the RTL's pins.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "model/core/axi_lite.hpp"
#include "model/core/units.hpp"
#include "tb/dpi/pins.hpp"

namespace weft::dpi {

/// Reads the inputs of one cycle. To read a bit that is X or Z throws `CheckFailed`, so a block
/// reads only what has meaning.
class InputReader {
 public:
  InputReader(const Pins& pins, Cycle cycle) : pins_(pins), cycle_(cycle) {}

  /// Only the bits of `needed` must be known. The others read as 0 if they are not.
  [[nodiscard]] std::uint64_t bits(std::string_view name, unsigned element,
                                   std::uint64_t needed) const;

  template <typename Value>
  void operator()(Value& value, std::string_view name, unsigned element = 0) const {
    value = Value(bits(name, element, ~std::uint64_t{0}));
  }

  void registers(AxiLiteInputs& host) const;

 private:
  const Pins& pins_;
  Cycle cycle_;
};

/// The visitor of tb/outputs.hpp that puts one side's outputs on pins.
class OutputWriter {
 public:
  explicit OutputWriter(Pins& pins) : pins_(pins) {}

  void port(std::string_view name, auto value) {
    pins_[name].set_whole(static_cast<std::uint64_t>(value));
  }
  void element(std::string_view name, unsigned index, auto value) {
    pins_[name].set(index, static_cast<std::uint64_t>(value));
  }
  void elements(std::string_view name, const auto& items) { row(name, 0, items); }

  template <typename Value, typename Project = std::identity>
  void row(std::string_view name, unsigned index, const std::vector<Value>& items,
           Project project = {}) {
    Pin& pin = pins_[name];
    auto place = static_cast<unsigned>(index * items.size());
    for (const Value& item : items) {
      pin.set(place++, static_cast<std::uint64_t>(project(item)));
    }
  }

  /// The pins of the register port that its C++ form leaves out.
  void responses(const AxiLiteOutputs& block);

 private:
  Pins& pins_;
};

/// What differs from one block to the next.
class Block {
 public:
  Block() = default;
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  virtual ~Block() = default;

  [[nodiscard]] virtual std::vector<Shape> shapes() const = 0;
  /// Comes before any of the next two.
  virtual void reset() = 0;
  /// Gives the edge that ends cycle `now`.
  virtual void step(Cycle now, const InputReader& read) = 0;
  /// The outputs that have meaning in cycle `now`.
  virtual void show(Cycle now, OutputWriter& write) const = 0;
};

class PinModel {
 public:
  /// The model is just out of reset.
  explicit PinModel(std::unique_ptr<Block> block);

  /// From the last reset.
  [[nodiscard]] Cycle cycle() const { return now_; }
  /// Each output that has meaning in this cycle. All else is X.
  [[nodiscard]] const Pins& outputs() const { return outputs_; }

  /// Gives one edge. Throws `CheckFailed` if an input that has meaning is X or Z, or breaks the
  /// block's contract, and from then on until a reset.
  void step(const Pins& inputs);

 private:
  void reset();
  void show();

  std::unique_ptr<Block> block_;
  Pins outputs_;
  Cycle now_;
  bool broken_ = false;
};

}  // namespace weft::dpi
