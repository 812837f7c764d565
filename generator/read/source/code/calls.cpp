// The arrays that calls are given outside C, and those that Python's names and containers share.
#include <algorithm>

#include "base/limits.hpp"
#include "read/source/code/program.hpp"

namespace warptab::read::code {
namespace {

using Kind = Node::Kind;

/// The object whose entries a method or function gives back without a copy, or null.
const Node* viewed_object(const Node& node) {
  const Node& callee = node.kind == Kind::call ? node.operands[0] : node;
  if (callee.kind != Kind::member && node.kind != Kind::call) return nullptr;
  if (!among(callee.text,
             "reshape ravel view transpose T flat squeeze asarray asanyarray ascontiguousarray flip "
             "from_numpy memoryview")) {
    return nullptr;
  }
  if (callee.kind == Kind::member && !is_module(callee.operands[0])) return &callee.operands[0];
  return node.operands.size() > 1 ? &node.operands[1] : nullptr;
}

bool changes_its_object(std::string_view method) {
  // PyTorch marks its methods that work in place.
  return among(method,
               "insert pop remove reverse sort clear fill resize put append extend partition itemset "
               "byteswap __setitem__") ||
         (method.ends_with('_') && !method.starts_with('_'));
}

}  // namespace

const Node& root_of(const Node& node) {
  const bool wraps = node.kind == Kind::index || node.kind == Kind::call || node.kind == Kind::member;
  return wraps ? root_of(node.operands[0]) : node;
}

/// The variable whose entries a Python expression may share, or null.
Symbol* Program::viewed_array(const Node& node) {
  if (const Node* object = viewed_object(node)) return viewed_array(*object);
  if (node.kind == Kind::call) return &result_of(node.text);
  const Reference named = evaluator.reference(node);
  Symbol* array = evaluator.find(named);
  if (array == nullptr && node.kind == Kind::name && scopes.in_function()) return &aliases.global(named.name);
  if (array == nullptr || !array->value || !array->held.empty()) return array;
  // A slice of a list is a copy, and one of a NumPy array is not.
  const bool sliced = !named.subscripts.empty() && named.subscripts.back()->kind == Kind::range;
  const Value& value = *array->value;
  const std::size_t rank = value.row_ends.empty() ? value.shape.size() : 2;
  const bool single = named.subscripts.size() >= rank && std::ranges::none_of(named.subscripts, [](const Node* index) {
                        return index->kind == Kind::range;
                      });
  return single || (sliced && value.is_list && rank == 1) ? nullptr : array;
}

Symbol& Program::result_of(std::string_view function) { return aliases.global(fmt::format("{}()", function)); }

void Program::note_return(std::string_view function, const Node& value) {
  if (Symbol* array = viewed_array(value)) aliases.link(result_of(function), *array);
}

void Program::share(Symbol& name, Symbol& array, bool as_element) {
  if (&name == &array) return;
  const bool is_again = as_element && array.value && std::ranges::count(name.held, &array) != 0;
  if (is_again && name.value) name.value->shares_rows = true;
  if (is_again) return;
  if (!as_element) aliases.point(name, array);
  for (Symbol* target : as_element ? aliases.reached(array) : array.held) {
    if (as_element) name.held.push_back(target);
    // What is taken out of a container may be any array in it.
    if (!as_element) aliases.point(name, *target);
  }
  // The name has a copy of the values, which a later write to the array leaves behind.
  if (name.is_table && array.is_table) aliases.point(array, name);
}

void Program::share(Symbol& name, const Node& value, bool as_element) {
  if (value.kind == Kind::list) {
    for (const Node& element : value.operands) share(name, element, true);
  } else if (value.kind == Kind::loop) {
    // Each turn may put the same row in.
    for (int turn = 0; turn < 2; ++turn) share(name, value.operands[1], true);
  } else if (Symbol* array = viewed_array(value)) {
    share(name, *array, as_element);
  }
}

void Program::write_held(const Symbol& container, Location where) {
  for (Symbol* array : container.held) disturb(*array, where);
}

/// Whether an argument gives the callee more than one number to change.
bool Program::gives_array(const Node& argument, const Symbol& array) const {
  const std::vector<const Node*> subscripts = evaluator.reference(argument).subscripts;
  const bool sliced = std::ranges::any_of(subscripts, [](const Node* index) { return index->kind == Kind::range; });
  if (evaluator.language() == Language::python)
    return subscripts.empty() || sliced || (array.value && array.held.empty());
  // Fortran 77 passes an array, or a column of it, by its first entry.
  return !array.lower_bounds.empty() && (subscripts.empty() || sliced || subscripts[0]->text == "1");
}

bool Program::is_foreign(const Node& call) const {
  const Node& callee = call.operands[0];
  if (evaluator.language() == Language::python) {
    return foreign_names.contains(root_of(callee).text) || (callee.kind == Kind::name && foreign_names.contains("*"));
  }
  const Symbol* indexed = scopes.find(callee.text);
  return indexed == nullptr || indexed->lower_bounds.empty();
}

void Program::note_argument(const Node& call, std::size_t position) {
  const bool python = evaluator.language() == Language::python;
  const Node& argument = call.operands[position + 1];
  const bool named = argument.kind == Kind::keyword;
  const Node& given = named ? argument.operands[0] : argument;
  Symbol* array = python ? viewed_array(given) : evaluator.find(evaluator.reference(given));
  if (array == nullptr) return;
  if (python && named && argument.text == "out") disturb(*array, given.where);

  const std::string which = named ? std::string(argument.text) : std::to_string(position);
  const bool handed_over = is_foreign(call) && gives_array(given, *array);
  const auto give = [&](Symbol& symbol) {
    aliases.pass(symbol, call.text, which, given.where, python && symbol.is_table && given.kind == Kind::name);
    if (handed_over) aliases.hand_over(symbol, given.where, call.text, which);
  };
  give(*array);
  if (given.kind == Kind::name) std::ranges::for_each(array->held, [&](Symbol* held) { give(*held); });
}

void Program::note_code_in_string(Tokens& tokens, std::string_view runners) {
  if (!tokens.peek().is_name() || !among(tokens.peek().text, runners) || !tokens.peek(1).is("(")) return;
  std::size_t ahead = 2;
  while (ahead < limits::nesting && among(tokens.peek(ahead).text, "( [ sprintf strcat f r")) ++ahead;
  const Token code = tokens.peek(ahead);
  if (code.kind != Token::Kind::string) return;

  bool starts_statement = true;
  for (std::string_view rest = code.text; !rest.empty();) {
    const std::string_view name(rest.begin(), std::ranges::find_if_not(rest, is_name_letter));
    if (starts_statement && !name.empty()) disturb(Node(Kind::name, {name, code.file, code.offset}));
    const bool escaped_break = rest.starts_with("\\n");
    starts_statement = escaped_break || rest[0] == ';' || rest[0] == '\n' || (starts_statement && name.empty());
    rest.remove_prefix(escaped_break ? 2 : std::max<std::size_t>(name.size(), 1));
  }
}

void Program::note_calls(const Node& node) {
  for (const Node& operand : node.operands) note_calls(operand);
  if (node.kind != Kind::call) return;
  const Node& callee = node.operands[0];
  if (evaluator.language() == Language::python && callee.kind == Kind::member && changes_its_object(callee.text)) {
    // As in list.reverse(t).
    const Node& object = callee.operands[0];
    const bool is_list = object.kind == Kind::name && object.text == "list" && scopes.find("list") == nullptr;
    disturb((is_list || object.text == "ndarray") && node.operands.size() > 1 ? node.operands[1] : object);
  }
  for (std::size_t position = 0; position + 1 < node.operands.size(); ++position) note_argument(node, position);
}

}  // namespace warptab::read::code
