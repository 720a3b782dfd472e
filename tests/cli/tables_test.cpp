// Tables that can be read in more than one way.

#include <fmt/format.h>

#include <boost/json/parse.hpp>

#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

using boost::json::value;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Tables : public Shell {
 protected:
  struct Warned {
    value result;
    std::vector<std::string> warnings;
  };

  /// The command reads t.csv.
  [[nodiscard]] Warned run_on(std::string_view table, std::string_view command) const {
    write("t.csv", table);
    const Outcome outcome = run(fmt::format("{} --json", command));
    EXPECT_EQ(outcome.status, 0) << table << outcome.err;
    const value json = boost::json::parse(outcome.out);
    Warned warned{json.at("result")};
    const value* listed = json.at("run").as_object().if_contains("warnings");
    for (const value& warning : listed != nullptr ? listed->as_array() : boost::json::array()) {
      warned.warnings.emplace_back(warning.as_string());
      EXPECT_THAT(outcome.err, HasSubstr(warned.warnings.back()));
    }
    return warned;
  }

  /// As `weft ocs` reads it, with no warning.
  [[nodiscard]] std::string matrix_in(std::string_view table) const {
    EXPECT_THAT(run_on(table, "weft ocs t.csv --matrix-out m.csv").warnings, IsEmpty()) << table;
    return read("m.csv");
  }

  [[nodiscard]] Warned pace(std::string_view table) const {
    return run_on(table, "weft pace t.csv --duration 20us");
  }
};

TEST_F(Tables, AColumnOfUnitsScalesTheSizes) {
  EXPECT_EQ(matrix_in("src,dst,size,unit\n0,1,4,MB\n1,2,2,MB\n2,0,3,MB\n"),
            "0,4000000,0\n0,0,2000000\n3000000,0,0\n");
}

TEST_F(Tables, TheCornerSaysWhatTheRowsAre) {
  EXPECT_EQ(matrix_in("dst,0,1,2\n0,0,7,1\n1,2,0,9\n2,5,3,0\n"), "0,2,5\n7,0,3\n1,9,0\n");
}

TEST_F(Tables, ATotalIsNoPort) {
  for (const char* total : {"Total", "Summe", "合計"}) {
    write("t.csv", fmt::format("src,dst,bytes\na,b,5\nb,c,6\n{0},{0},11\n", total));
    expect_refusal("weft ocs t.csv", "t.csv:4: ");
    expect_refusal("weft ocs t.csv", "without totals");
  }
}

TEST_F(Tables, MatrixMarketIsRefusedByName) {
  write("m.mtx", "%%MatrixMarket matrix coordinate integer general\n3 3 2\n1 2 500\n2 3 700\n");
  expect_refusal("weft ocs m.mtx", "m.mtx:1: found a Matrix Market file");
}

TEST_F(Tables, LabelsMayHoldSlashesAndHashesAndTheDiagonalBeBlank) {
  for (const char* table : {",n0/g0,n0/g1,n1/g0\nn0/g0,0,1,2\nn0/g1,1,0,3\nn1/g0,4,5,0\n",
                            ",GPU #0,GPU #1,GPU #2\nGPU #0,0,1,2\nGPU #1,1,0,3\nGPU #2,4,5,0\n",
                            ",a,b,c\na,,1,2\nb,1,,3\nc,4,5,\n"}) {
    EXPECT_EQ(matrix_in(table), "0,1,2\n1,0,3\n4,5,0\n");
  }
}

TEST_F(Tables, TheDiagonalGetsCircuitsAndAWarningUnlessTheFlagDecides) {
  const auto schedule = [&](std::string_view flag) {
    return run_on("9000,1,1\n1,9000,1\n1,1,9000\n",
                  fmt::format("weft ocs t.csv --switches 1 --delta 0 {}", flag));
  };
  const Warned unasked = schedule("");
  EXPECT_EQ(unasked.result.at("makespan").to_number<double>(), 9002);
  EXPECT_THAT(unasked.warnings, ElementsAre(HasSubstr("t.csv: the diagonal holds")));
  const Warned kept = schedule("--diagonal keep");
  EXPECT_EQ(kept.result, unasked.result);
  EXPECT_THAT(kept.warnings, IsEmpty());
  const Warned dropped = schedule("--diagonal drop");
  EXPECT_EQ(dropped.result.at("makespan").to_number<double>(), 2);
  EXPECT_THAT(dropped.warnings, IsEmpty());
  expect_settings_repeat("weft ocs t.csv --diagonal drop");
}

TEST_F(Tables, ANameMayStartWithAHash) {
  const value three = pace("rate,packet_bytes\n10Gbps,1500\n20Gbps,1500\n10Gbps,1500\n").result;
  ASSERT_EQ(three.at("flows").as_array().size(), 3);
  EXPECT_EQ(
      pace("name,rate,packet_bytes\n#1,10Gbps,1500\nflow 2,20Gbps,1500\n#3,10Gbps,1500\n").result,
      three);
}

TEST_F(Tables, EachColumnThatIsNotReadIsNamed) {
  const Warned flows =
      pace("rate,packet_bytes,count,start,stop,priority,enabled\n10Gbps,1500,8,5ms,6ms,1,no\n");
  EXPECT_THAT(flows.warnings,
              ElementsAre(HasSubstr("t.csv:1: the columns 'count', 'start', 'stop', "
                                    "'priority', 'enabled' are not read")));
  const Warned with_unit = pace("rate (Gbps),packet_bytes\n10,1500\n");
  EXPECT_EQ(with_unit.result, flows.result);
  EXPECT_THAT(with_unit.warnings, IsEmpty());
}

TEST_F(Tables, EveryCommandPassesOnItsTablesWarnings) {
  const auto unread = testing::Contains(HasSubstr("t.csv:1: the column 'step' is not read"));
  for (const char* command :
       {"weft ocs t.csv", "weft collective alltoall --matrix t.csv",
        "weft pod --racks 2 --gpus-per-rack 1 --set job.a.alltoall_matrix=t.csv"}) {
    EXPECT_THAT(run_on("step,src,dst,bytes\n1,0,1,4096\n1,1,0,512\n", command).warnings, unread);
  }
  const std::string translate = "weft translate --root 0x80000000 --mode sv39x4 ";
  EXPECT_THAT(
      run_on("address,access,step\n0,r,1\n", translate + "t.csv --memory examples/memory.csv")
          .warnings,
      unread);
  EXPECT_THAT(
      run_on("address,value,step\n0,0,1\n", translate + "examples/requests.csv --memory t.csv")
          .warnings,
      unread);
}

}  // namespace
}  // namespace weft::cli
