// The names that source code has declared so far, and the blocks that are open.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "read/source/code/spaces.hpp"
#include "read/source/code/value.hpp"

namespace warptab::read::code {

struct CType;
struct Symbol;

/// A place in the order of the file. A number other than `time` stands for one block, and 0 for none.
struct Moment {
  int function = 0;
  /// The innermost block that might not run. A block's number is above those of the blocks around it.
  int branch = 0;
  int time = 0;
};

/// A place that names a variable, other than its declaration or a plain read.
struct Mention {
  enum class Kind : std::uint8_t {
    initialises,  ///< A constant assignment that has become part of its value.
    writes,       ///< Any other assignment, or code that is not understood.
    uses,         ///< It, or a part of it, goes somewhere.
  };
  /// Values of `subscripts` for a front end that knows the types: an address or a reference, and a single number.
  static constexpr int by_address = -1;
  static constexpr int all_subscripts = 1000;

  Kind kind;
  Location where;
  Moment moment;
  bool in_loop = false;
  /// It gives the name another array to stand for, and leaves the present one alone.
  bool rebinds = false;
  /// How many subscripts follow the name. With fewer than the array has, a row or all of it is used.
  int subscripts = 0;
  /// Where the use goes, if that is known: to a variable, or to an argument of a call.
  const Symbol* receiver = nullptr;
  std::string argument{};
  /// The language's library has a function of that name, which only reads.
  bool library_only_reads = false;
  /// The unsettled macro that decides whether this code is compiled.
  const Error* uncertainty = nullptr;
  /// The variable that is named there, if it is another.
  const Symbol* origin = nullptr;
};

/// The mention that keeps a table from being read.
struct Change {
  Location where;
  const Symbol* origin = nullptr;
  /// It is in a loop, as are any others.
  bool in_loop = false;
  std::optional<Error> uncertainty{};
};

struct Symbol {
  std::string name;
  /// The namespaces, classes and functions around it, each followed by "::".
  std::string scope;
  Location declared;
  /// Empty while it is not known.
  std::optional<Value> value;
  /// Why the value is not known.
  std::optional<Error> problem;

  /// The code gives it a table's values, or tries to.
  bool is_table = false;
  bool is_constant = false;
  /// Its declaration fixed its shape and type, as in C and Fortran.
  bool is_fixed = false;
  /// It keeps its values from one call of its function to the next.
  bool is_static = false;
  /// It is part of a class, a struct or a derived type.
  bool is_member = false;
  /// Another name, or code that is not seen, has the same storage.
  bool is_shared = false;
  /// An entry that it is given is not copied, as with a C++ reference or a Fortran dummy argument.
  bool is_reference = false;
  /// Its declaration says that it copies or only reads what it is given.
  bool only_reads = false;

  /// C: it is a constant of an unknown type, so its whole number may be a real.
  bool may_be_real = false;
  /// The last function that has used its value.
  int last_reader = 0;

  /// When it was declared or last got a whole new value, and the innermost loop there.
  Moment defined;
  int loop = 0;
  /// The function that initialises the table, and the straight line of code in which it does so.
  int writer = 0;
  int line_of_code = 0;
  std::vector<Mention> mentions;
  /// Where a constant assignment that is no part of its initialisation first sets one entry.
  std::optional<Location> patched;
  std::optional<Change> change;

  /// Python: how many subscripts it takes to reach something that cannot change, if the value's shape does not tell.
  std::optional<int> rank;
  /// Fortran: each subscript's lower bound.
  std::vector<Integer> lower_bounds;
  /// C: its type or, if `is_type`, the type that it names.
  const CType* type = nullptr;
  bool is_type = false;
  /// C: the arrays that its pointers point to.
  std::vector<std::string> parts;
};

class Scopes {
 public:
  /// A space is a namespace, class or module: its names outlive it.
  enum class Kind : std::uint8_t { space, function, plain, condition, loop };

  /// Each number stands for one block of the file, and 0 for none.
  struct Block {
    Kind kind = Kind::space;
    std::string scope;
    int function = 0;
    /// Statements with the same number run one after the other, or not at all.
    int line_of_code = 0;
    int branch = 0;
    int loop = 0;
    /// It lies in no function but the main program.
    bool runs_once = true;
    std::vector<Symbol*> locals;
  };

