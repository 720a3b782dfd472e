// A board's address space, over the commands of LiteX's UART bridge.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tb/board/serial.hpp"

namespace weft::board {

using Word = std::uint32_t;
/// In bytes, and a multiple of 4.
using Address = std::uint32_t;

/// Every read ends with the board's CRC of all bytes so far, so nothing that it returns rests on a
/// damaged one. A failure throws `CheckFailed`.
class Bridge {
 public:
  struct Words {
    Address first = 0;
    std::size_t count = 0;
  };

  /// It writes nothing unless Weft's board answers, and gets past what an earlier run left.
  explicit Bridge(const std::string& device);

  [[nodiscard]] const std::string& device() const { return serial_.device(); }

  /// It is sent with the next read.
  void write(Address address, Word word);
  std::vector<Word> read(std::initializer_list<Words> parts);

 private:
  void add_command(std::uint8_t code, Address address, std::size_t count);
  void add_word(Word word);
  /// The CRC's own word is last. Says whether it is right.
  bool exchange(std::initializer_list<Words> parts, Patience patience, std::vector<Word>& words);
  bool greet(Patience patience);

  Serial serial_;
  std::vector<std::uint8_t> unsent_;
  /// Of the last write command: where its count is, and the address that would extend it.
  std::size_t count_at_ = 0;
  Address next_write_ = 0;
};

}  // namespace weft::board
