#include "tests/dpi/rig.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>
#include <utility>

#include "model/mmu/model.hpp"
#include "model/nic/model.hpp"
#include "model/ocs/model.hpp"
#include "tb/outputs.hpp"
#include "tb/random/mmu_random.hpp"
#include "tb/random/nic_random.hpp"
#include "tb/random/ocs_random.hpp"

namespace weft::dpi_test {
namespace {

void must(int status) {
  if (status != WEFT_OK) {
    throw std::runtime_error(weft_error());
  }
}

/// Ends a run in any cycle, since the stimulus may coast for a million.
struct Finished {};

/// The C interface's model, and a visitor of tb/outputs.hpp that holds it to the values visited.
class Follower {
 public:
  Follower(Model model, std::uint64_t cycles, Watch watch)
      : model_(std::move(model)), cycles_left_(cycles), watch_(std::move(watch)) {
    for (const weft_port& port : ports_of(model_)) {
      ports_[port.name] = port;
      values_[port.name].resize(port.elements);
    }
  }

  /// The wires take the low bits.
  void set(const char* name, auto value, unsigned index = 0) {
    const std::uint64_t low =
        static_cast<std::uint64_t>(value) & ~std::uint64_t{0} >> (64 - ports_.at(name).bits);
    must(weft_model_set(model_.get(), name, index, low));
    values_.find(name)->second[index] = low;
  }

  void step(const AxiLiteInputs& host) {
    set("csr_awvalid_i", host.awvalid);
    set("csr_awaddr_i", host.awaddr);
    set("csr_wvalid_i", host.wvalid);
    set("csr_wdata_i", host.wdata);
    set("csr_wstrb_i", host.wstrb);
    set("csr_bready_i", host.bready);
    set("csr_arvalid_i", host.arvalid);
    set("csr_araddr_i", host.araddr);
    set("csr_rready_i", host.rready);
    if (watch_) {
      for (auto& [name, elements] : values_) {
        for (unsigned index = 0; name.ends_with("_o") && index < elements.size(); ++index) {
          elements[index] = get(name.c_str(), index);
        }
      }
    }
    if (cycles_left_-- == 0 || (watch_ && !watch_(values_))) {
      throw Finished();
    }
    must(weft_model_step(model_.get()));
  }

  void port(const char* name, auto value) const {
    const unsigned count = ports_.at(name).elements;
    for (unsigned index = 0; index < count; ++index) {
      const auto whole = static_cast<std::uint64_t>(value);
      element(name, index, count == 1 ? whole : whole >> index & 1U);
    }
  }
  void element(const char* name, unsigned index, auto value) const {
    if (get(name, index) != static_cast<std::uint64_t>(value)) {
      throw std::runtime_error(fmt::format("element {} of {} differs", index, name));
    }
  }
  void elements(const char* name, const auto& items) const { row(name, 0, items); }
  template <typename Project = std::identity>
  void row(const char* name, unsigned index, const auto& items, Project project = {}) const {
    for (unsigned column = 0; column < items.size(); ++column) {
      element(name, index * static_cast<unsigned>(items.size()) + column, project(items[column]));
    }
  }

 private:
  [[nodiscard]] std::uint64_t get(const char* name, unsigned index) const {
    std::uint64_t value = 0;
    must(weft_model_get(model_.get(), name, index, &value));
    return value;
  }

  Model model_;
  std::uint64_t cycles_left_;
  Watch watch_;
  std::map<std::string_view, weft_port> ports_;
  Values values_;
};

/// The golden model, which asks for every cycle and calls `follow` before each edge.
template <typename Port>
class Leader : public Port {
 public:
  Leader(std::unique_ptr<Port> model, std::function<void(const Port&, Cycle)> follow,
         const auto&... config)
      : Port(config...), golden(std::move(model)), follow_(std::move(follow)) {
    this->driven_outputs() = golden->outputs();
  }

  void step(Cycle now) override {
    golden->inputs() = this->inputs();
    follow_(*golden, now);
    golden->step(now);
    this->driven_outputs() = golden->outputs();
    this->set_next_event(now + Cycles(1));
  }

  std::unique_ptr<Port> golden;

