// All that a driver needs from its platform.
#pragma once

#include <cstdint>

namespace weft {

/// A bit field of a 32-bit register.
struct RegisterField {
  unsigned low;
  unsigned width;

  [[nodiscard]] constexpr std::uint32_t max() const { return ~std::uint32_t{0} >> (32 - width); }
  [[nodiscard]] constexpr std::uint32_t mask() const { return max() << low; }
  [[nodiscard]] constexpr std::uint32_t get(std::uint32_t word) const {
    return (word >> low) & max();
  }
  /// The low `width` bits of `value`, in their place.
  [[nodiscard]] constexpr std::uint32_t put(std::uint64_t value) const {
    return (static_cast<std::uint32_t>(value) & max()) << low;
  }
};

template <typename... Fields>
constexpr std::uint32_t masks(Fields... fields) {
  return (fields.mask() | ...);
}

/// One block's 32-bit registers, by byte offset. A write may be posted, but accesses take effect
/// in the order of the calls, so a read sees every earlier write.
class RegisterBus {
 public:
  RegisterBus() = default;
  RegisterBus(const RegisterBus&) = delete;
  RegisterBus& operator=(const RegisterBus&) = delete;
  virtual ~RegisterBus() = default;

  virtual std::uint32_t read(std::uint32_t offset) = 0;
  virtual void write(std::uint32_t offset, std::uint32_t value) = 0;
};

}  // namespace weft
