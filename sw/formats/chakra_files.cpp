// Finds the files of a trace, and unpacks them.

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <optional>
#include <tuple>

#include "model/collective/program.hpp"
#include "model/core/errors.hpp"
#include "sw/formats/chakra.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/text_file.hpp"

namespace weft::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGzipMark = "\x1f\x8b";
constexpr int kGzipHeader = 16;  ///< zlib reads one if this is added to the window's bits.

struct RankFile {
  std::string name;  ///< What stands before the rank.
  std::optional<std::uint32_t> rank;
  fs::path path;
  bool is_surely_a_rank = false;
};

/// Nothing unless it ends in .et or .et.gz, and is not hidden.
std::optional<RankFile> rank_file(const fs::path& path) {
  const auto ends_in = [](const fs::path& file, std::string_view extension) {
    return folded(file.extension().string()) == extension;
  };
  const fs::path unpacked = ends_in(path, ".gz") ? path.stem() : path.filename();
  if (!ends_in(unpacked, ".et") || unpacked.string().starts_with('.')) {
    return std::nullopt;
  }
  const std::string stem = unpacked.stem().string();
  const std::size_t digits = stem.find_last_not_of("0123456789") + 1;
  std::uint32_t rank = 0;
  if (std::from_chars(stem.data() + digits, stem.data() + stem.size(), rank).ec != std::errc()) {
    return RankFile{stem, std::nullopt, path};
  }
  const std::string name = stem.substr(0, digits);
  const std::size_t end = name.find_last_not_of("._-") + 1;
  // The 50 of resnet50.et is a rank only beside a resnet49.et.
  const bool set_apart = end < name.size() || name.empty() || folded(name).ends_with("rank");
  return RankFile{name.substr(0, end), rank, path, set_apart && rank < collective::kMaxRanks};
}

/// By name and then by rank.
std::vector<RankFile> list_files(const fs::path& path) {
  std::error_code error;
  const bool is_folder = fs::is_directory(path, error);
  if (!is_folder && fs::exists(path, error)) {
    return {rank_file(path).value_or(RankFile{.path = path})};
  }
  const fs::path folder = is_folder ? path : path.parent_path();
  std::vector<RankFile> files;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const std::optional<RankFile> file = rank_file(folder / entry->path().filename());
    if (file && (is_folder || file->name == path.filename())) {
      files.push_back(*file);
    }
  }
  if (error || files.empty()) {
    throw BadInput(fmt::format(
        "{}: {}; allowed: a folder of files NAME.RANK.et or NAME.RANK.et.gz", path.string(),
        !is_folder ? "there is no such folder" : (error ? error.message() : "it holds no trace")));
  }
  std::ranges::sort(files, {},
                    [](const RankFile& file) { return std::tie(file.name, file.rank, file.path); });
  return files;
}

void check_ranks(const std::vector<RankFile>& files) {
  const RankFile& first = files.front();
  if (first.name != files.back().name) {
    throw BadInput(fmt::format("{} and {} belong to two traces; name one, as in {}",
                               first.path.string(), files.back().path.string(),
                               (first.path.parent_path() / first.name).string()));
  }
  if (files.size() > collective::kMaxRanks) {
    throw BadInput(fmt::format("{}: the trace has {} files; allowed: at most {}",
                               first.path.string(), files.size(), collective::kMaxRanks));
  }
  for (std::uint32_t rank = 0; rank < files.size(); ++rank) {
    const std::string file = files[rank].path.string();
    const std::optional<std::uint32_t> found = files[rank].rank;
    if (!found) {
      throw BadInput(fmt::format("{}: the name has no rank; allowed: NAME.RANK.et", file));
    }
    if (*found < rank) {
      throw BadInput(fmt::format("{} and {} are both of rank {}; allowed: one file for each rank",
                                 files[rank - 1].path.string(), file, *found));
    }
    if (*found > rank) {
      throw BadInput(fmt::format(
          "{}: rank {} is missing, though there is {}",
          (first.path.parent_path() / fmt::format("{}.{}.et", first.name, rank)).string(), rank,
          file));
    }
  }
}

/// Tells a gzipped file by its content, not by its name.
std::string read_unpacked(const fs::path& path, const Inputs& inputs) {
  const auto fail = [&](std::string_view problem) {
    return BadInput(fmt::format("{}: {}", path.string(), problem));
  };
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    throw fail("it is not a regular file");
  }
  std::string packed = inputs.bytes(path);
  if (!packed.starts_with(kGzipMark)) {
    return packed;
  }
  z_stream stream{.next_in = reinterpret_cast<Bytef*>(packed.data()),
                  .avail_in = static_cast<uInt>(packed.size())};
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> end(&stream, inflateEnd);
  std::string bytes;
  std::array<char, 65536> block{};
  int status = inflateInit2(&stream, MAX_WBITS + kGzipHeader);
  while (status == Z_OK) {
    stream.next_out = reinterpret_cast<Bytef*>(block.data());
    stream.avail_out = block.size();
    status = inflate(&stream, Z_NO_FLUSH);
    const std::size_t length = block.size() - stream.avail_out;
    if (bytes.size() + length > kMaxFileBytes.value()) {
      throw fail(fmt::format("the file is too large; allowed: up to {} MiB when unpacked",
                             kMaxFileBytes.value() >> 20U));
    }
    bytes.append(block.data(), length);
    // Several members make one file. Padding may follow the last.
    if (status == Z_STREAM_END &&
        std::string_view(packed).substr(packed.size() - stream.avail_in).starts_with(kGzipMark)) {
      status = inflateReset(&stream);
    }
  }
  if (status != Z_STREAM_END) {
    throw fail(fmt::format("the gzip data is {} after {} bytes",
                           status == Z_BUF_ERROR ? "truncated" : "corrupt", bytes.size()));
  }
  return bytes;
}

}  // namespace

std::vector<workload::Trace> read_chakra(const fs::path& path, const Inputs& inputs,
                                         const workload::Gpu& gpu, Warnings& warnings) {
  const std::vector<RankFile> files = list_files(path);
  if (files.size() > 1) {
    check_ranks(files);
  }
  TraceReading reading{.gpu = gpu};
  std::vector<workload::Trace> traces;
  traces.reserve(files.size());
  for (const RankFile& file : files) {
    const std::uint32_t rank =
        files.size() > 1 || file.is_surely_a_rank ? file.rank.value_or(0) : 0;
    traces.push_back(
        parse_chakra(file.path.string(), rank, read_unpacked(file.path, inputs), reading));
  }
  if (reading.nodes == workload::kMaxTraceNodes) {
    throw BadInput(fmt::format("{}: the trace has no nodes", traces.front().file));
  }
  reading.omissions.report(warnings);
  return traces;
}

}  // namespace weft::formats
