#include "model/workloads/checker.hpp"

#include "model/workloads/machine.hpp"

namespace weft::workloads {

void check(const Program& program) {
  validate(program);
  for (const auto order : {Machine::Order::kLowestFirst, Machine::Order::kHighestFirst}) {
    Machine machine(program, order);
    while (const auto started = machine.start_next()) {
      if (uses(started->step.action).sends) {
        machine.deliver(started->sent);
      }
      machine.finish(started->lane);
    }
    machine.check_finished();
  }
}

}  // namespace weft::workloads
