#include "sw/formats/msccl_parser.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "sw/formats/msccl_names.hpp"
#include "sw/formats/msccl_runtime.hpp"
#include "sw/formats/xml.hpp"

namespace weft::formats::msccl {
namespace {

using collective::Action;
using collective::Buffer;

constexpr auto kMaxIndex = static_cast<std::uint32_t>(collective::kMaxChunks);

/// An attribute that RCCL needs, and the words that it may be. With none it is a number.
struct Needed {
  const char* key;
  Names words;
};

constexpr std::array<std::string_view, 3> kProtocols{"Simple", "LL", "LL128"};
/// As one runtime or the other spells them.
constexpr std::array<std::string_view, 6> kCollectiveWords{
    "alltoall", "allreduce", "allgather", "reducescatter", "reduce_scatter", kCustom};

constexpr std::array kOfAlgo{Needed{"coll", kCollectiveWords},
                             Needed{"proto", kProtocols},
                             Needed{"ngpus"},
                             Needed{"nchunksperloop"},
                             Needed{"nchannels"},
                             Needed{"inplace"},
                             Needed{"outofplace"},
                             Needed{"minBytes"},
                             Needed{"maxBytes"}};
constexpr std::array kOfGpu{Needed{"id"}, Needed{"i_chunks"}, Needed{"o_chunks"},
                            Needed{"s_chunks"}};
constexpr std::array kOfBlock{Needed{"id"}, Needed{"send"}, Needed{"recv"}, Needed{"chan"}};
constexpr std::array kOfStep{Needed{"s"},      Needed{"type", kTypeNames},
                             Needed{"srcoff"}, Needed{"srcbuf", kBufferLetters},
                             Needed{"dstoff"}, Needed{"dstbuf", kBufferLetters},
                             Needed{"cnt"},    Needed{"depid"},
                             Needed{"deps"},   Needed{"hasdep"}};

/// The runtimes read 010 as 8, and 1e1 as 1.
bool is_plain_number(std::string_view text) {
  text.remove_prefix(text.starts_with('-') ? 1 : 0);
  return text == "0" || (!text.empty() && text.front() != '0' &&
                         text.find_first_not_of("0123456789") == std::string_view::npos);
}

bool is_set(const XmlElement& element, const char* key) {
  return element.text(key) && element.number(key, 0, 1) == 1;
}

/// The elements by their attribute `key`, which must number them from 0, in any order.
std::vector<XmlElement> numbered(const std::vector<XmlElement>& elements, const char* key) {
  std::vector<XmlElement> ordered = elements;
  std::vector<bool> seen(elements.size());
  for (const XmlElement& element : elements) {
    const std::uint32_t number =
        element.number(key, 0, static_cast<std::uint32_t>(elements.size() - 1));
    if (seen[number]) {
      element.fail(fmt::format("{} is {} for the second time; allowed: once", key, number));
    }
    seen[number] = true;
    ordered[number] = element;
  }
  return ordered;
}

collective::Shape read_shape(const XmlElement& algo, const std::vector<XmlElement>& gpus) {
  std::vector<std::string_view> names(collective::kCollectiveNames.begin(),
                                      collective::kCollectiveNames.end());
  names.push_back(kCustom);
  const std::size_t collective = algo.choice("coll", names);
  const bool custom = names[collective] == kCustom;
  collective::Shape shape{.collective = custom ? collective::Collective::kAllReduce
                                               : static_cast<collective::Collective>(collective),
                          .ranks = algo.number("ngpus", 1, collective::kMaxRanks),
                          .chunks = algo.number("nchunksperloop", 1, kMaxIndex),
                          .in_place = algo.number("inplace", 0, 1) == 1,
                          .custom = custom};
  if (gpus.size() != shape.ranks) {
    algo.fail(fmt::format("ngpus is {}, but the number of <gpu> elements is {}", shape.ranks,
                          gpus.size()));
  }
  for (const XmlElement& gpu : gpus) {
    shape.scratch_chunks = std::max(shape.scratch_chunks, gpu.number("s_chunks", 0, kMaxIndex));
  }
  collective::validate(shape, algo.place());
  return shape;
}

class Parser {
 public:
  explicit Parser(Warnings& warnings) : warnings_(warnings) {}

