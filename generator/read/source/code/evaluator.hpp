// The one evaluator of constant expressions. Whatever it cannot work out exactly is an Error.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "read/source/code/scopes.hpp"
#include "read/source/code/syntax.hpp"

namespace warptab::read::code {

/// A variable with its subscripts, as in t[1][2], t[1, 2] or t(1, 2).
struct Reference {
  /// With any object in front, as in "self.table". Empty if the expression is no variable.
  std::string name;
  Location where;
  std::vector<const Node*> subscripts;
};

class Evaluator {
 public:
  Evaluator(Language language, const Scopes& scopes) : language_(language), scopes_(scopes) {}

  Language language() const { return language_; }
  Value evaluate(const Node& node);
  Integer integer(const Node& node) { return evaluate(node).integer(); }
  Constant literal(std::string_view spelling, Location where);
  /// Applies a binary operator to numbers or arrays.
  Value combine(std::string_view operation, Value left, Value right, Location where);

  Reference reference(const Node& node) const;
  Symbol* find(const Reference& reference) const;
  /// What the subscripts select of a symbol that has a value; all of it where they are left out.
  std::vector<Slice> slices(const Symbol& symbol, const Reference& reference);
  Value select(const Value& array, std::span<const Slice> slices, Location where);
  /// Calls `body` for each turn of an implied DO or a comprehension, with its counter set.
  void repeat(const Node& loop, const std::function<void()>& body);
  /// Counts entries made or moved, and refuses code that would take unbounded time or memory.
  void spend(std::size_t entries, Location where);
  /// first, first + step and so on, up to and including last.
  Value sequence(Integer first, Integer last, Integer step, Location where);

  /// Whether the name means the library's function, module or constant here, and not one of the program's own.
  bool is_from_library(std::string_view name);

  /// The variables, other than constants, that have been read since this was last cleared.
  std::vector<Symbol*> variables_read;
  /// The names that have been taken for the library's, and those of the functions that the file defines.
  std::set<std::string, std::less<>> library_names;
  std::set<std::string, std::less<>> own_functions;
  /// The names declared in code that an unsettled macro leaves out, each with the error that says so.
  std::map<std::string, Error, std::less<>> left_out_names;
  /// Fortran: the kinds that the key `defines` gives, by name. No macro reaches the suffix of `0.5_wp`.
  std::map<std::string, int, std::less<>> given_kinds;
  /// A note for errors about unknown names.
  std::string unknown_name_note;

 private:
  Value variable(const Node& node);
  Value unary(const Node& node);
  Value binary(const Node& node);
  void require_known_types(const Node& node) const;
  Value conditional(const Node& node);
  Value range(const Node& node);
  Value run(const Node& node);
  Value list(const Node& node);
  Value matrix(const Node& node);
  void add_element(Value& list, const Node& element);
  Value combine_lists(std::string_view operation, const Value& left, const Value& right, Location where);
  Slice slice(const Node& subscript, std::size_t extent, Integer lower_bound);
  Slice python_slice(const Node& subscript, std::size_t extent);

  Language language_;
  const Scopes& scopes_;
  /// Loop counters, and MATLAB's `end`.
  std::vector<std::pair<std::string_view, Value>> bound_;
  std::size_t spent_ = 0;
};

/// The variable under all subscripts, members and calls.
const Node& root_of(const Node& node);
/// Evaluates a call of one of the few library functions that tables are written with.
Value call_function(Evaluator& evaluator, const Node& call);
/// Whether the node names NumPy, or a module like it.
bool is_module(const Node& node);
/// The value of a name such as M_PI, np.inf or int64, if the language's library has it.
std::optional<Constant> library_constant(Language language, std::string_view name);
/// The Fortran type of that kind, which is its size in bytes.
Scalar fortran_type(bool real, Integer kind, Location where);

}  // namespace warptab::read::code
