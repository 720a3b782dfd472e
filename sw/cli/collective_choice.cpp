#include "sw/cli/collective_choice.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>

#include <numeric>
#include "model/collective/all_pairs.hpp"
#include "model/collective/uneven.hpp"
#include "model/core/errors.hpp"
#include "sw/cli/collective_work.hpp"
#include "sw/cli/commands.hpp"
#include "sw/cli/fabric_settings.hpp"
#include "sw/cli/settings.hpp"
#include "sw/formats/matrix_file.hpp"
#include "sw/formats/msccl.hpp"
#include "sw/formats/quantity.hpp"

namespace weft::cli {
namespace {

using collective::Collective;
using torus::Candidate;

constexpr Range kComparedSizes{Bytes(32), Bytes(128U << 20U)};
/// About twelve seconds.
constexpr double kMostWorkUnasked = 64e6;

template <typename Own>
std::size_t index_in_torus(Own choice) {
  return static_cast<std::size_t>(choice) - static_cast<std::size_t>(Own::kFirstOfTorus);
}

std::vector<torus::Algorithm> able_to(Collective collective, const torus::Shape& shape) {
  std::vector<torus::Algorithm> able;
  std::ranges::copy_if(torus::kAlgorithms, std::back_inserter(able), [&](torus::Algorithm each) {
    return !torus::refusal(each, shape, collective);
  });
  return able;
}

[[noreturn]] void refuse_algorithm(std::string_view reason, Collective collective,
                                   const torus::Shape& shape) {
  std::vector<std::string_view> names;
  for (const torus::Algorithm algorithm : able_to(collective, shape)) {
    names.push_back(name(algorithm));
  }
  if (!names.empty()) {
    names.emplace_back("auto");
  }
  if (shape.nodes() <= collective::kMaxRanks) {
    names.emplace_back("all-pairs at packet fidelity");
  }
  throw BadInput(
      fmt::format("{}; allowed here: {}", reason.substr(0, reason.find_last_not_of('.') + 1),
                  names.empty() ? fmt::format("all-pairs, on up to {} nodes", collective::kMaxRanks)
                                : fmt::to_string(fmt::join(names, ", "))));
}

/// Those in the form that was asked for.
std::vector<Candidate> in_form(std::vector<Candidate> candidates, Form form) {
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return form == Form::kUnmirrored
               ? is_mirrored(candidate.form)
               : form != Form::kFastest && candidate.form != torus::Form(index_in_torus(form));
  });
  return candidates;
}

[[noreturn]] void refuse_form(const Scenario& scenario, const std::vector<Candidate>& candidates) {
  std::vector<std::string_view> names{"fastest", "unmirrored"};
  for (const Candidate& candidate : candidates) {
    if (std::ranges::count(names, name(candidate.form)) == 0) {
      names.push_back(name(candidate.form));
    }
  }
  throw BadInput(fmt::format(
      "{} has no form {} on the torus {}; allowed: {}",
      algorithm_names()[static_cast<std::size_t>(scenario.algorithm.value_or(Algorithm::kAuto))],
      kFormNames.at(static_cast<std::size_t>(scenario.torus.form)),
      candidates.front().plan.shape().name(), fmt::join(names, ", ")));
}

void choose_stepped(Scenario& scenario, Collective collective, const torus::Shape& shape,
                    CollectiveChoice& choice) {
  const Algorithm asked = scenario.algorithm.value_or(Algorithm::kAuto);
  const auto is_asked = [&](torus::Algorithm algorithm) {
    return asked == Algorithm::kAuto ||
           static_cast<std::size_t>(algorithm) == index_in_torus(asked);
  };
  std::vector<Candidate> eligible;
  for (const torus::Algorithm algorithm : able_to(collective, shape)) {
    if (is_asked(algorithm)) {
      std::ranges::move(torus::candidates(algorithm, shape, collective),
                        std::back_inserter(eligible));
    }
  }
  if (eligible.empty()) {
    refuse_algorithm(
        asked == Algorithm::kAuto || index_in_torus(asked) >= torus::kAlgorithms.size()
            ? "no torus algorithm does " + scenario.program
            : torus::refusal(torus::kAlgorithms.at(index_in_torus(asked)), shape, collective)
                  .value_or(""),
        collective, shape);
  }
  const std::vector<Candidate> formed = in_form(eligible, scenario.torus.form);
  if (formed.empty()) {
    refuse_form(scenario, eligible);
  }
  choice.stepped = torus::fastest(formed, scenario.size, choice.network);
  if (asked == Algorithm::kAuto) {
    choice.contenders = formed;
  }
}

