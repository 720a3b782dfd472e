#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "sysc/tlm/blocks.hpp"
#include "sysc/tlm/outlet.hpp"
#include "sysc/tlm/register_inlet.hpp"

namespace weft::sysc {
namespace {

/// A request stands for an access inside one aligned region of this size.
constexpr std::uint64_t kRegionBytes = 256;

tlm::tlm_response_status check_request(const Payload& payload) {
  const Translation* const translation = message_of<Translation>(payload);
  if (translation == nullptr || translation->source >= mmu::kSources) {
    return tlm::TLM_GENERIC_ERROR_RESPONSE;
  }
  if (!payload.is_read() && !payload.is_write()) {
    return tlm::TLM_COMMAND_ERROR_RESPONSE;
  }
  if (payload.get_address() >> mmu::kNetworkAddressBits != 0) {
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  return payload.get_address() % kRegionBytes + payload.get_data_length() > kRegionBytes
             ? tlm::TLM_BURST_ERROR_RESPONSE
             : tlm::TLM_OK_RESPONSE;
}

tlm::tlm_response_status response_for(mmu::Status status) {
  switch (status) {
    case mmu::Status::kOk:
    case mmu::Status::kWarming:
      return tlm::TLM_OK_RESPONSE;
    case mmu::Status::kPageFault:
    case mmu::Status::kRefused:
      return tlm::TLM_ADDRESS_ERROR_RESPONSE;
    case mmu::Status::kAccessFault:
    case mmu::Status::kIllegal:
    case mmu::Status::kBarred:
      break;
  }
  return tlm::TLM_GENERIC_ERROR_RESPONSE;
}

/// Gives each request a tag, by which its response finds the call.
class Station {
 public:
  Station(unsigned index, TargetSocket& socket, Clocked& clock)
      : index_(index),
        bit_(mmu::StationMask{1} << index),
        inlet_(("station_" + std::to_string(index)).c_str(), socket, clock, check_request) {
    for (std::uint16_t tag = 0; tag < mmu::kTags; ++tag) {
      free_tags_.push_back(tag);
    }
  }

  [[nodiscard]] Cycle next_transfer(const mmu::Outputs& out) const {
    return (out.request_ready & bit_) != 0 && !free_tags_.empty() ? inlet_.first_offer() : kNever;
  }

  void drive(Cycle now, mmu::Inputs& in, const mmu::Outputs& out) {
    in.request_valid &= ~bit_;
    in.response_ready |= bit_;
    if (const Payload* payload = inlet_.offer(now); payload != nullptr && !free_tags_.empty()) {
      const Translation& translation = *message_of<Translation>(*payload);
      in.request_valid |= bit_;
      in.request[index_] = {.address = NetworkAddress(payload->get_address()),
                            .source = translation.source,
                            .tag = free_tags_.front(),
                            .write = payload->is_write(),
                            .translate_only = translation.translate_only};
      if ((out.request_ready & bit_) != 0) {
        calls_[free_tags_.front()] = inlet_.take();
        free_tags_.pop_front();
      }
    }
    if ((out.response_valid & bit_) != 0) {
      answer(out.response[index_]);
    }
  }

 private:
  void answer(const mmu::Response& response) {
    const Inlet::Call& call = calls_[response.tag];
    Translation& translation = *message_of<Translation>(*call.payload);
    translation.status = response.status;
    translation.address = response.address;
    inlet_.finish(call, response_for(response.status));
    free_tags_.push_back(response.tag);
  }

  unsigned index_;
  mmu::StationMask bit_;
  Inlet inlet_;
  std::deque<std::uint16_t> free_tags_;
  std::array<Inlet::Call, mmu::kTags> calls_;
};

/// A thread for each walker, so that reads overlap and may return in any order.
class TableReader {
 public:
  TableReader(unsigned walkers, tlm::tlm_initiator_socket<>& socket, Clocked& clock)
      : reads_(walkers) {
    socket.bind(backward_);
    for (std::uint16_t id = 0; id < static_cast<std::uint16_t>(walkers); ++id) {
      Read& read = reads_[id];
      read.courier =
          std::make_unique<Courier>(("walker_" + std::to_string(id)).c_str(), socket, clock,
                                    [this, id](Cycle next) { queue_reply(id, next); });
      Payload& payload = read.courier->payload();
      payload.set_read();
      payload.set_data_ptr(read.bytes.data());
    }
  }

  [[nodiscard]] Cycle next_transfer(const mmu::Outputs& out) const {
    return out.table_reply_ready ? first_reply() : kNever;
  }

  void drive(Cycle now, mmu::Inputs& in, const mmu::Outputs& out) {
    in.table_reply_valid = first_reply() <= now;
    if (in.table_reply_valid) {
      in.table_reply = replies_.begin()->second;
      if (out.table_reply_ready) {
        replies_.erase(replies_.begin());
      }
    }
    in.table_read_ready = true;
    if (out.table_read_valid) {
      Read& read = reads_[out.table_read.id];
      read.issued = now;
      read.asked = out.table_read;
      send(read);
    }
  }

 private:
  static constexpr unsigned kEntryBytes = 8;

  struct Read {
    std::unique_ptr<Courier> courier;
    std::array<unsigned char, std::size_t{kEntryBytes} * mmu::kPagesInLine> bytes{};
    mmu::TableRead asked;
    Cycle issued;
  };

  /// TLM has no wrapping burst, so a line is read from its start.
  static void send(const Read& read) {
    const unsigned length = kEntryBytes * read.asked.beats;
    Payload& payload = read.courier->payload();
    payload.set_address(read.asked.address.value() / length * length);
    payload.set_data_length(length);
    payload.set_streaming_width(length);
    read.courier->send();
  }

  [[nodiscard]] Cycle first_reply() const {
    return replies_.empty() ? kNever : replies_.begin()->first.first;
  }

  void queue_reply(std::uint16_t id, Cycle first) {
    Read& read = reads_[id];
    const bool error = read.courier->payload().is_response_error();
    const unsigned beats = read.asked.beats;
    if (error && beats > 1) {
      // The error may be a neighbour's, or the length's. The walk needs only its own entry.
      read.asked.beats = 1;
      send(read);
      return;
    }
    const auto entries = std::bit_cast<std::array<std::uint64_t, mmu::kPagesInLine>>(read.bytes);
    for (unsigned beat = 0; beat < beats; ++beat) {
      const std::uint64_t entry =
          entries.at(read.asked.beat_address(beat).value() / kEntryBytes % beats);
      replies_.emplace(std::pair(first, read.issued),
                       mmu::TableReply{entry, id, error, beat + 1 == beats});
    }
  }

  NoBackwardPath backward_;
  std::vector<Read> reads_;
  /// By the cycle from which each is offered, and then by the cycle of its read.
  std::multimap<std::pair<Cycle, Cycle>, mmu::TableReply> replies_;
};

}  // namespace

class LinkMmu::Core final : public Clocked {
 public:
  Core(const sc_core::sc_module_name& name, LinkMmu& shell, const mmu::Config& config,
       const sc_core::sc_time& period, std::unique_ptr<mmu::Port> block)
      : Clocked(name, period),
        block_(std::move(block)),
        interrupt_(shell.interrupt),
        registers_(shell.registers, *this),
        tables_(config.walkers, shell.tables, *this) {
    for (unsigned index = 0; index < config.stations; ++index) {
      stations_.emplace_back(index, shell.stations[index], *this);
    }
  }

