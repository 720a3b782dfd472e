// The serial device that a board is on.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "model/core/errors.hpp"

namespace weft::board {

using Patience = std::chrono::milliseconds;

/// The board said nothing, or not what it should. Whatever it said is void.
class LinkFailed : public CheckFailed {
 public:
  using CheckFailed::CheckFailed;
};

class Serial {
 public:
  /// Throws `BadInput` unless it is a serial device that no other run holds.
  explicit Serial(const std::string& device);
  Serial(const Serial&) = delete;
  Serial& operator=(const Serial&) = delete;
  ~Serial();

  [[nodiscard]] const std::string& device() const { return device_; }

  /// Sends, and receives `count` bytes. Throws `LinkFailed` if no byte moves for `patience`.
  std::vector<std::uint8_t> exchange(std::span<const std::uint8_t> bytes, std::size_t count,
                                     Patience patience);

  /// Drops what arrives until nothing has for `quiet`, or `longest` has passed.
  void drain(Patience quiet, Patience longest);

 private:
  struct Port;

  /// Runs one transfer, and returns its bytes, or 0 after `patience`.
  template <typename Start>
  std::size_t transfer(Start start, Patience patience);

  std::string device_;
  std::unique_ptr<Port> port_;
};

}  // namespace weft::board
