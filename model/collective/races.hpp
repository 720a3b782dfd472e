// Shows that no order of running a program's lanes can change what it computes.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <string>
#include <vector>

#include "model/collective/machine.hpp"

namespace weft::collective {

/// Two steps conflict if they use one chunk and one of them writes it, or if both send or both
/// receive on one connection. They race unless a chain of lanes, dependencies and messages leads
/// from one to the other. Without a race every order gives the same result, so one run proves all.
class RaceFinder {
 public:
  explicit RaceFinder(const Program& program);

  /// Takes the steps of one run, in the order in which they start. Throws `CheckFailed`, naming
  /// both steps, at the first race, and `BadInput` if the search for chains outgrows its limit.
  void add(const Machine::Started& started);

 private:
  /// Numbers the steps in the order of adding.
  using NodeId = std::uint32_t;
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  struct Node {
    StepId id;
    std::array<NodeId, 3> after;  ///< In its lane, by its dependency, and by its message.
    NodeId known_before = kNone;  ///< The latest step that it was shown to come before.
    std::uint32_t search = 0;     ///< The latest that came here.
  };
  struct Chunk {
    NodeId writer = kNone;
    std::uint32_t last_read = kNone;  ///< Since that write.
    bool put_on_its_way = false;
  };
  struct Read {
    NodeId reader;
    std::uint32_t previous;
  };

  void use_chunks(const Step& step);
  void use_chunk(std::uint32_t rank, Chunks chunks, std::uint32_t n, bool write);
  void use_connection(std::uint64_t connection, bool send);
  bool leads_to_newest(NodeId earlier);
  [[noreturn]] void report(NodeId earlier, const std::string& conflict) const;
  [[nodiscard]] NodeId newest() const { return static_cast<NodeId>(nodes_.size() - 1); }

  const Program& program_;
  std::vector<Node> nodes_;
  std::vector<std::vector<NodeId>> lanes_;
  std::vector<NodeId> senders_;  ///< By message.
  std::vector<Chunk> chunks_;
  std::vector<Read> reads_;
  ConnectionTable<std::array<NodeId, 2>> last_users_;  ///< The receiver and the sender.
  /// What long searches found: the latest step of a lane that comes before another lane's next.
  boost::unordered_flat_map<std::array<std::uint32_t, 4>, NodeId> found_;
  std::vector<NodeId> frontier_;
  std::uint32_t searches_ = 0;
  std::uint64_t steps_searched_ = 0;
};

}  // namespace weft::collective
