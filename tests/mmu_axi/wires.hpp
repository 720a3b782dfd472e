// The ports of weft_mmu_axi in one cycle, and AXI4's rules for a burst's addresses.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "model/core/axi_lite.hpp"

namespace weft::mmu_axi {

inline constexpr std::uint64_t kPageBytes = 4096;
inline constexpr std::uint8_t kOkay = 0;
inline constexpr std::uint8_t kSlvErr = 2;
inline constexpr std::uint8_t kDecErr = 3;

enum class Kind : std::uint8_t { kFixed, kIncr, kWrap, kReserved };

using Data = std::array<std::uint8_t, 64>;

/// On AW or AR. Only bursts to the top have a source and a lock, and only those from it a `prot`.
struct Burst {
  std::uint64_t address = 0;
  unsigned id = 0;
  unsigned beats = 1;
  unsigned size = 0;  ///< log2 of a beat's bytes.
  Kind kind = Kind::kIncr;
  unsigned source = 0;
  bool lock = false;
  unsigned prot = 0;

  /// Of its first byte.
  [[nodiscard]] std::uint64_t beat_address(unsigned beat) const {
    const std::uint64_t onward = ((address >> size) + beat) << size;
    const std::uint64_t span = std::uint64_t{beats} << size;
    if (beat == 0 || kind == Kind::kFixed) {
      return address;
    }
    return kind == Kind::kWrap ? address / span * span + onward % span : onward;
  }

  /// The lanes that hold a beat's bytes, on a bus of `bus_bytes`.
  [[nodiscard]] std::uint64_t lanes(unsigned beat, unsigned bus_bytes) const {
    std::uint64_t mask = 0;
    const std::uint64_t first = beat_address(beat);
    for (std::uint64_t byte = first; byte >> size == first >> size; ++byte) {
      mask |= std::uint64_t{1} << byte % bus_bytes;
    }
    return mask;
  }

  [[nodiscard]] bool legal(unsigned bus_bytes) const {
    if (lock || 1U << size > bus_bytes) {
      return false;
    }
    switch (kind) {
      case Kind::kFixed:
        return beats <= 16;
      case Kind::kIncr:
        return beat_address(beats - 1) / kPageBytes == address / kPageBytes;
      case Kind::kWrap:
        return (beats == 2 || beats == 4 || beats == 8 || beats == 16) &&
               address % (1U << size) == 0;
      case Kind::kReserved:
        break;
    }
    return false;
  }

  friend bool operator==(const Burst&, const Burst&) = default;
};

/// On W.
struct Beat {
  Data data{};
  std::uint64_t strobes = 0;
  bool last = false;

  friend bool operator==(const Beat&, const Beat&) = default;
};

/// On R or B.
struct Reply {
  Data data{};
  unsigned id = 0;
  std::uint8_t code = kOkay;
  bool last = true;

  friend bool operator==(const Reply&, const Reply&) = default;
};

template <typename Payload>
struct Channel {
  bool valid = false;
  bool ready = false;
  Payload payload;

  [[nodiscard]] bool moves() const { return valid && ready; }
};

/// Indexes what there is once for each direction.
enum Direction : std::uint8_t { kRead, kWrite };
inline constexpr std::array kDirections{kRead, kWrite};

struct Link {
  std::array<Channel<Burst>, 2> address;
  Channel<Beat> data;
  std::array<Channel<Reply>, 2> reply;
};

struct Wires {
  std::vector<Link> in;   ///< For each station, `s_axi`.
  std::vector<Link> out;  ///< And `m_axi`.
  Link table;             ///< It only reads.
  bool interrupt = false;
  bool idle = false;

  struct {
    AxiLiteInputs registers;
  } host_drives;
  struct {
    AxiLiteOutputs registers;
  } host_sees;

  /// For `AxiLiteMaster`.
  auto& inputs() { return host_drives; }
  [[nodiscard]] const auto& outputs() const { return host_sees; }
};

}  // namespace weft::mmu_axi
