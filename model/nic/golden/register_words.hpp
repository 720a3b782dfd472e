// The values of the registers.
#pragma once

#include <array>
#include <cstdint>

#include "model/nic/registers.hpp"

namespace weft::nic::golden {

inline constexpr std::uint32_t kWindowBytes = 512;

class RegisterWords {
 public:
  [[nodiscard]] std::uint32_t& operator[](std::uint32_t offset) { return words_[offset / 4]; }
  [[nodiscard]] std::uint32_t operator[](std::uint32_t offset) const { return words_[offset / 4]; }

  [[nodiscard]] std::uint32_t get(std::uint32_t offset, RegisterField field) const {
    return field.get((*this)[offset]);
  }
  [[nodiscard]] bool is_set(std::uint32_t offset, RegisterField field) const {
    return get(offset, field) != 0;
  }
  [[nodiscard]] std::uint64_t wide(std::uint32_t low, std::uint32_t high) const {
    return std::uint64_t{(*this)[high]} << 32U | (*this)[low];
  }

 private:
  std::array<std::uint32_t, kWindowBytes / 4> words_{};
};

}  // namespace weft::nic::golden
