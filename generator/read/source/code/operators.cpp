// Operators on numbers, arrays and lists.
#include <algorithm>
#include <utility>

#include "read/source/code/evaluator.hpp"

namespace warptab::read::code {
namespace {

using Kind = Node::Kind;

bool is_comparison(const Node& node) { return node.kind == Kind::binary && among(node.text, "== != < <= > >="); }

/// A NumPy array with no dtype is one of int64 or float64, and does not take its partner's type as a number does.
void give_default_type(Value& value, const Value& partner) {
  if (value.type || value.is_single() || !partner.type) return;
  value.type = value.holds_reals.value_or(false) || value.has_real() ? Scalar::f64 : Scalar::i64;
}

bool leaves_remainder(const Value& dividend, const Value& divisor) {
  if (!dividend.is_single() || !divisor.is_single() || dividend.single.is_real || divisor.single.is_real) return false;
  return divisor.single.whole != 0 && dividend.single.whole % divisor.single.whole != 0;
}

}  // namespace

Value Evaluator::unary(const Node& node) {
  Value value = evaluate(node.operands[0]);
  if (node.text == "'") return transposed(std::move(value));
  if (value.is_single()) return {apply(language_, node.text, value.single, node.where), node.where};
  spend(value.rectangular().size(), node.where);
  for (std::size_t i = 0, size = value.size(); i < size; ++i) {
    const Location where = value.where_is(i);
    value.set(i, apply(language_, node.text, value.at(i), where).as_number(where));
  }
  return value;
}

Value Evaluator::binary(const Node& node) {
  if (language_ == Language::python && is_comparison(node) && is_comparison(node.operands[0])) {
    fail(node.where, "warptab does not evaluate a chain of comparisons");
  }
  Value left = evaluate(node.operands[0]);
  if (node.text == "&&" || node.text == "||") {
    const bool decided = left.only().is_zero() == (node.text == "&&");
    const bool truth = decided ? node.text == "||" : !evaluate(node.operands[1]).only().is_zero();
    return {Constant::of_integer(truth, Scalar::i32), left.where};
  }
  Value right = evaluate(node.operands[1]);
  if (language_ == Language::c && node.text == "/" && leaves_remainder(left, right)) require_known_types(node);
  return combine(node.text, std::move(left), std::move(right), node.where);
}

void Evaluator::require_known_types(const Node& node) const {
  const Symbol* symbol = node.kind == Node::Kind::name ? scopes_.find(node.text) : nullptr;
  if (symbol != nullptr && symbol->may_be_real) {
    fail(node.where,
         "the type of '{}' is not known, so this division may or may not drop its remainder\n"
         "note: say what the type is, as in defines = [\"real=double\"], or set run = true",
         symbol->name);
  }
  for (const Node& operand : node.operands) require_known_types(operand);
}

Value Evaluator::conditional(const Node& node) {
  const bool first = !evaluate(node.operands[0]).only().is_zero();
  Value chosen = evaluate(node.operands[first ? 1 : 2]);
  std::optional<Scalar> other;
  try {
    other = evaluate(node.operands[first ? 2 : 1]).type;
  } catch (const Error&) {
    // The branch not taken gives only its type, and may well divide by zero.
    return chosen;
  }
  const std::optional<Scalar> type = common_type(language_, chosen.type, other);
  return type ? Value(cast_to(chosen.only(), *type, node.where), chosen.where) : chosen;
}

Value Evaluator::combine(std::string_view operation, Value left, Value right, Location where) {
  if (language_ == Language::matlab) {
    const bool of_matrices = operation == "*" ? left.size() > 1 && right.size() > 1
                                              : (operation == "/" || operation == "^") && right.size() > 1;
    if (of_matrices || (operation == "^" && left.size() > 1)) fail(where, "warptab does not evaluate matrix algebra");
    if (operation[0] == '.') operation.remove_prefix(1);
    if (operation == "^") operation = "**";
  }
  if (left.is_single() && right.is_single()) {
    return {apply(language_, operation, left.single, right.single, where), left.where};
  }
  const auto is_array = [](const Value& value) { return !value.is_single() && !value.is_list; };
  if (!is_array(left) && !is_array(right)) return combine_lists(operation, left, right, where);
  if (language_ == Language::python) {
    give_default_type(left, right);
    give_default_type(right, left);
  }

  // The smaller operand repeats if it is one number or, in NumPy, has the other's last extents.
  const Value& large = left.rectangular().size() >= right.rectangular().size() && !left.is_single() ? left : right;
  const Value& small = &large == &left ? right : left;
  const bool trailing = language_ == Language::python && small.shape.size() <= large.shape.size() &&
                        std::equal(small.shape.rbegin(), small.shape.rend(), large.shape.rbegin());
  if (small.size() != 1 && small.shape != large.shape && !trailing) fail(where, "these arrays differ in shape");
  Value result(large.shape, large.where);
  const std::size_t left_size = left.size();
  const std::size_t right_size = right.size();
  spend(result.size(), where);
  for (std::size_t i = 0, size = result.size(); i < size; ++i) {
    const Constant entry = apply(language_, operation, left.at(i % left_size), right.at(i % right_size), where);
    result.type = entry.type;
    result.entries.push_back(entry.as_number(large.where_is(i)));
  }
  return result;
}

Value Evaluator::combine_lists(std::string_view operation, const Value& left, const Value& right, Location where) {
  std::vector<const Value*> parts{&left, &right};
  const bool repeats = operation == "*" && left.is_list != right.is_list;
  if (!repeats && (operation != "+" || !left.is_list || !right.is_list)) fail(where, "a list has no '{}'", operation);
  const Value& first = left.is_list ? left : right;
  if (repeats) {
    const std::size_t times = extent_of(std::max<Integer>((left.is_list ? right : left).integer(), 0), where);
    spend(entry_count(Shape{times, std::max(first.size(), first.shape[0])}, where), where);
    parts.assign(times, &first);
  }
  Value whole(Shape{0}, first.where);
  whole.is_list = true;
  for (const Value* part : parts) extend(language_, whole, *part);
  whole.shares_rows = whole.shares_rows || (repeats && (first.shape.size() > 1 || !first.row_ends.empty()));
  return whole;
}

}  // namespace warptab::read::code
