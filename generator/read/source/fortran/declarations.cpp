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
  implicit_uncertainty_.reset();
  for (char letter = 'a'; letter <= 'z'; ++letter) {
    implicit_[letter - 'a'] = letter >= 'i' && letter <= 'n' ? Scalar::i32 : Scalar::f32;
  }
}

bool Declarations::read(Parser& parser) {
  Tokens& tokens = parser.tokens();
  const std::size_t recorded = tokens.recorded();
  const std::size_t mark = tokens.uncertainty_mark();
  const bool is_implicit = tokens.peek().is("implicit") && !tokens.peek(1).is("none");
  named_.clear();
  if (!read_any(parser)) return false;
  tokens.excuse_all(recorded);
  if (const Error* uncertainty = tokens.uncertainty_since(mark)) {
    if (is_implicit) mark_implicit_types_uncertain(*uncertainty);
    for (Symbol* symbol : named_) {
      symbol->problem = *uncertainty;
      symbol->is_fixed = true;
    }
  }
  return true;
}

bool Declarations::read_any(Parser& parser) {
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
  } else if (among(tokens.peek().text, "save public private protected target allocatable optional intent import")) {
    while (!tokens.peek().ends_line() && !tokens.peek().is(";")) tokens.take();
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
  if (symbol == nullptr) symbol = &scopes.declare(name.text, name.where, scopes.level());
  named_.push_back(symbol);
  if (variables_.contains(symbol)) return *symbol;
  symbol->problem = implicit_uncertainty_;
  variables_[symbol].has_implicit_uncertainty = implicit_uncertainty_.has_value();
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
  program_.assign({name_in(entity), "", parser.tokens().recorded(), parser.tokens().uncertainty_mark()}, parser);
  symbol.is_constant = constant;
  symbol.is_static = true;
}

void Declarations::typed_entities(Parser& parser) {
  Tokens& tokens = parser.tokens();
  unknown_kind_.reset();
  const std::optional<Scalar> type = type_specifier(parser, false);
  bool constant = false;
  bool only_reads = false;
  Node shared_bounds;
  while (tokens.accept(",")) {
    Node attribute = entity_of(parser);
    constant = constant || attribute.text == "parameter";
    only_reads = only_reads || attribute.text == "value" ||
                 (attribute.text == "intent" && attribute.operands.size() == 2 && attribute.operands[1].text == "in");
    if (attribute.text == "dimension") shared_bounds = std::move(attribute);
  }
  tokens.accept("::");
  do {
    const Node entity = entity_of(parser);
    Symbol& symbol = local(entity);
    variables_[&symbol].type = type;
    if (std::exchange(variables_[&symbol].has_implicit_uncertainty, false)) symbol.problem.reset();
    symbol.only_reads = only_reads;
    refresh(symbol);
    dimension(symbol, entity.kind == Kind::call ? entity : shared_bounds);
    if (unknown_kind_) {
      symbol.problem = unknown_kind_;
      symbol.is_fixed = true;
    }
    if (tokens.accept("=")) initialise(symbol, entity, parser, constant);
    if (tokens.accept("*")) tokens.skip();
    if (tokens.accept("=>")) parser.postfix();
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
  for (; !tokens.peek().ends_line(); tokens.accept(",")) {
    if (tokens.accept("/")) {
      block = tokens.peek().is_name() ? tokens.take().text : "";
      tokens.expect("/");
    }
    const Node entity = entity_of(parser);
    Symbol& symbol = local(entity);
    dimension(symbol, entity);
    symbol.is_static = true;
    if (&symbol != &stand_in_) join_common(block, symbol);
  }
}

/// While a unit lists the same names as the first unit to have the block, they are the same variables. From the first
/// name that differs on, each member may overlap any of the rest.
void Declarations::join_common(std::string_view name, Symbol& member) {
  CommonBlock& block = common_[name];
  if (block.members.empty() || block.members[0]->scope == member.scope) return block.members.push_back(&member);
  if (block.unit != member.scope) block = {std::move(block.members), member.scope};
  const std::size_t place = std::min(block.listed, block.members.size() - 1);
  Symbol& first = *block.members[place];
  if (block.agrees && first.name != member.name) {
    block.agrees = false;
    for (Symbol* later : std::span(block.members).subspan(place)) program_.mentions.share(first, *later);
  }
  if (block.agrees) ++block.listed;
  if (block.agrees && first.is_fixed) return program_.scopes.make_visible(first, program_.scopes.unit_level());
  program_.mentions.share(member, first);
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
    for (Symbol* other : group) program_.mentions.share(*variable, *other);
    group.push_back(variable);
  }
}

void Declarations::allocate(Parser& parser) {
  parser.tokens().expect("(");
  do {
    const Node entity = entity_of(parser);
    Symbol* symbol = program_.scopes.find(entity.text);
    if (symbol != nullptr && variables_[symbol].is_deferred) dimension(*symbol, entity);
  } while (parser.tokens().accept(",") && !parser.tokens().peek(1).is("="));
  // SOURCE gives the array values, which makes the statement a mention.
  if (among(parser.tokens().peek().text, "source mold")) parser.tokens().unexpected("')'");
}

}  // namespace warptab::read::code
