// The sizes of a NIC rate limiter: run-time values in the model, parameters in the RTL.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "model/core/config_tables.hpp"

namespace weft::nic {

/// As `flow_setup.protocol` numbers them.
enum class Protocol : std::uint8_t { kFixed, kReno, kCubic, kDctcp, kDcqcn, kSwift, kHoma };

/// Of flows, and of jobs. `block_size` shows it as 0.
inline constexpr unsigned kMostFlows = 65'536;

inline constexpr unsigned kSmallestPacket = 64;
inline constexpr unsigned kLargestPacket = 9216;

struct Config {
  unsigned flows = 0;
  unsigned jobs = 0;
  /// Bit n is set if protocol n is built. Bit 0, the fixed rate, always is.
  unsigned protocols = 0;

  [[nodiscard]] constexpr bool has(Protocol protocol) const {
    return (protocols >> static_cast<unsigned>(protocol) & 1U) != 0;
  }

  friend bool operator==(const Config&, const Config&) = default;
};

using Parameter = ConfigParameter<Config>;
using NamedConfig = Named<Config>;

std::span<const Parameter> parameters();

/// `tiny`, `fpga`, `paper`, `board`, and any that the build added.
std::span<const NamedConfig> named_configs();

/// Throws `BadInput` if there is none of that name.
const Config& named_config(std::string_view name);

/// Throws `BadInput`, naming the setting and what is allowed, unless the block can be built.
void validate(const Config& config);

}  // namespace weft::nic
