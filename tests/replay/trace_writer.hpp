// Writes Chakra traces for the tests.
#pragma once

#include <cstdint>
#include <protozero/pbf_writer.hpp>
#include <string>
#include <variant>
#include <vector>

namespace weft::test {

enum NodeType : std::uint8_t {
  kMetadata = 1,
  kLoad,
  kStore,
  kCompute,
  kSend,
  kReceive,
  kCollective
};
enum CommType : std::uint8_t {
  kAllReduce,
  kReduce,
  kAllGather,
  kGather,
  kScatter,
  kBroadcast,
  kAllToAll,
  kReduceScatter,
  kBarrier = 9,
};

using Truths = std::vector<bool>;

struct Attribute {
  std::string name;
  std::variant<std::int64_t, std::string, Truths> value;
  std::uint32_t field = 9;  ///< Of a number: the int64. 3 is the double.
};

using Ids = std::vector<std::uint64_t>;

struct Node {
  std::uint64_t id = 0;
  std::uint64_t type = kCompute;
  Ids after;
  std::uint64_t micros = 0;
  std::vector<Attribute> attributes;
  std::string name;
  Ids control;
  std::string inputs;

  [[nodiscard]] Node with(Attribute attribute) const {
    Node node = *this;
    node.attributes.push_back(std::move(attribute));
    return node;
  }
  [[nodiscard]] Node in(const std::string& group) const { return with({"pg_name", group}); }
};

using Nodes = std::vector<Node>;

inline Node compute(std::uint64_t id, std::uint64_t micros, Ids after = {}) {
  return {id, kCompute, std::move(after), micros};
}
inline Node work(std::uint64_t id, std::int64_t operations, std::int64_t bytes) {
  return {id, kCompute, {}, 0, {{"num_ops", operations}, {"tensor_size", bytes}}};
}
inline Node send(std::uint64_t id, std::int64_t to, std::int64_t size, Ids after = {}) {
  return {id, kSend, std::move(after), 0, {{"comm_dst", to}, {"comm_size", size}}};
}
inline Node receive(std::uint64_t id, std::int64_t from, std::int64_t size, Ids after = {}) {
  return {id, kReceive, std::move(after), 0, {{"comm_src", from}, {"comm_size", size}}};
}
inline Node collective(std::uint64_t id, std::int64_t type, std::int64_t size, Ids after = {}) {
  return {id, kCollective, std::move(after), 0, {{"comm_type", type}, {"comm_size", size}}};
}

/// As Python prints a list that holds the JSON text.
inline Node groups(std::uint64_t id, const std::string& objects) {
  return {.id = id,
          .type = kMetadata,
          .name = "## process_group:init ##",
          .inputs = std::string("['[").append(objects).append("]']")};
}

inline void add_attribute(protozero::pbf_writer& node, const Attribute& attribute) {
  protozero::pbf_writer writer(node, 10);
  writer.add_string(1, attribute.name);
  const auto* number = std::get_if<std::int64_t>(&attribute.value);
  const std::uint32_t field = attribute.field;
  if (const auto* truths = std::get_if<Truths>(&attribute.value)) {
    protozero::pbf_writer(writer, 28).add_packed_bool(1, truths->begin(), truths->end());
  } else if (number == nullptr) {
    writer.add_string(29, std::get<std::string>(attribute.value));
  } else if (field == 3) {
    writer.add_double(field, static_cast<double>(*number));
  } else if (field == 15 || field == 17) {
    writer.add_sint64(field, *number);
  } else if (field == 19 || field == 23) {
    writer.add_sfixed32(field, static_cast<std::int32_t>(*number));
  } else if (field == 21 || field == 25) {
    writer.add_sfixed64(field, *number);
  } else {
    writer.add_int64(field, *number);
  }
}

inline std::string encode(const Nodes& nodes) {
  std::string file = std::string("\x07\x0a\x05") + "0.0.4";
  for (const Node& node : nodes) {
    std::string message;
    protozero::pbf_writer writer(message);
    if (node.id != 0) {
      writer.add_uint64(1, node.id);
    }
    writer.add_string(2, node.name);
    writer.add_uint64(3, node.type);
    writer.add_packed_uint64(4, node.control.begin(), node.control.end());
    writer.add_packed_uint64(5, node.after.begin(), node.after.end());
    writer.add_uint64(7, node.micros);
    protozero::pbf_writer(writer, 8).add_string(1, node.inputs);
    for (const Attribute& attribute : node.attributes) {
      add_attribute(writer, attribute);
    }
    protozero::add_varint_to_buffer(&file, message.size());
    file += message;
  }
  return file;
}

/// One rank of eight, as PyTorch's converter writes it. In each layer the host takes 1 us for each
/// of 100 operators and launches a kernel of 2 us after each; all kernels share a stream. Then it
/// takes 5 us to launch an all-reduce of 64 KiB. A last kernel of 50 us awaits those. Beside its
/// launcher, each node has control dependencies that name an absent node and close a cycle.
inline Nodes pytorch_rank(unsigned layers) {
  Nodes nodes{groups(3, R"({"pg_name": "0", "pg_desc": "default_pg", "backend_config": )"
                        R"("cuda:nccl", "ranks": [], "group_size": 8, "group_count": 1})")};
  const auto add = [&](Node node, const std::string& name, bool on_host) {
    node.id = nodes.back().id + 2;
    node.name = name;
    node.control = {node.after.front(), node.id + 1, on_host ? node.id + 2 : node.id};
    node.inputs = "[[17, 18, 0, 4096, 4, 'cuda:0'], [19, 20, 0, 16777216, 4, 'cuda:0'], 1, 1]";
    nodes.push_back(node.with({"rf_id", 7})
                        .with({"seq_id", -1})
                        .with({"op_schema", "aten::mm(Tensor self, Tensor mat2) -> Tensor"})
                        .with({"is_cpu_op", on_host ? 1 : 0, 27}));
    return node.id;
  };
  std::uint64_t host = nodes.back().id;
  Ids sums;
  for (unsigned layer = 0; layer < layers; ++layer) {
    std::uint64_t kernel = 0;
    for (int n = 0; n < 100; ++n) {
      host = add(compute(0, 1, {host}), "aten::mm", true);
      kernel = add(compute(0, 2, {host}).with({"stream", 7}), "ampere_sgemm_128x64_nn", false);
    }
    host = add({0, kCollective, {host}, 5}, "c10d::allreduce_", true);
    sums.push_back(add(collective(0, kAllReduce, 65536, {host, kernel}).in("0"),
                       "ncclDevKernel_AllReduce_Sum_f32_RING_LL", false));
  }
  add(compute(0, 50, sums).with({"stream", 7}), "multi_tensor_apply_kernel", false);
  return nodes;
}

}  // namespace weft::test
