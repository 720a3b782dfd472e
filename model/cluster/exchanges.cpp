#include "model/cluster/exchanges.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "model/cluster/data_check.hpp"
#include "model/cluster/executor.hpp"
#include "model/core/errors.hpp"
#include "model/core/hash.hpp"

namespace weft::cluster {

using workload::Exchange;

/// A collective. To its executor it is the transport, between the program's own ranks.
struct Exchanges::Running final : Transport {
  Running(Exchanges& all, const Exchange& exchange, std::uint64_t seed)
      : whole(all.transport_),
        ranks(all.workload_.ranks_of(exchange)),
        memories(memories_of(all)),
        layout(exchange.layout()),
        executor(exchange.algorithm->program(), layout, all.cluster_, *this, memories),
        data(exchange.algorithm->program().shape(), layout, memories, seed) {}

  void send(Transfer transfer) override {
    transfer.route.source = ranks[transfer.route.source];
    transfer.route.destination = ranks[transfer.route.destination];
    whole.send(std::move(transfer));
  }

  [[nodiscard]] std::vector<store::GpuMemory*> memories_of(const Exchanges& all) const {
    std::vector<store::GpuMemory*> own(all.cluster_.memories.empty() ? 0 : ranks.size());
    for (std::size_t place = 0; place < own.size(); ++place) {
      own[place] = all.cluster_.memories[all.job_.gpu_of(ranks[place])];
    }
    return own;
  }

  Transport& whole;
  std::vector<std::uint32_t> ranks;
  std::vector<store::GpuMemory*> memories;
  collective::Layout layout;
  Executor executor;
  DataCheck data;
  std::size_t ranks_done = 0;
};

Exchanges::Exchanges(Cluster& cluster, const Job& job, JobResult& result, OnDone on_done)
    : cluster_(cluster),
      job_(job),
      workload_(job.workload),
      result_(result),
      on_done_(std::move(on_done)),
      transport_(cluster, job, result) {
  result.exchanges.resize(workload_.exchanges.size());
  is_being_timed_.resize(workload_.exchanges.size());
}

Exchanges::~Exchanges() = default;

void Exchanges::start(std::uint32_t exchange) {
  const Exchange& own = workload_.exchanges[exchange];
  ++open_;
  if (result_.iterations.size() + 1 == own.every) {
    is_being_timed_[exchange] = true;
    result_.exchanges[exchange] = cluster_.events().now();
  }
  transport_.charge_to(&result_.account(own.account));
  if ((result_.iterations.size() + 1) % own.every != 0) {
    cluster_.events().at(cluster_.events().now(), [this, exchange] { end(exchange); });
  } else if (cluster_.flow_racks != nullptr && own.flows_in_rounds()) {
    play_rounds(exchange);
  } else if (own.algorithm) {
    start_collective(exchange);
  } else if (own.is_message()) {
    send(exchange);
  } else {
    write(exchange);
  }
}

void Exchanges::end(std::uint32_t exchange) {
  if (is_being_timed_[exchange]) {
    is_being_timed_[exchange] = false;
    result_.exchanges[exchange] = cluster_.events().now() - result_.exchanges[exchange];
  }
  if (--open_ == 0) {
    transport_.charge_to(nullptr);
  }
  if (workload_.in_step() || exchange == workload_.epilogue) {
    on_done_(exchange, 0);
  }
}

void Exchanges::send(std::uint32_t exchange) {
  const Exchange& message = workload_.exchanges[exchange];
  transport_.send({.route = {message.parties[0].rank, message.parties[1].rank},
                   .address = message.base,
                   .size = message.size,
                   .payload = payload(exchange),
                   .on_sent = [this, exchange] { on_done_(exchange, 0); },
                   .on_landed =
                       [this, exchange] {
                         check_message(exchange);
                         end(exchange);
                         on_done_(exchange, 1);
                       }});
}

std::uint64_t Exchanges::seed_of(std::uint32_t exchange) const {
  const std::uint64_t of_job = split_mix(cluster_.seed, job_.gpu_of(0));
  return split_mix(split_mix(of_job, result_.iterations.size()), exchange);
}

/// Every byte is odd, so that a lost one shows.
std::vector<std::uint8_t> Exchanges::payload(std::uint32_t exchange) const {
  const Bytes size = workload_.exchanges[exchange].size;
  std::vector<std::uint8_t> bytes(cluster_.memories.empty() ? 0 : size.value());
  const std::uint64_t stream = seed_of(exchange);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = static_cast<std::uint8_t>(split_mix(stream, at) | 1U);
  }
  return bytes;
}

