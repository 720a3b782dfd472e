// The parts of the list of settings that have a file of their own.
#pragma once

#include <array>
#include <vector>

#include "sw/cli/settings.hpp"

namespace weft::cli {

using SettingList = std::vector<Setting>;

inline constexpr std::array kCollective{Command::kCollective};
inline constexpr std::array kCheckpoint{Command::kCheckpoint};
inline constexpr std::array kMlcc{Command::kMlcc};

struct Borrowed {
  /// One that ends in a dot is a whole group. The first that matches counts.
  std::string_view name;
  std::string_view own_default;
  std::string_view default_note;
};

/// A `pattern` that ends in a dot is a whole group.
inline bool is_or_is_in(std::string_view name, std::string_view pattern) {
  return pattern.ends_with('.') ? name.starts_with(pattern) : name == pattern;
}

/// The last of that name, which there must be.
Setting& find_in(SettingList& list, std::string_view name);

/// Gives another command settings that are in the list already, with defaults of its own.
void borrow(SettingList& list, Command lender, std::span<const Command> borrower,
            std::initializer_list<Borrowed> borrowed);

/// Of the NIC rate limiter and the OCS scheduler, unless it is given.
Hertz clock_of_configuration(std::string_view config);

void add_cluster(SettingList& list);
void add_torus(SettingList& list);
void add_pace(SettingList& list);
void add_mlcc(SettingList& list);
void add_nic(SettingList& list);
void add_ocs(SettingList& list);
void add_checkpoint(SettingList& list);
void add_replay(SettingList& list);
void add_train(SettingList& list);
void add_decode(SettingList& list);
Kind<std::string> model_name();

// The defaults of these follow from the settings above.
void add_protocols(SettingList& list);
/// Makes those that were not given agree with those that were.
void fit_protocol_defaults(Scenario& scenario);
void add_checkpoint_packets(SettingList& list);
void add_fabric(SettingList& list);

}  // namespace weft::cli
