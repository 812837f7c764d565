#include "read/source/c/variables.hpp"

namespace warptab::read::code {

using Kind = CType::Kind;

void Variables::give_value(Symbol& symbol, const Token& name, bool initialised, std::size_t uncertainty_mark) {
  const CType& type = *symbol.type;
  const bool listed = among(tokens_.peek().text, "{ (") || types_.starts_aggregate_type();
  const bool single = type.kind == Kind::scalar || type.kind == Kind::deduced || type.kind == Kind::unknown;
  if (!type.problem && type.unwrapped().count && !type.holds_parts && (listed || !initialised))
    symbol.value = zeros_of(type, name.where());
  if (!initialised || type.kind == Kind::pointer) {
    symbol.problem = type.problem;
    if (name.doubt() != nullptr) symbol.problem = *name.doubt();
  } else if (listed &&
             (!single || types_.starts_aggregate_type() || (type.kind == Kind::unknown && tokens_.peek(2).is(",")))) {
    initialise(symbol, name, uncertainty_mark);
  } else if (single && symbol.is_constant) {
    constant(symbol, name, uncertainty_mark);
  }
}

void Variables::constant(Symbol& symbol, const Token& name, std::size_t uncertainty_mark) {
  try {
    name.require_certain();
    if (symbol.type->problem) throw Error(*symbol.type->problem);
    const bool braced = tokens_.accept("{");
    const Node node = types_.parser().expression();
    if (braced) tokens_.expect("}");
    if (!among(tokens_.peek().text, ", ;")) tokens_.unexpected("';'");
    tokens_.require_certain_since(uncertainty_mark);
    Constant value = program_.evaluator.evaluate(node).only();
    if (symbol.type->kind == Kind::scalar) value = symbol.type->stored(value, node.where);
    if (symbol.type->kind == Kind::unknown && value.is_real)
      fail(name.where(), "the type '{}' is not known", symbol.type->name);
    symbol.may_be_real = symbol.type->kind == Kind::unknown;
    symbol.value = Value(value, node.where);
  } catch (const Error& error) {
    symbol.problem = error;
  }
}

void Variables::initialise(Symbol& symbol, const Token& name, std::size_t uncertainty_mark) {
  const int depth = tokens_.depth();
  const std::size_t recorded = tokens_.recorded();
  Initialiser initialiser(tokens_, types_, program_);
  try {
    const CType& type = initialiser.read(*symbol.type);
    name.require_certain();
    tokens_.require_certain_since(uncertainty_mark);
    const CType* declared = std::exchange(symbol.type, &type);
    if (type.unwrapped().kind == Kind::record) return split(symbol, initialiser);
    program_.define(symbol, initialiser.take(type, 0, symbol));
    if (declared->kind == Kind::vector) symbol.type = declared;
    for (Symbol* row : initialiser.pointees()) {
      if (row->is_constant) continue;
      symbol.is_constant = false;
      program_.mentions.share(symbol, *row);
    }
    tokens_.excuse_all(recorded);
  } catch (const Error& error) {
    // Where a macro is unsettled, the list that was read may not be one that any compiler sees.
    const Error* uncertainty = tokens_.uncertainty_since(uncertainty_mark);
    if (uncertainty == nullptr) uncertainty = tokens_.peek().uncertainty;
    Program::set_problem(symbol, uncertainty != nullptr ? *uncertainty : error, initialiser.has_numbers());
    if (!tokens_.close_to(depth)) throw CutShort(symbol.name, symbol.declared);
  }
}

/// Each array in a single struct is a table of its own, named as in "tables.first".
void Variables::split(Symbol& object, Initialiser& initialiser) {
  for (const CType::Member& member : object.type->members) {
    if (member.type->unwrapped().kind != Kind::array) continue;
    Symbol& symbol = program_.scopes.declare(fmt::format("{}.{}", object.name, member.name), object.declared,
                                             program_.scopes.level());
    symbol.is_fixed = true;
    symbol.type = member.type;
    symbol.is_constant = object.is_constant;
    symbol.is_static = object.is_static;
    program_.mentions.share(object, symbol);
    program_.define(symbol, initialiser.take(*member.type, member.first, symbol));
  }
}

}  // namespace warptab::read::code
