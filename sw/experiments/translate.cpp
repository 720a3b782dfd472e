#include "sw/experiments/translate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/core/errors.hpp"
#include "sw/driver/mmu_driver.hpp"
#include "sw/driver/page_table.hpp"

namespace weft::experiments {
namespace {

/// What a walk in software says: each response, and the usual page size.
TranslateResult predict(std::span<const mmu::Request> requests, const store::SparseMemory& memory,
                        const TranslateSettings& settings) {
  const driver::ReadWord read = [&](SystemAddress address) { return memory.read_word(address); };
  TranslateResult result;
  result.responses.reserve(requests.size());
  std::array<std::size_t, mmu::kPageSizes.size()> landings{};
  for (const mmu::Request& request : requests) {
    std::optional<SystemAddress>& response = result.responses.emplace_back();
    if (const auto page = driver::look_up(read, settings.root, settings.mode, request.address)) {
      ++landings.at(static_cast<std::size_t>(page->page_size));
      if (!request.write || page->permission == driver::Permission::kReadWrite) {
        response = page->address;
      }
    }
  }
  result.merge_size = settings.merge_size.value_or(
      mmu::kPageSizes.at(std::ranges::max_element(landings) - landings.begin()));
  return result;
}

void check_response(std::size_t index, const mmu::Request& request, const mmu::Response& response,
                    const std::optional<SystemAddress>& expected) {
  const mmu::Status status = expected ? mmu::Status::kOk : mmu::Status::kPageFault;
  const SystemAddress address = expected.value_or(SystemAddress(0));
  if (response.status != status || response.address != address) {
    throw CheckFailed(fmt::format(
        "request {} for {:#x} got status {} and address {:#x}; the table gives {} and {:#x}",
        index + 1, request.address.value(), static_cast<unsigned>(response.status),
        response.address.value(), static_cast<unsigned>(status), address.value()));
  }
}

}  // namespace

TranslateResult run_translate(std::span<const mmu::Request> requests,
                              const store::SparseMemory& memory, const TranslateSettings& settings,
                              sysc::Simulator& simulator, const Progress& progress) {
  mmu::validate(settings.mmu);
  mmu::Port& block = simulator.add_mmu(settings.mmu, settings.bench.period);
  TranslateResult result;
  simulator.run([&](Timeline& timeline) {
    result = run_translate(requests, memory, settings, block, timeline, progress);
  });
  return result;
}

TranslateResult run_translate(std::span<const mmu::Request> requests,
                              const store::SparseMemory& memory, const TranslateSettings& settings,
                              mmu::Port& block, Timeline& timeline, const Progress& progress) {
  TranslateResult result = predict(requests, memory, settings);

  store::Bench bench(block, timeline, memory, settings.bench);
  driver::MmuDriver driver(bench.registers());
  driver.set_context(driver::ContextId{0}, {settings.root, settings.mode, result.merge_size});
  driver.map_source(driver::SourceId{0}, driver::ContextId{0});

  const store::Bench::Batch batch = bench.translate(requests, 0, progress);
  for (std::size_t i = 0; i < requests.size(); ++i) {
    check_response(i, requests[i], batch.responses[i], result.responses[i]);
  }
  result.cycles = batch.cycles;
  result.counters = driver.capture_counters();
  return result;
}

}  // namespace weft::experiments
