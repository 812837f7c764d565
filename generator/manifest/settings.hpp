// The keys that the user gave for one table, from a manifest or from flags.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "manifest/keys.hpp"

namespace warptab::manifest {

/// One value as text, already checked against its key's type.
struct Value {
  std::string text;
  Location where;
  /// The folder that the value is relative to, if it is a path.
  std::filesystem::path folder;

  std::filesystem::path path() const { return folder / text; }
  std::uint64_t whole() const;
  double real() const;
};

/// Holds no defaults: a getter is empty when the key was not given. Asking for a key that keys() lacks is a bug,
/// and throws std::logic_error.
class Settings {
 public:
  explicit Settings(Scope scope, std::string name = "table", Location where = {});

  /// Checks the values and replaces any earlier ones. An unknown key is an error that suggests the nearest.
  Settings& set(std::string_view key, std::vector<Value> values, Location where = {});
  /// The same, from text written as for a flag: lists are comma-separated.
  Settings& set(std::string_view key, std::string_view flag);

  Scope scope() const { return scope_; }
  const std::string& name() const { return name_; }
  /// Where the key's value stands, or the table itself when the key was not given.
  Location where(std::string_view key) const;
  Location where() const { return where_; }

  bool has(std::string_view key) const { return !list(key).empty(); }
  const std::vector<Value>& list(std::string_view key) const;
  std::optional<std::string> text(std::string_view key) const;
  std::optional<bool> boolean(std::string_view key) const;
  std::optional<std::uint64_t> whole(std::string_view key) const;
  std::optional<double> real(std::string_view key) const;
  std::optional<std::filesystem::path> path(std::string_view key) const;

  /// A choice as an enum whose values are in the order of the key's `choices`.
  template <class Enum>
  std::optional<Enum> choice(std::string_view key) const {
    return has(key) ? std::optional(static_cast<Enum>(choice_index(key))) : std::nullopt;
  }

 private:
  std::size_t choice_index(std::string_view key) const;
  const Value* single(std::string_view key) const;

  Scope scope_;
  std::string name_;
  Location where_;
  std::map<std::string, std::vector<Value>, std::less<>> values_;
};

/// The word for an enum whose values are in the order of the key's `choices`.
std::string_view choice_name(std::string_view key, std::size_t index);
template <class Enum>
std::string_view choice_name(std::string_view key, Enum value) {
  return choice_name(key, static_cast<std::size_t>(value));
}

}  // namespace warptab::manifest