void choose_compared(const Scenario& scenario, Collective collective, const torus::Shape& shape,
                     CollectiveChoice& choice) {
  for (const torus::Algorithm algorithm : able_to(collective, shape)) {
    std::vector<Candidate> forms = torus::candidates(algorithm, shape, collective);
    std::vector<Candidate> forced = in_form(forms, scenario.torus.form);
    choice.compared.push_back(std::move(forced.empty() ? forms : forced));
  }
  if (choice.compared.empty()) {
    refuse_algorithm("--compare needs a torus algorithm, and none does " + scenario.program,
                     collective, shape);
  }
}

collective::AlgorithmPointer load_file(const Scenario& scenario, const RunOptions& options) {
  if (scenario.algorithm) {
    throw BadInput(
        fmt::format("{}: a program is its own algorithm; leave out --algorithm", scenario.program));
  }
  auto program = std::make_unique<collective::StoredProgram>(
      formats::read_msccl_for_gpus(options.inputs->text(scenario.program), *options.warnings));
  if (program->shape().custom && *scenario.check == experiments::Check::kData) {
    throw BadInput(fmt::format(
        "{}: check.kind is data, but a custom collective has no known output; allowed: addresses",
        scenario.program));
  }
  const std::uint32_t ranks = program->shape().ranks;
  const std::optional<torus::Shape>& shape = scenario.torus.shape;
  const std::uint32_t asked = shape ? shape->nodes() : scenario.gpus.value_or(ranks);
  if (asked != ranks) {
    throw BadInput(fmt::format("{}: the program is for {} GPUs, but {} {}", scenario.program, ranks,
                               shape ? "the torus has" : "--gpus is", asked));
  }
  return collective::as_written(std::move(program));
}

/// Returns what only a torus algorithm can do, if that was asked for.
std::optional<std::string_view> needs_stepped(const Scenario& scenario) {
  if (scenario.fidelity == Fidelity::kStep) {
    return scenario.was_given("fidelity") ? "--fidelity step" : "--compare";
  }
  return scenario.torus.form == Form::kFastest ? std::nullopt
                                               : std::optional<std::string_view>("--form");
}

/// The same for what has no algorithms to compare either.
std::optional<std::string_view> needs_algorithms(const Scenario& scenario) {
  return scenario.compare ? "--compare" : needs_stepped(scenario);
}

