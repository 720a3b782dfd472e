// The kinds of value that a setting can have, and how each is tied to a field of the scenario.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/core/limits.hpp"
#include "sw/cli/settings.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/quantity.hpp"

namespace weft::cli {

/// For each `Tracked` on the way to a field: what starts to watch a place in it.
using Trail = std::vector<std::function<WasRead(const void* place, std::size_t size)>>;

/// A place has been read if that holds for each `Tracked` that it lies in.
inline WasRead watch_along(const Trail& trail, const void* place, std::size_t size) {
  std::vector<WasRead> all;
  all.reserve(trail.size());
  for (const auto& start : trail) {
    all.push_back(start(place, size));
  }
  return [all] { return std::ranges::all_of(all, [](const WasRead& one) { return one(); }); };
}

template <typename Value>
struct Field {
  std::function<Value&(Scenario&, Trail&)> reach;

  Value& operator()(Scenario& scenario) const {
    Trail unused;
    return reach(scenario, unused);
  }

  [[nodiscard]] std::function<WasRead(Scenario&)> watch() const {
    return [reach = reach](Scenario& scenario) {
      Trail trail;
      const Value& place = reach(scenario, trail);
      return watch_along(trail, &place, sizeof(Value));
    };
  }
};

template <typename Value>
Value& entered(Value& value, Trail& /*trail*/) {
  return value;
}
template <typename Value>
Value& entered(Tracked<Value>& tracked, Trail& trail) {
  trail.emplace_back(std::bind_front(&Tracked<Value>::watch, &tracked));
  return tracked.edit();
}

/// The member at the end of this path.
template <typename Whole, typename Member, typename... Rest>
auto& followed(Whole& whole, Trail& trail, Member member, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return entered(whole.*member, trail);
  } else {
    return followed(entered(whole.*member, trail), trail, rest...);
  }
}

template <typename First, typename... Rest>
auto field(First Scenario::*first, Rest... rest) {
  using Value = std::remove_reference_t<decltype(followed(std::declval<Scenario&>(),
                                                          std::declval<Trail&>(), first, rest...))>;
  return Field<Value>{[=](Scenario& scenario, Trail& trail) -> Value& {
    return followed(scenario, trail, first, rest...);
  }};
}

/// `parse` reads back what `show` gives.
template <typename Value>
struct Kind {
  std::string allowed;
  std::function<Value(std::string_view what, std::string_view text)> parse;
  /// Nothing for an empty list.
  std::function<std::optional<report::Value>(const Value&)> show;
  Syntax syntax;
};

/// The field is a `Value`, or an optional one.
template <typename Stored, typename Value>
Binding stored(const Field<Stored>& field, const Kind<Value>& kind) {
  return {kind.allowed,
          [=](Scenario& scenario, std::string_view what, std::string_view text) {
            field(scenario) = kind.parse(what, text);
          },
          [=](Scenario scenario) {
            const std::optional<Value> value = field(scenario);
            return value ? kind.show(*value) : std::nullopt;
          },
          kind.syntax, field.watch()};
}

template <typename Member>
auto members_of(const Field<std::map<std::string, Member>>& family) {
  return [=](Scenario scenario) {
    std::vector<std::string> names;
    for (const auto& member : family(scenario)) {
      names.push_back(member.first);
    }
    return names;
  };
}

/// For a family such as job.*.compute: the field at the end of `path`, in each member of the map.
/// A member comes to be when one of its settings is given.
template <typename Member, typename Value, typename... Path>
Binding each(const Field<std::map<std::string, Member>>& family, const Kind<Value>& kind,
             Path... path) {
  const auto of_member = [=](const std::string& name) {
    using Stored = std::remove_reference_t<decltype(followed(std::declval<Member&>(),
                                                             std::declval<Trail&>(), path...))>;
    const Field<Stored> place{[=](Scenario& scenario, Trail& trail) -> Stored& {
      return followed(family(scenario)[name], trail, path...);
    }};
    return stored(place, kind);
  };
  return {.allowed = kind.allowed,
          .syntax = kind.syntax,
          .members = members_of(family),
          .of_member = of_member};
}

template <typename Count>
Kind<Count> count(Range<Count> range) {
  return {fmt::format("{} to {}", range.min, range.max),
          [=](std::string_view what, std::string_view text) {
            return static_cast<Count>(formats::parse_count(what, text, range.min, range.max));
          },
          [](Count value) { return std::uint64_t{value}; }};
}

