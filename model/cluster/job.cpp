#include "model/cluster/job.hpp"

#include <fmt/format.h>

#include "model/core/errors.hpp"
#include "model/core/hash.hpp"
#include "model/core/journal.hpp"

namespace weft::cluster {

Job::Job(const JobPlan& plan, const Surroundings& surroundings)
    : plan_(plan),
      world_(surroundings),
      result_{.name = plan.name, .gpus = plan.gpus, .start = plan.settings.start},
      carrier_(world_.cluster, world_.flows, world_.memories, result_),
      ranks_(carrier_, plan.gpus),
      iteration_start_(world_.origin + result_.start) {
  if (world_.moves_data) {
    for (const std::uint16_t gpu : plan.gpus) {
      memories_.push_back(world_.memories[gpu]);
    }
  }
  world_.cluster.events().at(iteration_start_, [this] { begin(Phase::kCompute); });
}

double Job::progress() const {
  const double part = static_cast<double>(phase_) / static_cast<double>(Phase::kOver);
  return finished()
             ? 1
             : (static_cast<double>(result_.iterations.size()) + part) / plan_.settings.iterations;
}

void Job::begin(Phase phase) {
  constexpr std::array<std::string_view, 4> kActivities{"computing", "All-to-All", "all-reduce",
                                                        "checkpoint"};
  Journal* journal = world_.cluster.journal();
  if (journal != nullptr && phase != Phase::kCompute && now() > phase_start_) {
    journal->add({"job " + plan_.name}, kActivities.at(static_cast<std::size_t>(phase_)),
                 phase_start_, now());
  }
  phase_ = phase;
  phase_start_ = now();
  switch (phase) {
    case Phase::kCompute:
      result_.compute += plan_.settings.compute;
      world_.cluster.events().at(now() + plan_.settings.compute,
                                 [this] { begin(Phase::kAllToAll); });
      break;
    case Phase::kAllToAll:
      communicate(plan_.alltoall, result_.alltoall);
      break;
    case Phase::kAllReduce:
      communicate(plan_.allreduce, result_.allreduce);
      break;
    case Phase::kCheckpoint:
      write_checkpoint();
      break;
    case Phase::kOver:
      end_iteration();
      break;
  }
}

/// In an event of its own, as the caller may be the executor that the next phase replaces.
void Job::begin_next() {
  world_.cluster.events().at(now(), [this] {
    check_collective();
    begin(static_cast<Phase>(static_cast<unsigned>(phase_) + 1));
  });
}

void Job::communicate(const std::optional<CollectivePlan>& collective, CollectiveTime& account) {
  if (!collective) {
    begin_next();
    return;
  }
  const auto& [program, layout] = *collective;
  if (world_.moves_data) {
    data_
        .emplace(program->shape(), layout, memories_,
                 split_mix(world_.seed, result_.iterations.size()))
        .fill_inputs();
  }
  carrier_.charge_to(&account);
  busy_ranks_ = plan_.gpus.size();
  executor_.emplace(*program, layout, world_.rack, world_.cluster.events(), ranks_, memories_)
      .start_at(now(), [this](std::uint32_t /*rank*/) {
        if (--busy_ranks_ == 0) {
          begin_next();
        }
      });
}

void Job::check_collective() {
  carrier_.charge_to(nullptr);
  try {
    if (executor_) {
      executor_->check_finished();
    }
    if (data_) {
      data_->check_outputs();
    }
  } catch (const CheckFailed& error) {
    throw CheckFailed(fmt::format("job {}, iteration {}, {} (its GPUs are numbered by rank): {}",
                                  plan_.name, result_.iterations.size(),
                                  phase_ == Phase::kAllToAll ? "All-to-All" : "all-reduce",
                                  error.what()));
  }
  executor_.reset();
  data_.reset();
}

void Job::write_checkpoint() {
  const JobSettings& own = plan_.settings;
  if (!plan_.writes_checkpoints() || (result_.iterations.size() + 1) % *own.checkpoint_every != 0) {
    begin_next();
    return;
  }
  busy_ranks_ = plan_.gpus.size();
  for (const std::uint16_t gpu : plan_.gpus) {
    world_.cluster.send(world_.flows.at({gpu, world_.cluster.storage()}), own.checkpoint_size,
                        [this, started = now()] {
                          result_.to_storage += plan_.settings.checkpoint_size;
                          if (--busy_ranks_ == 0) {
                            result_.checkpoint += now() - started;
                            begin_next();
                          }
                        });
  }
}

void Job::end_iteration() {
  result_.iterations.push_back(now() - std::exchange(iteration_start_, now()));
  result_.end = now() - world_.origin;
  if (!finished()) {
    world_.cluster.events().at(now(), [this] { begin(Phase::kCompute); });
  }
}

}  // namespace weft::cluster
