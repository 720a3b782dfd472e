#include "sw/cli/run_options.hpp"

#include <filesystem>
#include <ostream>

#include "sw/cli/bindings.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/number.hpp"

namespace weft::cli {
namespace {

namespace fs = std::filesystem;
using Text = std::string_view;

/// The ending keeps a forgotten value from overwriting an input.
std::string output_path(Text what, Text text, const std::string& folder,
                        const std::string& ending) {
  if (formats::folded(fs::path(text).extension().string()) != ending) {
    formats::refuse(what, text, "a name that ends in " + ending);
  }
  return (fs::path(folder) / text).string();
}

constexpr std::array<RunOption, 7> kOptions{{
    {"--engine", "engine", "NAME",
     "What stands behind the blocks' ports. The result is the same on each. [model, rtl, lockstep, "
     "fpga; default model]",
     [](RunOptions& options, Text what, Text text, const std::string&) {
       options.engine = static_cast<sysc::Engine>(formats::parse_choice(what, text, kEngineNames));
     }},
    {"--device", "device", "PATH", "The board's serial device, for translate, pace or ocs on fpga.",
     [](RunOptions& options, Text what, Text text, const std::string&) {
       if (what != "--device") {
         throw BadInput("a file cannot name a device to open; allowed: --device");
       }
       options.device = text;
     }},
    {"--json", "json", "", "Print one JSON object in place of the table.",
     [](RunOptions& options, Text what, Text text, const std::string&) {
       options.json = truth().parse(what, text);
     }},
    {"--report", "report", "FILE.html",
     "Write the conclusion, plots and settings as one page that works offline.",
     [](RunOptions& options, Text what, Text text, const std::string& folder) {
       options.report = output_path(what, text, folder, ".html");
     }},
    {"--trace", "trace", "FILE.json", "Write a time line that Perfetto opens.",
     [](RunOptions& options, Text what, Text text, const std::string& folder) {
       options.trace = output_path(what, text, folder, ".json");
     }},
    {"--waves", "waves", "FILE.fst", "Record one block's RTL waveforms, on rtl or lockstep.",
     [](RunOptions& options, Text what, Text text, const std::string& folder) {
       options.waves = output_path(what, text, folder, ".fst");
     }},
    {"--waves-block", "waves_block", "N", "Which block: the number of its GPU or host. [default 0]",
     [](RunOptions& options, Text what, Text text, const std::string&) {
       options.waves_block =
           static_cast<unsigned>(formats::parse_count(what, text, 0, packet::kHostsRange.max - 1));
     }},
}};

}  // namespace

std::span<const RunOption> run_options() { return kOptions; }

std::vector<Output> outputs_of(const RunOptions& options) {
  std::vector<Output> outputs{
      {"--waves", options.waves}, {"--report", options.report}, {"--trace", options.trace}};
  std::erase_if(outputs, [](const Output& output) { return output.path.empty(); });
  return outputs;
}

std::string harmless(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\n'; }, '?');
  return text;
}

void print(std::span<const std::string> warnings, std::ostream* errors) {
  for (std::string warning : warnings) {
    if (errors != nullptr) {
      std::ranges::replace(warning, '\n', ' ');
      *errors << "weft: warning: " << harmless(warning) << '\n';
    }
  }
}

}  // namespace weft::cli
