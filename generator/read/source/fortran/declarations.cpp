#include "read/source/fortran/declarations.hpp"

#include <algorithm>
#include <utility>

namespace warptab::read::code {
namespace {

using Kind = Node::Kind;

const Node& name_in(const Node& entity) { return entity.kind == Kind::call ? entity.operands[0] : entity; }

/// A name with any bounds, such as v(2:n, *). An assumed bound is left empty.
Node entity_of(Parser& parser) {
  Tokens& tokens = parser.tokens();
  const Token name = tokens.expect_name();
  if (!tokens.accept("(")) return {Kind::name, name};
  Node entity = Node(Kind::call, name).add({Kind::name, name});
  do {
    const bool assumed = tokens.peek().is("*") || (tokens.peek(1).is(":") && tokens.peek(2).is("*"));
    while (assumed && !tokens.accept("*")) tokens.take();
    entity.add(assumed ? Node() : parser.argument());
  } while (tokens.accept(","));
  tokens.expect(")");
  return entity;
}

}  // namespace

void Declarations::begin_unit() {
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    implicit_[letter - 'a'] = letter >= 'i' && letter <= 'n' ? Scalar::i32 : Scalar::f32;
  }
}

bool Declarations::read(Parser& parser) {
  Tokens& tokens = parser.tokens();
  if (among(tokens.peek().text, "integer real double doubleprecision byte logical character complex") ||
      (among(tokens.peek().text, "type class") && tokens.peek(1).is("("))) {
    typed_entities(parser);
  } else if (tokens.accept("dimension")) {
    entities(parser);
  } else if (tokens.accept("common")) {
    common(parser);
  } else if (tokens.accept("parameter")) {
    parameters(parser);
  } else if (tokens.accept("implicit")) {
    implicit(parser);
  } else if (tokens.accept("equivalence")) {
    equivalence(tokens);
  } else if (tokens.accept("allocate")) {
    allocate(parser);
  } else if (tokens.accept("data")) {
    data(parser);
  } else {
    return false;
  }
  return true;
}

/// Empty for a type that holds no number.
std::optional<Scalar> Declarations::type_specifier(Parser& parser, bool in_implicit) {
  Tokens& tokens = parser.tokens();
  const Token word = tokens.take();
  const bool doubled = word.is("doubleprecision") || (word.is("double") && tokens.take().is("precision"));
  const bool numeric = doubled || among(word.text, "integer real byte");
  // In IMPLICIT REAL (A-H) the bracket holds letters.
  const bool letters = in_implicit && !tokens.peek(1).is("kind") && !tokens.peek(3).is("(");
  Node kind;
  if (tokens.accept("*") || (tokens.peek().is("(") && !letters)) {
    if (!numeric) {
      tokens.skip();
    } else if (tokens.accept("(")) {
      kind = parser.argument();
      tokens.expect(")");
    } else {
      kind = Node(Kind::number, tokens.take());
    }
  }
  if (!numeric) return std::nullopt;
  const bool real = doubled || word.is("real");
  try {
    const Integer usual = doubled ? 8 : word.is("byte") ? 1 : 4;
    const Node& bytes = kind.kind == Kind::keyword ? kind.operands[0] : kind;
    return fortran_type(real, kind.kind == Kind::empty ? usual : program_.evaluator.integer(bytes), word.where());
  } catch (const Error& error) {
    // A kind from a module in another file. Integers keep their values in any kind that holds them.
    if (real) unknown_kind_ = error;
    return real ? Scalar::f64 : Scalar::i64;
  }
}

Symbol& Declarations::local(const Node& entity) {
  const Node& name = name_in(entity);
  Scopes& scopes = program_.scopes;
  Symbol* symbol = scopes.find_at(name.text, scopes.level());
  // A COMMON variable that an earlier unit declared keeps that declaration, and this one goes to a stand-in.
  if (symbol != nullptr && symbol->scope != scopes.block().scope) return stand_in_ = Symbol();
  if (symbol != nullptr && variables_.contains(symbol)) return *symbol;
  if (symbol == nullptr) symbol = &scopes.declare(name.text, name.where, scopes.level());
  const auto letter = static_cast<std::size_t>(name.text[0] - 'a');
  variables_[symbol].type = letter < implicit_.size() ? implicit_[letter] : std::nullopt;
  refresh(*symbol);
  return *symbol;
}

