// What a paper claims, and how Weft measures it.
#pragma once

#include <boost/json/value.hpp>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace weft::repro {

/// Runs `weft` commands, and remembers the last results.
class Lab {
 public:
  /// Takes a command's words after `weft`, and returns its JSON.
  using Run = std::function<std::string(const std::string& command)>;

  Lab(Run run, bool full) : run_(std::move(run)), full_(full) {}

  /// At the papers' sizes, where those take long.
  [[nodiscard]] bool full() const { return full_; }

  /// It lasts until the next call.
  const boost::json::value& result(const std::string& command);
  /// `pointer` leads into the result, as /round_trip/p50_ns does.
  double number(const std::string& command, std::string_view pointer);
  /// Those that were asked for since the last call.
  std::vector<std::string> take_commands();

 private:
  Run run_;
  bool full_;
  std::map<std::string, boost::json::value> results_;
  std::vector<std::string> commands_;
};

/// The published value, and the measured ones that agree with it.
struct Published {
  double value = 0;
  double least = 0;
  double most = 0;
  std::string_view rule;
};

/// A consequence of a proof, up to the rounding of doubles.
Published exactly(double value);
/// Within a tenth.
Published about(double value);
/// A ratio of times, of which only the part above 1 is the effect: that within a quarter.
Published factor(double value);
/// The paper gives the bounds.
Published between(double least, double most);
Published at_most(double most);
Published at_least(double least);

struct Claim {
  std::string name;
  std::string text;
  Published published;
  std::function<double(Lab&)> measure;
  /// Shown only if it does not hold.
  std::string_view reason;
  /// If given, it is shown instead when the measured value is too large.
  std::string_view reason_if_larger;
};

struct Paper {
  std::string_view name;
  std::string_view title;
  std::vector<Claim> claims;
};

Paper translation_paper();
Paper mlcc_paper();
Paper spectra_paper();
Paper trivance_paper();
Paper checkpoint_paper();

std::vector<Paper> papers();

}  // namespace weft::repro
