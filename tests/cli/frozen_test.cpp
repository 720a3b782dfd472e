// frozen.jsonl holds the results of a command for each kind of workload and network. A change that
// alters one must say why in the changelog, and then replace it with what the failure shows.

#include <boost/json.hpp>
#include <sstream>

#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

namespace js = boost::json;

class Frozen : public Shell {};

TEST_F(Frozen, EachResultStaysAsItIs) {
  std::istringstream lines(contents(WEFT_SOURCE_DIR "/tests/cli/frozen.jsonl"));
  unsigned commands = 0;
  for (std::string line; std::getline(lines, line); ++commands) {
    const js::value frozen = js::parse(line);
    const std::string command(frozen.at("command").as_string());
    EXPECT_EQ(run_json(command).at("result"), frozen.at("result")) << command;
  }
  EXPECT_GT(commands, 10);
}

}  // namespace
}  // namespace weft::cli
