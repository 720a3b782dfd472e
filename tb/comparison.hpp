// What the lockstep of every block shares: comparing ports, and counting the cycles compared.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/core/axi_lite.hpp"
#include "model/core/units.hpp"
#include "tb/mismatch.hpp"
#include "tb/outputs.hpp"

namespace weft::tb {

inline bool any_offer(const AxiLiteInputs& host) {
  return host.awvalid || host.wvalid || host.arvalid;
}

inline bool any_transfer(const AxiLiteInputs& host, const AxiLiteOutputs& block) {
  return (host.awvalid && block.awready) || (host.wvalid && block.wready) ||
         (host.bready && block.bvalid) || (host.arvalid && block.arready) ||
         (host.rready && block.rvalid);
}

/// Compares the two sides' outputs of one cycle, under the RTL's port names. Throws `Mismatch`.
class Comparison {
 public:
  Comparison(std::string_view block, unsigned instance, Cycle cycle)
      : block_(block), instance_(instance), cycle_(cycle) {}

  /// Of a block, or of its register port.
  template <typename Outputs>
  void outputs(const Outputs& model, const Outputs& rtl) const {
    visit_outputs(*this, model, rtl);
  }

  template <typename Value>
  void port(std::string_view name, Value model, Value rtl) const {
    if (model != rtl) {
      differ(name, static_cast<std::uint64_t>(model), static_cast<std::uint64_t>(rtl));
    }
  }

  template <typename Value>
  void element(std::string_view name, unsigned index, Value model, Value rtl) const {
    if (model != rtl) [[unlikely]] {
      port(fmt::format("{}[{}]", name, index), model, rtl);
    }
  }

  /// Both have the same size.
  template <typename Value>
  void elements(std::string_view name, const std::vector<Value>& model,
                const std::vector<Value>& rtl) const {
    if (model != rtl) {
      const auto [in_model, in_rtl] = std::ranges::mismatch(model, rtl);
      element(name, static_cast<unsigned>(in_model - model.begin()), *in_model, *in_rtl);
    }
  }

  /// One row of an array of two dimensions.
  template <typename Value, typename Project = std::identity>
  void row(std::string_view name, unsigned index, const std::vector<Value>& model,
           const std::vector<Value>& rtl, Project project = {}) const {
    if (model != rtl) [[unlikely]] {
      const std::string row_name = fmt::format("{}[{}]", name, index);
      for (unsigned column = 0; column < model.size(); ++column) {
        element(row_name, column, project(model[column]), project(rtl[column]));
      }
    }
  }

 private:
  [[noreturn]] void differ(std::string_view name, std::uint64_t model, std::uint64_t rtl) const {
    throw Mismatch(instance_,
                   fmt::format("lockstep mismatch in cycle {} of {} {}: {} is {:#x} in the "
                               "model and {:#x} in the RTL",
                               cycle_.value(), block_, instance_, name, model, rtl));
  }

  std::string_view block_;
  unsigned instance_;
  Cycle cycle_;
};

/// Counts busy cycles only: not those that were skipped, idle, or spent clearing RAMs after reset.
class BusyCycles {
 public:
  /// `quiet` is the run of cycles after which the block's `idle_o` rises.
  explicit BusyCycles(Cycles quiet = Cycles(16)) : quiet_(quiet) {}

  /// One cycle: whether the block took input in it or was idle, and whether it is idle after it.
  void count(bool ready, bool offered, bool was_idle, bool is_idle) {
    out_of_reset_ = out_of_reset_ || ready;
    if (out_of_reset_ && (!was_idle || offered)) {
      ++total_;
    }
    // `idle_o` rises only after a run of cycles that were not busy, and those do not count.
    if (!was_idle && is_idle) {
      total_ -= std::min(total_, quiet_.value());
    }
  }

  [[nodiscard]] std::uint64_t total() const { return total_; }

 private:
  Cycles quiet_;
  bool out_of_reset_ = false;
  std::uint64_t total_ = 0;
};

}  // namespace weft::tb
