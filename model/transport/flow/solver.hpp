// Shares links among flows: max-min, by weights.
#pragma once

#include <boost/container/small_vector.hpp>
#include <functional>
#include <limits>
#include <optional>
#include <queue>
#include <vector>

#include "model/core/amounts.hpp"
#include "model/core/kernel.hpp"
#include "model/core/pool.hpp"

namespace weft::flow {

using LinkIndex = std::uint32_t;
/// Bytes in a picosecond.
using Rate = double;

inline constexpr Rate kUnlimited = std::numeric_limits<Rate>::infinity();

inline Rate rate_of(BitsPerSecond rate) { return real(rate) / 8e12; }

/// What a link carries for each byte of a flow: a part if the flow is sprayed, and many times as
/// much if it stands for many messages.
struct Use {
  LinkIndex link;
  double share = 1;
};

/// The share of their rates that flows get from a link that holds them back, if it has two of them
/// and if it has 32 or more. Between those it follows the logarithm of their number.
struct Efficiency {
  double few = 1;
  double many = 1;

  [[nodiscard]] bool is_whole() const { return few == 1 && many == 1; }
  [[nodiscard]] double with(double flows) const;
};

struct Piece {
  double bytes = 0;
  double weight = 1;
};

struct Flow {
  std::vector<Use> uses;  ///< At least one, and each link once.
  Rate cap = kUnlimited;
  Piece piece;
  /// Is called as the piece's last byte leaves. With another piece the flow goes on.
  std::function<std::optional<Piece>()> on_drained;
};

/// A change solves again only the flows that are joined to it by links. Among many flows that is
/// put off by a small share of the changing flow's own time, so that changes are solved together.
/// Meanwhile a new flow waits and a freed link idles, so no link ever carries more than its rate.
class Solver final : public Domain {
 public:
  /// It is the kernel's late domain.
  explicit Solver(Kernel& kernel);
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver() = default;

  /// Links are numbered from 0.
  LinkIndex add_link(Rate rate, Efficiency efficiency = {});
  void set_rate(LinkIndex link, Rate rate);
  [[nodiscard]] Rate rate(LinkIndex link) const { return links_[link].rate; }
  [[nodiscard]] LinkIndex links() const { return static_cast<LinkIndex>(links_.size()); }

  void start(Flow flow);

  /// What the link has sent: of the pieces that have drained, and of those that are draining.
  [[nodiscard]] double carried(LinkIndex link) const { return links_[link].carried; }
  [[nodiscard]] double carried_in_part(LinkIndex link) const;
  /// At which the link is sending.
  [[nodiscard]] Rate load(LinkIndex link) const;
  [[nodiscard]] bool busy() const { return active_ > 0; }

  [[nodiscard]] Picoseconds next_time() const override;
  Picoseconds run_until(Picoseconds time) override;

 private:
  using FlowIndex = std::uint32_t;

  struct Member {
    FlowIndex flow;
    std::uint32_t use;
    double share;
  };
  struct Link {
    Rate rate;
    Efficiency efficiency;
    double carried = 0;
    std::vector<Member> members;
    Picoseconds due = kEndOfTime;  ///< When it is to be solved.
    std::uint64_t solved = 0;      ///< The last solution that it was in.
    bool crowded = false;          ///< That had many flows.
  };
  struct Active {
    Flow flow;
    /// Among the members of each of its links.
    boost::container::small_vector<std::uint32_t, 6> places;
    Picoseconds began;    ///< The piece.
    Picoseconds counted;  ///< When `left` was true.
    Picoseconds ends = kEndOfTime;
    double left = 0;
    Rate rate = 0;
    std::uint64_t solved = 0;
  };
  /// Of a link or a flow. It is stale unless that still has this time.
  using Timer = std::pair<Picoseconds, std::uint32_t>;
  using Timers = std::priority_queue<Timer, std::vector<Timer>, std::greater<>>;

  [[nodiscard]] Picoseconds now() const { return events_.now(); }
  [[nodiscard]] double left(const Active& active) const;
  void solve_by(LinkIndex number, double patience);
  void plan_end(FlowIndex index);
  void drain(FlowIndex index);
  void drop_stale_timers();
  void solve();
  void gather(LinkIndex link);
  void fill();
  /// The rate for each unit of weight at which the link fills, if any of its flows is still rising.
  [[nodiscard]] std::optional<double> level(const Link& link) const;

  const EventQueue& events_;
  std::vector<Link> links_;
  Pool<Active> flows_;
  std::uint64_t active_ = 0;
  Timers ends_;
  Timers dues_;

  /// What `fill` works on, by flow.
  struct Filling {
    double weight;
    Rate rate;  ///< Negative while it is still rising.
  };
  std::vector<Filling> filling_;
  std::uint64_t solutions_ = 0;
  std::vector<LinkIndex> touched_links_;
  std::vector<FlowIndex> touched_flows_;
  std::vector<std::pair<double, std::uint32_t>> levels_;
};

}  // namespace weft::flow
