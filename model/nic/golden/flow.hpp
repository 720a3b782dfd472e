// One flow as events know it, and the terms that follow from it.
#pragma once

#include <variant>

#include "model/nic/golden/dcqcn.hpp"
#include "model/nic/golden/pacer.hpp"
#include "model/nic/golden/window.hpp"

namespace weft::nic::golden {

/// Every `sent` here is the scheduler's count as the event sees it.
struct Flow {
  bool open = false;
  Protocol protocol = Protocol::kFixed;
  std::uint8_t priority = 0;
  std::uint8_t overhead = 0;
  std::uint16_t packet = 0;
  std::uint16_t job = 0;
  Word burst = 0;
  Word pace = 0;

  Word rung = 0;
  Word done = 0;
  Word last = 0;
  std::variant<std::monostate, Window, Dcqcn> control;

  [[nodiscard]] bool active() const { return protocol != Protocol::kFixed && rung != done; }

  /// Returns dt.
  Word touch(Word time) {
    const Word elapsed = sat32(wrap_time(time - last));
    last = time;
    return elapsed;
  }

  [[nodiscard]] Terms terms(Word time, Word sent, const Job& its_job,
                            const Constants& constants) const {
    Terms terms{.rung = rung, .pace = pace, .packet = packet, .overhead = overhead};
    const Word backlog = wrap_bytes(rung - sent);
    terms.open = open;
    terms.backlogged = open && backlog > 0;
    terms.priority = priority;
    if (const auto* window = std::get_if<Window>(&control)) {
      terms.limited = true;
      terms.limit = done + allowed_bytes(window->size(), packet);
      terms.pace = std::max(pace, window->pace(packet, its_job));
    } else if (const auto* dcqcn = std::get_if<Dcqcn>(&control)) {
      terms.pace = std::max(pace, dcqcn->pace(constants.dcqcn));
    } else if (protocol == Protocol::kHoma) {
      terms.limited = true;
      terms.limit = done + allowed_bytes(constants.homa.window, packet);
      terms.priority = homa_priority(backlog, its_job, constants.homa);
    }
    if (its_job.mode().priorities && protocol != Protocol::kFixed) {
      terms.priority = std::max(priority, its_job.rank(time, constants.mlcc));
    }
    terms.cost = sat32(((Word{packet} + overhead) * terms.pace >> kPaceFraction) + 1);
    terms.level = static_cast<std::uint8_t>(std::bit_width(terms.cost >> 8U));
    terms.burst_time = sat32(sat(30, burst * terms.pace >> kPaceFraction));
    terms.credit = sat32(sat(30, constants.credit + terms.cost + terms.burst_time));
    return terms;
  }

 private:
  static std::uint8_t homa_priority(Word backlog, const Job& its_job, const Constants::Homa& homa) {
    constexpr Word kHighest = 7;
    return static_cast<std::uint8_t>(
        its_job.mode().scales_increase
            ? std::min(kHighest, (kHighest * its_job.factor() + kUnitFactor / 2) >> kFactorFraction)
            : std::ranges::count_if(homa.cutoffs, [&](Word cutoff) { return cutoff >= backlog; }));
  }
};

}  // namespace weft::nic::golden
