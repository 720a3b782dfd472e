#include <ns3/applications-module.h>
#include <ns3/core-module.h>
#include <ns3/internet-module.h>
#include <ns3/point-to-point-module.h>
#include <ns3/traffic-control-module.h>

#include "bench/ns3/dumbbell.hpp"

namespace weft::crosscheck {
namespace {

using namespace ns3;

constexpr std::uint16_t kPort = 5000;
constexpr std::uint64_t kSampleNs = 9973;

/// Three links each way. The round trip includes sending a packet and its ACK over them.
Time link_delay() {
  constexpr double kAckNs = kHeaderBytes * 8e9 / kBitsASecond;
  return NanoSeconds(std::llround((kRoundTripNs - 3 * (kPacketNs + kAckNs)) / 6));
}

QueueSize packets(std::uint32_t count) { return {QueueSizeUnit::PACKETS, count}; }

void configure_tcp(const Case& run) {
  const Protocol protocol = run.protocol;
  const TypeId type = protocol == Protocol::kReno    ? TcpNewReno::GetTypeId()
                      : protocol == Protocol::kCubic ? TcpCubic::GetTypeId()
                                                     : TcpDctcp::GetTypeId();
  Config::SetDefault("ns3::TcpL4Protocol::SocketType", TypeIdValue(type));
  Config::SetDefault("ns3::TcpSocket::SegmentSize", UintegerValue(kPacketBytes));
  Config::SetDefault("ns3::TcpSocket::DelAckCount", UintegerValue(1));
  Config::SetDefault("ns3::TcpSocket::SndBufSize", UintegerValue(1U << 20U));
  Config::SetDefault("ns3::TcpSocket::RcvBufSize", UintegerValue(1U << 22U));
  Config::SetDefault("ns3::TcpSocket::ConnTimeout", TimeValue(NanoSeconds(kTimeoutNs)));
  // Time stamps count milliseconds, which is too coarse here.
  Config::SetDefault("ns3::TcpSocketBase::Timestamp", BooleanValue(false));
  Config::SetDefault("ns3::TcpSocketBase::MinRto", TimeValue(NanoSeconds(kTimeoutNs)));
  Config::SetDefault("ns3::TcpSocketBase::ClockGranularity", TimeValue(MicroSeconds(1)));
  Config::SetDefault("ns3::RttEstimator::InitialEstimation", TimeValue(NanoSeconds(kRoundTripNs)));
  Config::SetDefault("ns3::TcpCubic::HyStart", BooleanValue(false));
  Config::SetDefault("ns3::TcpCubic::C", DoubleValue(run.cubic_c));
}

void delay_by_up_to(double jitter_ns, Ptr<Channel> channel, Ptr<UniformRandomVariable> random,
                    Ptr<const Packet> /*packet*/) {
  channel->SetAttribute(
      "Delay", TimeValue(link_delay() + NanoSeconds(std::llround(random->GetValue(0, jitter_ns)))));
}

void count_timeout(std::uint64_t* count, TcpSocketState::TcpCongState_t /*before*/,
                   TcpSocketState::TcpCongState_t state) {
  *count += state == TcpSocketState::CA_LOSS ? 1 : 0;
}

class Dumbbell {
 public:
  explicit Dumbbell(const Case& run) {
    configure_tcp(run);
    random_->SetStream(1);
    links_.SetDeviceAttribute("DataRate", DataRateValue(DataRate(kBitsASecond)));
    links_.SetDeviceAttribute("Mtu", UintegerValue(kPacketBytes + kHeaderBytes));
    links_.SetChannelAttribute("Delay", TimeValue(link_delay()));
    switches_.Create(2);
    stack_.Install(switches_);
    add_bottleneck(run.protocol == Protocol::kDctcp);
    for (unsigned flow = 0; flow < run.flows; ++flow) {
      add_flow();
    }
    Ipv4GlobalRoutingHelper::PopulateRoutingTables();
  }

  Measured measure() {
    run_for(kWarmUpNs);
    std::uint64_t timeouts = 0;
    Config::ConnectWithoutContext("/NodeList/*/$ns3::TcpL4Protocol/SocketList/*/CongState",
                                  MakeBoundCallback(count_timeout, &timeouts));
    const Measured before = totals();
    double samples = 0;
    double waiting = 0;
    for (std::uint64_t left = kMeasuredNs; left > 0; left -= std::min(left, kSampleNs)) {
      run_for(std::min(left, kSampleNs));
      waiting += queue_->GetNPackets() + device_queue_->GetNPackets();
      samples += 1;
    }
    Measured measured = totals();
    for (std::size_t flow = 0; flow < sinks_.size(); ++flow) {
      measured.bytes[flow] -= before.bytes[flow];
    }
    measured.drops -= before.drops;
    measured.marks -= before.marks;
    measured.timeouts = timeouts;
    measured.queue_packets = waiting / samples;
    return measured;
  }

