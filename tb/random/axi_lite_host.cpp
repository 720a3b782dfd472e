#include "tb/random/axi_lite_host.hpp"

#include <utility>

namespace weft::tb {

AxiLiteHost::AxiLiteHost(std::uint64_t seed, std::vector<std::uint32_t> stray_offsets,
                         std::uint32_t ignored_address_bits)
    : rng_(seed),
      stray_offsets_(std::move(stray_offsets)),
      ignored_address_bits_(ignored_address_bits) {}

std::uint32_t AxiLiteHost::disguise(std::uint32_t offset) {
  return offset | (rng_.word() & ignored_address_bits_);
}

void AxiLiteHost::write(std::uint32_t offset, std::uint32_t value) {
  const auto write_bytes = [&](unsigned strobes) {
    std::uint32_t data = value;
    for (unsigned byte = 0; byte < 4; ++byte) {
      data ^= (strobes >> byte & 1U) != 0 ? 0 : rng_.below(256) << (8 * byte);
    }
    script_.push_back({disguise(offset), data, static_cast<std::uint8_t>(strobes)});
  };
  unsigned first = 0;
  if (rng_.percent(15)) {
    first = rng_.below(8);
    write_bytes(first);
  }
  write_bytes(0xfU & ~first);
}

void AxiLiteHost::read(std::uint32_t offset, OnRead on_read) {
  script_.push_back({.offset = disguise(offset), .on_read = std::move(on_read)});
}

void AxiLiteHost::then(std::function<void()> action) {
  script_.push_back({.action = std::move(action)});
}

void AxiLiteHost::drive(const AxiLiteOutputs& block, AxiLiteInputs& host) {
  if (done()) {
    host.awvalid = host.wvalid = host.arvalid = false;
    return;
  }
  advance_script();
  drive_writes(block, host);
  drive_reads(block, host);
}

void AxiLiteHost::advance_script() {
  if (script_.empty() || address_to_send_ || data_to_send_ || read_.on_read) {
    return;
  }
  const bool is_write = !script_.front().on_read && !script_.front().action;
  if (!is_write && (writes_unanswered_ != 0 || (script_.front().on_read && read_unanswered_))) {
    return;
  }
  Step step = std::move(script_.front());
  script_.pop_front();
  if (is_write) {
    write_ = std::move(step);
    address_to_send_ = data_to_send_ = true;
    ++writes_unanswered_;
  } else if (step.on_read) {
    read_ = std::move(step);
    read_to_send_ = read_unanswered_ = true;
  } else {
    step.action();
  }
}

void AxiLiteHost::drive_writes(const AxiLiteOutputs& block, AxiLiteInputs& host) {
  const auto send = [this](bool& to_send, bool& offered, bool ready) {
    const bool valid = offered || (to_send && rng_.percent(eagerness_));
    offered = valid && !ready;
    to_send = to_send && !(valid && ready);
    return valid;
  };
  host.awvalid = send(address_to_send_, address_offered_, block.awready);
  host.awaddr = host.awvalid ? write_.offset : rng_.word();
  host.wvalid = send(data_to_send_, data_offered_, block.wready);
  host.wdata = host.wvalid ? write_.data : rng_.word();
  host.wstrb = write_.strobes;
  host.bready = rng_.percent(eagerness_);
  writes_unanswered_ -= block.bvalid && host.bready ? 1 : 0;
}

void AxiLiteHost::drive_reads(const AxiLiteOutputs& block, AxiLiteInputs& host) {
  if (!read_unanswered_ && writes_unanswered_ != 0 && rng_.percent(25)) {
    read_.offset = disguise(rng_.among(stray_offsets_));
    read_to_send_ = read_unanswered_ = true;
  }
  host.arvalid = read_to_send_;
  host.araddr = read_to_send_ ? read_.offset : rng_.word();
  read_to_send_ = read_to_send_ && !block.arready;
  host.rready = rng_.percent(eagerness_);
  if (block.rvalid && host.rready) {
    read_unanswered_ = false;
    if (const OnRead on_read = std::exchange(read_.on_read, nullptr)) {
      on_read(block.rdata);
    }
  }
}

}  // namespace weft::tb
