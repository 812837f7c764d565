#include "read/source/code/program.hpp"

#include <algorithm>

namespace warptab::read::code {
namespace {

using Kind = Node::Kind;

bool names(const Node& node, std::string_view name) {
  const std::size_t dot = name.rfind('.');
  if (node.kind == (dot == std::string_view::npos ? Kind::name : Kind::member) && node.text == name.substr(dot + 1))
    return true;
  return std::ranges::any_of(node.operands, [&](const Node& operand) { return names(operand, name); });
}

/// How many subscripts lead past the last list of a Python display. A tuple of numbers is a constant, and takes none.
std::optional<int> display_rank(const Node& node) {
  if (node.kind == Kind::literals || node.kind == Kind::number) return 0;
  if (node.kind != Kind::list) return std::nullopt;
  int deepest = 0;
  for (const Node& element : node.operands) {
    const std::optional<int> rank = display_rank(element);
    if (!rank) return std::nullopt;
    deepest = std::max(deepest, *rank);
  }
  return node.text == "(" && deepest == 0 ? 0 : deepest + 1;
}

/// Whether a Python expression with that value has made a copy of all the arrays that it names.
bool is_copy(const Node& node, const Value& value) {
  if (node.kind == Kind::call && node.operands.back().kind == Kind::keyword && node.operands.back().text == "copy")
    return false;
  if (value.is_single() || (node.kind == Kind::call && among(node.text, "array astype tensor flatten tolist")))
    return true;
  const bool is_new = node.kind == Kind::binary || node.kind == Kind::unary || node.kind == Kind::list ||
                      (node.kind == Kind::call && among(node.text, "copy list tuple"));
  return is_new && (!value.is_list || (value.shape.size() == 1 && value.row_ends.empty()));
}

/// Why the table may not have its values when the program uses it, unless the options vouch for them.
std::optional<Error> change_to(const Symbol& table, Language language, const SourceOptions& options) {
  if (!table.change || options.as_written || options.expect == Expect::values) return std::nullopt;
  const bool can_run = language == Language::c || language == Language::python;
  const std::string other_ways =
      fmt::format("\nnote: set as_written = true to take its initial values as they are\nnote: {}",
                  can_run ? "set run = true to run the code, with setup if a function must be called"
                          : "run = true takes only C, C++ and Python, so have the program print the finished table");
  if (options.expect == Expect::sobol_points) {
    if (!table.patched) return std::nullopt;
    return Error(*table.patched, fmt::format("this sets an entry of '{}', which the points of expect may never use{}",
                                             table.name, other_ways));
  }
  const Change& change = *table.change;
  if (change.uncertainty) return change.uncertainty;
  const std::string through = change.origin == nullptr ? "" : fmt::format(", through '{}'", change.origin->name);
  return Error(change.where, fmt::format("this may change '{}'{}, so its initial values may not be the table\n"
                                         "note: give the old program's output as expect, which then checks them{}",
                                         table.name, through, other_ways));
}

}  // namespace

struct Program::Assignment {
  Reference target;
  std::string_view operation;
  const Node& value;
  bool has_numbers;
  const Error* uncertainty;

