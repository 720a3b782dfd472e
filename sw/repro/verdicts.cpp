#include "sw/repro/verdicts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "sw/formats/names.hpp"
#include "sw/report/html/figures.hpp"
#include "sw/report/json_document.hpp"
#include "sw/report/rows.hpp"

namespace weft::repro {
namespace {

namespace js = boost::json;

constexpr std::size_t kMostCommandsListed = 4;
constexpr std::size_t kReasonWidth = 90;

std::string range_text(const Published& published) {
  if (std::isinf(published.least) || std::isinf(published.most)) {
    return fmt::format("{:.4g} or {}", published.value,
                       std::isinf(published.least) ? "less" : "more");
  }
  return published.rule == exactly(0).rule
             ? std::string(published.rule)
             : fmt::format("{:.4g} to {:.4g}", published.least, published.most);
}

/// The middle of a range is no figure of the paper.
std::string published_text(const Published& published) {
  return published.rule == between(0, 0).rule ? range_text(published)
                                              : fmt::format("{:.4g}", published.value);
}

std::string_view reason_of(const Verdict& verdict) {
  if (verdict.measured > verdict.claim->published.most &&
      !verdict.claim->reason_if_larger.empty()) {
    return verdict.claim->reason_if_larger;
  }
  return verdict.claim->reason.empty() ? "Unless a changed setting is the cause, none is known."
                                       : verdict.claim->reason;
}

std::string tally(std::span<const Verdict> verdicts) {
  return fmt::format("{} of {} hold", std::ranges::count_if(verdicts, &Verdict::holds),
                     report::counted(verdicts.size(), "published claim"));
}

js::value finite(double number) {
  return std::isfinite(number) ? js::value(report::to_millionths(number)) : js::value();
}

/// Calls `each` with the verdicts of one paper after another.
void by_paper(std::span<const Verdict> verdicts,
              const std::function<void(std::span<const Verdict>)>& each) {
  while (!verdicts.empty()) {
    const auto own = static_cast<std::size_t>(
        std::ranges::count(verdicts, verdicts.front().paper, &Verdict::paper));
    each(verdicts.first(own));
    verdicts = verdicts.subspan(own);
  }
}

}  // namespace

std::vector<Verdict> choose(std::span<const Paper> papers, std::string_view name) {
  std::vector<Verdict> chosen;
  std::vector<std::string> known;
  std::vector<std::string_view> paper_names;
  for (const Paper& paper : papers) {
    known.emplace_back(paper_names.emplace_back(paper.name));
    for (const Claim& claim : paper.claims) {
      const Verdict verdict{&paper, &claim};
      known.push_back(verdict.name());
      if (name.empty() || formats::folded(name) == paper.name ||
          formats::folded(name) == formats::folded(verdict.name())) {
        chosen.push_back(verdict);
      }
    }
  }
  if (chosen.empty()) {
    const std::vector<std::string_view> names(known.begin(), known.end());
    throw BadInput(fmt::format("NAME is {}{}; allowed: {}, or one claim, such as {}",
                               formats::shown(name), formats::suggestion(name, names),
                               fmt::join(paper_names, ", "), known.at(1)));
  }
  return chosen;
}

std::string table(std::span<const Verdict> verdicts, const report::RunFacts& facts) {
  std::string text = tally(verdicts) + '\n';
  by_paper(verdicts, [&](std::span<const Verdict> own) {
    text += fmt::format("\n{}\n", own.front().paper->title);
    for (const Verdict& verdict : own) {
      const Published& published = verdict.claim->published;
      text += fmt::format("  {}: {}\n    {:<14} measured {:<8.4g} published {:<9} tolerance {}\n",
                          verdict.name(), verdict.claim->text,
                          verdict.holds() ? "holds" : "DOES NOT HOLD", verdict.measured,
                          published_text(published), range_text(published));
      if (!verdict.holds()) {
        text += fmt::format(
            "      {}\n", fmt::join(report::wrapped(reason_of(verdict), kReasonWidth), "\n      "));
      }
    }
  });
  return text + report::footer(facts);
}

std::string json(std::span<const report::UsedSetting> settings, std::span<const Verdict> verdicts,
                 const report::RunFacts& facts) {
  js::array claims;
  for (const Verdict& verdict : verdicts) {
    const Published& published = verdict.claim->published;
    js::array commands;
    for (std::size_t i = 0; i < std::min(verdict.commands.size(), kMostCommandsListed); ++i) {
      commands.emplace_back("weft " + verdict.commands[i]);
    }
    claims.push_back(
        js::object{{"name", verdict.name()},
                   {"paper", verdict.paper->title},
                   {"claim", verdict.claim->text},
                   {"published", finite(published.value)},
                   {"measured", finite(verdict.measured)},
                   {"holds", verdict.holds()},
                   {"tolerance", js::object{{"rule", published.rule},
                                            {"min", finite(published.least)},
                                            {"max", finite(published.most)}}},
                   {"reason", verdict.holds() ? js::value() : js::value(reason_of(verdict))},
                   {"runs", verdict.commands.size()},
                   {"first_commands", std::move(commands)}});
  }
  return report::document(settings,
                          {{"holding", std::ranges::count_if(verdicts, &Verdict::holds)},
                           {"claims", std::move(claims)}},
                          facts);
}

report::Page page(std::span<const Verdict> verdicts) {
  report::Page page{
      tally(verdicts) +
      " when Weft measures them. The numbers below give the reason for each that does not."};
  by_paper(verdicts, [&](std::span<const Verdict> own) {
    report::Figure& figure = page.figures.emplace_back(
        report::stacked(std::string(own.front().paper->title),
                        tally(own) + ". A bar runs from 0 to the measured value.",
                        {"measured over published"}, "claim", {"holds", "does not hold"}));
    for (const Verdict& verdict : own) {
      const double published = verdict.claim->published.value;
      const double ratio = verdict.measured == published ? 1 : verdict.measured / published;
      figure.series[verdict.holds() ? 0 : 1].marks.push_back(
          {0, static_cast<double>(figure.y.names.size()), ratio});
      figure.y.names.push_back(verdict.claim->name);
    }
  });
  return page;
}

}  // namespace weft::repro
