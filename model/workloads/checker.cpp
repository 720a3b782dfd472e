#include "model/workloads/checker.hpp"

#include "model/workloads/machine.hpp"
#include "model/workloads/races.hpp"

namespace weft::workloads {

void check(const Program& program, const Machine::OnSteps& on_steps) {
  validate(program);
  Machine machine(program, on_steps);
  RaceFinder races(program);
  while (const auto started = machine.start_next()) {
    races.add(*started);
    if (uses(started->step.action).sends) {
      machine.deliver(started->sent);
    }
    machine.finish(started->lane);
  }
  machine.check_finished();
}

}  // namespace weft::workloads
