#include "tb/random/mmu_host.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "model/core/errors.hpp"
#include "model/mmu/registers.hpp"

namespace weft::tb {
namespace {

namespace reg = mmu::reg;
using mmu::PageSize;
using mmu::TableMode;

constexpr std::uint32_t kWindowBytes = 512;

enum Operation : std::uint8_t { kInvalidateAll, kInvalidateContext, kInvalidateRange, kSetContext };

/// Every offset, and more often those whose value depends on the cycle of the read.
std::vector<std::uint32_t> stray_offsets() {
  std::vector<std::uint32_t> offsets;
  for (std::uint32_t offset = 0; offset < kWindowBytes; offset += 4) {
    offsets.insert(
        offsets.end(),
        {offset, reg::status::kOffset,
         offset % 8 == 0 ? reg::fault::kOffset : reg::counter_low::kOffset,
         offset % 8 == 0 ? reg::quiesce::kOffset : reg::inspected::kOffset + offset % 12});
  }
  return offsets;
}

/// A random word in which some fields are then given values.
class Word {
 public:
  explicit Word(Rng& rng) : value_(rng.word()) {}

  template <typename Value>
  Word& with(RegisterField field, Value value) {
    value_ = (value_ & ~field.mask()) | field.put(static_cast<std::uint64_t>(value));
    return *this;
  }
  [[nodiscard]] std::uint32_t value() const { return value_; }