void choose_named(Scenario& scenario, const torus::Shape& shape, CollectiveChoice& choice) {
  const std::size_t index =
      formats::parse_choice("the collective", scenario.program, collective::kCollectiveNames);
  const auto collective = static_cast<Collective>(index);
  scenario.program = collective::kCollectiveNames.at(index);
  const std::optional<std::string_view> need = needs_stepped(scenario);
  scenario.run.edit().name = collective::kCollectiveNames.at(index);
  if (scenario.machine.name && !need && !scenario.torus.shape && !scenario.matrix &&
      scenario.algorithm.value_or(Algorithm::kAuto) == Algorithm::kAuto && !scenario.compare) {
    scenario.run.edit().open = collective;
    choice.program = collective::all_pairs(collective, shape.nodes());
    return;
  }
  const bool prefers_stepped =
      need || (scenario.torus.shape && !able_to(collective, shape).empty());
  scenario.algorithm =
      scenario.algorithm.value_or(prefers_stepped ? Algorithm::kAuto : Algorithm::kAllPairs);
  if (scenario.algorithm == Algorithm::kAuto && !need && !scenario.torus.shape &&
      able_to(collective, shape).empty()) {
    scenario.algorithm = Algorithm::kAllPairs;
  }
  const auto number = static_cast<std::size_t>(*scenario.algorithm);
  const bool has_all_pairs = !scenario.torus.shape || shape.nodes() <= collective::kMaxRanks;
  if (number >= static_cast<std::size_t>(Algorithm::kFirstOfTorus) + torus::kAlgorithms.size() &&
      !need) {
    std::vector<std::uint32_t> gpus(shape.nodes());
    std::iota(gpus.begin(), gpus.end(), 0);
    choice.program = collective::make_algorithm(
        algorithm_names()[number], collective,
        collective::shape_in_racks(gpus, scenario.gpus_per_rack.value_or(shape.nodes())));
  } else if (scenario.algorithm != Algorithm::kAllPairs) {
    choose_stepped(scenario, collective, shape, choice);
    if (scenario.algorithm == Algorithm::kAuto && !need && has_all_pairs) {
      choice.all_pairs = collective::all_pairs(collective, shape.nodes());
    }
  } else if (need) {
    refuse_algorithm(fmt::format("{} needs a torus algorithm, which all-pairs is not", *need),
                     collective, shape);
  } else if (!has_all_pairs) {
    refuse_algorithm(fmt::format("the torus {} is too large for all-pairs", shape.name()),
                     collective, shape);
  } else if (scenario.matrix) {
    choice.program = collective::uneven_all_to_all(shape.nodes(), scenario.run.peek().uneven);
  } else {
    choice.program = collective::all_pairs(collective, shape.nodes());
  }
  if (scenario.compare) {
    choose_compared(scenario, collective, shape, choice);
  }
}

/// The matrix gives the GPUs and the sizes of an all-pairs All-to-All.
void load_matrix(Scenario& scenario, const std::string& file, const RunOptions& options) {
  if (names_a_file(scenario.program, collective::kCollectiveNames) ||
      formats::parse_choice("the collective", scenario.program, collective::kCollectiveNames) !=
          static_cast<std::size_t>(Collective::kAllToAll)) {
    formats::refuse("the collective", scenario.program, "with --matrix, alltoall");
  }
  if (const std::optional<std::string_view> other =
          scenario.msccl_out ? "--msccl-out" : needs_algorithms(scenario)) {
    throw BadInput(fmt::format("{} needs chunks of one size; leave out it or --matrix", *other));
  }
  const ocs::Demand matrix = formats::read_matrix(file, *options.inputs, *options.warnings);
  const std::optional<torus::Shape>& shape = scenario.torus.shape;
  const std::uint32_t asked = shape ? shape->nodes() : scenario.gpus.value_or(matrix.ports());
  if (asked != matrix.ports()) {
    throw BadInput(fmt::format("{}: the matrix is for {} GPUs, but {} {}", file, matrix.ports(),
                               shape ? "the torus has" : "--gpus is", asked));
  }
  if (!shape) {
    scenario.gpus = asked;
  }
  scenario.run.edit().uneven = collective::uneven_sizes(
      file, matrix.entries(),
      scenario.was_given("size") ? std::optional(scenario.size) : std::nullopt);
}

bool is_of_the_blocks_or_pod(std::string_view setting) {
  return std::ranges::any_of(std::array{"mmu.", "tables.", "pod.", "warm."},
                             [&](const char* group) { return setting.starts_with(group); });
}

/// Whether something was asked for that a quick answer from flows would not give.
bool needs_packets(const Scenario& scenario, const RunOptions& options) {
  return options.engine != sysc::Engine::kModel || !options.waves.empty() ||
         scenario.run.peek().warm != experiments::WarmUp::kNone ||
         std::ranges::any_of(scenario.given, [](std::string_view setting) {
           return setting != "warm.kind" && is_of_the_blocks_or_pod(setting);
         });
}