/// Gives the symbol an empty value of the type and shape declared so far.
void Declarations::refresh(Symbol& symbol) {
  const Variable& variable = variables_[&symbol];
  if (symbol.is_table || symbol.is_constant) return;
  symbol.is_fixed = !variable.type || (!variable.shape.empty() && !variable.is_deferred);
  symbol.value.reset();
  if (!variable.type) return;
  symbol.value = Value(symbol.is_fixed ? variable.shape : Shape(), symbol.declared);
  symbol.value->type = variable.type;
  symbol.loop = -1;
}

void Declarations::dimension(Symbol& symbol, const Node& entity) {
  if (entity.kind != Kind::call) return;
  Variable& variable = variables_[&symbol];
  variable.shape.clear();
  variable.is_deferred = false;
  symbol.lower_bounds.clear();
  try {
    for (const Node& bounds : std::span(entity.operands).subspan(1)) {
      const bool both = bounds.kind == Kind::range;
      const Node& upper = both ? bounds.operands[1] : bounds;
      const Integer lower =
          both && bounds.operands[0].kind != Kind::empty ? program_.evaluator.integer(bounds.operands[0]) : 1;
      variable.is_deferred = variable.is_deferred || upper.kind == Kind::empty;
      symbol.lower_bounds.push_back(lower);
      variable.shape.push_back(
          variable.is_deferred ? 1 : extent_of(program_.evaluator.integer(upper) - lower + 1, upper.where));
    }
    entry_count(variable.shape, entity.where);
  } catch (const Error& error) {
    variable.shape = {1};
    symbol.problem = error;
  }
  refresh(symbol);
}

void Declarations::initialise(Symbol& symbol, const Node& entity, Parser& parser, bool constant) {
  if (&symbol == &stand_in_) return;
  program_.assign(name_in(entity), "", parser);
  symbol.is_constant = constant;
  symbol.writer = 0;
}

void Declarations::typed_entities(Parser& parser) {
  Tokens& tokens = parser.tokens();
  unknown_kind_.reset();
  const std::optional<Scalar> type = type_specifier(parser, false);
  bool constant = false;
  bool by_value = false;
  bool intent_in = false;
  Node shared_bounds;
  while (tokens.accept(",")) {
    Node attribute = entity_of(parser);
    constant = constant || attribute.text == "parameter";
    by_value = by_value || attribute.text == "value";
    intent_in = intent_in ||
                (attribute.text == "intent" && attribute.operands.size() == 2 && attribute.operands[1].text == "in");
    if (attribute.text == "dimension") shared_bounds = std::move(attribute);
  }
  tokens.accept("::");
  do {
    const Node entity = entity_of(parser);
    Symbol& symbol = local(entity);
    variables_[&symbol].type = type;
    if (by_value || intent_in) {
      for (Symbol* argument : std::exchange(symbol.targets, {})) argument->is_read_only = true;
    }
    refresh(symbol);
    dimension(symbol, entity.kind == Kind::call ? entity : shared_bounds);
    if (unknown_kind_) {
      symbol.problem = unknown_kind_;
      symbol.is_fixed = true;
    }
    if (tokens.accept("=")) initialise(symbol, entity, parser, constant);
    if (Symbol* target = tokens.accept("=>") ? program_.scopes.find(tokens.peek().text) : nullptr) {
      program_.aliases.point(symbol, *target);
      symbol.is_reference = true;
    }
    if (tokens.peek().is("/")) data_set({name_in(entity)}, parser);
  } while (tokens.accept(","));
}

void Declarations::entities(Parser& parser) {
  parser.tokens().accept("::");
  do {
    const Node entity = entity_of(parser);
    dimension(local(entity), entity);
  } while (parser.tokens().accept(","));
}

