#include "sw/formats/nccl_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <set>

#include "model/core/errors.hpp"
#include "sw/formats/names.hpp"

namespace weft::formats {
namespace {

using collective::Collective;
using LogWords = std::vector<std::string_view>;

constexpr auto kElementTypes =
    std::to_array<std::string_view>({"int8", "uint8", "int32", "uint32", "int64", "uint64", "half",
                                     "float", "double", "bfloat16", "f8e4m3", "f8e5m2"});
constexpr double kLargestSize = 0x1p36;
constexpr double kLongestMicroseconds = 1e10;

LogWords words_in(std::string_view line) {
  LogWords words;
  // A launcher's prefix may touch the first word, and ends in a colon or a bracket.
  constexpr std::string_view kBetween = " \t:]";
  for (std::size_t at = 0; (at = line.find_first_not_of(kBetween, at)) != std::string_view::npos;) {
    words.push_back(line.substr(at, line.find_first_of(kBetween, at) - at));
    at += words.back().size();
  }
  return words;
}

std::optional<double> plain_number(std::string_view word) {
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc() && end == word.data() + word.size() && std::isfinite(number)
             ? std::optional(number)
             : std::nullopt;
}

std::optional<Collective> collective_named_in(std::string_view text) {
  for (std::size_t index = 0; index < collective::kCollectiveNames.size(); ++index) {
    if (folded(text).find(collective::kCollectiveNames.at(index)) != std::string::npos) {
      return static_cast<Collective>(index);
    }
  }
  return std::nullopt;
}

class LogReader {
 public:
  LogReader(const TextFile& file, std::optional<Collective> unnamed, Warnings& warnings)
      : file_(file), unnamed_(unnamed), warnings_(warnings) {}

  std::vector<NcclTable> read() && {
    for (std::string_view rest = file_.text(); !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(rest.size(), line.size() + 1));
      take(line);
    }
    end_test();
    if (tables_.empty()) {
      throw BadInput(
          fmt::format("{}: found no table of times; allowed: the output of nccl-tests for "
                      "all_reduce, all_gather, "
                      "reduce_scatter or alltoall, on two GPUs or more",
                      file_.name()));
    }
    return std::move(tables_);
  }

 private:
  struct Test {
    std::string_view program;  ///< Such as all_reduce_perf.
    std::set<std::string_view> ranks;
    std::set<std::string_view> hosts;
    bool is_split = false;
    std::string_view first_row;
    bool adds = false;
    bool has_root = false;
    double bus_factor = 0;  ///< Of the fastest row.
    double fastest = 0;
    NcclTable table;
  };

  void take(std::string_view line) {
    const LogWords words = words_in(line);
    const auto place_of = [&](std::string_view word) { return std::ranges::find(words, word); };
    const auto type = std::ranges::find_first_of(words, kElementTypes);
    const auto program = std::ranges::find_if(words, [](std::string_view word) {
      return word.ends_with("_perf") || word.ends_with("_perf_mpi");
    });
    const auto rank = place_of("Rank");
    const auto host = place_of("on");
    if (type - words.begin() >= 2 && type != words.end() && plain_number(type[-2]) &&
        plain_number(type[-1])) {
      take_row(line, std::span(type - 2, words.end()));
    } else if (rank < host && words.end() - host > 2 && host[2] == "device") {
      end_if_it_has_rows();
      test_.ranks.insert(rank[1]);
      test_.hosts.insert(host[1]);
      test_.is_split = test_.is_split || (rank[2] == "Group" && rank[3] != "0");
      test_.table.device = trimmed(line.substr(line.rfind(']') + 1));
    } else if (program != words.end() && place_of("concluded") == words.end() &&
               place_of("NCCL") == words.end()) {
      end_if_it_has_rows();
      test_.program = program->substr(program->rfind('/') + 1);
    } else if (place_of("FAILED") != words.end()) {
      warnings_.add(file_.at(file_.offset_of(line),
                             "this test failed its check of the data; its times are used"));
    } else if (place_of("nThread") != words.end()) {
      end_if_it_has_rows();
      test_ = {.program = test_.program};
    }
  }

