#include "read/source/code/jumps.hpp"

#include <set>
#include <span>

namespace warptab::read::code {

void Jumps::assignment(Symbol& symbol, Location where) {
  if (std::exchange(divided_, false) || assignments_.back().table != &symbol) {
    assignments_.push_back({&symbol, where, !symbol.is_table});
  }
}

void Jumps::label(std::string_view name) {
  const Label label{scopes_.block().function, name};
  divided_ = true;
  labels_[label] = assignments_.size();
  if (const auto jump = jumps_.find(label); jump != jumps_.end()) refuse_since(jump->second, false);
}

void Jumps::jump(std::string_view label) {
  const Label goal{scopes_.block().function, label};
  divided_ = true;
  jumps_.emplace(goal, assignments_.size());
  if (const auto passed = labels_.find(goal); passed != labels_.end()) refuse_since(passed->second, true);
}

/// To jump over all of a table's assignments is to fill it on the first call only.
void Jumps::refuse_since(std::size_t start, bool repeated) {
  std::set<const Symbol*> filled_here;
  for (const auto& [table, where, is_first] : std::span(assignments_).subspan(start)) {
    if (is_first && !repeated) filled_here.insert(table);
    if (table->problem || filled_here.contains(table)) continue;
    table->problem = Error(where, fmt::format("a GOTO may {} this assignment to '{}', which is decided at run time\n"
                                              "note: write the values that the program really uses into the table",
                                              repeated ? "repeat" : "skip", table->name));
  }
}

}  // namespace warptab::read::code
