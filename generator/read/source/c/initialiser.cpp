#include "read/source/c/initialiser.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

using Kind = CType::Kind;

/// The one scalar type of all the leaves, if they have one.
std::optional<Scalar> leaf_type(const CType& type, int depth = 0) {
  constexpr int deepest = 8;
  if (type.kind == Kind::scalar) return type.scalar;
  if (depth > deepest || (type.element == nullptr && type.members.empty())) return std::nullopt;
  if (type.element != nullptr) return leaf_type(*type.element, depth + 1);
  const std::optional<Scalar> first = leaf_type(*type.members[0].type, depth + 1);
  const auto same = [&](const CType::Member& member) {
    return member.type == type.members[0].type || leaf_type(*member.type, depth + 1) == first;
  };
  return std::ranges::all_of(type.members, same) ? first : std::nullopt;
}

/// Whether the object that starts at leaf `first` has a member with a default, which its list has left out.
bool takes_default(const CType& type, const Value& leaves, std::size_t first) {
  if (!type.has_defaults) return false;
  for (std::size_t i = 0; type.kind == Kind::array && i < type.count; ++i) {
    if (takes_default(*type.element, leaves, first + i * type.element->leaves)) return true;
  }
  return std::ranges::any_of(type.members, [&](const CType::Member& member) {
    const std::size_t at = first + member.first;
    const bool is_left_out = at >= leaves.entries.size() || leaves.entries[at].kind == Number::Kind::unset;
    return (member.has_default && is_left_out) || takes_default(*member.type, leaves, at);
  });
}

void refuse_defaults(const CType& type, const Value& leaves, Location where) {
  if (!takes_default(type, leaves, 0)) return;
  fail(where, "this list leaves members to their defaults, which warptab does not evaluate{}", run_note(Language::c));
}

/// Makes a ragged array whose rows have one length rectangular.
void even_out(Value& value) {
  for (std::size_t row = 0; row < value.row_ends.size(); ++row) {
    if (value.row_ends[row] != (row + 1) * value.row_ends[0]) return;
  }
  if (!value.row_ends.empty()) value.shape.push_back(value.row_ends[0]);
  value.row_ends.clear();
}

}  // namespace

Value zeros_of(const CType& type, Location where) {
  Shape shape;
  const CType* inner = &type.unwrapped();
  for (; inner->kind == Kind::array; inner = &inner->element->unwrapped()) shape.push_back(inner->count.value_or(0));
  if (inner->kind == Kind::record) shape.push_back(inner->leaves);
  Value value(std::move(shape), where);
  value.type = leaf_type(type);
  return value;
}

bool Initialiser::Cursor::is_full() const {
  return type->kind == Kind::record ? index >= type->members.size() : type->count && index >= *type->count;
}

const CType& Initialiser::Cursor::element() const {
  return type->kind == Kind::record ? *type->members[index].type : *type->element;
}

std::size_t Initialiser::Cursor::position() const {
  return first + (type->kind == Kind::record ? type->members[index].first : index * type->element->leaves);
}

const CType& Initialiser::read(const CType& declared) {
  const Location where = tokens_.peek().where();
  const CType* type = &declared;
  if (types_.starts_type()) {
    const CType& written = types_.type_id();
    if (!declared.is_aggregate() || !declared.unwrapped().count) type = &written;
  }
  leaves_.where = where;
  const int depth = tokens_.depth();
  if (tokens_.peek().is("(") && tokens_.peek(1).is("{")) tokens_.take();
  if (type->kind == Kind::vector && !tokens_.peek().is("{")) tokens_.unexpected("'{'");
  if (type->kind == Kind::vector) type = type->element;
  if (!type->unwrapped().count && type->is_wrapper()) type = &type->unwrapped();
  // A list that fails before its first number may still be meant as a table.
  for (std::size_t ahead = 0; ahead < 8; ++ahead) {
    const Token token = tokens_.peek(ahead);
    if (token.is(";")) break;
    const bool number = token.kind == Token::Kind::number && !token.is("0");
    has_numbers_ =
        has_numbers_ || number || token.painted || token.uncertainty != nullptr || (ahead == 7 && token.opens());
  }
  if (type->problem) throw Error(*type->problem);
  if (!type->is_aggregate()) fail(where, "the type '{}' is not known{}", type->name, remedy_for(*type));

  const std::size_t count = braces(*type, leaves_, 0);
  if (tokens_.depth() > depth) tokens_.expect(")");
  if (type->kind == Kind::array && !type->count) type = &types_.array_of(*type->element, count, where);
  if (type->problem) throw Error(*type->problem);
  refuse_defaults(*type, leaves_, where);
  return *type;
}

