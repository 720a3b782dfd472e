#include "tests/cli/manual.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <sstream>
#include <string_view>

namespace weft::cli {
namespace {

constexpr std::array<std::string_view, 3> kShells{"sh", "bash", "shell"};
constexpr std::array<std::string_view, 11> kPrograms{"weft",   "weft-soak", "./run",  "cmake",
                                                     "ctest",  "sudo",      "srun",   "sbatch",
                                                     "mpirun", "source",    "python3"};

bool starts_with_program(std::string_view code) {
  const std::size_t space = code.find(' ');
  return space != std::string_view::npos &&
         (code.starts_with("build/bin/") ||
          std::ranges::count(kPrograms, code.substr(0, space)) > 0);
}

/// It ends with a backslash, or has opened more loops than it has closed.
bool goes_on(const std::string& command) {
  int loops = 0;
  std::istringstream words(command);
  for (std::string word; words >> word && word != "#";) {
    loops += word == "do" ? 1 : 0;
    loops -= word == "done" || word == "done;" ? 1 : 0;
  }
  return loops > 0 || command.ends_with('\\');
}

std::string unindented(const std::string& line) {
  return line.substr(std::min(line.find_first_not_of(' '), line.size()));
}

class Scanner {
 public:
  void take(const std::string& line) {
    ++line_;
    const std::string text = unindented(line);
    if (text.starts_with("```")) {
      language_ = language_ ? std::nullopt : std::optional(text.substr(3));
      after_prompt_ = continued_ = false;
    } else if (language_) {
      take_code(*language_, line, text);
    } else {
      take_prose(text);
    }
  }

  [[nodiscard]] const std::vector<Example>& examples() const { return examples_; }

 private:
  void take_code(std::string_view language, const std::string& line, const std::string& text) {
    if (continued_) {
      examples_.back().command.append("\n").append(line);
    } else if (text.starts_with("$ ")) {
      examples_.push_back({line_, text.substr(2)});
      after_prompt_ = true;
    } else if (after_prompt_) {
      examples_.back().output.append(line).append("\n");
      return;
    } else if (starts_with_program(text) ||
               (std::ranges::count(kShells, language) > 0 && !text.empty() && text[0] != '#')) {
      examples_.push_back({line_, text});
    } else {
      return;
    }
    continued_ = goes_on(examples_.back().command);
  }

  /// Code in a sentence may go on in the next line, but not in the next paragraph.
  void take_prose(const std::string& text) {
    for (const char letter : text + ' ') {
      if (letter != '`') {
        if (span_) {
          span_->command += letter;
        }
      } else if (!span_) {
        span_ = Example{.line = line_, .in_a_sentence = true};
      } else {
        if (starts_with_program(span_->command)) {
          examples_.push_back(*span_);
        }
        span_.reset();
      }
    }
    if (text.empty()) {
      span_.reset();
    }
  }

  std::vector<Example> examples_;
  int line_ = 0;
  std::optional<std::string> language_;  ///< Of the block that is open.
  bool after_prompt_ = false;
  bool continued_ = false;
  std::optional<Example> span_;
};

}  // namespace

std::vector<std::string> manual_pages() {
  std::vector<std::string> pages{"README.md"};
  for (const auto& file : std::filesystem::recursive_directory_iterator(WEFT_SOURCE_DIR "/docs")) {
    if (file.path().extension() == ".md") {
      pages.push_back(file.path().lexically_relative(WEFT_SOURCE_DIR));
    }
  }
  std::ranges::sort(pages);
  return pages;
}

std::vector<Example> examples_in(const std::string& markdown) {
  Scanner scanner;
  std::istringstream lines(markdown);
  for (std::string line; std::getline(lines, line);) {
    scanner.take(line);
  }
  return scanner.examples();
}

}  // namespace weft::cli
