// The one way by which a run reads its files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "model/core/tracked.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {

/// CRC-32, which may go on from that of the bytes before.
std::uint32_t checksum(std::string_view bytes, std::uint32_t before = 0);

class Inputs {
 public:
  /// Sees each file as it is read, and may refuse it.
  using Watcher = std::function<void(const std::filesystem::path&, std::string_view bytes)>;

  explicit Inputs(std::string_view encoding = kDefaultEncoding, Watcher watcher = {})
      : encoding_(std::string(encoding)), watcher_(std::move(watcher)) {}
  /// The setting is read once a file is taken for text.
  Inputs(Tracked<std::string> encoding, Watcher watcher)
      : encoding_(std::move(encoding)), watcher_(std::move(watcher)) {}

  /// Throws as `read_bytes` does.
  [[nodiscard]] std::string bytes(const std::filesystem::path& path) const {
    std::string content = read_bytes(path);
    if (watcher_) {
      watcher_(path, content);
    }
    return content;
  }

  [[nodiscard]] TextFile text(const std::filesystem::path& path,
                              Punctuation punctuation = Punctuation::kPlain) const {
    return {path.string(), bytes(path), punctuation, *encoding_};
  }

  [[nodiscard]] const std::string& encoding() const { return *encoding_; }

 private:
  Tracked<std::string> encoding_;
  Watcher watcher_;
};

}  // namespace weft::formats
