#include "read/source/code/evaluator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

using Kind = Node::Kind;
using Bindings = std::vector<std::pair<std::string_view, Value>>;

/// Gives a name a value while it lives.
class Binding {
 public:
  Binding(Bindings& bound, std::string_view name, Value value) : bound_(bound) {
    bound.emplace_back(name, std::move(value));
  }
  Binding(const Binding&) = delete;
  Binding& operator=(const Binding&) = delete;
  ~Binding() { bound_.pop_back(); }

 private:
  Bindings& bound_;
};

std::size_t count_steps(Integer first, Integer last, Integer step, Location where) {
  if (step == 0) fail(where, "this range has a step of 0");
  if (step > 0 ? last < first : last > first) return 0;
  return extent_of((last - first) / step + 1, where);
}

Value as_matrix(Value value) {
  if (value.shape.size() >= 2) return value;
  const Shape shape{1, value.size()};
  const Location where = value.where;
  return reshaped(std::move(value), shape, false, where);
}

std::string places_of(const std::vector<Symbol*>& symbols) {
  constexpr std::size_t most = 4;
  std::string notes;
  for (const Symbol* symbol : std::span(symbols).first(std::min(symbols.size(), most))) {
    notes += fmt::format("\nnote: {}{} is at {}", symbol->scope, symbol->name, symbol->declared.text());
  }
  return notes;
}

}  // namespace

const Node& root_of(const Node& node) {
  const bool wraps = node.kind == Kind::index || node.kind == Kind::call || node.kind == Kind::member;
  return wraps ? root_of(node.operands[0]) : node;
}

bool Evaluator::is_from_library(std::string_view name) {
  const Symbol* symbol = scopes_.find(name);
  if (own_functions.contains(name) || (symbol != nullptr && !symbol->is_member)) return false;
  if (!library_names.contains(name)) library_names.emplace(name);
  return true;
}

void Evaluator::spend(std::size_t entries, Location where) {
  spent_ += entries;
  if (spent_ > 2 * limits::entries) {
    fail(where, "the arrays of this file together pass the limit of {} entries (2^26)", limits::entries);
  }
}

Value Evaluator::evaluate(const Node& node) {
  switch (node.kind) {
    case Kind::number:
      return {literal(node.text, node.where), node.where};
    case Kind::literals:
      return run(node);
    case Kind::string:
      if (language_ == Language::c) return {character_value(node.text, node.where), node.where};
      fail(node.where, "expected a number, not text");
    case Kind::name:
    case Kind::member:
    case Kind::index:
    case Kind::call:
      return variable(node);
    case Kind::unary:
      return unary(node);
    case Kind::binary:
      return binary(node);
    case Kind::conditional:
      return conditional(node);
    case Kind::range:
      return range(node);
    case Kind::list:
      return node.text == ";" ? matrix(node) : list(node);
    default:
      fail(node.where, "expected a number");
  }
}

Constant Evaluator::literal(std::string_view spelling, Location where) {
  const std::size_t mark = language_ == Language::fortran ? spelling.find('_') : std::string_view::npos;
  if (mark == std::string_view::npos) return literal_value(language_, spelling, where);
  const std::string_view kind = spelling.substr(mark + 1);
  const Token token{kind, where.file, where.offset};
  const std::string_view digits = spelling.substr(0, mark);
  // An integer's kind does not change its value, so it need not be known.
  if (std::ranges::all_of(digits, is_digit)) return literal_value(language_, digits, where, 8);
  const Integer bytes = integer(Node(!kind.empty() && is_digit(kind[0]) ? Kind::number : Kind::name, token));
  return literal_value(language_, digits, where, width_of(fortran_type(true, bytes, where)) / 8);
}

