// The kinds of value that a setting can have, and how each is tied to a field of the scenario.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <optional>
#include <string>

#include "model/core/limits.hpp"
#include "sw/cli/settings.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/quantity.hpp"

namespace weft::cli {

template <typename Value>
using Field = std::function<Value&(Scenario&)>;

/// `parse` reads back what `show` gives.
template <typename Value>
struct Kind {
  std::string allowed;
  std::function<Value(std::string_view what, std::string_view text)> parse;
  std::function<report::Value(const Value&)> show;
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
            return value ? std::optional(kind.show(*value)) : std::nullopt;
          }};
}

template <typename Count>
Kind<Count> count(Range<Count> range) {
  return {fmt::format("{} to {}", range.min, range.max),
          [=](std::string_view what, std::string_view text) {
            return static_cast<Count>(formats::parse_count(what, text, range.min, range.max));
          },
          [](Count value) { return std::uint64_t{value}; }};
}

constexpr formats::Dimension dimension_of(Bytes /*size*/) { return formats::Dimension::kSize; }
constexpr formats::Dimension dimension_of(Picoseconds /*time*/) {
  return formats::Dimension::kTime;
}
constexpr formats::Dimension dimension_of(BitsPerSecond /*rate*/) {
  return formats::Dimension::kRate;
}
constexpr formats::Dimension dimension_of(Hertz /*clock*/) {
  return formats::Dimension::kFrequency;
}

template <typename Quantity>
std::string quantity_text(Quantity value) {
  return formats::format_quantity(value.value(), dimension_of(value));
}

template <typename Quantity>
Kind<Quantity> quantity(Range<Quantity> range) {
  const std::string allowed = quantity_text(range.min) + " to " + quantity_text(range.max);
  return {allowed,
          [=](std::string_view what, std::string_view text) {
            const Quantity value(formats::parse_quantity(what, text, dimension_of(range.min)));
            if (value < range.min || value > range.max) {
              formats::refuse(what, text, allowed);
            }
            return value;
          },
          quantity_text<Quantity>};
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

}  // namespace weft::cli
