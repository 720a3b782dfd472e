#include "tb/board/bridge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>
#include <utility>

#include "model/board/registers.hpp"

namespace weft::board {
namespace {

using namespace std::chrono_literals;

constexpr std::uint8_t kWriteCode = 1;
constexpr std::uint8_t kReadCode = 2;
constexpr std::size_t kMostInACommand = 255;
constexpr std::size_t kCommandBytes = 6;
/// Far above the longest run, even in simulation.
constexpr Patience kSilence = 5s;
/// Longer than the board waits for the rest of a command.
constexpr Patience kQuiet = 200ms;

}  // namespace

Bridge::Bridge(const std::string& device) : serial_(device) {
  for (const Patience patience : {250ms, 750ms, 1500ms, 2500ms}) {
    if (greet(patience)) {
      return;
    }
    serial_.drain(kQuiet, patience);
  }
  throw CheckFailed(fmt::format(
      "{}: Weft's board does not answer there; load the bitstream that ./run bitstream builds",
      device));
}

bool Bridge::greet(Patience patience) {
  const Words identity{reg::block_type::kOffset, 2};
  std::vector<Word> words;
  try {
    // The first CRC covers bytes from before this run.
    exchange({}, patience, words);
    if (!exchange({identity}, patience, words) || words[0] != reg::block_type::kFixed) {
      return false;
    }
  } catch (const LinkFailed&) {
    return false;
  }
  const RegisterField major = reg::version::kMajor;
  if (major.get(words[1]) != major.get(reg::version::kFixed)) {
    throw CheckFailed(fmt::format("{}: the board's major version is {}; this program knows {}",
                                  device(), major.get(words[1]), major.get(reg::version::kFixed)));
  }
  return true;
}

void Bridge::write(Address address, Word word) {
  if (!unsent_.empty() && address == next_write_ && unsent_[count_at_] < kMostInACommand) {
    ++unsent_[count_at_];
  } else {
    count_at_ = unsent_.size() + 1;
    add_command(kWriteCode, address, 1);
  }
  add_word(word);
  next_write_ = address + sizeof(Word);
}

std::vector<Word> Bridge::read(std::initializer_list<Words> parts) {
  std::vector<Word> words;
  if (!exchange(parts, kSilence, words)) {
    throw LinkFailed(fmt::format(
        "{}: a byte was damaged on its way, by the CRC; check the cable, and run it again",
        device()));
  }
  words.pop_back();
  return words;
}

void Bridge::add_command(std::uint8_t code, Address address, std::size_t count) {
  unsent_.push_back(code);
  unsent_.push_back(static_cast<std::uint8_t>(count));
  add_word(address / sizeof(Word));
}

void Bridge::add_word(Word word) {
  unsent_.resize(unsent_.size() + sizeof word);
  boost::endian::store_big_u32(&unsent_[unsent_.size() - sizeof word], word);
}

bool Bridge::exchange(std::initializer_list<Words> parts, Patience patience,
                      std::vector<Word>& words) {
  const std::size_t written = unsent_.size();
  std::vector<std::size_t> counts;
  std::size_t total = 0;
  const auto ask = [&](Words part) {
    for (std::size_t done = 0; done < part.count; done += counts.back()) {
      counts.push_back(std::min(part.count - done, kMostInACommand));
      add_command(kReadCode, part.first + static_cast<Address>(done * sizeof(Word)), counts.back());
    }
    total += part.count;
  };
  std::ranges::for_each(parts, ask);
  ask({reg::crc::kOffset, 1});

  const std::vector<std::uint8_t> sent = std::exchange(unsent_, {});
  const std::vector<std::uint8_t> got = serial_.exchange(sent, total * sizeof(Word), patience);

  boost::crc_optimal<32, 0x04c11db7> crc;
  crc.process_bytes(sent.data(), written);
  words.clear();
  for (std::size_t i = 0; i < counts.size(); ++i) {
    crc.process_bytes(&sent[written + i * kCommandBytes], kCommandBytes);
    crc.process_bytes(&got[words.size() * sizeof(Word)], counts[i] * sizeof(Word));
    for (std::size_t n = 0; n < counts[i]; ++n) {
      words.push_back(boost::endian::load_big_u32(&got[words.size() * sizeof(Word)]));
    }
  }
  return crc.checksum() == 0;
}

}  // namespace weft::board
