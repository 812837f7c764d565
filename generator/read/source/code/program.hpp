// The values that a file's statements give to its arrays. Each language's front end reports its assignments here.
//
// A table is initialised by its initialiser and by the constant assignments that follow in the same straight line of
// code. If it has no initialiser, that line is the one with its first assignment, which may lie in a function or under
// a condition such as `if (!ready)`. Any other assignment leaves the values alone, and is a mention: see mentions.hpp.
#pragma once

#include <string_view>
#include <vector>

#include "read/array.hpp"
#include "read/options.hpp"
#include "read/source/code/evaluator.hpp"
#include "read/source/code/mentions.hpp"

namespace warptab::read::code {

class Program {
 public:
  explicit Program(Language language) : evaluator(language, scopes), mentions(language, scopes) {}

  /// The left side of `target = value` or, with an operation, of `target += value` and the like.
  struct Target {
    const Node& node;
    std::string_view operation;
    /// Where it starts in the tokens' record, and their uncertainty mark there.
    std::size_t recorded;
    std::size_t uncertainty_mark;
  };

  /// Reads the value, and assigns it. Excuses the names that it has accounted for.
  void assign(const Target& target, Parser& parser);
  /// The same for a value already parsed. `has_numbers` says that it spells out a list of numbers.
  void assign(const Target& target, const Node& value, bool has_numbers, Tokens& tokens);
  /// Gives a symbol all of its value.
  void define(Symbol& symbol, Value value);
  /// Makes the symbol a table, if it is none yet, that the code here initialises.
  void claim(Symbol& symbol);
  /// Python and MATLAB: the name gets a value that is not evaluated. Returns its symbol.
  Symbol& rebind(const Token& name);
  /// Records why the symbol has no value, unless it has a reason already.
  static void set_problem(Symbol& symbol, const Error& error, bool has_numbers);

  /// The tables, once the whole file is read and its mentions are settled.
  std::vector<Array> arrays(const SourceOptions& options);

  Scopes scopes;
  Evaluator evaluator;
  Mentions mentions;
  /// The arrays declared in code that an unsettled macro leaves out.
  std::vector<std::string> left_out_arrays;

 private:
  struct Assignment;

  Symbol* resolve(const Reference& target);
  void replace(Symbol& symbol, const Assignment& assignment);
  bool append(Symbol& symbol, const Assignment& assignment);
  void patch(Symbol& symbol, const Assignment& assignment);
  void store(Symbol& symbol, std::span<const Slice> slices, Value value, const Assignment& assignment);
  void note_initialisation(Symbol& symbol, const Assignment& assignment, Moment defined_before);
  void note_write(Symbol& symbol, const Assignment& assignment, const Error* error);
  Array finish(Symbol& symbol, const SourceOptions& options);

  int chained_ = 0;
};

/// The file ends inside an array. Unlike a problem with one array, this ends the reading.
class CutShort : public Error {
 public:
  CutShort(std::string_view name, Location where);
};

/// A Fortran name as the file spells it at `where`; the lexer has it in lower case.
std::string_view spelling_of(std::string_view name, Location where);

}  // namespace warptab::read::code