 private:
  std::function<void(const Port&, Cycle)> follow_;
};

struct NicLeader final : Leader<nic::Port> {
  using Leader::Leader;
  [[nodiscard]] nic::Rest rest(Cycle cycle) const override { return golden->rest(cycle); }
};

bool never(std::uint64_t /*cycles*/) { return false; }

void run_mmu(Follower& pins, const mmu::Config& config, std::uint64_t seed) {
  Leader<mmu::Port> leader(mmu::make_model(config), [&](const mmu::Port& port, Cycle) {
    const mmu::Inputs& in = port.inputs();
    for (unsigned s = 0; s < config.stations; ++s) {
      pins.set("request_valid_i", in.request_valid >> s, s);
      pins.set("request_address_i", in.request[s].address.value(), s);
      pins.set("request_source_i", in.request[s].source, s);
      pins.set("request_tag_i", in.request[s].tag, s);
      pins.set("request_channel_i", in.request[s].channel, s);
      pins.set("request_write_i", in.request[s].write, s);
      pins.set("request_translate_only_i", in.request[s].translate_only, s);
      pins.set("response_ready_i", in.response_ready >> s, s);
    }
    pins.set("table_arready_i", in.table_read_ready);
    pins.set("table_rvalid_i", in.table_reply_valid);
    pins.set("table_rid_i", in.table_reply.id);
    pins.set("table_rdata_i", in.table_reply.data);
    pins.set("table_rresp_i", (in.table_reply.error ? 2 : 0) + in.table_reply.id % 2);
    pins.set("table_rlast_i", in.table_reply.last);
    tb::visit_outputs(pins, port.outputs());
    pins.step(in.registers);
  });
  tb::run_random(leader, config, seed, never);
}

void run_nic(Follower& pins, const nic::Config& config, std::uint64_t seed) {
  const nic::Clock clock = tb::random_nic_clock(seed);
  std::uint32_t offset_ns = clock.start_ns;
  NicLeader leader(nic::make_model(config, clock), [&](const nic::Port& port, Cycle now) {
    const nic::Inputs& in = port.inputs();
    offset_ns += in.time_jump_ns;
    pins.set("time_i", now.value() * clock.period.value() / 1000 + offset_ns);
    pins.set("doorbell_valid_i", in.doorbell_valid);
    pins.set("doorbell_flow_i", in.doorbell.flow);
    pins.set("doorbell_bytes_i", in.doorbell.bytes);
    pins.set("feedback_valid_i", in.feedback_valid);
    pins.set("feedback_flow_i", in.feedback.flow);
    pins.set("feedback_kind_i", in.feedback.kind);
    pins.set("feedback_bytes_i", in.feedback.bytes);
    pins.set("feedback_ecn_i", in.feedback.ecn);
    pins.set("feedback_delay_i", in.feedback.delay_ns);
    pins.set("grant_ready_i", in.grant_ready);
    tb::visit_outputs(pins, port.outputs());
    tb::visit_outputs(pins, port.rest(now));
    pins.step(in.registers);
  });
  tb::run_random(leader, config, seed, never);
}

void run_ocs(Follower& pins, const ocs::Config& config, std::uint64_t seed) {
  const auto follow = [&](const ocs::Port& port, Cycle) {
    const ocs::Inputs& in = port.inputs();
    pins.set("rst_i", in.reset);
    pins.set("demand_valid_i", in.demand_valid);
    pins.set("demand_last_i", in.demand_last);
    for (unsigned i = 0; i < config.ports; ++i) {
      pins.set("demand_row_i", in.demand_row[i], i);
      for (unsigned s = 0; s < config.switches; ++s) {
        pins.set("link_i", in.links[s][i], s * config.ports + i);
      }
    }
    pins.set("schedule_ready_i", in.schedule_ready);
    pins.set("ticks_i", in.ticks.value());
    tb::visit_outputs(pins, port.outputs());
    pins.step(in.registers);
  };
  Leader<ocs::Port> leader(ocs::make_model(config), follow, config);
  tb::run_random(leader, config, seed, never);
}

}  // namespace

Model new_model(const std::string& block, const std::string& parameters) {
  return {weft_model_new(block.c_str(), parameters.c_str()), weft_model_free};
}

std::vector<weft_port> ports_of(const Model& model) {
  std::vector<weft_port> ports;
  while (const weft_port* port =
             weft_model_port(model.get(), static_cast<unsigned>(ports.size()))) {
    ports.push_back(*port);
  }
  return ports;
}

void run_both(const std::string& block, const std::string& config, std::uint64_t seed,
              std::uint64_t cycles, const Watch& watch) try {
  Follower pins(new_model(block, config), cycles, watch);
  if (block == "weft_mmu") {
    run_mmu(pins, mmu::named_config(config), seed);
  } else if (block == "weft_nic") {
    run_nic(pins, nic::named_config(config), seed);
  } else {
    run_ocs(pins, ocs::named_config(config), seed);
  }
} catch (const Finished&) {
  return;
}

}  // namespace weft::dpi_test
