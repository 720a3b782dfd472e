#include "sw/experiments/collective_warm_up.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "sw/experiments/collective_host.hpp"

namespace weft::experiments {
namespace {

/// The most addresses in one prefetch command.
constexpr std::uint32_t kLongestCommand = std::numeric_limits<std::uint16_t>::max();

/// Extends the last command if the address is its next, and else starts another.
void append(std::vector<driver::Prefetch>& commands, NetworkAddress address,
            mmu::StationMask stations) {
  if (!commands.empty() && commands.back().count < kLongestCommand &&
      commands.back().stations == stations) {
    driver::Prefetch& last = commands.back();
    if (last.count == 1 && address > last.base) {
      last.stride = address - last.base;
    }
    if (address == last.base + last.stride * last.count) {
      ++last.count;
      return;
    }
  }
  commands.push_back({.context = kJobContext, .base = address, .stations = stations});
}

}  // namespace

WarmUpPlan::WarmUpPlan(const collective::Program& program, const collective::Layout& layout,
                       Bytes page_size, std::uint32_t first_pages, std::uint32_t gpus_per_rack,
                       const store::Network& network) {
  const std::uint32_t ranks = program.shape().ranks;
  std::vector<std::map<std::pair<mmu::StationMask, NetworkAddress>, Page>> earliest(ranks);
  collective::Layout::Inboxes inboxes = layout.inboxes();

  program.for_each_step([&](collective::StepId id, const collective::Step& step) {
    if (!uses(step.action).sends || layout.chunk_size() == Bytes(0)) {
      return;
    }
    const bool put = step.action == collective::Action::kPut;
    const NetworkAddress first =
        put ? layout.address(step.send_to, step.destination, 0) : inboxes.place(id, step);
    const NetworkAddress last = put ? layout.address(step.send_to, step.destination, step.count - 1)
                                    : first + layout.chunk_size() * (step.count - 1);
    if (id.rank / gpus_per_rack != step.send_to / gpus_per_rack) {
      return;
    }
    const mmu::StationMask stations = network.stations(route_of(id, step));
    NetworkAddress page = first - Bytes(first.value() % page_size.value());
    for (std::uint32_t n = 0; n < first_pages && page < last + layout.chunk_size(); ++n) {
      const Page use{n, (step.send_to + ranks - id.rank) % ranks, page, step.way, stations};
      Page& best = earliest[step.send_to].try_emplace({stations, page}, use).first->second;
      if (std::pair(use.ordinal, use.distance) < std::pair(best.ordinal, best.distance)) {
        best = use;
      }
      page += page_size;
    }
  });

  for (const auto& of_receiver : earliest) {
    std::vector<Page>& pages = pages_.emplace_back();
    for (const auto& [place, use] : of_receiver) {
      pages.push_back(use);
    }
    std::ranges::stable_sort(pages, {}, &Page::ordinal);
  }
}

void WarmUpPlan::pretranslate(store::Network& network) const {
  const auto gpus = static_cast<std::uint32_t>(pages_.size());
  std::vector<
      std::tuple<std::uint32_t, std::uint32_t, std::uint32_t, NetworkAddress, collective::Way>>
      requests;
  for (std::uint32_t receiver = 0; receiver < gpus; ++receiver) {
    for (const Page& page : pages_[receiver]) {
      requests.emplace_back(page.ordinal, page.distance, receiver, page.address, page.way);
    }
  }
  std::ranges::sort(requests);
  for (const auto& [ordinal, distance, receiver, address, way] : requests) {
    network.pretranslate({(receiver + gpus - distance) % gpus, receiver, way}, address);
  }
}

void WarmUpPlan::prefetch(std::span<driver::MmuDriver> drivers,
                          const std::function<bool()>& too_late) const {
  std::vector<std::vector<driver::Prefetch>> commands(pages_.size());
  std::size_t rounds = 0;
  for (std::size_t gpu = 0; gpu < pages_.size(); ++gpu) {
    for (const Page& page : pages_[gpu]) {
      append(commands[gpu], page.address, page.stations);
    }
    rounds = std::max(rounds, commands[gpu].size());
  }
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t gpu = 0; gpu < commands.size(); ++gpu) {
      if (round < commands[gpu].size() && !too_late()) {
        drivers[gpu].prefetch(commands[gpu][round]);
      }
    }
  }
}

}  // namespace weft::experiments
