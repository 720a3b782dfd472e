#include "sw/cli/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "sw/formats/names.hpp"
#include "sw/report/json_text.hpp"

namespace weft::cli {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kLongRun{2};

}  // namespace

Ledger::Ledger(Scenario& scenario, RunOptions& options)
    : scenario_(scenario),
      options_(options),
      outputs_(outputs_of(scenario, options)),
      warn_at_(Clock::now() + kLongRun) {
  check_outputs(outputs_, {&options.scenario_file, 1});
  watch();
  for (const std::string& warning : options.of_the_scenario) {
    warnings_.add(warning);
  }
  if (const std::string& version = options.repeated.version;
      !version.empty() && version != report::kVersion) {
    warnings_.add(fmt::format("{} was made by Weft {}, and this is {}; the result may differ",
                              options.scenario_file, formats::shown(version), report::kVersion));
  }
  options.ledger = this;
  inputs_ = {scenario.encoding, std::bind_front(&Ledger::on_read, this)};
  if (!options.scenario_file.empty()) {
    static_cast<void>(inputs_.encoding());  // The scenario's own text came through it.
  }
  options.inputs = &inputs_;
  options.warnings = &warnings_;
  if (!options.progress) {
    options.progress = std::bind_front(&Ledger::on_progress, this);
  }
}

void Ledger::watch() {
  Scenario& scenario = scenario_;
  given_.clear();
  for (const std::string& name : scenario.given) {
    Assignment assignment = assignment_to(scenario.command, name, "");
    const Binding binding = assignment.setting->binding_for(assignment.member);
    assignment.text = text_of(binding.get(scenario).value_or(""));
    const WasRead was_read = binding.watch(scenario);
    const auto is_used = assignment.setting->is_used;
    given_.push_back({std::move(assignment), [=, &scenario] {
                        return was_read() && (is_used == nullptr || is_used(scenario));
                      }});
  }
}

void Ledger::on_read(const std::filesystem::path& path, std::string_view bytes) {
  check_not_written(outputs_, path);
  const std::string portable = portable_path(path);
  const std::string name = report::as_utf8(portable);
  if (options_.json && name != portable) {
    warnings_.add(
        fmt::format("{} is not UTF-8, so the JSON names it wrongly and cannot repeat the run",
                    formats::shown(path.string())));
  }
  const std::uint32_t checksum = checksums_[name] = formats::checksum(bytes);
  const auto& before = options_.repeated.checksums;
  if (const auto old = before.find(name);
      old != before.end() && old->second != std::to_string(checksum)) {
    warnings_.add(fmt::format("{} has changed since {} was made; the result may differ",
                              path.string(), options_.scenario_file));
  }
}

void Ledger::on_progress(double share) {
  if (warn_at_ != Clock::time_point::max() && Clock::now() >= warn_at_) {
    warn_at_ = Clock::time_point::max();
    print_warnings();
  }
  bar_.show(share);
}

std::vector<std::string> Ledger::unread() const {
  std::vector<std::string> names;
  for (const Given& given : given_) {
    if (!given.was_read()) {
      names.push_back(given.assignment.name());
    }
  }
  return names;
}

/// A result also lists the defaults and what its run decided, which nobody asked for. What another
/// version derived from the network, or took for DCQCN's profile, is not known.
bool Ledger::only_repeats(const Assignment& assignment, const Scenario& defaults) const {
  const Repeated& repeated = options_.repeated;
  const std::optional<report::Value> usual =
      assignment.setting->binding_for(assignment.member).get(defaults);
  return std::ranges::count(repeated.settings, assignment.name()) > 0 &&
         (!usual || usual == assignment.value() ||
          ((assignment.setting->derived || assignment.name() == "dcqcn.profile") &&
           repeated.version != report::kVersion));
}

void Ledger::warn_of_unread() {
  std::vector<Assignment> read;
  std::vector<Assignment> unread;
  for (const Given& given : given_) {
    (given.was_read() ? read : unread).push_back(given.assignment);
  }
  if (unread.empty()) {
    return;
  }
  const Scenario defaults = make_scenario(scenario_.command, read);
  for (const Assignment& assignment : unread) {
    if (!only_repeats(assignment, defaults)) {
      warnings_.add(fmt::format("{} is {}, and has no effect: this run does not read it",
                                assignment.name(), formats::shown(assignment.text)));
    }
  }
}

void Ledger::print_warnings() {
  warn_of_unread();
  bar_.erase();
  print(std::span(warnings_.all()).subspan(printed_), options_.errors);
  printed_ = warnings_.all().size();
}

void Ledger::close(report::RunFacts& facts) {
  if (facts.engine == report::kSoftware && options_.engine != sysc::Engine::kModel) {
    warnings_.add(fmt::format("the engine is {}, and has no effect: this run has no block",
                              kEngineNames.at(static_cast<std::size_t>(options_.engine))));
  }
  print_warnings();
  if (!scenario_.fall_back.empty() && options_.errors != nullptr) {
    *options_.errors << "weft: note: " << harmless(scenario_.fall_back) << '\n';
  }
  facts.note +=
      (facts.note.empty() || scenario_.fall_back.empty() ? "" : " ") + scenario_.fall_back;
  facts.warnings = warnings_.all();
  facts.checksums = checksums_;
}

}  // namespace weft::cli
