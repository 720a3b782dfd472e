#include "tests/cli/scenes.hpp"

#include <map>

namespace weft::cli {
namespace {

const std::map<std::string, Names> kChosenValues{
    {"requests", {WEFT_SOURCE_DIR "/tests/cli/inputs/requests.csv"}},
    {"tables.memory", {WEFT_SOURCE_DIR "/tests/cli/inputs/memory.csv"}},
    {"flows", {WEFT_SOURCE_DIR "/tests/cli/inputs/flows.csv"}},
    {"traces", {WEFT_SOURCE_DIR "/examples/trace/step.0.et"}},
    {"matrix", {WEFT_SOURCE_DIR "/tests/cli/format1/demand.csv"}},
    {"job.a.alltoall_matrix", {WEFT_SOURCE_DIR "/examples/demand.csv"}},
    {"encoding", {"latin1"}},
    {"tables.root", {"0x4000"}},
    {"tables.page_size", {"4KiB", "2MiB"}},
    {"tables.merge_size", {"4KiB", "1GiB"}},
    {"torus.shape", {"4", "2x2"}},
    {"sizes", {"1KiB"}},
    {"ports", {"5"}},
    {"size", {"12KiB"}},
    {"link_rate", {"1Gbps"}},
    {"homa.cutoffs", {"0,0,0,0,0,0,0", "1,2,4,8,16KB,32KB,64KB"}},
    {"mlcc.max_bytes", {"10KB", "1GB"}},
    {"mlcc.least_window", {"0.99"}},
    {"mlcc.max_gap", {"1us", "1s"}},
    {"job.iteration", {"300us"}},
    {"job.duty", {"0.2"}},
    {"job.iterations", {"2"}},
    {"job.arrival", {"0us,50us"}},
    {"job.a.rack_ids", {"0,1"}},
    {"job.a.flow_rate_cap", {"10Gbps"}},
    {"nic.flow_rate_cap", {"10Gbps"}},
    {"storage.rate", {"10Gbps"}},
    {"start", {"staggered"}},
    {"delta_units", {"1"}},
    {"cap", {"3/2"}},
    {"exact", {"true"}},
    {"throughput", {"1/2"}},
    {"jitter", {"1"}},
    {"fail", {"1"}},
    {"machine", {"dgx-a100"}},
    {"model", {"llama3-8b"}},
    {"job.a.model", {"llama3-8b"}},
    {"job.a.gpus", {"2"}},
    {"job.a.batch", {"2"}},
    {"job.a.sequence", {"2"}},
    {"routing", {WEFT_SOURCE_DIR "/examples/demand.csv"}},
    {"rack.rate", {"100GB/s"}},
    {"buffers.pool", {"2", "5"}},
    {"mtbf", {"100"}},
    {"restart", {"1"}},
    {"gpus_per_rack", {"2", "3"}},
};

const std::string kJobs = "mlcc jobs=3 iteration=400us duty=0.8 iterations=4 protocol=";
const std::string kOfProtocols =
    "(transport|switch|mlcc|pacer|phase|window|reno|cubic|dctcp|dcqcn|swift|homa)\\..*";

const Reason kAscii{"The files are ASCII, which reads the same.", {"encoding"}};
const Reason kSeed{"It chooses only the data, and where pages lie.", {"seed"}};
const Reason kOneContext{"The run has one page table.", {"mmu.contexts"}};
const Reason kParity{"No bit of a RAM flips.", {"mmu.parity"}};
const Reason kWalkCaches{"The walks share one pointer at each level.",
                         {"mmu.walk_cache1_entries", "mmu.walk_cache2_entries",
                          "mmu.walk_cache3_entries", "mmu.walk_cache4_entries"}};
const Reason kL2{"No page is needed again after it could have been evicted.",
                 {"mmu.l2_entries", "mmu.l2_ways"}};
const Reason kL1{"The same holds for the L1.", {"mmu.l1_entries"}};
const Reason kMshrs{"A station has one miss open at a time.", {"mmu.mshrs"}};
const Reason kCheck{"How a run is checked takes no simulated time.",
                    {"check.kind", "check.data_limit"}};
const Reason kRoomInTheNic{"The block has room for more jobs than the run has.", {"nic.jobs"}};
const Reason kFixedRate{"Every block has the fixed rate.", {"nic.protocols"}};
const Reason kCredit{"No flow falls behind its rate and then has room to catch up.",
                     {"pacer.credit"}};
const Reason kEqualPhases{"All phases are alike, so the largest is learnt anew each time.",
                          {"phase.bytes_decay"}};
const Reason kNoTimeout{"No packet waits that long for its ACK.", {"transport.timeout"}};
const Reason kNoPfcTimeout{"No packet waits that long for its ACK.", {"transport.pfc_timeout"}};
const Reason kOneFlow{"A job has one flow.", {"mlcc.shares_increase"}};
const Reason kWideWindows{"No window is cut below two packets.",
                          {"mlcc.paces_window", "mlcc.least_window"}};
const Reason kNeverIdle{"No flow is silent for window.idle_time.", {"window.restart"}};
const Reason kDeepBuffer{"No queue fills even the smallest buffer that is tried.",
                         {"switch.buffer"}};
const Reason kPool{"No group has more collectives than two buffers hold.", {"buffers.pool"}};
const Reason kOneMessage{"A receiver has one sender.", {"transport.overcommit"}};
const Reason kNoDiagonal{"The matrix has nothing there.", {"diagonal"}};
const Reason kRoomInTheOcs{"The schedule fits the table, and a tick carries a unit at any width.",
                           {"ocs.slots", "ocs.link_bits"}};

const std::string kSmallPod =
    "pod gpus_per_rack=2 job.a.gpus_per_rack=2 job.a.iterations=2 job.a.compute=10us "
    "job.a.alltoall_size=32KiB job.a.allreduce_size=32KiB job.a.checkpoint_size=16KiB "
    "tables.page_size=4KiB check.data_limit=1KiB";

const std::vector<Scene> kScenes{
    {"Translate",
     "translate requests=examples/requests.csv tables.memory=examples/memory.csv "
     "tables.root=0x80000000 tables.mode=sv39x4",
     {kAscii,
      kOneContext,
      kParity,
      kWalkCaches,
      kL1,
      kL2,
      {"All requests come to the first.", {"mmu.stations"}}}},
    {"Collective",
     "collective program=allreduce gpus=4 size=64KiB tables.page_size=4KiB",
     {kSeed, kOneContext, kParity, kWalkCaches, kL1, kL2, kMshrs, kCheck},
     "(?!compare).*"},
    {"Warm",
     "collective program=allreduce gpus=4 size=64KiB tables.page_size=4KiB warm.kind=prefetch",
     {},
     "warm\\..*"},
    {"Torus",
     "collective program=allreduce torus.shape=4 size=64KiB",
     {{"With packets it only guides the choice of algorithm, as the run's note says.",
       {"torus.endpoint_latency"}}},
     "torus\\..*|form|algorithm|fidelity|compare"},
    {"Racks",
     "collective program=allreduce gpus=8 gpus_per_rack=2 size=256KiB network.leaves_per_pod=2",
     {},
     "fabric|fail|protocol|zoom|network\\..*|nic.through_mmu"},
    {"Flows",
     "collective program=allreduce gpus=8 gpus_per_rack=2 size=16MiB network.leaves_per_pod=2 "
     "fidelity=flow",
     {{"Other links are still the busiest.", {"fail", "network.spine_oversubscription"}}},
     "fabric|fail|protocol|zoom|(network|transport|switch|pacer|nic|check)\\..*"},
    {"Steps", "collective program=allreduce torus.shape=4 fidelity=step size=64KiB"},
    {"Pace",
     "pace flows=examples/flows.csv duration=100us",
     {kAscii,
      kRoomInTheNic,
      kFixedRate,
      kCredit,
      {"Each configuration keeps up with these flows.", {"config"}}}},
    {"Reno",
     kJobs + "reno",
     {kRoomInTheNic,
      kCredit,
      kEqualPhases,
      kNoTimeout,
      kNeverIdle,
      kOneFlow,
      kWideWindows,
      {"The jobs end before the first annealing.period does.", {"annealing.enabled"}}}},
    {"Cubic",
     kJobs + "cubic",
     {kCredit, kEqualPhases, kNoTimeout, kNeverIdle, kOneFlow, kWideWindows},
     kOfProtocols},
    {"Dctcp",
     kJobs + "dctcp",
     {kCredit,
      kEqualPhases,
      kNoTimeout,
      kNeverIdle,
      kDeepBuffer,
      kOneFlow,
      kWideWindows,
      {"DCTCP cuts by it after a loss, and there is none.", {"reno.keep"}}},
     kOfProtocols},
    {"Dcqcn", kJobs + "dcqcn", {kEqualPhases, kNoTimeout, kNoPfcTimeout, kOneFlow}, kOfProtocols},
    {"Swift",
     kJobs + "swift",
     {kCredit,
      kEqualPhases,
      kNoTimeout,
      kNeverIdle,
      kDeepBuffer,
      kOneFlow,
      {"No cut is that deep.", {"swift.keep", "swift.minimum"}}},
     kOfProtocols},
    {"Homa", kJobs + "homa", {kCredit, kEqualPhases, kDeepBuffer, kOneMessage}, kOfProtocols},
    {"ManyFlows",
     kJobs + "dctcp job.flows=16",
     {},
     "mlcc.(shares_increase|paces_window|least_window)"},
    {"Priorities",
     kJobs + "dctcp mlcc.priorities=true",
     {},
     "mlcc.(priorities|reference|patience)"},
    {"PlainDcqcn", kJobs + "dcqcn plain=true", {}, "dcqcn.(timer|alpha_period|threshold|increase)"},
    {"Plain", kJobs + "homa plain=true", {kCredit, kDeepBuffer, kOneMessage}, kOfProtocols},
    {"Features",
     "mlcc iteration=100us iterations=4 job.parallelism=hybrid job.workers=8 "
     "network.topology=fat-tree network.hosts_per_leaf=2 network.leaves_per_pod=2 "
     "straggler.chance=0.5 background.load=0.1 background.size=20KB",
     {},
     "(job|network|straggler|background)\\..*"},
    {"Annealing",
     "mlcc jobs=3 iteration=400us duty=0.8 iterations=12 annealing.enabled=true annealing.period=1",
     {kEqualPhases},
     "(annealing|phase)\\..*|mlcc.max_gap"},
    {"Ocs",
     "ocs matrix=examples/demand.csv",
     {kAscii, kNoDiagonal, kRoomInTheOcs, {"One schedule needs one table.", {"ocs.schedules"}}}},
    {"Software", "ocs workload=moe ports=8 algorithm=eclipse", {kNoDiagonal}},
    {"Checkpoint", "checkpoint compute=10 write=2 start=0,1 cycles=3"},
    {"Plan", "checkpoint compute=10 write=2 jitter=1/2 plan=true"},
    {"CheckpointPackets",
     "checkpoint compute=0.2 write=0.1 start=0,0.01 cycles=2 form=packet",
     {kRoomInTheNic, kFixedRate, kCredit, kNoTimeout, kDeepBuffer}},
    {"Pod",
     kSmallPod + " racks=3",
     {kOneContext,
      kParity,
      kWalkCaches,
      kL1,
      kMshrs,
      kRoomInTheNic,
      kFixedRate,
      kCredit,
      kNoTimeout,
      kNoPfcTimeout,
      kRoomInTheOcs,
      kPool,
      {"How a run is checked takes no simulated time.", {"check.data_limit"}},
      {"The blocks have room for these flows, racks and switches, and for this demand.",
       {"nic.flows", "ocs.ports", "ocs.switches", "ocs.demand_bits"}},
      {"Three racks on two switches need no schedule twice.", {"ocs.schedules"}},
      {"No queue grows long enough to pause a link.", {"switch.pfc_threshold"}}}},
    {"Train",
     "train model=examples/tiny_model.json gpus=8 gpus_per_rack=4 batch=8 sequence=4096 tp=2 pp=2 "
     "ep=2 "
     "precision=fp8",
     {{"The layout fits in each that is tried.", {"gpu.memory"}}},
     kBeyondACollective},
    {"Decode",
     "decode model=examples/tiny_model.json gpus=4 ep=4 batch=64 tables.page_size=4KiB",
     {{"It fits in each that is tried.", {"gpu.memory"}},
      {"Attention waits for the memory.", {"gpu.attention_efficiency"}}},
     kBeyondACollective},
    {"Library",
     "collective program=allreduce machine=dgx-a100 gpus=16 size=1GiB",
     {},
     "library\\.(simple\\..*|fabric_share|copy_rate)|rack\\..*"},
    {"Replay",
     "replay traces=examples/trace",
     {kSeed,
      kOneContext,
      kParity,
      kWalkCaches,
      kL2,
      kMshrs,
      kCheck,
      kPool,
      {"A block has one walk in flight at a time.", {"mmu.walkers"}},
      {"All compute nodes of the trace are on one stream.", {"compute"}}}},
};

}  // namespace

const std::vector<Scene>& scenes() { return kScenes; }

Names chosen_values(const std::string& setting) {
  const auto chosen = kChosenValues.find(setting);
  return chosen == kChosenValues.end() ? Names() : chosen->second;
}

}  // namespace weft::cli
