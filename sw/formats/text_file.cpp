#include "sw/formats/text_file.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/locale/utf.hpp>
#include <cctype>
#include <cerrno>
#include <fstream>
#include <memory>
#include <system_error>
#include <utility>

#include "model/core/errors.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

namespace utf = boost::locale::utf;
using Utf8 = utf::utf_traits<char>;
using Decoder = std::unique_ptr<void, decltype(&iconv_close)>;

/// To iconv no name means the locale's encoding, and //IGNORE that bad bytes are dropped.
Decoder decoder_of(std::string_view what, std::string_view encoding) {
  for (const std::string& name : {std::string(encoding), folded(encoding)}) {
    if (!name.empty() && std::isalnum(name[0] & 0x7f) != 0 && name.find('/') == name.npos) {
      if (iconv_t own = iconv_open("UTF-8", name.c_str());
          std::bit_cast<std::intptr_t>(own) != -1) {
        return {own, iconv_close};
      }
    }
  }
  refuse(what, encoding, kAllowedEncodings);
}

void unify_line_ends(std::string& text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') {
      text[kept++] = text[i] == '\r' ? '\n' : text[i];
    }
  }
  text.resize(kept);
}

[[noreturn]] void refuse_size(const std::filesystem::path& path) {
  throw BadInput(fmt::format("{}: the file is too large; allowed: up to {} MiB", path.string(),
                             kMaxFileBytes.value() >> 20U));
}

}  // namespace

void check_encoding(std::string_view what, std::string_view name) { decoder_of(what, name); }

std::string with_plain_punctuation(std::string text) {
  constexpr utf::code_point kFullWidthShift = 0xfee0;
  auto kept = std::ranges::find_if(text, [](unsigned char byte) { return byte >= 0x80; });
  for (auto next = kept; next != text.end();) {
    const auto start = next;
    const utf::code_point c = Utf8::decode(next, text.end());
    const utf::code_point narrow = c - kFullWidthShift;
    if (c == 0xa0 || c == 0x2009 || c == 0x202f || c == 0x3000) {
      *kept++ = ' ';
    } else if (c == 0x2212 || c == 0x2013) {
      *kept++ = '-';
    } else if (narrow >= '(' && narrow <= 'z' && narrow != '<' && narrow != '>') {
      *kept++ = static_cast<char>(narrow);  // Never markup or a quote.
    } else if (c != 0xfeff && c != 0x200b && c != 0x200e && c != 0x200f) {
      kept = std::copy(start, next, kept);
    }
  }
  text.erase(kept, text.end());
  return text;
}

TextFile::TextFile(std::string name, std::string bytes, Punctuation punctuation,
                   std::string_view encoding)
    : name_(std::move(name)) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\x1f\x8b")) {
    throw BadInput(fmt::format("{}: the file is a workbook or an archive; allowed: text", name_));
  }
  const Decoder decoder = decoder_of("--encoding", encoding);
  char* next = bytes.data();
  std::size_t left = bytes.size();
  text_.reserve(left);
  std::array<char, 65536> block{};
  for (bool more = true; more;) {
    char* end = block.data();
    std::size_t room = block.size();
    more = iconv(decoder.get(), &next, &left, &end, &room) == SIZE_MAX && errno == E2BIG;
    text_.append(block.data(), end);
  }
  text_.erase(0, text_.starts_with("\ufeff") ? 3 : 0);
  unify_line_ends(text_);
  if (const std::size_t zero = text_.find('\0'); zero != std::string::npos || left > 0) {
    fail_at(zero, fmt::format("found the byte {:#04x}, which is not {} text; name the file's "
                              "encoding with --encoding, such as UTF-16 or windows-1252",
                              zero != std::string::npos ? 0 : *next & 0xff, encoding));
  }
  if (punctuation == Punctuation::kPlain) {
    text_ = with_plain_punctuation(std::move(text_));
  }
}

std::string read_bytes(const std::filesystem::path& path) {
  std::string bytes;
  std::error_code no_size;  // As with a pipe.
  if (const std::uintmax_t size = std::filesystem::file_size(path, no_size); !no_size) {
    if (size > kMaxFileBytes.value()) {
      refuse_size(path);
    }
    bytes.reserve(size);
  }
  std::ifstream stream(path, std::ios::binary);
  std::array<char, 65536> block{};
  while (stream) {
    stream.read(block.data(), block.size());
    if (bytes.size() + stream.gcount() > kMaxFileBytes.value()) {
      refuse_size(path);
    }
    bytes.append(block.data(), stream.gcount());
  }
  if (!stream.eof()) {
    throw BadInput(fmt::format("{}: cannot read the file: {}", path.string(),
                               std::generic_category().message(errno)));
  }
  return bytes;
}

std::string TextFile::at(std::size_t offset, std::string_view message) const {
  const auto line = std::ranges::count(text().substr(0, offset), '\n') + 1;
  return fmt::format("{}:{}: {}", name_, line, message);
}

void TextFile::fail_at(std::size_t offset, std::string_view message) const {
  throw BadInput(at(offset, message));
}

}  // namespace weft::formats
