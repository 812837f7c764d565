// One parser for the expressions of every language.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "read/source/code/lexer.hpp"

namespace warptab::read::code {

struct Node {
  enum class Kind : std::uint8_t {
    empty,        ///< An omitted bound of a range.
    number,       ///< `text` is its spelling.
    literals,     ///< Successive plain numbers of a list, in `run`.
    string,       ///< `text` has its quotes.
    name,         ///< In C, `text` may be qualified.
    member,       ///< operand.text
    call,         ///< operand(arguments...), which in Fortran and MATLAB may be subscripts.
    index,        ///< operand[subscripts...]
    keyword,      ///< An argument text = operand.
    unary,        ///< `text` is the operator as in C, or "'" for a transpose.
    binary,       ///< `text` is the operator as in C, or "**", "//" or one of MATLAB's.
    conditional,  ///< condition ? first : second
    range,        ///< first, last, step
    list,         ///< `text` is "[" or "("; in MATLAB, ";" or "{" for rows and " " for one row.
    loop,         ///< `text` counts through the first operand, and the others are repeated.
  };

  /// Tables run to millions of numbers, which need no node each.
  struct Literal {
    const char* digits;
    std::uint32_t offset;
    std::uint16_t size;
    bool negative;
  };

  Kind kind = Kind::empty;
  std::string_view text;
  Location where;
  std::vector<Node> operands;
  std::vector<Literal> run;
  int height = 0;

  Node() = default;
  Node(Kind kind, const Token& token) : kind(kind), text(token.text), where(token.where()) {}
  /// Appends an operand. Refuses a tree too tall to walk.
  Node&& add(Node operand);
};

/// Counts one level of recursion while it lives, and refuses to pass the nesting limit.
class Nesting {
 public:
  Nesting(int& depth, Location where);
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  int& depth_;
};

class Parser {
 public:
  /// Gets the first look at each operand, for syntax that needs a front end's knowledge, such as a C cast.
  using Hook = std::function<std::optional<Node>()>;

  Parser(Language language, Tokens& tokens, Hook hook = {})
      : language_(language), tokens_(tokens), hook_(std::move(hook)) {}

  Node expression();
  /// An expression with no binary operator but a power.
  Node unary();
  /// A name, literal or bracket with its calls, subscripts and members.
  Node postfix();
  /// An expression that ends at '>'.
  Node template_argument();
  /// An expression, a range or a keyword argument.
  Node argument();

  Tokens& tokens() { return tokens_; }
  /// How many plain numbers it has met in lists.
  std::size_t literals() const { return literals_; }

 private:
  Node binary(int tightest_excluded);
  Node primary();
  Node arguments(Node node, std::string_view closer);
  Node parenthesis();
  Node list(Node node, std::string_view closer);
  bool starts_with_type();
  Node typed_list(Node elements);
  Node comprehension(Node list, std::string_view closer);
  Node matrix(std::string_view closer);
  void element(Node& list);
  void add_literal(Node& list, const Token& digits, std::uint32_t offset, bool negative);
  bool starts_element(std::size_t ahead);
  /// Parses inside a bracket, where blanks separate elements only if it is a MATLAB matrix.
  template <class Parse>
  Node bracketed(bool matrix, Parse parse);

  Language language_;
  Tokens& tokens_;
  Hook hook_;
  int depth_ = 0;
  std::size_t literals_ = 0;
  bool in_matrix_ = false;
};

}  // namespace warptab::read::code
