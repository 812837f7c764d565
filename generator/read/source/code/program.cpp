#include "read/source/code/program.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

using Kind = Node::Kind;

bool mentions(const Node& node, std::string_view name) {
  if ((node.kind == Kind::name || node.kind == Kind::member) && name.ends_with(node.text) &&
      (name.size() == node.text.size() || name[name.size() - node.text.size() - 1] == '.')) {
    return true;
  }
  return std::ranges::any_of(node.operands, [&](const Node& operand) { return mentions(operand, name); });
}

Shape without_ones(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

void mark_changed(Symbol& symbol, Location where) {
  if (!symbol.changed) symbol.changed = where;
}

}  // namespace

struct Program::Assignment {
  Reference target;
  std::string_view operation;
  const Node& value;
  bool has_numbers;

  bool has_slice() const {
    return std::ranges::any_of(target.subscripts, [](const Node* subscript) { return subscript->kind == Kind::range; });
  }
};

std::optional<std::string_view> assignment_operation(const Token& token) {
  if (token.kind != Token::Kind::symbol || token.text.back() != '=' || among(token.text, "== != ~= <= >= :="))
    return {};
  return token.text.substr(0, token.text.size() - 1);
}

CutShort::CutShort(std::string_view name, Location where)
    : Error(where,
            fmt::format("the file ends inside '{}'\nnote: it has been cut short, or a closing bracket is missing",
                        name)) {}

void count_included(std::uint64_t& bytes_read, const SourceFile& file, Location where) {
  constexpr std::size_t least_cost = 16384;
  bytes_read += std::max(file.text.size(), least_cost);
  if (bytes_read > limits::file_bytes + least_cost) {
    fail(where, "with what it includes, this file passes the file size limit of {}", byte_size(limits::file_bytes));
  }
}

std::string spelling_of(std::string_view name, Location where) {
  std::string written = where.file->text.substr(where.offset, name.size());
  return lower_ascii(written) == name ? written : std::string(name);
}

void Program::spoil(Symbol& symbol, const Error& error, bool has_numbers) {
  if (!symbol.problem) symbol.problem = error;
  symbol.is_table = symbol.is_table || has_numbers || dynamic_cast<const TooLarge*>(&error) != nullptr;
}

/// The symbol that an assignment writes to. In Python and MATLAB the assignment may make it.
Symbol* Program::resolve(const Reference& target, bool replaces) {
  const Language language = evaluator.language();
  if (target.name.empty()) return nullptr;
  Symbol* symbol = evaluator.find(target);
  const bool attribute = target.name.find('.') != std::string::npos;
  const std::size_t level = attribute && language == Language::python ? scopes.space_level() : scopes.unit_level();
  if (language == Language::python && replaces && !attribute) symbol = scopes.find_at(target.name, level);
  if (language == Language::matlab) symbol = scopes.find_at(target.name, level);
  if (symbol != nullptr || language == Language::c || (!replaces && language != Language::matlab)) return symbol;

  symbol = &scopes.declare(target.name, target.where, level);
  if (!replaces) symbol->value = Value(Shape{0, 0}, target.where);
  return symbol;
}

