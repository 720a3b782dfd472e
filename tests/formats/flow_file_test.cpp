#include "sw/formats/flow_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "sw/formats/number.hpp"
#include "tests/refusal.hpp"

namespace weft::formats {
namespace {

using testing::HasSubstr;

/// Each flow as rate/packet/burst/overhead, with 0 for a burst that was not given.
/// Any warnings follow.
std::string flows_in(const std::string& text) {
  std::string found;
  Warnings warnings;
  for (const driver::FlowSettings& flow : read_flows(TextFile("f.csv", text), 3, warnings)) {
    found += fmt::format("{}/{}/{}/{} ", flow.limit.rate.value_or(BitsPerSecond()).value(),
                         flow.packet.value(), flow.limit.burst.value_or(Bytes()).value(),
                         flow.overhead.value());
  }
  return found + fmt::to_string(fmt::join(warnings.all(), " "));
}

TEST(FlowFile, ReadsTheSameFlowsHoweverTheyAreWritten) {
  for (const char* text :
       {"rate,packet_bytes\n2.5Gbps,1500\n1Mbps,64\n", "2.5 Gb/s,1.5kB\n1 Mbit/s,64\n",
        "Packet Bytes;Rate\r\n1500;2,5 Gbps\r\n64;1e6 bps\r\n",
        "\trate\tpacket\na\t312.5MB/s\t1500\nb\t1Mbps\t64\n", "a 2.5Gb/s 1500\nb 1Mb/s 64\n"}) {
    EXPECT_EQ(flows_in(text), "2500000000/1500/0/0 1000000/64/0/0 ") << text;
  }
}

TEST(FlowFile, ReadsOptionalColumnsUnderAHeader) {
  EXPECT_EQ(flows_in("overhead,rate,packet_bytes,burst\n24,1Mbps,64,\n,1Mbps,64,1KiB\n"),
            "1000000/64/0/24 1000000/64/1024/0 ");
  EXPECT_THAT(refusal([] { flows_in("1Mbps,64,128\n"); }), HasSubstr("header"));
  EXPECT_THAT(refusal([] { flows_in("rate,packet,burst,burst\n1Mbps,64,64,99\n"); }),
              HasSubstr("two columns"));
}

TEST(FlowFile, RefusesAMisspeltOptionalColumnAndPassesOverOthers) {
  EXPECT_EQ(refusal([] { flows_in("rate,packet,overhed\n1Mbps,64,24\n"); }),
            "f.csv:1: there is no column 'overhed' (did you mean 'overhead_bytes'?)");
  EXPECT_THAT(refusal([] { flows_in("rate,packet,Burst size\n1Mbps,64,99\n"); }),
              HasSubstr("'burst_bytes'"));
  EXPECT_EQ(flows_in("rate,packet,owner,bytes\n1Mbps,64,a,9\n"),
            "1000000/64/0/0 f.csv:1: the columns 'owner', 'bytes' are not read; a column may be "
            "rate, packet_bytes, burst_bytes, overhead_bytes");
}

TEST(FlowFile, TakesUnitsFromHeadingsAndColumns) {
  for (const char* text : {"rate (Gbps),packet [kB],burst_KiB\n2.5,1.5,2\n",
                           "Rate Gb/s;packet_bytes;burst in KiB\n2,5;1500;2\n",
                           "rate_mbps packet burst (KiB)\n2.5Gbps 1500 2\n",
                           "rate,packet,burst,unit\n2.5,1500,2048,Gbps\n",
                           "rate,unit,packet,burst,unit\n2.5,Gbps,1500,2,KiB\n",
                           "packet_unit,rate,packet,burst\nkB,2.5Gbps,1.5,2048\n"}) {
    EXPECT_EQ(flows_in(text), "2500000000/1500/2048/0 ") << text;
  }
  EXPECT_THAT(refusal([] { flows_in("RATE (GBPS),PACKET\n1,64\n"); }), HasSubstr("bits or bytes"));
  EXPECT_THAT(refusal([] { flows_in("rate,packet,burst (packets)\n1Mbps,64,99\n"); }),
              HasSubstr("there is no column 'burst (packets)'"));
}

TEST(FlowFile, DropsNoRowThatMayBeAFlowInSilence) {
  const std::string two = "1000000/64/0/0 2000000/64/0/0 ";
  EXPECT_EQ(flows_in("#1,1Mbps,64\nb,2Mbps,64\n"), two);
  EXPECT_EQ(flows_in("#,rate,packet\n#1,1Mbps,64\n# c,3Mbps,64\n#2,2Mbps,64\n"), two);
  EXPECT_EQ(flows_in(",rate,packet\n1,1Mbps,64\n#2,3Mbps,64\n3,2Mbps,64\n"), two);
  EXPECT_THAT(flows_in("a,1Mbps,64\n#b,3Mbps,64\nc,2Mbps,64\n"),
              testing::StartsWith(two + "f.csv:2: '#b,3Mbps,64' and any line like it"));
}

TEST(FlowFile, RefusesARowOfSums) {
  const std::string rows = "a,1Mbps,64\nb,2Mbps,64\n";
  for (const char* total : {"Total,3Mbps,64", "Summe,3Mbps,128"}) {
    EXPECT_THAT(refusal([&] { flows_in(rows + total); }), HasSubstr("holds the sums")) << total;
  }
  EXPECT_THAT(flows_in(rows + "bulk,3Mbps,64"),
              HasSubstr("3000000/64/0/0 f.csv:3: 'bulk' has the sum"));
}

TEST(FlowFile, RefusesWhatTheBlockCannotTake) {
  EXPECT_EQ(refusal([] { flows_in("rate,packet,burst\n1Mbps,100,99\n"); }),
            "f.csv:2: burst_bytes is '99'; allowed: 100 to 62500 bytes");
  EXPECT_THAT(refusal([] { flows_in("rate,packet,overhead\n1Mbps,100,256\n"); }),
              HasSubstr("0 to 255 bytes"));
  EXPECT_THAT(refusal([] { flows_in("rate,packet\n"); }), HasSubstr("no rows; allowed: 1 to 3"));
}

TEST(Real, IsReadInEveryUsualForm) {
  for (const auto& [text, value] : {std::pair{"0.15", 0.15},
                                    {"15 %", 0.15},
                                    {"0,15", 0.15},
                                    {"1.067", 1.067},
                                    {"-1.75", -1.75},
                                    {"−1.75", -1.75},
                                    {"5/1024", 5.0 / 1024},
                                    {"4e13", 4e13}}) {
    EXPECT_EQ(parse_real("x", text, -2, 1e14), value) << text;
  }
  for (const char* text : {"", "nan", "inf", "1/0", "1/", "--1", "1e999", "0.5x", "3", "-2.1"}) {
    EXPECT_THAT(refusal([&] { parse_real("x", text, -2, 2); }),
                HasSubstr("allowed: a number from -2 to 2"))
        << text;
  }
}

}  // namespace
}  // namespace weft::formats
