#include "model/replay/transfers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "model/core/errors.hpp"
#include "model/core/hash.hpp"
#include "model/fabric/data_check.hpp"
#include "model/fabric/executor.hpp"

namespace weft::replay {
namespace {

std::vector<std::uint16_t> gpus_of(const Exchange& exchange) {
  std::vector<std::uint16_t> gpus(exchange.parties.size());
  std::ranges::transform(exchange.parties, gpus.begin(), &Party::gpu);
  return gpus;
}

std::vector<fabric::GpuMemory*> memories_of(const Exchange& exchange, const Stage& stage) {
  std::vector<fabric::GpuMemory*> memories(stage.memories.empty() ? 0 : exchange.parties.size());
  for (std::size_t place = 0; place < memories.size(); ++place) {
    memories[place] = stage.memories[exchange.parties[place].gpu];
  }
  return memories;
}

}  // namespace

struct Transfers::Running {
  Running(const Plan& plan, const Exchange& exchange, const Stage& stage, std::uint64_t seed)
      : gpus(gpus_of(exchange)),
        memories(memories_of(exchange, stage)),
        layout(plan.layout(exchange)),
        carrier(stage.carrier, gpus),
        executor(plan.program(exchange), layout, stage.settings, stage.events, carrier, memories),
        data(plan.program(exchange).shape(), layout, memories, seed) {}

  std::vector<std::uint16_t> gpus;
  std::vector<fabric::GpuMemory*> memories;
  fabric::Layout layout;
  fabric::GroupCarrier carrier;
  fabric::Executor executor;
  fabric::DataCheck data;
  std::size_t ranks_done = 0;
};

Transfers::Transfers(const Plan& plan, const Stage& stage, OnDone on_done)
    : plan_(plan), stage_(stage), on_done_(std::move(on_done)) {}

Transfers::~Transfers() = default;

void Transfers::start(std::uint32_t exchange) {
  if (plan_.exchanges()[exchange].is_message()) {
    send(exchange);
  } else {
    start_collective(exchange);
  }
}

void Transfers::send(std::uint32_t exchange) {
  const Exchange& message = plan_.exchanges()[exchange];
  fabric::Transfer transfer{.route = {message.parties[0].gpu, message.parties[1].gpu},
                            .address = message.base,
                            .size = message.size,
                            .payload = payload(exchange),
                            .on_sent = [this, exchange] { on_done_(exchange, 0); },
                            .on_landed =
                                [this, exchange] {
                                  check_message(exchange);
                                  on_done_(exchange, 1);
                                }};
  stage_.carrier.send(std::move(transfer));
}

/// Every byte is odd, so that a lost one shows.
std::vector<std::uint8_t> Transfers::payload(std::uint32_t exchange) const {
  const Bytes size = plan_.exchanges()[exchange].size;
  std::vector<std::uint8_t> bytes(stage_.memories.empty() ? 0 : size.value());
  const std::uint64_t stream = split_mix(stage_.seed, exchange);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = static_cast<std::uint8_t>(split_mix(stream, at) | 1U);
  }
  return bytes;
}

void Transfers::check_message(std::uint32_t exchange) const {
  if (stage_.memories.empty()) {
    return;
  }
  const Exchange& message = plan_.exchanges()[exchange];
  const std::vector<std::uint8_t> sent = payload(exchange);
  std::vector<std::uint8_t> found(sent.size());
  stage_.memories[message.parties[1].gpu]->read(message.base, found);
  const auto [wrong, right] = std::ranges::mismatch(found, sent);
  if (wrong != found.end()) {
    throw CheckFailed(fmt::format("{}: wrong data: byte {} is {:#04x} and must be {:#04x}",
                                  plan_.origin(message.parties[1]), wrong - found.begin(), *wrong,
                                  *right));
  }
}

void Transfers::start_collective(std::uint32_t exchange) {
  Running& running =
      *(running_[exchange] = std::make_unique<Running>(plan_, plan_.exchanges()[exchange], stage_,
                                                       split_mix(stage_.seed, exchange)));
  if (!running.memories.empty()) {
    running.data.fill_inputs();
  }
  running.executor.start_at(stage_.events.now(), [this, exchange, &running](std::uint32_t place) {
    if (++running.ranks_done == running.gpus.size()) {
      stage_.events.at(stage_.events.now(), [this, exchange] { end_collective(exchange); });
    }
    on_done_(exchange, place);
  });
}

void Transfers::end_collective(std::uint32_t exchange) {
  const std::unique_ptr<Running> running = std::move(running_.extract(exchange).mapped());
  try {
    running->executor.check_finished();
    if (!running->memories.empty()) {
      running->data.check_outputs();
    }
  } catch (const CheckFailed& failure) {
    throw CheckFailed(fmt::format("{}: among GPUs {}, counted from 0: {}",
                                  plan_.origin(plan_.exchanges()[exchange].parties.front()),
                                  fmt::join(running->gpus, ","), failure.what()));
  }
}

}  // namespace weft::replay