 private:
  [[nodiscard]] Cycle next_event() const override { return block_->next_event(); }

  [[nodiscard]] Cycle next_transfer() const override {
    const mmu::Outputs& out = block_->outputs();
    if (out.response_valid != 0 || out.table_read_valid) {
      return kAtOnce;
    }
    Cycle next = std::min(registers_.next_transfer(out.registers), tables_.next_transfer(out));
    for (const Station& station : stations_) {
      next = std::min(next, station.next_transfer(out));
    }
    return next;
  }

  void step(Cycle now) override {
    mmu::Inputs& in = block_->inputs();
    const mmu::Outputs& out = block_->outputs();
    registers_.drive(now, in.registers, out.registers);
    tables_.drive(now, in, out);
    for (Station& station : stations_) {
      station.drive(now, in, out);
    }
    block_->step(now);
    if (interrupt_.size() != 0) {
      interrupt_->write(out.interrupt);
    }
  }

  std::unique_ptr<mmu::Port> block_;
  Output<bool>& interrupt_;
  RegisterInlet registers_;
  TableReader tables_;
  std::deque<Station> stations_;
};

LinkMmu::LinkMmu(const sc_core::sc_module_name& name, const mmu::Config& config,
                 const sc_core::sc_time& period, const Backend& backend)
    : sc_module(name) {
  auto block = backend.mmu(config, picoseconds_of(period));
  stations.init(config.stations);
  core_ = std::make_unique<Core>("core", *this, config, period, std::move(block));
}

LinkMmu::~LinkMmu() = default;

}  // namespace weft::sysc
