#include <gmock/gmock.h>

#include <random>
#include <string>

#include "sw/formats/translate_files.hpp"
#include "tests/refusal.hpp"

namespace weft::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view kCleanRequests = "address,access\n0x3e8,read\n0x2000,write\n";

std::vector<Access> requests(std::string_view text) {
  Warnings ignored;
  return read_requests(TextFile("r.csv", std::string(text)), ignored);
}

MemoryWords memory(const char* text) {
  Warnings ignored;
  return read_memory(TextFile("m.csv", text), ignored);
}

void expect_as_clean(std::initializer_list<std::string_view> forms) {
  for (const std::string_view form : forms) {
    SCOPED_TRACE(form);
    ASSERT_EQ(refusal([&] { requests(form); }), "accepted");
    EXPECT_THAT(requests(form), ElementsAre(Access{NetworkAddress(1000), false},
                                            Access{NetworkAddress(0x2000), true}));
  }
}

void expect_requests_refused(std::string_view text, const std::string& message) {
  EXPECT_THAT(refusal([&] { requests(text); }), StartsWith(message)) << text;
}

TEST(Table, TooManyLinesAreRefusedBeforeAnyRowIsRead) {
  const std::string text =
      "address,access\nbad,read\n" + std::string((1U << 24U) - 1, '\n') + "0,r";
  EXPECT_THAT(refusal([&] { requests(text); }),
              StartsWith("r.csv:2: the table has too many lines"));
}

TEST(Table, ReadsEverySeparator) {
  expect_as_clean({kCleanRequests, "address;access\n1000,0;read\n8192;write\n",
                   "address\taccess\n0x3e8\tread\n0x2000\twrite\n",
                   "  address   access\n 0x3e8 \t read\n0x2000 write  \n",
                   "address, access,\n0x3e8 , read,\n0x2000, write,,\n",
                   "| address | access |\n|---|:--|\n| 0x3e8 | read |\n| 0x2000 | write |\n"});
}

TEST(Table, ReadsEveryLineEndAndSpecialBlank) {
  expect_as_clean({"\ufeffaddress,access\r\n0x3e8,read\r\n0x2000,write",
                   "address,access\r0x3e8,read\r0x2000,write\r",
                   "Zürich run\naddress,access\n0x3e8,read\n0x2000,\u00a0write\n"});
}

TEST(Table, PassesOverTitlesCommentsAndBlankLines) {
  expect_as_clean(
      {"sep=,\nTrace 7,\n2024-01-05,Ann\n\naddress,access\n0x3e8,read # cold\n,\n \n"
       "// a, \"b\naddress,access\n0x2000,write\n\n",
       "A trace of two requests\n0x3e8,read\n0x2000,write\n",
       "```csv\naddress,access\n0x3e8,read\n0x2000,write\n```\n"});
}

TEST(Table, FindsColumnsByNameOrElseByPlace) {
  expect_as_clean({"ACCESS,Address\nRead,0X3E8\nWRITE,0x2000\n", "1.0e+03 r\n8.192e+03 w\n",
                   ",addr,note,op\n0,0x3e8,,load\n1,0x2000,hot,store\n",
                   "address (hex),access\n3e8,read\n0x2000,write\n",
                   "first,0x3e8,read\nsecond,0x2000,write\n",
                   "# access address\nread 0x3e8\nwrite 0x2000\n"});
}

TEST(Table, PassesOverAnIndexOnlyWhereItCanBeNothingElse) {
  expect_as_clean({"0,0x3e8,read\n1,0x2000,write\n", "1 0X3E8 r\n2 8192 w\n"});
  expect_requests_refused("1,000,read\n",
                          "r.csv:1: found '1,000,read', whose first number may be an index");
  expect_requests_refused("0x10,0x40,read\n",
                          "r.csv:1: found '0x10,0x40,read', whose first number");
  EXPECT_THAT(refusal([] { memory("0,0x8,0x1\n"); }),
              HasSubstr("may be an index or the address; add a header"));
}

TEST(Table, ReadsQuotedCells) {
  expect_as_clean(
      {"\"address\",\"access\",note\n\"1,000\",\"read\",\"a \"\"b\"\",\n# c\"\n8192,'write',it's\n",
       "address,access,note\n0x3e8,read,\"a “b” c\"\n0x2000,write,\n"});
}

