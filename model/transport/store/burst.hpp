// What travels through a rack: a transfer is cut into bursts, and a burst into stores.
#pragma once

#include <cstdint>

#include "model/core/units.hpp"
#include "model/transport/transport.hpp"

namespace weft::store {

inline constexpr unsigned kMaxStoresInBurst = 64;

/// Stores to one aligned block of `burst_size`, which travel back to back between two stations; or
/// one translate-only request. Each store but the first starts at a multiple of `store_size`.
struct Burst {
  NetworkAddress address;
  NetworkAddress end;
  Picoseconds leaves;   ///< When its first byte leaves the sending GPU.
  Picoseconds arrives;  ///< When its first byte reaches the receiving station.
  /// From a store leaving that station to its acknowledgement reaching the sender.
  Picoseconds acknowledgement_delay;
  const std::uint8_t* payload = nullptr;
  std::uint32_t transfer = 0;
  std::uint16_t source = 0;
  std::uint16_t destination = 0;
  std::uint16_t first_tag = 0;  ///< Store i has this tag plus i.
  std::uint8_t station = 0;
  std::uint8_t stores = 0;
  bool translate_only = false;

  // The rest belongs to the receiving station.
  std::uint64_t unanswered = 0;  ///< Bit i stands for store i.
  SystemAddress expected;        ///< Where the page table puts `address`, if there is no payload.
  Burst* next = nullptr;         ///< In the station's queue.

  [[nodiscard]] Bytes size() const { return end - address; }
};

/// The time that bytes take at a rate, rounded up. A byte's time has 16 bits of fraction.
class Pace {
 public:
  explicit Pace(BitsPerSecond rate)
      : per_byte_((std::uint64_t{8'000'000'000'000} << kFractionBits) / rate.value()) {}

  [[nodiscard]] Picoseconds operator()(Bytes bytes) const {
    return Picoseconds((bytes.value() * per_byte_ + (1U << kFractionBits) - 1) >> kFractionBits);
  }

 private:
  static constexpr unsigned kFractionBits = 16;

  std::uint64_t per_byte_;
};

}  // namespace weft::store
