// The settings of `weft pod`.

#include <fmt/ranges.h>

#include <array>

#include "sw/cli/bindings.hpp"
#include "sw/cli/setting_list.hpp"

namespace weft::cli {
namespace {

using cluster::JobSettings;
using experiments::ClusterSettings;

constexpr std::array kPod{Command::kPod};

template <typename... Members>
auto own(Members... members) {
  return field(&Scenario::cluster, members...);
}

template <typename Value, typename Member>
Binding of_job(Member member, const Kind<Value>& kind) {
  return each(own(&ClusterSettings::pod, &cluster::Settings::jobs), kind, member);
}

Kind<std::optional<torus::Algorithm>> allreduce_algorithm() {
  using Stepped = std::optional<torus::Algorithm>;
  static constexpr auto kNames = joined<1>({"all-pairs"}, torus::kAlgorithmNames);
  return {fmt::to_string(fmt::join(kNames, ", ")),
          [](std::string_view what, std::string_view text) {
            const std::size_t index = formats::parse_choice(what, text, kNames);
            return index == 0 ? Stepped() : torus::kAlgorithms.at(index - 1);
          },
          [](const Stepped& stepped) { return std::string(stepped ? name(*stepped) : kNames[0]); }};
}

void adopt_configuration(Scenario& scenario) {
  scenario.run.edit().mmu = mmu::named_config(scenario.config);
  scenario.mlcc.nic = nic::named_config(scenario.config);
  scenario.ocs.block = ocs::named_config(scenario.config);
  scenario.mlcc.clock = scenario.cluster.ocs_clock = clock_of_configuration(scenario.config);
}

void add_racks(SettingList& list) {
  using cluster::Settings;
  list.insert(
      list.end(),
      {{"racks", kPod, "Each is one port of the circuit switches.",
        stored(own(&ClusterSettings::pod, &Settings::racks), count(cluster::kRacksRange))},
       {"gpus_per_rack", kPod, "Each has a Link MMU and a NIC rate limiter.",
        stored(own(&ClusterSettings::pod, &Settings::gpus_per_rack), count(cluster::kGpusRange))},
       {"switches", kPod, "The circuit switches that work in parallel.",
        stored(own(&ClusterSettings::switches), count<unsigned>({1, ocs::kMostSwitches}))},
       {"delta", kPod, "How long a switch is dark before each permutation.",
        stored(own(&ClusterSettings::delta), quantity(experiments::kDeltaRange))},
       {"protocol", kPod, "The congestion control of every flow.",
        stored(field(&Scenario::mlcc, &experiments::MlccSettings::protocol),
               choice<nic::Protocol>(driver::kProtocolNames)),
        "", false, "fixed"},
       {"storage.rate", kPod, "Of the link into the storage, which all checkpoints share.",
        stored(own(&ClusterSettings::storage_rate), quantity(network::kLinkRateRange)),
        "network.link_rate"},
       {"nic.flow_rate_cap", kPod, "The most at which a flow sends.",
        stored(own(&ClusterSettings::flow_rate_cap), quantity(driver::kRateRange)),
        "network.link_rate"},
       {"seed", kPod, "Chooses all that is random, and the RTL's state before reset.", seed()},
       {"config", kPod, "The named set of sizes that all three blocks start from.",
        configuration(ocs::named_configs(), field(&Scenario::run), adopt_configuration)},
       {"ocs.clock", kPod, "The OCS scheduler's clock.",
        stored(own(&ClusterSettings::ocs_clock), quantity(fabric::kClockRange)),
        "1GHz for paper, else 100MHz"}});
}

void add_training_jobs(SettingList& list) {
  const Kind<Bytes> size = quantity(cluster::kSizeRange);
  const Kind<Picoseconds> span = quantity(cluster::kSpanRange);
  list.insert(
      list.end(),
      {{"job.*.rack_ids", kPod, "The racks that the job runs in, from 0.",
        of_job(&JobSettings::rack_ids,
               list_of(count<std::uint32_t>({0, cluster::kRacksRange.max - 1}))),
        "all"},
       {"job.*.gpus_per_rack", kPod, "How many it takes in each.",
        of_job(&JobSettings::gpus_per_rack, count(cluster::kGpusRange))},
       {"job.*.iterations", kPod, "How many it runs.",
        of_job(&JobSettings::iterations, count(cluster::kIterationsRange))},
       {"job.*.start", kPod, "Of its first iteration.", of_job(&JobSettings::start, span)},
       {"job.*.compute", kPod, "The computation with which each iteration begins.",
        of_job(&JobSettings::compute, span)},
       {"job.*.alltoall_size", kPod, "The most that one GPU sends or receives in its All-to-All.",
        of_job(&JobSettings::alltoall_size, size), "the matrix's, or no All-to-All"},
       {"job.*.alltoall_matrix", kPod, "What each of its GPUs has for each other.",
        of_job(&JobSettings::alltoall_matrix, file_name("a matrix's file")),
        "a mixture of experts, from the seed"},
       {"job.*.allreduce_size", kPod, "Of each GPU's vector; 0 leaves the all-reduce out.",
        of_job(&JobSettings::allreduce_size, size)},
       {"job.*.algorithm", kPod, "Of the all-reduce.",
        of_job(&JobSettings::algorithm, allreduce_algorithm())},
       {"job.*.checkpoint_size", kPod, "What each GPU writes; 0 leaves checkpoints out.",
        of_job(&JobSettings::checkpoint_size, size)},
       {"job.*.checkpoint_every", kPod, "The iterations for each checkpoint.",
        of_job(&JobSettings::checkpoint_every, count(cluster::kIterationsRange))},
       {"job.*.flow_rate_cap", kPod, "The most at which one of its flows sends.",
        of_job(&JobSettings::flow_rate_cap, quantity(driver::kRateRange)), "nic.flow_rate_cap"}});
}

void borrow_from_the_blocks(SettingList& list) {
  borrow(list, Command::kCollective, kPod, {{"mmu."}, {"tables."}, {"pod."}, {"check.data_limit"}});
  borrow(list, Command::kMlcc, kPod,
         {{"plain"},
          {"nic."},
          {"network.link_rate", "100Gbps"},
          {"network.round_trip", "6us"},
          {"network.packet_size"},
          {"network.overhead"},
          {"network.jitter"},
          {"transport."},
          {"switch."},
          {"mlcc."},
          {"phase.gap", "", "a tenth to a half of the shortest computation"},
          {"pacer."},
          {"phase."},
          {"window."},
          {"reno."},
          {"cubic."},
          {"dctcp."},
          {"dcqcn."},
          {"swift."},
          {"homa."}});
  borrow(list, Command::kOcs, kPod, {{"ocs."}});
}

}  // namespace

void add_cluster(SettingList& list) {
  add_racks(list);
  add_training_jobs(list);
  borrow_from_the_blocks(list);
}

}  // namespace weft::cli
