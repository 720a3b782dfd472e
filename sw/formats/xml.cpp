#include "sw/formats/xml.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"
#include "sw/formats/number.hpp"

namespace weft::formats {
namespace {

std::size_t offset_of(pugi::xml_node node) {
  return static_cast<std::size_t>(std::max<std::ptrdiff_t>(node.offset_debug(), 0));
}

void check_count(const TextFile& file, char mark, std::string_view what, std::size_t limit) {
  const auto count = static_cast<std::size_t>(std::ranges::count(file.text(), mark));
  if (count > limit) {
    throw BadInput(
        fmt::format("{}: the file has {} {}; allowed: up to {}", file.name(), count, what, limit));
  }
}

/// Throws at the child, which may be an element or text.
[[noreturn]] void refuse_child(const TextFile& file, pugi::xml_node child,
                               std::string_view allowed) {
  const bool is_element = child.type() == pugi::node_element;
  const std::string found = is_element ? "the element " + shown(child.name())
                                       : "the text " + shown(trimmed(child.value()));
  file.fail_at(file.text().find_first_not_of(" \t\n", offset_of(child)),
               fmt::format("found {}; allowed here: {}", found, allowed));
}

}  // namespace

std::vector<XmlElement> XmlElement::children(std::string_view name,
                                             std::string_view passed_over) const {
  std::vector<XmlElement> elements;
  std::size_t line = line_;
  std::size_t offset = offset_of(node_);
  for (const pugi::xml_node child : node_.children()) {
    if (child.type() == pugi::node_element && child.name() == passed_over) {
      XmlElement(*file_, child, line).check_is_empty();
      continue;
    }
    if (child.name() != name) {
      refuse_child(*file_, child, fmt::format("<{}>", name));
    }
    line += std::ranges::count(file_->text().substr(offset, offset_of(child) - offset), '\n');
    offset = offset_of(child);
    elements.emplace_back(*file_, child, line);
  }
  return elements;
}

void XmlElement::check_is_empty() const {
  if (!node_.first_child().empty()) {
    refuse_child(*file_, node_.first_child(), fmt::format("the end of <{}>", node_.name()));
  }
}

std::optional<std::string_view> XmlElement::text(const char* key) const {
  const pugi::xml_attribute found = node_.attribute(key);
  return found.empty() ? std::nullopt : std::optional<std::string_view>(found.value());
}

std::uint32_t XmlElement::number(const char* key, std::uint32_t min, std::uint32_t max) const {
  const std::string_view text = attribute(key);
  try {
    return static_cast<std::uint32_t>(parse_count(key, text, min, max));
  } catch (const BadInput& error) {
    fail(error.what());
  }
}

std::optional<std::uint32_t> XmlElement::number_or_none(const char* key, std::uint32_t max) const {
  const std::string_view text = attribute(key);
  try {
    return text == "-1" ? std::nullopt
                        : std::optional<std::uint32_t>(parse_count(key, text, 0, max));
  } catch (const BadInput& error) {
    fail(fmt::format("{}, or -1 for none", error.what()));
  }
}

std::size_t XmlElement::choice(const char* key, Names names) const {
  const std::string_view text = attribute(key);
  try {
    return parse_choice(key, text, names);
  } catch (const BadInput& error) {
    fail(error.what());
  }
}

std::string XmlElement::place() const { return fmt::format("{}:{}", file_->name(), line_); }

std::string XmlElement::message(std::string_view problem) const {
  return fmt::format("{}: in <{}>, {}", place(), node_.name(), problem);
}

void XmlElement::fail(std::string_view problem) const { throw BadInput(message(problem)); }

std::string_view XmlElement::attribute(const char* key) const {
  pugi::xml_attribute hint;
  const pugi::xml_attribute found = node_.attribute(key, hint);
  if (found.empty()) {
    std::vector<std::string_view> present;
    for (const pugi::xml_attribute other : node_.attributes()) {
      present.emplace_back(other.name());
    }
    const std::optional<std::string_view> nearest = nearest_name(key, present);
    fail(fmt::format("the attribute '{}' is missing{}", key,
                     nearest ? fmt::format("; the nearest there is {}", shown(*nearest)) : ""));
  }
  if (node_.attribute(key, hint) != found) {  // The search goes on after the first.
    fail(fmt::format("the attribute '{}' comes twice; allowed: once", key));
  }
  return trimmed(found.value());
}

XmlDocument::XmlDocument(const TextFile& file) : file_(file) {
  check_count(file, '<', "tags", kMaxXmlTags);
  check_count(file, '=', "attributes", kMaxXmlAttributes);
  const pugi::xml_parse_result result = document_.load_buffer(
      file.text().data(), file.text().size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    const auto offset = static_cast<std::size_t>(result.offset);
    const bool ends_early = offset + 1 >= file.text().size() && !document_.first_child().empty();
    file.fail_at(offset, fmt::format("the XML is not well formed: {}",
                                     ends_early ? "it ends too soon" : result.description()));
  }
}

XmlElement XmlDocument::root(std::string_view name) const {
  const std::vector<XmlElement> roots = XmlElement(file_, document_, 1).children(name);
  if (roots.size() > 1) {
    file_.fail_at(offset_of(document_.first_child().next_sibling()),
                  fmt::format("found a second <{}>; allowed: one", name));
  }
  return roots.at(0);
}

}  // namespace weft::formats
