// Puts the settings that a struct declares at its members into the list.
#pragma once

#include "model/core/setting.hpp"
#include "sw/cli/bindings.hpp"
#include "sw/cli/setting_list.hpp"

namespace weft::cli {

/// The struct in a scenario, for one member of a family if it has any.
using Reach = std::function<void*(Scenario&, Trail&, const std::string& member)>;
using Members = std::function<std::vector<std::string>(const Scenario&)>;

void add_declared(SettingList& list, std::span<const Declared> all,
                  std::span<const Command> commands, const Reach& reach, const Members& members);

template <typename Settings>
void add_declared(SettingList& list, const Field<Settings>& field,
                  std::span<const Command> commands) {
  add_declared(list, declared<Settings>(), commands,
               [=](Scenario& scenario, Trail& trail, const std::string& /*member*/) {
                 return &field.reach(scenario, trail);
               },
               {});
}

/// Of a family such as job.*.compute.
template <typename Settings>
void add_declared(SettingList& list, const Field<std::map<std::string, Settings>>& family,
                  std::span<const Command> commands) {
  add_declared(
      list, declared<Settings>(), commands,
      [=](Scenario& scenario, Trail& trail, const std::string& member) {
        return &family.reach(scenario, trail)[member];
      },
      members_of(family));
}

}  // namespace weft::cli