void Program::assign(const Node& target, std::string_view operation, Parser& parser) {
  Tokens& tokens = parser.tokens();
  const int depth = tokens.depth();
  const std::size_t literals = parser.literals();
  const bool bracketed = tokens.peek().is("[");
  Node value;
  try {
    value = parser.expression();
    const Token next = tokens.peek();
    if (next.is("=") && evaluator.language() == Language::python) {
      const Nesting nesting(chained_, tokens.take().where());
      assign(value, "", parser);
      return assign(target, operation, value, false);
    }
    const bool comma_ends = evaluator.language() != Language::python;
    if (!next.ends_line() && !next.is(";") && !next.closes() && !(comma_ends && next.is(","))) {
      tokens.unexpected("the end of the statement");
    }
  } catch (const Error& error) {
    const Reference named = evaluator.reference(target);
    const bool has_numbers = parser.literals() > literals || (bracketed && tokens.depth() > depth + 2);
    const bool lines_end_it = evaluator.language() == Language::fortran;
    while (tokens.depth() > depth && !(lines_end_it ? tokens.peek().ends_line() : tokens.peek().at_end()))
      tokens.take();
    if (has_numbers && tokens.depth() > depth && tokens.peek().at_end()) throw CutShort(named.name, target.where);
    Symbol* symbol = resolve(named, named.subscripts.empty());
    if (evaluator.language() == Language::python) {
      note_calls(value);
      if (symbol != nullptr && named.subscripts.empty() && !mentions(value, named.name)) aliases.rebind(*symbol);
      if (symbol != nullptr && !named.subscripts.empty()) aliases.write(*symbol, named.where);
      if (symbol != nullptr) share(*symbol, value, !named.subscripts.empty());
    }
    if (symbol != nullptr && (has_numbers || scopes.block().loop == 0)) return spoil(*symbol, error, has_numbers);
    return disturb(target);
  }
  assign(target, operation, value, parser.literals() > literals);
}

void Program::assign(const Node& target, std::string_view operation, const Node& value, bool has_numbers) {
  const Assignment assignment{evaluator.reference(target), operation, value, has_numbers};
  const bool whole = assignment.target.subscripts.empty();
  const bool python = evaluator.language() == Language::python;
  if (python || evaluator.language() == Language::fortran) note_calls(value);
  // As in t.shape = (2, 2) and t.flat[0] = 1.
  const Symbol* owner =
      python && assignment.target.name.find('.') != std::string::npos ? scopes.find(root_of(target).text) : nullptr;
  if (owner != nullptr && owner->is_table && owner->value) return disturb(root_of(target));
  Symbol* symbol = resolve(assignment.target, whole);
  if (symbol == nullptr) return disturb(target);
  const Location where = assignment.target.where;
  const bool updates = !operation.empty();
  if (!whole || symbol->is_reference || (updates && symbol->is_table)) aliases.write(*symbol, where);
  if (updates && symbol->whole_argument != nullptr) {
    aliases.write(*symbol->whole_argument, where);
  }
  if (assignment.target.subscripts.size() > (updates ? 0U : 1U)) write_held(*symbol, where);
  if (python && (updates ? value.kind == Kind::list : !whole && !symbol->value)) share(*symbol, value, !whole);
  if (whole && !symbol->is_fixed) return replace(*symbol, assignment);
  if (symbol->value && !symbol->problem) return patch(*symbol, assignment);
  // Its shape is not known, which matters only if it is meant as a table.
  if (symbol->problem &&
      (has_numbers || (value.kind == Kind::number && value.text != "0" && scopes.block().loop == 0))) {
    symbol->is_table = true;
  }
  disturb(*symbol, where);
}

void Program::disturb(Symbol& symbol, Location where) {
  if (symbol.is_constant) return;
  aliases.write(symbol, where);
  if (scopes.block().loop != 0 || !symbol.is_table) return mark_changed(symbol, where);
  spoil(symbol, unfollowed_write(symbol, where), true);
}

void Program::disturb(const Node& target) {
  if (target.kind == Kind::list) {
    for (const Node& element : target.operands) {
      // A Python name that is bound anew no longer stands for its array.
      Symbol* bound = element.kind == Kind::name ? scopes.find(element.text) : nullptr;
      if (bound != nullptr) aliases.rebind(*bound);
      if (bound != nullptr || element.kind != Kind::name) disturb(element);
    }
    return;
  }
  const Node& root = root_of(target);
  Symbol* symbol = evaluator.find(evaluator.reference(target));
  if (symbol == nullptr) symbol = evaluator.find(evaluator.reference(root));
  if (symbol == nullptr && target.kind == Kind::index && evaluator.language() == Language::python) {
    const Node* object = &target;
    while (object->kind == Kind::index) object = object->operands.data();
    symbol = viewed_array(*object);
  }
  if (symbol != nullptr && target.kind == Kind::index) write_held(*symbol, root.where);
  if (symbol != nullptr) return disturb(*symbol, root.where);
  if (evaluator.language() == Language::python && scopes.in_function() && root.kind == Kind::name) {
    aliases.write(aliases.global(std::string(root.text)), root.where);
  }
}

