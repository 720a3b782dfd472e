#include "sw/formats/chakra.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <limits>
#include <optional>
#include <protozero/varint.hpp>
#include <utility>

#include "model/core/errors.hpp"
#include "model/workload/cycles.hpp"
#include "sw/formats/chakra_groups.hpp"
#include "sw/formats/chakra_message.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

using chakra::kCollective;
using chakra::kCollectives;
using chakra::kDataOperation;
using chakra::kMetadata;
using chakra::kSend;
using chakra::kStorage;
using chakra::kUntyped;
using workload::Call;
using workload::Operation;
using workload::Trace;
using workload::TraceNode;
using Omitted = Omissions::Kind;

constexpr Picoseconds kMicrosecond{1'000'000};
constexpr std::int64_t kLargestPeer = 1U << 24U;
/// What PyTorch calls the group of all ranks.
constexpr std::string_view kDefaultGroup = "0";

/// The attribute that names the other end or the root, if the operation has one.
std::string_view peer_key(Operation operation) {
  switch (operation) {
    case Operation::kSend:
    case Operation::kReduce:
    case Operation::kGather:
      return "comm_dst";
    case Operation::kReceive:
    case Operation::kScatter:
    case Operation::kBroadcast:
      return "comm_src";
    default:
      return "";
  }
}

class Parser {
 public:
  Parser(std::string file, std::uint32_t rank, TraceReading& reading)
      : trace_{.file = std::move(file), .rank = rank}, reading_(reading) {}

  Trace parse(std::string_view bytes) && {
    for (std::string_view rest = bytes; !rest.empty() || in_header_; in_header_ = false) {
      offset_ = bytes.size() - rest.size();
      node_ = {};
      try {
        const std::string_view message = take_message(rest);
        in_header_ ? chakra::check_metadata(message) : add_node(message);
      } catch (const protozero::exception&) {
        fail(fmt::format("the message at byte {} is corrupt, or the file is no Chakra trace",
                         offset_));
      } catch (const BadInput& problem) {
        fail(problem.what());
      }
    }
    link_dependencies();
    return std::move(trace_);
  }

 private:
  std::string_view take_message(std::string_view& rest) {
    const char* start = rest.data();
    const char* end = start + rest.size();
    std::uint64_t length = 0;
    try {
      length = protozero::decode_varint(&start, end);
    } catch (const protozero::end_of_buffer_exception&) {
      throw BadInput(fmt::format("the file is truncated at byte {}", offset_ + rest.size()));
    }
    rest = {start, end};
    if (length > rest.size()) {
      identify(rest);
      throw BadInput(
          fmt::format("the message at byte {} has {} bytes, but only {} follow: the file is "
                      "truncated or corrupt",
                      offset_, length, rest.size()));
    }
    return std::exchange(rest, rest.substr(length)).substr(0, length);
  }

  /// Takes what is left of a truncated node's id and name, for the message.
  void identify(std::string_view part) {
    try {
      node_.read(in_header_ ? "" : part);
    } catch (const protozero::exception&) {
      return;
    }
  }

  [[noreturn]] void fail(std::string_view problem) const {
    std::string place = "the metadata";
    if (node_.id || !node_.name.empty() || node_.type != kUntyped) {
      place = fmt::format("node {}{}{}", node_.id.value_or(0), node_.name.empty() ? "" : " ",
                          node_.name.empty() ? "" : shown(node_.name));
    } else if (!trace_.nodes.empty()) {
      place = fmt::format("after node {}", trace_.nodes.back().id);
    } else if (!in_header_) {
      place = "the first node";
    }
    throw BadInput(fmt::format("{}: {}: {}", trace_.file, place, problem));
  }

  static void spend(std::uint64_t& room, std::uint64_t amount, std::uint64_t limit,
                    std::string_view what) {
    if (room < amount) {
      throw BadInput(fmt::format("too many {}; allowed: {} in all files", what, limit));
    }
    room -= amount;
  }

