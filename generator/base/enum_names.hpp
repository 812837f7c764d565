// The words for an enum's values, as users write and read them.
#pragma once

#include <array>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace warptab {

template <class Enum>
struct Named {
  Enum value;
  std::string_view name;
};

/// An enum's one table of names. Specialise it as `std::to_array<Named<Enum>>({...})`.
template <class Enum>
inline constexpr auto enum_names = nullptr;

template <class Enum>
constexpr std::string_view name_of(Enum value) {
  for (const Named<Enum>& entry : enum_names<Enum>) {
    if (entry.value == value) return entry.name;
  }
  throw std::logic_error("an enum value has no name");
}

template <class Enum>
constexpr std::optional<Enum> enum_named(std::string_view name) {
  for (const Named<Enum>& entry : enum_names<Enum>) {
    if (entry.name == name) return entry.value;
  }
  return std::nullopt;
}

}  // namespace warptab
