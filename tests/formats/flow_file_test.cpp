#include "sw/formats/flow_file.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "sw/formats/number.hpp"
#include "tests/refusal.hpp"

namespace weft::formats {
namespace {

using testing::HasSubstr;

/// Each flow as rate/packet/burst/overhead, with 0 for a burst that was not given.
std::string flows_in(const std::string& text) {
  std::string found;
  for (const driver::FlowSettings& flow : read_flows(TextFile("f.csv", text), 3)) {
    found += fmt::format("{}/{}/{}/{} ", flow.limit.rate.value_or(BitsPerSecond()).value(),
                         flow.packet.value(), flow.limit.burst.value_or(Bytes()).value(),
                         flow.overhead.value());
  }
  return found;
}

TEST(FlowFile, ReadsTheSameFlowsHoweverTheyAreWritten) {
  for (const char* text :
       {"rate,packet_bytes\n2.5Gbps,1500\n1Mbps,64\n", "2.5 Gb/s,1.5kB\n1 Mbit/s,64\n",
        "Packet Bytes;Rate\r\n1500;2,5 Gbps\r\n64;1e6 bps\r\n",
        "name\trate\tpacket\na\t312.5MB/s\t1500\nb\t1Mbps\t64\n", "a 2.5Gb/s 1500\nb 1Mb/s 64\n"}) {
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
  EXPECT_EQ(flows_in("rate,packet,owner,bytes\n1Mbps,64,a,9\n"), "1000000/64/0/0 ");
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
