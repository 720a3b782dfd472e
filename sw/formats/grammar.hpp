// What the readers' Spirit X3 grammars share.
#pragma once

#include <boost/spirit/home/x3.hpp>
#include <string_view>

namespace weft::formats {

namespace x3 = boost::spirit::x3;

/// Takes what the grammar matches off the front of `text`, if it matches.
bool take(std::string_view& text, const auto& grammar) {
  const auto* next = text.begin();
  const bool matches = x3::parse(next, text.end(), grammar);
  text.remove_prefix(matches ? next - text.begin() : 0);
  return matches;
}

bool starts_as(std::string_view text, const auto& grammar) { return take(text, grammar); }

/// The grammar, which also gives `use` the text that it matched.
auto on(const auto& grammar, auto use) {
  return x3::raw[grammar][([use](auto& context) {
    use(std::string_view(x3::_attr(context).begin(), x3::_attr(context).end()));
  })];
}

/// Takes nothing, and matches if `holds` is true of the rest of the text.
auto where(auto holds) {
  return x3::eps[([holds](auto& context) {
    x3::_pass(context) =
        holds(std::string_view(x3::_where(context).begin(), x3::_where(context).end()));
  })];
}

}  // namespace weft::formats
