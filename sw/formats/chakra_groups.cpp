#include "sw/formats/chakra_groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "model/core/errors.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

namespace js = boost::json;

constexpr std::size_t kLongestList = 16U << 20U;
constexpr std::int64_t kLargestRank = 1U << 24U;

std::uint32_t rank_number(std::string_view what, const js::value& value) {
  const std::int64_t* number = value.if_int64();
  if (number == nullptr || *number < 0 || *number > kLargestRank) {
    refuse(what, js::serialize(value), fmt::format("0 to {}", kLargestRank));
  }
  return static_cast<std::uint32_t>(*number);
}

DeclaredGroup group_of(const js::value& entry) {
  const js::object* object = entry.if_object();
  const js::value* name = object != nullptr ? object->if_contains("pg_name") : nullptr;
  const js::value* ranks = name != nullptr ? object->if_contains("ranks") : nullptr;
  if (ranks == nullptr || !ranks->is_array()) {
    refuse("a process group", js::serialize(entry), "an object with pg_name and a list of ranks");
  }
  DeclaredGroup group{name->is_string() ? std::string(name->get_string()) : js::serialize(*name)};
  for (const js::value& rank : ranks->get_array()) {
    group.ranks.push_back(rank_number("a rank of a process group", rank));
  }
  std::ranges::sort(group.ranks);
  if (const auto twice = std::ranges::adjacent_find(group.ranks); twice != group.ranks.end()) {
    throw BadInput(fmt::format("process group {} lists rank {} twice", shown(group.name), *twice));
  }
  if (!group.ranks.empty()) {
    group.world = group.ranks.back() + 1;
  } else if (const js::value* size = object->if_contains("group_size")) {
    group.world = rank_number("group_size", *size);
  }
  return group;
}

}  // namespace

std::vector<DeclaredGroup> parse_groups(std::string_view values) {
  // The first versions of PyTorch that wrote the list gave the groups no names to be found by.
  const std::size_t first = values.find('{');
  if (first == std::string_view::npos || values.find("pg_name") == std::string_view::npos) {
    return {};
  }
  if (values.size() > kLongestList) {
    throw BadInput(fmt::format("its list of process groups has {} bytes; allowed: at most {}",
                               values.size(), kLongestList));
  }
  std::string list = fmt::format("[{}]", values.substr(first, values.rfind('}') + 1 - first));
  if (list.starts_with("[{\\")) {  // It is quoted as a JSON string.
    std::erase(list, '\\');
  }
  boost::system::error_code error;
  const js::value parsed = js::parse(list, error);
  if (error) {
    refuse("its list of process groups", values, "JSON");
  }
  std::vector<DeclaredGroup> groups;
  std::ranges::transform(parsed.as_array(), std::back_inserter(groups), group_of);
  return groups;
}

}  // namespace weft::formats
