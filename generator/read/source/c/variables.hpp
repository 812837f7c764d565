// The values that declarations give to constants and arrays.
#pragma once

#include <deque>
#include <utility>

#include "read/source/c/initialiser.hpp"
#include "read/source/c/writes.hpp"

namespace warptab::read::code {

class Variables {
 public:
  Variables(Preprocessor& tokens, Types& types, Writes& writes, Program& program)
      : tokens_(tokens), types_(types), writes_(writes), program_(program) {}

  /// Reads the initialiser that comes next if it is that of a constant or an array, and leaves any other.
  void give_value(Symbol& symbol, const Token& name, bool initialised);
  /// At the end of the file, gives the tables of pointers the values that their rows then have.
  void finish();

 private:
  void constant(Symbol& symbol, const Token& name);
  void initialise(Symbol& symbol, const Token& name);
  void split(const Symbol& object, Initialiser& initialiser);

  Preprocessor& tokens_;
  Types& types_;
  Writes& writes_;
  Program& program_;
  std::deque<std::pair<Symbol*, Initialiser>> pointer_tables_;
};

}  // namespace warptab::read::code