  void open(Kind kind, Location where, std::string_view name = {});
  /// The same for the definition of a member such as `A::f`, which lies in A wherever that was declared.
  void open_member(Kind kind, Location where, std::string_view name);
  /// Does nothing when only the file's own block is open.
  void close();
  const Block& block() const { return blocks_.back(); }
  /// Says that the function just opened is the main program.
  void mark_main_program() { blocks_.back().runs_once = true; }
  /// Notes a `return` or a `goto`, after which code may not run although the code before it has.
  void note_jump();
  /// Notes a label, which a jump may reach with other values in the variables.
  void note_label();
  /// Notes code that reads or writes a table. If that is in the function which initialises it, no later assignment
  /// there is part of the initialisation: the program would have seen two tables under one name.
  void end_initialisation(Symbol& symbol) const;
  /// Each call gives a later time.
  Moment now() { return {block().function, block().branch, ++clock_}; }
  /// 0 at the level of the file.
  std::size_t level() const { return blocks_.size() - 1; }
  /// The level of the innermost function or space.
  std::size_t unit_level() const;
  bool in_function() const { return blocks_[unit_level()].kind == Kind::function; }
  /// The level of the innermost space.
  std::size_t space_level() const;

  /// A new symbol of the block at `level`. `name` may be qualified.
  Symbol& declare(std::string_view name, Location where, std::size_t level);
  /// Makes an earlier symbol visible in the block at `level` too.
  void make_visible(Symbol& symbol, std::size_t level);
  /// The same for the file's variable of that name, which is declared if need be: Python's and MATLAB's `global`.
  void use_global(const Token& name);
  /// The namespaces, classes or modules that a name may mean here. If it depends on an unsettled macro, that is any.
  Spaces::Paths spaces_named(std::string_view name, const Error* uncertainty = nullptr) const;
  /// Says that their names may be used here without a qualifier, as after a using-directive, in a derived class, or
  /// after a USE statement.
  void import_spaces(const Spaces::Paths& spaces) { spaces_.import(block().scope, spaces); }
  /// Says that a name of this block, such as a typedef, stands for those spaces.
  void add_alias(std::string_view name, const Spaces::Paths& spaces);
  /// Says whether those who import this space see that name, or with no name, all others.
  void set_exported(std::string_view name, bool is_exported) { spaces_.set_exported(block().scope, name, is_exported); }
  /// Makes one symbol of another space visible here. Null stands for one from another file.
  void import_name(std::string_view name, Symbol* symbol, const Token& at);
  /// The symbols that the name, which may be qualified, could mean here.
  std::vector<Symbol*> candidates(std::string_view name) const;
  /// The one that it means. Null if there is none, or if there are several that differ.
  Symbol* find(std::string_view name) const;
  /// The symbol of that name in the block at `level`, or null.
  Symbol* find_at(std::string_view name, std::size_t level) const;
  /// Whether any scope has declared that name.
  bool is_declared(std::string_view name) const;
  /// Whether the code here lies in the block of that `branch` number.
  bool is_open(int branch) const;
  /// Whether, wherever the code gets here, the symbol still has the value last assigned to it.
  bool is_current(const Symbol& symbol) const;

  std::deque<Symbol>& symbols() { return symbols_; }

 private:
  /// The symbols of one name, by the scope in which they are visible. Within one scope the latest comes last.
  using Bindings = std::multimap<std::string, Symbol*, std::less<>>;

  void bind(Symbol& symbol, const std::string& scope, std::size_t level);
  std::string home_of(std::string_view qualifier);

  std::vector<Block> blocks_{1};
  int blocks_opened_ = 0;
  int clock_ = 0;
  std::deque<Symbol> symbols_;
  std::unordered_map<std::string_view, Bindings> visible_;
  Spaces spaces_;
};

/// While this lives, names are looked up as the definition of `A::f` or `A::t` sees them: first in A.
class InsideOwner {
 public:
  InsideOwner(Scopes& scopes, std::string_view name, Location where);
  ~InsideOwner();
  InsideOwner(const InsideOwner&) = delete;
  InsideOwner& operator=(const InsideOwner&) = delete;

 private:
  Scopes& scopes_;
  bool is_qualified_;
};

}  // namespace warptab::read::code