void Declarations::common(Parser& parser) {
  Tokens& tokens = parser.tokens();
  std::string_view block;
  std::vector<Symbol*> members;
  for (; !tokens.peek().ends_line(); tokens.accept(",")) {
    if (tokens.accept("/")) {
      join_common(block, std::exchange(members, {}));
      block = tokens.peek().is_name() ? tokens.take().text : "";
      tokens.expect("/");
    }
    const Node entity = entity_of(parser);
    Symbol& symbol = local(entity);
    dimension(symbol, entity);
    if (&symbol != &stand_in_) members.push_back(&symbol);
  }
  join_common(block, std::move(members));
}

/// A member that has its name from an earlier unit is that variable. One with a new name overlaps the member in its
/// place or, if the block is divided otherwise, any member that this list does not name.
void Declarations::join_common(std::string_view block, std::vector<Symbol*> members) {
  const auto named = [](const std::vector<Symbol*>& list, const Symbol& like) {
    const auto found = std::ranges::find(list, like.name, &Symbol::name);
    return found == list.end() ? nullptr : *found;
  };
  std::vector<std::vector<Symbol*>>& lists = common_[block];
  bool is_new = false;
  for (std::size_t place = 0; place < members.size(); ++place) {
    Symbol& member = *members[place];
    const auto known = std::ranges::find_if(lists, [&](const auto& list) { return named(list, member) != nullptr; });
    is_new = is_new || known == lists.end();
    if (known != lists.end() && named(*known, member)->is_fixed) program_.scopes.share(*named(*known, member));
    if (known != lists.end()) continue;
    // All of a block's names meet in those of the first unit to have it.
    for (const std::vector<Symbol*>& list : lists) {
      if (list[0]->scope != lists[0][0]->scope || list[0]->scope == member.scope) break;
      for (std::size_t other = 0; other < list.size(); ++other) {
        const bool overlaps = list.size() == members.size() ? other == place : named(members, *list[other]) == nullptr;
        if (overlaps) program_.aliases.overlap(member, *list[other]);
      }
    }
  }
  if (is_new) lists.push_back(std::move(members));
}

void Declarations::parameters(Parser& parser) {
  Tokens& tokens = parser.tokens();
  tokens.expect("(");
  do {
    const Node name(Kind::name, tokens.expect_name());
    tokens.expect("=");
    initialise(local(name), name, parser, true);
  } while (tokens.accept(","));
}

void Declarations::implicit(Parser& parser) {
  Tokens& tokens = parser.tokens();
  if (tokens.peek().is("none")) return;
  do {
    const std::optional<Scalar> type = type_specifier(parser, true);
    tokens.expect("(");
    do {
      const char first = tokens.expect_name().text[0];
      const char last = tokens.accept("-") ? tokens.expect_name().text[0] : first;
      for (char letter = std::max(first, 'a'); letter <= std::min(last, 'z'); ++letter) implicit_[letter - 'a'] = type;
    } while (tokens.accept(","));
    tokens.expect(")");
  } while (tokens.accept(","));
}

void Declarations::equivalence(Tokens& tokens) {
  std::vector<Symbol*> group;
  for (const int depth = tokens.depth(); !tokens.peek().ends_line();) {
    const Token token = tokens.take();
    if (tokens.depth() == depth) group.clear();
    if (!token.is_name() || tokens.depth() != depth + 1) continue;
    Symbol& symbol = local({Kind::name, token});
    Symbol* variable = &symbol == &stand_in_ ? program_.scopes.find(token.text) : &symbol;
    for (Symbol* other : group) program_.aliases.overlap(*variable, *other);
    group.push_back(variable);
  }
}

void Declarations::allocate(Parser& parser) {
  parser.tokens().expect("(");
  do {
    const Node entity = entity_of(parser);
    Symbol* symbol = program_.scopes.find(entity.text);
    if (symbol != nullptr && variables_[symbol].is_deferred) dimension(*symbol, entity);
  } while (parser.tokens().accept(","));
}

}  // namespace warptab::read::code
