#include "model/core/setting.hpp"

#include <string>

namespace weft {

void check_declared(std::span<const Declared> all, const void* settings, std::string_view member) {
  for (const Declared& setting : all) {
    std::string name(setting.name);
    if (const std::size_t star = name.find('*'); star != std::string::npos) {
      name.replace(star, 1, member);
    }
    std::visit(
        [&]<typename Scalar>(const Values<Scalar>& values) {
          for (const Scalar value :
               values.get(static_cast<const std::byte*>(settings) + setting.offset)) {
            check_range(name, value, values.range);
          }
        },
        setting.values);
  }
}

}  // namespace weft
