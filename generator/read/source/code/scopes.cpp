#include "read/source/code/scopes.hpp"

#include <algorithm>
#include <utility>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

/// Whether it makes no difference which of the two a name means.
bool are_alike(const Symbol& one, const Symbol& other) {
  const auto is_number = [](const Symbol& symbol) {
    return symbol.is_constant && !symbol.problem && symbol.value && symbol.value->is_single();
  };
  return &one == &other || (is_number(one) && is_number(other) && one.value->single == other.value->single);
}

}  // namespace

void Scopes::open(Kind kind, Location where, std::string_view name) {
  // A statement and its braces may take a block each.
  if (level() >= 2 * limits::nesting) fail(where, "this passes the nesting limit of {} levels", limits::nesting);
  const Block& outer = block();
  Block inner{kind, outer.scope, outer.function, outer.line_of_code, outer.branch, outer.loop, outer.runs_once, {}};
  if (!name.empty()) inner.scope.append(name).append("::");
  if (!name.empty() && kind == Kind::space) spaces_.add(inner.scope);
  const int id = inner.number = ++blocks_opened_;
  if (kind != Kind::space && kind != Kind::plain) inner.line_of_code = inner.branch = id;
  if (kind == Kind::loop) inner.loop = id;
  if (kind == Kind::function) {
    inner.function = id;
    inner.runs_once = false;
  }
  blocks_.push_back(std::move(inner));
}

void Scopes::open_member(Kind kind, Location where, std::string_view name) {
  const auto [qualifier, last] = split_qualifier(name);
  const auto owners = spaces_.named(qualifier.substr(0, qualifier.rfind("::")), block().scope);
  const std::string scope = owners.size() == 1 ? std::string(owners[0]) : block().scope + std::string(qualifier);
  open(kind, where);
  blocks_.back().scope = last.empty() ? scope : scope + std::string(last) + "::";
}

