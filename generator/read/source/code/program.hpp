// What a file's statements do to its arrays. Each language's front end reports its statements here.
//
// An array's table is what constant assignments give it, in the order of the file. They must all lie under the same
// conditions, such as one `if (!initialised)`: a value that only some runs would see is a problem. A loop or a
// computed subscript only marks the array as changed, since a recurrence extends its starting values that way.
#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "read/array.hpp"
#include "read/source/code/aliases.hpp"
#include "read/source/code/evaluator.hpp"
#include "read/source/code/jumps.hpp"

namespace warptab::read::code {

class Program {
 public:
  explicit Program(Language language) : evaluator(language, scopes), aliases(language, scopes) {}

  /// Reads the value of `target = value` or, with an operation, of `target += value` and the like.
  void assign(const Node& target, std::string_view operation, Parser& parser);
  /// The same for a value already parsed. `has_numbers` says that it spells out a list of numbers.
  void assign(const Node& target, std::string_view operation, const Node& value, bool has_numbers);
  /// Gives a symbol all of its value.
  void define(Symbol& symbol, Value value);
  /// Notes that the symbol changes in a way that is not followed. In a loop that is a change, and elsewhere a problem.
  void disturb(Symbol& symbol, Location where);
  /// The same for the variables in the target of an assignment.
  void disturb(const Node& target);
  /// Notes the arrays that the calls in an expression are given. Not for C.
  void note_calls(const Node& node);
  /// Before a call of one of `runners`, such as exec: each statement in its text may set the variable that it starts
  /// with.
  void note_code_in_string(Tokens& tokens, std::string_view runners);
  /// Python: notes that the name stands for the arrays in the value, or holds them, and has no copy of its own.
  void share(Symbol& name, const Node& value, bool as_element = false);
  void share(Symbol& name, Symbol& array, bool as_element);
  /// Python: notes that the function's result may be the array itself.
  void note_return(std::string_view function, const Node& value);
  /// Records why the symbol has no value, unless it has a reason already.
  static void spoil(Symbol& symbol, const Error& error, bool has_numbers);

  /// The tables, once the whole file is read.
  std::vector<Array> arrays();

  Scopes scopes;
  Evaluator evaluator;
  Aliases aliases;
  Jumps jumps{scopes};
  /// Python: the names imported from the program's other files, and "*" if that may be any.
  std::set<std::string_view> foreign_names;

 private:
  struct Assignment;

  Symbol* resolve(const Reference& target, bool replaces);
  void replace(Symbol& symbol, const Assignment& assignment);
  bool append(Symbol& symbol, const Assignment& assignment);
  void patch(Symbol& symbol, const Assignment& assignment);
  void store(Symbol& symbol, std::span<const Slice> slices, Value value, const Assignment& assignment);
  bool is_conditional(const Symbol& symbol) const;
  void claim(Symbol& symbol, Location where);
  Array finish(Symbol& symbol);

  // calls.cpp
  Symbol& result_of(std::string_view function);
  Symbol* viewed_array(const Node& node);
  void write_held(const Symbol& container, Location where);
  bool gives_array(const Node& argument, const Symbol& array) const;
  bool is_foreign(const Node& call) const;
  void note_argument(const Node& call, std::size_t position);

  int chained_ = 0;
};

/// The variable under all subscripts, members and calls.
const Node& root_of(const Node& node);

/// Whether the token assigns, and if so with which operation: "" for =, "+" for += and so on.
std::optional<std::string_view> assignment_operation(const Token& token);

/// The file ends inside an array. Unlike a problem with one array, this ends the reading.
class CutShort : public Error {
 public:
  CutShort(std::string_view name, Location where);
};

/// Adds a file to the bytes read so far, and refuses includes that multiply without bound.
void count_included(std::uint64_t& bytes_read, const SourceFile& file, Location where);

/// A Fortran name as the file spells it at `where`; the lexer has it in lower case.
std::string spelling_of(std::string_view name, Location where);

// The front ends.
void read_c(const SourceFile& file, Inputs& inputs, Program& program);
void read_fortran(const SourceFile& file, Inputs& inputs, Program& program);
void read_matlab(const SourceFile& file, Inputs& inputs, Program& program);
void read_python(const SourceFile& file, Inputs& inputs, Program& program);

}  // namespace warptab::read::code