  void add_node(std::string_view message) {
    node_.read(message);
    const std::size_t edges = node_.data_dependencies.size() + node_.control_dependencies.size();
    spend(reading_.dependencies, edges, workload::kMaxTraceDependencies, "dependencies");
    spend(reading_.nodes, 1, workload::kMaxTraceNodes, "nodes");
    // Early converters leave the type out of a node that only labels others.
    if (node_.type > kDataOperation || (node_.type == kUntyped && node_.name.empty())) {
      throw BadInput(fmt::format("its type is {}; allowed: 1 to {}", node_.type, +kDataOperation));
    }
    check_duration(node_.duration_us);
    TraceNode& node = trace_.nodes.emplace_back(
        TraceNode{.id = node_.id.value_or(0),
                  .duration = kMicrosecond * node_.duration_us,
                  .name = intern(node_.name.empty() ? "" : shown(node_.name)),
                  .dependencies = static_cast<std::uint32_t>(edges)});
    for (const bool control : {false, true}) {
      const auto& ids = control ? node_.control_dependencies : node_.data_dependencies;
      awaited_ids_.insert(awaited_ids_.end(), ids.begin(), ids.end());
      by_control_.resize(awaited_ids_.size(), control);
    }
    classify(node);
    if (!numbers_.try_emplace(node.id, newest()).second) {
      throw BadInput("an earlier node has the same id");
    }
    if (node_.name.find(kGroupsNode) != std::string_view::npos) {
      declare_groups();
    }
    for (const std::string_view attribute : node_.unknown) {
      reading_.omissions.add_unknown(attribute, trace_, newest());
    }
  }

  static void check_duration(std::uint64_t micros) {
    if (const std::uint64_t most = workload::kMaxTraceTime / kMicrosecond; micros > most) {
      throw BadInput(fmt::format("its duration is {} us; allowed: at most {}", micros, most));
    }
  }

  [[nodiscard]] std::uint32_t newest() const {
    return static_cast<std::uint32_t>(trace_.nodes.size() - 1);
  }

  void omit(Omitted kind) { reading_.omissions.add(kind, trace_, newest()); }

  void classify(TraceNode& node) {
    const bool on_host = node_.number("is_cpu_op").value_or(0) != 0 || node_.type <= kMetadata ||
                         node_.type >= kStorage;
    const bool is_call = node_.type >= kSend && node_.type <= kCollective;
    if (is_call && !on_host) {
      add_call(node);
      return;
    }
    if (is_call || amount("comm_size") > 0) {
      omit(Omitted::kCallAsWork);
    }
    if (on_host) {
      add_host_work(node);
    } else {
      add_compute(node);
    }
  }

  /// 0 if the node lacks the attribute.
  [[nodiscard]] std::uint64_t amount(std::string_view key) const {
    return node_.number(key) ? node_.required(key, std::numeric_limits<std::int64_t>::max()) : 0;
  }

  void add_host_work(TraceNode& node) {
    node.kind = TraceNode::Kind::kHost;
    if (node_.duration_us == 0 &&
        (node_.type >= kStorage || amount("num_ops") > 0 || amount("tensor_size") > 0)) {
      omit(Omitted::kFreeOnHost);
    }
    join_stream(node, "tid", "host");
  }

  void add_compute(TraceNode& node) {
    if (node_.duration_us == 0 && (node_.number("num_ops") || node_.number("tensor_size"))) {
      node.duration =
          reading_.gpu.roofline(workload::Flops(amount("num_ops")), Bytes(amount("tensor_size")));
      check_duration(node.duration / kMicrosecond);
      ++trace_.rooflines;
    } else if (node_.duration_us == 0) {
      omit(Omitted::kFreeOnGpu);
    }
    join_stream(node, "stream", "compute");
  }

  /// The one that `key` names. Without a name, a node that takes time joins the `shared` one.
  void join_stream(TraceNode& node, std::string_view key, std::string_view shared) {
    const std::string label = node_.label(key);
    if (!label.empty() || (!shared.empty() && node.duration > Picoseconds(0))) {
      const std::string name = label.empty() ? std::string(shared) : std::string(key) + label;
      node.stream = streams_.try_emplace(name, trace_.streams + 1).first->second;
      trace_.streams = static_cast<std::uint32_t>(streams_.size());
    }
  }