void Exchanges::check_message(std::uint32_t exchange) const {
  if (cluster_.memories.empty()) {
    return;
  }
  const Exchange& message = workload_.exchanges[exchange];
  const std::vector<std::uint8_t> sent = payload(exchange);
  std::vector<std::uint8_t> found(sent.size());
  cluster_.memories[job_.gpu_of(message.parties[1].rank)]->read(message.base, found);
  const auto [wrong, right] = std::ranges::mismatch(found, sent);
  if (wrong != found.end()) {
    throw CheckFailed(fmt::format("{}: wrong data: byte {} is {:#04x} and must be {:#04x}",
                                  workload_.origin(message.parties[1]), wrong - found.begin(),
                                  *wrong, *right));
  }
}

/// All ranks wait for writes, so one exchange of them runs at a time.
void Exchanges::write(std::uint32_t exchange) {
  const Exchange& own = workload_.exchanges[exchange];
  writes_left_ = own.writes.size();
  for (const Route& route : own.writes) {
    transport_.send({.route = route, .size = own.size, .on_landed = [this, exchange] {
                       if (--writes_left_ == 0) {
                         end(exchange);
                       }
                     }});
  }
}

void Exchanges::start_collective(std::uint32_t exchange) {
  Running& running = *(running_[exchange] = std::make_unique<Running>(
                           *this, workload_.exchanges[exchange], seed_of(exchange)));
  if (!running.memories.empty()) {
    running.data.fill_inputs();
  }
  const auto on_rank_finished = [this, exchange, &running](std::uint32_t place) {
    if (++running.ranks_done == running.ranks.size()) {
      cluster_.events().at(cluster_.events().now(), [this, exchange] { end_collective(exchange); });
    }
    if (!workload_.in_step()) {
      on_done_(exchange, place);
    }
  };
  if (workload_.in_step()) {
    running.executor.start(on_rank_finished);
  } else {
    cluster_.events().at(cluster_.events().now(), [&running, on_rank_finished] {
      running.executor.start(on_rank_finished);
    });
  }
}

void Exchanges::play_rounds(std::uint32_t exchange) {
  const Exchange& own = workload_.exchanges[exchange];
  std::shared_ptr<Script> once;
  std::shared_ptr<Script>& script = own.tuned ? scripts_[own.tuned.get()] : once;
  if (!script) {
    script = std::make_shared<Script>(cluster_, job_, own);
  }
  const auto on_done = [this, exchange] {
    const std::size_t parties = workload_.exchanges[exchange].parties.size();
    in_rounds_.erase(exchange);
    end(exchange);
    for (std::uint32_t place = 0; !workload_.in_step() && place < parties; ++place) {
      on_done_(exchange, place);
    }
  };
  in_rounds_.try_emplace(exchange, cluster_, transport_, result_, own, script, on_done)
      .first->second.start();
}

void Exchanges::end_collective(std::uint32_t exchange) {
  const std::unique_ptr<Running> running = std::move(running_.extract(exchange).mapped());
  try {
    running->executor.check_finished();
    if (!running->memories.empty()) {
      running->data.check_outputs();
    }
  } catch (const CheckFailed& failure) {
    throw CheckFailed(context_of(exchange) + failure.what());
  }
  end(exchange);
}

std::string Exchanges::context_of(std::uint32_t exchange) const {
  const Exchange& own = workload_.exchanges[exchange];
  if (!workload_.in_step()) {
    return fmt::format("{}: among GPUs {}, counted from 0: ", workload_.origin(own.parties.front()),
                       fmt::join(workload_.ranks_of(own), ","));
  }
  return job_.name.empty()
             ? ""
             : fmt::format("job {}, iteration {}, {} (its GPUs are numbered by rank): ", job_.name,
                           result_.iterations.size(), workload_.activities[own.parties[0].node]);
}

}  // namespace weft::cluster
