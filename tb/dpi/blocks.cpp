#include "tb/dpi/blocks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <initializer_list>

#include "model/mmu/model.hpp"
#include "model/nic/model.hpp"
#include "model/ocs/model.hpp"
#include "tb/dpi/parameters.hpp"
#include "tb/outputs.hpp"

namespace weft::dpi {
namespace {

constexpr auto kRegisterPins = std::to_array<Shape>({
    {"csr_awvalid_i"},
    {"csr_awready_o"},
    {"csr_awaddr_i", 9},
    {"csr_wvalid_i"},
    {"csr_wready_o"},
    {"csr_wdata_i", 32},
    {"csr_wstrb_i", 4},
    {"csr_bvalid_o"},
    {"csr_bready_i"},
    {"csr_bresp_o", 2},
    {"csr_arvalid_i"},
    {"csr_arready_o"},
    {"csr_araddr_i", 9},
    {"csr_rvalid_o"},
    {"csr_rready_i"},
    {"csr_rdata_o", 32},
    {"csr_rresp_o", 2},
});

/// Every block has a reset first, and then a register port between its streams and its state.
std::vector<Shape> ports_of(std::initializer_list<Shape> streams,
                            std::initializer_list<Shape> state) {
  std::vector<Shape> shapes{{"rst_i"}};
  shapes.insert(shapes.end(), streams);
  shapes.insert(shapes.end(), kRegisterPins.begin(), kRegisterPins.end());
  shapes.insert(shapes.end(), state);
  return shapes;
}

unsigned index_bits(unsigned count) { return std::max<unsigned>(1, std::bit_width(count - 1)); }

class Mmu final : public Block {
 public:
  explicit Mmu(std::string_view parameters)
      : config_(read_parameters(parameters, mmu::named_configs(), mmu::parameters())) {}

  [[nodiscard]] std::vector<Shape> shapes() const override {
    const unsigned stations = config_.stations;
    const unsigned id_bits = index_bits(config_.walkers);
    return ports_of({{"request_valid_i", 1, stations},
                     {"request_ready_o", 1, stations},
                     {"request_address_i", mmu::kNetworkAddressBits, stations},
                     {"request_source_i", 10, stations},
                     {"request_tag_i", 11, stations},
                     {"request_channel_i", 2, stations},
                     {"request_write_i", 1, stations},
                     {"request_translate_only_i", 1, stations},
                     {"response_valid_o", 1, stations},
                     {"response_ready_i", 1, stations},
                     {"response_address_o", mmu::kSystemAddressBits, stations},
                     {"response_source_o", 10, stations},
                     {"response_tag_o", 11, stations},
                     {"response_channel_o", 2, stations},
                     {"response_status_o", 3, stations},
                     {"table_arvalid_o"},
                     {"table_arready_i"},
                     {"table_arid_o", id_bits},
                     {"table_araddr_o", mmu::kSystemAddressBits},
                     {"table_arlen_o", 8},
                     {"table_arsize_o", 3},
                     {"table_arburst_o", 2},
                     {"table_arprot_o", 3},
                     {"table_rvalid_i"},
                     {"table_rready_o"},
                     {"table_rid_i", id_bits},
                     {"table_rdata_i", 64},
                     {"table_rresp_i", 2},
                     {"table_rlast_i"}},
                    {{"interrupt_o"}, {"idle_o"}});
  }

  void reset() override { model_ = mmu::make_model(config_); }

  void step(Cycle now, const InputReader& read) override {
    mmu::Inputs& in = model_->inputs();
    in.request_valid = in.response_ready = 0;
    for (unsigned station = 0; station < config_.stations; ++station) {
      if (read.bits("request_valid_i", station, 1) != 0) {
        in.request_valid |= 1U << station;
        read_request(read, station, in.request[station]);
      }
      if (read.bits("response_ready_i", station, 1) != 0) {
        in.response_ready |= 1U << station;
      }
    }
    read(in.table_read_ready, "table_arready_i");
    read(in.table_reply_valid, "table_rvalid_i");
    if (in.table_reply_valid) {
      read_reply(read, in.table_reply);
    }
    read.registers(in.registers);
    model_->step(now);
  }

  void show(Cycle /*now*/, OutputWriter& write) const override {
    const mmu::Outputs& out = model_->outputs();
    tb::visit_outputs(write, out);
    write.responses(out.registers);
    if (out.table_read_valid) {
      write.port("table_arsize_o", tb::kTableReadSize);
      write.port("table_arburst_o", tb::burst_of(out.table_read));
      write.port("table_arprot_o", tb::kTableReadProtection);
    }
  }

 private:
  static void read_request(const InputReader& read, unsigned station, mmu::Request& request) {
    read(request.address, "request_address_i", station);
    read(request.source, "request_source_i", station);
    read(request.tag, "request_tag_i", station);
    read(request.channel, "request_channel_i", station);
    read(request.write, "request_write_i", station);
    read(request.translate_only, "request_translate_only_i", station);
  }

  void read_reply(const InputReader& read, mmu::TableReply& reply) const {
    read(reply.id, "table_rid_i");
    std::uint8_t response = tb::kAxiOkay;
    read(response, "table_rresp_i");
    reply.error = response == tb::kAxiSlaveError || response == tb::kAxiDecodeError;
    if (!reply.error) {
      read(reply.data, "table_rdata_i");
    }
    if (config_.line_pages != 0) {
      read(reply.last, "table_rlast_i");
    }
  }

  mmu::Config config_;
  std::unique_ptr<mmu::Port> model_;
};

class Nic final : public Block {
 public:
  explicit Nic(std::string_view parameters)
      : config_(read_parameters(parameters, nic::named_configs(), nic::parameters())) {}

