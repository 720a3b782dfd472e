// The one way by which a run reads its files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "sw/formats/text_file.hpp"

namespace weft::formats {

class Inputs {
 public:
  /// Sees each file as it is read, and may refuse it.
  using Watcher = std::function<void(const std::filesystem::path&, std::string_view bytes)>;

  explicit Inputs(std::string_view encoding = kDefaultEncoding, Watcher watcher = {})
      : encoding_(encoding), watcher_(std::move(watcher)) {}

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
    return {path.string(), bytes(path), punctuation, encoding_};
  }

  [[nodiscard]] const std::string& encoding() const { return encoding_; }

 private:
  std::string encoding_;
  Watcher watcher_;
};

}  // namespace weft::formats