/// An estimate is no use of the settings.
double work_of(const torus::Plan& plan, const Scenario& scenario, Bytes size) {
  experiments::CollectiveSettings settings = scenario.run.peek();
  settings.size = size;
  return packet_work(plan, settings).whole;
}

/// The run itself falls back from what is past a limit. Here it is known sooner.
void choose_fidelity(Scenario& scenario, const RunOptions& options, const torus::Shape& shape,
                     const CollectiveChoice& choice) {
  scenario.torus.needs_packets = needs_packets(scenario, options);
  if (scenario.fidelity || !options.waves.empty() || scenario.check.peek()) {
    return;
  }
  if (shape.nodes() > collective::kMaxRanks) {
    fall_back(scenario, fmt::format("the run has {} GPUs", shape.nodes()));
  } else if (choice.stepped && !choice.stepped->plan.chunk_moves() && !choice.all_pairs) {
    fall_back(scenario, "its program is too long");
  } else if (scenario.torus.shape && choice.stepped && !scenario.torus.needs_packets &&
             work_of(choice.stepped->plan, scenario, scenario.size) > kMostWorkUnasked) {
    fall_back(scenario, choice.stepped->plan.chunk_moves() ? experiments::kOnlySlow
                                                           : "its program is too long");
  }
}

/// Unasked, a comparison with packets stops at the size that would make it long.
void drop_long_sizes(Scenario& scenario, CollectiveChoice& choice) {
  std::vector<Bytes>& sizes = scenario.torus.sizes;
  double work = 0;
  for (auto size = sizes.begin(); size != sizes.end(); ++size) {
    for (const std::vector<Candidate>& forms : choice.compared) {
      work += work_of(torus::fastest(forms, *size, choice.network).plan, scenario, *size);
    }
    if (work > kMostWorkUnasked && size != sizes.begin()) {
      choice.notes.push_back(fmt::format(
          "The comparison stops before {}, as larger sizes take long at packet fidelity; --sizes "
          "overrides that.",
          formats::format_quantity(*size)));
      sizes.erase(size, sizes.end());
      return;
    }
  }
}

void choose_sizes(Scenario& scenario, CollectiveChoice& choice) {
  std::vector<Bytes>& sizes = scenario.torus.sizes;
  if (!scenario.compare && !sizes.empty()) {
    throw BadInput("--sizes needs --compare; one run takes --size");
  }
  if (scenario.compare && sizes.empty()) {
    sizes = sizes_between(kComparedSizes.min, kComparedSizes.max);
    if (!scenario.was_given("fidelity") && scenario.fidelity == Fidelity::kPacket) {
      drop_long_sizes(scenario, choice);
    }
    if (scenario.was_given("size") && !std::ranges::binary_search(sizes, scenario.size)) {
      sizes.insert(std::ranges::lower_bound(sizes, scenario.size), scenario.size);
    }
  }
}

bool is_of_the_switches(std::string_view setting) {
  return setting == "pod.link_rate" || setting == "pod.link_latency" ||
         setting == "pod.switch_latency";
}

bool is_of_packets(std::string_view setting) {
  return setting == "config" || setting == "torus.buffer_size" || setting.starts_with("check.") ||
         is_of_the_blocks_or_pod(setting);
}

/// To a torus algorithm, whole racks are one dimension and the fabric is another.
torus::Shape shape_of_racks(const Scenario& scenario) {
  const std::uint64_t gpus = scenario.gpus.value_or(kDefaultGpus);
  const std::uint64_t each = scenario.gpus_per_rack.value_or(gpus);
  const bool whole = each > 1 && each < gpus && gpus % each == 0;
  return torus::Shape(whole ? std::vector{each, gpus / each} : std::vector{gpus},
                      topology::kMostHosts);
}

