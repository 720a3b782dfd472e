#include <fmt/format.h>

#include <algorithm>

#include "sw/report/html/figures.hpp"
#include "sw/report/html/pages.hpp"

namespace weft::report {
namespace {

constexpr unsigned kMostCells = 64;  ///< On a side.

std::string name_of(const experiments::OcsResult& result) {
  return std::string(ocs::kAlgorithmNames.at(static_cast<std::size_t>(result.algorithm)));
}

Figure heat_map(const ocs::Matrix<double>& demand) {
  const unsigned group = (demand.ports() + kMostCells - 1) / kMostCells;
  ocs::Matrix<double> cells((demand.ports() + group - 1) / group);
  for (unsigned input = 0; input < demand.ports(); ++input) {
    for (unsigned output = 0; output < demand.ports(); ++output) {
      cells.at(input / group, output / group) += demand.at(input, output);
    }
  }
  Figure figure{
      Figure::Kind::kShades,
      "The demand",
      fmt::format("White is none, and the darkest is {:.4g}.", std::ranges::max(cells.entries())),
      {"output"},
      {"input"},
      {{"demand"}}};
  if (group > 1) {
    figure.caption += fmt::format(" A cell is the sum over {0} by {0} ports.", group);
  }
  for (unsigned row = 0; row < cells.ports(); ++row) {
    figure.y.names.push_back(std::to_string(row * group));
    for (unsigned column = 0; column < cells.ports(); ++column) {
      if (cells.at(row, column) > 0) {
        figure.series[0].marks.push_back({column * group - 0.5, static_cast<double>(row),
                                          (column + 1) * group - 0.5, cells.at(row, column)});
      }
    }
  }
  return figure;
}

}  // namespace

TimeUnit time_unit(const OcsRuns& runs) {
  return runs.link_rate ? TimeUnit(nanoseconds_for(1, *runs.link_rate)) : TimeUnit();
}

void note_schedule(const OcsRuns& runs, Journal& journal) {
  for (std::uint32_t index = 0; index < runs.asked.schedule.size(); ++index) {
    double time = 0;
    unsigned slots = 0;
    for (const ocs::Slot& slot : runs.asked.schedule[index]) {
      const double lit = time + runs.delta;
      journal.add({{"switch", index}, "dark", time, lit});
      time = lit + slot.duration;
      journal.add({{"switch", index}, "lit", lit, time, fmt::format("slot {}", slots++)});
    }
  }
}

Page page(const ocs::Matrix<double>& demand, const OcsRuns& runs, const Journal& journal) {
  const experiments::OcsResult& asked = runs.asked;
  const TimeScale scale(asked.makespan, time_unit(runs));
  Page page{fmt::format("With {}, the demand is served in {}, by {}. That is {:.3f} times a lower "
                        "bound that no schedule can beat.",
                        name_of(asked), scale.text(asked.makespan), counted(asked.slots(), "slot"),
                        asked.ratio()),
            {heat_map(demand), time_line(journal, {"Each switch's time line",
                                                   "A switch is dark for delta before each slot.",
                                                   "switch",
                                                   {"dark", "lit"},
                                                   time_unit(runs)})}};
  if (!runs.compared.empty()) {
    Figure& makespans = page.figures.emplace_back(stacked(
        "The algorithms", "", scale.axis("makespan"), "algorithm", {"lower bound", "above it"}));
    for (const experiments::OcsResult& result : runs.compared) {
      add_row(makespans, name_of(result),
              {scale(result.lower_bound), scale(result.makespan - result.lower_bound)});
    }
    const auto shortest =
        std::ranges::min_element(runs.compared, {}, &experiments::OcsResult::makespan);
    page.conclusion +=
        fmt::format(" The shortest schedule is that of {}, at {:.3f} times the bound.",
                    name_of(*shortest), shortest->ratio());
  }
  return page;
}

}  // namespace weft::report
