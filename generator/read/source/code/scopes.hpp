// The names that source code has declared so far, and the blocks that are open.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "read/source/code/value.hpp"

namespace warptab::read::code {

struct CType;

struct Symbol {
  std::string name;
  /// The namespaces, classes and functions around it, each followed by "::".
  std::string scope;
  Location declared;
  /// Empty while it is not known.
  std::optional<Value> value;
  /// Why the value is not known, or is not to be trusted.
  std::optional<Error> problem;
  /// Where the code first changes it in a way that depends on the run.
  std::optional<Location> changed;
  /// Where it is first given to code that is not seen.
  std::optional<Location> handed_over;

  /// The code gives it a table's values, or tries to.
  bool is_table = false;
  bool is_constant = false;
  /// Its declaration fixed its shape and type, as in C and Fortran.
  bool is_fixed = false;
  /// The innermost condition or loop around the code that gave it its values.
  int guard = 0;
  /// The last function to assign to its entries.
  int writer = 0;
  /// The innermost block that might not run, and the innermost loop, around its last assignment.
  int branch = 0;
  int loop = 0;
  /// The arrays that it points into, or is another name for.
  std::vector<Symbol*> targets;
  /// Those that it may still stand for once the block in which it got its targets is closed.
  std::vector<Symbol*> former_targets;
  int rebound_in = 0;
  /// Python: the arrays that it holds as a list or a dictionary.
  std::vector<Symbol*> held;
  /// Its declaration forbids writes through it, as that of a pointer to const does.
  bool is_read_only = false;
  /// To assign to all of it is to write to its target, as with a C++ reference or a Fortran dummy argument.
  bool is_reference = false;
  /// For a parameter: stands for the whole tables that calls give, which Python's `a *= 2` changes in place.
  Symbol* whole_argument = nullptr;
  /// The first write to it in a loop, and the first outside one, under any of its names.
  std::optional<Location> looped;
  std::optional<Location> patched;

  /// Fortran: each subscript's lower bound.
  std::vector<Integer> lower_bounds;
  /// C: its type or, if `is_type`, the type that it names.
  const CType* type = nullptr;
  bool is_type = false;
  /// C: only one function can use it, so the order of the file is the order of its uses.
  bool is_local = false;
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
    int guard = 0;
    int branch = 0;
    int loop = 0;
    std::vector<Symbol*> locals;
  };

  void open(Kind kind, Location where, std::string_view name = {});
  /// Does nothing when only the file's own block is open.
  void close();
  const Block& block() const { return blocks_.back(); }
  /// Notes a return statement. What follows one that is under a condition may not run.
  void note_return();
  bool may_have_returned() const { return returned_ != 0 && returned_ == block().function; }
  /// 0 at the level of the file.
  std::size_t level() const { return blocks_.size() - 1; }
  /// The level of the innermost function or space.
  std::size_t unit_level() const;
  bool in_function() const { return blocks_[unit_level()].kind == Kind::function; }
  /// The level of the innermost space.
  std::size_t space_level() const;

  /// A new symbol of the block at `level`. `name` may be qualified.
  Symbol& declare(std::string_view name, Location where, std::size_t level);
  /// Makes an earlier symbol visible in the innermost block too.
  void share(Symbol& symbol);
  /// The symbol that the name, which may be qualified, means here; or null.
  Symbol* find(std::string_view name) const;
  /// The same, if the block at `level` has it.
  Symbol* find_at(std::string_view name, std::size_t level) const;
  /// Whether the code here lies in the block of that `branch` number.
  bool is_open(int branch) const;
  /// Whether, wherever the code gets here, the symbol still has the value last assigned to it.
  bool is_current(const Symbol& symbol) const;

  std::deque<Symbol>& symbols() { return symbols_; }

 private:
  struct Binding {
    Symbol* symbol;
    std::string scope;
  };

  void bind(Symbol& symbol, std::string scope, std::size_t level);

  std::vector<Block> blocks_{1};
  int blocks_opened_ = 0;
  int returned_ = 0;
  std::deque<Symbol> symbols_;
  std::unordered_map<std::string_view, std::vector<Binding>> visible_;
};

}  // namespace warptab::read::code
