#include "sw/sweep/part.hpp"

#include <cstdlib>

#include "model/core/errors.hpp"
#include "model/core/hash.hpp"
#include "sw/formats/names.hpp"
#include "sw/formats/number.hpp"

namespace weft::sweep {
namespace {

bool is_set(const char* name) { return std::getenv(name) != nullptr; }

std::optional<std::uint64_t> from_environment(const char* name, std::uint64_t least = 0) {
  const char* text = std::getenv(name);
  return text == nullptr ? std::nullopt
                         : std::optional(formats::parse_count(name, text, least, UINT32_MAX));
}

Part part_of_job_array() {
  const std::optional<std::uint64_t> task = from_environment("SLURM_ARRAY_TASK_ID");
  const std::optional<std::uint64_t> count = from_environment("SLURM_ARRAY_TASK_COUNT", 1);
  if (!task || !count) {
    return {};
  }
  const std::uint64_t first = from_environment("SLURM_ARRAY_TASK_MIN").value_or(0);
  const std::uint64_t step = from_environment("SLURM_ARRAY_TASK_STEP", 1).value_or(1);
  const std::uint64_t last = first + (*count - 1) * step;
  if (from_environment("SLURM_ARRAY_TASK_MAX").value_or(last) != last || *task < first ||
      *task > last) {
    throw BadInput("the job array's tasks are not evenly numbered; give each its --part K/N");
  }
  return {(*task - first) / step, *count};
}

}  // namespace

bool Part::has(Point point) const {
  return (point + split_mix(0, point / count) % count) % count == index;
}

Part parse_part(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) {
    formats::refuse("--part", text, "K/N, such as 2/8");
  }
  const std::uint64_t count =
      formats::parse_count("N of --part", text.substr(slash + 1), 1, kMostPoints);
  return {formats::parse_count("K of --part", text.substr(0, slash), 1, count) - 1, count};
}

std::optional<Part> task_of_srun() {
  // A batch script has SLURM_NTASKS and SLURM_PROCID too, but is one process.
  const std::optional<std::uint64_t> tasks = from_environment("SLURM_STEP_NUM_TASKS", 1);
  const std::optional<std::uint64_t> task = from_environment("SLURM_PROCID");
  // mpirun starts its daemons with srun, and its ranks inherit their variables.
  if (!tasks || !task || is_set("OMPI_COMM_WORLD_SIZE") || is_set("MPI_LOCALNRANKS") ||
      from_environment("PMI_SIZE").value_or(*tasks) != *tasks) {
    return std::nullopt;
  }
  // Under `srun --pty` only the first task has the terminal, and runs what is typed.
  return is_set("SLURM_PTY_PORT") ? Part{} : Part{*task, *tasks};
}

Part part_from_slurm() {
  const Part job = part_of_job_array();
  const Part task = task_of_srun().value_or(Part{});
  return {job.index * task.count + task.index, job.count * task.count};
}

}  // namespace weft::sweep