 private:
  static void run_for(std::uint64_t nanoseconds) {
    Simulator::Stop(NanoSeconds(nanoseconds));
    Simulator::Run();
  }

  /// One packet waits in the device, and the others in its queue discipline.
  void add_bottleneck(bool marking) {
    links_.SetQueue("ns3::DropTailQueue", "MaxSize", QueueSizeValue(packets(1)));
    const NetDeviceContainer devices = links_.Install(switches_);
    links_.SetQueue("ns3::DropTailQueue", "MaxSize", QueueSizeValue(packets(10'000)));
    const QueueSizeValue buffer(packets(kBufferPackets - 1));
    TrafficControlHelper control;
    if (marking) {
      const DoubleValue step(kMarkingPackets - 1);
      control.SetRootQueueDisc("ns3::RedQueueDisc", "MaxSize", buffer, "MinTh", step, "MaxTh", step,
                               "QW", DoubleValue(1), "Gentle", BooleanValue(false), "UseEcn",
                               BooleanValue(true), "UseHardDrop", BooleanValue(false));
    } else {
      control.SetRootQueueDisc("ns3::FifoQueueDisc", "MaxSize", buffer);
    }
    queue_ = control.Install(devices).Get(0);
    device_queue_ = DynamicCast<PointToPointNetDevice>(devices.Get(0))->GetQueue();
    addresses_.Assign(devices);
  }

  /// The host's device comes first.
  NetDeviceContainer add_host(unsigned side) {
    const Ptr<Node> host = CreateObject<Node>();
    stack_.Install(host);
    NetDeviceContainer devices = links_.Install(host, switches_.Get(side));
    addresses_.NewNetwork();
    last_host_ = addresses_.Assign(devices).GetAddress(0);
    TrafficControlHelper().Uninstall(devices);
    return devices;
  }

  void add_flow() {
    const NetDeviceContainer sender = add_host(0);
    const NetDeviceContainer receiver = add_host(1);
    // As in Weft, a packet is delayed on its first link by up to a packet time, and an ACK is not.
    for (const unsigned end : {0U, 1U}) {
      sender.Get(end)->TraceConnectWithoutContext(
          "PhyTxBegin", MakeBoundCallback(delay_by_up_to, end == 0 ? kPacketNs : 0.0,
                                          sender.Get(0)->GetChannel(), random_));
    }
    const InetSocketAddress address(last_host_, kPort);
    BulkSendHelper source("ns3::TcpSocketFactory", address);
    source.SetAttribute("SendSize", UintegerValue(kPacketBytes));
    source.Install(sender.Get(0)->GetNode());
    const PacketSinkHelper sink("ns3::TcpSocketFactory", address);
    sinks_.push_back(DynamicCast<PacketSink>(sink.Install(receiver.Get(0)->GetNode()).Get(0)));
  }

  [[nodiscard]] Measured totals() const {
    const QueueDisc::Stats& stats = queue_->GetStats();
    Measured measured;
    measured.drops = stats.nTotalDroppedPackets;
    measured.marks = stats.nTotalMarkedPackets;
    for (const Ptr<PacketSink>& sink : sinks_) {
      measured.bytes.push_back(static_cast<double>(sink->GetTotalRx()));
    }
    return measured;
  }

  PointToPointHelper links_;
  InternetStackHelper stack_;
  Ipv4AddressHelper addresses_{"10.0.0.0", "255.255.255.0"};
  Ipv4Address last_host_;
  Ptr<UniformRandomVariable> random_ = CreateObject<UniformRandomVariable>();
  NodeContainer switches_;
  Ptr<QueueDisc> queue_;
  Ptr<Queue<Packet>> device_queue_;
  std::vector<Ptr<PacketSink>> sinks_;
};

}  // namespace

Measured run_ns3(const Case& run) {
  Measured measured = Dumbbell(run).measure();
  Simulator::Destroy();
  return measured;
}

}  // namespace weft::crosscheck
