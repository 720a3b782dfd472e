// Reno, Cubic, DCTCP and Swift.
#pragma once

#include <algorithm>

#include "model/nic/config.hpp"
#include "model/nic/golden/touch.hpp"

namespace weft::nic::golden {

/// The bytes that may be in flight under a window of `size`.
constexpr Word allowed_bytes(Word size, Word packet) {
  return std::max<Word>(1, size >> kWindowFraction) * packet;
}

class Window {
 public:
  Window(Protocol protocol, const Constants& constants);

  void wake(Word elapsed, const Constants& constants);
  /// Returns whether it was a cut.
  bool feed(const Touch& touch, const Constants& constants);

  [[nodiscard]] Word size() const { return size_; }
  [[nodiscard]] Word threshold() const { return threshold_; }
  [[nodiscard]] Word alpha() const { return protocol_ == Protocol::kDctcp ? alpha_ : 0; }
  [[nodiscard]] Word pace(Word packet, const Job& job) const {
    return size_ < kOnePacket && (protocol_ == Protocol::kSwift || job.mode().paces_window)
               ? ex(36, lg(rtt_) - lg(size_) - lg(packet) + 42 * kOctave)
               : 0;
  }

 private:
  [[nodiscard]] bool may_grow(const Touch& touch, const Constants& constants) const;
  [[nodiscard]] Word keep(const Touch& touch, const Constants& constants) const;
  void cut(const Touch& touch, const Constants& constants);
  Word raised(const Touch& touch, const Constants& constants);
  Word raised_by_cubic(const Touch& touch, Word share, const Constants::Cubic& constants);
  void estimate_marks(const Touch& touch, Word gain);

  Protocol protocol_;
  bool in_epoch_ = false;
  std::uint32_t recovery_ = 0;
  std::uint32_t rtt_ = 0;
  Word size_;
  Word threshold_;

  // DCTCP.
  std::uint32_t alpha_ = kWhole;
  std::uint32_t total_ = 0;
  std::uint32_t marked_ = 0;
  Word left_ = 0;

  // Cubic.
  Word peak_ = 0;
  Word estimate_ = 0;
  Word epoch_time_ = 0;    ///< t.
  Word time_of_peak_ = 0;  ///< K.
};

}  // namespace weft::nic::golden
