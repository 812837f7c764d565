// Passes over C code that is not evaluated, and notes which arrays it writes to or hands to other code.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "read/source/c/uses.hpp"

namespace warptab::read::code {

class Writes {
 public:
  Writes(Preprocessor& tokens, Types& types, Program& program);

  /// Takes the rest of a statement that began with `depth` brackets open.
  void scan(int depth);
  /// Takes the rest of a declarator, which is any initialiser.
  void scan_declarator(int depth, Symbol* declared);
  /// Takes tokens until only `depth` brackets are open. False if the input ends first.
  bool scan_to_close(int depth, Symbol* declared = nullptr);
  /// Goes through a member's initialiser, as in `: table_(table)`. Takes nothing.
  void scan_member();
  /// The same for a value that is about to be evaluated.
  void scan_value();
  /// Goes through what the preprocessor has left out so far, though another build may not.
  void scan_left_out();
  /// If an assignment that can be evaluated comes next, its array. Takes nothing.
  Symbol* assigned_array();

  /// Takes a function's parameter list, and declares the parameters and the result.
  void signature(const Declarator& declarator, bool is_const);
  /// The body of the function last declared begins.
  void begin_body(std::string_view function);
  /// Notes that a pointer, or a variable that holds some, is given the array's address.
  void store(Symbol& holder, Symbol& array);

 private:
  class Pass;

  std::vector<Token> peek_item(bool to_closer);
  void parameter(std::string_view function, std::size_t position);
  Symbol& result_of(std::string_view function);

  Preprocessor& tokens_;
  Types& types_;
  Program& program_;
  /// What each function returns, by its name and by its block.
  std::map<std::string, Symbol, std::less<>> results_;
  std::map<int, Symbol*> open_results_;
};

}  // namespace warptab::read::code
