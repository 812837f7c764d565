// The DATA statement: objects, implied DOs and repeat counts.
#include "read/source/fortran/declarations.hpp"

namespace warptab::read::code {
namespace {

using Kind = Node::Kind;

void set_problems(const Node& object, const Error& error, Program& program) {
  if (object.kind == Kind::loop) {
    for (const Node& item : std::span(object.operands).subspan(1)) set_problems(item, error, program);
  } else if (Symbol* symbol = program.evaluator.find(program.evaluator.reference(object))) {
    Program::set_problem(*symbol, error, symbol->is_fixed && (symbol->value || symbol->problem));
  }
}

/// A literal or a named constant, with its sign. A '/' or '*' after it is no operator.
Constant data_value(Tokens& tokens, Evaluator& evaluator) {
  const bool negative = tokens.accept("-");
  if (!negative) tokens.accept("+");
  if (tokens.peek().kind != Token::Kind::number && !tokens.peek().is_name()) tokens.unexpected("a number");
  const Token token = tokens.take();
  const Constant value =
      token.is_name() ? evaluator.evaluate({Kind::name, token}).only() : evaluator.literal(token.text, token.where());
  return negative ? apply(Language::fortran, "-", value, token.where()) : value;
}

}  // namespace

void Declarations::data(Parser& parser) {
  Tokens& tokens = parser.tokens();
  for (; !tokens.peek().ends_line() && !tokens.peek().is(";"); tokens.accept(",")) {
    std::vector<Node> objects;
    do objects.push_back(parser.postfix());
    while (tokens.accept(","));
    data_set(objects, parser);
  }
}

void Declarations::data_set(const std::vector<Node>& objects, Parser& parser) {
  Tokens& tokens = parser.tokens();
  const std::size_t mark = tokens.uncertainty_mark();
  tokens.expect("/");
  try {
    std::vector<Slot> slots;
    for (const Node& object : objects) add_slots(object, slots);
    fill(slots, tokens);
  } catch (const Error& error) {
    const Error* uncertainty = tokens.uncertainty_since(mark);
    for (const Node& object : objects) set_problems(object, uncertainty != nullptr ? *uncertainty : error, program_);
    while (!tokens.peek().ends_line() && !tokens.peek().is("/")) tokens.take();
    if (tokens.peek().at_end())
      throw CutShort(objects[0].operands.empty() ? objects[0].text : "DATA", objects[0].where);
  }
  tokens.expect("/");
}

void Declarations::add_slots(const Node& object, std::vector<Slot>& slots) {
  Evaluator& evaluator = program_.evaluator;
  if (object.kind == Kind::loop) {
    return evaluator.repeat(object, [&] {
      for (const Node& item : std::span(object.operands).subspan(1)) add_slots(item, slots);
    });
  }
  const Reference reference = evaluator.reference(object);
  Symbol* symbol = evaluator.find(reference);
  if (symbol != nullptr && symbol->problem) throw Error(*symbol->problem);
  if (symbol == nullptr || !symbol->value || symbol->value->is_single()) return slots.push_back({nullptr, 0});

  if (named_.empty() || named_.back() != symbol) {
    named_.push_back(symbol);
    symbol->is_static = true;
    program_.mentions.add(*symbol, Mention::Kind::initialises, {"", object.where.file, object.where.offset});
  }
  const std::vector<Slice> slices = evaluator.slices(*symbol, reference);
  const std::vector<std::size_t> indices = selection(*symbol->value, slices, true);
  evaluator.spend(indices.size(), object.where);
  for (const std::size_t index : indices) slots.push_back({symbol, index});
}

void Declarations::fill(std::span<const Slot> slots, Tokens& tokens) {
  std::size_t filled = 0;
  do {
    Token spelled = tokens.peek();
    const Location where = spelled.where();
    Constant value = data_value(tokens, program_.evaluator);
    std::size_t repeats = 1;
    if (tokens.accept("*")) {
      spelled = tokens.peek();
      repeats = extent_of(value.as_integer(where), where);
      value = data_value(tokens, program_.evaluator);
    }
    if (repeats > slots.size() - filled) fail(where, "too many values: this DATA list has room for {}", slots.size());
    for (const auto [symbol, index] : slots.subspan(filled, repeats)) {
      if (symbol == nullptr) continue;
      Value& array = *symbol->value;
      if (spelled.kind == Token::Kind::number && is_letter(spelled.text[0]) &&
          is_floating(array.type.value_or(Scalar::i64))) {
        fail(where, "compilers differ on a real that is given by its bits\nnote: write it as a decimal number");
      }
      if (array.entries.empty()) array.where = where;
      const Location place = where.file == array.where.file ? where : where.file->whole();
      const Number number =
          stored_as(Language::fortran, value, array.type.value_or(Scalar::i64), where).as_number(place);
      // Compilers differ on which of two DATA values wins.
      if (array.number(index).is_number() && array.number(index).real() != number.real()) {
        fail(where, "this entry of '{}' already has another value", symbol->name);
      }
      array.set(index, number);
      if (!value.is_zero()) program_.claim(*symbol);
    }
    filled += repeats;
  } while (tokens.accept(","));
  if (!tokens.peek().is("/")) tokens.unexpected("',' or '/'");
  if (filled < slots.size())
    fail(tokens.peek().where(), "this DATA list has {} values for {} entries", filled, slots.size());
}

}  // namespace warptab::read::code
