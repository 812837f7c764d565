// The namespaces, classes and modules of a file, and the order in which a name is looked for in them.
//
// A space goes by its path, such as "lib::Table<float>::". With `struct D : B` and `using namespace lib`, the space
// "D::" imports "B::", and the file's own, "", imports "lib::".
//
// A search looks in a scope, then in what that imports, and then in the scope around it. Only a scope's own declaration
// ends it. Whether an imported one hides another further out differs from case to case, so both count.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace warptab::read::code {

class Spaces {
 public:
  using Path = std::string_view;
  using Paths = std::set<std::string, std::less<>>;
  /// Collects what one space declares under a name, and returns whether there is any.
  using Look = std::function<bool(Path)>;

  /// Stands for a space that the file does not settle, such as one that an unknown macro chooses.
  static constexpr Path any_space = "*";

  /// Adds a space and those around it.
  void add(Path path);
  /// Lets a path stand for other spaces, as a typedef does. With none, it stands for a space of another file.
  void add_alias(Path path, const Paths& meanings);
  void import(Path into, const Paths& spaces);
  /// Forgets the imports and the inner spaces of a function, whose overloads have the same path.
  void forget(Path function);
  /// Says whether those who import a space see that name. An empty name sets the rule for all others.
  void set_exported(Path space, std::string_view name, bool is_exported);

  /// The spaces that a qualifier such as "b::Table::" may mean in `scope`.
  Paths named(std::string_view qualifier, Path scope) const;
  /// Looks for a name in a space, or else in its imports. Returns whether the space itself has it.
  bool search_in(Path space, std::string_view name, const Look& look) const;
  /// The same from a scope outwards.
  void search_around(Path scope, std::string_view name, const Look& look) const;

 private:
  bool exports(Path space, std::string_view name) const;
  bool add_inner(Path space, std::string_view part, Paths& found) const;

  /// What each path stands for. That is itself, unless it is an alias.
  std::map<std::string, Paths, std::less<>> meanings_;
  std::map<std::string, Paths, std::less<>> imports_;
  std::map<std::string, bool, std::less<>> exported_;
};

/// "a::b::c" gives "a::b::" and "c".
std::pair<std::string_view, std::string_view> split_qualifier(std::string_view name);
/// "a::b::" gives "a::".
Spaces::Path outer_of(Spaces::Path path);
/// "a::b::" gives "b::".
std::string_view innermost_of(Spaces::Path path);

}  // namespace warptab::read::code
