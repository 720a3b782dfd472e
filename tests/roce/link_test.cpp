// Two tops, with an RDMA engine behind each and a link between them.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "tests/roce/host.hpp"
#include "tests/seeds.hpp"

namespace weft::roce {
namespace {

using driver::FlowId;
using driver::kGigabit;
using nic::Protocol;

driver::FlowSettings flow_of(Protocol protocol) {
  return {.protocol = protocol, .packet = Bytes(4200)};
}

/// The share of the slower stream's bytes that paced frames fill, once every flow has started.
double measure_use(Link& link) {
  constexpr unsigned kWarmUp = 5000;
  constexpr unsigned kCycles = 25'000;
  for (unsigned cycle = 0; cycle < kWarmUp; ++cycle) {
    link.step();
  }
  // From the end of one paced frame to the end of another.
  struct {
    std::uint64_t first = 0, last = 0, bytes = 0;
  } spans[2];
  link.tap = [&](unsigned host, const Sent& sent) {
    if (sent.paced) {
      auto& span = spans[host];
      span.bytes += span.first == 0 ? 0 : sent.frame.size();
      span.first = span.first == 0 ? sent.cycle : span.first;
      span.last = sent.cycle;
    }
  };
  for (unsigned cycle = 0; cycle < kCycles; ++cycle) {
    link.step();
  }
  link.tap = nullptr;
  double use = 1;
  for (const auto& span : spans) {
    EXPECT_GT(span.last - span.first, kCycles * 9 / 10);
    use = std::min(use, static_cast<double>(span.bytes) /
                            static_cast<double>((span.last - span.first) * kBeatBytes));
  }
  fmt::print("paced frames fill {:.2f}% of the stream\n", 100 * use);
  return use;
}

double use_with(Protocol protocol, unsigned first, unsigned queue_pairs, unsigned payload) {
  Link link;
  const Transfer endless{.packets = 1'000'000, .smallest = payload, .largest = payload};
  for (unsigned id = first; id < first + queue_pairs; ++id) {
    link.connect(connection(id), flow_of(protocol), endless, endless);
  }
  const double use = measure_use(link);
  for (Host& host : link.hosts) {
    const driver::RoceCounters counters = host.node.roce().counters();
    EXPECT_GT(counters.acks, counters.paced * 9 / 10);
    EXPECT_EQ(counters.unknown + counters.missed + counters.timeouts + counters.rewinds, 0);
    for (const Host::End& end : host.ends) {
      EXPECT_GT(end.acked, 0);
    }
  }
  return use;
}

TEST(RoceLink, OneQueuePairFillsBothStreams) {
  EXPECT_GE(use_with(Protocol::kDcqcn, 0, 1, 4096), 0.98);
  EXPECT_GE(use_with(Protocol::kDctcp, 0, 1, 4096), 0.98);
  EXPECT_GE(use_with(Protocol::kDcqcn, 3, 1, 4096), 0.95);  // IPv6 with a VLAN
}

TEST(RoceLink, AllQueuePairsFillBothStreams) {
  EXPECT_GE(use_with(Protocol::kDcqcn, 0, 256, 4096), 0.95);
}

TEST(RoceLink, SmallerFramesNearlyFillThem) {
  EXPECT_GE(use_with(Protocol::kDcqcn, 0, 1, 2048), 0.95);
  EXPECT_GE(use_with(Protocol::kDcqcn, 0, 1, 1024), 0.89);
}

/// Nothing is left in the block: so each byte was granted, and reported once or more.
void expect_settled(Link& link) {
  // Needless resends may still wait behind a rate that was cut, or for a timeout.
  for (unsigned cycle = 0; cycle < 30'000; ++cycle) {
    link.step();
  }
  for (Host& host : link.hosts) {
    host.node.drain();
    for (unsigned id = 0; id < host.ends.size(); ++id) {
      const driver::FlowState flow = host.node.nic().read_flow(FlowId{id});
      EXPECT_EQ(flow.backlog + flow.flight, Bytes(0)) << id;
      EXPECT_EQ(host.ends[id].received, host.ends[id].in.packets) << id;
    }
  }
}

class RoceProtocol : public testing::TestWithParam<Protocol> {};

TEST_P(RoceProtocol, SlowsDownForMarksAlone) {
  const auto cycles_with = [](unsigned mark_permille) {
    Link link;
    link.mark_permille = mark_permille;
    link.hosts[0].node.nic().apply(
        {.dcqcn_minimum = kGigabit * 10, .dcqcn_maximum = kGigabit * 52});
    link.connect(connection(0), flow_of(GetParam()), {.packets = 100});
    return link.finish(200'000);
  };
  EXPECT_GT(cycles_with(500), cycles_with(0) * 3 / 2);
}

void deliver_over_a_bad_link(Protocol protocol, std::uint64_t seed) {
  Link link(seed);
  link.mark_permille = 30;
  link.drop_permille = 30;
  for (Host& host : link.hosts) {
    host.node.nic().apply({.dcqcn_minimum = kGigabit * 4, .dcqcn_maximum = kGigabit * 52});
    host.node.roce().set_timeout(driver::kMicrosecond * 40);
    host.timeout_cycles = 8000;
    host.node.idle_percent = host.node.stall_percent = 10;
  }
  for (unsigned id = 0; id < 4; ++id) {
    const Transfer transfer{.packets = 60, .smallest = 0, .ack_every = 1 + id};
    link.connect(connection(id), flow_of(protocol), transfer, transfer);
  }
  link.finish(400'000);
  expect_settled(link);

  for (Host& host : link.hosts) {
    const driver::RoceCounters counters = host.node.roce().counters();
    EXPECT_GT(counters.sequence_naks, 0);
    EXPECT_GT(counters.rewinds, 0);
    EXPECT_GT(counters.cnps, 0);
    EXPECT_GT(host.node.nic().capture_counters().cuts, 0);
  }
}

TEST_P(RoceProtocol, DeliversEveryByteOverALinkThatMarksAndDrops) {
  for (const std::uint64_t seed : seeds(1)) {
    SCOPED_TRACE(seed);
    deliver_over_a_bad_link(GetParam(), seed);
  }
}

INSTANTIATE_TEST_SUITE_P(, RoceProtocol,
                         testing::Values(Protocol::kDcqcn, Protocol::kReno, Protocol::kDctcp),
                         [](const auto& given) {
                           return std::string(
                               driver::kProtocolNames[static_cast<unsigned>(given.param)]);
                         });

TEST(RoceLink, AWindowThatIsShorterThanTheAcksIntervalGrowsWithoutATimeout) {
  Link link;
  Node& node = link.hosts[0].node;
  node.nic().apply({.window_initial = 1});
  link.connect(connection(0), flow_of(Protocol::kReno), {.packets = 100, .ack_every = 16});
  // The first window waits for a sixteenth of the timeout. Then it is wide enough.
  EXPECT_LT(link.finish(100'000), 6250 + 1536 + 16 * 200 + 100 * 100);
  EXPECT_EQ(node.roce().counters().timeouts, 0);
}

TEST(RoceLink, ASlowQueuePairDoesNotDelayTheOthers) {
  const auto cycles_beside = [](unsigned slow_ones, std::optional<Bytes> share = {}) {
    Link link;
    for (unsigned id = 0; id < 2; ++id) {
      link.connect(connection(id), flow_of(Protocol::kDcqcn), {});
    }
    for (unsigned id = 2; id < 2 + slow_ones; ++id) {
      Connection slow = connection(id);
      slow.pair.share = share;
      link.connect(slow, {.packet = Bytes(4200), .limit = {.rate = driver::kMegabit}},
                   {.packets = 1000});
    }
    for (unsigned cycle = 0; cycle < 5000; ++cycle) {
      link.step();
    }
    Host& host = link.hosts[0];
    for (unsigned id = 2; id < 2 + slow_ones; ++id) {
      EXPECT_TRUE(host.node.stopped(id));
    }

    host.ends[0].out.packets = host.ends[1].out.packets = 100;
    std::uint64_t cycles = 0;
    for (; host.ends[0].acked + host.ends[1].acked < 200 && cycles < 100'000; ++cycles) {
      link.step();
    }
    EXPECT_EQ(host.node.refusals, 0);
    fmt::print("beside {} slow queue pairs: {} cycles\n", slow_ones, cycles);
    return cycles;
  };
  const std::uint64_t alone = cycles_beside(0);
  EXPECT_LE(cycles_beside(1), alone + 20);
  EXPECT_LE(cycles_beside(3), alone + 20);
  EXPECT_LE(cycles_beside(3, Bytes(1)), alone + 20);
  EXPECT_LE(cycles_beside(20, Bytes(1)), alone + 20);
}

std::string describe(const Frame& frame) {
  const Packet packet = parse(frame).packet.value();
  const driver::IpAddress& to = packet.destination;
  const bool v4 = is_ipv4(to);
  return fmt::format("{},{},{},{},{:#08x},{},{},", packet.vlan ? "5" : "",
                     v4 ? fmt::format("10.0.{}.{}", to[14], to[15]) : "",
                     v4 ? "" : fmt::format("fd00:{}00::{:x}", to[2], to[15]), packet.opcode,
                     packet.number, packet.psn,
                     has_aeth(packet.opcode) ? std::to_string(packet.syndrome) : "");
}

TEST(RoceLink, TsharkReadsTheWireAsWeDo) {
  const auto succeeds = [](const std::string& command) {
    return std::system(command.c_str()) == 0;  // NOLINT(bugprone-command-processor)
  };
  if (!succeeds("command -v tshark >/dev/null")) {
    GTEST_SKIP() << "tshark is not installed";
  }
  Link link;
  std::vector<Frame> frames;
  link.tap = [&](unsigned host, const Sent& sent) {
    frames.push_back(sent.frame);
    link.drop_permille = host == 0 && frames.size() % 19 == 0 ? 1000 : 0;
  };
  link.mark_permille = 100;
  link.hosts[0].timeout_cycles = 5000;
  for (unsigned id = 0; id < 4; ++id) {
    link.connect(connection(id), {}, {.packets = 20, .smallest = 64, .largest = 1024});
  }
  link.finish(100'000);
  expect_settled(link);

  const std::string pcap = fmt::format("{}weft-roce-{}.pcap", testing::TempDir(), getpid());
  write_pcap(pcap, frames);
  // RoCEv2 sends no UDP checksum. The payloads are random, so tshark must not guess their protocol.
  ASSERT_TRUE(succeeds(fmt::format(
      "tshark -n -r '{0}' -o ip.check_checksum:TRUE -o udp.ignore_ipv6_zero_checksum:TRUE "
      "--disable-heuristic eth_over_ib "
      "--disable-heuristic mellanox_eoib -T fields -E separator=, -e vlan.id -e ip.dst -e ipv6.dst "
      "-e infiniband.bth.opcode -e infiniband.bth.destqp -e infiniband.bth.psn "
      "-e infiniband.aeth.syndrome -e _ws.expert.message >'{0}.csv'",
      pcap)));
  std::vector<std::string> lines;
  std::ifstream fields(pcap + ".csv");
  for (std::string line; std::getline(fields, line);) {
    lines.push_back(line);
  }
  ASSERT_EQ(lines.size(), frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    ASSERT_EQ(lines[i], describe(frames[i])) << "frame " << i + 1 << " of " << pcap;
  }

  const auto count = [&](std::string_view opcode, std::string_view end) {
    return std::ranges::count_if(lines, [&](const std::string& line) {
      return line.find(fmt::format(",{},0x", opcode)) != std::string::npos && line.ends_with(end);
    });
  };
  const driver::RoceCounters counters = link.hosts[0].node.roce().counters();
  EXPECT_EQ(counters.paced, count("4", ""));
  EXPECT_EQ(counters.acks, count("17", ",31,"));
  EXPECT_EQ(counters.sequence_naks, count("17", ",96,"));
  EXPECT_EQ(counters.cnps, count("129", ""));
  EXPECT_GT(std::min(counters.sequence_naks, counters.cnps), 0);
  std::filesystem::remove(pcap);
  std::filesystem::remove(pcap + ".csv");
}

}  // namespace
}  // namespace weft::roce
