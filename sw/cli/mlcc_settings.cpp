// The settings of the training jobs and the packet network in `weft mlcc`.

#include "sw/cli/bindings.hpp"
#include "sw/cli/setting_list.hpp"

namespace weft::cli {
namespace {

using experiments::MlccSettings;
using Jobs = training::Settings;
using Links = network::LinkSettings;
using Switches = network::SwitchSettings;
using Transport = network::TransportSettings;

template <typename... Members>
auto run(Members... members) {
  return field(&Scenario::mlcc, members...);
}
template <typename Value>
auto of(Value Jobs::*member) {
  return run(&MlccSettings::training, member);
}
template <typename Value>
auto of(Value Links::*member) {
  return run(&MlccSettings::network, &network::Settings::links, member);
}
template <typename Value>
auto of(Value Switches::*member) {
  return run(&MlccSettings::network, &network::Settings::switches, member);
}
template <typename Value>
auto of(Value Transport::*member) {
  return run(&MlccSettings::network, &network::Settings::transport, member);
}

constexpr auto kCongestionControls = std::span(driver::kProtocolNames).subspan(1);

}  // namespace

void add_mlcc(SettingList& list) {
  using namespace training;
  Binding dcqcn_profile = stored(run(&MlccSettings::dcqcn_profile),
                                 choice<driver::DcqcnProfile>(driver::kDcqcnProfileNames));
  dcqcn_profile.watch = run(&MlccSettings::profile, &driver::NicProfile::dcqcn_gain).watch();
  list.insert(
      list.end(),
      {{"protocol", kMlcc, "The congestion control of every flow.",
        stored(run(&MlccSettings::protocol), choice(kCongestionControls, nic::Protocol::kReno))},
       {"jobs", kMlcc, "The training jobs.", stored(of(&Jobs::jobs), count(kJobsRange))},
       {"iteration", kMlcc, "A job's ideal iteration, with the network to itself.",
        stored(of(&Jobs::iteration), quantity(kIterationRange))},
       {"duty", kMlcc, "The share of the ideal iteration that a job spends communicating.",
        stored(of(&Jobs::duty), real(kDutyRange)), "0.9 over the jobs"},
       {"iterations", kMlcc, "How many each job runs.",
        stored(of(&Jobs::iterations), count(kIterationsRange))},
       {"plain", kMlcc, "Turns MLCC off.", stored(run(&MlccSettings::plain), truth())},
       {"compare", kMlcc, "Runs with and without MLCC.",
        stored(field(&Scenario::compare), truth())},
       {"baseline", kMlcc,
        "A central scheduler, which gives each job a start offset or a priority.",
        stored(of(&Jobs::baseline), choice<Baseline>(kBaselineNames))},
       {"dcqcn.profile", kMlcc, "Gives DCQCN's constants, CNP spacing and marking their defaults.",
        dcqcn_profile}});
}

void add_jobs(SettingList& list) {
  using namespace training;
  const Kind<double> share = real(kShareRange);
  list.insert(
      list.end(),
      {{"job.iteration", kMlcc, "Each job's own ideal iteration.",
        stored(of(&Jobs::job_iteration), list_of(quantity(kIterationRange))), "iteration"},
       {"job.duty", kMlcc, "Each job's own duty.",
        stored(of(&Jobs::job_duty), list_of(real(kDutyRange))), "duty"},
       {"job.iterations", kMlcc, "After how many iterations each job leaves.",
        stored(of(&Jobs::job_iterations), list_of(count(kIterationsRange))), "iterations"},
       {"job.arrival", kMlcc, "When each job starts, before the stagger.",
        stored(of(&Jobs::job_arrival), list_of(quantity(kArrivalRange))), "0s"},
       {"job.parallelism", kMlcc, "What each job sends; single is one flow.",
        stored(of(&Jobs::parallelism), list_of(choice<Parallelism>(kParallelismNames)))},
       {"job.workers", kMlcc, "The GPUs of a job, each a host of its own.",
        stored(of(&Jobs::workers), count(kWorkersRange))},
       {"job.layers", kMlcc, "The tensor or expert phases in an iteration.",
        stored(of(&Jobs::layers), count(kLayersRange))},
       {"job.tensor_group", kMlcc, "The workers in each tensor group of a hybrid job.",
        stored(of(&Jobs::tensor_group), count(kWorkersRange))},
       {"job.flows", kMlcc, "The flows that share what one worker sends to another.",
        stored(of(&Jobs::flows), count(kFlowsRange))},
       {"job.placement", kMlcc, "Which hosts the workers get.",
        stored(of(&Jobs::placement), choice<Placement>(kPlacementNames))},
       {"job.stagger", kMlcc, "Job i starts i times this share of its communication late.",
        stored(of(&Jobs::stagger), share)},
       {"job.jitter", kMlcc, "Each computation is longer or shorter by up to this share.",
        stored(of(&Jobs::jitter), share)},
       {"straggler.chance", kMlcc, "That an iteration of a job is held up.",
        stored(of(&Jobs::straggler_chance), share)},
       {"straggler.delay", kMlcc, "It is held up by half to all of this share of the ideal.",
        stored(of(&Jobs::straggler_delay), share)},
       {"background.load", kMlcc, "The share of one link's rate that other traffic offers.",
        stored(of(&Jobs::background_load), share)},
       {"background.size", kMlcc, "Of each of its transfers.",
        stored(of(&Jobs::background_size), quantity(kBackgroundSizeRange))},
       {"annealing.enabled", kMlcc, "The driver now and then makes a slow job wait.",
        stored(run(&MlccSettings::anneal), truth())},
       {"annealing.period", kMlcc, "Iterations between two such chances.",
        stored(run(&MlccSettings::annealing, &driver::Annealing::period),
               count(driver::kAnnealingPeriodRange))},
       {"annealing.cooling", kMlcc, "Each iteration multiplies the chance by e to the minus this.",
        stored(run(&MlccSettings::annealing, &driver::Annealing::cooling),
               real(driver::kCoolingRange))}});
}

void add_network(SettingList& list) {
  using namespace network;
  list.insert(
      list.end(),
      {{"network.topology", kMlcc, "How the switches are joined.",
        stored(of(&Links::shape), choice<Shape>(kShapeNames))},
       {"network.routing", kMlcc, "A path for each flow, or for each packet.",
        stored(of(&Links::routing), choice<Routing>(kRoutingNames))},
       {"network.link_rate", kMlcc, "Of every link.",
        stored(of(&Links::link_rate), quantity(kLinkRateRange))},
       {"network.round_trip", kMlcc, "Of a full packet and its ACK, on the longest empty path.",
        stored(of(&Links::round_trip), quantity(kRoundTripRange))},
       {"network.packet_size", kMlcc, "The payload of a full packet.",
        stored(of(&Links::packet_size), quantity(kPacketSizeRange))},
       {"network.overhead", kMlcc, "What each packet takes on the wire beyond its payload.",
        stored(of(&Links::overhead), quantity(kOverheadRange))},
       {"network.jitter", kMlcc, "A packet is delayed by up to this share of a packet time.",
        stored(of(&Links::jitter), real(kShareRange))},
       {"network.hosts_per_leaf", kMlcc, "The most hosts on a leaf, except in a dumbbell.",
        stored(of(&Links::hosts_per_leaf), count(kFanOutRange))},
       {"network.oversubscription", kMlcc, "A leaf's hosts over its uplinks.",
        stored(of(&Links::oversubscription), count(kFanOutRange))},
       {"network.planes", kMlcc, "Separate leaf-spines, with a link from every host to each.",
        stored(of(&Links::planes), count(kPlanesRange))},
       {"network.leaves_per_pod", kMlcc, "Of a fat tree.",
        stored(of(&Links::leaves_per_pod), count(kFanOutRange))}});
}

void add_switches(SettingList& list) {
  using namespace network;
  constexpr std::string_view kByProtocol = "the protocol's, scaled to the network";
  const Kind<Bytes> queue = quantity(kQueueRange);
  list.insert(
      list.end(),
      {{"transport.timeout", kMlcc, "The shortest wait for an ACK.",
        stored(of(&Transport::timeout), quantity(kTimeoutRange)), "200us, scaled to the network"},
       {"transport.message_size", kMlcc, "Homa sends in messages of this size.",
        stored(of(&Transport::message_size), quantity(kMessageSizeRange)),
        "256kB, scaled to the network"},
       {"transport.cnp_spacing", kMlcc, "The least time between one DCQCN flow's CNPs.",
        stored(of(&Transport::cnp_spacing), quantity(kCnpSpacingRange)),
        "12us, scaled to the network"},
       {"transport.overcommit", kMlcc, "How many messages a Homa receiver grants to at once.",
        stored(of(&Transport::overcommit), count(kOvercommitRange))},
       {"switch.buffer", kMlcc, "A queue drops what would take it above this, unless PFC is on.",
        stored(of(&Switches::buffer), queue), kByProtocol},
       {"switch.ecn_min", kMlcc, "The queue at which marking begins.",
        stored(of(&Switches::ecn_min), queue), kByProtocol},
       {"switch.ecn_max", kMlcc, "Above this every packet is marked; 0 turns marking off.",
        stored(of(&Switches::ecn_max), queue), kByProtocol},
       {"switch.ecn_chance", kMlcc, "The chance of a mark just below that.",
        stored(of(&Switches::ecn_chance), real(kShareRange)), "the protocol's"},
       {"switch.pfc_threshold", kMlcc,
        "A link is paused while more is queued from it; 0 turns PFC off.",
        stored(of(&Switches::pfc_threshold), queue), kByProtocol}});
}

}  // namespace weft::cli