  void add_call(TraceNode& node) {
    Call call{.operation = node_.type == kSend ? Operation::kSend : Operation::kReceive,
              .group = group_named(node_.label("pg_name"))};
    if (node_.type == kCollective) {
      call.operation = kCollectives.at(node_.required("comm_type", kCollectives.size() - 1));
      read_dimensions(call);
    } else {
      call.tag = node_.number("comm_tag").value_or(0);
    }
    if (call.operation != Operation::kBarrier) {
      call.size = Bytes(node_.required("comm_size", workload::kMaxOperationSize.value()));
    }
    // PyTorch's converter records how long a send took, but not where it went.
    const std::string_view key = peer_key(call.operation);
    const bool needs_peer = node_.type != kCollective && node_.duration_us == 0;
    if (!key.empty() && (needs_peer || node_.number(key))) {
      call.peer = static_cast<std::uint32_t>(node_.required(key, kLargestPeer));
    }
    const bool blind = node_.type != kCollective && !call.peer;
    if (blind) {
      omit(Omitted::kBlindCall);
    }
    node.kind = blind ? TraceNode::Kind::kBlindCall : TraceNode::Kind::kCall;
    // The links make the others take turns.
    join_stream(node, "stream", blind ? name(call.operation) : "");
    node.call = static_cast<std::uint32_t>(trace_.calls.size());
    trace_.calls.push_back(call);
  }

  /// A process group comes before them, as in ASTRA-sim.
  void read_dimensions(Call& call) {
    for (const bool involved : node_.truths("involved_dim", call.dimensions.left_out.size())) {
      call.dimensions.left_out[call.dimensions.listed++] = !involved;
    }
    if (call.group != 0 && std::exchange(call.dimensions, {}).left_out.any()) {
      omit(Omitted::kDimensionsOfGroup);
    }
  }

  void declare_groups() {
    for (DeclaredGroup& group : parse_groups(node_.input_values())) {
      if (group.world > trace_.world) {
        trace_.world = group.world;
        trace_.world_node = newest();
      }
      trace_.groups[group_named(group.name)] = {std::move(group.ranks), newest()};
    }
  }

  /// A name that is cut short for messages gets a hash, so that it still tells groups apart.
  std::uint32_t group_named(const std::string& name) {
    const std::string quoted = name.empty() || name == kDefaultGroup ? "" : shown(name);
    return intern(quoted.ends_with("...'")
                      ? fmt::format("{} ({:x})", quoted, std::hash<std::string>()(name))
                      : quoted);
  }

  std::uint32_t intern(const std::string& name) {
    const auto [entry, is_new] =
        names_.try_emplace(name, static_cast<std::uint32_t>(trace_.names.size()));
    if (is_new) {
      trace_.names.push_back(name);
    }
    return entry->second;
  }

  void link_dependencies() {
    std::vector<bool> droppable;
    for (std::uint32_t node = 0, edge = 0; node < trace_.nodes.size(); ++node) {
      TraceNode& own = trace_.nodes[node];
      own.first_dependency = static_cast<std::uint32_t>(trace_.dependencies.size());
      for (const std::uint32_t end = edge + own.dependencies; edge < end; ++edge) {
        if (const auto awaited = numbers_.find(awaited_ids_[edge]); awaited != numbers_.end()) {
          trace_.dependencies.push_back(awaited->second);
          droppable.push_back(by_control_[edge]);
        } else if (by_control_[edge]) {
          --own.dependencies;
          reading_.omissions.add(Omitted::kEdgeToAbsentNode, trace_, node);
        } else {
          throw BadInput(fmt::format("{}: it depends on node {}, which is not in the file",
                                     trace_.origin(node), awaited_ids_[edge]));
        }
      }
    }
    for (const std::uint32_t node : break_cycles(trace_, droppable)) {
      reading_.omissions.add(Omitted::kEdgeInCycle, trace_, node);
    }
  }

  Trace trace_;
  TraceReading& reading_;
  bool in_header_ = true;
  std::size_t offset_ = 0;  ///< Of the message that is being read.
  chakra::Message node_;
  std::vector<std::uint64_t> awaited_ids_;
  std::vector<bool> by_control_;                                     ///< For each of those.
  boost::unordered_flat_map<std::uint64_t, std::uint32_t> numbers_;  ///< Of the nodes, by id.
  boost::unordered_flat_map<std::string, std::uint32_t> names_{{"", 0}};
  boost::unordered_flat_map<std::string, std::uint32_t> streams_;
};

}  // namespace

Trace parse_chakra(std::string file, std::uint32_t rank, std::string_view bytes,
                   TraceReading& reading) {
  if (bytes.starts_with("{\"") || bytes.starts_with("{\n  ") || bytes.starts_with("{\r\n")) {
    throw BadInput(
        fmt::format("{}: the file is JSON; allowed: protobuf, as Chakra's converter writes", file));
  }
  return Parser(std::move(file), rank, reading).parse(bytes);
}

}  // namespace weft::formats
