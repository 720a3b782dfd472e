// The one simulator: a plan's jobs on its racks and fabric, with the blocks behind their drivers.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "model/cluster/runner.hpp"
#include "model/transport/flow/network.hpp"
#include "model/transport/packet/network.hpp"
#include "model/transport/store/racks.hpp"
#include "sw/experiments/circuit_controller.hpp"
#include "sw/experiments/collective_host.hpp"
#include "sw/experiments/meter.hpp"
#include "sw/experiments/nic_setup.hpp"
#include "sw/experiments/plan.hpp"

namespace weft::experiments {

enum class Translation : std::uint8_t { kByBlocks, kFree };

/// Those that the plan needs: Link MMUs, then NIC rate limiters, and then the OCS scheduler. Flows
/// need only the last.
Platform::AddBlocks blocks_for(const ClusterSetup& setup, const Plan& plan,
                               Translation translation = Translation::kByBlocks);

/// Program the blocks, `start` the jobs, and `finish`. With no Link MMU, translation is free. With
/// no OCS scheduler, each pair of racks has a circuit on every switch.
class Simulation {
 public:
  /// All but `blocks` outlive it.
  Simulation(const ClusterSetup& setup, const Plan& plan, const Blocks& blocks, Timeline& timeline,
             Meter& meter);

  /// Each GPU's blocks, for its job.
  void program_blocks();
  /// Opens a flow in its GPU's block, which is set up before its first, and in the network.
  void open_flow(Route route, const driver::FlowSettings& flow, const driver::JobSettings& job);

  /// The jobs' time 0 is this long from now, or a little more. Returns it.
  Picoseconds start(Picoseconds lead = {});
  /// Runs until all jobs have ended and nothing is `pending`. Throws `CheckFailed`.
  ClusterResult finish(const std::function<bool()>& pending = {});

  [[nodiscard]] bool jobs_have_ended() const { return unfinished_ == 0; }
  [[nodiscard]] Kernel& kernel() { return kernel_; }
  [[nodiscard]] Fabric& fabric() const { return *cluster_.fabric; }
  [[nodiscard]] const cluster::Itinerary& itinerary(const cluster::Job& job) const {
    return cluster_.itineraries.at(&job);
  }
  [[nodiscard]] store::Network& stores() { return *stores_; }
  [[nodiscard]] driver::NicDriver& nic(std::uint32_t gpu);
  /// In the order of the jobs and their ranks.
  [[nodiscard]] std::span<driver::MmuDriver> mmus() { return mmus_; }

 private:
  struct Nic {
    explicit Nic(RegisterBus& registers) : driver(registers) {}

    driver::NicDriver driver;
    std::uint16_t flows = 0;
    std::optional<driver::JobId> last_job;
  };

  void build_racks(const Blocks& blocks);
  void build_flows();
  void build_circuits(ocs::Port* scheduler);
  void program_mmu(const cluster::Job& job, std::uint32_t gpu);
  [[nodiscard]] bool quiet() const;
  [[noreturn]] void report_deadlock() const;
  void report_progress();
  void collect(ClusterResult& result);

  const ClusterSetup& setup_;
  const Plan& plan_;
  Meter& meter_;
  Kernel kernel_;
  cluster::Cluster cluster_;

  std::deque<CollectiveHost> hosts_;
  std::vector<store::GpuMemory*> memories_;
  std::optional<store::Racks> racks_;
  std::unique_ptr<store::Network> untranslated_;
  store::Network* stores_ = nullptr;
  std::vector<driver::MmuDriver> mmus_;

  std::optional<NicSetup> nic_setup_;
  std::optional<packet::Network> packets_;
  std::vector<std::unique_ptr<Nic>> nics_;
  std::optional<CircuitController> controller_;

  std::optional<flow::Solver> solver_;
  std::optional<flow::Racks> flow_racks_;
  std::optional<flow::Network> flow_fabric_;

  std::deque<cluster::Runner> runners_;
  std::size_t unfinished_ = 0;
  Picoseconds origin_;
  double work_reported_ = 0;
};

/// Runs the checker on the programs of ranks in step. Returns whether the run will check every
/// output. Throws `CheckFailed`.
bool prove(const Plan& plan, Meter& meter);

}  // namespace weft::experiments
