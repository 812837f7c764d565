// Assignments to a table that a GOTO may skip or repeat.
#pragma once

#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "read/source/code/scopes.hpp"

namespace warptab::read::code {

class Jumps {
 public:
  explicit Jumps(const Scopes& scopes) : scopes_(scopes) {}

  /// Notes an assignment to entries of the symbol, before it takes effect.
  void assignment(Symbol& symbol, Location where);
  void label(std::string_view name);
  void jump(std::string_view label);

 private:
  struct Assignment {
    Symbol* table;
    Location where;
    /// It gives the table its first values.
    bool is_first;
  };
  /// A function and a label in it.
  using Label = std::pair<int, std::string_view>;

  void refuse_since(std::size_t start, bool repeated);

  const Scopes& scopes_;
  std::vector<Assignment> assignments_;
  /// How many assignments came before each label, and before the first jump to it.
  std::map<Label, std::size_t> labels_;
  std::map<Label, std::size_t> jumps_;
  /// A label or a jump has come since the last assignment.
  bool divided_ = true;
};

}  // namespace warptab::read::code
