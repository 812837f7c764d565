#include "read/source/code/aliases.hpp"

#include <algorithm>
#include <utility>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

/// Returns whether it is the symbol's first write of that kind.
bool record(Symbol& symbol, Location where, bool in_loop) {
  std::optional<Location>& first = in_loop ? symbol.looped : symbol.patched;
  if (first) return false;
  first = where;
  return true;
}

/// A write under another name reaches the array. Returns whether that is news.
bool reach(Symbol& array, Location where, bool in_loop) {
  if (array.is_constant) return false;
  if (!array.changed) array.changed = where;
  if (!in_loop && array.is_table && !array.problem) array.problem = unfollowed_write(array, where);
  return record(array, where, in_loop);
}

bool same_place(const std::optional<Location>& one, Location other) {
  return one && one->file == other.file && one->offset == other.offset;
}

std::string_view unqualified(std::string_view function) { return function.substr(function.rfind(':') + 1); }

template <class Visit>
void for_each_word(std::string_view words, Visit visit) {
  while (!words.empty()) {
    const std::size_t end = std::min(words.find(' '), words.size());
    visit(words.substr(0, end));
    words.remove_prefix(std::min(end + 1, words.size()));
  }
}

}  // namespace

Error unfollowed_write(const Symbol& table, Location where) {
  return {where, fmt::format("this changes '{}' in a way that warptab does not follow\n"
                             "note: write the finished values into the table",
                             table.name)};
}

std::vector<Symbol*> Aliases::reached(Symbol& symbol) const {
  std::vector<Symbol*> all{&symbol};
  all.insert(all.end(), symbol.targets.begin(), symbol.targets.end());
  if (!symbol.former_targets.empty() && !scopes_.is_open(symbol.rebound_in)) {
    all.insert(all.end(), symbol.former_targets.begin(), symbol.former_targets.end());
  }
  return all;
}

void Aliases::write(Symbol& symbol, Location where) const {
  const bool in_loop = scopes_.block().loop != 0;
  record(symbol, where, in_loop);
  if (symbol.targets.empty() && symbol.former_targets.empty()) return;
  for (Symbol* array : reached(symbol)) {
    if (array != &symbol) reach(*array, where, in_loop);
  }
}

Symbol& Aliases::global(const std::string& name) {
  Symbol& symbol = globals_[name];
  symbol.is_fixed = true;
  return symbol;
}

void Aliases::rebind(Symbol& name) const {
  const Scopes::Block& block = scopes_.block();
  for (Symbol* target : name.targets) std::erase(target->targets, &name);
  if (block.branch == block.function) name.former_targets.clear();
  for (Symbol* target : std::exchange(name.targets, {})) {
    const bool kept = block.branch != block.function && std::ranges::count(name.former_targets, target) == 0;
    if (kept && name.former_targets.size() < limits::nesting) name.former_targets.push_back(target);
  }
  name.rebound_in = block.branch;
}

void Aliases::point(Symbol& name, Symbol& array) {
  for (Symbol* target : reached(array)) {
    if (target == &name || std::ranges::count(name.targets, target) != 0) continue;
    // Links take over from a list that grows long, as each use walks that.
    if (name.targets.size() + name.former_targets.size() < limits::nesting) {
      name.targets.push_back(target);
    } else {
      add_link(name, {target, {}});
    }
  }
}

void Aliases::add_link(const Symbol& name, const Link& link) {
  std::vector<Link>& links = links_[&name];
  if (links.empty()) linked_.push_back(&name);
  links.push_back(link);
}

void Aliases::link(const Symbol& name, Symbol& array) {
  for (Symbol* target : reached(array)) {
    if (target != &name) add_link(name, {target, {}});
  }
}

void Aliases::overlap(Symbol& one, Symbol& other) {
  one.is_reference = other.is_reference = true;
  link(one, other);
  link(other, one);
}

Symbol& Aliases::argument(std::string_view function, std::string_view which) {
  return arguments_[fmt::format("{}/{}", unqualified(function), which)];
}