/// Refuses the settings of the other network.
void check_given(const Scenario& scenario, CollectiveChoice& choice) {
  for (const std::string_view setting : scenario.given) {
    if (scenario.torus.shape && is_of_the_switches(setting)) {
      throw BadInput(fmt::format(
          "{} has no effect on a torus; allowed: torus.link_rate, torus.link_latency", setting));
    }
    if (!scenario.torus.shape && setting.starts_with("torus.")) {
      throw BadInput(fmt::format("{} has no effect on the pod; it needs --torus", setting));
    }
  }
  if (scenario.fidelity != Fidelity::kStep && scenario.was_given("torus.endpoint_latency")) {
    choice.notes.emplace_back(
        "torus.endpoint_latency adds no time at packet fidelity or with flows, which have the two "
        "ends; it "
        "only guides the choice of algorithm and form.");
  }
}

}  // namespace

CollectiveChoice choose_collective(Scenario& scenario, const RunOptions& options) {
  TorusScenario& own = scenario.torus;
  CollectiveChoice choice;
  if (scenario.matrix) {
    load_matrix(scenario, *scenario.matrix, options);
  }
  const torus::Shape shape = own.shape.value_or(shape_of_racks(scenario));
  if (scenario.gpus.value_or(shape.nodes()) != shape.nodes()) {
    throw BadInput(fmt::format("the torus {} has {} nodes, but --gpus is {}; leave one out",
                               shape.name(), shape.nodes(), scenario.gpus.value_or(0)));
  }
  if (scenario.compare && own.shape && !scenario.fidelity && !scenario.zoom &&
      !(scenario.failed_links > 0U)) {
    scenario.fidelity = Fidelity::kStep;
  }
  if (scenario.fidelity == Fidelity::kStep &&
      (scenario.failed_links > 0U ||
       scenario.gpus_per_rack.value_or(shape.nodes()) < shape.nodes())) {
    throw BadInput(
        "step fidelity has one whole torus; allowed with racks or failed links: --fidelity flow or "
        "packet");
  }
  if (scenario.fidelity == Fidelity::kStep && !own.shape) {
    own.shape = shape;
    choice.notes.push_back(
        fmt::format("Step fidelity has no pod, so the GPUs form a ring of {}.", shape.name()));
  }
  choice.network = step_settings(own, shape);

  if (!names_a_file(scenario.program, collective::kCollectiveNames)) {
    choose_named(scenario, shape, choice);
  } else if (const std::optional<std::string_view> need = needs_algorithms(scenario)) {
    throw BadInput(fmt::format("{}: {} needs a torus algorithm, and a file runs as it is written",
                               scenario.program, *need));
  } else {
    choice.program = load_file(scenario, options);
  }
  if (own.shape && scenario.gpus_per_rack.value_or(shape.nodes()) < shape.nodes()) {
    throw BadInput("a torus is one rack; allowed with it: no --gpus-per-rack below its nodes");
  }
  if (!own.shape) {
    scenario.gpus = choice.program ? choice.program->ranks() : shape.nodes();
  }
  settle_fabric(scenario, options);
  choose_fidelity(scenario, options, shape, choice);
  scenario.fidelity = scenario.fidelity.value_or(Fidelity::kPacket);
  choose_sizes(scenario, choice);
  check_given(scenario, choice);
  return choice;
}

void check_has_program(const Candidate& candidate, std::string_view purpose) {
  if (!candidate.plan.chunk_moves()) {
    throw BadInput(fmt::format(
        "{} on the torus {} is too large for {}; allowed: up to {} nodes, {} chunks and {} chunks "
        "moved",
        name(candidate.algorithm), candidate.plan.shape().name(), purpose, collective::kMaxRanks,
        collective::kMaxChunks, collective::kMaxChunkMoves));
  }
}

std::vector<report::UsedSetting> settings_in_effect(const Scenario& scenario) {
  std::vector<report::UsedSetting> used = used_settings(scenario);
  std::erase_if(used, [&](const report::UsedSetting& setting) {
    return (scenario.torus.shape ? is_of_the_switches(setting.name)
                                 : setting.name.starts_with("torus.")) ||
           (scenario.fidelity == Fidelity::kStep && is_of_packets(setting.name)) ||
           (scenario.matrix && setting.name == "size" && !scenario.was_given("size"));
  });
  return used;
}

}  // namespace weft::cli
