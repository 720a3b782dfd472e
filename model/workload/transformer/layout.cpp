#include "model/workload/transformer/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/core/errors.hpp"

namespace weft::workload {
namespace {

using Way = std::pair<std::string_view, std::uint32_t Layout::*>;

constexpr std::array kWays{Way{"tp", &Layout::tp},
                           Way{"pp", &Layout::pp},
                           Way{"cp", &Layout::cp},
                           Way{"ep", &Layout::ep},
                           Way{"interleave", &Layout::interleave},
                           Way{"micro-batch", &Layout::micro_batch}};

/// Tries what the ways from `next` on may be. It keeps to those that the user has raised above 1.
struct Nearest {
  void search(Layout layout, std::size_t next = 0, double distance = 0) {
    if (distance >= least) {
      return;
    }
    if (next == kWays.size()) {
      if (flaw_of(layout, model, gpus).empty()) {
        least = distance;
        found = layout;
      }
      return;
    }
    const auto member = kWays.at(next).second;
    const std::uint32_t asked = layout.*member;
    std::vector values = divisors(gpus);
    if (member == &Layout::interleave) {
      values = {asked, std::clamp((model.layers() + 2) / layout.pp, 1U, asked), 1};
    } else if (member == &Layout::micro_batch) {
      values = divisors(*layout.batch, asked);
    }
    const auto away = [&](std::uint32_t value) { return std::abs(std::log(1.0 * value / asked)); };
    std::ranges::stable_sort(values, {}, away);
    for (const std::uint32_t value : values) {
      layout.*member = value;
      if (member != &Layout::cp || gpus % (layout.tp * layout.pp * value) == 0) {
        search(layout, next + 1, distance + away(value) * (asked == 1 ? 2 : 1));
      }
    }
  }

  const Transformer& model;
  std::uint32_t gpus;
  double least = INFINITY;
  std::optional<Layout> found;
};

}  // namespace

std::string Layout::ways(const Layout* before) const {
  std::string flags;
  for (const auto& [name, member] : kWays) {
    const bool is_shown = this->*member > 1 || (before != nullptr && before->*member > 1);
    flags += is_shown ? fmt::format(" --{} {}", name, this->*member) : "";
  }
  return flags.empty() ? "--tp 1" : flags.substr(1);
}

std::string flaw_of(const Layout& layout, const Transformer& model, std::uint32_t gpus) {
  const std::uint32_t tp = layout.tp;
  if (const std::uint32_t replica = tp * layout.pp * layout.cp; gpus % replica != 0) {
    return fmt::format("tp times pp times cp is {}, which does not divide the {} GPUs", replica,
                       gpus);
  }
  if (model.heads % tp != 0 || std::max(model.kv_heads, tp) % std::min(model.kv_heads, tp) != 0) {
    return fmt::format("tp is {}, which does not divide the model's {} heads and {} heads of keys",
                       tp, model.heads, model.kv_heads);
  }
  if (layout.interleave > 1 && layout.pp == 1) {
    return fmt::format("interleave is {}, and there is one stage", layout.interleave);
  }
  if (const std::uint32_t chunks = layout.pp * layout.interleave; chunks > model.layers() + 2) {
    return fmt::format(
        "pp times interleave is {}, and the model has {} layers, an embedding and a head", chunks,
        model.layers());
  }
  if (layout.ep > 1 && (model.experts == 0 || model.experts % layout.ep != 0)) {
    return model.experts == 0
               ? fmt::format("ep is {}, and the model has no experts", layout.ep)
               : fmt::format("ep is {}, which does not divide the model's {} experts", layout.ep,
                             model.experts);
  }
  if (gpus / layout.pp % layout.ep != 0) {
    return fmt::format("ep is {}, which does not divide the {} GPUs of a stage", layout.ep,
                       gpus / layout.pp);
  }
  if (const std::uint32_t ways = layout.cp * (layout.sequence_parallel ? tp : 1);
      *layout.sequence % ways != 0) {
    return fmt::format("a sequence of {} tokens does not divide among {} GPUs", *layout.sequence,
                       ways);
  }
  if (const std::uint32_t least = layout.replicas(gpus) * layout.micro_batch;
      *layout.batch % least != 0) {
    return fmt::format(
        "the batch is {}, and not a multiple of {}: {} replicas with a micro-batch of {}",
        *layout.batch, least, layout.replicas(gpus), layout.micro_batch);
  }
  return "";
}

void check_divides(const Layout& layout, const Transformer& model, std::uint32_t gpus) {
  if (const std::string flaw = flaw_of(layout, model, gpus); !flaw.empty()) {
    Nearest nearest{model, gpus};
    nearest.search(layout);
    throw BadInput(
        flaw + (nearest.found ? "; the nearest layout that works is " + nearest.found->ways(&layout)
                              : "; no layout works with this batch and these GPUs"));
  }
}

std::vector<std::uint32_t> divisors(std::uint32_t number, std::uint32_t most) {
  std::vector<std::uint32_t> all;
  for (std::uint32_t each = 1; each <= std::min(number, most); ++each) {
    if (number % each == 0) {
      all.push_back(each);
    }
  }
  return all;
}

std::vector<std::uint32_t> first_layers(std::uint32_t layers, std::uint32_t chunks) {
  const std::uint32_t ends = layers % chunks == 0 ? 0 : 1;
  const std::uint32_t places = layers + 2 * ends;
  std::vector<std::uint32_t> firsts{0};
  // The first chunks take what is left over, as the head is heavy and the embedding light.
  for (std::uint32_t chunk = 1; chunk < chunks; ++chunk) {
    firsts.push_back(chunk * (places / chunks) + std::min(chunk, places % chunks) - ends);
  }
  firsts.push_back(layers);
  return firsts;
}

}  // namespace weft::workload