/// Returns how many elements the list reached. GLSL writes its lists in parentheses.
std::size_t Initialiser::braces(const CType& type, Value& leaves, std::size_t first) {
  const std::string_view closer = tokens_.peek().is("(") ? ")" : "}";
  const Token opener = tokens_.expect(closer == ")" ? "(" : "{");
  const Nesting nesting(depth_, opener.where());
  // A later list for the same elements replaces all of them.
  const std::size_t end = std::min(first + type.leaves, leaves.entries.size());
  for (std::size_t i = first; i < end; ++i) leaves.entries[i] = {};

  std::vector<Cursor> path{{&type, first, 0}};
  std::size_t count = 0;
  for (;;) {
    plain_numbers(path.back(), leaves);
    count = std::max(count, path[0].index);
    const Token next = tokens_.peek();
    if (next.is(closer)) break;
    if (next.is("[") || next.is(".")) designate(path);
    for (; path.size() > 1 && path.back().is_full(); ++path.back().index) path.pop_back();
    if (path.back().is_full()) {
      fail(next.where(),
           "too many initialisers: the list has room for {}\nnote: correct the list, or its declared size",
           path[0].index);
    }
    count = std::max(count, path[0].index + 1);
    extent_of(path.back().position() + 1, next.where());
    element(path, leaves);
    ++path.back().index;
    if (!tokens_.accept(",") && !tokens_.peek().is(closer)) tokens_.unexpected(fmt::format("',' or '{}'", closer));
  }
  tokens_.take();
  // uvec4(1) repeats its argument, where a list would fill with zeros.
  if (closer == ")" && type.kind == Kind::record && count < type.members.size() && !type.is_wrapper()) {
    fail(opener.where(), "warptab does not evaluate a constructor with fewer arguments than members");
  }
  return count;
}

void Initialiser::plain_numbers(Cursor& cursor, Value& leaves) {
  for (; !cursor.is_full() && cursor.element().kind == Kind::scalar && cursor.position() < limits::entries;
       ++cursor.index) {
    const std::optional<Token> number = tokens_.take_listed_number();
    if (!number) return;
    const Location where = number->where();
    const bool negative = number->text[0] == '-';
    const Constant value = literal_value(Language::c, number->text.substr(negative ? 1 : 0), where);
    store(cursor.element(), negative ? apply(Language::c, "-", value, where) : value, where, leaves, cursor.position());
  }
}

void Initialiser::designate(std::vector<Cursor>& path) {
  path.resize(1);
  for (;;) {
    Cursor& cursor = path.back();
    const Token mark = tokens_.take();
    if (cursor.type->kind != (mark.is("[") ? Kind::array : Kind::record))
      fail(mark.where(), "this designator does not fit the type");
    if (mark.is("[")) {
      cursor.index = extent_of(program_.evaluator.integer(types_.parser().expression()), mark.where());
      tokens_.expect("]");
    } else {
      const auto& members = cursor.type->members;
      cursor.index = std::ranges::find(members, tokens_.expect_name().text, &CType::Member::name) - members.begin();
    }
    if (cursor.is_full()) fail(mark.where(), "this designator is outside the array or struct");
    if (!tokens_.peek().is("[") && !tokens_.peek().is(".")) break;
    path.push_back({&cursor.element(), cursor.position(), 0});
  }
  tokens_.accept("=");
}

/// Takes the type in front of a list, as in Row{1, 2} or uvec2(1, 2), if there is one.
const CType* Initialiser::written_type() {
  return tokens_.peek().is_name() && types_.starts_aggregate_type() ? &types_.type_id() : nullptr;
}

std::string Initialiser::remedy_for(const CType& unknown) const {
  return fmt::format("{}\nnote: read a file that declares it, or say what it is, as in defines = [\"{}=float\"]",
                     tokens_.missing_header_note(), unknown.name);
}

