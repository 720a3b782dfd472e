#include <malloc.h>

#include <csignal>
#include <iostream>
#include <string>
#include <vector>

#include "model/core/errors.hpp"
#include "sw/cli/arguments.hpp"
#include "sw/cli/exit_status.hpp"

namespace weft::cli {
namespace {

void run(std::span<const std::string> arguments) {
  const Parsed parsed = parse_arguments(arguments);
  if (const auto* invocation = std::get_if<Invocation>(&parsed)) {
    RunOptions options = invocation->options;
    options.command_line = command_line(arguments);
    options.stream = &std::cout;
    options.errors = &std::cerr;
    std::cout << run_scenario(invocation->scenario, options);
  } else if (const auto* tool = std::get_if<const Tool*>(&parsed)) {
    (*tool)->run(Words(arguments.subspan(2)),
                 {.command_line = command_line(arguments), .errors = &std::cerr}, std::cout);
  } else {
    std::cout << std::get<std::string>(parsed);
  }
  if (!std::cout.flush()) {
    throw BadInput("cannot write to standard output");
  }
}

}  // namespace
}  // namespace weft::cli

int main(int argc, char** argv) {
  // A write past the limit on a file's size then fails, as one to a full disk does.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  // Payloads come and go in megabytes. Memory that is given back must be faulted in again.
  constexpr int kKeptBytes = 32 << 20;
  mallopt(M_MMAP_THRESHOLD, kKeptBytes);
  mallopt(M_TRIM_THRESHOLD, 8 * kKeptBytes);
  const std::vector<std::string> arguments(argv, argv + argc);
  return weft::cli::exit_status_of([&] { weft::cli::run(arguments); }, arguments, std::cerr);
}
