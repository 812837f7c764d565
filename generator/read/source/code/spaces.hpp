// The namespaces, classes and modules of a file, and which of them use the names of others without saying whose.
//
// A space goes by its path, such as "lib::Table::". With `struct D : B` and `using namespace lib`, the space "D::"
// imports "B::", and the file's own, "", imports "lib::".
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warptab::read::code {

class Spaces {
 public:
  using Path = std::string_view;

  void add(Path path);
  /// The spaces that a name such as "b::Table" may mean in `scope`: the nearest around it, or else any of that name.
  std::vector<Path> named(std::string_view name, Path scope) const;

  /// The specialisations of a template share its path, since their arguments are not evaluated.
  void mark_specialised(Path path) { specialised_.emplace(path); }
  /// Whether the path stands for several classes, or lies in one that does.
  bool is_specialised(Path path) const;

  void import(Path into, Path space) { imports_.emplace(into, space); }
  void forget_imports(Path into) { imports_.erase(std::string(into)); }
  /// Calls `search` with `first` and, where that gives false, with each space that it imports, and so on.
  void search_from(Path first, const std::function<bool(Path)>& search) const;

  /// Stands for an import that an unsettled macro chooses.
  static constexpr Path any_space = "*";

 private:
  std::map<std::string, std::set<std::string>, std::less<>> by_last_name_;
  std::multimap<std::string, std::string, std::less<>> imports_;
  std::set<std::string, std::less<>> specialised_;
};

/// "a::b::c" gives "a::b::" and "c".
std::pair<std::string_view, std::string_view> split_qualifier(std::string_view name);
/// "a::b::" gives "a::".
Spaces::Path outer_of(Spaces::Path path);

}  // namespace warptab::read::code
