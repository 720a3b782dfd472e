// Measures claims, and sets each beside its published value.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sw/report/html/page.hpp"
#include "sw/repro/claim.hpp"

namespace weft::repro {

struct Verdict {
  const Paper* paper = nullptr;
  const Claim* claim = nullptr;
  double measured = 0;
  std::vector<std::string> commands;

  [[nodiscard]] std::string name() const { return std::string(paper->name) + '.' + claim->name; }
  [[nodiscard]] bool holds() const {
    return measured >= claim->published.least && measured <= claim->published.most;
  }
};

/// Yet to be measured: those of a paper, the one of this name, or with none all. Throws `BadInput`.
std::vector<Verdict> choose(std::span<const Paper> papers, std::string_view name);

std::string table(std::span<const Verdict> verdicts, const report::RunFacts& facts);
std::string json(std::span<const report::UsedSetting> settings, std::span<const Verdict> verdicts,
                 const report::RunFacts& facts);
report::Page page(std::span<const Verdict> verdicts);

}  // namespace weft::repro