inline Kind<double> real(Range<double> range) {
  return {fmt::format("{} to {}", range.min, range.max),
          [=](std::string_view what, std::string_view text) {
            return formats::parse_real(what, text, range.min, range.max);
          },
          [](double value) { return value; }};
}

inline Kind<bool> truth() {
  constexpr std::array<std::string_view, 8> kWords{"false", "true", "no", "yes",
                                                   "off",   "on",   "0",  "1"};
  return {"true, false",
          [=](std::string_view what, std::string_view text) {
            const auto* word = std::ranges::find(kWords, formats::folded(text));
            if (word == kWords.end() || text.starts_with('-')) {
              formats::refuse(what, text, "true, false");
            }
            return (word - kWords.begin()) % 2 == 1;
          },
          [](bool value) { return value; }};
}

inline Kind<std::string> words(const std::string& allowed) {
  return {allowed,
          [=](std::string_view what, std::string_view text) {
            if (text.empty()) {
              formats::refuse(what, text, allowed);
            }
            return std::string(text);
          },
          [](const std::string& text) { return text; }};
}

/// The name of a file or a folder, or else one of `names`. In a scenario it starts at its folder.
inline Kind<std::string> file_name(const std::string& allowed,
                                   std::vector<std::string_view> names = {}) {
  Kind<std::string> kind = words(allowed);
  kind.syntax = {.path = true, .words = std::move(names)};
  return kind;
}

/// The name of a file that the run writes.
inline Kind<std::string> output_name() {
  Kind<std::string> kind = file_name("a file's name");
  kind.syntax.output = true;
  return kind;
}

template <typename Quantity>
Kind<Quantity> quantity(Range<Quantity> range) {
  return {formats::format_range(range),
          [=](std::string_view what, std::string_view text) {
            return formats::parse_quantity(what, text, range);
          },
          [](Quantity value) { return formats::format_quantity(value); }};
}

/// One value or more, with commas between.
template <typename Value>
Kind<std::vector<Value>> list_of(const Kind<Value>& item) {
  return {"a list of " + item.allowed,
          [=](std::string_view what, std::string_view text) {
            std::vector<Value> values;
            for (std::size_t start = 0; start <= text.size();) {
              const std::size_t end = std::min(text.find(',', start), text.size());
              values.push_back(item.parse(what, formats::trimmed(text.substr(start, end - start))));
              start = end + 1;
            }
            return values;
          },
          [=](const std::vector<Value>& values) {
            std::string text;
            for (const Value& value : values) {
              text += (text.empty() ? "" : ",") + text_of(item.show(value).value_or(""));
            }
            return text.empty() ? std::nullopt : std::optional<report::Value>(text);
          },
          {.list = true}};
}

/// `names` outlives the setting.
inline Kind<std::string> name_among(formats::Names names) {
  return {fmt::to_string(fmt::join(names, ", ")),
          [=](std::string_view what, std::string_view text) {
            return std::string(names[formats::parse_choice(what, text, names)]);
          },
          [](const std::string& name) { return name; }};
}

/// `names` outlives the setting, and names the enumerators from `first` on.
template <typename Enum>
Kind<Enum> choice(formats::Names names, Enum first = {}) {
  const auto skipped = static_cast<std::size_t>(first);
  return {
      fmt::to_string(fmt::join(names, ", ")),
      [=](std::string_view what, std::string_view text) {
        return static_cast<Enum>(formats::parse_choice(what, text, names) + skipped);
      },
      [=](Enum value) { return std::string(names[static_cast<std::size_t>(value) - skipped]); }};
}

inline Binding seed() {
  return stored(field(&Scenario::seed),
                count<std::uint64_t>({0, std::numeric_limits<std::uint64_t>::max()}));
}

/// `adopt` sets every size of the block, so this comes before them, and is read when they are.
template <typename NamedConfig, typename Config>
Binding configuration(std::span<const NamedConfig> configs, const Field<Config>& sizes,
                      void (*adopt)(Scenario&)) {
  std::vector<std::string_view> names;
  for (const NamedConfig& named : configs) {
    names.push_back(named.name);
  }
  return {fmt::to_string(fmt::join(names, ", ")),
          [=](Scenario& scenario, std::string_view what, std::string_view text) {
            scenario.config = names.at(formats::parse_choice(what, text, names));
            adopt(scenario);
          },
          [](const Scenario& scenario) { return scenario.config; },
          {},
          sizes.watch()};
}

}  // namespace weft::cli
