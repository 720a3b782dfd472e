// XML elements whose every complaint names the file and line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "sw/formats/names.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {

inline constexpr std::size_t kMaxXmlTags = std::size_t{1} << 22U;
inline constexpr std::size_t kMaxXmlAttributes = std::size_t{1} << 25U;

/// Every function throws `BadInput` if the element is not as it expects. Attributes that nobody
/// asks for are ignored. Valid while its document is.
class XmlElement {
 public:
  XmlElement(const TextFile& file, pugi::xml_node node, std::size_t line)
      : file_(&file), node_(node), line_(line) {}

  /// The content must be only elements of this name, those to pass over, and comments.
  [[nodiscard]] std::vector<XmlElement> children(std::string_view name,
                                                 std::string_view passed_over = {}) const;
  [[nodiscard]] bool has_child(const char* name) const { return !node_.child(name).empty(); }
  void check_is_empty() const;

  /// Exactly as it stands, if the attribute is there.
  [[nodiscard]] std::optional<std::string_view> text(const char* key) const;
  [[nodiscard]] std::uint32_t number(const char* key, std::uint32_t min, std::uint32_t max) const;
  /// Nothing for -1.
  [[nodiscard]] std::optional<std::uint32_t> number_or_none(const char* key,
                                                            std::uint32_t max) const;
  [[nodiscard]] std::size_t choice(const char* key, Names names) const;

  [[nodiscard]] std::size_t line() const { return line_; }
  /// "FILE:LINE"
  [[nodiscard]] std::string place() const;
  /// "FILE:LINE: in <NAME>, PROBLEM"
  [[nodiscard]] std::string message(std::string_view problem) const;
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  [[nodiscard]] std::string_view attribute(const char* key) const;

  const TextFile* file_;
  pugi::xml_node node_;
  std::size_t line_;
};

/// Nothing here recurses, expands a declared entity or opens another file.
class XmlDocument {
 public:
  /// Throws `BadInput` if the text is not XML, or is beyond the limits.
  explicit XmlDocument(const TextFile& file);

  /// The one element at the top, which must have this name.
  [[nodiscard]] XmlElement root(std::string_view name) const;

 private:
  const TextFile& file_;
  pugi::xml_document document_;
};

}  // namespace weft::formats
