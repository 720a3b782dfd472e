// What libFuzzer calls. WEFT_FUZZ_TARGET names the target. Its limits are of the processor's time,
// so a busy machine neither shortens a run nor makes a finding.
#include <sys/time.h>

#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>

#include "tests/fuzz/targets.hpp"

namespace {

constexpr std::time_t kMostSecondsForAnInput = 5;

std::string from_environment(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? "" : text;
}

auto chosen_target() {
  weft::fuzz::Targets targets = weft::fuzz::format_targets();
  targets.merge(weft::fuzz::run_targets());
  return targets.at(from_environment("WEFT_FUZZ_TARGET"));
}

/// Zero seconds is no limit.
void abort_after(std::time_t processor_seconds) {
  static_cast<void>(std::signal(SIGPROF, [](int) { std::abort(); }));
  const itimerval timer{.it_value = {.tv_sec = processor_seconds}};
  setitimer(ITIMER_PROF, &timer, nullptr);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto target = chosen_target();
  abort_after(kMostSecondsForAnInput);
  weft::fuzz::may_refuse([&] { target(std::string(data, data + size)); });
  abort_after(0);
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

/// libFuzzer's own limit is of the wall clock. This ends the run after WEFT_FUZZ_SECONDS of the
/// processor's time, counted from the first new input.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t most, unsigned /*seed*/) {
  static const std::clock_t end =
      std::clock() + CLOCKS_PER_SEC * std::stol(from_environment("WEFT_FUZZ_SECONDS"));
  if (std::clock() >= end) {
    static_cast<void>(std::raise(SIGUSR1));
  }
  return LLVMFuzzerMutate(data, size, most);
}
