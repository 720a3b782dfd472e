// Runs any collective program on a network.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "model/cluster/cluster.hpp"
#include "model/collective/layout.hpp"
#include "model/collective/machine.hpp"
#include "model/transport/store/burst.hpp"
#include "model/transport/store/gpu_memory.hpp"

namespace weft::cluster {

/// A step first does its local work, if it has any, for which the lanes of a GPU queue. Then it
/// sends, and it finishes as its last burst leaves. A message arrives as its last byte lands.
class Executor {
 public:
  /// With a memory for each GPU real bytes move; with none, only their addresses. The chunks are
  /// tracked by symbol either way.
  Executor(const collective::Program& program, const collective::Layout& layout,
           const Cluster& cluster, Transport& transport,
           std::span<store::GpuMemory* const> memories);

  /// Is told when a rank's last step has finished. It must not destroy the executor.
  using OnRankFinished = std::function<void(std::uint32_t rank)>;

  void start(OnRankFinished on_rank_finished);

  /// Throws `CheckFailed` as `Machine` does, unless all has finished with the right outputs.
  void check_finished() const { machine_.check_finished(); }

 private:
  using Started = collective::Machine::Started;
  using MessageId = collective::Machine::MessageId;
  using Chunk = std::vector<std::uint8_t>;

  struct Message {
    collective::Machine::LaneId lane = 0;
    std::uint32_t rank = 0;
    std::uint32_t unsent = 0;    ///< Transfers.
    std::uint32_t unlanded = 0;  ///< Transfers.
    NetworkAddress inbox;
    std::vector<Transfer> waiting;  ///< For the step's local work.
  };

  void start_ready_steps();
  void start_step(const Started& started);
  [[nodiscard]] Bytes size_of(const Started& started, std::uint32_t n) const;
  std::vector<Chunk> compute(const Started& started);
  void prepare_message(const Started& started, std::vector<Chunk> chunks);
  void send(MessageId id);
  void finish_step(collective::Machine::LaneId lane, std::uint32_t rank);

  const collective::Layout& layout_;
  EventQueue& events_;
  Transport& transport_;
  std::span<store::GpuMemory* const> memories_;
  collective::Machine machine_;
  collective::Layout::Inboxes inboxes_;
  store::Pace local_pace_;
  std::vector<Picoseconds> local_free_;    ///< When each GPU has done its local work so far.
  std::vector<std::uint64_t> steps_left_;  ///< Of each rank.
  OnRankFinished on_rank_finished_;
  std::vector<Message> messages_;
};

}  // namespace weft::cluster