/// Whether the code here may not run although the code that gave the table its values has.
bool Program::is_conditional(const Symbol& symbol) const {
  const Scopes::Block& block = scopes.block();
  return symbol.is_table &&
         (symbol.guard != block.guard || (scopes.may_have_returned() && symbol.writer != block.function));
}

/// Makes the symbol a table that the code here gives values to.
void Program::claim(Symbol& symbol, Location where) {
  const Scopes::Block& block = scopes.block();
  if (is_conditional(symbol)) {
    fail(where,
         "whether this assignment to '{}' takes place is decided at run time\n"
         "note: write the values that the program really uses into the table, and remove the assignment",
         symbol.name);
  }
  symbol.is_table = true;
  symbol.guard = block.guard;
}

void Program::define(Symbol& symbol, Value value) {
  const bool table = !value.is_single() && !value.is_zero();
  const Scopes::Block& block = scopes.block();
  if (symbol.is_table && block.function != 0 && block.function != symbol.writer) {
    fail(value.where, "a function replaces '{}' here, so its values depend on what is called", symbol.name);
  }
  if (table || symbol.is_table) claim(symbol, value.where);
  symbol.is_table = table;
  symbol.value = std::move(value);
  symbol.problem.reset();
  symbol.changed.reset();
  symbol.writer = block.function;
  symbol.branch = block.branch;
  symbol.loop = block.loop;
}

/// Follows t += [...] and MATLAB's t = [t; ...] in place, as a copy of the table for each row would take too long.
bool Program::append(Symbol& symbol, const Assignment& assignment) {
  const bool known = symbol.is_table && symbol.value && !symbol.problem && !symbol.changed && scopes.is_current(symbol);
  if (!known || is_conditional(symbol) || symbol.writer != scopes.block().function) return false;
  const Node& value = assignment.value;
  if (value.kind != Kind::list) return false;
  if (evaluator.language() == Language::python) {
    if (assignment.operation != "+" || !symbol.value->is_list) return false;
    extend(Language::python, *symbol.value, evaluator.evaluate(value));
  } else {
    if (!assignment.operation.empty() || value.text != ";" || value.operands.size() < 2 || symbol.value->is_list)
      return false;
    const std::vector<Node>& first = value.operands[0].operands;
    if (first.size() != 1 || first[0].kind != Kind::name || first[0].text != symbol.name) return false;
    Node rest = value;
    rest.operands.erase(rest.operands.begin());
    extend(Language::matlab, *symbol.value, evaluator.evaluate(rest));
  }
  symbol.branch = scopes.block().branch;
  return true;
}

void Program::replace(Symbol& symbol, const Assignment& assignment) {
  const Location where = assignment.target.where;
  std::optional<Value> value;
  try {
    if (append(symbol, assignment)) return;
    value = evaluator.evaluate(assignment.value);
    if (!assignment.operation.empty()) {
      const Node name(Kind::name, {assignment.target.name, where.file, where.offset});
      Value before = evaluator.evaluate(name);
      // NumPy works in place, so the array keeps its type.
      const bool in_place =
          evaluator.language() == Language::python && !before.is_single() && !before.is_list && before.type;
      const Scalar type = before.type.value_or(Scalar::f64);
      value = evaluator.combine(assignment.operation, std::move(before), std::move(*value), where);
      if (in_place) value = converted(Language::python, std::move(*value), type);
    }
    if (evaluator.language() == Language::fortran && symbol.value && symbol.value->type) {
      value = converted(Language::fortran, std::move(*value), *symbol.value->type);
    }
    define(symbol, std::move(*value));
  } catch (const Error& error) {
    const bool derived = !assignment.operation.empty() || mentions(assignment.value, assignment.target.name);
    if (symbol.is_table && derived && (!assignment.has_numbers || scopes.block().loop != 0))
      return mark_changed(symbol, where);
    spoil(symbol, error, assignment.has_numbers);
  }
  // In Python an array, or a row of one, is shared and not copied.
  if (evaluator.language() == Language::python && assignment.operation.empty()) {
    if (viewed_array(assignment.value) == &symbol) return;
    aliases.rebind(symbol);
    symbol.held.clear();
    symbol.whole_argument = nullptr;
    if (!symbol.value || symbol.problem || !symbol.value->is_single()) share(symbol, assignment.value);
  }
}

