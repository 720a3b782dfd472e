#include "sw/experiments/flow_terms.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "sw/experiments/receiver.hpp"

namespace weft::experiments {
namespace {

/// Long enough for several pages of the default size, and some milliseconds to simulate.
constexpr std::uint64_t kStoresInLongTransfer = 16384;
/// A block that delays the long transfer by less than this share keeps up with its links.
constexpr double kKeepsUp = 0.02;

/// By protocol. Fitted to packets on congested links; docs/studies/flows.md says how.
constexpr std::array<flow::Protocol::Losses, 7> kLosses{{
    {},                                                 // A fixed rate
    {.at_switch = {1, 0.84}, .on_circuit = {1, 0.92}},  // Reno
    {.at_switch = {1, 0.80}, .on_circuit = {1, 0.68}},  // Cubic
    {.at_switch = {0.92, 1}, .on_circuit = {1, 0.72}},  // DCTCP
    {.at_switch = {0.76, 1}, .on_circuit = {1, 0.84}},  // DCQCN
    {.at_switch = {1, 0.72}, .on_circuit = {1, 0.48}},  // Swift
    {.at_host = {1, 0.84}, .at_switch = {1, 0.88}},     // Homa
}};

}  // namespace

flow::TranslationCost measure_translation(const CollectiveSettings& settings,
                                          const Platform& platform) {
  // Where a walk fetches a line, the line counts as the page.
  const mmu::Config& block = settings.mmu;
  const bool lines = block.line_pages != 0 && settings.page_size == mmu::PageSize::k4KiB;
  const unsigned in_a_walk = lines ? mmu::kPagesInLine : 1;
  const unsigned entries =
      std::max(block.l2_entries + block.l1_entries, lines ? block.line_pages : 0);
  const Bytes page = page_bytes(settings.page_size) * in_a_walk;
  const Bytes brief = settings.pod.burst_size * block.stations;
  const Bytes lasting = settings.pod.store_size * kStoresInLongTransfer;
  // A page is fresh only beyond those that are fetched ahead of a stream.
  const Bytes apart = round_up(brief, page) + page * (lines ? block.stream_lines : 0);
  // Cold, then to a fresh page, then to that again, and then long: each as its offset and size.
  const std::array<Receiver::Landing, 4> transfers{
      {{Bytes(0), brief}, {apart, brief}, {apart, brief}, {apart * 2, lasting}}};

  const auto time_each = [&](Translation translation) {
    std::vector<Picoseconds> times;
    Receiver::run(settings, apart * 2 + lasting, translation, platform, [&](Receiver& receiver) {
      for (const Receiver::Landing& transfer : transfers) {
        times.push_back(receiver.store({&transfer, 1}));
      }
    });
    return times;
  };
  const std::vector<Picoseconds> free = time_each(Translation::kFree);
  const std::vector<Picoseconds> paid = time_each(Translation::kByBlocks);

  flow::TranslationCost cost{.cold = paid[0] - free[0],
                             .fresh = paid[1] - free[1],
                             .warm = paid[2] - free[2],
                             .page = page,
                             .pages_held = entries / in_a_walk};
  const double sending = real(free[3]) - real(free[1]);
  const double held_up = real(paid[3]) - real(paid[1]);
  if (sending > 0 && held_up > sending * (1 + kKeepsUp)) {
    cost.rate = real(lasting - brief) / held_up;
  }
  if (settings.warm != WarmUp::kNone && *settings.warm_lead > Picoseconds(0)) {
    cost.cold = cost.fresh = cost.warm;
  }
  return cost;
}

flow::Protocol flow_protocol(const MlccSettings& settings, const NicSetup& setup) {
  using enum nic::Protocol;
  const nic::Protocol protocol = settings.protocol;
  flow::Protocol fluid{.losses = kLosses.at(static_cast<std::size_t>(protocol)),
                       .period = period_of(settings.clock)};
  if (protocol != kFixed && protocol != kDcqcn) {
    fluid.window = protocol == kHoma ? setup.profile.homa_window : setup.profile.window_maximum;
  }
  return fluid;
}

flow::Sender::Terms flow_terms(const driver::FlowSettings& flow, const driver::JobSettings& job,
                               const driver::NicProfile& profile) {
  flow::Sender::Terms terms{
      .cap = flow.limit.rate ? flow::rate_of(*flow.limit.rate) : flow::kUnlimited,
      .priority = flow.limit.priority};
  if (job.scales_increase || job.scales_decrease || job.scales_timer || job.priorities) {
    terms.mlcc = {job.slope,
                  job.intercept,
                  job.max_bytes,
                  profile.phase_gap,
                  std::ldexp(1, -static_cast<int>(profile.phase_bytes_decay)),
                  job.shares_increase};
    if (job.priorities) {
      terms.mlcc->ranking = {real(profile.mlcc_reference), flow::rate_of(profile.mlcc_patience)};
    }
  }
  return terms;
}

}  // namespace weft::experiments
