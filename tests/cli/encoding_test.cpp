// `--encoding`.

#include <fmt/format.h>

#include "tests/cli/shell.hpp"

namespace weft::cli {
namespace {

class Encoding : public Shell {
 protected:
  void convert(std::string_view from, std::string_view to, std::string_view encoding) const {
    ASSERT_EQ(run(fmt::format("iconv -f UTF-8 -t {} {} >{}", encoding, from, to)).status, 0);
  }
};

TEST_F(Encoding, EveryKindOfTextNeedsTheFlagAndThenReadsTheSame) {
  ASSERT_EQ(run("cp examples/* . 2>/dev/null; mkdir wide").status, 0);
  for (const char* file : {"demand.csv", "flows.csv", "requests.csv", "memory.csv",
                           "ring_allreduce.xml", "allreduce.toml"}) {
    convert(file, fmt::format("wide/{}", file), "UTF-16");
  }
  for (const std::string command :
       {"weft ocs demand.csv", "weft pace flows.csv --duration 10us",
        "weft collective ring_allreduce.xml --size 4KiB", "weft run allreduce.toml --size 4KiB",
        "weft translate requests.csv --memory memory.csv --root 0x80000000 --mode sv39x4"}) {
    expect_refusal("cd wide && " + command, ":1: found the byte 0xff, which is not UTF-8 text");
    EXPECT_EQ(run_json("cd wide && " + command + " --encoding utf-16").at("result"),
              run_json(command).at("result"));
  }
}

TEST_F(Encoding, NoTextIsGarbled) {
  for (const auto& [encoding, typed, name] : {std::tuple{"LATIN1", "Latin-1", "Zürich"},
                                              {"CP1252", "windows-1252", "5€"},
                                              {"SHIFT_JIS", "shift_jis", "東京"},
                                              {"UTF-16BE", "utf-16be", "Київ"}}) {
    write("clean.csv", fmt::format("0,1\n2,{}\n", name));
    convert("clean.csv", "m.csv", encoding);
    expect_refusal("weft ocs m.csv", "--encoding");
    expect_refusal(fmt::format("weft ocs m.csv --encoding {}", typed),
                   fmt::format("m.csv:2: the demand from 1 to 1 is '{}'", name));
  }
}

TEST_F(Encoding, ABadByteGetsItsLine) {
  write("m.csv", "0,1\r\n2,0\r\n# Z\xfcrich\r\n");
  expect_refusal("weft ocs m.csv", "m.csv:3: found the byte 0xfc");
  write("m.csv", "0,1\n2,0 # \xc3");
  expect_refusal("weft ocs m.csv", "m.csv:2: found the byte 0xc3");
}

TEST_F(Encoding, AnUnknownNameIsRefused) {
  for (const char* command : {"mlcc", "run examples/allreduce.toml"}) {
    for (const char* name : {"klingon", "UTF-8//IGNORE", "-"}) {
      expect_refusal(fmt::format("weft {} --encoding={}", command, name), "`iconv -l`");
    }
  }
}

TEST_F(Encoding, AResultAndASweepKeepIt) {
  convert("examples/demand.csv", "m.csv", "UTF-16");
  expect_settings_repeat("weft ocs m.csv --encoding UTF-16");
  write("clean.toml", "format = 1\ncommand = 'ocs'\nmatrix = 'm.csv'\n");
  convert("clean.toml", "s.toml", "UTF-16");
  EXPECT_EQ(run("weft sweep s.toml --encoding UTF-16 --vary switches=1,2 --out out").status, 0);
  EXPECT_EQ(run_json("weft run out/points/1.json").at("result"),
            run_json("weft ocs examples/demand.csv --switches 2").at("result"));
}

}  // namespace
}  // namespace weft::cli
