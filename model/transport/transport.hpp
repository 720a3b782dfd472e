// Whatever takes a message from one GPU to another: stores, packets or a flow.
#pragma once

#include <functional>
#include <vector>

#include "model/core/units.hpp"
#include "model/topology/route.hpp"

namespace weft {

/// Bytes that one GPU sends to consecutive addresses of another.
struct Transfer {
  Route route;
  NetworkAddress address;
  Bytes size;  ///< At least 1.
  /// The bytes themselves, or none if only addresses are checked.
  std::vector<std::uint8_t> payload;
  std::function<void()> on_sent;    ///< Its sender may go on.
  std::function<void()> on_landed;  ///< Its last byte is in memory, and may be used.
};

class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  /// The transfer's callbacks come later, from events.
  virtual void send(Transfer transfer) = 0;
};

/// One between racks, whose routes join hosts of a topology. It carries no payload, and does not
/// call `on_sent`. A transfer has landed when its last byte has been acknowledged.
class Fabric : public Transport {
 public:
  /// Whether anything that was sent has yet to land.
  [[nodiscard]] virtual bool busy() const = 0;
  /// For how long the busiest link has been sending.
  [[nodiscard]] virtual Picoseconds longest_busy() const = 0;

  // These are for a topology that has circuits.

  /// Row by row, the packets that each rack has for each other.
  [[nodiscard]] virtual std::vector<std::uint64_t> circuit_demand() const = 0;
  /// Joins two racks by one more circuit, from now on.
  virtual void light(std::uint32_t from, std::uint32_t to, Picoseconds until) = 0;
  /// Gives an end to one that was lit until `kEndOfTime`. What it is sending ends by then.
  virtual void darken(std::uint32_t from, std::uint32_t to, Picoseconds time) = 0;
};

}  // namespace weft
