// Checks weft_mmu_axi against its contract, from its ports and from what the host says it did.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "sw/driver/mmu_driver.hpp"
#include "tests/mmu_axi/memory.hpp"
#include "tests/mmu_axi/top.hpp"

namespace weft::mmu_axi {

struct Target {
  std::uint64_t frame = 0;  ///< Its first byte.
  bool writable = true;
};

/// A burst that has been answered.
struct Outcome {
  Direction direction;
  Burst burst;
  bool reached_memory;
  std::uint64_t accepted;
  std::uint64_t answered;
};

/// A broken rule throws `CheckFailed`.
class Scoreboard {
 public:
  explicit Scoreboard(const Size& size) : size_(size), stations_(size.stations) {}

  /// The page's earlier targets may be used until `invalidated`.
  void set_page(unsigned context, std::uint64_t page, std::optional<Target> target);
  void invalidated();
  /// Before and after the host maps a source. Its context never changes.
  void mapping(unsigned source, unsigned context);
  void mapped(unsigned source);
  /// From now until the next reset, any burst may fail.
  void expect_ram_error() { ram_error_ = true; }
  void reset();

  void observe(const Wires& wires, std::uint64_t now);
  void check(const driver::Fault& record) const;

  [[nodiscard]] std::size_t open() const { return open_; }
  /// What the sources' writes add up to.
  [[nodiscard]] const Memory& memory() const { return memory_; }

  std::vector<Outcome> outcomes;
  /// The answers that only a RAM error explains.
  unsigned spoiled = 0;
  /// How often a burst went to memory with a target that an invalidation then had to wait for.
  unsigned outdated = 0;

 private:
  struct Open {
    Burst burst;
    std::uint64_t accepted = 0;
    bool legal = false;
    bool may_fault = false;
    bool may_be_barred = false;
    std::vector<Beat> beats;
    std::optional<Burst> sent;
    unsigned beats_sent = 0;
    bool lost_strobes = false;
    std::vector<Reply> replies;  ///< That the manager must get.
    bool memory_is_done = false;
    unsigned replied = 0;
  };
  struct Station {
    std::array<std::map<unsigned, std::deque<Open>>, 2> by_id;
    std::deque<Open*> collecting;
    std::deque<Open*> draining;
    /// For each source, at least as many as the station has counted.
    std::map<unsigned, unsigned> faults;
    unsigned forgiven = 0;  ///< Of those, by the mapping that is under way.
    Link last_in;
    Link last_out;
  };
  struct Source {
    unsigned context;
    bool mapped;
  };

  template <typename Visit>
  void for_each_open(const Visit& visit);
  [[nodiscard]] const std::vector<std::optional<Target>>& targets(const Burst& burst) const;
  [[nodiscard]] bool translates(const Open& open, Direction direction) const;
  void note_faults(Station& station, Open& open, Direction direction);
  void accept(unsigned index, Direction direction, const Burst& burst, std::uint64_t now);
  void collect(Station& station, const Beat& beat) const;
  void send(Station& station, Direction direction, const Burst& sent);
  void drain(Station& station, const Beat& beat) const;
  void memory_offers(Station& station, Direction direction, const Reply& reply);
  void answer(Station& station, Direction direction, const Reply& reply, std::uint64_t now);
  static Open& in_memory(Station& station, Direction direction, unsigned id);

  Size size_;
  std::vector<Station> stations_;
  std::map<std::pair<unsigned, std::uint64_t>, std::vector<std::optional<Target>>> pages_;
  std::map<unsigned, Source> sources_;
  /// Station, source, address and direction.
  std::set<std::tuple<unsigned, unsigned, std::uint64_t, bool>> seen_;
  Memory memory_;
  std::size_t open_ = 0;
  bool ram_error_ = false;
  unsigned cycles_stopped_ = 0;
};

}  // namespace weft::mmu_axi