bool Initialiser::copy_named_array(const CType& type, Value& leaves, std::size_t first) {
  std::size_t ahead = 0;
  const Symbol* named = tokens_.peek().is_name() ? program_.scopes.find(types_.peek_name(ahead)) : nullptr;
  if (named == nullptr || named->type == nullptr || !named->type->is_aggregate() ||
      named->type->leaves != type.leaves || !among(tokens_.peek(ahead).text, ", }")) {
    return false;
  }
  const Value row = program_.evaluator.evaluate(types_.parser().postfix()).rectangular();
  for (std::size_t i = 0; i < row.entries.size(); ++i) leaves.set(first + i, row.entries[i]);
  has_numbers_ = true;
  return true;
}

void Initialiser::element(std::vector<Cursor>& path, Value& leaves) {
  const CType* written = path.back().element().is_aggregate() ? written_type() : nullptr;
  // With no braces of its own, an aggregate takes as many items as it holds.
  while (path.back().element().is_aggregate()) {
    const CType& type = path.back().element();
    if (written != nullptr ? written->height >= type.height : tokens_.peek().is("{")) {
      braces(type, leaves, path.back().position());
      return;
    }
    const bool text = tokens_.peek().text.starts_with('"') && type.element != nullptr && type.element->bytes == 1;
    if (text && std::ranges::none_of(path, [](const Cursor& at) { return at.type->kind == Kind::record; })) {
      fail(tokens_.peek().where(), "warptab does not read a string as a row of numbers\nnote: write its bytes out");
    }
    while (text && tokens_.peek().kind == Token::Kind::string) tokens_.take();
    if (text || copy_named_array(type, leaves, path.back().position())) return;
    path.push_back({&type, path.back().position(), 0});
  }
  object(path.back().element(), leaves, path.back().position());
}

void Initialiser::object(const CType& type, Value& leaves, std::size_t position) {
  if (type.kind == Kind::vector || type.kind == Kind::pointer) {
    if (type.kind == Kind::vector) written_type();
    if (type.kind == Kind::vector && !tokens_.peek().is("{")) tokens_.unexpected("'{'");
    Part part = type.kind == Kind::vector ? vector(*type.element) : pointee();
    leaves.set(position, {parts_.size(), 0, Number::Kind::text});
    parts_.push_back(std::move(part));
  } else if (tokens_.peek().is("{")) {
    const Location where = tokens_.take().where();
    const Nesting nesting(depth_, where);
    if (type.kind == Kind::unknown) fail(where, "the type '{}' is not known{}", type.name, remedy_for(type));
    if (!tokens_.peek().is("}")) object(type, leaves, position);
    tokens_.accept(",");
    tokens_.expect("}");
  } else {
    scalar(type, leaves, position);
  }
}

void Initialiser::scalar(const CType& type, Value& leaves, std::size_t position) {
  const Token first = tokens_.peek();
  const Token next = tokens_.peek(1);
  const Location where = first.where();
  Constant value;
  if (first.kind == Token::Kind::number && (next.is(",") || next.closes())) {
    value = literal_value(Language::c, tokens_.take().text, where);
  } else if (type.kind == Kind::unknown && first.text.starts_with('"')) {
    // A std::string among a struct's members.
    tokens_.take();
    return;
  } else {
    value = program_.evaluator.evaluate(types_.parser().expression()).only();
  }
  store(type, value, where, leaves, position);
}

void Initialiser::store(const CType& type, Constant value, Location where, Value& leaves, std::size_t position) {
  has_numbers_ = has_numbers_ || !value.is_zero();
  if (type.kind == Kind::scalar) value = type.stored(value, where);
  if (type.kind == Kind::deduced) deduced_ = value.type;
  // Any type that holds such an integer keeps it; what a type does to other numbers depends on which it is.
  if (type.kind == Kind::unknown &&
      (value.is_real || value.whole < 0 || type.name.find("half") != std::string_view::npos)) {
    fail(where, "the type '{}' is not known, so neither is this value in it{}", type.name, remedy_for(type));
  }
  if (file_ == nullptr) file_ = where.file;
  leaves.set(position, value.as_number(where.file == file_ ? where : where.file->whole()));
}

