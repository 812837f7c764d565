// What a command declares. main.cpp turns these into CLI11 subcommands.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/inputs.hpp"
#include "manifest/lut_options.hpp"
#include "manifest/sobol_options.hpp"

namespace warptab::cli {

struct Option {
  enum class Kind { optional, required, flag };

  /// "STREAM" is positional; "--far" and "-o,--output" are named.
  std::string_view name;
  std::string_view help;
  Kind kind = Kind::optional;
};

/// The command line of one run. Options are asked for by their last name: "STREAM", "--far", "--output".
class Arguments {
 public:
  std::map<std::string, std::string, std::less<>> given;
  /// The table keys that were given as flags, by key name.
  std::map<std::string, std::string> key_flags;
  Inputs inputs;

  bool has(std::string_view option) const { return given.contains(option); }
  std::optional<std::string> text(std::string_view option) const;
  std::optional<std::uint64_t> whole(std::string_view option) const;

  /// The table that SOURCE and --table name, with the keys that were given as flags on top. For a command with
  /// no SOURCE, those keys alone.
  template <class KindOptions>
  KindOptions table();
  /// A second Sobol table, from a file, a built-in table or a manifest. Flags do not apply to it.
  manifest::SobolOptions other_table(const std::string& source);
};

struct Command {
  /// "generate" or "sobol sample".
  std::string_view name;
  std::string_view help;
  std::string_view example;
  std::vector<Option> options;
  /// Returns the exit status. Error and CheckFailed are reported by main().
  int (*run)(Arguments&);
  /// Gives the command a flag for each key of this scope, and --table if it has a SOURCE.
  std::optional<manifest::Scope> keys;
};

/// Each command's file defines one of these, at namespace scope.
struct Registration {
  explicit Registration(Command command);
};

const std::vector<Command>& commands();

/// "--first-index" for the key first_index.
std::string flag_name(const manifest::Key& key);

}  // namespace warptab::cli