 private:
  std::uint32_t value_;
};

Word maintain_word(Rng& rng, unsigned operation, unsigned context, PageSize size) {
  return Word(rng)
      .with(reg::maintain::kOperation, operation)
      .with(reg::maintain::kContextId, context)
      .with(reg::maintain::kSize, size)
      .with(reg::maintain::kStart, 1);
}

Word prefetch_word(Rng& rng, unsigned count, unsigned context, PageSize size) {
  return Word(rng)
      .with(reg::prefetch::kCount, count)
      .with(reg::prefetch::kContextId, context)
      .with(reg::prefetch::kSize, size)
      .with(reg::prefetch::kStart, 1);
}

Word source_map_word(Rng& rng, unsigned source, unsigned context, bool enable) {
  return Word(rng)
      .with(reg::source_map::kSource, source)
      .with(reg::source_map::kContextId, context)
      .with(reg::source_map::kEnable, enable)
      .with(reg::source_map::kStart, 1);
}

Word inspect_word(Rng& rng, unsigned source, unsigned context) {
  return Word(rng)
      .with(reg::inspect::kSource, source)
      .with(reg::inspect::kContextId, context)
      .with(reg::inspect::kStart, 1);
}

PageSize random_size(Rng& rng) {
  return mmu::kPageSizes[rng.below(rng.percent(50) ? 3 : mmu::kPageSizes.size())];
}

}  // namespace

RandomMmuHost::RandomMmuHost(std::uint64_t seed, const mmu::Config& config,
                             const WorkingSet& working_set, RandomTables& tables,
                             MmuScoreboard& scoreboard)
    : rng_(seed),
      config_(config),
      working_set_(working_set),
      tables_(tables),
      scoreboard_(scoreboard),
      bus_(rng_.next(), stray_offsets(), ~(kWindowBytes - 4)),
      contexts_set_(config.contexts) {}

void RandomMmuHost::new_phase() {
  pause_bits_ = rng_.one_of({3U, 7U, 10U, 10U, 13U, 13U});
  favourite_ = rng_.one_of({&RandomMmuHost::prefetch, &RandomMmuHost::change_and_invalidate,
                            &RandomMmuHost::service_fault, &RandomMmuHost::write_stray});
  bus_.set_eagerness(rng_.one_of({100U, 100U, 70U, 30U}));
  next_action_ = now_;
}

void RandomMmuHost::drive(Cycle now, const mmu::Outputs& block, mmu::Inputs& inputs) {
  now_ = now;
  if (done()) {
    last_done_ = now;
  } else if (now - last_done_ > kPatience) {
    throw CheckFailed(fmt::format("cycle {}: no progress since cycle {}; the host waits for {}",
                                  now.value(), last_done_.value(),
                                  invalidation_ ? "an invalidation" : "the register port"));
  }
  if (bus_.done()) {
    start_something();
  }
  bus_.drive(block.registers, inputs.registers);
}

void RandomMmuHost::start_something() {
  if (resume_at_ != kNever && (now_ >= resume_at_ || pause_bits_ == 0)) {
    resume();
  } else if (resume_at_ != kNever && rng_.percent(quiet_poll_percent_)) {
    poll_quiet();
  } else if (pause_bits_ != 0 && sources_mapped_ < working_set_.sources().size()) {
    const unsigned context = rng_.below(config_.contexts);
    map(working_set_.sources()[sources_mapped_++], context);
  } else if (pause_bits_ != 0 && now_ >= next_action_) {
    constexpr std::array kActions{&RandomMmuHost::remap_source,
                                  &RandomMmuHost::set_context,
                                  &RandomMmuHost::change_and_invalidate,
                                  &RandomMmuHost::prefetch,
                                  &RandomMmuHost::give_bad_command,
                                  &RandomMmuHost::set_control,
                                  &RandomMmuHost::service_fault,
                                  &RandomMmuHost::control_counters,
                                  &RandomMmuHost::inspect,
                                  &RandomMmuHost::quiesce,
                                  &RandomMmuHost::write_stray};
    (this->*(rng_.percent(40) ? favourite_ : rng_.among(kActions)))();
    bus_.then([this] { next_action_ = now_ + Cycles(rng_.bits(pause_bits_)); });
  } else if (invalidation_) {
    if (rng_.percent(60)) {
      poll();
    }
  } else if (pause_bits_ != 0 && now_.value() % 64 == 0) {
    // Traffic that is all refused tests little, so contexts do not stay off for long.
    const auto context = scoreboard_.context_of(working_set_.draw(rng_).source);
    if (context && scoreboard_.root_of(*context).mode == TableMode::kOff) {
      set_context();
    }
  }
}

void RandomMmuHost::poll() {
  bus_.read(reg::status::kOffset, [this](std::uint32_t status) { note_status(status); });
}

void RandomMmuHost::note_status(std::uint32_t status) {
  if (invalidation_ && reg::status::kMaintainBusy.get(status) == 0) {
    scoreboard_.invalidated(*std::exchange(invalidation_, std::nullopt));
    ++invalidations_;
  }
}

void RandomMmuHost::command(std::uint32_t offset, std::uint32_t value, Verdict expected,
                            const std::function<void()>& on_accepted) {
  bus_.write(offset, value);
  bus_.read(reg::status::kOffset, [=, this](std::uint32_t status) {
    const bool refused = reg::status::kCommandRefused.get(status) != 0;
    if (expected == (refused ? Verdict::kAccepted : Verdict::kRefused)) {
      throw CheckFailed(fmt::format("cycle {}: the command {:#010x} at offset {:#x} was wrongly {}",
                                    now_.value(), value, offset, refused ? "refused" : "accepted"));
    }
    if (refused) {
      bus_.write(reg::status::kOffset, Word(rng_).with(reg::status::kCommandRefused, 1).value());
    } else if (on_accepted) {
      on_accepted();
    }
    note_status(status);
  });
}

void RandomMmuHost::write_address(std::uint32_t low_offset, std::uint64_t address) {
  bus_.write(low_offset, static_cast<std::uint32_t>(address));
  bus_.write(low_offset + 4,
             Word(rng_).with(reg::maintain_address_high::kPage, address >> 32U).value());
}

unsigned RandomMmuHost::context_for(const mmu::Request& request) {
  const unsigned any = rng_.below(config_.contexts);
  return rng_.percent(90) ? scoreboard_.context_of(request.source).value_or(any) : any;
}

void RandomMmuHost::map(unsigned source, std::optional<unsigned> context) {
  scoreboard_.mapping_source(source, context);
  const SourceSet& set =
      sources_set_[source] = {context.value_or(rng_.below(config_.contexts)), context.has_value()};
  command(reg::source_map::kOffset, source_map_word(rng_, source, set.context, set.enable).value(),
          Verdict::kAccepted, [this, source] { scoreboard_.mapped_source(now_, source); });
}

void RandomMmuHost::remap_source() {
  const unsigned source = working_set_.draw(rng_).source;
  const unsigned context = rng_.below(config_.contexts);
  map(source, rng_.percent(92) ? std::optional(context) : std::nullopt);
}

void RandomMmuHost::maintain(std::uint32_t value, const Invalidation& invalidation) {
  write_address(reg::maintain_address_low::kOffset, invalidation.address.value());
  command(reg::maintain::kOffset, value, invalidation_ ? Verdict::kEither : Verdict::kAccepted,
          [this, invalidation] {
            note_status(0);  // It would have been refused if the last one were not done.
            invalidation_ = invalidation;
            invalidation_->address = NetworkAddress(invalidation.address.value() %
                                                    (std::uint64_t{1} << config_.npa_bits));
          });
}

void RandomMmuHost::set_context() {
  if (invalidation_) {
    return;
  }
  const unsigned context = context_for(working_set_.draw(rng_));
  const auto mode = static_cast<TableMode>(rng_.percent(5) ? 0 : rng_.one_of({1, 2, 3, 3}));
  const PageSize usual = random_size(rng_);
  const TableRoot root = tables_.random_root(rng_, mode, usual);
  const PageSize merge = rng_.percent(60) ? usual : random_size(rng_);
  const std::uint64_t ignored_bits = rng_.next() & 0x100'0000'0000'3fff;

  scoreboard_.setting_context(now_, context, root);
  contexts_set_[context] = {root, merge};
  maintain(
      maintain_word(rng_, kSetContext, context, merge).with(reg::maintain::kMode, mode).value(),
      {now_, context, std::nullopt, NetworkAddress(root.address.value() | ignored_bits)});
}

void RandomMmuHost::change_and_invalidate() {
  const mmu::Request victim = working_set_.draw(rng_);
  const unsigned context = context_for(victim);
  const auto path = tables_.path(scoreboard_.root_of(context), victim.address);
  tables_.change(now_, rng_.percent(60) ? path.back() : rng_.among(path));

  const Operation operation = rng_.one_of(
      {kInvalidateAll, kInvalidateContext, kInvalidateRange, kInvalidateRange, kInvalidateRange});
  const PageSize size = random_size(rng_);
  maintain(maintain_word(rng_, operation, context, size).value(),
           {now_, operation == kInvalidateAll ? std::nullopt : std::optional(context),
            operation == kInvalidateRange ? std::optional(size) : std::nullopt, victim.address});
}

void RandomMmuHost::prefetch() {
  const mmu::Request near = working_set_.draw(rng_);
  const unsigned context = context_for(near);
  const unsigned count = rng_.magnitude(rng_.percent(98) ? 4 : 9);
  const PageSize size = random_size(rng_);
  if (rng_.percent(70)) {
    // From the top of the address space, it wraps.
    write_address(reg::prefetch_base_low::kOffset,
                  rng_.percent(95) ? near.address.value() : ~rng_.bits(16));
    bus_.write(reg::prefetch_stride::kOffset, rng_.one_of({0U, 1U, 1U, 16U, 512U, rng_.word()}));
    bus_.write(reg::prefetch_stations::kOffset, rng_.one_of({0U, ~0U, rng_.word(), rng_.word()}));
  }
  command(reg::prefetch::kOffset, prefetch_word(rng_, count, context, size).value(),
          Verdict::kEither, [this, count] { scoreboard_.counters().seen().prefetches += count; });
}

void RandomMmuHost::give_bad_command() {
  const bool bad_context = config_.contexts < 256 && rng_.percent(50);
  const unsigned context =
      bad_context ? rng_.one_of({config_.contexts, rng_.between(config_.contexts, 255)}) : 0;
  const auto size = static_cast<PageSize>(bad_context ? 0 : rng_.between(6, 7));
  const unsigned kind = rng_.below(6);
  if (kind == 4 && config_.spa_bits < mmu::kSystemAddressBits) {
    const unsigned bit = rng_.one_of(
        {config_.spa_bits, rng_.between(config_.spa_bits, mmu::kSystemAddressBits - 1)});
    write_address(reg::maintain_address_low::kOffset,
                  std::uint64_t{1} << bit | rng_.bits(config_.spa_bits));
    command(reg::maintain::kOffset, maintain_word(rng_, kSetContext, 0, PageSize::k4KiB).value(),
            Verdict::kRefused);
  } else if (kind == 5 && bad_context) {
    command(reg::inspect::kOffset, inspect_word(rng_, rng_.below(mmu::kSources), context).value(),
            Verdict::kRefused);
  } else if (kind == 0) {
    command(reg::prefetch::kOffset, prefetch_word(rng_, 0, 0, PageSize::k4KiB).value(),
            Verdict::kRefused);
  } else if (kind == 1) {
    command(reg::prefetch::kOffset, prefetch_word(rng_, 1, context, size).value(),
            Verdict::kRefused);
  } else if (kind == 2 && bad_context) {
    const unsigned source = working_set_.draw(rng_).source;
    const bool enable = rng_.percent(70);
    command(reg::source_map::kOffset, source_map_word(rng_, source, context, enable).value(),
            Verdict::kRefused);
  } else {
    const unsigned operation = rng_.below(4);
    command(reg::maintain::kOffset, maintain_word(rng_, operation, context, size).value(),
            Verdict::kRefused);
  }
}

void RandomMmuHost::set_control() {
  const bool ordered = rng_.percent(20);
  if (!ordered) {
    scoreboard_.expect_ordered(false);
  }
  bus_.write(reg::control::kOffset, Word(rng_).with(reg::control::kOrdered, ordered).value());
  bus_.then([this, ordered] { scoreboard_.expect_ordered(ordered); });
}

void RandomMmuHost::service_fault() {
  for (const std::uint32_t offset :
       {reg::fault::kOffset, reg::fault_address_low::kOffset, reg::fault_address_high::kOffset}) {
    bus_.read(offset, [](std::uint32_t /*value*/) {});
  }
  bus_.write(reg::fault::kOffset, Word(rng_).with(reg::fault::kClear, rng_.percent(85)).value());
}

void RandomMmuHost::collect_counters() {
  bus_.write(reg::counter_control::kOffset, rng_.word() | reg::counter_control::kCapture.mask() |
                                                reg::counter_control::kClear.mask());
  for (std::uint32_t i = 0; i < reg::counter_low::kCount; ++i) {
    bus_.read(reg::counter_low::kOffset + i * reg::counter_low::kStride,
              [this, i](std::uint32_t low) { captured_.values[i] = low; });
    bus_.read(reg::counter_high::kOffset + i * reg::counter_high::kStride,
              [this, i](std::uint64_t high) { captured_.values[i] |= high << 32U; });
  }
  bus_.then([this] { scoreboard_.counters().collect(captured_); });
}

void RandomMmuHost::control_counters() {
  if (rng_.percent(25)) {
    collect_counters();
    return;
  }
  const bool clear = rng_.percent(2);
  if (clear) {
    scoreboard_.counters().lose();
  }
  bus_.write(reg::counter_control::kOffset,
             Word(rng_).with(reg::counter_control::kClear, clear).value());
}

void RandomMmuHost::audit() {
  collect_counters();
  bus_.then([this] { scoreboard_.counters().audit(); });
}

void RandomMmuHost::expect_read(std::uint32_t offset, std::uint32_t expected) {
  bus_.read(offset, [=, this](std::uint32_t value) {
    if (value != expected) {
      throw CheckFailed(
          fmt::format("cycle {}: the register at {:#x} shows {:#x}, but {:#x} was set",
                      now_.value(), offset, value, expected));
    }
  });
}

void RandomMmuHost::inspect() {
  const unsigned source =
      rng_.percent(85) ? working_set_.draw(rng_).source : rng_.below(mmu::kSources);
  const unsigned context = rng_.below(config_.contexts);
  command(reg::inspect::kOffset, inspect_word(rng_, source, context).value(), Verdict::kAccepted);
  const auto& [root, merge_size] = contexts_set_[context];
  expect_read(reg::inspected::kOffset,
              reg::inspected::kContextId.put(sources_set_[source].context) |
                  reg::inspected::kEnable.put(sources_set_[source].enable ? 1 : 0) |
                  reg::inspected::kMode.put(static_cast<unsigned>(root.mode)) |
                  reg::inspected::kMergeSize.put(static_cast<unsigned>(merge_size)));
  expect_read(reg::inspected_root_low::kOffset, static_cast<std::uint32_t>(root.address.value()));
  expect_read(reg::inspected_root_high::kOffset,
              static_cast<std::uint32_t>(root.address.value() >> 32U));
}

/// The other actions go on meanwhile. With no polls, the block can also go idle.
void RandomMmuHost::quiesce() {
  bus_.write(reg::quiesce::kOffset, Word(rng_).with(reg::quiesce::kRequested, 1).value());
  resume_at_ = now_ + Cycles(rng_.bits(rng_.one_of({4U, 8U, 9U, 10U})));
  quiet_poll_percent_ = rng_.one_of({0U, 2U, 60U, 90U});
}

void RandomMmuHost::poll_quiet() {
  bus_.read(reg::quiesce::kOffset, [this](std::uint32_t value) {
    if (reg::quiesce::kQuiet.get(value) != 0) {
      scoreboard_.quiet(now_);
    }
  });
}

void RandomMmuHost::resume() {
  resume_at_ = kNever;
  scoreboard_.resuming();
  bus_.write(reg::quiesce::kOffset, Word(rng_).with(reg::quiesce::kRequested, 0).value());
}

/// Writes anything that gives no command and leaves `control` and `quiesce` alone.
void RandomMmuHost::write_stray() {
  const std::uint32_t offset = 4 * rng_.below((rng_.percent(50) ? 0xb0 : kWindowBytes) / 4);
  if (offset == reg::control::kOffset || offset == reg::counter_control::kOffset ||
      offset == reg::quiesce::kOffset) {
    return;
  }
  const bool has_start = offset == reg::source_map::kOffset || offset == reg::maintain::kOffset ||
                         offset == reg::prefetch::kOffset || offset == reg::inspect::kOffset;
  bus_.write(offset, rng_.word() & ~(has_start ? reg::maintain::kStart.mask() : 0));
  bus_.read(offset, [](std::uint32_t /*value*/) {});
}

}  // namespace weft::tb
