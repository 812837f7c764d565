#include "read/source/code/syntax.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

using Kind = Node::Kind;

/// Each language's binary operators, the loosest first.
using Levels = std::array<std::string_view, 10>;
constexpr std::array<Levels, 5> operator_levels{{
    {"||", "&&", "|", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"},
    {"||", "&&", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %"},
    {"+ -", "* /"},
    {"+ -", "* / .* ./"},
    {"== != < <= > >=", "|", "^", "&", "<< >>", "+ -", "* / // %"},
}};
constexpr std::array<std::string_view, 5> power_operators{"^ **", "", "**", "^ .^ **", "**"};

/// Counted from 1, or 0 for a token that is no binary operator.
int level_of(Language language, const Token& token) {
  if (token.kind != Token::Kind::symbol || token.closes() || token.is(",") || token.is(";")) return 0;
  const Levels& levels = operator_levels[static_cast<std::size_t>(language)];
  const auto* found = std::ranges::find_if(levels, [&](std::string_view level) { return among(token.text, level); });
  return found == levels.end() ? 0 : static_cast<int>(found - levels.begin()) + 1;
}

bool is_sign(const Token& token) { return token.is("-") || token.is("+"); }

}  // namespace

Node&& Node::add(Node operand) {
  constexpr int longest_chain = 16 * limits::nesting;
  height = std::max(height, operand.height + 1);
  if (height > longest_chain) fail(where, "this expression passes the limit of {} chained operations", longest_chain);
  if (operands.empty() && kind != Kind::list) operands.reserve(2);
  operands.push_back(std::move(operand));
  return std::move(*this);
}

Nesting::Nesting(int& depth, Location where) : depth_(depth) {
  if (depth > limits::nesting) fail(where, "this passes the nesting limit of {} levels", limits::nesting);
  ++depth;
}

template <class Parse>
Node Parser::bracketed(bool matrix, Parse parse) {
  struct Restore {
    bool& flag;
    bool value;
    ~Restore() { flag = value; }
  } const restore{in_matrix_, std::exchange(in_matrix_, matrix)};
  return parse();
}

Node Parser::expression() {
  Node node = binary(0);
  const Token next = tokens_.peek();
  if (next.is("?")) {
    const Nesting nesting(depth_, tokens_.take().where());
    node = Node(Kind::conditional, next).add(std::move(node)).add(expression());
    tokens_.expect(":");
    node.add(expression());
  } else if (language_ == Language::matlab && tokens_.accept(":")) {
    node = Node(Kind::range, next).add(std::move(node)).add(binary(0));
    const bool stepped = tokens_.accept(":");
    node.add(stepped ? binary(0) : Node());
    if (stepped) std::swap(node.operands[1], node.operands[2]);
  }
  return node;
}

/// In a MATLAB matrix, [a -b] and [a (b)] have two elements, and [a - b] has one.
bool Parser::starts_element(std::size_t ahead) {
  const Token token = tokens_.peek(ahead);
  if (!in_matrix_ || !token.after_space) return false;
  if (is_sign(token)) return !tokens_.peek(ahead + 1).after_space;
  return token.kind != Token::Kind::symbol || token.opens();
}

Node Parser::binary(int tightest_excluded) {
  Node left = unary();
  for (;;) {
    const int level = level_of(language_, tokens_.peek());
    if (level <= tightest_excluded || starts_element(0)) return left;
    Node node(Kind::binary, tokens_.take());
    left = node.add(std::move(left)).add(binary(level));
  }
}

Node Parser::template_argument() {
  const int shifts = level_of(language_, {"<<", nullptr, 0, Token::Kind::symbol});
  Node left = binary(shifts);
  while (tokens_.peek().is("<<")) {
    Node node(Kind::binary, tokens_.take());
    left = node.add(std::move(left)).add(binary(shifts));
  }
  return left;
}

Node Parser::unary() {
  const Token first = tokens_.peek();
  const Nesting nesting(depth_, first.where());
  if (is_sign(first) || first.is("!") || first.is("~")) return Node(Kind::unary, tokens_.take()).add(unary());

  Node node = postfix();
  while (among(tokens_.peek().text, power_operators[static_cast<std::size_t>(language_)])) {
    Node power(Kind::binary, tokens_.take());
    if (language_ != Language::matlab) power.text = "**";
    // Only MATLAB's powers bind to the left.
    const bool to_left = language_ == Language::matlab && !is_sign(tokens_.peek());
    node = power.add(std::move(node)).add(to_left ? primary() : unary());
  }
  return node;
}

Node Parser::postfix() {
  Node node = primary();
  for (;;) {
    const Token next = tokens_.peek();
    if (next.kind != Token::Kind::symbol || starts_element(0)) return node;
    if (next.is("(")) {
      const Token name{node.text, node.where.file, node.where.offset};
      node = arguments(Node(Kind::call, name).add(std::move(node)), ")");
    } else if (next.is("[") || (next.is("{") && language_ == Language::matlab)) {
      node = arguments(Node(Kind::index, next).add(std::move(node)), next.is("[") ? "]" : "}");
    } else if (next.is(".") || next.is("->")) {
      tokens_.take();
      node = Node(Kind::member, tokens_.expect_name()).add(std::move(node));
    } else if (next.is("'") || next.is(".'")) {
      node = Node(Kind::unary, tokens_.take()).add(std::move(node));
      node.text = "'";
    } else {
      return node;
    }
  }
}

Node Parser::arguments(Node node, std::string_view closer) {
  tokens_.take();
  return bracketed(false, [&] {
    while (!tokens_.accept(closer)) {
      node.add(argument());
      if (!tokens_.accept(",") && !tokens_.peek().is(closer)) tokens_.unexpected(fmt::format("',' or '{}'", closer));
    }
    return std::move(node);
  });
}

Node Parser::argument() {
  if (language_ == Language::formula || language_ == Language::c) return expression();
  if (tokens_.peek().is_name() && tokens_.peek(1).is("=")) {
    Node keyword(Kind::keyword, tokens_.take());
    tokens_.take();
    return keyword.add(expression());
  }
  const auto bound = [&] { return among(tokens_.peek().text, ": :: , ) ]") ? Node() : expression(); };
  const auto at_colon = [&] { return tokens_.peek().is(":") || tokens_.peek().is("::"); };
  Node first = at_colon() ? Node() : expression();
  if (!at_colon()) return first;

  const Token colon = tokens_.take();
  Node range = Node(Kind::range, colon).add(std::move(first)).add(colon.is(":") ? bound() : Node());
  return range.add(colon.is("::") || tokens_.accept(":") ? bound() : Node());
}

Node Parser::primary() {
  if (hook_) {
    if (std::optional<Node> node = hook_()) return std::move(*node);
  }
  const Token token = tokens_.peek();
  if (token.kind == Token::Kind::number) return {Kind::number, tokens_.take()};
  if (token.kind == Token::Kind::string) return {Kind::string, tokens_.take()};
  if (token.is_name()) return {Kind::name, tokens_.take()};
  if (token.is("(")) return bracketed(false, [&] { return parenthesis(); });
  if (language_ == Language::matlab && token.opens()) {
    return bracketed(true, [&] { return matrix(token.is("[") ? "]" : "}"); });
  }
  if (token.is("[") && (language_ == Language::fortran || language_ == Language::python)) {
    Node elements(Kind::list, tokens_.take());
    const bool typed = language_ == Language::fortran && starts_with_type();
    return typed ? typed_list(std::move(elements)) : list(std::move(elements), "]");
  }
  tokens_.unexpected("a number, a name or '('");
}

Node Parser::parenthesis() {
  Node tuple(Kind::list, tokens_.take());
  if (language_ == Language::python && tokens_.accept(")")) return tuple;
  Node first = expression();
  if (language_ == Language::python && !tokens_.peek().is(")")) return list(tuple.add(std::move(first)), ")");
  if (language_ != Language::fortran || !tokens_.peek().is(",")) {
    tokens_.expect(")");
    return first;
  }

  // An implied DO: (items..., counter = first, last, step).
  tuple.add(std::move(first));
  while (tokens_.expect(","), !tokens_.peek(1).is("=")) element(tuple);
  Node loop(Kind::loop, tokens_.expect_name());
  Node range = Node(Kind::range, tokens_.take()).add(expression());
  tokens_.expect(",");
  range.add(expression());
  range.add(tokens_.accept(",") ? expression() : Node());
  tokens_.expect(")");
  loop.add(std::move(range));
  for (Node& item : tuple.operands) loop.add(std::move(item));
  return loop;
}

Node Parser::list(Node node, std::string_view closer) {
  for (;;) {
    if (!node.operands.empty()) {
      if (tokens_.peek().is("for")) return comprehension(std::move(node), closer);
      if (!tokens_.accept(",") && !tokens_.peek().is(closer)) tokens_.unexpected(fmt::format("',' or '{}'", closer));
    }
    while (const std::optional<Token> number = tokens_.take_listed_number()) {
      const bool negative = number->text[0] == '-';
      add_literal(node, {number->text.substr(negative ? 1 : 0), number->file, number->offset}, number->offset,
                  negative);
    }
    if (tokens_.accept(closer)) return node;
    element(node);
  }
}

bool Parser::starts_with_type() {
  if (!among(tokens_.peek().text, "integer real")) return false;
  std::size_t ahead = 1;
  for (int open = 0; (open > 0 || tokens_.peek(ahead).opens()) && !tokens_.peek(ahead).ends_line(); ++ahead) {
    open += tokens_.peek(ahead).opens() - tokens_.peek(ahead).closes();
  }
  return tokens_.peek(ahead).is("::");
}

/// Fortran's [real(8) :: 1, 2] as the conversion real([1, 2], 8).
Node Parser::typed_list(Node elements) {
  const Token type = tokens_.take();
  Node call = Node(Kind::call, type).add({Kind::name, type}).add({});
  if (tokens_.peek().is("(")) call = arguments(std::move(call), ")");
  tokens_.expect("::");
  call.operands[1] = list(std::move(elements), "]");
  call.height = std::max(call.height, call.operands[1].height + 1);
  return call;
}

Node Parser::comprehension(Node list, std::string_view closer) {
  if (list.operands.size() != 1 || list.operands[0].kind == Kind::literals) tokens_.unexpected("','");
  tokens_.take();
  Node loop(Kind::loop, tokens_.expect_name());
  tokens_.expect("in");
  loop.add(expression()).add(std::move(list.operands[0]));
  tokens_.expect(closer);
  list.operands.clear();
  return list.add(std::move(loop));
}

Node Parser::matrix(std::string_view closer) {
  Node rows(Kind::list, tokens_.take());
  if (closer == "]") rows.text = ";";
  const auto ends_row = [&](const Token& token) { return token.ends_line() || token.is(";") || token.is(closer); };
  while (!tokens_.accept(closer)) {
    if (tokens_.peek().at_end()) tokens_.expect(closer);
    if (ends_row(tokens_.peek())) {
      tokens_.take();
      continue;
    }
    Node row(Kind::list, tokens_.peek());
    row.text = " ";
    while (!ends_row(tokens_.peek())) {
      element(row);
      if (!tokens_.accept(",") && !tokens_.peek().after_space && !ends_row(tokens_.peek())) tokens_.unexpected("','");
    }
    rows.add(std::move(row));
  }
  return rows;
}

void Parser::element(Node& list) {
  const Token first = tokens_.peek();
  const std::size_t digits_at = first.is("-") ? 1 : 0;
  const Token digits = tokens_.peek(digits_at);
  const Token next = tokens_.peek(digits_at + 1);
  const bool ends = next.is(",") || next.closes() || next.is(";") || next.ends_line() || starts_element(digits_at + 1);
  if (digits.kind != Token::Kind::number || digits.text.size() > UINT16_MAX || !ends) {
    list.add(expression());
    return;
  }
  add_literal(list, digits, first.offset, digits_at == 1);
  for (std::size_t taken = 0; taken <= digits_at; ++taken) tokens_.take();
}

void Parser::add_literal(Node& list, const Token& digits, std::uint32_t offset, bool negative) {
  if (list.operands.empty() || list.operands.back().kind != Kind::literals) {
    list.add({Kind::literals, digits});
    list.operands.back().run.reserve(4);
  }
  list.operands.back().run.push_back(
      {digits.text.data(), offset, static_cast<std::uint16_t>(digits.text.size()), negative});
  ++literals_;
}

}  // namespace warptab::read::code
