// Writes that reach an array under another name: through a pointer, a parameter or shared storage.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "read/code/scopes.hpp"

namespace warptab::read::code {

/// A function may be defined after its calls, so calls and writes are only collected until `settle`.
class Aliases {
 public:
  Aliases(Language language, const Scopes& scopes) : language_(language), scopes_(scopes) {}

  /// Notes a write to the symbol here, and passes it on to what the symbol points into.
  void write(Symbol& symbol, Location where) const;
  /// Notes a write, in a function, to a variable that the file may define further down.
  void write_global(const std::string& name, Location where) { write(globals_[name], where); }

  /// Makes `symbol` stand for the argument that calls give at this position, or under the symbol's name.
  void declare_parameter(Symbol& symbol, std::string_view function, std::size_t position);
  /// Says that a library's functions, separated by blanks, write through this argument.
  void declare_writers(std::string_view functions, std::size_t position);
  /// Notes that a call is given the array. `argument` is a position in digits, or a keyword.
  void pass(Symbol& array, std::string_view function, std::string_view argument, Location where, bool is_whole = false);
  /// Notes that two variables lie in the same storage.
  void overlap(Symbol& one, Symbol& other);

  /// Carries each write to every array that it may reach.
  void settle();

 private:
  /// What is written through `name` reaches `array`.
  struct Link {
    const Symbol* name;
    Symbol* array;
    /// The call, if it is one.
    std::optional<Location> where;
    bool in_loop = false;
  };

  Symbol& argument(std::string_view function, std::string_view which);

  Language language_;
  const Scopes& scopes_;
  /// By "function/argument".
  std::map<std::string, Symbol> arguments_;
  std::map<std::string, Symbol> globals_;
  std::vector<Link> links_;
};

/// Why a table has no known values after a write that warptab cannot evaluate.
Error unfollowed_write(const Symbol& table, Location where);

}  // namespace warptab::read::code
