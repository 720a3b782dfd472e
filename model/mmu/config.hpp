// The sizes of a Link MMU: run-time values in the model, parameters in the RTL.
#pragma once

#include <span>
#include <string_view>

#include "model/core/config_tables.hpp"
#include "model/mmu/page.hpp"

namespace weft::mmu {

struct Config {
  unsigned stations = 0;
  unsigned l1_entries = 0;
  unsigned l1_latency_cycles = 0;
  unsigned mshrs = 0;
  unsigned parked_requests = 0;
  unsigned l2_entries = 0;
  unsigned l2_ways = 0;
  unsigned l2_latency_cycles = 0;
  /// Walk cache n holds pointers read at level n. Level 4 is the root of Sv57x4.
  unsigned walk_cache4_entries = 0;
  unsigned walk_cache3_entries = 0;
  unsigned walk_cache2_entries = 0;
  unsigned walk_cache1_entries = 0;
  unsigned walkers = 0;
  unsigned contexts = 0;
  /// Places in the line TLB. With 0, every table read is one beat.
  unsigned line_pages = 0;
  unsigned stream_lines = 0;
  unsigned npa_bits = kNetworkAddressBits;
  unsigned spa_bits = kSystemAddressBits;
  unsigned parity = 0;  ///< 0 or 1. No bit flips in the model.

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

}  // namespace weft::mmu
