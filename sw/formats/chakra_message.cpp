#include "sw/formats/chakra_message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <protozero/pbf_reader.hpp>

#include "model/core/errors.hpp"
#include "model/workload/trace.hpp"

namespace weft::formats::chakra {
namespace {

using protozero::pbf_reader;
using protozero::pbf_wire_type;

/// These describe where a node came from, and ask nothing of a replay.
constexpr std::array<std::string_view, 7> kDescriptive{"rf_id",  "fw_parent", "seq_id", "scope",
                                                       "fw_tid", "op_schema", "op_type"};

/// protozero leaves it to its caller to check a field's wire type.
pbf_reader& as(pbf_wire_type type, pbf_reader& field) {
  if (field.wire_type() != type) {
    throw protozero::unknown_pbf_wire_type_exception();
  }
  return field;
}

std::uint64_t varint(pbf_reader& field) { return as(pbf_wire_type::varint, field).get_uint64(); }

std::string_view text(pbf_reader& field) {
  const protozero::data_view view = as(pbf_wire_type::length_delimited, field).get_view();
  return {view.data(), view.size()};
}

pbf_reader fields_of(std::string_view message) { return {message.data(), message.size()}; }

/// A repeated field may be packed or not. It stops at one value more than `most`.
void append_varints(pbf_reader& field, std::vector<std::uint64_t>& values, std::size_t most) {
  const auto add = [&](std::uint64_t value) {
    if (values.size() <= most) {
      values.push_back(value);
    }
  };
  if (field.wire_type() != pbf_wire_type::length_delimited) {
    add(varint(field));
    return;
  }
  for (const std::uint64_t value : field.get_packed_uint64()) {
    add(value);
  }
}

std::optional<std::int64_t> whole(double real) {
  return std::trunc(real) == real && std::abs(real) < 0x1p63
             ? std::optional(static_cast<std::int64_t>(real))
             : std::nullopt;
}

std::optional<std::int64_t> integer(pbf_reader& field) {
  switch (field.tag()) {
    case kDouble:
      return whole(as(pbf_wire_type::fixed64, field).get_double());
    case kFloat:
      return whole(as(pbf_wire_type::fixed32, field).get_float());
    case kInt32:
      return static_cast<std::int32_t>(varint(field));
    case kInt64:
    case kUint32:
    case kUint64:
    case kBool:
      return static_cast<std::int64_t>(varint(field));
    case kSint32:
    case kSint64:
      return protozero::decode_zigzag64(varint(field));
    case kFixed32:
      return as(pbf_wire_type::fixed32, field).get_fixed32();
    case kSfixed32:
      return as(pbf_wire_type::fixed32, field).get_sfixed32();
    case kFixed64:
    case kSfixed64:
      return as(pbf_wire_type::fixed64, field).get_sfixed64();
    default:
      field.skip();
      return std::nullopt;
  }
}

Attribute parse_attribute(std::string_view message) {
  Attribute attribute;
  for (pbf_reader field = fields_of(message); field.next();) {
    switch (field.tag()) {
      case kAttributeName:
        attribute.name = text(field);
        break;
      case kDocumentation:
        field.skip();
        break;
      case kString:
        attribute.string = text(field);
        attribute.number.reset();
        break;
      case kInt32List:
      case kInt64List:
      case kUint32List:
      case kUint64List:
      case kBoolList:
        attribute.list = text(field);
        attribute.number.reset();
        break;
      default:
        attribute.number = integer(field);
    }
  }
  return attribute;
}

}  // namespace

void Message::read(std::string_view bytes) {
  for (pbf_reader field = fields_of(bytes); field.next();) {
    switch (field.tag()) {
      case kId:
        id = varint(field);
        break;
      case kName:
        name = text(field);
        break;
      case kType:
        type = varint(field);
        break;
      case kControlDependencies:
        append_varints(field, control_dependencies, workload::kMaxTraceDependencies);
        break;
      case kDataDependencies:
        append_varints(field, data_dependencies, workload::kMaxTraceDependencies);
        break;
      case kDuration:
        duration_us = varint(field);
        break;
      case kInputs:
        inputs_ = text(field);
        break;
      case kAttribute:
        add(parse_attribute(text(field)));
        break;
      default:
        field.skip();
    }
  }
}

void Message::add(const Attribute& attribute) {
  if (const auto* kept = std::ranges::find(kKept, attribute.name); kept != kKept.end()) {
    attributes_.at(kept - kKept.begin()) = attribute;
  } else if (attribute.number != 0 && std::ranges::count(kDescriptive, attribute.name) == 0) {
    unknown.push_back(attribute.name);
  }
}

const std::optional<Attribute>& Message::find(std::string_view key) const {
  return attributes_.at(std::ranges::find(kKept, key) - kKept.begin());
}

std::optional<std::int64_t> Message::number(std::string_view key) const {
  const std::optional<Attribute>& attribute = find(key);
  if (attribute && !attribute->number) {
    throw BadInput(fmt::format("its {} is not an integer", key));
  }
  return attribute ? attribute->number : std::nullopt;
}

std::int64_t Message::required(std::string_view key, std::int64_t most) const {
  const std::optional<std::int64_t> value = number(key);
  if (!value || *value < 0 || *value > most) {
    throw BadInput(fmt::format("its {} is {}; allowed: 0 to {}", key,
                               value ? std::to_string(*value) : "missing", most));
  }
  return *value;
}

std::string Message::label(std::string_view key) const {
  const std::optional<Attribute>& attribute = find(key);
  if (!attribute) {
    return "";
  }
  return attribute->number ? std::to_string(*attribute->number) : std::string(attribute->string);
}

std::vector<bool> Message::truths(std::string_view key, std::size_t most) const {
  const std::optional<Attribute>& attribute = find(key);
  if (!attribute) {
    return {};
  }
  std::vector<std::uint64_t> values;
  for (pbf_reader field = fields_of(attribute->list.value_or("")); field.next(1);) {
    append_varints(field, values, most);
  }
  if (!attribute->list || values.size() > most ||
      std::ranges::any_of(values, [](std::uint64_t value) { return value > 1; })) {
    throw BadInput(fmt::format("its {} is not a list of up to {} truth values", key, most));
  }
  return {values.begin(), values.end()};
}

std::string_view Message::input_values() const {
  std::string_view values;
  for (pbf_reader field = fields_of(inputs_); field.next(1);) {
    values = text(field);
  }
  return values;
}

void check_metadata(std::string_view bytes) {
  constexpr std::uint32_t kLastField = 2;
  for (pbf_reader field = fields_of(bytes); field.next();) {
    if (field.tag() <= kLastField) {
      text(field);
    } else {
      field.skip();
    }
  }
}

}  // namespace weft::formats::chakra