void Program::patch(Symbol& symbol, const Assignment& assignment) {
  const Location where = assignment.target.where;
  std::optional<Value> value;
  std::vector<Slice> slices;
  try {
    value = evaluator.evaluate(assignment.value);
    slices = evaluator.slices(symbol, assignment.target);
  } catch (const Error& error) {
    if (value && value->is_zero() && !symbol.is_table) return;
    // v(1, 1:n) = 1 and v = 2 * v are loops too.
    const bool sweeps = assignment.has_slice() || assignment.target.subscripts.empty();
    const bool computed =
        value ? value->is_single() : !assignment.operation.empty() || mentions(assignment.value, symbol.name);
    if (scopes.block().loop != 0 || (sweeps && computed && !assignment.has_numbers)) return mark_changed(symbol, where);
    return spoil(symbol, error, assignment.has_numbers);
  }
  try {
    if (evaluator.language() == Language::matlab && value->size() > 0) {
      const std::size_t before = symbol.value->entries.size();
      grow(*symbol.value, slices);
      evaluator.spend(symbol.value->entries.size() == before ? 0 : before, where);
    }
    if (value->is_zero() && !symbol.is_table) return;
    if (is_conditional(symbol) && value->is_single() && assignment.has_slice()) return mark_changed(symbol, where);
    jumps.assignment(symbol, where);
    claim(symbol, where);
    store(symbol, slices, std::move(*value), assignment);
  } catch (const Error& error) {
    spoil(symbol, error, true);
  }
}

void Program::store(Symbol& symbol, std::span<const Slice> slices, Value value, const Assignment& assignment) {
  Value& array = *symbol.value;
  const Location where = assignment.target.where;
  if (array.shares_rows) fail(where, "the rows of '{}' are one list, so this changes them all", symbol.name);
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

  const int function = scopes.block().function;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    Number number = value.number(spreads ? 0 : i);
    const Number old = array.number(indices[i]);
    if (symbol.writer != 0 && symbol.writer != function && old.real() != 0 && old.real() != number.real()) {
      fail(where, "two functions set this entry of '{}', so its value depends on what is called", symbol.name);
    }
    if (where.file != array.where.file) number.offset = Location::whole_file;
    array.set(indices[i], number);
  }
  if (symbol.writer == 0) symbol.writer = function;
}

Array Program::finish(Symbol& symbol) {
  Array array;
  array.name = symbol.scope +
               (evaluator.language() == Language::fortran ? spelling_of(symbol.name, symbol.declared) : symbol.name);
  array.declared = symbol.declared;
  array.file = symbol.declared.file;
  array.changed = symbol.changed;
  array.handed_over = symbol.handed_over;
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

std::vector<Array> Program::arrays() {
  aliases.settle();
  std::vector<Array> arrays;
  for (Symbol& symbol : scopes.symbols()) {
    const bool empty = !symbol.value || symbol.value->is_single() || symbol.value->size() == 0;
    if (symbol.is_table && (symbol.problem || !empty)) arrays.push_back(finish(symbol));
  }
  return arrays;
}

}  // namespace warptab::read::code
