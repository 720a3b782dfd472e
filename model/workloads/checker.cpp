#include "model/workloads/checker.hpp"

#include "model/workloads/machine.hpp"
#include "model/workloads/races.hpp"

namespace weft::workloads {

void check(const Program& program) {
  validate(program);
  Machine machine(program);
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
