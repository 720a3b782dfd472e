// The protobuf messages of a Chakra trace. The field numbers are those of MLCommons' et_def.proto.
//
// What reads bytes throws `protozero::exception` if they are corrupt.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/workload/trace.hpp"

namespace weft::formats::chakra {

enum NodeType : std::uint8_t {
  kUntyped = 0,
  kMetadata = 1,
  kCompute = 4,
  kSend = 5,
  kReceive = 6,
  kCollective = 7,
  kStorage = 8,
  kDataOperation = 9,
};

enum NodeField : std::uint8_t {
  kId = 1,
  kName = 2,
  kType = 3,
  kControlDependencies = 4,
  kDataDependencies = 5,
  kDuration = 7,
  kInputs = 8,
  kAttribute = 10,
};

enum AttributeField : std::uint8_t {
  kAttributeName = 1,
  kDocumentation = 2,
  kDouble = 3,
  kFloat = 5,
  kInt32 = 7,
  kInt32List = 8,
  kInt64 = 9,
  kInt64List = 10,
  kUint32 = 11,
  kUint32List = 12,
  kUint64 = 13,
  kUint64List = 14,
  kSint32 = 15,
  kSint64 = 17,
  kFixed32 = 19,
  kFixed64 = 21,
  kSfixed32 = 23,
  kSfixed64 = 25,
  kBool = 27,
  kBoolList = 28,
  kString = 29,
};

/// By `comm_type`. 8 is a reduce-scatter in blocks.
inline constexpr std::array kCollectives{
    workload::Operation::kAllReduce,     workload::Operation::kReduce,
    workload::Operation::kAllGather,     workload::Operation::kGather,
    workload::Operation::kScatter,       workload::Operation::kBroadcast,
    workload::Operation::kAllToAll,      workload::Operation::kReduceScatter,
    workload::Operation::kReduceScatter, workload::Operation::kBarrier};

struct Attribute {
  std::string_view name;
  std::optional<std::int64_t> number = 0;  ///< A writer may leave out a zero.
  std::string_view string;
  std::optional<std::string_view> list;  ///< Of truth values or integers, not yet decoded.
};

/// A node as it stands in the file. It points into the file's bytes.
class Message {
 public:
  /// After an exception it holds the fields that came before the fault.
  void read(std::string_view bytes);

  // These take a name of `kKept`, and throw `BadInput` if its value is of another type or range.
  [[nodiscard]] std::optional<std::int64_t> number(std::string_view key) const;
  [[nodiscard]] std::int64_t required(std::string_view key, std::int64_t most) const;
  /// Of an attribute that may be a number or a string. Empty without it.
  [[nodiscard]] std::string label(std::string_view key) const;
  [[nodiscard]] std::vector<bool> truths(std::string_view key, std::size_t most) const;

  [[nodiscard]] std::string_view input_values() const;

  std::optional<std::uint64_t> id;  ///< A writer leaves out 0.
  std::string_view name;
  std::uint64_t type = kUntyped;
  std::uint64_t duration_us = 0;
  std::vector<std::uint64_t> data_dependencies;
  std::vector<std::uint64_t> control_dependencies;
  /// The attributes that we do not know, unless their value is 0.
  std::vector<std::string_view> unknown;

 private:
  static constexpr std::array<std::string_view, 12> kKept{
      "comm_type", "comm_size", "comm_src", "comm_dst", "comm_tag",    "is_cpu_op",
      "pg_name",   "stream",    "tid",      "num_ops",  "tensor_size", "involved_dim"};

  void add(const Attribute& attribute);
  [[nodiscard]] const std::optional<Attribute>& find(std::string_view key) const;

  std::string_view inputs_;
  std::array<std::optional<Attribute>, kKept.size()> attributes_;
};

/// Of the file's first message, which says nothing that a replay needs.
void check_metadata(std::string_view bytes);

}  // namespace weft::formats::chakra