void Aliases::declare_parameter(Symbol& symbol, std::string_view function, std::size_t position) {
  Symbol& any = argument(function, std::to_string(position));
  Symbol& whole = argument(function, fmt::format("{} whole", position));
  // The file's own function replaces a library's of that name.
  if (any.patched && any.patched->file == nullptr) any.patched.reset();
  symbol.targets = {language_ == Language::c && !symbol.is_reference ? &whole : &any};
  if (language_ != Language::c) link(any, argument(function, symbol.name));
  if (language_ == Language::python) symbol.whole_argument = &whole;
}

void Aliases::declare_read_only(std::string_view function, std::size_t position) {
  argument(function, std::to_string(position)).is_read_only = true;
}

void Aliases::declare_seen(std::string_view functions) {
  for_each_word(functions, [&](std::string_view function) { seen_.emplace(unqualified(function)); });
}

void Aliases::declare_writers(std::string_view functions, std::size_t position) {
  declare_seen(functions);
  for_each_word(functions,
                [&](std::string_view function) { argument(function, std::to_string(position)).patched = Location(); });
}

std::vector<Aliases::Link> Aliases::links_to(Symbol& array, Location where) const {
  std::vector<Link> links;
  for (Symbol* target : reached(array)) {
    // In Python and Fortran a variable is of no interest until it has a table's values, or an array's shape.
    if (target->is_constant || (target == &array && !array.is_table && !array.is_fixed && array.targets.empty()))
      continue;
    // A call that comes before the table's values, like a loop, leaves those as they are written.
    const bool early = !target->is_table && target->is_fixed && target->value && !target->is_reference;
    links.push_back({target, where, early || scopes_.block().loop != 0});
  }
  return links;
}

void Aliases::pass(Symbol& array, std::string_view function, std::string_view argument, Location where, bool is_whole) {
  for (const Link& link : links_to(array, where)) {
    add_link(this->argument(function, argument), link);
    if (is_whole) add_link(this->argument(function, fmt::format("{} whole", argument)), link);
  }
}

void Aliases::hand_over(Symbol& array, Location where, std::string_view function, std::string_view argument) {
  if (array.is_read_only || seen_.contains(unqualified(function))) return;
  for (const Link& link : links_to(array, where)) {
    handed_over_.push_back({link.array, where, std::string(unqualified(function)), std::string(argument)});
  }
}

void Aliases::spread_writes() {
  std::vector<const Symbol*> written = linked_;
  for (std::size_t next = 0; next < written.size(); ++next) {
    const Symbol& name = *written[next];
    for (const auto& [array, call, in_loop] : links_[&name]) {
      bool news = name.looped && reach(*array, call.value_or(*name.looped), true);
      // Shared storage leads an array's own write back to it.
      if (name.patched && !same_place(array->patched, *name.patched)) {
        news = reach(*array, call.value_or(*name.patched), in_loop) || news;
      }
      if (news) written.push_back(array);
    }
  }
}

void Aliases::spread_hand_overs() {
  std::vector<const Symbol*> handed;
  const auto hand = [&](Symbol& array, Location where) {
    if (array.handed_over || array.is_read_only || array.is_constant) return;
    array.handed_over = where;
    handed.push_back(&array);
  };
  for (const auto& [array, where, function, which] : handed_over_) {
    if (!seen_.contains(function) && !argument(function, which).is_read_only) hand(*array, where);
  }
  for (std::size_t next = 0; next < handed.size(); ++next) {
    const Location where = *handed[next]->handed_over;
    for (const Link& link : links_[handed[next]]) hand(*link.array, where);
  }
}

void Aliases::settle() {
  for (const auto& [name, written] : globals_) {
    if (Symbol* symbol = scopes_.find_at(name, 0)) link(written, *symbol);
  }
  spread_writes();
  spread_hand_overs();
  // Some of the symbols are a front end's own, and end with it.
  links_.clear();
  linked_.clear();
  handed_over_.clear();
}

}  // namespace warptab::read::code
