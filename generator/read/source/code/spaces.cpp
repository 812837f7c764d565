#include "read/source/code/spaces.hpp"

#include <utility>
#include <vector>

namespace warptab::read::code {
namespace {

/// "A<2>::" and "A::" both give "A".
std::string_view bare_name(std::string_view part) { return part.substr(0, part.find_first_of("<:")); }

template <class Map>
void erase_inside(Map& by_path, Spaces::Path path) {
  for (auto at = by_path.lower_bound(path); at != by_path.end() && at->first.starts_with(path);) at = by_path.erase(at);
}

}  // namespace

std::pair<std::string_view, std::string_view> split_qualifier(std::string_view name) {
  const std::size_t cut = name.rfind(':') + 1;
  return {name.substr(0, cut), name.substr(cut)};
}

Spaces::Path outer_of(Spaces::Path path) { return split_qualifier(path.substr(0, path.rfind("::"))).first; }

std::string_view innermost_of(Spaces::Path path) { return path.substr(outer_of(path).size()); }

void Spaces::add(Path path) {
  for (; !path.empty() && !meanings_.contains(path); path = outer_of(path)) meanings_[std::string(path)].emplace(path);
}

void Spaces::add_alias(Path path, const Paths& meanings) {
  meanings_[std::string(path)].insert(meanings.begin(), meanings.end());
}

void Spaces::import(Path into, const Paths& spaces) {
  imports_[std::string(into)].insert(spaces.begin(), spaces.end());
}

void Spaces::forget(Path function) {
  erase_inside(meanings_, function);
  erase_inside(imports_, function);
}

void Spaces::set_exported(Path space, std::string_view name, bool is_exported) {
  exported_[std::string(space).append(name)] = is_exported;
}

bool Spaces::exports(Path space, std::string_view name) const {
  if (exported_.empty()) return true;
  auto rule = exported_.find(std::string(space).append(name));
  if (rule == exported_.end()) rule = exported_.find(space);
  return rule == exported_.end() || rule->second;
}

/// Adds the meanings of one part of a qualifier, such as "A<2>::", in `space`. Template arguments are not evaluated.
/// So unless the file has a specialisation that is spelled the same, the part may mean any of them.
bool Spaces::add_inner(Path space, std::string_view part, Paths& found) const {
  // A class knows itself by its bare name, and so do those that derive from it.
  const bool is_itself = bare_name(innermost_of(space)) == bare_name(part) && meanings_.contains(space);
  const bool has_arguments = part.find('<') != std::string_view::npos;
  if (is_itself && !has_arguments && innermost_of(space) != part) {
    found.emplace(space);
    return true;
  }
  bool has_part = false;
  const auto add_from = [&](const std::string& start) {
    for (auto at = meanings_.lower_bound(start); at != meanings_.end() && at->first.starts_with(start); ++at) {
      const bool is_inside = space == any_space || outer_of(at->first) == space;
      if (!is_inside || bare_name(innermost_of(at->first)) != bare_name(part)) continue;
      found.insert(at->second.begin(), at->second.end());
      has_part = true;
    }
  };
  const std::string name = std::string(space).append(bare_name(part));
  if (space == any_space) add_from("");
  if (has_arguments) add_from(std::string(space).append(part));
  if (has_part) return true;
  add_from(name + "<");
  if (const auto plain = meanings_.find(name + "::"); plain != meanings_.end()) {
    found.insert(plain->second.begin(), plain->second.end());
    return true;
  }
  if (is_itself) found.emplace(space);
  return has_part;
}

Spaces::Paths Spaces::named(std::string_view qualifier, Path scope) const {
  Paths found;
  std::string_view part;
  const Look look = [&](Path space) { return add_inner(space, part, found); };
  for (std::size_t start = 0; start < qualifier.size(); start += part.size()) {
    part = qualifier.substr(start, qualifier.find("::", start) + 2 - start);
    if (part == "::") {
      found = {""};
    } else if (start == 0) {
      search_around(scope, bare_name(part), look);
    } else {
      for (const std::string& outer : std::exchange(found, {})) search_in(outer, bare_name(part), look);
    }
  }
  return found;
}

bool Spaces::search_in(Path space, std::string_view name, const Look& look) const {
  if (look(space)) return true;
  if (!imports_.contains(space)) return false;
  std::set<Path> seen{space};
  for (std::vector<Path> waiting{space}; !waiting.empty();) {
    const auto imported = imports_.find(waiting.back());
    waiting.pop_back();
    if (imported == imports_.end()) continue;
    for (const Path other : imported->second) {
      if (seen.insert(other).second && exports(other, name) && !look(other)) waiting.push_back(other);
    }
  }
  return false;
}

void Spaces::search_around(Path scope, std::string_view name, const Look& look) const {
  while (!search_in(scope, name, look) && !scope.empty()) scope = outer_of(scope);
}

}  // namespace warptab::read::code