Value Evaluator::run(const Node& node) {
  Value value(Shape{node.run.size()}, node.where);
  value.entries.reserve(node.run.size());
  for (const Node::Literal& entry : node.run) {
    const Location where{node.where.file, entry.offset};
    Constant number = literal({entry.digits, entry.size}, where);
    // The numbers in a MATLAB matrix are doubles, even inside uint64(...).
    if (language_ == Language::matlab && !number.type && number.whole > Integer{1} << 53 && is_digit(entry.digits[1])) {
      number.whole = static_cast<Integer>(number.as_real());
    }
    if (entry.negative) number = apply(language_, "-", number, where);
    if (number.type != value.type) value.type = common_type(language_, value.type, number.type);
    value.entries.push_back(number.as_number(where));
  }
  return value;
}

Reference Evaluator::reference(const Node& node) const {
  if (node.kind == Kind::name) return {std::string(node.text), node.where, {}};
  const bool subscripted = node.kind == Kind::index ||
                           (node.kind == Kind::call && language_ != Language::c && language_ != Language::python);
  if (!subscripted && node.kind != Kind::member) return {};
  Reference found = reference(node.operands[0]);
  // t[1:3][0] is a row of a slice, which no list of subscripts of t spells.
  const bool after_slice = !found.subscripts.empty() && found.subscripts.back()->kind == Kind::range;
  if (found.name.empty() || after_slice || (!subscripted && !found.subscripts.empty())) return {};
  if (!subscripted) found.name.append(".").append(node.text);
  found.subscripts.reserve(2);
  for (std::size_t i = 1; i < node.operands.size(); ++i) found.subscripts.push_back(&node.operands[i]);
  return found;
}

Symbol* Evaluator::find(const Reference& reference) const {
  if (Symbol* symbol = scopes_.find(reference.name)) return symbol;
  // A class's attribute is reached through the class or through any of its objects.
  const std::size_t dot = reference.name.rfind('.');
  if (dot == std::string::npos || language_ != Language::python) return nullptr;
  const std::string owner = reference.name.substr(0, dot);
  const std::string attribute = reference.name.substr(dot + 1);
  if (!among(owner, "self cls")) return scopes_.find(owner + "::" + attribute);
  return scopes_.space_level() == 0 ? nullptr : scopes_.find_at(attribute, scopes_.space_level());
}

Value Evaluator::variable(const Node& node) {
  for (auto binding = bound_.rbegin(); node.kind == Kind::name && binding != bound_.rend(); ++binding) {
    if (binding->first != node.text) continue;
    return binding->second.is_single() ? Value(binding->second.single, node.where) : binding->second;
  }
  const Reference named = reference(node);
  Symbol* symbol = find(named);
  if (symbol == nullptr) {
    if (node.kind == Kind::call || (node.kind == Kind::member && node.text == "T")) return call_function(*this, node);
    const std::optional<Constant> constant = library_constant(language_, named.name);
    if (constant && named.subscripts.empty() && is_from_library(root_of(node).text)) return {*constant, node.where};
    if (const auto kind = given_kinds.find(named.name); kind != given_kinds.end())
      return {Constant::of_integer(kind->second), node.where};
    if (named.name.empty()) fail(node.where, "warptab cannot evaluate this{}", run_note(language_));
    if (const auto left_out = left_out_names.find(named.name); left_out != left_out_names.end()) {
      throw Error(left_out->second);
    }
    if (scopes_.is_declared(split_qualifier(named.name).second)) {
      fail(named.where, "warptab cannot tell which declaration of '{}' this means{}{}{}", named.name,
           places_of(scopes_.candidates(named.name)), unknown_name_note, run_note(language_));
    }
    fail(named.where, "'{}' is not defined, so its value is not known{}", named.name, unknown_name_note);
  }
  if (symbol->problem) throw Error(*symbol->problem);
  if (!symbol->value || !scopes_.is_current(*symbol) || (language_ == Language::c && !symbol->is_constant)) {
    fail(named.where, "'{}' is not a constant here{}", named.name, run_note(language_));
  }
  symbol->last_reader = std::max(symbol->last_reader, scopes_.block().function);
  if (!symbol->is_constant && (variables_read.empty() || variables_read.back() != symbol)) {
    variables_read.push_back(symbol);
  }
  if (!named.subscripts.empty()) return select(*symbol->value, slices(*symbol, named), named.where);
  spend(symbol->value->entries.size(), node.where);
  Value value = *symbol->value;
  if (value.is_single()) value.where = node.where;
  return value;
}

