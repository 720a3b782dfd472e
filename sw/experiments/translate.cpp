#include "sw/experiments/translate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/core/errors.hpp"
#include "sw/driver/mmu_driver.hpp"
#include "sw/driver/page_table.hpp"

namespace weft::experiments {
namespace {

struct Walked {
  std::optional<driver::Translation> page;
  bool access_fault = false;
};

/// A walk in software, within the block's address widths.
Walked walk(NetworkAddress address, const store::SparseMemory& memory,
            const TranslateSettings& settings) {
  Walked walked;
  if (address.value() >> settings.mmu.npa_bits != 0) {
    return walked;
  }
  const auto reach = [&](std::uint64_t spa) {
    walked.access_fault = spa >> settings.mmu.spa_bits != 0;
    return !walked.access_fault;
  };
  const auto page = driver::look_up(
      [&](SystemAddress entry) { return reach(entry.value()) ? memory.read_word(entry) : 0; },
      settings.root, settings.mode, address);
  if (page && reach(page->address.value() | (mmu::page_bytes(page->page_size).value() - 1))) {
    walked.page = page;
  }
  return walked;
}

/// What walks in software say: each response, and the usual page size.
TranslateResult predict(std::span<const mmu::Request> requests, const store::SparseMemory& memory,
                        const TranslateSettings& settings) {
  TranslateResult result;
  result.responses.reserve(requests.size());
  std::array<std::size_t, mmu::kPageSizes.size()> landings{};
  for (const mmu::Request& request : requests) {
    std::optional<SystemAddress>& response = result.responses.emplace_back();
    const auto [page, access_fault] = walk(request.address, memory, settings);
    if (access_fault) {
      result.access_faults.push_back(result.responses.size() - 1);
    }
    if (page) {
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
                    const TranslateResult& predicted) {
  const std::optional<SystemAddress>& expected = predicted.responses[index];
  const mmu::Status fault = std::ranges::binary_search(predicted.access_faults, index)
                                ? mmu::Status::kAccessFault
                                : mmu::Status::kPageFault;
  const mmu::Status status = expected ? mmu::Status::kOk : fault;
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
    check_response(i, requests[i], batch.responses[i], result);
  }
  result.cycles = batch.cycles;
  result.counters = driver.capture_counters();
  return result;
}

}  // namespace weft::experiments