  Parsed parse(const XmlElement& algo) && {
    const std::vector<XmlElement> gpus = algo.children("gpu");
    collective::Shape& shape = parsed_.listing.shape;
    shape = read_shape(algo, gpus);
    check_attributes(algo, kOfAlgo);
    parsed_.room = algo.text("proto") == kProtocols[0] ? kRoomOfSimple : kRoomOfLowLatency;
    parsed_.also_out_of_place = is_set(algo, "outofplace") && shape.in_place;
    if (!shape.in_place && algo.text("outofplace") && !is_set(algo, "outofplace")) {
      warn(algo, "inplace and outofplace are both 0, so RCCL never takes the program");
    }
    if (algo.text("nchannels")) {
      channels_ = algo.number("nchannels", 0, kMaxIndex);
    }
    for (const XmlElement& gpu : numbered(gpus, "id")) {
      read_gpu(gpu);
    }
    // Nothing says where the smaller buffer of a custom collective lies in the larger.
    shape.in_place = shape.in_place && !(shape.custom && has_two_sizes_);
    return std::move(parsed_);
  }

 private:
  /// Only for the first element of which this `text` is said.
  template <typename... Values>
  void warn(const XmlElement& element, std::string_view text, const Values&... values) {
    if (said_.insert(text).second) {
      warnings_.add(element.message(fmt::format(fmt::runtime(text), values...)));
    }
  }

  void check_attributes(const XmlElement& element, std::span<const Needed> needed) {
    std::vector<std::string_view> missing;
    for (const auto& [key, words] : needed) {
      const std::optional<std::string_view> text = element.text(key);
      if (!text) {
        missing.emplace_back(key);
      } else if (words.empty() && !is_plain_number(*text)) {
        warn(element, "{} is {}; a runtime needs plain digits", key, shown(*text));
      } else if (!words.empty() && std::ranges::count(words, *text) == 0) {
        warn(element, "{} is {}; a runtime needs exactly one of {}", key, shown(*text),
             fmt::to_string(fmt::join(words, ", ")));
      }
    }
    if (!missing.empty()) {
      warn(element,
           needed.data() == kOfAlgo.data() ? "RCCL refuses the file without {}"
                                           : "a runtime refuses the file without {}",
           fmt::to_string(fmt::join(missing, ", ")));
    }
  }

  void read_gpu(const XmlElement& element) {
    const std::uint32_t chunks = parsed_.listing.shape.chunks;
    declared_ = {element.number("i_chunks", 0, chunks), element.number("o_chunks", 0, chunks),
                 element.number("s_chunks", 0, kMaxIndex)};
    has_two_sizes_ |= declared_[0] != declared_[1] && declared_[0] > 0 && declared_[1] > 0;
    check_attributes(element, kOfGpu);
    if (element.has_child(kCopy)) {
      warn(element, "<copy> moves nothing: the runtimes pass over it, and so does this run");
    }

    const std::vector<XmlElement> blocks = element.children("tb", kCopy);
    lane_of_id_.clear();
    for (const XmlElement& block : blocks) {
      const std::uint32_t id = block.number("id", 0, kMaxIndex);
      if (!lane_of_id_.emplace(id, static_cast<std::uint32_t>(lane_of_id_.size())).second) {
        block.fail(fmt::format("id is {} for the second time; allowed: once", id));
      }
      if (id >= blocks.size()) {
        warn(block, "id is {}; a runtime needs ids from 0 on, with no gap", id);
      }
    }
    Gpu gpu;
    for (const XmlElement& block : blocks) {
      gpu.push_back(read_block(block));
    }
    parsed_.listing.gpus.push_back(std::move(gpu));
  }

  ThreadBlock read_block(const XmlElement& element) {
    const std::uint32_t last_rank = parsed_.listing.shape.ranks - 1;
    ThreadBlock block{.id = element.number("id", 0, kMaxIndex),
                      .send_to = element.number_or_none("send", last_rank),
                      .receive_from = element.number_or_none("recv", last_rank)};
    if (!block.send_to && !block.receive_from && element.text("chan") == "-1") {
      warn(element, "chan is -1, which RCCL refuses");
    } else {
      block.channel = element.number("chan", 0, collective::kMaxChannels - 1);
    }
    check_attributes(element, kOfBlock);
    if (block.channel >= channels_ && (block.send_to || block.receive_from)) {
      warn(element, "chan is {}, but a runtime connects only nchannels, which is {}", block.channel,
           channels_);
    }
    if (const std::size_t rank = parsed_.listing.gpus.size();
        block.send_to == rank || block.receive_from == rank) {
      warn(element, "a peer is the GPU itself, which a runtime refuses");
    }

    const std::vector<XmlElement> steps = element.children("step");
    numbered(steps, "s");
    bool after_waiting_nop = false;
    for (const XmlElement& each : steps) {
      if (const std::uint32_t number = each.number("s", 0, kMaxIndex);
          number != block.steps.size()) {
        warn(each, "s is {}, but it runs as step {}: a GPU goes by the order in the file", number,
             block.steps.size());
      }
      const Step& step = block.steps.emplace_back(read_step(each, block));
      if (after_waiting_nop && step.action != Action::kNothing && !step.after) {
        warn(each, "depid is -1 after a nop that waits, which a runtime refuses");
      }
      after_waiting_nop = step.action == Action::kNothing && (after_waiting_nop || step.after);
    }
    return block;
  }

