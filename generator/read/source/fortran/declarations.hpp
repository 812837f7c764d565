// Fortran's declarations, and its DATA statement.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "read/source/code/program.hpp"

namespace warptab::read::code {

class Declarations {
 public:
  explicit Declarations(Program& program) : program_(program) { begin_unit(); }

  /// Reads the statement that comes next if it is a declaration, and says whether it was.
  bool read(Parser& parser);
  /// A program unit begins, with the default implicit types.
  void begin_unit();
  /// Says that an unsettled macro decides the implicit types.
  void mark_implicit_types_uncertain(const Error& uncertainty) { implicit_uncertainty_ = uncertainty; }

 private:
  /// What is declared of a variable, in any number of statements.
  struct Variable {
    /// Empty for a type that holds no number.
    std::optional<Scalar> type;
    Shape shape;
    /// Its first assignment, or an ALLOCATE, gives its shape.
    bool is_deferred = false;
    bool has_implicit_uncertainty = false;
  };
  struct CommonBlock {
    /// As the first unit to have the block lists them.
    std::vector<Symbol*> members;
    /// The unit that is listing them now, how many it has listed, and whether all of those had the same names.
    std::string unit;
    std::size_t listed = 0;
    bool agrees = true;
  };
  /// One entry that a DATA statement fills.
  struct Slot {
    Symbol* symbol;
    std::size_t index;
  };

  bool read_any(Parser& parser);
  std::optional<Scalar> type_specifier(Parser& parser, bool in_implicit);
  void typed_entities(Parser& parser);
  void entities(Parser& parser);
  void common(Parser& parser);
  void join_common(std::string_view block, Symbol& member);
  void parameters(Parser& parser);
  void implicit(Parser& parser);
  void equivalence(Tokens& tokens);
  void allocate(Parser& parser);
  Symbol& local(const Node& entity);
  void dimension(Symbol& symbol, const Node& entity);
  void refresh(Symbol& symbol);
  void initialise(Symbol& symbol, const Node& entity, Parser& parser, bool constant);

  // data.cpp
  void data(Parser& parser);
  void data_set(const std::vector<Node>& objects, Parser& parser);
  void add_slots(const Node& object, std::vector<Slot>& slots);
  void fill(std::span<const Slot> slots, Tokens& tokens);

  Program& program_;
  std::map<const Symbol*, Variable> variables_;
  std::map<std::string_view, CommonBlock> common_;
  /// The variables that the present statement declares or gives values to.
  std::vector<Symbol*> named_;
  std::optional<Error> implicit_uncertainty_;
  std::array<std::optional<Scalar>, 26> implicit_;
  /// Why the kind of the current declaration is not known.
  std::optional<Error> unknown_kind_;
  Symbol stand_in_;
};

}  // namespace warptab::read::code
