// Every setting, in the order in which they apply and are listed.

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "model/core/errors.hpp"
#include "sw/cli/declared_settings.hpp"
#include "sw/cli/fabric_settings.hpp"
#include "sw/cli/setting_list.hpp"
#include "sw/driver/address_checks.hpp"

namespace weft::cli {
namespace {

using experiments::CollectiveSettings;

constexpr std::array kTranslate{Command::kTranslate};
constexpr std::array kWithMmu{Command::kTranslate, Command::kCollective};

constexpr std::array<std::string_view, 3> kModeNames{"sv39x4", "sv48x4", "sv57x4"};

template <typename Value>
auto field(Value CollectiveSettings::*member) {
  return cli::field(&Scenario::run, member);
}
Field<unsigned> field(unsigned mmu::Config::*member) {
  return cli::field(&Scenario::run, &CollectiveSettings::mmu, member);
}
using cli::field;

Kind<mmu::PageSize> page_size(mmu::PageSize largest) {
  const auto sizes = std::span(mmu::kPageSizes).first(static_cast<std::size_t>(largest) + 1);
  const auto show = [](mmu::PageSize size) {
    return formats::format_quantity(mmu::page_bytes(size));
  };
  std::string allowed;
  for (const mmu::PageSize size : sizes) {
    allowed += (allowed.empty() ? "" : ", ") + show(size);
  }
  return {allowed,
          [=](std::string_view what, std::string_view text) {
            const Bytes bytes(formats::parse_quantity(what, text, formats::Dimension::kSize));
            const auto found = std::ranges::find(sizes, bytes, mmu::page_bytes);
            if (found == sizes.end()) {
              formats::refuse(what, text, allowed);
            }
            return *found;
          },
          show};
}

Kind<SystemAddress> root_address() {
  return {"a multiple of 0x4000 below 2^56",
          [](std::string_view what, std::string_view text) {
            const std::uint64_t address = formats::parse_word(what, text, mmu::kSystemAddressBits);
            driver::check_aligned(what, address, driver::kRootBytes);
            return SystemAddress(address);
          },
          [](SystemAddress address) { return fmt::format("{:#x}", address.value()); }};
}

void add_workloads(SettingList& list) {
  const auto& collectives = collective::kCollectiveNames;
  list.insert(
      list.end(),
      {{"requests", kTranslate, "The requests, with the columns address and access.",
        stored(field(&Scenario::requests), file_name("a table's file")), "none"},
       {"program", kCollective, "What to run.",
        stored(field(&Scenario::program),
               file_name(fmt::format("{}, or an MSCCL XML file", fmt::join(collectives, ", ")),
                         {collectives.begin(), collectives.end()})),
        "none"},
       {"algorithm", kCollective, "How a collective that is not a file is carried out.",
        stored(field(&Scenario::algorithm), choice<Algorithm>(algorithm_names())),
        "all-pairs; auto on a torus, except for alltoall; on a machine, its library's"},
       {"gpus", kCollective, "The GPUs that take part.",
        stored(field(&Scenario::gpus), count<std::uint32_t>({1, topology::kMostHosts})),
        "the file's, or 16"},
       {"size", kCollective, "The larger of one GPU's input and output.",
        stored(field(&Scenario::size), quantity(experiments::kCollectiveSizeRange))},
       {"matrix", kCollective,
        "Makes alltoall uneven: what each GPU, a row, has for each. A size that is given scales "
        "it.",
        stored(field(&Scenario::matrix), file_name("a matrix's file")), "none"},
       {"seed", kWithMmu, "Chooses the data, where pages lie, and the RTL's state before reset.",
        seed()}});
}

void add_mmu(SettingList& list) {
  using mmu::Config;
  constexpr std::array<std::pair<unsigned Config::*, std::string_view>, 19> kDescriptions{{
      {&Config::stations, "Stations, each with a link and an L1."},
      {&Config::l1_entries, "Entries in each L1."},
      {&Config::l1_latency_cycles, "The latency of an L1 hit."},
      {&Config::mshrs, "Misses that a station can have open."},
      {&Config::parked_requests, "Requests that can wait for a station's misses."},
      {&Config::l2_entries, "Entries in the L2: its ways times a power of two."},
      {&Config::l2_ways, "Ways of the L2."},
      {&Config::l2_latency_cycles, "What an L2 hit adds to an L1 hit."},
      {&Config::walk_cache4_entries, "Cached pointers of level 4, the root of Sv57x4."},
      {&Config::walk_cache3_entries, "Cached pointers of level 3."},
      {&Config::walk_cache2_entries, "Cached pointers of level 2."},
      {&Config::walk_cache1_entries, "Cached pointers of level 1."},
      {&Config::walkers, "Walks that can be in flight."},
      {&Config::contexts, "Page tables that the block can hold at once."},
      {&Config::line_pages,
       "Pages of 4 KiB in the line TLB: a power of two from 8, or 0 to read entries singly."},
      {&Config::stream_lines, "Lines fetched ahead of a stream: 0, or with lines a power of two."},
      {&Config::npa_bits, "The width of a network address."},
      {&Config::spa_bits, "The width of a system address."},
      {&Config::parity, "With 1, the RAMs have parity. It changes no timing."},
  }};
  static_assert(sizeof(Config) == kDescriptions.size() * sizeof(unsigned));

  list.push_back(
      {"config", kWithMmu, "The named set of Link MMU sizes to start from.",
       configuration(mmu::named_configs(), field(&CollectiveSettings::mmu), [](Scenario& scenario) {
         scenario.run.edit().mmu = mmu::named_config(scenario.config);
         adopt_for_fabric(scenario);
       })});
  for (const mmu::Parameter& parameter : mmu::parameters()) {
    const auto* described = std::ranges::find(kDescriptions, parameter.member,
                                              [](const auto& entry) { return entry.first; });
    list.push_back(
        {fmt::format("mmu.{}", parameter.setting), kWithMmu, described->second,
         stored(field(parameter.member), count<unsigned>({parameter.min, parameter.max}))});
  }
}

void add_tables(SettingList& list) {
  list.insert(
      list.end(),
      {{"tables.memory", kTranslate,
        "The memory's 64-bit words, with the columns address and value.",
        stored(field(&Scenario::memory), file_name("a table's file")), "none"},
       {"tables.root", kTranslate, "The system address of the root table.",
        stored(field(&Scenario::root), root_address()), "none"},
       {"tables.mode", kWithMmu, "The page table's format.",
        stored(field(&CollectiveSettings::table_mode),
               choice(kModeNames, mmu::TableMode::kSv39x4))},
       {"tables.merge_size", kTranslate, "Misses within a block of this size share one MSHR.",
        stored(field(&Scenario::merge_size), page_size(mmu::PageSize::k256TiB)),
        "the page size that most requests land on"},
       {"tables.page_size", kCollective, "The pages that hold the buffers.",
        stored(field(&CollectiveSettings::page_size), page_size(mmu::PageSize::k1GiB))}});
}

void add_rack(SettingList& list) {
  add_declared(list, field(&Scenario::run), kCollective);
  for (const char* name : {"pod.clock", "pod.table_read_latency"}) {
    find_in(list, name).commands = kWithMmu;
  }
  list.push_back(
      {"check.kind", kCollective, "Move and compare real data, or compare each translated address.",
       stored(field(&Scenario::check), choice<experiments::Check>(experiments::kCheckNames)),
       "data within the limit"});
}

void add_encoding(SettingList& list) {
  static const auto every_command = [] {
    std::array<Command, kCommandNames.size()> all{};
    std::ranges::generate(all, [next = 0]() mutable { return static_cast<Command>(next++); });
    return all;
  }();
  Kind<std::string> name = words(std::string(formats::kAllowedEncodings));
  name.parse = [](std::string_view what, std::string_view text) {
    formats::check_encoding(what, text);
    return std::string(text);
  };
  list.push_back({"encoding", every_command, "Of the text files that the run reads.",
                  stored(field(&Scenario::encoding), name)});
}

}  // namespace

Setting& find_in(SettingList& list, std::string_view name) {
  return *std::ranges::find(list.rbegin(), list.rend(), name, &Setting::name);
}

void borrow(SettingList& list, Command lender, std::span<const Command> borrower,
            std::initializer_list<Borrowed> borrowed) {
  SettingList copies;
  for (const Setting& setting : list) {
    const auto* match = std::ranges::find_if(
        borrowed, [&](const Borrowed& each) { return is_or_is_in(setting.name, each.name); });
    if (match != borrowed.end() && setting.serves(lender)) {
      Setting& copy = copies.emplace_back(setting);
      copy.commands = borrower;
      copy.borrowed = true;
      copy.own_default = match->own_default;
      if (!match->own_default.empty() || !match->default_note.empty()) {
        copy.default_note = match->default_note;
      }
    }
  }
  list.insert(list.end(), copies.begin(), copies.end());
}

std::span<const Setting> settings() {
  static const SettingList list = [] {
    SettingList all;
    for (const auto add :
         {add_workloads, add_torus, add_mmu, add_tables, add_rack, add_pace, add_mlcc, add_nic,
          add_ocs, add_checkpoint, add_replay, add_train, add_decode}) {
      add(all);
    }
    const std::size_t first_derived = all.size();
    add_declared(
        all,
        field(&Scenario::mlcc, &experiments::MlccSettings::network, &packet::Settings::transport),
        kMlcc);
    add_declared(
        all,
        field(&Scenario::mlcc, &experiments::MlccSettings::network, &packet::Settings::switches),
        kMlcc);
    add_protocols(all);
    for (Setting& setting : std::span(all).subspan(first_derived)) {
      setting.derived = true;
    }
    add_cluster(all);
    add_checkpoint_packets(all);
    add_fabric(all);
    add_encoding(all);
    return all;
  }();
  return list;
}

}  // namespace weft::cli
