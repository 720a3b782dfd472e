// Declares a setting at its member. Its flag, help, scenario key, JSON and checks follow from that:
//
//   Bytes size = declare(&size, "network.size", Bytes(64), {Bytes(1), Bytes(99)}, "Of a packet.");
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "model/core/limits.hpp"
#include "model/core/tracked.hpp"

namespace weft {

/// Reaches the values that a member holds: one, perhaps none, or a list.
template <typename Scalar>
struct Values {
  Range<Scalar> range;
  std::vector<Scalar> (*get)(const void* member);
  void (*set)(void* member, const std::vector<Scalar>& values);
};

struct Declared {
  std::string_view name;  ///< A star stands for the name of a family's member.
  std::string_view meaning;
  std::string_view default_note;  ///< Where the default is no one value.
  std::uintptr_t offset;
  std::size_t size;
  std::variant<Values<bool>, Values<std::uint32_t>, Values<double>, Values<Bytes>,
               Values<Picoseconds>, Values<BitsPerSecond>, Values<Hertz>>
      values;
  std::span<const std::string_view> names;  ///< Of an enumeration, whose values count them.
  bool is_list;
  /// Null unless the member is `Tracked`.
  std::function<bool()> (*watch)(void* member);
};

namespace declaring {

/// Is set while `declared` makes its object.
inline thread_local std::vector<Declared>* found = nullptr;

template <typename Member>
struct Holder {
  static constexpr bool kIsChoice = std::is_enum_v<Member>;
  using Scalar = std::conditional_t<kIsChoice, std::uint32_t, Member>;
  using Scalars = std::vector<Scalar>;
  static constexpr bool kIsList = false;
  static Scalars get(const Member& member) { return {static_cast<Scalar>(member)}; }
  static void set(Member& member, const Scalars& values) {
    member = static_cast<Member>(values.front());
  }
};

template <typename Value>
struct Holder<std::optional<Value>> : Holder<Value> {
  using Scalars = typename Holder<Value>::Scalars;
  static Scalars get(const std::optional<Value>& member) {
    return member ? Holder<Value>::get(*member) : Scalars();
  }
  static void set(std::optional<Value>& member, const Scalars& values) {
    Holder<Value>::set(member.emplace(), values);
  }
};

template <typename Value>
struct Holder<std::vector<Value>> : Holder<Value> {
  using Scalars = typename Holder<Value>::Scalars;
  static constexpr bool kIsList = true;
  static Scalars get(const std::vector<Value>& member) {
    Scalars values;
    for (const Value value : member) {
      values.push_back(Holder<Value>::get(value).front());
    }
    return values;
  }
  static void set(std::vector<Value>& member, const Scalars& values) {
    member.clear();
    for (const auto value : values) {
      member.push_back(static_cast<Value>(value));
    }
  }
};

template <typename Value>
struct Holder<Tracked<Value>> : Holder<Value> {
  using Scalars = typename Holder<Value>::Scalars;
  static Scalars get(const Tracked<Value>& member) { return Holder<Value>::get(member.peek()); }
  static void set(Tracked<Value>& member, const Scalars& values) {
    Holder<Value>::set(member.edit(), values);
  }
  static std::function<bool()> watch(void* member) {
    auto& tracked = *static_cast<Tracked<Value>*>(member);
    return tracked.watch(&tracked.peek(), sizeof(Value));
  }
};

template <typename Member>
using Scalar = typename Holder<Member>::Scalar;

/// An enumeration's names, or a range.
template <typename Member>
using Allowed = std::conditional_t<Holder<Member>::kIsChoice, std::span<const std::string_view>,
                                   Range<Scalar<Member>>>;

}  // namespace declaring

/// Returns `initial`. The texts are kept.
template <typename Member>
Member declare(Member* member, std::string_view name, std::type_identity_t<Member> initial,
               declaring::Allowed<Member> allowed, std::string_view meaning,
               std::string_view default_note = {}) {
  using Holder = declaring::Holder<Member>;
  if (declaring::found != nullptr) {
    Values<declaring::Scalar<Member>> values{
        .get = [](const void* at) { return Holder::get(*static_cast<const Member*>(at)); },
        .set = [](void* at, const auto& given) { Holder::set(*static_cast<Member*>(at), given); }};
    Declared found{name, meaning, default_note, reinterpret_cast<std::uintptr_t>(member),
                   sizeof(Member)};
    if constexpr (Holder::kIsChoice) {
      found.names = allowed;
      values.range = {0, static_cast<std::uint32_t>(allowed.size()) - 1};
    } else {
      values.range = allowed;
    }
    if constexpr (requires { &Holder::watch; }) {
      found.watch = &Holder::watch;
    }
    found.values = values;
    found.is_list = Holder::kIsList;
    declaring::found->push_back(found);
  }
  return initial;
}

inline constexpr Range kTruth{false, true};
inline constexpr Range kShareRange{0.0, 1.0};

/// The settings of this struct and of those in it, in the order of their members.
template <typename Settings>
const std::vector<Declared>& declared() {
  static const std::vector<Declared> all = [] {
    std::vector<Declared> found;
    declaring::found = &found;
    const Settings settings{};
    declaring::found = nullptr;
    for (Declared& each : found) {
      each.offset -= reinterpret_cast<std::uintptr_t>(&settings);
    }
    std::erase_if(found, [](const Declared& each) { return each.offset >= sizeof(Settings); });
    return found;
  }();
  return all;
}

void check_declared(std::span<const Declared> all, const void* settings, std::string_view member);

/// Throws `BadInput`, naming the first setting that is out of its range.
template <typename Settings>
void check_declared(const Settings& settings, std::string_view member = "") {
  check_declared(declared<Settings>(), &settings, member);
}

}  // namespace weft
