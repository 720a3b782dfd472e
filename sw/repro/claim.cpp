#include "sw/repro/claim.hpp"

#include <algorithm>
#include <boost/json.hpp>
#include <cmath>
#include <utility>

namespace weft::repro {

namespace {

/// Some are large, and claims that share a run follow each other closely.
constexpr std::size_t kMostResultsKept = 256;

}  // namespace

const boost::json::value& Lab::result(const std::string& command) {
  if (std::ranges::count(commands_, command) == 0) {
    commands_.push_back(command);
  }
  if (!results_.contains(command)) {
    if (results_.size() == kMostResultsKept) {
      results_.clear();
    }
    results_.emplace(command, boost::json::parse(run_(command)).at("result"));
  }
  return results_.at(command);
}

double Lab::number(const std::string& command, std::string_view pointer) {
  const boost::json::value& value = result(command).at_pointer(pointer);
  return value.is_null() ? NAN : value.to_number<double>();
}

std::vector<std::string> Lab::take_commands() { return std::exchange(commands_, {}); }

Published exactly(double value) { return {value, value - 1e-6, value + 1e-6, "exact"}; }

Published about(double value) { return {value, 0.9 * value, 1.1 * value, "within a tenth"}; }

Published factor(double value) {
  return {value, value - (value - 1) / 4, value + (value - 1) / 4,
          "the part above 1 within a quarter"};
}

Published between(double least, double most) {
  return {(least + most) / 2, least, most, "inside the paper's range"};
}

Published at_most(double most) { return {most, -HUGE_VAL, most, "no more"}; }

Published at_least(double least) { return {least, least, HUGE_VAL, "no less"}; }

std::vector<Paper> papers() {
  return {translation_paper(), mlcc_paper(), spectra_paper(), trivance_paper(), checkpoint_paper()};
}

}  // namespace weft::repro
