// The values that declarations give to constants and arrays.
#pragma once

#include "read/source/c/initialiser.hpp"

namespace warptab::read::code {

class Variables {
 public:
  Variables(Preprocessor& tokens, Types& types, Program& program) : tokens_(tokens), types_(types), program_(program) {}

  /// Reads the initialiser that comes next if it is that of a constant or an array, and leaves any other.
  void give_value(Symbol& symbol, const Token& name, bool initialised, std::size_t uncertainty_mark);

 private:
  void constant(Symbol& symbol, const Token& name, std::size_t uncertainty_mark);
  void initialise(Symbol& symbol, const Token& name, std::size_t uncertainty_mark);
  void split(Symbol& object, Initialiser& initialiser);

  Preprocessor& tokens_;
  Types& types_;
  Program& program_;
};

}  // namespace warptab::read::code
