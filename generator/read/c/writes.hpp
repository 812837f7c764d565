// Passes over C code that is not evaluated, and notes which arrays it writes to.
#pragma once

#include <cstdint>
#include <map>
#include <string>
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
  void parameters();
  /// Remembers which of its parameters the function wrote through.
  void end_function(const Scopes::Block& body);
  /// Notes the array, if any, that a pointer's or reference's initialiser starts with.
  void note_pointer(Symbol& pointer);

 private:
  /// A call, in progress, of a function that writes through some of its arguments.
  struct Call {
    int depth;
    std::uint32_t arguments_written;
  };

  void step();
  void variable(Symbol& symbol, const Token& name);

  Preprocessor& tokens_;
  Program& program_;
  /// For each function, a bit for each argument that it writes through.
  std::map<std::string, std::uint32_t, std::less<>> writers_;
  std::vector<Symbol*> parameters_;
  std::vector<Call> calls_;
  Token previous_;
};

}  // namespace warptab::read::code