  /// The size, the count and the type; in some versions the operation and the root; and then the
  /// time and the two bandwidths.
  void take_row(std::string_view line, std::span<const std::string_view> words) {
    const double size = plain_number(words[0]).value_or(0);
    words = words.subspan(3);
    if (!words.empty() && !plain_number(words[0])) {
      test_.adds = words[0] != "none";
      words = words.subspan(1);
    }
    if (!words.empty() && (words[0] == "-1" || words[0] == "0")) {
      test_.has_root = words[0] == "0";
      words = words.subspan(1);
    }
    if (words.size() < 3 || !std::ranges::all_of(words.first(3), [](auto word) {
          return plain_number(word).has_value();
        })) {
      warnings_.add(file_.at(file_.offset_of(line), "this row is cut short, and is left out"));
      return;
    }
    const double time = plain_number(words[0]).value_or(0);
    const double rate = plain_number(words[1]).value_or(0);
    if (size == 0) {
      return;
    }
    if (size < 0 || size > kLargestSize || time < 0.01 || time > kLongestMicroseconds ||
        std::abs(size / time / 1000 - rate) > 0.011 + 0.05 * rate) {
      file_.fail_at(
          line,
          fmt::format("{:.0f} bytes in {} us do not make an algbw of {} GB/s; allowed: a row as "
                      "nccl-tests prints it, of up to 64 GiB",
                      size, time, rate));
    }
    if (rate > test_.fastest) {
      test_.fastest = rate;
      test_.bus_factor = plain_number(words[2]).value_or(0) / rate;
    }
    test_.first_row = test_.first_row.empty() ? line : test_.first_row;
    test_.table.rows.emplace_back(Bytes(std::llround(size)), Picoseconds(std::llround(time * 1e6)));
  }

  void end_if_it_has_rows() {
    if (!test_.table.rows.empty()) {
      end_test();
    }
  }

  /// Older versions do not name the test. Its bus bandwidth tells an all-reduce from the others.
  [[nodiscard]] std::optional<Collective> collective_of(const Test& test) const {
    if (!test.program.empty()) {
      return collective_named_in(test.program);
    }
    const auto gpus = static_cast<double>(test.ranks.size());
    const auto has_factor = [&](double factor) {
      return std::abs(test.bus_factor - factor) <= (0.01 + 0.02 / test.fastest) * factor;
    };
    const bool doubles = has_factor(2 * (gpus - 1) / gpus);
    const bool halves = has_factor((gpus - 1) / gpus);
    if (test.has_root || (!doubles && !halves && test.fastest > 0)) {
      return std::nullopt;
    }
    if (test.adds && doubles != halves) {
      return doubles ? Collective::kAllReduce : Collective::kReduceScatter;
    }
    const std::optional<Collective> told =
        unnamed_ ? unnamed_
                 : collective_named_in(std::filesystem::path(file_.name()).filename().string());
    if (!told) {
      file_.fail_at(
          test.first_row,
          fmt::format(
              "this table does not say whether it is of {}; allowed: name it with --collective",
              test.adds ? "allreduce or reducescatter" : "allgather or alltoall"));
    }
    return told;
  }

  void end_test() {
    Test test = std::exchange(test_, {});
    if (test.table.rows.empty()) {
      return;
    }
    if (test.ranks.empty()) {
      file_.fail_at(test.first_row,
                    "no Rank lines come before this table, so its GPUs are unknown; allowed: the "
                    "whole output of the test");
    }
    if (std::ranges::any_of(test.ranks, [&](auto rank) {
          return plain_number(rank) >= static_cast<double>(test.ranks.size());
        })) {
      file_.fail_at(
          test.first_row,
          "some Rank lines before this table are missing; allowed: the whole output of the test");
    }
    const std::optional<Collective> collective = collective_of(test);
    if (!collective || test.ranks.size() < 2 || test.is_split) {
      warnings_.add(file_.at(
          file_.offset_of(test.first_row),
          fmt::format("this table is left out: it is of {}",
                      collective ? "one GPU, or of several groups" : "another collective")));
      return;
    }
    test.table.collective = *collective;
    test.table.gpus = static_cast<std::uint32_t>(test.ranks.size());
    test.table.hosts = static_cast<std::uint32_t>(test.hosts.size());
    tables_.push_back(std::move(test.table));
  }

  const TextFile& file_;
  std::optional<Collective> unnamed_;
  Warnings& warnings_;
  Test test_;
  std::vector<NcclTable> tables_;
};

}  // namespace

std::vector<NcclTable> read_nccl_log(const TextFile& file, std::optional<Collective> unnamed,
                                     Warnings& warnings) {
  return LogReader(file, unnamed, warnings).read();
}

}  // namespace weft::formats
