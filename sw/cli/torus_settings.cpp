// The settings of `weft collective` that describe a torus, and those of a comparison.

#include "sw/cli/torus_settings.hpp"

#include <array>
#include <tuple>

#include "sw/cli/bindings.hpp"
#include "sw/cli/setting_list.hpp"

namespace weft::cli {
namespace {

constexpr std::size_t kMostSizes = 64;
constexpr std::string_view kAllowedShape = "lengths such as 27, 8x8 or 2x3x4, up to 65536 nodes";
static_assert(torus::kMostNodes == 65536);

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(formats::trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

torus::Shape parse_shape(std::string_view what, std::string_view text) {
  std::string plain(text);
  for (const std::string_view times : {"X", "×", "*", ","}) {
    for (std::size_t at = 0; (at = plain.find(times)) != std::string::npos;) {
      plain.replace(at, times.size(), "x");
    }
  }
  std::vector<std::uint64_t> lengths;
  for (const std::string_view length : split(plain, 'x')) {
    // A leading 0 would read "1,024" as 1x24.
    if (!is_number(length) || length.size() > 18 || (length.size() > 1 && length[0] == '0')) {
      formats::refuse(what, text, kAllowedShape);
    }
    lengths.push_back(formats::parse_count(what, length));
  }
  return torus::Shape(lengths);
}

template <typename Value>
std::string links_of(const LinkRule<Value>& rule) {
  const std::string_view direction = rule.down.value_or(false) ? "down" : "up";
  return fmt::format("{}{}", rule.dimension ? std::to_string(*rule.dimension) : "",
                     rule.down ? direction : "");
}

/// VALUE, or LINKS:VALUE.
template <typename Value>
LinkRule<Value> parse_rule(std::string_view what, std::string_view text, Range<Value> range) {
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) {
    return {.value = formats::parse_quantity(what, text, range)};
  }
  LinkRule<Value> rule{
      .value = formats::parse_quantity(what, formats::trimmed(text.substr(colon + 1)), range)};
  std::string_view links = formats::trimmed(text.substr(0, colon));
  if (is_number(links.substr(0, 1))) {
    rule.dimension = links.front() - '0';
    links.remove_prefix(1);
  }
  const std::string direction = formats::folded(links);
  if (direction == "up" || direction == "down") {
    rule.down = direction == "down";
  } else if (!links.empty() || !rule.dimension) {
    formats::refuse(what, text,
                    "before a colon, a dimension counted from 0, up or down, or both, as in 1down");
  }
  return rule;
}

template <typename Value>
Kind<std::vector<LinkRule<Value>>> link_rules(Range<Value> range, Value usual) {
  using Rules = std::vector<LinkRule<Value>>;
  const auto parse = [=](std::string_view what, std::string_view text) {
    Rules rules;
    for (const std::string_view part : split(text, ',')) {
      const LinkRule<Value> rule = parse_rule(what, part, range);
      if (std::ranges::count(rules, links_of(rule), links_of<Value>) > 0) {
        formats::refuse(what, text,
                        fmt::format("one value for the same links; name others, as in {0},1:{0}",
                                    formats::format_quantity(usual)));
      }
      rules.push_back(rule);
    }
    if (std::ranges::count(rules, "", links_of<Value>) == 0) {
      rules.push_back({.value = usual});
    }
    std::ranges::sort(rules, {},
                      [](const auto& rule) { return std::tuple(rule.dimension, rule.down); });
    return rules;
  };
  const auto show = [](const Rules& rules) {
    std::string text;
    for (const LinkRule<Value>& rule : rules) {
      text +=
          (text.empty() ? "" : "," + links_of(rule) + ":") + formats::format_quantity(rule.value);
    }
    return text;
  };
  return {"a list of [LINKS:]" + formats::format_range(range), parse, show, {.list = true}};
}

template <typename Value>
void apply(const std::vector<LinkRule<Value>>& rules, std::string_view what,
           const torus::Shape& shape, Value torus::Link::*member, torus::Links& links) {
  for (const LinkRule<Value>& rule : rules) {
    if (rule.dimension.value_or(0) >= shape.dimensions()) {
      throw BadInput(fmt::format("{} names dimension {}; allowed on the torus {}: {}", what,
                                 rule.dimension.value_or(0), shape.name(),
                                 shape.dimensions() == 1
                                     ? "only dimension 0"
                                     : fmt::format("dimensions 0 to {}", shape.dimensions() - 1)));
    }
    for (std::uint32_t dimension = 0; dimension < shape.dimensions(); ++dimension) {
      for (const bool down : {false, true}) {
        if (rule.dimension.value_or(dimension) == dimension && rule.down.value_or(down) == down) {
          links[dimension].at(down ? 1 : 0).*member = rule.value;
        }
      }
    }
  }
}

Kind<std::vector<Bytes>> sizes() {
  const Kind<Bytes> size = quantity(experiments::kCollectiveSizeRange);
  const Kind<std::vector<Bytes>> list = list_of(size);
  return {fmt::format("FIRST..LAST, or a list of up to {} sizes", kMostSizes),
          [=](std::string_view what, std::string_view text) {
            const std::size_t dots = text.find("..");
            if (dots == std::string_view::npos) {
              std::vector<Bytes> listed = list.parse(what, text);
              if (listed.size() > kMostSizes) {
                formats::refuse(what, text, fmt::format("up to {} sizes", kMostSizes));
              }
              return listed;
            }
            const Bytes first = size.parse(what, formats::trimmed(text.substr(0, dots)));
            const Bytes last = size.parse(what, formats::trimmed(text.substr(dots + 2)));
            if (first > last) {
              formats::refuse(what, text, "the smaller size first");
            }
            return sizes_between(first, last);
          },
          list.show, list.syntax};
}

}  // namespace

std::span<const std::string_view> algorithm_names() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all{"all-pairs", "auto"};
    all.insert(all.end(), torus::kAlgorithmNames.begin(), torus::kAlgorithmNames.end());
    for (const std::string_view name : collective::algorithm_names()) {
      if (std::ranges::count(all, name) == 0) {
        all.push_back(name);
      }
    }
    return all;
  }();
  return names;
}

