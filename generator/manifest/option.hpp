// Typed options that describe themselves.
//
// A key is declared once, as a member of a set of options:
//
//   Option<Identity> identity{*this, "identity", "whether to prepend a missing dimension 1", Identity::automatic};
//
// That line gives its type, name, help and default. The stages read it as `*options.identity`. TOML, flags and the JSON
// schema do not know the members: they go through `Options::keys()`, and set values as text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/enum_names.hpp"
#include "base/key_value.hpp"

namespace warptab::manifest {

class Options;

/// Where a set of keys stands in a manifest.
enum class Scope { top_level, sobol_table, lut_table };

/// How a value is written.
enum class Syntax {
  boolean,
  whole,  ///< In quotes where TOML's signed 64 bits are too few.
  bytes,  ///< A whole number, or text such as "48 KiB".
  real,
  text,
  choice,
};

/// The whole numbers that a key takes.
struct Range {
  std::uint64_t least = 0;
  std::uint64_t most = UINT64_MAX;
};

/// The type of a key that is a size in memory.
struct Bytes {
  std::uint64_t count;
};

/// What every option has, whatever its type: a description, and the values as the user wrote them.
class Key {
 public:
  std::string_view name;
  /// Ends with the default, where there is one.
  std::string help;
  Syntax syntax;
  std::vector<std::string_view> choices;
  Range range;
  /// Takes one value or a list. Nested lists are read in order, as one list.
  bool list;
  /// An empty list says something, and counts as given.
  bool may_be_empty = false;

  bool given() const { return given_; }
  const std::vector<KeyValue>& values() const { return values_; }
  /// Where the first value stands, or the table itself when the key was not given.
  Location where() const { return values_.empty() ? table_ : values_.front().where; }

  /// Checks the values and replaces any earlier ones. `where` is the key's own place.
  void set(std::vector<KeyValue> values, Location where = {});
  /// The same, from text written as for a flag: lists are comma-separated.
  void set(std::string_view flag);

 protected:
  Key(Options& owner, std::string_view name, std::string_view help, Syntax syntax,
      std::vector<std::string_view> choices, Range range, bool list);
  Key(const Key&) = default;
  Key& operator=(const Key&) = default;
  ~Key() = default;

  /// Takes the checked text of values() into the option's own type.
  virtual void convert() = 0;

  template <class T>
  static constexpr Syntax syntax_of() {
    if (std::is_same_v<T, bool>) return Syntax::boolean;
    if (std::is_same_v<T, std::uint64_t>) return Syntax::whole;
    if (std::is_same_v<T, Bytes>) return Syntax::bytes;
    if (std::is_same_v<T, double>) return Syntax::real;
    return std::is_enum_v<T> ? Syntax::choice : Syntax::text;
  }

  template <class T>
  static std::vector<std::string_view> choices_of() {
    std::vector<std::string_view> names;
    if constexpr (std::is_enum_v<T>) {
      for (const Named<T>& entry : enum_names<T>) names.push_back(entry.name);
    }
    return names;
  }

  template <class T>
  static T parse(const KeyValue& value) {
    if constexpr (std::is_same_v<T, bool>) {
      return value.text == "true";
    } else if constexpr (std::is_same_v<T, std::uint64_t> || std::is_same_v<T, Bytes>) {
      return T{value.whole()};
    } else if constexpr (std::is_same_v<T, double>) {
      return value.real();
    } else if constexpr (std::is_enum_v<T>) {
      return *enum_named<T>(value.text);
    } else {
      return value;
    }
  }

  template <class T>
  void add_default_to_help(const T& value) {
    help += "; default: ";
    if constexpr (std::is_same_v<T, bool>) {
      help += value ? "true" : "false";
    } else if constexpr (std::is_same_v<T, Bytes>) {
      help += byte_size(value.count);
    } else if constexpr (std::is_enum_v<T>) {
      help += name_of(value);
    } else {
      help += std::to_string(value);
    }
  }

 private:
  Location table_;
  bool given_ = false;
  std::vector<KeyValue> values_;
};

/// A key with one value: bool, std::uint64_t, Bytes, double, an enum with names, or KeyValue for text and paths.
template <class T>
class Option final : public Key {
 public:
  /// A key with no fixed default. Its help says what happens without it.
  Option(Options& owner, std::string_view key, std::string_view description, Range limits = {})
      : Key(owner, key, description, syntax_of<T>(), choices_of<T>(), limits, false) {}

  Option(Options& owner, std::string_view key, std::string_view description, T default_value, Range limits = {})
      : Option(owner, key, description, limits) {
    value_ = default_value;
    add_default_to_help(default_value);
  }

  /// The given value, or else the default. There must be one of them.
  const T& operator*() const { return value_.value(); }
  const T* operator->() const { return &value_.value(); }

  std::optional<T> if_given() const { return given() ? value_ : std::nullopt; }
  /// For a key whose default depends on the table.
  T value_or(T otherwise) const { return value_.value_or(otherwise); }

 private:
  void convert() override { value_ = parse<T>(values().front()); }

  std::optional<T> value_;
};

/// A key with any number of values. It is empty when it was not given.
template <class T>
class ListOption final : public Key {
 public:
  ListOption(Options& owner, std::string_view key, std::string_view description, Range limits = {})
      : Key(owner, key, description, syntax_of<T>(), choices_of<T>(), limits, true) {}

  const std::vector<T>& operator*() const { return items_; }
  const std::vector<T>* operator->() const { return &items_; }

 private:
  void convert() override {
    items_.clear();
    for (const KeyValue& value : values()) items_.push_back(parse<T>(value));
  }

  std::vector<T> items_;
};

/// A set of options: the base of a struct whose members are Option and ListOption.
class Options {
 public:
  Scope scope() const { return scope_; }
  /// Where the table, or the manifest, starts.
  Location where() const { return where_; }

  /// In the order of their declarations.
  std::vector<const Key*> keys() const;
  /// Null if there is no such key here.
  const Key* find(std::string_view name) const;
  /// For a name that the user wrote at `where`. An unknown one is an error that suggests the nearest.
  Key& key(std::string_view name, Location where = {});

 protected:
  Options(Scope scope, Location where) : scope_(scope), where_(where) {}
  // Protected, because a copy of the base alone would list members that it does not have.
  Options(const Options&) = default;
  Options& operator=(const Options&) = default;
  ~Options() = default;

 private:
  friend class Key;

  Scope scope_;
  Location where_;
  /// Each key's distance from this object. Unlike a pointer, that is still right in a copy.
  std::vector<std::ptrdiff_t> key_offsets_;
};

}  // namespace warptab::manifest
