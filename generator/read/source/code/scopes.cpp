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
  if (one.is_type && other.is_type) return one.type == other.type;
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
  const int id = ++blocks_opened_;
  if (kind != Kind::space && kind != Kind::plain) inner.line_of_code = inner.branch = id;
  if (kind == Kind::loop) inner.loop = id;
  if (kind == Kind::function) {
    inner.function = id;
    inner.runs_once = false;
  }
  blocks_.push_back(std::move(inner));
}

/// The scope of a member that is defined outside its class. Where the qualifier names no one class for certain, as
/// `A<T>::` does not, that is a new space which imports those that it may mean.
std::string Scopes::home_of(std::string_view qualifier) {
  const Spaces::Paths owners = spaces_.named(qualifier, block().scope);
  if (owners.empty()) return block().scope + std::string(qualifier);
  const std::string_view part = innermost_of(qualifier);
  const std::string& owner = *owners.begin();
  const bool arguments_differ = part.find('<') != std::string_view::npos && !owner.ends_with(part);
  if (owners.size() == 1 && owner != Spaces::any_space && !arguments_differ) return owner;
  const std::string home = std::string(outer_of(owner)).append(part);
  spaces_.import(home, owners);
  return home;
}

void Scopes::open_member(Kind kind, Location where, std::string_view name) {
  const auto [qualifier, last] = split_qualifier(name);
  const std::string home = home_of(qualifier);
  open(kind, where);
  blocks_.back().scope = last.empty() ? home : home + std::string(last) + "::";
  if (kind == Kind::space) spaces_.add(block().scope);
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
  if (block().kind == Kind::function && scope != blocks_[level() - 1].scope) spaces_.forget(scope);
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

Spaces::Paths Scopes::spaces_named(std::string_view name, const Error* uncertainty) const {
  if (uncertainty != nullptr) return {std::string(Spaces::any_space)};
  return name.empty() ? Spaces::Paths() : spaces_.named(std::string(name) + "::", block().scope);
}

void Scopes::add_alias(std::string_view name, const Spaces::Paths& spaces) {
  spaces_.add_alias(block().scope + std::string(name) + "::", spaces);
}

void Scopes::import_name(std::string_view name, Symbol* symbol, const Token& at) {
  const auto is_constant = [](const Symbol* known) { return known != nullptr && known->is_constant; };
  // Where its value is not known, the name still hides a constant further out.
  const bool is_unknown = symbol == nullptr ? is_constant(find(name)) : is_constant(symbol) && at.doubt() != nullptr;
  if (is_unknown) {
    Symbol& unknown = declare(name, at.where(), level());
    if (at.doubt() != nullptr) unknown.problem = *at.doubt();
  } else if (symbol != nullptr) {
    make_visible(*symbol, level());
  }
}

std::vector<Symbol*> Scopes::candidates(std::string_view name) const {
  const auto [qualifier, last] = split_qualifier(name);
  const auto named = visible_.find(last);
  if (named == visible_.end()) return {};
  const Bindings& bindings = named->second;
  std::vector<Symbol*> found;
  const Spaces::Look look = [&](Spaces::Path space) {
    if (space == Spaces::any_space) {
      for (const auto& binding : bindings) found.push_back(binding.second);
    }
    const auto [first, end] = bindings.equal_range(space);
    if (first != end) found.push_back(std::prev(end)->second);
    return first != end;
  };
  if (qualifier.empty()) spaces_.search_around(block().scope, last, look);
  for (const std::string& space : spaces_.named(qualifier, block().scope)) spaces_.search_in(space, last, look);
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