void Scopes::close() {
  if (level() == 0) return;
  const std::string& scope = block().scope;
  for (const Symbol* local : block().locals) {
    Bindings& bindings = visible_[local->name];
    for (auto at = bindings.lower_bound(scope); at != bindings.end() && at->first.starts_with(scope);) {
      at = at->second == local ? bindings.erase(at) : std::next(at);
    }
  }
  if (block().kind == Kind::function && scope != blocks_[level() - 1].scope) spaces_.forget_imports(scope);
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

void Scopes::bind(Symbol& symbol, const std::string& scope, std::size_t level) {
  visible_[symbol.name].emplace(scope, &symbol);
  if (blocks_[level].kind != Kind::space) blocks_[level].locals.push_back(&symbol);
}

Symbol& Scopes::declare(std::string_view name, Location where, std::size_t level) {
  const auto [qualifier, last] = split_qualifier(name);
  Symbol& symbol = symbols_.emplace_back();
  symbol.name = last;
  symbol.scope = blocks_[level].scope + std::string(qualifier);
  symbol.declared = where;
  symbol.block = blocks_[level].number;
  symbol.defined = {blocks_[level].function, blocks_[level].branch};
  if (!qualifier.empty()) spaces_.add(symbol.scope);
  bind(symbol, symbol.scope, level);
  return symbol;
}

void Scopes::make_visible(Symbol& symbol, std::size_t level) { bind(symbol, block().scope, level); }

void Scopes::use_global(const Token& name) {
  Symbol* symbol = find_at(name.text, 0);
  if (symbol == nullptr) symbol = &declare(name.text, name.where(), 0);
  if (in_function()) make_visible(*symbol, unit_level());
}

void Scopes::import_space(std::string_view name, const Token& at) {
  if (at.uncertainty != nullptr && !at.follows_gap) return spaces_.import(block().scope, Spaces::any_space);
  for (const Spaces::Path space : spaces_.named(name, block().scope)) spaces_.import(block().scope, space);
}

void Scopes::note_specialisation(std::string_view name) {
  for (const Spaces::Path space : spaces_.named(name, block().scope)) spaces_.mark_specialised(space);
}

void Scopes::import_name(std::string_view name, Symbol* symbol, const Token& at) {
  const bool is_certain = at.uncertainty == nullptr || at.follows_gap;
  const Symbol* const hidden = symbol != nullptr ? symbol : find(name);
  if (hidden != nullptr && hidden->is_constant && (symbol == nullptr || !is_certain)) {
    Symbol& unknown = declare(name, at.where(), level());
    if (!is_certain) unknown.problem = *at.uncertainty;
  } else if (symbol != nullptr) {
    make_visible(*symbol, level());
  }
}

/// Adds what a space itself declares under one name. Returns whether that surely hides any other declaration.
bool Scopes::add_own_declarations(const Bindings& bindings, std::string_view space, std::vector<Symbol*>& found) const {
  const auto [first, end] = bindings.equal_range(space);
  if (first == end) return false;
  Symbol* const latest = std::prev(end)->second;
  if (!spaces_.is_specialised(space) || std::ranges::count(blocks_, latest->block, &Block::number) != 0) {
    found.push_back(latest);
    return true;
  }
  // Outside the body that declares it, any of the specialisations may be meant, or one that lacks the name.
  for (auto binding = first; binding != end; ++binding) found.push_back(binding->second);
  return false;
}

/// The same, but where the space lacks the name, this adds what it imports.
bool Scopes::add_declarations(const Bindings& bindings, std::string_view space, std::vector<Symbol*>& found) const {
  bool hides_others = false;
  spaces_.search_from(space, [&](Spaces::Path searched) {
    if (searched == Spaces::any_space) {
      for (const auto& binding : bindings) found.push_back(binding.second);
    }
    const bool is_settled = add_own_declarations(bindings, searched, found);
    if (searched == space) hides_others = is_settled;
    return is_settled;
  });
  return hides_others;
}

std::vector<Symbol*> Scopes::candidates(std::string_view name) const {
  const auto [qualifier, last] = split_qualifier(name);
  const auto bindings = visible_.find(last);
  if (bindings == visible_.end()) return {};
  std::vector<Symbol*> found;
  if (qualifier.empty()) {
    // Whether an import hides a declaration further out differs from case to case, so both count.
    std::string_view scope = block().scope;
    while (!add_declarations(bindings->second, scope, found) && !scope.empty()) scope = outer_of(scope);
  } else if (qualifier == "::") {
    add_declarations(bindings->second, "", found);
  } else {
    for (const Spaces::Path space : spaces_.named(qualifier.substr(0, qualifier.rfind("::")), block().scope)) {
      add_declarations(bindings->second, space, found);
    }
  }
  return found;
}

Symbol* Scopes::find(std::string_view name) const {
  const std::vector<Symbol*> found = candidates(name);
  const auto is_like_first = [&](const Symbol* symbol) { return are_alike(*symbol, *found.front()); };
  return !found.empty() && std::ranges::all_of(found, is_like_first) ? found.front() : nullptr;
}

bool Scopes::is_declared(std::string_view name) const {
  const auto found = visible_.find(name);
  return found != visible_.end() && !found->second.empty();
}

Symbol* Scopes::find_at(std::string_view name, std::size_t level) const {
  const auto found = visible_.find(name);
  if (found == visible_.end()) return nullptr;
  const auto [first, end] = found->second.equal_range(blocks_[level].scope);
  return first == end ? nullptr : std::prev(end)->second;
}

bool Scopes::is_open(int branch) const { return std::ranges::count(blocks_, branch, &Block::branch) != 0; }

bool Scopes::is_current(const Symbol& symbol) const {
  if (symbol.is_constant) return true;
  // A loop that began after the assignment may hold another, further down.
  return symbol.loop == block().loop && is_open(symbol.defined.branch);
}

InsideOwner::InsideOwner(Scopes& scopes, std::string_view name, Location where)
    : scopes_(scopes), is_qualified_(name.find("::") != std::string_view::npos) {
  if (is_qualified_) scopes.open_member(Scopes::Kind::space, where, split_qualifier(name).first);
}

InsideOwner::~InsideOwner() {
  if (is_qualified_) scopes_.close();
}

}  // namespace warptab::read::code
