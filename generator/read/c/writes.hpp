// Passes over C code that is not evaluated, and notes which arrays it writes to.
#pragma once

#include <string_view>
#include <vector>

#include "read/c/preprocessor.hpp"
#include "read/code/program.hpp"

namespace warptab::read::code {

class Writes {
 public:
  Writes(Preprocessor& tokens, Program& program);

  /// Takes the rest of a statement that began with `depth` brackets open, or with `to_comma` of one declarator.
  void scan(int depth, bool to_comma);
  /// Takes the rest of the parentheses after if, for or while.
  void scan_header();
  /// Takes a function's parameter list, and declares the parameters.
  void parameters(std::string_view function);
  /// Notes the array, if any, that the value of a pointer or reference starts with, `ahead` tokens on.
  void note_pointer(Symbol& pointer, std::size_t ahead = 0);

 private:
  /// Open parentheses, which hold a call's arguments or only group.
  struct Bracket {
    int depth;
    /// Empty for a group.
    std::string_view function;
    Token before;
    std::size_t argument = 0;
    /// The variable that a group starts with, and stands for.
    Symbol* variable = nullptr;
  };

  void step();
  void open();
  void operand(Symbol& symbol, Location where, const Token& before);

  Preprocessor& tokens_;
  Program& program_;
  std::vector<Bracket> brackets_;
  Token previous_;
  /// The last name before '(' or '<', and the token before that.
  Token callee_;
  Token before_callee_;
};

}  // namespace warptab::read::code
