// Checks a Link MMU's responses. It knows nothing of the timing contract.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "model/mmu/config.hpp"
#include "tb/random/mmu_counter_audit.hpp"
#include "tb/random/mmu_oracle.hpp"

namespace weft::tb {

/// Longer than any wait that random stimulus can cause in a block that works.
inline constexpr Cycles kPatience{2'000'000};

/// An invalidation. It covers every context if it has none, and all addresses if it has no size.
struct Invalidation {
  Cycle issued;
  std::optional<unsigned> context;
  std::optional<mmu::PageSize> size;
  NetworkAddress address;
};

/// A response is right if the oracle gives it for some mix of the values that the source map has
/// had since the request, and that the context and the tables have had since the start of the last
/// finished invalidation of its page. Every check throws `CheckFailed`.
class MmuScoreboard {
 public:
  MmuScoreboard(const mmu::Config& config, const RandomTables& tables);

  /// No two unanswered requests of a station have the same tag.
  void accepted(Cycle now, unsigned station, const mmu::Request& request);
  void answered(Cycle now, unsigned station, const mmu::Response& response);

  /// A table read is transferred, and the beat that ends it is.
  void table_read(Cycle now, const mmu::TableRead& read);
  void table_read_ended(std::uint16_t id) { reading_.erase(id); }

  /// The block has reported quiet, and must stay so until the host is `resuming`.
  void quiet(Cycle now);
  void resuming() { quiet_ = false; }

  /// The host calls these two before and after its write.
  void mapping_source(unsigned source, std::optional<unsigned> context);
  void mapped_source(Cycle now, unsigned source);
  /// Before the command, whose invalidation must carry the same cycle.
  void setting_context(Cycle now, unsigned context, const TableRoot& root);
  /// The block has reported it done.
  void invalidated(const Invalidation& invalidation);
  /// After the bit is set, and before it is cleared.
  void expect_ordered(bool ordered);

  [[nodiscard]] std::optional<unsigned> context_of(unsigned source) const {
    return sources_[source].back().value;
  }
  [[nodiscard]] const TableRoot& root_of(unsigned context) const {
    return contexts_[context].roots.back().value;
  }
  [[nodiscard]] CounterAudit& counters() { return counters_; }

  /// Fails if a station has answered nothing for `patience` although it has requests.
  void check_progress(Cycle now, Cycles patience = kPatience) const;

 private:
  template <typename Value>
  struct Version {
    Value value{};
    Cycle until = kNever;
  };
  struct Context {
    std::vector<Version<TableRoot>> roots{1};
    Cycle all_fresh_since;
    std::vector<Invalidation> ranges;  ///< Those after `all_fresh_since`, oldest first.
  };
  struct Pending {
    mmu::Request request;
    Cycle accepted;
  };
  struct Station {
    std::vector<Pending> pending;  ///< Oldest first.
    Cycle last_progress;
    bool ordered = false;
  };

  [[nodiscard]] bool too_wide(NetworkAddress address) const {
    return address.value() >> npa_bits_ != 0;
  }
  [[nodiscard]] bool remapped_since(unsigned source, Cycle cycle) const;
  [[nodiscard]] static Cycle fresh_since(const Context& context, NetworkAddress address);
  void check_order(Cycle now, unsigned station, std::size_t position) const;
  void check_value(Cycle now, unsigned station, const Pending& pending,
                   const mmu::Response& response);
  void list_outcomes(const Pending& pending, bool honour_invalidations);
  [[nodiscard]] bool is_listed(const mmu::Response& response) const;
  void count(const Pending& pending, const mmu::Response& response);

  const RandomTables& tables_;
  unsigned npa_bits_;
  std::vector<Station> stations_;
  std::vector<std::vector<Version<std::optional<unsigned>>>> sources_;
  std::vector<Context> contexts_;
  bool ordered_ = false;
  bool quiet_ = false;
  std::set<std::uint16_t> reading_;  ///< The IDs of the table reads in flight.
  CounterAudit counters_;
  std::vector<Outcome> outcomes_;
};

}  // namespace weft::tb
