// Writes that reach an array under another name: through a pointer, a parameter or shared storage.
//
// Each use of an array is a read, a write, or an address that goes somewhere and is followed there. Where it goes to
// code that the reader cannot see, and no declaration forbids a write, the array is marked as handed over.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "read/source/code/scopes.hpp"

namespace warptab::read::code {

/// A function may be defined after its calls, so calls and writes are only collected until `settle`.
class Aliases {
 public:
  Aliases(Language language, const Scopes& scopes) : language_(language), scopes_(scopes) {}

  /// Notes a write to the symbol here, and passes it on to what the symbol points into.
  void write(Symbol& symbol, Location where) const;
  /// Stands, in a function, for a variable that the file may define further down.
  Symbol& global(const std::string& name);

  /// The name gets a new value here, and no longer stands for its targets.
  void rebind(Symbol& name) const;
  /// From here on the name also stands for the array, and for what that points into.
  void point(Symbol& name, Symbol& array);
  /// The same for the whole file, as for a pointer that any function may use.
  void link(const Symbol& name, Symbol& array);
  /// Notes that two variables lie in the same storage.
  void overlap(Symbol& one, Symbol& other);
  /// The symbol itself, and what it may point into here.
  std::vector<Symbol*> reached(Symbol& symbol) const;

  /// Makes `symbol` stand for the argument that calls give at this position, or under the symbol's name.
  void declare_parameter(Symbol& symbol, std::string_view function, std::size_t position);
  /// Says that a declaration forbids the function to write through this argument.
  void declare_read_only(std::string_view function, std::size_t position);
  /// Says that all the writes of these functions, separated by blanks, are seen or have been declared.
  void declare_seen(std::string_view functions);
  /// Says that a library's functions write through this argument, and through no other but those so declared.
  void declare_writers(std::string_view functions, std::size_t position);

  /// Notes that a call is given the array, or only an entry. `argument` is a position in digits, or a keyword.
  void pass(Symbol& array, std::string_view function, std::string_view argument, Location where, bool is_whole = false);
  /// Notes that code gets the array which is not seen, unless it is a function that proves to be.
  void hand_over(Symbol& array, Location where, std::string_view function = {}, std::string_view argument = {});

  /// Carries each write and each hand-over to every array that it may reach.
  void settle();

 private:
  /// The array that a write under some name reaches.
  struct Link {
    Symbol* array;
    /// The call, if it is one.
    std::optional<Location> where;
    bool in_loop = false;
  };
  struct HandOver {
    Symbol* array;
    Location where;
    std::string function;
    std::string argument;
  };

  void add_link(const Symbol& name, const Link& link);
  std::vector<Link> links_to(Symbol& array, Location where) const;
  Symbol& argument(std::string_view function, std::string_view which);
  void spread_writes();
  void spread_hand_overs();

  Language language_;
  const Scopes& scopes_;
  /// By "function/argument".
  std::map<std::string, Symbol> arguments_;
  std::set<std::string, std::less<>> seen_;
  std::map<std::string, Symbol> globals_;
  std::map<const Symbol*, std::vector<Link>> links_;
  /// The keys of `links_` in the order of the file, so that an error does not depend on addresses.
  std::vector<const Symbol*> linked_;
  std::vector<HandOver> handed_over_;
};

/// Why a table has no known values after a write that warptab cannot evaluate.
Error unfollowed_write(const Symbol& table, Location where);

}  // namespace warptab::read::code