Value Evaluator::select(const Value& array, std::span<const Slice> slices, Location where) {
  const std::vector<std::size_t> indices = selection(array, slices);
  spend(indices.size(), where);
  Shape shape = selected_shape(slices);
  if (shape.empty()) return {array.at(indices[0]), where};
  if (language_ == Language::matlab) {
    shape.clear();
    for (const Slice& slice : slices) shape.push_back(slice.count);
  }
  Value part(std::move(shape), array.where);
  part.type = array.type;
  part.is_list = array.is_list;
  for (const std::size_t index : indices) part.entries.push_back(array.number(index));
  return part;
}

Slice Evaluator::python_slice(const Node& subscript, std::size_t extent) {
  const auto position = [&](const Node& node) {
    const Integer index = integer(node);
    return index < 0 ? index + extent : index;
  };
  if (subscript.kind != Kind::range) return {position(subscript), 1, 1, true, subscript.where};
  const Integer step = subscript.operands[2].kind == Kind::empty ? 1 : integer(subscript.operands[2]);
  const Integer low = step > 0 ? 0 : -1;
  const Integer high = low + extent;
  const auto bound = [&](const Node& node, Integer omitted) {
    return node.kind == Kind::empty ? omitted : std::clamp(position(node), low, high);
  };
  const Integer first = bound(subscript.operands[0], step > 0 ? low : high);
  const Integer last = bound(subscript.operands[1], step > 0 ? high : low) + (step > 0 ? -1 : 1);
  return {first, step, count_steps(first, last, step, subscript.where), false, subscript.where};
}

Slice Evaluator::slice(const Node& subscript, std::size_t extent, Integer lower_bound) {
  if (language_ == Language::python) return python_slice(subscript, extent);
  std::optional<Binding> end;
  if (language_ == Language::matlab) end.emplace(bound_, "end", Value(Constant::of_integer(extent), subscript.where));
  if (subscript.kind != Kind::range) return {integer(subscript) - lower_bound, 1, 1, true, subscript.where};
  const auto part = [&](std::size_t index, Integer omitted) {
    return subscript.operands[index].kind == Kind::empty ? omitted : integer(subscript.operands[index]);
  };
  const Integer first = part(0, lower_bound);
  const Integer step = part(2, 1);
  const std::size_t count = count_steps(first, part(1, lower_bound + extent - 1), step, subscript.where);
  return {first - lower_bound, step, count, false, subscript.where};
}

std::vector<Slice> Evaluator::slices(const Symbol& symbol, const Reference& reference) {
  const Value& array = *symbol.value;
  const auto& subscripts = reference.subscripts;
  if (array.is_single()) fail(reference.where, "'{}' is not an array", reference.name);
  if (language_ == Language::matlab && subscripts.size() == 1 && array.shape.size() == 2) {
    // One subscript runs along a row or a column.
    const Slice one{0, 1, 1, true, reference.where};
    if (array.shape[0] <= 1) return {one, slice(*subscripts[0], array.size(), 1)};
    if (array.shape[1] == 1) return {slice(*subscripts[0], array.size(), 1), one};
  }

  const bool ragged = !array.row_ends.empty();
  const std::size_t rank = ragged ? 2 : array.shape.size();
  const bool may_omit = subscripts.empty() || language_ == Language::python;
  std::vector<Slice> result;
  result.reserve(rank);
  for (std::size_t axis = 0; axis < (may_omit ? std::max(rank, subscripts.size()) : subscripts.size()); ++axis) {
    std::size_t extent = axis < array.shape.size() ? array.shape[axis] : 1;
    if (ragged && axis == 1 && result[0].first >= 0 && result[0].first < array.shape[0]) {
      const auto row = static_cast<std::size_t>(result[0].first);
      extent = array.row_ends[row] - (row == 0 ? 0 : array.row_ends[row - 1]);
    }
    const Integer lower_bound =
        axis < symbol.lower_bounds.size() ? symbol.lower_bounds[axis] : static_cast<int>(language_ != Language::c);
    result.push_back(axis < subscripts.size() ? slice(*subscripts[axis], extent, lower_bound)
                                              : Slice{0, 1, extent, false, reference.where});
  }
  return result;
}

