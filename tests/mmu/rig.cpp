#include "tests/mmu/rig.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/core/errors.hpp"
#include "model/mmu/model.hpp"
#include "tb/mmu_lockstep.hpp"
#include "tb/mmu_rtl.hpp"

namespace weft::test {

mmu::Request load(std::uint64_t address, std::uint16_t source) {
  return {.address = NetworkAddress(address), .source = source};
}

mmu::Request store(std::uint64_t address) {
  return {.address = NetworkAddress(address), .source = kSource, .write = true};
}

mmu::Request pretranslate(std::uint64_t address) {
  return {.address = NetworkAddress(address), .source = kSource, .translate_only = true};
}

const Trip& Rig::send(const mmu::Request& request, unsigned station, unsigned delay) {
  Station& state = stations_[station];
  Trip& trip = trips_.emplace_back(Trip{request, now_ + delay});
  trip.request.tag = state.next_tag++ % mmu::kTags;
  trip.request.channel = static_cast<std::uint8_t>(trips_.size() % mmu::kChannels);
  state.unsent.push_back(&trip);
  ++unanswered_;
  return trip;
}

template <typename Condition>
void Rig::run_until(Condition condition) {
  constexpr std::uint64_t kLimit = 1'000'000;
  for (const std::uint64_t start = now_; !condition(); step()) {
    if (now_ - start == kLimit) {
      throw CheckFailed(fmt::format("a wait from cycle {} does not end; {} requests are unanswered",
                                    start, unanswered_));
    }
  }
}

void Rig::run(std::uint64_t cycles) {
  run_until([this, end = now_ + cycles] { return now_ == end; });
}

void Rig::wait_for(const Trip& trip) {
  run_until([&] { return trip.answered != 0; });
}

void Rig::settle() {
  run_until([this] { return unanswered_ == 0 && port_->outputs().idle; });
}

const Trip& Rig::ask(const mmu::Request& request, unsigned station) {
  const Trip& trip = send(request, station);
  settle();
  return trip;
}

std::uint32_t Rig::read(std::uint32_t offset) {
  AxiLiteInputs& host = port_->inputs().registers;
  const AxiLiteOutputs& block = port_->outputs().registers;
  host = {.arvalid = true, .rready = true, .araddr = offset};
  run_until([&] { return block.arready; });
  step();
  host.arvalid = false;
  run_until([&] { return block.rvalid; });
  const std::uint32_t value = block.rdata;
  step();
  return value;
}

void Rig::write(std::uint32_t offset, std::uint32_t value, std::uint8_t strobes) {
  AxiLiteInputs& host = port_->inputs().registers;
  const AxiLiteOutputs& block = port_->outputs().registers;
  run_until([&] { return block.awready && block.wready; });
  host = {.awvalid = true,
          .wvalid = true,
          .bready = true,
          .wstrb = strobes,
          .awaddr = offset,
          .wdata = value};
  step();
  host.awvalid = host.wvalid = false;
  run_until([&] { return block.bvalid; });
  step();
}

std::uint64_t Rig::read_word(SystemAddress address) const {
  const auto found = memory_.find(address.value());
  return found == memory_.end() ? 0 : found->second;
}

void Rig::write_word(SystemAddress address, std::uint64_t value) {
  if (value == 0) {
    memory_.erase(address.value());
  } else {
    memory_[address.value()] = value;
  }
}

void Rig::step() {
  port_->inputs().request_valid = port_->inputs().response_ready = 0;
  for (auto& [index, station] : stations_) {
    drive_station(index, station);
  }
  drive_tables();
  port_->step(Cycle(now_++));
}

void Rig::drive_station(unsigned index, Station& station) {
  mmu::Inputs& inputs = port_->inputs();
  const mmu::Outputs& outputs = port_->outputs();
  const mmu::StationMask bit = mmu::StationMask{1} << index;

  inputs.response_ready |= knobs_.response_ready & bit;
  if ((outputs.response_valid & inputs.response_ready & bit) != 0) {
    const mmu::Response& response = outputs.response[index];
    const auto node = station.by_tag.extract(response.tag);
    if (node.empty() || node.mapped()->request.source != response.source ||
        node.mapped()->request.channel != response.channel) {
      throw CheckFailed(fmt::format("cycle {}: a response belongs to no request", now_));
    }
    node.mapped()->answered = now_;
    node.mapped()->status = response.status;
    node.mapped()->address = response.address.value();
    --unanswered_;
  }

  if (station.unsent.empty() || station.unsent.front()->not_before > now_) {
    return;
  }
  Trip& trip = *station.unsent.front();
  inputs.request[index] = trip.request;
  inputs.request_valid |= bit;
  if ((outputs.request_ready & bit) != 0) {
    trip.accepted = now_;
    station.by_tag[trip.request.tag] = &trip;
    station.unsent.pop_front();
  }
}

void Rig::drive_tables() {
  mmu::Inputs& inputs = port_->inputs();
  const mmu::Outputs& outputs = port_->outputs();
  if (!reply_waits_ && !knobs_.hold_replies) {
    offer_a_beat();
  }
  inputs.table_reply_valid = reply_waits_;
  if (reply_waits_ && outputs.table_reply_ready) {
    reply_waits_ = false;
    beat_cycles_.push_back(now_);
    reads_ended_ += inputs.table_reply.last ? 1 : 0;
  }

  inputs.table_read_ready = true;
  if (outputs.table_read_valid) {
    const mmu::TableRead& read = outputs.table_read;
    table_reads_.push_back(read.address.value());
    Reply reply{now_ + knobs_.table_latency};
    const unsigned beats = std::min<unsigned>(read.beats, knobs_.most_beats);
    for (unsigned beat = 0; beat < beats; ++beat) {
      const SystemAddress address = read.beat_address(beat);
      reply.beats.push_back({read_word(address), read.id,
                             knobs_.bus_errors.contains(address.value()), beat + 1 == beats});
    }
    replies_.insert(knobs_.newest_reply_first ? replies_.begin() : replies_.end(),
                    std::move(reply));
  }
}

void Rig::offer_a_beat() {
  const auto next = std::ranges::find_if(replies_, [this](const Reply& reply) {
    return reply.due <= now_ && !(reply.begun && knobs_.hold_later_beats);
  });
  if (next == replies_.end()) {
    return;
  }
  port_->inputs().table_reply = next->beats.front();
  reply_waits_ = true;
  next->beats.pop_front();
  next->begun = true;
  next->due = now_ + knobs_.beat_gap;
  if (next->beats.empty()) {
    replies_.erase(next);
  }
}

std::ostream& operator<<(std::ostream& out, const Engine& engine) {
  return out << (engine.lockstep ? "lockstep_" : "model_") << engine.config;
}

std::vector<Engine> engines() {
  std::vector<Engine> all;
  for (const char* name : {"tiny", "fpga", "paper"}) {
    all.push_back({name, false});
    if (tb::mmu_rtl_is_built(mmu::named_config(name))) {
      all.push_back({name, true});
    }
  }
  return all;
}

std::unique_ptr<mmu::Port> make_port(const Engine& engine) {
  const mmu::Config& config = mmu::named_config(engine.config);
  if (engine.lockstep) {
    return std::make_unique<tb::MmuLockstep>(mmu::make_model(config), tb::make_mmu_rtl(config));
  }
  return mmu::make_model(config);
}

MmuTest::MmuTest()
    : config_(mmu::named_config(GetParam().config)), rig_(make_port(GetParam())), driver_(rig_) {
  use_new_table(TableMode::kSv57x4);
  driver_.map_source(driver::SourceId{kSource}, kContext);
  rig_.settle();
}

void MmuTest::use_new_table(TableMode mode, PageSize merge_size, driver::ContextId context) {
  const SystemAddress arena(0xfe'dc00'0000'0000 + tables_.size() * kGiB);
  tables_.emplace_back(rig_, mode, arena, Bytes(kGiB));
  driver_.set_context(context, {table().root(), mode, merge_size});
}

void MmuTest::map(std::uint64_t from, std::uint64_t to, PageSize size) {
  table().map(NetworkAddress(from), SystemAddress(to), size);
}

void MmuTest::map_pages(unsigned count) {
  for (std::uint64_t address = 0; address < 4 * kKiB * count; address += 4 * kKiB) {
    map(address, kGiB + address);
  }
}

void MmuTest::map_napot_pages(unsigned count) {
  for (std::uint64_t address = 0; address < kNapot * count; address += kNapot) {
    map(address, kGiB + address, PageSize::k64KiB);
  }
}

void MmuTest::remap(std::uint64_t from, std::uint64_t to) {
  map(from, to, table().unmap(NetworkAddress(from)));
}

SystemAddress MmuTest::entry(std::uint64_t address, unsigned level) {
  unsigned at = mmu::root_level(table().mode());
  SystemAddress place = table().root() + Bytes(8 * (address >> (12 + 9 * at)));
  while (at-- > level) {
    place = SystemAddress((rig_.read_word(place) >> 10U << 12U) +
                          8 * ((address >> (12 + 9 * at)) % 512));
  }
  return place;
}

std::size_t MmuTest::reads_for(const mmu::Request& request, unsigned station) {
  const std::size_t before = rig_.table_reads().size();
  rig_.ask(request, station);
  return rig_.table_reads().size() - before;
}

bool MmuTest::hits_l1(const mmu::Request& request, unsigned station) {
  return rig_.ask(request, station).latency() == config_.l1_latency_cycles;
}

}  // namespace weft::test
