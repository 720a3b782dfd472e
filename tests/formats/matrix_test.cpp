#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <random>

#include "sw/formats/matrix_file.hpp"
#include "tests/refusal.hpp"

namespace weft::formats {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kClean = "0,1500,2.5\n30,0,4\n5,60,0\n";

ocs::Demand matrix_in(const std::string& text) {
  Warnings ignored;
  return parse_matrix("m", text, ignored);
}

/// As clean CSV, or the message that refuses it.
std::string read(const std::string& text) {
  std::string csv;
  const std::string message = refusal([&] { csv = to_csv(matrix_in(text)); });
  return csv.empty() ? message : csv;
}

void expect_clean(std::initializer_list<std::string> texts) {
  for (const std::string& text : texts) {
    EXPECT_EQ(read(text), kClean) << text;
  }
}

void expect_refusals(std::initializer_list<std::pair<std::string, std::string>> cases) {
  for (const auto& [text, message] : cases) {
    EXPECT_THAT(read(text), StartsWith(message)) << text.substr(0, 200);
  }
}

/// All on one line.
std::string warnings_of(const std::string& text) {
  Warnings warnings;
  parse_matrix("m", text, warnings);
  return fmt::to_string(fmt::join(warnings.all(), " "));
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string result;
  for (std::size_t i = 0; i < times; ++i) {
    result += text;
  }
  return result;
}

std::string ones(std::size_t rows, std::size_t columns) {
  return repeated(repeated("1,", columns - 1) + "1\n", rows);
}

TEST(MatrixTable, TakesAnySeparatorAndNotation) {
  expect_clean({"0,1500,2.5\r\n30,0,4\r\n5,60,0", "0;1500;2,5\n30;0;4\n5;60;0\n",
                "0\t1500\t2,5\n30\t0\t4\n5\t60\t0\n", "  0  1500 2.5\n 30\t0   4\n5 60 -0.0\n",
                "0 1500 2,5\n30 0 4,0\n5,0 60 0\n", "0, 1500, 2.5,\n30, 0, 4,\n5, 60, 0,\n",
                "0,\t1500,\t2.5\n30,\t0,\t4\n5,\t60,\t0\n",
                "\"0\",\"1,500\",\"2.5\"\n\"30\",\"0\",\"4\"\n'5','60','0'\n",
                "0.0e+00 1.500000000000000000e+03 2.5E0\n3e1 0. 4\n+5 60 0\n",
                "0;1 500;2,5\n30;0;4\n5;60;0\n", "0\t1,500\t2.5\n30\t0\t4\n5\t60\t0\n",
                "0,1.5 kB,2.5\n30B,0,4\n5,60 bytes,0\n", ",,0,1500,2.5\n,,30,0,4\n,,,,\n,,5,60,0\n",
                "\xef\xbb\xbf" + std::string(kClean)});
}

TEST(MatrixTable, LetsItsOtherNumbersSettleAnAmbiguousOne) {
  EXPECT_EQ(read("0.000;1.500\n2.250;0.000\n"), "0,1.5\n2.25,0\n");
  EXPECT_EQ(read("0,\"1,500\"\n\"2,5\",0\n"), "0,1.5\n2.5,0\n");
  EXPECT_THAT(read("0;1.500\n2;0\n"), HasSubstr("may mark decimals or thousands"));
  EXPECT_THAT(read("0\t1,500\n2\t0\n"), HasSubstr("may mark decimals or thousands"));
}

TEST(MatrixTable, PassesOverTitlesAndComments) {
  for (const char* above :
       {"# bytes from src to dst\n", "Traffic\n\n", "3 x 3 matrix, in bytes (see [1])\n",
        "Step,100\nExported,2024-01-05\n", "Bytes from src to dst\n", "\"Weft\" demand\n",
        "sep=,\n", "// [[1]]\n", "Traffic,,\n,,\n"}) {
    expect_clean({above + std::string(kClean)});
  }
  expect_clean({"0,1500,2.5 # first\n\n# more\n30,0,4\n5,60,0\n\n# end\n",
                "Demand at step 100\n0 1500 2.5\n30 0 4\n5 60 0\n"});
}

TEST(MatrixTable, PassesOverHeadersAndLabels) {
  expect_clean({"a,b,c\n0,1500,2.5\n30,0,4\n5,60,0\n", "a,0,1500,2.5\nb,30,0,4\nc,5,60,0\n",
                "Title\nGPU,a,b,c\na,0,1500,2.5\nb,30,0,4\nc,5,60,0\n",
                ",0,1,2\n0,0,1500,2.5\n1,30,0,4\n2,5,60,0\n",
                ",0.0e+00,1.0e+00,2.0e+00\n0,0,1500,2.5\n1.0,30,0,4\n2,5,60,0\n",
                ",8,16,24\n8,0,1500,2.5\n16,30,0,4\n24,5,60,0\n",
                ",a,b,c\n7,0,1500,2.5\n8,30,0,4\n9,5,60,0\n",
                "src\\dst,0,1,2\n0,0,1500,2.5\n1,30,0,4\n2,5,60,0\n",
                "src,a,b,c\n0,0,1500,2.5\n1,30,0,4\n2,5,60,0\n",
                "x,0,1,2\na,0,1500,2.5\nb,30,0,4\nc,5,60,0\n",
                "    0     1    2\n0   0  1500  2.5\n1  30     0  4.0\n2   5    60  0.0\n",
                "\"V1\" \"V2\" \"V3\"\n\"a\" 0 1500 2.5\n\"b\" 30 0 4\n\"c\" 5 60 0\n",
                ("| | a | b | c |\n|---|---|---|---|\n| a | 0 | 1500 | 2.5 |\n| b | 30 | 0 | 4 |\n"
                 "| c | 5 | 60 | 0 |\n"),
                "a,b,c\n0,1500,2.5\na,b,c\n30,0,4\n5,60,0\n"});
  EXPECT_EQ(read("0,1,2,3\n" + ones(4, 4)), ones(4, 4));
  EXPECT_EQ(read("1,1,1,1,1\n2,1,1,1,1\n3,1,1,1,1\n4,1,1,1,1\n"), ones(4, 4));
  EXPECT_EQ(read(",0\n0,7\n"), "7\n");
}

TEST(MatrixTable, KeepsTitlesAndHeadersThatHaveNumbers) {
  for (const char* above :
       {"Layer 7\n", "Layer,7,\n", "2024, run A\n", "na,eu,asia\n", "[1] Demand\n",
        "dst0,dst1,dst2\n", "tor1,tor2,spine\n", "shape = [3, 3]\n"}) {
    expect_clean({above + std::string(kClean)});
  }
  for (const char* above : {"Layer 7\n", "Layer 7 demand\n", "3 x 3 demand\n", "rack to rack\n",
                            "Demand in bytes\n", "3 racks\n"}) {
    expect_clean({above + std::string("0 1500 2.5\n30 0 4\n5 60 0\n")});
  }
  expect_clean({",0,1,cpu\n0,0,1500,2.5\n1,30,0,4\ncpu,5,60,0\n",
                "| |a|b|c|\n|-|-|:-|-|\n|a|0|1500|2.5|\n|b|30|0|4|\n|c|5|60|0|\n",
                "r1-11,0,1500,2.5\nr11-1,30,0,4\nr2-1,5,60,0\n",
                "dst 0 1 2\nsrc\n0 0 1500 2.5\n1 30 0 4\n2 5 60 0\n",
                "[,1] [,2] [,3]\n[1,] 0 1500 2.5\n[2,] 30 0 4\n[3,] 5 60 0\n"});
  EXPECT_EQ(read("a,b,c,d,e,f,g,h,i,j\n" + ones(10, 10)), ones(10, 10));
}

TEST(MatrixTable, TakesThreeBareLabelsOnlyAroundAZeroDiagonal) {
  expect_clean({"0,1,2\n" + std::string(kClean), "0,0,1500,2.5\n1,30,0,4\n2,5,60,0\n"});
  expect_refusals({{"0,1,2\n3,4,5\n6,7,8\n9,10,11\n", "m:4: the matrix has 4 rows"},
                   {"1,2,3\n" + std::string(kClean), "m:4: the matrix has 4 rows"},
                   {"0,1\n0,5\n7,0\n", "m:3: the matrix has 3 rows"}});
}

TEST(MatrixTable, TakesNoDamagedRowForATitle) {
  expect_refusals({{"1,,3\n4,5,6\n7,8,9\n1,2,3", "m:1: the demand from 0 to 1 is empty"},
                   {"1,x\n3,4\n5,6", "m:1: the demand from 0 to 1 is 'x'"},
                   {"Title\n1 2x 3\n4 5 6\n7 8 9\n1 2 3", "m:2: the demand from 0 to 1 is '2x'"},
                   {"1,x,\n" + ones(3, 3), "m:1: the row '1,x,' has 2 cells"},
                   {"x,2,y\n" + ones(3, 3), "m:1: the demand from 0 to 0 is 'x'"},
                   {"1,x\na,b\n3,4\n5,6", "m:1: the demand from 0 to 1 is 'x'"},
                   {"x,2\n3,4\n5,6", "m:1: the demand from 0 to 0 is 'x'"}});
}

TEST(MatrixTable, RefusesLabelsThatLeaveThePortsInDoubt) {
  expect_refusals({{"x,1,2,3\ny,4,5,6\n7,7,8,9\n", "m:3: the first column has both 'x' and '7'"},
                   {"x,1,2,3\n,4,5,6\nz,7,8,9\n", "m:2: the row's label is empty"},
                   {",a,b\n0,1,2\nnan,3,4\n", "m:3: the first column has both '0' and 'nan'"},
                   {"1,1,2\nx,3,4\n", "m:2: the demand from 1 to 0 is 'x'"},
                   {",a,b\nb,1,2\nc,3,4", "m:3: 'b' labels a row and a column, but 'c' only a row"},
                   {",1,2\n0,5,6\n1,7,8", "m:2: '1' labels a row and a column, but '0' only a row"},
                   {",a,a\na,1,2\na,3,4", "m:1: two columns have the label 'a'"},
                   {"a,a\n1,2\n3,4", "m:1: two columns have the label 'a'"},
                   {"a,1,2\na,3,4", "m:2: two rows have the label 'a'"}});
}

TEST(MatrixTable, NamesABadEntryBeforeABadShape) {
  expect_refusals({{"nan,nan\n1,2\n3,4", "m:1: the demand from 0 to 0 is 'nan'"},
                   {"nan,1,2\nnan,3,4", "m:1: the demand from 0 to 0 is 'nan'"},
                   {"5,NA,7\n" + ones(3, 3), "m:1: the demand from 0 to 1 is 'NA'"}});
  for (const char* blank : {",1,2\n3,,4\n5,6,7", "0,1,2\n3,0,4\n5,6,", "0,,\n1,0,\n2,3,0"}) {
    EXPECT_THAT(read(blank), HasSubstr("write 0 for no demand")) << blank;
  }
  EXPECT_THAT(read("0,5,6,7\n1,0,8,9\n2,3,0,4"), HasSubstr("a row or column may be missing"));
  EXPECT_THAT(read("1e-400"), HasSubstr("too small for a double"));
}

TEST(MatrixTable, PutsColumnsInTheOrderOfRowsWithTheSameLabels) {
  expect_clean({",c,a,b\na,2.5,0,1500\nb,4,30,0\nc,0,5,60\n"});
}

TEST(MatrixTable, ASquareOfNumbersIsAlwaysTheMatrix) {
  for (const char* text : {"0,1,2\n1,0,5\n2,7,0\n", "0,0,1\n0,3,4\n1,5,6\n", "7\n", "0\n",
                           "9007199254740992,0.1\n1e-300,0\n"}) {
    EXPECT_EQ(read(text), text);
  }
}

TEST(MatrixTable, RefusesABadEntryOnItsLine) {
  for (const char* entry : {"-1", "NaN", "nan", "inf", "-inf", "abc", "#N/A", "1e400", "5%", "1..2",
                            "9007199254740993", "1e16"}) {
    const std::string end = fmt::format("is '{}'; allowed: a number from 0 to 2^53", entry);
    expect_refusals(
        {{fmt::format("{},7,8\n4,5,6\n7,8,9\n", entry), "m:1: the demand from 0 to 0 " + end},
         {fmt::format("# c\n1;{};3\n4;5;6\n7;8;9\n", entry), "m:2: the demand from 0 to 1 " + end},
         {fmt::format("a b\n1 2\n\n3 {}\n", entry), "m:4: the demand from 1 to 1 " + end}});
  }
  expect_refusals({{"1,2,3\n4,,6\n7,8,9\n", "m:2: the demand from 1 to 1 is empty"},
                   {",5,7\n4,1,6\n7,8,9\n", "m:1: the demand from 0 to 0 is empty"},
                   {"nan,1,2\n1,0,3\n2,4,0\n", "m:1: the demand from 0 to 0 is 'nan'"}});
}

TEST(MatrixTable, RefusesABadShapeOnItsLine) {
  expect_refusals(
      {{"", "m:1: found no matrix"},
       {"# nothing\n\n", "m:1: found no matrix"},
       {"a,b\n", "m:1: found 'a,b'; allowed: a square table"},
       {"1,2,3\n4,5\n7,8,9\n", "m:2: the row '4,5' has 2 cells; allowed: 3"},
       {"1,2\n4,5,6\n7,8,9\n", "m:1: the row '1,2' has 2 cells; allowed: 3"},
       {"1,2,3\n4,5,6\n7,8", "m:3: the row '7,8' has 2 cells; allowed: 3"},
       {"1,2\n3,4,5\n", "m:2: the row '3,4,5' has 3 cells; allowed: 2"},
       {"1,2,3\n4,5,6\n", "m:2: the matrix has 2 rows of 3 entries; allowed: a square of 1 to 512"},
       {"1,2\n3,4\n5,6\n7,8\n", "m:3: the matrix has 4 rows of 2 entries"},
       {"a,b,c\n0,1,2\n1,0,3\n", "m:3: the matrix has 2 rows of 3 entries"},
       {",0,1,2\n0,1,1,1\n1,1,1,1\n", "m:3: the matrix has 2 rows of 3 entries"},
       {"1,2\n\"3,4\n", "m:2: the demand from 1 to 0 is '\"3'"},
       {",a,Total\na,1,1\nTotal,1,1\n", "m:1: found the label 'Total'"}});
  EXPECT_THAT(read("0,1\n5,6\n7,8\n"), HasSubstr("if the first row numbers the columns"));
  EXPECT_THAT(read("5,6,a\n7,8,b\n"), HasSubstr("only the first column may hold labels"));
  EXPECT_THAT(read("0,5,6\n1,7,8\n"), HasSubstr("if the first column numbers the rows"));
  EXPECT_THAT(read("0,1,5\n1,0,5\n1,2,5\n2,0,5\n"), HasSubstr("under the header src,dst,bytes"));
}

TEST(MatrixTable, HasUpTo512Ports) {
  EXPECT_EQ(matrix_in(ones(512, 512)).ports(), 512);
  expect_refusals({{ones(513, 513), "m:513: the matrix has 513 rows of 513 entries"},
                   {ones(2, 1000), "m:1: the matrix has more than 512 columns"},
                   {ones(2, 100'000), "m:1: the row has too many cells"},
                   {ones(100'000, 2), "m:614: the matrix has more than 512 rows"}});
}

TEST(MatrixPairs, AreReadUnderTheirHeader) {
  expect_clean(
      {"src,dst,bytes\n0,1,1500\n0,2,2.5\n1,0,30\n1,2,4\n2,0,5\n2,1,60\n",
       "Flows\nBytes;Note;DST;Src\n1,5kB;x;1;0\n2,5;;2;0\n30;;0;1\n4;;2;1\n5;;0;2\n60;;1;2\n",
       "# src dst bytes\n0 1 1e3\n0 2 2.5\n1 0 30\n1 2 4\n2 0 5\n2 1 60\n0.0 1.0 500\n",
       "source,destination,bytes\ngpu10,gpu9,60\ngpu10,gpu2,5\ngpu2,gpu9,1500\n"
       "gpu2,gpu10,2.5\ngpu9,gpu2,30\ngpu9,gpu10,4\n"});
  EXPECT_EQ(read("src,dst,bytes\n0,1,5\n1,0,6\n1,1,7\n"), "0,5\n6,7\n");
  EXPECT_EQ(read("src,dst,bytes\n10.0.0.10,10.0.0.9,5\n"), "0,0\n5,0\n");
  EXPECT_EQ(read("src,dst,bytes\nGPU0,gpu1,5\nGPU_1,gpu0,7\n"), "0,5\n7,0\n");
  EXPECT_EQ(read("src,dst,bytes\nn1-11,n11-1,5\n"), "0,5\n0,0\n");
  EXPECT_EQ(matrix_in("src,dst,bytes\n511,0,0\n").ports(), 512);
}

TEST(MatrixPairs, TakeTheUsualSpellingsAndNoNearMiss) {
  const std::string rows = "\n0,1,5\n1,2,6\n2,0,7\n";
  for (const char* header : {"src_rank,dst_rank,nbytes", "i,j,bytes", "row,col,value",
                             "# i,j,bytes", "SrcId,DstId,Count", "input,output,demand"}) {
    EXPECT_EQ(read(header + rows), "0,5,0\n0,0,6\n7,0,0\n") << header;
  }
  for (const char* header :
       {"src_ip,dst_ip,len", "a,b,bytes", "i,j,w", "scr,dts,byts", "src,b,c"}) {
    EXPECT_THAT(read(header + rows), testing::AllOf(StartsWith("m:1: "), HasSubstr("ambiguous")));
  }
  EXPECT_THAT(read("t,src_ip,dst_ip,len\n" + ones(4, 4)), HasSubstr("ambiguous"));
  EXPECT_THAT(read("src_ip dst_ip len\n0 1 5\n1 2 6\n2 0 7\n"), HasSubstr("ambiguous"));
}

TEST(MatrixPairs, WarnOfNamesThatLookAlike) {
  for (const char* other : {"Zu\u0308rich", "ZÜRICH", "Zürich."}) {
    EXPECT_THAT(warnings_of(fmt::format("src,dst,bytes\nZürich,b,1\nb,{},2\n", other)),
                StartsWith("m:3: 'Zürich' and "))
        << other;
  }
  EXPECT_EQ(warnings_of("src,dst,bytes\n東京,大阪,1\n10.0.1.11,10.0.11.1,2\nКиїв,Львів,4\n"), "");
}

TEST(MatrixPairs, AreRefusedOnTheirLine) {
  std::string names = "src,dst,bytes\n";
  for (unsigned i = 0; i < 513; ++i) {
    names += fmt::format("n{},n0,1\n", i);
  }
  expect_refusals(
      {{"src,dst,bytes\n", "m:1: the table has no rows"},
       {"src,dst,byts\n0,1,5\n1,0,6\n1,1,7\n", "m:1: the header has no column 'bytes'"},
       {"src,dst,bytes\n0,512,1\n", "m:2: dst is '512'; allowed: a whole number from 0 to 511"},
       {"src,dst,bytes\n-1,0,1\n", "m:2: src is '-1'"},
       {"src,dst,bytes\n0,1.5,1\n", "m:2: dst is '1.5'"},
       {"src,dst,bytes\n0,1,-1\n", "m:2: bytes is '-1'"},
       {"src,dst,bytes\n0,1\n", "m:2: the row '0,1' has 2 cells"},
       {"src,dst,bytes\n0,1,1\nl,0,1\n", "m:3: src is 'l'; allowed: a number"},
       {"src,dst,bytes\na,1,1\n", "m:2: dst is '1'; allowed: a name"},
       {"src,dst,bytes\n0,1,9007199254740992\n0,1,1\n", "m:3: the rows from '0' to '1' add up"},
       {names, "m:514: 'n512' is one port too many"}});
}

TEST(MatrixUnits, CountInHeadingsColumnsAndCorners) {
  for (const char* text :
       {"src,dst,size (kB)\n0,1,1.5\n1,0,2\n", "src;dst;Size [KB]\n0;1;1,5\n1;0;2\n",
        "src,dst,size_kb\n0,1,1.5\n1,0,2000B\n", "src,dst,demand in kilobytes\n0,1,1.5\n1,0,2\n",
        "src,dst,kB\n0,1,1.5\n1,0,2\n", "# src dst bytes (kB)\n0 1 1.5\n1 0 2\n",
        "Units,src,dst,size\nB,0,1,1500\nMB,1,0,0.002\n",
        "src,dst,size,size_unit\n0,1,1.5,kB\n1,0,2kB,\n", "kB,a,b\na,0,1.5\nb,2,0\n",
        "src\\dst (kB),0,1\n0,0,1.5\n1,2,0\n", ",b (MB),a (kB)\na,0.0015,0\nb,0,2\n",
        "a [kB],b [kB]\n0,1.5\n2,0\n", "a (kB),0,1.5\nb (kB),2,0\n",
        "Demand in kB\n0,1.5kB\n2kB,0\n"}) {
    ASSERT_EQ(read(text), "0,1500\n2000,0\n") << text;
    EXPECT_EQ(warnings_of(text), "") << text;
  }
  EXPECT_EQ(read("London (GB),0,1\nParis (FR),2,0\n"), "0,1\n2,0\n");
  EXPECT_EQ(read("src,dst,size (KiB)\n0,1,0.3\n"), "0,307.2\n0,0\n");
  expect_refusals({{"src,dst,size,unit\n0,1,4,Mbit\n", "m:2: unit is 'Mbit'"},
                   {"src,dst,size,unit\n0,1,4,MB\n1,0,2,\n", "m:3: unit is empty"},
                   {"src,dst,size (Mb)\n0,1,4\n", "m:2: bytes is '4 Mb', which may mean bits"},
                   {"src,dst,size (bits)\n0,1,4\n", "m:1: the header has no column 'bytes'"}});
}

TEST(MatrixUnits, ElsewhereGetAWarning) {
  for (const char* text :
       {"Traffic (MB)\n0,1\n2,0\n", "# in MB\nsrc,dst,size\n0,1,1\n1,0,2\n",
        "Gb/s,a,b\na,0,1\nb,2,0\n", R"({"data": [[0, 1], [2, 0]], "unit": "MiB"})"}) {
    EXPECT_EQ(read(text), "0,1\n2,0\n");
    EXPECT_THAT(warnings_of(text), HasSubstr("is not applied to the entries")) << text;
  }
  EXPECT_EQ(warnings_of("# A 64 MB all-reduce on GB200 at 400 Gb/s, in bytes\n0,1\n2,0\n"), "");
}

TEST(MatrixTable, HasOutputsAsRowsIfItsLabelsSaySo) {
  const auto under = [](const char* corner) {
    return read(corner + std::string(",a,b\na,0,1\nb,2,0\n"));
  };
  for (const char* corner : {"dst", "To", "dst\\src", "to / from", "Receiver", "dst_rank",
                             "bytes (dst\\src)", "src → dst ↓", "columns: src; rows: dst"}) {
    EXPECT_EQ(under(corner), "0,2\n1,0\n") << corner;
  }
  for (const char* corner :
       {"src", "from\\to", "src/dst", "src → dst", "All-to-All", "Output bytes"}) {
    EXPECT_EQ(under(corner), "0,1\n2,0\n") << corner;
  }
  for (const char* text : {",from a,from b\nto a,0,1\nto b,2,0\n", "src0,src1\n0,1\n2,0\n",
                           "src 0 1\ndst\n0 0 1\n1 2 0\n", "dst,b,a\na,1,0\nb,0,2\n"}) {
    EXPECT_EQ(read(text), "0,2\n1,0\n") << text;
  }
  expect_refusals({{"dst,a,b\na,0,-1\nb,2,0\n", "m:2: the demand from 1 to 0 is '-1'"}});
}

TEST(MatrixTable, TakesABlankDiagonalForZeros) {
  expect_clean({",1500,2.5\n30,,4\n5,60,\n", "- 1500 2.5\n30 - 4\n5 60 -\n",
                ",0,1,2\n0,,1500,2.5\n1,30,,4\n2,5,60,\n",
                "\ta\tb\tc\na\tX\t1500\t2.5\nb\t30\tX\t4\nc\t5\t60\tX\n",
                "a,b,c\n,1500,2.5\n30,,4\n5,60\n",
                "| |a|b|c|\n|-|-|-|-|\n|a| |1500|2.5|\n|b|30| |4|\n|c|5|60| |\n"});
  EXPECT_EQ(read(",7,5\n7,,4\n5,4,\n"), "0,7,5\n7,0,4\n5,4,0\n");
  EXPECT_EQ(read(",1\n2,\n"), "0,1\n2,0\n");
  expect_refusals({{",8,16\n8,,4\n16,4,\n", "m:1: the row may hold labels or entries"}});
}

TEST(MatrixTotals, AreKnownByTheirSums) {
  expect_refusals(
      {{",a,b,Summe\na,0,5,5\nb,6,0,6\nSumme,6,5,11\n", "m:4: 'Summe' holds the sums"},
       {",Σ,a,b\nΣ,2.67,1.33,1.33\na,1.33,0,1.33\nb,1.33,1.33,0\n", "m:2: 'Σ' holds the sums"},
       {"a,b,Итого\n0,5,5\n6,0,6\n6,5,11\n", "m:1: 'Итого' holds the sums"},
       {"src,dst,bytes\nGesamt,Gesamt,11\na,b,5\nb,c,6\n", "m:2: 'Gesamt' holds the sums"},
       {"src,dst,bytes\na,b,1\na,c,2\na,tous,3\nb,a,4\nb,c,5\nb,tous,9\n", "m:4: 'tous' holds"},
       {"src,dst,bytes\na,b,5\nb,c,6\nTotal,-,12\n", "m:4: found the label 'Total'"}});
  for (const char* text : {"0,5,5\n6,0,6\n6,5,11\n", "[[0,5,5],[6,0,6],[6,5,11]]",
                           "src,dst,bytes\na,b,5\nb,c,6\nSumme,alle,11\n"}) {
    EXPECT_THAT(warnings_of(text), HasSubstr(" of the others, and ")) << text;
  }
}

TEST(MatrixTotals, AreNotFoundInHonestMatrices) {
  for (const char* text :
       {",east,west\neast,1,1\nwest,1,1\n", ",east,west,hub\neast,0,1,1\nwest,1,0,1\nhub,1,1,0\n",
        ",east,west,hub\neast,0,0,0\nwest,0,0,0\nhub,0,0,0\n", "1,0,0\n0,1,0\n0,0,2\n",
        "src,dst,bytes\neast,west,5\nwest,hub,6\nhub,east,11\n",
        "src,dst,bytes\nr0,r1,5\nr1,r0,6\nr2,r2,11\n"}) {
    EXPECT_EQ(warnings_of(text), "") << text;
  }
}

TEST(MatrixTable, TellsAHashInALabelFromAComment) {
  expect_clean({",#0,#1,#2\n#0,0,1500,2.5\n#1,30,0,4 # slow\n#2,5,60,0 #3\n",
                "0,1500,2.5\n#1,1,1\n30,0,4\n5,60,0\n", "#0 0 1500 2.5\n#1 30 0 4\nc 5 60 0\n"});
  EXPECT_EQ(read("src,dst,bytes\n#0,#1,5\n#1,#0,6\n"), "0,5\n6,0\n");
  EXPECT_EQ(read("src,dst,bytes\n#0,1,5\n1,0,6\n"), "0,0\n6,0\n");
}

TEST(MatrixList, IsReadAsProgramsPrintIt) {
  expect_clean(
      {"[[0,1500,2.5],[30,0,4],[5,60,0]]",
       "[\n  [\n    0,\n    1500,\n    2.5\n  ],\n  [30, 0, 4], // b\n  [5, \"60\", 0]\n]\n",
       "# [[9]]\nD = [[0, 1_500, 2.5,],  # a\n     [30, 0, 4],\n     [5, 60, 0],\n]\n",
       "```json\n[[0,1500,2.5],[30,0,4],[5,60,0]]\n```\n",
       "((0, 1500, 2.5), (30, 0, 4), (5, 60, 0))",
       "[[0.0e+00 1.5e+03\n  2.5e+00]\n [3.0e+01 0. 4.]\n [5 60 0]]\n",
       ("array([[0, 1500, 2.5],\n       [30, 0, 4],\n       [5, 60, 0]], shape=(3, 3), "
        "dtype=float32)\n"),
       "tensor([[0, 1500, 2.5], [30, 0, 4], [5, 60, 0]], device='cuda:0')",
       "[array([0, 1500, 2.5], dtype=float32), array([30, 0, 4]), [np.int64(5), 60, 0]]",
       R"({"columns": [0, 1, 2], "data": [[0, 1500, 2.5], [30, 0, 4], [5, 60, 0]], "n": 3})"});
}

TEST(MatrixList, MayBeARowALineOrMatlabs) {
  expect_clean({"[0,1500,2.5]\n[30,0,4]\n[5,60,0]", "[0 1500 2.5; 30 0 4; 5 60 0]",
                "Demand [bytes]\n[0, 1500, 2.5],\n[30, 0, 4], # b\n[5, 60, 0],\n# end\n",
                "[0. 1500.\n 2.5]\n[30. 0. 4.]\n[5. 60. 0.]\n",
                "% bytes\nD = [\n 0, 1500, 2.5; % a\n 30 0 4\n 5 60 0;\n];\n"});
  expect_refusals({{"[1,2]\n[3]\n", "m:2: the row '[3]' has 1 cell"},
                   {"[1 2;\n3 -4]", "m:2: the demand from 1 to 1 is '-4'"},
                   {"[1,,2; 3 4]", "m:1: found ',2; 3 4]'"},
                   {"[1 2 3 4]", "m:1: the matrix has 1 row of 4 entries"},
                   {"[1 2; 3 4]\n[5 6; 7 8]", "m:2: found '[5 6; 7 8]'"},
                   {"5,6\n[1,2]\n[3,4]", "m:1: found numbers above the list"},
                   {"[" + repeated("1;", 513) + "]", "m:1: the matrix has more than 512 rows"}});
}

TEST(MatrixList, IsRefusedOnItsLine) {
  expect_refusals(
      {{"[[1,2],\n[3,-4]]", "m:2: the demand from 1 to 1 is '-4'"},
       {"[[1,null],[3,4]]", "m:1: the demand from 0 to 1 is 'null'"},
       {"[[1,2],\n[3]]", "m:2: the row '[3]' has 1 cell; allowed: 2"},
       {"[[1,2],\n[3,4]\n\n", "m:2: the file ends inside the list"},
       {"array([[1,2],\n[3,4]]", "m:2: the file ends inside the list"},
       {"[[1,2],[3,", "m:1: the file ends inside the list"},
       {"[[1,,2],[3,4]]", "m:1: found ',2],[3,4]]'"},
       {"[[1,2]]", "m:1: the matrix has 1 row of 2 entries"},
       {"[[]]", "m:1: the matrix has 1 row of 0 entries"},
       {"[[1 ... 2]\n [3 ... 4]]", "m:1: found '...', where the program"},
       {"[[1]\n ...\n [3]]", "m:2: found '...', where the program"},
       {"[[1]]\n[[2]]\n", "m:2: found a second matrix"},
       {"[[1]],\n[2]]\n", "m:1: found ','"},
       {"1,2\n[[1]]\n", "m:1: found numbers above the list"},
       {std::string(100'000, '['), "m:1: found '[[["},
       {"[" + repeated("[1],", 513) + "]", "m:1: the matrix has more than 512 rows"},
       {"[[" + repeated("1,", 513) + "]]", "m:1: the matrix has more than 512 columns"}});
}

struct Npy {
  std::string type = "<f8";
  std::vector<std::uint64_t> words;
  std::string shape = "(2, 2)";
  bool fortran = false;
  char version = 1;

  // NOLINTNEXTLINE(google-explicit-constructor)
  operator std::string() const {
    const std::string header =
        fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}  \n", type,
                    fortran ? "True" : "False", shape);
    std::string bytes =
        std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size());
    bytes.append(version == 1 ? 1 : 3, '\0').append(header);
    const auto size = static_cast<unsigned>(type.back() - '0');
    for (const std::uint64_t word : words) {
      for (unsigned i = 0; i < size; ++i) {
        bytes += static_cast<char>(word >> 8 * (type[0] == '>' ? size - 1 - i : i));
      }
    }
    return bytes;
  }
};

std::uint64_t bits(double value) { return std::bit_cast<std::uint64_t>(value); }

TEST(MatrixNpy, IsReadInEveryVersionOrderAndType) {
  for (const char* type : {"|i1", "|u1", "<i2", ">u2", ">i4", "<u4", "<i8", ">i8", "<u8"}) {
    for (const char version : {'\1', '\2', '\3'}) {
      EXPECT_EQ(read(Npy{type, {0, 1, 127, 3}, "(2, 2)", false, version}), "0,1\n127,3\n") << type;
    }
  }
  EXPECT_EQ(read(Npy{"<u2", {0, 1, 65535, 3}, "(2L, 2L)", true}), "0,65535\n1,3\n");
  EXPECT_EQ(read(Npy{">f8", {bits(-0.0), bits(0.1), bits(0x1p53), 0}}),
            "0,0.1\n9007199254740992,0\n");
  EXPECT_EQ(read(Npy{"<f4", {0, 0x3fc00000, 0x447a0000, 0}}), "0,1.5\n1000,0\n");
  EXPECT_EQ(read(Npy{"<f2", {0x0200, 0x3e00, 0x7bff, 0}}), "3.0517578125e-05,1.5\n65504,0\n");
  EXPECT_EQ(read(Npy{"|b1", {0, 1, 1, 0}}), "0,1\n1,0\n");
}

TEST(MatrixNpy, IsRefusedWithTheCause) {
  const std::string whole = Npy{"<i4", {1, 2, 3, 4}};
  for (std::size_t size = 6; size < whole.size(); ++size) {
    expect_refusals({{whole.substr(0, size), "m: the file is cut short"}});
  }
  expect_refusals(
      {{whole + "xx", "m: 2 bytes follow the array"},
       {Npy{"<i2", {0, 0, 0xffff, 0}}, "m: the demand from 1 to 0 is '-1'"},
       {Npy{"<u8", {0, (1ULL << 53U) + 1, 0, 0}},
        "m: the demand from 0 to 1 is '9007199254740993'"},
       {Npy{"<f8", {bits(std::numeric_limits<double>::quiet_NaN()), 0, 0, 0}},
        "m: the demand from 0 to 0 is 'nan'"},
       {Npy{"<f2", {0x7c00, 0, 0, 0}}, "m: the demand from 0 to 0 is 'inf'"},
       {Npy{"<c8", {}}, "m: the array's type is '<c8'"},
       {Npy{"<f8", {}, "(4,)"}, "m: the array's shape is '(4,)'; allowed: two dimensions"},
       {Npy{"<f8", {}, "(2, 2, 2)"}, "m: the array's shape is '(2, 2, 2)'"},
       {Npy{"<f8", {}, "(2, 3)"}, "m: the matrix has 2 rows of 3 entries"},
       {Npy{"<f8", {}, "(0, 0)"}, "m: the matrix has 0 rows"},
       {Npy{"<f8", {}, "(4294967296, 4294967296)"}, "m: the matrix has 4294967296 rows"},
       {Npy{"<f8", {}, "(2, 2)", false, 4}, "m: the format's version is 4"}});
}

TEST(MatrixFile, ADamagedFileIsReadOrRefusedByName) {
  constexpr std::string_view kBytes = "0159.,;-e\"'#[]() \t\n|x";
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (const std::string& sound :
       {std::string(",a,b\na,1,2\nb,3,4\n"), std::string("src,dst,bytes\n0,1,5\n"),
        std::string("array([[1, 2], [3, 4]])"), std::string("[1 2; 3 4]"),
        std::string("[1,2]\n[3,4]\n"), std::string(Npy{"|u1", {1, 2, 3, 4}})}) {
    for (int i = 0; i < 1000; ++i) {
      std::string text = sound;
      for (int change = 0; change <= i % 4 && !text.empty(); ++change) {
        text.replace(random() % text.size(), random() % 4, random() % 2,
                     kBytes[random() % kBytes.size()]);
      }
      const std::string outcome = read(text);
      EXPECT_TRUE(outcome.starts_with("m:") || read(outcome) == outcome) << text;
    }
  }
}

}  // namespace
}  // namespace weft::formats