Value Evaluator::sequence(Integer first, Integer last, Integer step, Location where) {
  Value value(Shape{count_steps(first, last, step, where)}, where);
  spend(value.shape[0], where);
  if (language_ == Language::fortran) value.type = Scalar::i32;
  for (std::size_t i = 0; i < value.shape[0]; ++i) {
    value.entries.push_back(Constant::of_integer(first + step * i).as_number(where));
  }
  return language_ == Language::matlab ? as_matrix(std::move(value)) : value;
}

Value Evaluator::range(const Node& node) {
  const Constant first = evaluate(node.operands[0]).only();
  const Constant last = evaluate(node.operands[1]).only();
  const Node& by = node.operands[2];
  const Constant step = by.kind == Kind::empty ? Constant::of_integer(1) : evaluate(by).only();
  const auto is_whole = [](const Constant& number) { return number.real == std::trunc(number.real); };
  const bool counts = is_whole(first) && is_whole(last) && is_whole(step);
  if (language_ != Language::matlab || counts || first.type || last.type || step.type) {
    return sequence(first.as_integer(node.where), last.as_integer(node.where), step.as_integer(node.where), node.where);
  }
  const Numbers numbers = colon_range(first.as_real(), step.as_real(), last.as_real(), node.where);
  spend(numbers.size(), node.where);
  Value row(Shape{1, numbers.size()}, node.where);
  row.entries = numbers.to_vector();
  return row;
}

void Evaluator::repeat(const Node& loop, const std::function<void()>& body) {
  const Value turns = evaluate(loop.operands[0]);
  bool is_first = true;
  const auto turn = [&](Value counter) {
    const Binding binding(bound_, loop.text, std::move(counter));
    const std::size_t before = spent_;
    body();
    // The first turn shows at once whether all of them would be too many.
    if (std::exchange(is_first, false) && (spent_ - before) * turns.shape[0] > 2 * limits::entries) {
      throw TooLarge(loop.where, fmt::format("this loop passes the limit of {} entries (2^26)", limits::entries));
    }
  };
  if (turns.shape.size() == 1 && turns.row_ends.empty()) {
    for (std::size_t i = 0; i < turns.shape[0]; ++i) turn({turns.at(i), loop.where});
  } else {
    for (Value& row : rows_of(turns)) turn(std::move(row));
  }
}

void Evaluator::add_element(Value& list, const Node& element) {
  if (element.kind == Kind::loop) {
    repeat(element, [&] {
      for (std::size_t i = 1; i < element.operands.size(); ++i) add_element(list, element.operands[i]);
    });
    return;
  }
  Value item = evaluate(element);
  if (language_ != Language::python && item.shape.size() > 1) {
    const Shape flat{item.size()};
    item = reshaped(std::move(item), flat, true, element.where);
  }
  extend(language_, list, list.is_list && element.kind != Kind::literals ? list_of(std::move(item)) : std::move(item));
}

Value Evaluator::list(const Node& node) {
  Value whole(Shape{0}, node.where);
  whole.is_list = language_ != Language::fortran;
  for (const Node& element : node.operands) {
    if (language_ != Language::matlab) {
      add_element(whole, element);
      continue;
    }
    for (const Node& cell : element.operands) add_element(whole, cell);
  }
  return whole;
}

Value Evaluator::matrix(const Node& node) {
  Value whole(Shape{0, 0}, node.where);
  for (const Node& row : node.operands) {
    Value columns(Shape{0, 0}, row.where);
    for (const Node& element : row.operands) extend(language_, columns, transposed(as_matrix(evaluate(element))));
    extend(language_, whole, transposed(std::move(columns)));
  }
  return whole;
}

}  // namespace warptab::read::code
