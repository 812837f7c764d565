// The operands that only C has: casts, sizeof and qualified names.
#include "read/source/c/types.hpp"

namespace warptab::read::code {

bool Types::starts_cast() {
  if (!tokens_.peek().is("(") || !starts_type(1)) return false;
  std::size_t ahead = 1;
  while (tokens_.peek(ahead).is_name() || among(tokens_.peek(ahead).text, ":: *")) ++ahead;
  return tokens_.peek(ahead).is(")");
}

Node Types::cast(const CType& type, Node operand) {
  if (type.problem) throw Error(*type.problem);
  if (type.kind == CType::Kind::pointer) return operand;
  if (type.kind != CType::Kind::scalar) fail(operand.where, "warptab does not know the type of this cast");
  if (type.name == "long double")
    fail(operand.where, "warptab does not compute in long double{}", run_note(Language::c));
  const Token negation{"!", operand.where.file, operand.where.offset};
  if (type.name == "bool")
    operand = Node(Node::Kind::unary, negation).add(Node(Node::Kind::unary, negation).add(std::move(operand)));
  Node node(Node::Kind::unary, {name_of(type.scalar), operand.where.file, operand.where.offset});
  return node.add(std::move(operand));
}

Node Types::size_of() {
  Node size(Node::Kind::number, tokens_.take());
  const bool bracketed = tokens_.accept("(");
  const CType* type = nullptr;
  if (bracketed && starts_type()) {
    type = &type_id();
  } else {
    int subscripts = tokens_.accept("*") ? 1 : 0;
    const Symbol* symbol = program_.scopes.find(take_name());
    for (; tokens_.peek().is("["); ++subscripts) tokens_.skip();
    type = symbol == nullptr ? nullptr : symbol->type;
    for (; type != nullptr && subscripts > 0; --subscripts) type = type->unwrapped().element;
  }
  if (bracketed) tokens_.expect(")");
  if (type != nullptr && type->problem) throw Error(*type->problem);
  if (type == nullptr || !type->bytes) fail(size.where, "this size is not known");
  size.text = tokens_.keep(fmt::format("{}ul", *type->bytes));
  return size;
}

std::optional<Node> Types::operand() {
  const Token first = tokens_.peek();
  if (first.kind == Token::Kind::number) return std::nullopt;
  if (starts_cast()) {
    tokens_.take();
    const CType& type = type_id();
    tokens_.expect(")");
    return cast(type, parser_.unary());
  }
  if (!first.is_name() && !first.is("::")) return std::nullopt;
  if (first.is("sizeof")) return size_of();
  if (first.painted && program_.scopes.find(first.text) == nullptr) {
    fail(first.where(), "the macro '{}' expands to itself, so it has no value", first.text);
  }

  const bool named_cast = tokens_.accept("static_cast");
  if (!named_cast && !starts_type()) {
    std::string_view name = take_name();
    // What the file does not declare may be the library's, as in ::sqrt(2).
    if (first.is("::") && !program_.scopes.is_declared(split_qualifier(name).second)) name.remove_prefix(2);
    // A header that is missing may be what includes <math.h>.
    const std::string_view macros = system_header("math.h");
    const std::size_t macro = name.starts_with("M_") ? macros.find(fmt::format(" {} ", name)) : std::string_view::npos;
    if (macro != std::string_view::npos && program_.scopes.find(name) == nullptr) {
      const std::string_view digits = macros.substr(macro + name.size() + 2);
      return Node(Node::Kind::number, {digits.substr(0, digits.find('\n')), first.file, first.offset});
    }
    return Node(Node::Kind::name, {name, first.file, first.offset});
  }
  if (named_cast) tokens_.expect("<");
  const CType& type = type_id();
  if (named_cast) close_angle();
  const bool braced = tokens_.accept("{");
  if (!braced) tokens_.expect("(");
  Node operand = parser_.expression();
  tokens_.expect(braced ? "}" : ")");
  return cast(type, std::move(operand));
}

}  // namespace warptab::read::code