Initialiser::Part Initialiser::vector(const CType& array) {
  Part part;
  const std::size_t count = braces(array, part.leaves, 0);
  if (array.has_defaults)
    refuse_defaults(types_.array_of(*array.element, count, leaves_.where), part.leaves, leaves_.where);
  const std::size_t size = count * array.element->leaves;
  program_.evaluator.spend(size, leaves_.where);
  part.leaves.entries.resize(size);
  return part;
}

Initialiser::Part Initialiser::pointee() {
  if (tokens_.peek().is("(") && types_.starts_type(1)) {
    tokens_.take();
    const CType& type = types_.type_id();
    tokens_.expect(")");
    if (type.kind == Kind::array && !type.count && !type.problem) return vector(type);
  }
  if (tokens_.accept("0")) return {};
  if (tokens_.peek().kind == Token::Kind::string) {
    while (tokens_.peek().kind == Token::Kind::string) tokens_.take();
    return {};
  }
  const bool address = tokens_.accept("&");
  const Location where = tokens_.peek().where();
  const std::string_view name = types_.take_name();
  while (address && tokens_.accept("[")) {
    tokens_.expect("0");
    tokens_.expect("]");
  }
  Symbol* array = program_.scopes.find(name);
  if (array == nullptr || array->type == nullptr ||
      (array->type->kind != Kind::array && array->type->kind != Kind::vector)) {
    fail(where, "'{}' is not a known array{}", name, tokens_.missing_header_note());
  }
  has_numbers_ = has_numbers_ || array->is_table;
  return {array, {}};
}

std::vector<Symbol*> Initialiser::pointees() const {
  std::vector<Symbol*> arrays;
  for (const Part& part : parts_) {
    if (part.array != nullptr) arrays.push_back(part.array);
  }
  return arrays;
}

void Initialiser::flatten(std::span<const Number> leaves, std::vector<Number>& row, Symbol& owner) {
  for (const Number& leaf : leaves) {
    if (leaf.kind != Number::Kind::text) {
      row.push_back(leaf);
      continue;
    }
    const Part& part = parts_[leaf.bits];
    flatten(part.leaves.entries, row, owner);
    if (part.array == nullptr) continue;
    if (part.array->problem) throw Error(*part.array->problem);
    if (!part.array->value) fail(part.array->declared, "'{}' gets its values elsewhere", part.array->name);
    const Value& value = *part.array->value;
    program_.evaluator.spend(value.size(), owner.declared);
    if (file_ == nullptr) file_ = value.where.file;
    for (std::size_t i = 0, size = value.size(); i < size; ++i) {
      row.push_back(value.number(i));
      if (value.where.file != file_) row.back().offset = Location::whole_file;
    }
    owner.parts.push_back(part.array->scope + part.array->name);
  }
}

Value Initialiser::take(const CType& type, std::size_t first, Symbol& owner) {
  Value value = zeros_of(type, leaves_.where);
  if (deduced_) value.type = deduced_;
  std::vector<Number>& all = leaves_.entries;
  const auto leaves = [&](std::size_t begin, std::size_t count) {
    begin = std::min(begin, all.size());
    return std::span(all).subspan(begin, std::min(count, all.size() - begin));
  };
  if (!type.holds_parts) {
    const std::span<const Number> own = leaves(first, type.leaves);
    program_.evaluator.spend(own.size(), owner.declared);
    value.entries = own.size() == all.size() ? std::move(all) : std::vector(own.begin(), own.end());
  } else {
    const CType& row = *type.unwrapped().element;
    value.shape.resize(1);
    // Rows after the last one written hold only null pointers.
    for (std::size_t index = 0; index < value.shape[0] && first + index * row.leaves < all.size(); ++index) {
      flatten(leaves(first + index * row.leaves, row.leaves), value.entries, owner);
      value.row_ends.push_back(extent_of(value.entries.size(), owner.declared));
    }
    value.shape[0] = value.row_ends.size();
    if (owner.parts.empty()) even_out(value);
  }
  if (file_ != nullptr && file_ != value.where.file) value.where = file_->whole();
  return value;
}

}  // namespace warptab::read::code
