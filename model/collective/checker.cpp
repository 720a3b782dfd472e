#include "model/collective/checker.hpp"

#include "model/collective/machine.hpp"
#include "model/collective/races.hpp"

namespace weft::collective {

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

}  // namespace weft::collective
