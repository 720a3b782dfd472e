#include "tb/dpi/checker.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/core/errors.hpp"
#include "tb/mismatch.hpp"

namespace weft::dpi {

Checker::Checker(std::unique_ptr<Block> block)
    : model_(std::move(block)), design_(model_.outputs()) {}

void Checker::step() {
  require_every_port();
  const Bits reset = design_["rst_i"].get(0);
  if (waits_for_reset_ && reset.ones() == 0) {
    return;
  }
  waits_for_reset_ = true;  // It stays so if anything below throws.
  const bool compares = reset.value == 0 && reset.unknown == 0;
  if (compares) {
    compare_outputs();
  }
  model_.step(design_);
  cycles_agreed_ += compares ? 1 : 0;
  waits_for_reset_ = false;
}

void Checker::require_every_port() const {
  for (const Pin& pin : design_.all()) {
    if (!pin.was_sampled()) {
      throw BadInput(fmt::format("{} has not been sampled", pin.port().name));
    }
  }
}

void Checker::compare_outputs() const {
  const Pin* found = design_.all().data();
  for (const Pin& expected : model_.outputs().all()) {
    if (const auto element = expected.first_difference(*found)) {
      throw tb::Mismatch(0, fmt::format("cycle {}: {}: expected {}, found {}",
                                        model_.cycle().value(), expected.name_of(*element),
                                        expected.text_of(*element), found->text_of(*element)));
    }
    ++found;
  }
}

}  // namespace weft::dpi
