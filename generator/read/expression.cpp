#include "read/expression.hpp"

#include <charconv>

#include "read/source/code/syntax.hpp"

namespace warptab::read {
namespace {

using code::Node;

void check_number(const Node& number) {
  const bool hexadecimal = number.text.size() > 2 && (number.text[1] | 0x20) == 'x' && number.text[0] == '0';
  const char* end = number.text.data() + number.text.size();
  double value = 0;
  const auto parsed = std::from_chars(number.text.data() + (hexadecimal ? 2 : 0), end, value,
                                      hexadecimal ? std::chars_format::hex : std::chars_format::general);
  if (parsed.ptr != end) {
    fail(number.where, "'{}' is not a number\nnote: numbers take no suffix, and a product needs its '*'", number.text);
  }
  if (parsed.ec != std::errc()) fail(number.where, "{} is outside the range of a double", number.text);
}

Expression::Kind kind_of(const Node& node) {
  switch (node.kind) {
    case Node::Kind::number:
      check_number(node);
      return Expression::Kind::number;
    case Node::Kind::name:
      return Expression::Kind::name;
    case Node::Kind::unary:
      return Expression::Kind::unary;
    case Node::Kind::binary:
      return Expression::Kind::binary;
    case Node::Kind::conditional:
      return Expression::Kind::conditional;
    case Node::Kind::call:
      if (node.operands[0].kind == Node::Kind::name) return Expression::Kind::call;
      [[fallthrough]];
    default:
      fail(node.where,
           "an expression holds only numbers, plain names, operators and calls\n"
           "note: write sin(x) for np.sin(x), and 2*(x + 1) for 2(x + 1)");
  }
}

Expression expression_of(const Node& node) {
  Expression expression{kind_of(node), std::string(node.text == "**" ? "^" : node.text), node.where, {}};
  for (std::size_t i = node.kind == Node::Kind::call ? 1 : 0; i < node.operands.size(); ++i) {
    expression.operands.push_back(expression_of(node.operands[i]));
  }
  return expression;
}

/// Where the value's text starts: after its quotes in the manifest or, for a flag or a string with escapes, in a copy.
Location start_of(const KeyValue& value, Inputs& inputs) {
  const SourceFile* file = value.where.file;
  if (file != nullptr && value.where.offset < file->text.size()) {
    const std::size_t longest_opening = std::string_view("'''\n").size();
    const std::size_t found =
        file->text.substr(value.where.offset, longest_opening + value.text.size()).find(value.text);
    if (found != std::string::npos) return file->at(value.where.offset + found);
  }
  return inputs.literal(file == nullptr ? "<expression>" : value.where.text(), value.text).at(0);
}

}  // namespace

Expression parse_expression(const KeyValue& value, Inputs& inputs) {
  const Location start = start_of(value, inputs);
  code::Lexer tokens(code::Language::formula, *start.file, start.file->text.substr(start.offset, value.text.size()),
                     start.offset);
  const Node node = code::Parser(code::Language::formula, tokens).expression();
  if (!tokens.peek().at_end()) tokens.unexpected("an operator");
  return expression_of(node);
}

}  // namespace warptab::read
