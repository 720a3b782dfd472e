#include "sw/cli/declared_settings.hpp"

namespace weft::cli {
namespace {

template <typename Scalar>
Kind<Scalar> kind_of(const Declared& setting, Range<Scalar> range) {
  if constexpr (std::is_same_v<Scalar, bool>) {
    return truth();
  } else if constexpr (std::is_same_v<Scalar, double>) {
    return real(range);
  } else if constexpr (std::is_same_v<Scalar, std::uint32_t>) {
    return setting.names.empty() ? count(range) : choice<Scalar>(setting.names);
  } else {
    return quantity(range);
  }
}

template <typename Scalar>
Binding binding_of(const Declared& setting, const Values<Scalar>& values, const Reach& reach,
                   const std::string& member) {
  const Kind<Scalar> one = kind_of(setting, values.range);
  const Kind<std::vector<Scalar>> list = list_of(one);
  const auto place = [=, &setting](Scenario& scenario, Trail&& trail) -> void* {
    return static_cast<std::byte*>(reach(scenario, trail, member)) + setting.offset;
  };
  return {setting.is_list ? list.allowed : one.allowed,
          [=, &setting](Scenario& scenario, std::string_view what, std::string_view text) {
            values.set(place(scenario, {}), setting.is_list
                                                ? list.parse(what, text)
                                                : std::vector<Scalar>{one.parse(what, text)});
          },
          [=, &setting](Scenario scenario) {
            const std::vector<Scalar> held = values.get(place(scenario, {}));
            return setting.is_list || held.empty() ? list.show(held) : one.show(held.front());
          },
          setting.is_list ? list.syntax : one.syntax,
          [=, &setting](Scenario& scenario) {
            Trail trail;
            void* at = static_cast<std::byte*>(reach(scenario, trail, member)) + setting.offset;
            if (setting.watch != nullptr) {
              trail.emplace_back([&](const void*, std::size_t) { return setting.watch(at); });
            }
            return watch_along(trail, at, setting.size);
          }};
}

}  // namespace

void add_declared(SettingList& list, std::span<const Declared> all,
                  std::span<const Command> commands, const Reach& reach, const Members& members) {
  for (const Declared& setting : all) {
    const auto of_member = [&setting, reach](const std::string& member) {
      return std::visit(
          [&](const auto& values) { return binding_of(setting, values, reach, member); },
          setting.values);
    };
    Binding binding = of_member("");
    if (members) {
      binding = {.allowed = binding.allowed,
                 .syntax = binding.syntax,
                 .members = members,
                 .of_member = of_member};
    }
    list.push_back(
        {std::string(setting.name), commands, setting.meaning, binding, setting.default_note});
  }
}

}  // namespace weft::cli