  Step read_step(const XmlElement& element, const ThreadBlock& block) {
    element.check_is_empty();
    const std::size_t type = element.choice("type", kTypeNames);
    Step step{.action = static_cast<Action>(type),
              .after = read_dependency(element),
              .awaited = is_set(element, "hasdep"),
              .line = element.line()};
    const collective::Uses uses = collective::uses(step.action);
    const bool lacks_send = uses.sends && !block.send_to;
    if (lacks_send || (uses.receives && !block.receive_from)) {
      element.fail(fmt::format("type is '{}', but its <tb> has {}=\"-1\"", kTypeNames.at(type),
                               lacks_send ? "send" : "recv"));
    }
    if (step.action != Action::kNothing) {
      step.count = element.number("cnt", 1, kMaxIndex);
    }
    if (uses.source) {
      step.source = read_chunks(element, "srcbuf", "srcoff", step.count);
    }
    if (uses.destination) {
      step.destination = read_chunks(element, "dstbuf", "dstoff", step.count);
      if (step.destination.buffer == Buffer::kInput &&
          (!parsed_.listing.shape.in_place || parsed_.also_out_of_place)) {
        warn(element, "dstbuf is i, so out of place the program changes its caller's input");
      }
    }
    check_attributes(element, kOfStep);
    return step;
  }

  collective::Chunks read_chunks(const XmlElement& element, const char* buffer, const char* offset,
                                 std::uint32_t count) {
    const std::size_t index = element.choice(buffer, kBufferLetters);
    const collective::Chunks chunks{static_cast<Buffer>(index),
                                    element.number(offset, 0, kMaxIndex)};
    // Writers give 0 for a buffer that lies in the other. The program's shape then bounds it.
    if (declared_.at(index) == 0 && chunks.buffer != Buffer::kScratch &&
        parsed_.listing.shape.in_place) {
      warn(element, "{0} is {1} and {1}_chunks is 0, which a runtime refuses", buffer,
           kBufferLetters.at(index));
    } else if (chunks.first + count > declared_.at(index)) {
      element.fail(fmt::format("{} is {} and cnt is {}, but this GPU's {}_chunks is {}", offset,
                               chunks.first, count, kBufferLetters.at(index), declared_.at(index)));
    }
    return chunks;
  }

  [[nodiscard]] std::optional<collective::Dependency> read_dependency(
      const XmlElement& element) const {
    const std::optional<std::uint32_t> id = element.number_or_none("depid", kMaxIndex);
    if (!id) {
      return std::nullopt;
    }
    const auto lane = lane_of_id_.find(*id);
    if (lane == lane_of_id_.end()) {
      element.fail(fmt::format("depid is {}; allowed: -1, or the id of a <tb> on this GPU", *id));
    }
    return collective::Dependency{lane->second, element.number("deps", 0, kMaxIndex)};
  }

  /// TACCL and TE-CCL write this element for a GPU's own chunks.
  static constexpr const char* kCopy = "copy";

  Warnings& warnings_;
  std::set<std::string_view> said_;
  Parsed parsed_;
  std::uint32_t channels_ = collective::kMaxChannels;
  bool has_two_sizes_ = false;  ///< Some GPU's input and output differ in length.
  // Of the GPU in hand.
  std::array<std::uint32_t, kBufferLetters.size()> declared_{};
  std::map<std::uint32_t, std::uint32_t> lane_of_id_;
};

}  // namespace

Parsed parse(const TextFile& file, Warnings& warnings) {
  const XmlDocument document(file);
  for (const std::string_view mark : {"<?", "\t<", "='"}) {
    const std::string_view before = file.text().substr(0, file.text().find(mark));
    const bool in_comment = before.rfind("<!--") + 1 > before.rfind("-->") + 1;
    if (before.size() < file.text().size() && !in_comment) {
      warnings.add(
          fmt::format("{}:{}: the runtimes' parser takes no XML declaration, tabs or single quotes",
                      file.name(), 1 + std::ranges::count(before, '\n')));
    }
  }
  return Parser(warnings).parse(document.root("algo"));
}

}  // namespace weft::formats::msccl