TEST(Table, AHeaderAloneIsAnEmptyTable) { EXPECT_TRUE(requests("address,access\n").empty()); }

TEST(Table, NamesTheLineOfABadCell) {
  expect_requests_refused("# a\r\naddress,access\r\n\r\n-5,read\r\n",
                          "r.csv:4: address is '-5'; allowed:");
  expect_requests_refused("address,access\nNaN,read\n", "r.csv:2: address is 'NaN'");
  expect_requests_refused("address,access\n#N/A,read\n", "r.csv:2: address is '#N/A'");
  expect_requests_refused("address,access\n,read\n", "r.csv:2: address is empty");
  expect_requests_refused("address,access\n0x200000000000000,read\n", "r.csv:2: address is '0x2");
  expect_requests_refused(
      "address,access\n0,wirte\n",
      "r.csv:2: access is 'wirte'; allowed: read, write (did you mean 'write'?)");
}

TEST(Table, RefusesRaggedAndTruncatedRows) {
  expect_requests_refused("address,access\n0,read\n0x20",
                          "r.csv:3: the row '0x20' has 1 cell; allowed: 2");
  expect_requests_refused("address,access\n1,000,read\n",
                          "r.csv:2: the row '1,000,read' has 3 cells");
  expect_requests_refused("address,access\n0,\"read\n8,read\n", "r.csv:2: access is '\"read'");
  expect_requests_refused("address,access\n\"1\"0,read\n", "r.csv:2: address is '\"1\"0'");
  expect_requests_refused("address,access\n" + std::string(20000, ','),
                          "r.csv:2: the row has too many");
}

TEST(Table, NeverTakesADamagedRowForATitle) {
  expect_requests_refused("nan,read\n8,read\n", "r.csv:1: found 'nan,read'");
  expect_requests_refused("0x10\n8,read\n", "r.csv:1: found '0x10'");
  expect_requests_refused("0x10,read,7\n8,read\n", "r.csv:1: found '0x10,read,7'");
  expect_requests_refused("0x10,read\naddress,access\n8,read\n",
                          "r.csv:1: found a row above the header");
}

TEST(Table, ExplainsABadHeader) {
  expect_requests_refused(
      "adress,access\n8,read\n",
      "r.csv:1: the header has no column 'address'; found 'adress' (did you mean");
  expect_requests_refused("address\n8\n", "r.csv:1: the header has no column 'access'");
  expect_requests_refused("address,access,Address\n", "r.csv:1: two columns are named 'address'");
  expect_requests_refused("", "r.csv:1: found no table");
  expect_requests_refused(std::string("address\n\0\1", 10), "r.csv:2: found the byte 0x00");
  expect_requests_refused("PK\x03\x04", "r.csv: the file is a workbook");
}

TEST(Table, AnyDamageGivesRowsOrOneLineThatNamesTheFile) {
  constexpr std::string_view kNoise = "\"',;\t |\n\r#/-.e0x\xff\xc2";
  std::seed_seq seed{2};
  std::mt19937 random(seed);
  for (int i = 0; i < 20000; ++i) {
    std::string text(kCleanRequests.substr(i % 2 == 0 ? 0 : kCleanRequests.find('0')));
    for (int edit = 0; edit <= i % 6; ++edit) {
      text.replace(random() % text.size(), random() % 3, 1, kNoise[random() % kNoise.size()]);
    }
    const std::string message = refusal([&] { requests(text); });
    ASSERT_TRUE(message == "accepted" || message.starts_with("r.csv:")) << message;
    ASSERT_EQ(message.find('\n'), std::string::npos) << message;
  }
}

TEST(MemoryFile, HoldsAlignedWordsWithOneValueEach) {
  EXPECT_EQ(memory("value,address\n0x8000000000000001,8\n0x8000000000000001,8\n"),
            (MemoryWords{{SystemAddress(8), 0x8000000000000001}}));
  EXPECT_EQ(refusal([&] { memory("4,1\n"); }), "m.csv:1: address is '4'; allowed: a multiple of 8");
  EXPECT_THAT(refusal([&] { memory("8,1\n8,2\n"); }), HasSubstr("m.csv:2: address 0x8 gets 0x2"));
}

}  // namespace
}  // namespace weft::formats
