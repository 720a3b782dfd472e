#include "sw/formats/msccl.hpp"

#include <fmt/format.h>

#include "model/collective/checker.hpp"
#include "model/core/errors.hpp"
#include "sw/formats/msccl_parser.hpp"
#include "sw/formats/msccl_runtime.hpp"

namespace weft::formats {
namespace {

collective::StoredProgram program_of(const msccl::Listing& listing, const std::string& file) {
  collective::StoredProgram program(file, listing.shape);
  for (std::uint32_t rank = 0; rank < listing.gpus.size(); ++rank) {
    for (const msccl::ThreadBlock& block : listing.gpus[rank]) {
      const std::uint32_t lane = program.add_lane(rank, fmt::format("thread block {}", block.id));
      for (const msccl::Step& step : block.steps) {
        program.add_step(rank, lane,
                         {.action = step.action,
                          .source = step.source,
                          .destination = step.destination,
                          .count = step.count,
                          .send_to = block.send_to.value_or(0),
                          .receive_from = block.receive_from.value_or(0),
                          .channel = block.channel,
                          .after = step.after},
                         step.line);
      }
    }
  }
  collective::validate(program);
  return program;
}

}  // namespace

collective::StoredProgram read_msccl(const TextFile& file) {
  Warnings for_gpus;
  return program_of(msccl::parse(file, for_gpus).listing, file.name());
}

collective::StoredProgram read_msccl_for_gpus(const TextFile& file, Warnings& warnings) {
  auto [listing, also_out_of_place, room] = msccl::parse(file, warnings);
  msccl::follow_runtime(listing, program_of(listing, file.name()));
  collective::StoredProgram program = program_of(listing, file.name());
  for (const std::string& limit : msccl::limits_passed(listing)) {
    warnings.add(fmt::format("{}: {}", file.name(), limit));
  }

  const std::optional<collective::StepId> stalled = msccl::stalled_send(listing, room);
  if (stalled || also_out_of_place) {
    collective::check(program);  // A fault that it shows too is the one to name.
  }
  if (stalled) {
    throw CheckFailed(
        fmt::format("deadlock: {} waits for room: under this proto a GPU's connection holds {} "
                    "messages, and its receiver never comes to take one",
                    program.origin(*stalled), room));
  }
  if (also_out_of_place) {
    listing.shape.in_place = false;
    try {
      collective::check(program_of(listing, file.name()));
    } catch (const CheckFailed& failure) {
      throw CheckFailed(
          fmt::format("{}; that is out of place, which outofplace=\"1\" declares", failure.what()));
    }
  }
  return program;
}

}  // namespace weft::formats
