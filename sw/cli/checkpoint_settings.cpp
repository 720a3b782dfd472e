// The settings of `weft checkpoint`.

#include <array>
#include <cctype>

#include "sw/cli/bindings.hpp"
#include "sw/cli/setting_list.hpp"

namespace weft::cli {
namespace {

using checkpoint::Fraction;
using Own = CheckpointScenario;

constexpr std::array<std::string_view, 3> kLaunchNames{"together", "staggered", "random"};

Kind<formats::ExactTime> exact_time(const std::string& allowed) {
  return {allowed, formats::parse_exact_time, formats::format_exact_time};
}

Kind<Fraction> fraction(const std::string& allowed) {
  return {allowed, formats::parse_fraction,
          [](const Fraction& number) { return checkpoint::to_text(number); }};
}

Kind<Starts> starts() {
  const Kind<checkpoint::Launch> launch = choice<checkpoint::Launch>(kLaunchNames);
  const Kind<ExactTimes> times = list_of(exact_time("times"));
  return {launch.allowed + ", or a time for each job",
          [=](std::string_view what, std::string_view text) {
            const bool named =
                !text.empty() && std::isalpha(static_cast<unsigned char>(text.front())) != 0;
            return named ? Starts(launch.parse(what, text)) : Starts(times.parse(what, text));
          },
          [=](const Starts& value) {
            const auto* named = std::get_if<checkpoint::Launch>(&value);
            return named != nullptr ? launch.show(*named) : times.show(std::get<ExactTimes>(value));
          },
          times.syntax};
}

Kind<std::string> function_of_n() {
  Kind<std::string> kind = words("a list f(1),f(2) and so on, or a formula such as (n+1)/2");
  kind.parse = [](std::string_view what, std::string_view text) {
    formats::parse_function(what, text, 1);
    return std::string(text);
  };
  kind.syntax = {.list = true};
  return kind;
}

}  // namespace

void add_checkpoint(SettingList& list) {
  const auto own = [](auto member) { return field(&Scenario::checkpoint, member); };
  const Kind<ExactTimes> times = list_of(exact_time("times such as 10, 1/4 or 30min"));
  list.insert(
      list.end(),
      {{"compute", kCheckpoint, "T: a job's work between two checkpoints, at full speed.",
        stored(own(&Own::compute), times), "none"},
       {"write", kCheckpoint, "d: how long a checkpoint takes at a throughput of 1.",
        stored(own(&Own::write), times), "none"},
       {"jobs", kCheckpoint, "N: the jobs that share the storage.",
        stored(own(&Own::jobs), count(checkpoint::kJobsRange)),
        "as many as the longest list, or 2; 1 with mtbf"},
       {"start", kCheckpoint, "Each job's compute work left at time 0.",
        stored(own(&Own::start), starts()), "together"},
       {"cycles", kCheckpoint, "How many writes of each job are reported.",
        stored(own(&Own::cycles), count(checkpoint::kCyclesRange)), "20"},
       {"throughput", kCheckpoint, "f(n): what n writers write together.",
        stored(own(&Own::throughput), function_of_n())},
       {"cap", kCheckpoint, "C: with n jobs computing, each does so at min(1, C / (n p)).",
        stored(own(&Own::cap), fraction("a number above 0, such as 3/2")), "none"},
       {"draw", kCheckpoint, "p: a job's power while it computes at full speed.",
        stored(own(&Own::draw), list_of(fraction("numbers above 0")))},
       {"lag", kCheckpoint, "The cap goes by the n of this long ago.",
        stored(own(&Own::lag), exact_time("a time up to 16 times compute"))},
       {"jitter", kCheckpoint, "The standard deviation of the work between two checkpoints.",
        stored(own(&Own::jitter), exact_time("a time up to a sixth of compute"))},
       {"async", kCheckpoint, "A job computes while it writes.",
        stored(own(&Own::asynchronous), truth())},
       {"form", kCheckpoint, "How the fleet is run.",
        stored(own(&Own::form), choice<CheckpointForm>(kCheckpointFormNames)), "fast"},
       {"exact", kCheckpoint, "Short for the form exact, whose times are fractions.",
        stored(own(&Own::exact), truth()), "false"},
       {"plan", kCheckpoint, "Plans a stagger, and how long it lasts, in place of a run.",
        stored(own(&Own::plan), truth())},
       {"mtbf", kCheckpoint,
        "A job's mean time between failures. With it, a plan is for the best interval.",
        stored(own(&Own::mtbf), exact_time("a time above 0")), "none"},
       {"restart", kCheckpoint, "From a failure until the job goes on from its last checkpoint.",
        stored(own(&Own::restart), exact_time("a time")), "0"},
       {"seed", kCheckpoint, "Chooses random starts and the jitter.", seed()}});
}

}  // namespace weft::cli
