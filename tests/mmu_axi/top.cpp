#include "tests/mmu_axi/top.hpp"

#include <Vaxi_small.h>
#include <Vaxi_wide.h>
#include <verilated_syms.h>

#include <cstring>

#include "tb/register_pins.hpp"

namespace weft::mmu_axi {
namespace {

/// Copies between a field and its station's element of a port, in the direction of the pass.
template <bool Samples>
struct Pins {
  unsigned station;

  template <unsigned Width, typename Port, typename Field>
  void output(const Port& port, Field& field, unsigned plus = 0) const {
    if constexpr (Samples) {
      field = static_cast<Field>(tb::element<Width>(port, station) + plus);
    }
  }
  template <unsigned Width, typename Port, typename Field>
  void input(Port& port, const Field& field) const {
    if constexpr (!Samples) {
      tb::set_element<Width>(port, station, static_cast<std::uint64_t>(field));
    }
  }
  void output_bytes(const void* port, void* field, std::size_t bytes) const {
    if constexpr (Samples) {
      std::memcpy(field, static_cast<const std::uint8_t*>(port) + station * bytes, bytes);
    }
  }
  void input_bytes(void* port, const void* field, std::size_t bytes) const {
    if constexpr (!Samples) {
      std::memcpy(static_cast<std::uint8_t*>(port) + station * bytes, field, bytes);
    }
  }
};

#define WEFT_ADDRESS_IN(name, channel)                                    \
  pins.template input<1>(top_->name##valid_i, (channel).valid);           \
  pins.template output<1>(top_->name##ready_o, (channel).ready);          \
  pins.template input<kIdBits>(top_->name##id_i, (channel).payload.id);   \
  pins.template input<57>(top_->name##addr_i, (channel).payload.address); \
  pins.template input<8>(top_->name##len_i, (channel).payload.beats - 1); \
  pins.template input<3>(top_->name##size_i, (channel).payload.size);     \
  pins.template input<2>(top_->name##burst_i, (channel).payload.kind);    \
  pins.template input<1>(top_->name##lock_i, (channel).payload.lock);     \
  pins.template input<10>(top_->name##user_i, (channel).payload.source)

#define WEFT_ADDRESS_OUT(name, channel, id_bits)                           \
  pins.template output<1>(top_->name##valid_o, (channel).valid);           \
  pins.template input<1>(top_->name##ready_i, (channel).ready);            \
  pins.template output<id_bits>(top_->name##id_o, (channel).payload.id);   \
  pins.template output<56>(top_->name##addr_o, (channel).payload.address); \
  pins.template output<8>(top_->name##len_o, (channel).payload.beats, 1);  \
  pins.template output<3>(top_->name##size_o, (channel).payload.size);     \
  pins.template output<2>(top_->name##burst_o, (channel).payload.kind);    \
  pins.template output<3>(top_->name##prot_o, (channel).payload.prot)

#define WEFT_REPLY_IN(name, channel, id_bits)                           \
  pins.template input<1>(top_->name##valid_i, (channel).valid);         \
  pins.template output<1>(top_->name##ready_o, (channel).ready);        \
  pins.template input<id_bits>(top_->name##id_i, (channel).payload.id); \
  pins.template input<2>(top_->name##resp_i, (channel).payload.code)

#define WEFT_REPLY_OUT(name, channel)                                    \
  pins.template output<1>(top_->name##valid_o, (channel).valid);         \
  pins.template input<1>(top_->name##ready_i, (channel).ready);          \
  pins.template output<kIdBits>(top_->name##id_o, (channel).payload.id); \
  pins.template output<2>(top_->name##resp_o, (channel).payload.code)

template <typename Design, Size kSize, unsigned kWalkerBits>
class SizedTop final : public Top {
 public:
  explicit SizedTop(std::uint64_t seed) : top_({.seed = seed}) {}

  void sample(Wires& wires) override {
    connect<true>(wires);
    wires.host_sees.registers = tb::sample_registers(top_);
    wires.interrupt = top_->interrupt_o != 0;
    wires.idle = top_->idle_o != 0;
  }

  void tick(Wires& wires, bool reset, std::uint64_t now) override {
    connect<false>(wires);
    tb::drive_registers(top_, wires.host_drives.registers);
    top_->rst_i = reset;
    top_.tick(Cycle(now));
  }

 private:
  static constexpr unsigned kIdBits = kSize.id_bits;
  static constexpr unsigned kBytes = kSize.bus_bytes;

  template <bool Samples>
  void connect(Wires& wires) {
    for (unsigned station = 0; station < kSize.stations; ++station) {
      const Pins<Samples> pins{station};
      auto& in = wires.in[station];
      WEFT_ADDRESS_IN(s_axi_aw, in.address[kWrite]);
      WEFT_ADDRESS_IN(s_axi_ar, in.address[kRead]);
      pins.template input<1>(top_->s_axi_wvalid_i, in.data.valid);
      pins.template output<1>(top_->s_axi_wready_o, in.data.ready);
      pins.template input<1>(top_->s_axi_wlast_i, in.data.payload.last);
      pins.input_bytes(&top_->s_axi_wdata_i, &in.data.payload.data, kBytes);
      pins.input_bytes(&top_->s_axi_wstrb_i, &in.data.payload.strobes, kBytes / 8);
      WEFT_REPLY_OUT(s_axi_b, in.reply[kWrite]);
      WEFT_REPLY_OUT(s_axi_r, in.reply[kRead]);
      pins.template output<1>(top_->s_axi_rlast_o, in.reply[kRead].payload.last);
      pins.output_bytes(&top_->s_axi_rdata_o, &in.reply[kRead].payload.data, kBytes);

      auto& out = wires.out[station];
      WEFT_ADDRESS_OUT(m_axi_aw, out.address[kWrite], kIdBits);
      WEFT_ADDRESS_OUT(m_axi_ar, out.address[kRead], kIdBits);
      pins.template output<1>(top_->m_axi_wvalid_o, out.data.valid);
      pins.template input<1>(top_->m_axi_wready_i, out.data.ready);
      pins.template output<1>(top_->m_axi_wlast_o, out.data.payload.last);
      pins.output_bytes(&top_->m_axi_wdata_o, &out.data.payload.data, kBytes);
      pins.output_bytes(&top_->m_axi_wstrb_o, &out.data.payload.strobes, kBytes / 8);
      WEFT_REPLY_IN(m_axi_b, out.reply[kWrite], kIdBits);
      WEFT_REPLY_IN(m_axi_r, out.reply[kRead], kIdBits);
      pins.template input<1>(top_->m_axi_rlast_i, out.reply[kRead].payload.last);
      pins.input_bytes(&top_->m_axi_rdata_i, &out.reply[kRead].payload.data, kBytes);
    }

    const Pins<Samples> pins{0};
    auto& reply = wires.table.reply[kRead];
    WEFT_ADDRESS_OUT(table_ar, wires.table.address[kRead], kWalkerBits);
    WEFT_REPLY_IN(table_r, reply, kWalkerBits);
    pins.template input<1>(top_->table_rlast_i, reply.payload.last);
    pins.input_bytes(&top_->table_rdata_i, &reply.payload.data, sizeof(std::uint64_t));
  }

  tb::VerilatedTop<Design> top_;
};

}  // namespace

std::unique_ptr<Top> make_top(const Size& size, std::uint64_t seed) {
  if (size.bus_bytes == kSmall.bus_bytes) {
    return std::make_unique<SizedTop<Vaxi_small, kSmall, 2>>(seed);
  }
  return std::make_unique<SizedTop<Vaxi_wide, kWide, 3>>(seed);
}

std::vector<Ram> find_rams() {
  std::vector<Ram> rams;
  for (const auto& [scope_name, scope] : *Verilated::threadContextp()->scopeNameMap()) {
    if (scope->varsp() == nullptr) {
      continue;
    }
    for (const auto& [name, variable] : *scope->varsp()) {
      if (variable.isPublicRW() && variable.udims() == 1) {
        rams.push_back({.name = std::string(scope_name) + '.' + name,
                        .words = static_cast<unsigned>(variable.elements(1)),
                        .bits = static_cast<unsigned>(variable.elements(0)),
                        .word_bytes = variable.entSize(),
                        .bytes = static_cast<std::uint8_t*>(variable.datap())});
      }
    }
  }
  return rams;
}

void enable_assertions(bool enable) { Verilated::threadContextp()->assertOn(enable); }

}  // namespace weft::mmu_axi
