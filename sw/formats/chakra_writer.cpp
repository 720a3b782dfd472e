#include "sw/formats/chakra_writer.hpp"

#include <algorithm>
#include <protozero/pbf_writer.hpp>

#include "sw/formats/chakra_message.hpp"

namespace weft::formats {
namespace {

using protozero::pbf_writer;

template <typename Write>
void append_message(std::string& file, Write write) {
  std::string message;
  pbf_writer fields(message);
  write(fields);
  protozero::add_varint_to_buffer(&file, message.size());
  file += message;
}

std::string unquoted(const std::string& name) { return name.substr(1, name.size() - 2); }

void write_call(const workload::Trace& trace, const workload::Call& call, pbf_writer& node) {
  const auto add = [&](const char* name, chakra::AttributeField type, std::uint64_t number) {
    pbf_writer attribute(node, chakra::kAttribute);
    attribute.add_string(chakra::kAttributeName, name);
    attribute.add_uint64(type, number);
  };
  const bool sends = call.operation == workload::Operation::kSend;
  node.add_enum(chakra::kType, !call.is_message() ? chakra::kCollective
                               : sends            ? chakra::kSend
                                                  : chakra::kReceive);
  add("comm_size", chakra::kInt64, call.size.value());
  if (call.is_message()) {
    add("comm_src", chakra::kInt32, sends ? trace.rank : call.peer.value_or(0));
    add("comm_dst", chakra::kInt32, sends ? call.peer.value_or(0) : trace.rank);
    add("comm_tag", chakra::kInt32, call.tag);
    return;
  }
  add("comm_type", chakra::kInt64,
      std::ranges::find(chakra::kCollectives, call.operation) - chakra::kCollectives.begin());
  pbf_writer group(node, chakra::kAttribute);
  group.add_string(chakra::kAttributeName, "pg_name");
  group.add_string(chakra::kString, unquoted(trace.names[call.group]));
}

}  // namespace

std::string write_chakra(const workload::Trace& trace) {
  std::string file;
  append_message(file, [](pbf_writer& metadata) { metadata.add_string(1, "0.0.4"); });
  for (std::uint32_t number = 0; number < trace.nodes.size(); ++number) {
    append_message(file, [&](pbf_writer& fields) {
      const workload::TraceNode& node = trace.nodes[number];
      const std::span after = trace.dependencies_of(number);
      fields.add_uint64(chakra::kId, number);
      fields.add_string(chakra::kName, unquoted(trace.names[node.name]));
      fields.add_packed_uint64(chakra::kDataDependencies, after.begin(), after.end());
      if (node.kind == workload::TraceNode::Kind::kCall) {
        write_call(trace, trace.call_of(number), fields);
      } else {
        fields.add_enum(chakra::kType, chakra::kCompute);
        fields.add_uint64(chakra::kDuration, node.duration / Picoseconds(1'000'000));
      }
    });
  }
  return file;
}

}  // namespace weft::formats
