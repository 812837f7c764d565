#include "read/source/c/variables.hpp"

namespace warptab::read::code {

using Kind = CType::Kind;

void Variables::give_value(Symbol& symbol, const Token& name, bool initialised) {
  const CType& type = *symbol.type;
  const bool listed = among(tokens_.peek().text, "{ (") || types_.starts_aggregate_type();
  const bool single = type.kind == Kind::scalar || type.kind == Kind::deduced || type.kind == Kind::unknown;
  if (!type.problem && type.unwrapped().count && !type.holds_parts && (listed || !initialised))
    symbol.value = zeros_of(type, name.where());
  if (!initialised || type.kind == Kind::pointer) {
    symbol.problem = type.problem;
  } else if (listed &&
             (!single || types_.starts_aggregate_type() || (type.kind == Kind::unknown && tokens_.peek(2).is(",")))) {
    initialise(symbol, name);
  } else if (single && symbol.is_constant) {
    constant(symbol, name);
  }
}

void Variables::constant(Symbol& symbol, const Token& name) {
  if (program_.scopes.in_function()) writes_.scan_value();
  try {
    tokens_.require_certain(name);
    const bool braced = tokens_.accept("{");
    const Node node = types_.parser().expression();
    if (braced) tokens_.expect("}");
    if (!among(tokens_.peek().text, ", ;")) tokens_.unexpected("';'");
    Constant value = program_.evaluator.evaluate(node).only();
    if (symbol.type->kind == Kind::scalar) value = symbol.type->stored(value, node.where);
    if (symbol.type->kind == Kind::unknown && value.is_real)
      fail(name.where(), "the type '{}' is not known", symbol.type->name);
    symbol.value = Value(value, node.where);
  } catch (const Error& error) {
    symbol.problem = error;
  }
}

void Variables::initialise(Symbol& symbol, const Token& name) {
  const int depth = tokens_.depth();
  Initialiser initialiser(tokens_, types_, program_);
  bool waits = false;
  try {
    const CType& type = initialiser.read(*symbol.type);
    tokens_.require_certain(name);
    const CType* declared = std::exchange(symbol.type, &type);
    if (type.unwrapped().kind == Kind::record) {
      split(symbol, initialiser);
    } else if (initialiser.points()) {
      symbol.is_table = initialiser.has_numbers();
      waits = true;
    } else {
      program_.define(symbol, initialiser.take(type, 0, symbol));
      if (declared->kind == Kind::vector) symbol.type = declared;
    }
  } catch (const Error& error) {
    Program::spoil(symbol, error, initialiser.has_numbers());
    if (!writes_.scan_to_close(depth, &symbol)) throw CutShort(symbol.name, symbol.declared);
  }
  initialiser.for_each_pointee(
      [&](Symbol& array, Symbol* member) { writes_.store(member != nullptr ? *member : symbol, array); });
  if (waits) pointer_tables_.emplace_back(&symbol, std::move(initialiser));
}

/// Each array in a single struct is a table of its own, named as in "tables.first".
void Variables::split(const Symbol& object, Initialiser& initialiser) {
  for (const CType::Member& member : object.type->members) {
    if (member.type->unwrapped().kind != Kind::array) continue;
    Symbol& symbol = program_.scopes.declare(fmt::format("{}.{}", object.name, member.name), object.declared,
                                             program_.scopes.level());
    symbol.is_fixed = true;
    symbol.is_read_only = object.is_read_only;
    program_.define(symbol, initialiser.take(*member.type, member.first, symbol));
  }
}

void Variables::finish() {
  program_.aliases.settle();
  for (auto& [symbol, initialiser] : pointer_tables_) {
    try {
      symbol->value = initialiser.take(*symbol->type, 0, *symbol);
    } catch (const Error& error) {
      Program::spoil(*symbol, error, true);
    }
  }
}

}  // namespace warptab::read::code