  [[nodiscard]] std::vector<Shape> shapes() const override {
    return ports_of({{"time_i", 32},
                     {"doorbell_valid_i"},
                     {"doorbell_ready_o"},
                     {"doorbell_flow_i", 16},
                     {"doorbell_bytes_i", 32},
                     {"feedback_valid_i"},
                     {"feedback_ready_o"},
                     {"feedback_flow_i", 16},
                     {"feedback_kind_i", 2},
                     {"feedback_bytes_i", 32},
                     {"feedback_ecn_i"},
                     {"feedback_delay_i", nic::kDelayBits},
                     {"grant_valid_o"},
                     {"grant_ready_i"},
                     {"grant_flow_o", 16},
                     {"grant_bytes_o", 14},
                     {"grant_priority_o", 3}},
                    {{"idle_o"}, {"wake_time_o", 32}});
  }

  void reset() override {
    time_ns_ = 0;
    model_ = nic::make_model_without_period(config_);
  }

  void step(Cycle now, const InputReader& read) override {
    nic::Inputs& in = model_->inputs();
    const std::uint32_t before_ns = time_ns_;
    read(time_ns_, "time_i");
    in.time_jump_ns = time_ns_ - before_ns;
    read(in.doorbell_valid, "doorbell_valid_i");
    if (in.doorbell_valid) {
      read(in.doorbell.flow, "doorbell_flow_i");
      read(in.doorbell.bytes, "doorbell_bytes_i");
    }
    read(in.feedback_valid, "feedback_valid_i");
    if (in.feedback_valid) {
      in.feedback = read_feedback(read);
    }
    read(in.grant_ready, "grant_ready_i");
    read.registers(in.registers);
    model_->step(now);
  }

  void show(Cycle now, OutputWriter& write) const override {
    tb::visit_outputs(write, model_->outputs());
    tb::visit_outputs(write, model_->rest(now));
    write.responses(model_->outputs().registers);
  }

 private:
  static nic::Feedback read_feedback(const InputReader& read) {
    nic::Feedback feedback;
    read(feedback.flow, "feedback_flow_i");
    read(feedback.kind, "feedback_kind_i");
    read(feedback.bytes, "feedback_bytes_i");
    if (feedback.kind == nic::FeedbackKind::kAck) {
      read(feedback.ecn, "feedback_ecn_i");
      read(feedback.delay_ns, "feedback_delay_i");
    }
    return feedback;
  }

  nic::Config config_;
  std::unique_ptr<nic::Port> model_;
  std::uint32_t time_ns_ = 0;
};

class Ocs final : public Block {
 public:
  explicit Ocs(std::string_view parameters)
      : config_(read_parameters(parameters, ocs::named_configs(), ocs::parameters())) {}

  [[nodiscard]] std::vector<Shape> shapes() const override {
    const unsigned ports = config_.ports;
    const unsigned switches = config_.switches;
    return ports_of({{"demand_valid_i"},
                     {"demand_ready_o"},
                     {"demand_last_i"},
                     {"demand_row_i", 32, ports},
                     {"schedule_valid_o"},
                     {"schedule_ready_i"},
                     {"schedule_last_o"},
                     {"schedule_refused_o"},
                     {"schedule_switch_o", index_bits(switches)},
                     {"schedule_duration_o", config_.demand_bits},
                     {"schedule_permutation_o", index_bits(ports), ports},
                     {"ticks_i", config_.demand_bits},
                     {"remaining_o", config_.demand_bits, switches},
                     {"grant_o", 1, ports, switches},
                     {"destination_o", index_bits(ports), ports, switches},
                     {"link_i", config_.link_bits, ports, switches},
                     {"link_o", config_.link_bits, ports, switches}},
                    {{"idle_o"}});
  }

  void reset() override { model_ = ocs::make_model(config_); }

  void step(Cycle now, const InputReader& read) override {
    ocs::Inputs& in = model_->inputs();
    read(in.demand_valid, "demand_valid_i");
    if (in.demand_valid) {
      read(in.demand_last, "demand_last_i");
      for (unsigned port = 0; port < config_.ports; ++port) {
        read(in.demand_row[port], "demand_row_i", port);
      }
    }
    read(in.schedule_ready, "schedule_ready_i");
    read(in.ticks, "ticks_i");
    if (config_.crossbar != 0) {
      read_granted_links(read, in.links);
    }
    read.registers(in.registers);
    model_->step(now);
  }

  void show(Cycle /*now*/, OutputWriter& write) const override {
    tb::visit_outputs(write, model_->outputs());
    write.responses(model_->outputs().registers);
  }

 private:
  void read_granted_links(const InputReader& read, ocs::Links& links) const {
    for (unsigned index = 0; index < config_.switches; ++index) {
      for (unsigned port = 0; port < config_.ports; ++port) {
        if (model_->outputs().switches[index].destinations[port] != ocs::kNoOutput) {
          read(links[index][port], "link_i", index * config_.ports + port);
        }
      }
    }
  }

  ocs::Config config_;
  std::unique_ptr<ocs::Port> model_;
};

}  // namespace

std::unique_ptr<Block> make_block(std::string_view name, std::string_view parameters) {
  if (name == "weft_mmu") {
    return std::make_unique<Mmu>(parameters);
  }
  if (name == "weft_nic") {
    return std::make_unique<Nic>(parameters);
  }
  if (name == "weft_ocs") {
    return std::make_unique<Ocs>(parameters);
  }
  throw BadInput(
      fmt::format("there is no block '{}'; allowed: weft_mmu, weft_nic, weft_ocs", name));
}

}  // namespace weft::dpi
