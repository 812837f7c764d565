#include "read/source/code/spaces.hpp"

namespace warptab::read::code {

std::pair<std::string_view, std::string_view> split_qualifier(std::string_view name) {
  const std::size_t cut = name.rfind(':') + 1;
  return {name.substr(0, cut), name.substr(cut)};
}

Spaces::Path outer_of(Spaces::Path path) { return split_qualifier(path.substr(0, path.rfind("::"))).first; }

void Spaces::add(Path path) { by_last_name_[std::string(path.substr(outer_of(path).size()))].emplace(path); }

std::vector<Spaces::Path> Spaces::named(std::string_view name, Path scope) const {
  if (name.starts_with("::")) return named(name.substr(2), "");
  const std::string ending = std::string(name) + "::";
  const auto found = by_last_name_.find(Path(ending).substr(outer_of(ending).size()));
  if (found == by_last_name_.end()) return {};
  for (;; scope = outer_of(scope)) {
    const auto nearest = found->second.find(std::string(scope) + ending);
    if (nearest != found->second.end()) return {*nearest};
    if (scope.empty()) break;
  }
  std::vector<Path> others;
  for (const Path path : found->second) {
    if (path.ends_with("::" + ending)) others.push_back(path);
  }
  return others;
}

bool Spaces::is_specialised(Path path) const {
  return !path.empty() && (specialised_.contains(path) || is_specialised(outer_of(path)));
}

void Spaces::search_from(Path first, const std::function<bool(Path)>& search) const {
  std::set<Path> seen;
  for (std::vector<Path> waiting{first}; !waiting.empty();) {
    const Path space = waiting.back();
    waiting.pop_back();
    if (!seen.insert(space).second || search(space)) continue;
    const auto [begin, end] = imports_.equal_range(space);
    for (auto import = begin; import != end; ++import) waiting.push_back(import->second);
  }
}

}  // namespace warptab::read::code
