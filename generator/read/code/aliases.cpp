#include "read/code/aliases.hpp"

#include <algorithm>

#include "limits.hpp"

namespace warptab::read::code {
namespace {

/// Returns whether it is the symbol's first write of that kind.
bool record(Symbol& symbol, Location where, bool in_loop) {
  std::optional<Location>& first = in_loop ? symbol.looped : symbol.patched;
  if (first) return false;
  first = where;
  return true;
}

/// A write under another name reaches the array, and all that it points into. Returns whether that is news.
bool reach(Symbol* array, Location where, bool in_loop) {
  bool news = false;
  // Pointers may point to each other.
  for (int step = 0; array != nullptr && !array->is_constant && step < limits::nesting; array = array->target, ++step) {
    news = record(*array, where, in_loop) || news;
    if (!array->changed) array->changed = where;
    if (!in_loop && array->is_table && !array->problem) array->problem = unfollowed_write(*array, where);
  }
  return news;
}

bool same_place(const std::optional<Location>& one, Location other) {
  return one && one->file == other.file && one->offset == other.offset;
}

}  // namespace

Error unfollowed_write(const Symbol& table, Location where) {
  return {where, fmt::format("this changes '{}' in a way that warptab does not follow\n"
                             "note: write the finished values into the table",
                             table.name)};
}

void Aliases::write(Symbol& symbol, Location where) const {
  const bool in_loop = scopes_.block().loop != 0;
  record(symbol, where, in_loop);
  reach(symbol.target, where, in_loop);
}

Symbol& Aliases::argument(std::string_view function, std::string_view which) {
  return arguments_[fmt::format("{}/{}", function.substr(function.rfind(':') + 1), which)];
}

void Aliases::declare_parameter(Symbol& symbol, std::string_view function, std::size_t position) {
  symbol.target = &argument(function, std::to_string(position));
  // The file's own function replaces a library's of that name.
  if (symbol.target->patched && symbol.target->patched->file == nullptr) symbol.target->patched.reset();
  if (language_ != Language::c) links_.push_back({symbol.target, &argument(function, symbol.name), {}});
  if (language_ == Language::python) symbol.whole_argument = &argument(function, fmt::format("{} whole", position));
}

void Aliases::declare_writers(std::string_view functions, std::size_t position) {
  while (!functions.empty()) {
    const std::size_t end = std::min(functions.find(' '), functions.size());
    argument(functions.substr(0, end), std::to_string(position)).patched = Location();
    functions.remove_prefix(std::min(end + 1, functions.size()));
  }
}

void Aliases::pass(Symbol& array, std::string_view function, std::string_view argument, Location where, bool is_whole) {
  if (array.is_constant || (!array.is_table && !array.is_fixed && array.target == nullptr)) return;
  // A call that comes before the table's values, like a loop, leaves those as they are written.
  const bool early = !array.is_table && array.target == nullptr;
  links_.push_back({&this->argument(function, argument), &array, where, early || scopes_.block().loop != 0});
  if (array.is_table && is_whole) {
    links_.push_back(Link(links_.back()));
    links_.back().name = &this->argument(function, fmt::format("{} whole", argument));
  }
}

void Aliases::overlap(Symbol& one, Symbol& other) {
  one.is_reference = other.is_reference = true;
  links_.push_back({&one, &other, {}});
  links_.push_back({&other, &one, {}});
}

void Aliases::settle() {
  for (const auto& [name, written] : globals_) links_.push_back({&written, scopes_.find_at(name, 0), {}});
  bool news = true;
  for (int round = 0; news && round < limits::nesting; ++round) {
    news = false;
    for (const auto& [name, array, call, in_loop] : links_) {
      if (array == nullptr) continue;
      if (name->looped) news = reach(array, call.value_or(*name->looped), true) || news;
      // Shared storage leads an array's own write back to it.
      if (name->patched && !same_place(array->patched, *name->patched)) {
        news = reach(array, call.value_or(*name->patched), in_loop) || news;
      }
    }
  }
}

}  // namespace warptab::read::code