  bool is_whole() const { return target.subscripts.empty(); }
  bool has_slice() const {
    return std::ranges::any_of(target.subscripts, [](const Node* subscript) { return subscript->kind == Kind::range; });
  }
  /// Whether it sets one entry, or one row or column that is the first in no language, as no recurrence does.
  bool picks_entries() const {
    const auto is_literal = [](const Node* subscript) { return subscript->kind == Kind::number; };
    const auto is_later = [&](const Node* subscript) {
      return is_literal(subscript) && !among(subscript->text, "0 1");
    };
    return !is_whole() &&
           (std::ranges::all_of(target.subscripts, is_literal) || std::ranges::any_of(target.subscripts, is_later));
  }
  bool reads_target() const { return !operation.empty() || names(value, target.name); }
  Token place() const { return {.file = target.where.file, .offset = target.where.offset, .uncertainty = uncertainty}; }
};

CutShort::CutShort(std::string_view name, Location where)
    : Error(where,
            fmt::format("the file ends inside '{}'\nnote: it has been cut short, or a closing bracket is missing",
                        name)) {}

std::string_view spelling_of(std::string_view name, Location where) {
  const std::string_view written = std::string_view(where.file->text).substr(where.offset, name.size());
  return lower_ascii(written) == name ? written : name;
}

void Program::set_problem(Symbol& symbol, const Error& error, bool has_numbers) {
  if (!symbol.problem) symbol.problem = error;
  symbol.is_table = symbol.is_table || has_numbers || dynamic_cast<const TooLarge*>(&error) != nullptr;
}

Symbol& Program::rebind(const Token& name) {
  Symbol* symbol = scopes.find_at(name.text, scopes.unit_level());
  if (symbol == nullptr) symbol = &scopes.declare(name.text, name.where(), scopes.unit_level());
  symbol->is_member = symbol->is_member || (!scopes.in_function() && scopes.unit_level() > 0);
  if (!symbol->is_table) symbol->value.reset();
  mentions.add(*symbol, Mention::Kind::writes, name);
  symbol->mentions.back().rebinds = true;
  symbol->mentions.back().in_loop = false;
  return *symbol;
}

/// The symbol that an assignment writes to, or null. In Python and MATLAB the assignment may make it.
Symbol* Program::resolve(const Reference& target) {
  const Language language = evaluator.language();
  if (target.name.empty()) return nullptr;
  const bool replaces = target.subscripts.empty();
  const std::size_t dot = target.name.rfind('.');
  const bool is_attribute = language == Language::python && dot != std::string::npos;
  // As in t.shape = (2, 2).
  const Symbol* owner = is_attribute ? evaluator.find({target.name.substr(0, dot), {}, {}}) : nullptr;
  if (owner != nullptr && owner->value) return nullptr;

  const std::size_t level = is_attribute ? scopes.space_level() : scopes.unit_level();
  const bool is_local = language == Language::matlab || (language == Language::python && replaces && !is_attribute);
  Symbol* symbol = is_local ? scopes.find_at(target.name, level) : evaluator.find(target);
  const bool grows = language == Language::matlab && !replaces;
  if (symbol == nullptr && language != Language::c && (replaces || grows)) {
    symbol = &scopes.declare(target.name, target.where, level);
    symbol->is_member = language == Language::python && (is_attribute || (level > 0 && !scopes.in_function()));
  }
  if (grows && !symbol->value) symbol->value = Value(Shape{0, 0}, target.where);
  return symbol;
}

void Program::assign(const Target& target, Parser& parser) {
  Tokens& tokens = parser.tokens();
  const int depth = tokens.depth();
  const std::size_t literals = parser.literals();
  const std::size_t value_recorded = tokens.recorded();
  const bool bracketed = tokens.peek().is("[");
  Node value;
  try {
    value = parser.expression();
    const Token next = tokens.peek();
    if (next.is("=") && evaluator.language() == Language::python) {
      const Nesting nesting(chained_, tokens.take().where());
      assign({value, "", value_recorded, target.uncertainty_mark}, parser);
      return assign(target, value, false, tokens);
    }
    const bool comma_ends = evaluator.language() != Language::python;
    if (!next.ends_line() && !next.is(";") && !next.closes() && !(comma_ends && next.is(","))) {
      tokens.unexpected("the end of the statement");
    }
  } catch (const Error& error) {
    const Reference named = evaluator.reference(target.node);
    const bool has_numbers = parser.literals() > literals || (bracketed && tokens.depth() > depth + 2);
    const bool lines_end_it = evaluator.language() == Language::fortran;
    while (tokens.depth() > depth && !(lines_end_it ? tokens.peek().ends_line() : tokens.peek().at_end()))
      tokens.take();
    if (has_numbers && tokens.depth() > depth && tokens.peek().at_end()) throw CutShort(named.name, target.node.where);
    if (Symbol* symbol = resolve(named)) {
      tokens.excuse_name(target.recorded);
      note_write(*symbol,
                 {named, target.operation, value, has_numbers, tokens.uncertainty_since(target.uncertainty_mark)},
                 &error);
    }
    return;
  }
  assign(target, value, parser.literals() > literals, tokens);
}

void Program::assign(const Target& target, const Node& value, bool has_numbers, Tokens& tokens) {
  const Error* uncertainty = tokens.uncertainty_since(target.uncertainty_mark);
  const Assignment assignment{evaluator.reference(target.node), target.operation, value, has_numbers,
                              uncertainty != nullptr ? uncertainty : tokens.peek().uncertainty};
  Symbol* symbol = resolve(assignment.target);
  if (symbol == nullptr) return;
  tokens.excuse_name(target.recorded);
  if (value.text == "None" && assignment.is_whole() && !symbol->is_table) return symbol->value.reset();

  const Scopes::Block& block = scopes.block();
  const bool in_line = !symbol->is_table || symbol->problem || symbol->line_of_code == block.line_of_code;
  // t[1] *= 2 gives another table on each call, unless the function makes `t` anew.
  const bool is_fresh = block.runs_once || (symbol->defined.function == block.function && !symbol->is_static);
  if (!in_line || (!is_fresh && assignment.reads_target())) return note_write(*symbol, assignment, nullptr);
  try {
    if (assignment.uncertainty != nullptr) throw Error(*assignment.uncertainty);
    const Moment defined = symbol->defined;
    evaluator.variables_read.clear();
    if (assignment.is_whole() && !symbol->is_fixed) {
      replace(*symbol, assignment);
    } else {
      patch(*symbol, assignment);
    }
    note_initialisation(*symbol, assignment, defined);
  } catch (const Error& error) {
    note_write(*symbol, assignment, &error);
  }
  // The evaluator knows only functions that read, so what it has evaluated holds no mention.
  if (symbol->mentions.back().kind == Mention::Kind::initialises && value.kind != Kind::number)
    tokens.excuse_all(target.recorded);
}

void Program::note_initialisation(Symbol& symbol, const Assignment& assignment, Moment defined_before) {
  const bool python = evaluator.language() == Language::python;
  Mention mention = mentions.here(Mention::Kind::initialises, assignment.place());
  mention.in_loop = false;
  mention.rebinds = python && assignment.is_whole() && assignment.operation.empty();
  // One mention stands for a whole run of assignments.
  const Mention* last = symbol.mentions.empty() ? nullptr : &symbol.mentions.back();
  const bool continues = last != nullptr && last->kind == mention.kind && last->rebinds == mention.rebinds &&
                         last->moment.function == mention.moment.function;
  if (continues) symbol.mentions.pop_back();
  symbol.mentions.push_back(mention);

  // NumPy copies into an array's entries, where a list keeps the object that it is given.
  const bool copies =
      !python || is_copy(assignment.value, *symbol.value) || (!mention.rebinds && !symbol.value->is_list);
  for (Symbol* source : evaluator.variables_read) {
    mentions.derive(symbol, *source, source == &symbol ? defined_before : source->defined);
    if (!copies && source->value && !source->value->is_single()) mentions.share(symbol, *source);
  }
  if (python) symbol.rank = mention.rebinds ? display_rank(assignment.value) : std::nullopt;
}

/// Notes an assignment that is no part of the initialisation. `error` says why, if it could not be evaluated.
void Program::note_write(Symbol& symbol, const Assignment& assignment, const Error* error) {
  const Scopes::Block& block = scopes.block();
  const bool replaces = assignment.is_whole() && !symbol.is_fixed;
  const bool is_number = assignment.value.kind == Kind::number;
  // A list of numbers that cannot be evaluated is more likely a fault in the table than a change to it.
  const bool lists_values = assignment.has_numbers || (assignment.value.kind == Kind::list && !symbol.is_table);
  const bool is_fault = replaces ? !symbol.is_table : lists_values && block.loop == 0;
  if (error != nullptr && (is_fault || dynamic_cast<const TooLarge*>(error) != nullptr))
    set_problem(symbol, *error, assignment.has_numbers);
  if (assignment.uncertainty != nullptr && symbol.is_fixed && !symbol.is_table)
    set_problem(symbol, *assignment.uncertainty, true);
  if (symbol.problem && !replaces && is_number && assignment.value.text != "0" && block.loop == 0)
    symbol.is_table = true;

  Mention mention = mentions.here(Mention::Kind::writes, assignment.place());
  mention.rebinds = evaluator.language() == Language::python && replaces && assignment.operation.empty();
  // v(1, 1:n) = 1 is a loop too, and so is a v = 2 * v that scales what a loop has made.
  const bool follows_loop = !symbol.mentions.empty() && symbol.mentions.back().in_loop;
  const bool scales = follows_loop && (assignment.has_slice() || assignment.is_whole()) && assignment.reads_target();
  const bool sweeps = scales || (assignment.has_slice() && is_number);
  mention.in_loop = mention.in_loop || (sweeps && !assignment.has_numbers);
  if (assignment.picks_entries()) {
    mention.in_loop = false;
    if (!symbol.patched) symbol.patched = mention.where;
  }
  symbol.mentions.push_back(mention);
  scopes.end_initialisation(symbol);
}

void Program::claim(Symbol& symbol) {
  if (symbol.is_table) return;
  const Scopes::Block& block = scopes.block();
  symbol.is_table = true;
  symbol.writer = block.function;
  symbol.line_of_code = block.line_of_code;
  symbol.defined.branch = block.branch;
  symbol.loop = block.loop;
}

void Program::define(Symbol& symbol, Value value) {
  symbol.is_table = false;
  if (!value.is_single() && !value.is_zero()) claim(symbol);
  symbol.value = std::move(value);
  symbol.problem.reset();
  symbol.defined = scopes.now();
  symbol.loop = scopes.block().loop;
}

/// Follows t += [...] and MATLAB's t = [t; ...] in place, as a copy of the table for each row would take too long.
bool Program::append(Symbol& symbol, const Assignment& assignment) {
  const Node& value = assignment.value;
  if (!symbol.value || symbol.problem || !scopes.is_current(symbol) || value.kind != Kind::list) return false;
  Value rows;
  if (evaluator.language() == Language::python) {
    if (assignment.operation != "+" || !symbol.value->is_list) return false;
    rows = evaluator.evaluate(value);
  } else {
    const bool stacks = assignment.operation.empty() && value.text == ";" && value.operands.size() > 1;
    if (!stacks || !symbol.is_table || symbol.value->is_list) return false;
    const std::vector<Node>& first = value.operands[0].operands;
    if (first.size() != 1 || first[0].kind != Kind::name || first[0].text != symbol.name) return false;
    Node rest = value;
    rest.operands.erase(rest.operands.begin());
    rows = evaluator.evaluate(rest);
  }
  if (!rows.is_zero()) claim(symbol);
  symbol.defined.branch = scopes.block().branch;
  extend(evaluator.language(), *symbol.value, std::move(rows));
  return true;
}

void Program::replace(Symbol& symbol, const Assignment& assignment) {
  if (append(symbol, assignment)) return;
  const Location where = assignment.target.where;
  Value value = evaluator.evaluate(assignment.value);
  if (!assignment.operation.empty()) {
    Value before = evaluator.evaluate(Node(Kind::name, {assignment.target.name, where.file, where.offset}));
    // NumPy works in place, so the array keeps its type.
    const bool in_place = evaluator.language() == Language::python && !before.is_single() && !before.is_list;
    const std::optional<Scalar> type = before.type;
    value = evaluator.combine(assignment.operation, std::move(before), std::move(value), where);
    if (in_place && type) value = converted(Language::python, std::move(value), *type);
  }
  if (evaluator.language() == Language::fortran && symbol.value && symbol.value->type) {
    value = converted(Language::fortran, std::move(value), *symbol.value->type);
  }
  // Another branch has given it a value, which this replaces only if it is sure to run.
  if (symbol.value && !scopes.is_open(symbol.defined.branch)) {
    symbol.mentions.push_back(
        {.kind = Mention::Kind::writes, .where = where, .moment = symbol.defined, .rebinds = true});
  }
  define(symbol, std::move(value));
}

void Program::patch(Symbol& symbol, const Assignment& assignment) {
  const Location where = assignment.target.where;
  if (symbol.problem) throw Error(*symbol.problem);
  if (!symbol.value) fail(where, "the shape of '{}' is not known", symbol.name);
  Value value = evaluator.evaluate(assignment.value);
  // Zeros in an array that holds nothing else change nothing, wherever they go.
  const bool only_clears = value.is_zero() && !symbol.is_table;
  if (only_clears && (evaluator.language() != Language::matlab || scopes.block().loop != 0)) return;
  if (symbol.loop != scopes.block().loop && scopes.block().loop != 0) fail(where, "a loop repeats this assignment");

  const std::vector<Slice> slices = evaluator.slices(symbol, assignment.target);
  if (evaluator.language() == Language::matlab && value.size() > 0) {
    const std::size_t before = symbol.value->entries.size();
    grow(*symbol.value, slices);
    evaluator.spend(symbol.value->entries.size() == before ? 0 : before, where);
  }
  if (only_clears) return;
  store(symbol, slices, std::move(value), assignment);
  claim(symbol);
}

void Program::store(Symbol& symbol, std::span<const Slice> slices, Value value, const Assignment& assignment) {
  Value& array = *symbol.value;
  const Location where = assignment.target.where;
  if (array.shares_rows || (symbol.is_shared && evaluator.language() == Language::python)) {
    fail(where, "'{}' shares its rows, so this may change several", symbol.name);
  }
  if (!assignment.operation.empty()) {
    value = evaluator.combine(assignment.operation, evaluator.select(array, slices, where), std::move(value), where);
  }
  const std::vector<std::size_t> indices = selection(array, slices);
  evaluator.spend(indices.size(), where);
  const bool spreads =
      value.rectangular().size() == 1 && (!array.is_list || value.is_single() == (indices.size() == 1));
  if (spreads ? array.is_list && indices.size() != 1
              : without_ones(value.shape) != without_ones(selected_shape(slices))) {
    fail(where, "this assigns {} numbers to {} entries of '{}', or has another shape", value.size(), indices.size(),
         symbol.name);
  }
  if (array.entries.empty() && array.where.file != where.file) array.where = where;
  if (evaluator.language() == Language::matlab && !array.type) array.type = value.type;
  if (evaluator.language() == Language::python && !array.type && !array.is_list)
    value = as_numpy_stores(std::move(value), array);
  if (array.type && !array.is_list) value = converted(evaluator.language(), std::move(value), *array.type);

  for (std::size_t i = 0; i < indices.size(); ++i) {
    Number number = value.number(spreads ? 0 : i);
    if (where.file != array.where.file) number.offset = Location::whole_file;
    array.set(indices[i], number);
  }
}

Array Program::finish(Symbol& symbol, const SourceOptions& options) {
  Array array;
  const bool fortran = evaluator.language() == Language::fortran;
  array.name = symbol.scope + std::string(fortran ? spelling_of(symbol.name, symbol.declared) : symbol.name);
  array.declared = symbol.declared;
  array.file = symbol.declared.file;
  array.change = change_to(symbol, evaluator.language(), options);
  array.is_only_extended = symbol.change && symbol.change->in_loop;
  array.problem = symbol.problem;
  if (array.problem && symbol.value && symbol.value->row_ends.empty()) array.shape = symbol.value->shape;
  if (array.problem || !symbol.value) return array;

  Value& value = *symbol.value;
  try {
    if (!value.type && value.has_real()) value.type = Scalar::f64;
    if (const auto type = value.type; type && evaluator.language() != Language::c) {
      value = converted(evaluator.language(), std::move(value), *type);
    }
    evaluator.spend(value.size(), symbol.declared);
  } catch (const Error& error) {
    array.problem = error;
    return array;
  }
  value.entries.resize(value.size());
  const bool vector = evaluator.language() == Language::matlab && without_ones(value.shape).size() < 2;
  array.shape = vector && value.row_ends.empty() ? Shape{value.size()} : value.shape;
  array.lower_bounds.assign(symbol.lower_bounds.begin(), symbol.lower_bounds.end());
  array.is_from_matlab = evaluator.language() == Language::matlab;
  array.file = value.where.file;
  array.type = value.type;
  array.values = std::move(value.entries);
  array.row_ends = std::move(value.row_ends);
  array.parts = std::move(symbol.parts);
  return array;
}

std::vector<Array> Program::arrays(const SourceOptions& options) {
  std::vector<Array> arrays;
  for (Symbol& symbol : scopes.symbols()) {
    const bool empty = !symbol.value || symbol.value->is_single() || symbol.value->size() == 0;
    if (symbol.is_table && (symbol.problem || !empty)) arrays.push_back(finish(symbol, options));
  }
  // A name that the user asks for, and whose value is computed, stands in the list with the place that stops it.
  std::set<std::string_view> asked(options.symbols.begin(), options.symbols.end());
  for (const Symbol& symbol : scopes.symbols()) {
    if (symbol.is_table && symbol.is_fixed) asked.erase(symbol.name);
  }
  for (const Symbol& symbol : scopes.symbols()) {
    if (symbol.is_table || !symbol.problem || asked.erase(symbol.name) == 0) continue;
    arrays.push_back({.name = symbol.name, .declared = symbol.declared, .problem = symbol.problem});
  }
  // Where the user may be after an array that was left out, it stands in the list with the reason.
  const bool is_any_wanted = arrays.empty() && options.symbols.empty();
  for (const std::string& name : left_out_arrays) {
    const auto is_it = [&](std::string_view symbol) {
      return lower_ascii(split_qualifier(symbol).second) == lower_ascii(name);
    };
    const auto reason = evaluator.left_out_names.find(name);
    const bool is_wanted = is_any_wanted ? arrays.empty() : std::ranges::any_of(options.symbols, is_it);
    if (!is_wanted || reason == evaluator.left_out_names.end()) continue;
    Array& array = arrays.emplace_back();
    array.name = is_any_wanted ? name : *std::ranges::find_if(options.symbols, is_it);
    array.problem = reason->second;
    evaluator.left_out_names.erase(reason);
  }
  return arrays;
}

}  // namespace warptab::read::code
