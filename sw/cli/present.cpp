#include "sw/cli/present.hpp"

#include <filesystem>

#include <algorithm>
#include <iostream>

#include "sw/cli/output_file.hpp"
#include "sw/formats/names.hpp"
#include "sw/report/json_text.hpp"

namespace weft::cli {

void check_outputs(const RunOptions& options, std::span<const std::string> other_files) {
  for (const std::string& file : other_files) {
    if (options.json && report::as_utf8(file) != file) {
      std::cerr << "weft: warning: " << formats::shown(file)
                << " is not UTF-8, so the JSON names it wrongly and cannot repeat the run\n";
    }
  }
  for (const auto& [flag, path] :
       {std::pair{"--report", options.report}, {"--trace", options.trace}}) {
    if (path.empty()) {
      continue;
    }
    for (const std::string& other : other_files) {
      if (is_same_place(path, other)) {
        formats::refuse(flag, path, "a file that the run has no other use for");
      }
    }
    const OutputFile writable(path);
  }
}

std::string present(const RunOptions& options, report::RunFacts& facts, const Forms& forms) {
  facts.warnings = options.warnings->all();
  for (const std::string& warning : facts.warnings) {
    std::cerr << "weft: warning: " << warning << '\n';
  }
  if (!options.report.empty()) {
    save(options.report, report::html(forms.page(*options.journal),
                                      {forms.table(), forms.settings, options.command_line}));
  }
  if (!options.trace.empty()) {
    save(options.trace, report::trace(*options.journal, forms.unit));
    if (options.journal->left_out() > 0) {
      std::cerr << "weft: warning: the trace holds the first " << Journal::kMostSpans
                << " spans, and leaves out " << options.journal->left_out() << '\n';
    }
  }
  if (options.json) {
    return forms.json(forms.settings);
  }
  // A file's name may hold a terminal's escape.
  std::string table = forms.table();
  std::ranges::replace_if(
      table, [](unsigned char c) { return c < ' ' && c != '\n'; }, '?');
  return table;
}

}  // namespace weft::cli
