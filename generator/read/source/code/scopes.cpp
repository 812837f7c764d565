#include "read/source/code/scopes.hpp"

#include <algorithm>
#include <utility>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

/// "a::b::c" gives "a::b::" and "c".
std::pair<std::string_view, std::string_view> split_qualifier(std::string_view name) {
  const std::size_t cut = name.rfind(':') + 1;
  return {name.substr(0, cut), name.substr(cut)};
}

/// "a::b::" and "a::b" give "b".
std::string_view last_name(std::string_view scope) {
  if (scope.ends_with("::")) scope.remove_suffix(2);
  return split_qualifier(scope).second;
}

}  // namespace

void Scopes::open(Kind kind, Location where, std::string_view name) {
  // A statement and its braces may take a block each.
  if (level() >= 2 * limits::nesting) fail(where, "this passes the nesting limit of {} levels", limits::nesting);
  const Block& outer = block();
  Block inner{kind, outer.scope, outer.function, outer.line_of_code, outer.branch, outer.loop, outer.runs_once, {}};
  if (!name.empty()) inner.scope.append(name).append("::");
  const int id = ++blocks_opened_;
  if (kind != Kind::space && kind != Kind::plain) inner.line_of_code = inner.branch = id;
  if (kind == Kind::loop) inner.loop = id;
  if (kind == Kind::function) {
    inner.function = id;
    inner.runs_once = false;
  }
  blocks_.push_back(std::move(inner));
}

void Scopes::close() {
  if (level() == 0) return;
  for (const Symbol* local : block().locals) {
    std::erase_if(visible_[local->name], [&](const Binding& binding) {
      return binding.symbol == local && binding.scope.starts_with(block().scope);
    });
  }
  blocks_.pop_back();
}

void Scopes::note_jump() {
  for (std::size_t at = unit_level(); at <= level(); ++at) blocks_[at].line_of_code = ++blocks_opened_;
}

void Scopes::end_initialisation(Symbol& symbol) const {
  constexpr int no_line_of_code = -1;
  if (symbol.is_table && symbol.writer == block().function) symbol.line_of_code = no_line_of_code;
}

void Scopes::note_label() {
  note_jump();
  for (std::size_t at = unit_level(); at <= level(); ++at) blocks_[at].branch = blocks_[at].line_of_code;
}

std::size_t Scopes::unit_level() const {
  std::size_t at = level();
  while (blocks_[at].kind != Kind::space && blocks_[at].kind != Kind::function) --at;
  return at;
}

std::size_t Scopes::space_level() const {
  std::size_t at = level();
  while (blocks_[at].kind != Kind::space) --at;
  return at;
}

void Scopes::bind(Symbol& symbol, std::string scope, std::size_t level) {
  visible_[symbol.name].push_back({&symbol, std::move(scope)});
  if (blocks_[level].kind != Kind::space) blocks_[level].locals.push_back(&symbol);
}

Symbol& Scopes::declare(std::string_view name, Location where, std::size_t level) {
  const auto [qualifier, last] = split_qualifier(name);
  Symbol& symbol = symbols_.emplace_back();
  symbol.name = last;
  symbol.scope = blocks_[level].scope + std::string(qualifier);
  symbol.declared = where;
  symbol.defined = {blocks_[level].function, blocks_[level].branch};
  bind(symbol, symbol.scope, level);
  return symbol;
}

void Scopes::make_visible(Symbol& symbol, std::size_t level) { bind(symbol, block().scope, level); }

void Scopes::use_global(const Token& name) {
  Symbol* symbol = find_at(name.text, 0);
  if (symbol == nullptr) symbol = &declare(name.text, name.where(), 0);
  if (in_function()) make_visible(*symbol, unit_level());
}

void Scopes::import_space(std::string_view name) { imports_.emplace(last_name(block().scope), last_name(name)); }

/// The spaces that any part of a path such as "a::b::" imports, and those that they import. A path that starts with
/// "::" takes in the file's own scope.
std::set<std::string_view> Scopes::imported_by(std::string_view scopes) const {
  std::vector<std::string_view> importers;
  for (; !scopes.empty(); scopes.remove_suffix(importers.back().size() + 2)) importers.push_back(last_name(scopes));
  std::set<std::string_view> spaces;
  while (!importers.empty()) {
    const auto [first, last] = imports_.equal_range(importers.back());
    importers.pop_back();
    for (auto import = first; import != last; ++import) {
      if (spaces.insert(import->second).second) importers.push_back(import->second);
    }
  }
  return spaces;
}

Symbol* Scopes::find(std::string_view name) const {
  if (name.starts_with("::")) return find_at(name.substr(2), 0);
  const auto [qualifier, last] = split_qualifier(name);
  const auto found = visible_.find(last);
  if (found == visible_.end()) return nullptr;

  const auto space_of = [length = qualifier.size()](const Binding& binding) {
    return std::string_view(binding.scope).substr(0, binding.scope.size() - length);
  };
  const Binding* nearest = nullptr;
  std::vector<const Binding*> elsewhere;
  for (const Binding& binding : found->second) {
    if (!binding.scope.ends_with(qualifier)) continue;
    if (!space_of(binding).empty() && !space_of(binding).ends_with("::")) continue;
    if (!block().scope.starts_with(space_of(binding))) {
      elsewhere.push_back(&binding);
    } else if (nearest == nullptr || binding.scope.size() >= nearest->scope.size()) {
      nearest = &binding;
    }
  }
  if (elsewhere.empty()) return nearest == nullptr ? nullptr : nearest->symbol;

  // An import further in than the nearest declaration may hide it, by rules that differ from case to case.
  const std::string importers =
      nearest == nullptr ? "::" + block().scope : block().scope.substr(space_of(*nearest).size());
  const std::set<std::string_view> imported = imported_by(importers);
  std::vector<const Binding*> meant = elsewhere;
  std::erase_if(meant, [&](const Binding* binding) { return !imported.contains(last_name(space_of(*binding))); });
  if (nearest != nullptr) meant.push_back(nearest);
  // Otherwise it has come in by a way that is not followed, such as a macro of a missing header.
  if (meant.empty()) meant = elsewhere;
  const auto is_last = [&](const Binding* binding) { return binding->symbol->scope == meant.back()->symbol->scope; };
  return std::ranges::all_of(meant, is_last) ? meant.back()->symbol : nullptr;
}

bool Scopes::is_declared(std::string_view name) const {
  const auto found = visible_.find(name);
  return found != visible_.end() && !found->second.empty();
}

Symbol* Scopes::find_at(std::string_view name, std::size_t level) const {
  const auto found = visible_.find(name);
  if (found == visible_.end()) return nullptr;
  const auto binding =
      std::ranges::find(found->second.rbegin(), found->second.rend(), blocks_[level].scope, &Binding::scope);
  return binding == found->second.rend() ? nullptr : binding->symbol;
}

bool Scopes::is_open(int branch) const { return std::ranges::count(blocks_, branch, &Block::branch) != 0; }

bool Scopes::is_current(const Symbol& symbol) const {
  if (symbol.is_constant) return true;
  // A loop that began after the assignment may hold another, further down.
  return symbol.loop == block().loop && is_open(symbol.defined.branch);
}

}  // namespace warptab::read::code