std::vector<Bytes> sizes_between(Bytes first, Bytes last) {
  std::vector<Bytes> sizes;
  for (Bytes size = first; size < last; size = std::max(size * 4, Bytes(1))) {
    sizes.push_back(size);
  }
  sizes.push_back(last);
  return sizes;
}

torus::StepSettings step_settings(const TorusScenario& own, const torus::Shape& shape) {
  torus::StepSettings settings{torus::Links(shape.dimensions()), own.step_overhead,
                               own.endpoint_latency};
  apply(own.rates, "torus.link_rate", shape, &torus::Link::rate, settings.links);
  apply(own.latencies, "torus.link_latency", shape, &torus::Link::latency, settings.links);
  return settings;
}

Kind<torus::Shape> shape_kind() {
  return {std::string(kAllowedShape),
          parse_shape,
          [](const torus::Shape& given) { return given.name(); },
          {.list = true}};
}

void add_torus(SettingList& list) {
  const auto own = [](auto member) { return field(&Scenario::torus, member); };
  list.insert(
      list.end(),
      {{"form", kCollective, "Which of its forms an algorithm takes.",
        stored(own(&TorusScenario::form), choice<Form>(kFormNames))},
       {"fidelity", kCollective,
        "Simulate each store and packet, share links among flows, or compute each step's time on a "
        "torus.",
        stored(field(&Scenario::fidelity), choice<Fidelity>(kFidelityNames)),
        "packet; flow for a zoom or a large run; step for a comparison on a torus"},
       {"compare", kCollective, "Also runs every torus algorithm at each of the sizes.",
        stored(field(&Scenario::compare), truth())},
       {"sizes", kCollective, "To compare. In a range each is four times the one before.",
        stored(own(&TorusScenario::sizes), sizes()), "32B..128MiB, and size if it is given"},
       {"msccl_out", kCollective, "Saves the program as MSCCL XML.",
        stored(field(&Scenario::msccl_out), output_name()), "none"},
       {"torus.shape", kCollective, "A ring or torus, in place of a rack's switches.",
        stored(own(&TorusScenario::shape), shape_kind()), "none"},
       {"torus.link_rate", kCollective,
        "Of the links. LINKS is a dimension from 0, up or down, or both: 400Gbps,1down:100Gbps.",
        stored(own(&TorusScenario::rates), link_rules(store::kLinkRateRange, torus::Link().rate))},
       {"torus.link_latency", kCollective, "Of one hop, with LINKS as for the rate.",
        stored(own(&TorusScenario::latencies),
               link_rules(store::kLatencyRange, torus::Link().latency))},
       {"torus.step_overhead", kCollective, "What software adds to each step.",
        stored(own(&TorusScenario::step_overhead), quantity(store::kStepOverheadRange))},
       {"torus.endpoint_latency", kCollective,
        "What the two ends of a route add to each step at step fidelity.",
        stored(own(&TorusScenario::endpoint_latency), quantity(store::kLatencyRange))},
       {"torus.buffer_size", kCollective,
        "Of each virtual channel of a link at packet fidelity. 0 fits it to the round trip.",
        stored(own(&TorusScenario::buffer_size), quantity(store::kTorusBufferRange))}});
}

}  // namespace weft::cli
