#include "sw/cli/present.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sw/cli/ledger.hpp"
#include "sw/cli/output_file.hpp"

namespace weft::cli {

std::string present(const RunOptions& options, report::RunFacts& facts, const Forms& forms) {
  if (!options.trace.empty() && options.journal->left_out() > 0) {
    options.warnings->add(fmt::format("the trace holds the first {} spans, and leaves out {}",
                                      Journal::kMostSpans, options.journal->left_out()));
  }
  if (options.ledger != nullptr) {
    options.ledger->close(facts);
  } else {
    facts.warnings = options.warnings->all();
    print(facts.warnings, options.errors);
  }
  const std::string table = options.json && options.report.empty() ? "" : forms.table();
  if (!options.report.empty()) {
    save(options.report,
         report::html(forms.page(*options.journal),
                      {table, forms.settings, options.command_line, facts.warnings}));
  }
  if (!options.trace.empty()) {
    save(options.trace, report::trace(*options.journal, forms.unit));
  }
  return options.json ? forms.json(forms.settings) : harmless(table);
}

}  // namespace weft::cli
