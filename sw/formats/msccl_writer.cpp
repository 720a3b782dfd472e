#include "sw/formats/msccl_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iterator>

#include "sw/formats/msccl_blocks.hpp"
#include "sw/formats/msccl_names.hpp"
#include "sw/formats/msccl_runtime.hpp"
#include "sw/formats/xml.hpp"

namespace weft::formats {
namespace {

using collective::Buffer;

// An element is one line of ten attributes, or two short lines.
static_assert(msccl::kMostElements * 200 < kMaxFileBytes.value());
static_assert(msccl::kMostElements * 3 < kMaxXmlTags);
static_assert(msccl::kMostElements * 11 < kMaxXmlAttributes);

constexpr std::size_t kLongestProgramName = 63;
/// The runtime uses a program only for the sizes that it names.
constexpr std::uint64_t kMaxBytes = std::uint64_t{1} << 40U;

std::uint32_t channels_of(const msccl::Listing& listing) {
  std::uint32_t channels = 1;
  for (const msccl::Gpu& gpu : listing.gpus) {
    for (const msccl::ThreadBlock& block : gpu) {
      channels = std::max(channels, block.channel + 1);
    }
  }
  return channels;
}

std::string plain_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name.substr(0, kLongestProgramName);
}

std::int64_t or_none(std::optional<std::uint32_t> peer) { return peer ? std::int64_t{*peer} : -1; }

void append_block(std::string& text, const msccl::ThreadBlock& block) {
  const auto out = std::back_inserter(text);
  fmt::format_to(out, "    <tb id=\"{}\" send=\"{}\" recv=\"{}\" chan=\"{}\">\n", block.id,
                 or_none(block.send_to), or_none(block.receive_from), block.channel);
  std::size_t number = 0;
  for (const msccl::Step& step : block.steps) {
    const auto letter = [](collective::Chunks chunks) {
      return kBufferLetters.at(static_cast<std::size_t>(chunks.buffer));
    };
    const auto offset = [&](collective::Chunks chunks) {
      return step.count == 0 ? -1 : std::int64_t{chunks.first};
    };
    fmt::format_to(out,
                   "      <step s=\"{}\" type=\"{}\" srcbuf=\"{}\" srcoff=\"{}\" dstbuf=\"{}\" "
                   "dstoff=\"{}\" cnt=\"{}\" depid=\"{}\" deps=\"{}\" hasdep=\"{:d}\"/>\n",
                   number++, kTypeNames.at(static_cast<std::size_t>(step.action)),
                   letter(step.source), offset(step.source), letter(step.destination),
                   offset(step.destination), step.count,
                   step.after ? std::int64_t{step.after->lane} : -1,
                   step.after ? std::int64_t{step.after->step} : -1, step.awaited);
  }
  text += "    </tb>\n";
}

}  // namespace

void MscclSize::add(const collective::Step& step) {
  elements_ += msccl::least_elements(step);
  msccl::check_elements(program_, elements_);
}

MscclXml write_msccl(const collective::Program& program) {
  msccl::Listing lowered = msccl::lower(program, msccl::Ways::kBoth);
  std::optional<collective::StepId> stalled = stalled_send(lowered, msccl::kRoomOfSimple);
  if (stalled) {
    lowered = msccl::lower(program, msccl::Ways::kOne);
    stalled = stalled_send(lowered, msccl::kRoomOfSimple);
  }
  std::vector<std::string> warnings = limits_passed(lowered);
  if (stalled) {
    warnings.push_back(fmt::format(
        "the MSCCL program would hang on GPUs: on rank {}, step {} of thread block {} waits for "
        "room, as a connection holds {} messages",
        stalled->rank, stalled->step, stalled->lane, msccl::kRoomOfSimple));
  }

  const collective::Shape& shape = lowered.shape;
  std::string text = fmt::format(
      "<algo name=\"{}\" proto=\"Simple\" nchannels=\"{}\" nchunksperloop=\"{}\" ngpus=\"{}\" "
      "coll=\"{}\" inplace=\"{:d}\" outofplace=\"{:d}\" minBytes=\"0\" maxBytes=\"{}\">\n",
      plain_name(program.name()), channels_of(lowered), shape.chunks, shape.ranks,
      shape.custom ? kCustom
                   : collective::kCollectiveNames.at(static_cast<std::size_t>(shape.collective)),
      shape.in_place, !shape.in_place, kMaxBytes);
  for (std::size_t rank = 0; rank < lowered.gpus.size(); ++rank) {
    text += fmt::format("  <gpu id=\"{}\" i_chunks=\"{}\" o_chunks=\"{}\" s_chunks=\"{}\">\n", rank,
                        shape.chunks_in(Buffer::kInput), shape.chunks_in(Buffer::kOutput),
                        shape.scratch_chunks);
    for (const msccl::ThreadBlock& block : lowered.gpus[rank]) {
      append_block(text, block);
    }
    text += "  </gpu>\n";
  }
  text += "</algo>\n";
  return {std::move(text), std::move(warnings)};
}

}  // namespace weft::formats
