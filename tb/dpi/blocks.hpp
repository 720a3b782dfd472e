// The pins of the three blocks.
#pragma once

#include <memory>
#include <string_view>

#include "tb/dpi/pin_model.hpp"

namespace weft::dpi {

/// Takes what `weft_model_new` does. Throws `BadInput`.
std::unique_ptr<Block> make_block(std::string_view name, std::string_view parameters);

}  // namespace weft::dpi
