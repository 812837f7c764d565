#include "read/source/c/types.hpp"

#include <algorithm>
#include <utility>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

using Kind = CType::Kind;

constexpr std::string_view type_words = "unsigned int long char short signed float double bool _Bool void auto";
constexpr std::string_view const_words = "const constexpr constant __constant";
constexpr std::string_view other_words =
    "static extern typedef inline volatile register typename constinit mutable explicit";
constexpr std::string_view attributes = "__attribute__ __declspec alignas _Alignas __align__ layout __launch_bounds__";

std::string_view last_part(std::string_view name) { return split_qualifier(name).second; }

std::size_t rounded_up(std::size_t bytes, std::size_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

/// Takes on what `type` inherits from one of its parts.
void contain(CType& type, const CType& part, Location where) {
  type.alignment = std::max(type.alignment, part.alignment);
  type.height = std::max(type.height, part.height + 1);
  type.holds_parts = type.holds_parts || part.holds_parts;
  type.holds_pointers = type.holds_pointers || part.holds_pointers;
  type.has_defaults = type.has_defaults || part.has_defaults;
  if (!type.problem) type.problem = part.problem;
  if (!type.problem && type.height > limits::nesting) {
    type.problem = Error(where, fmt::format("this type passes the nesting limit of {} levels", limits::nesting));
  }
}

}  // namespace

Constant CType::stored(const Constant& value, Location where) const {
  Constant kept =
      stored_as(Language::c, name == "bool" ? Constant::of_integer(!value.is_zero()) : value, scalar, where);
  kept.is_extended = name == "long double";
  return kept;
}

void CType::add_member(std::string_view name, const CType& type, Location where) {
  const std::size_t first = members.empty() ? 0 : leaves;
  const std::optional<std::size_t> before = members.empty() ? 0 : bytes;
  members.push_back({name, &type, first});
  leaves = std::min<std::size_t>(first + type.leaves, limits::entries + 1);
  contain(*this, type, where);
  // Padding between members of different sizes is left to the compiler.
  const bool packed = before && type.bytes && type.alignment == members[0].type->alignment;
  bytes = packed ? std::optional(rounded_up(*before + *type.bytes, alignment)) : std::nullopt;
}

Types::Types(Preprocessor& tokens, Program& program, std::function<void(CType&)> read_members)
    : tokens_(tokens),
      program_(program),
      parser_(Language::c, tokens, [this] { return operand(); }),
      read_members_(std::move(read_members)) {}

CType& Types::make(Kind kind) {
  types_.emplace_back().kind = kind;
  return types_.back();
}

const CType& Types::scalar(Scalar scalar) {
  const CType*& known = scalars_[static_cast<std::size_t>(scalar)];
  if (known != nullptr) return *known;
  CType& type = make(Kind::scalar);
  type.scalar = scalar;
  type.bytes = type.alignment = width_of(scalar) / 8;
  return *(known = &type);
}

const CType& Types::with_uncertainty(const CType& type, const Error* uncertainty) {
  if (uncertainty == nullptr) return type;
  types_.emplace_back(type).problem = *uncertainty;
  return types_.back();
}

const CType& Types::pointer_to(const CType& element) {
  CType& type = make(Kind::pointer);
  type.element = &element;
  type.holds_parts = type.holds_pointers = true;
  type.bytes = type.alignment = 8;
  return type;
}

const CType& Types::array_of(const CType& element, std::optional<std::size_t> count, Location where) {
  CType& type = make(Kind::array);
  type.element = &element;
  type.count = count;
  contain(type, element, where);
  try {
    type.leaves = entry_count(Shape{count.value_or(1), element.leaves}, where);
    if (count && element.bytes) type.bytes = *count * *element.bytes;
  } catch (const Error& error) {
    if (!type.problem) type.problem = error;
  }
  return type;
}

const CType& Types::sized_array(const CType& element, const Node& count) {
  try {
    program_.evaluator.unknown_name_note = tokens_.missing_header_note();
    const Integer extent = program_.evaluator.integer(count);
    if (extent <= 0) fail(count.where, "an array's size must be positive, not {}", extent);
    return array_of(element, static_cast<std::size_t>(extent), count.where);
  } catch (const Error& error) {
    array_of(element, 1, count.where);
    types_.back().problem = error;
    return types_.back();
  }
}

const CType* Types::find_type(std::string_view name) const {
  const Symbol* symbol = program_.scopes.find(name);
  if (name.starts_with("::")) name.remove_prefix(2);
  if (symbol == nullptr && among(name.substr(0, name.find(':')), "std boost cuda glm metal")) {
    symbol = program_.scopes.find(last_part(name));
  }
  return symbol != nullptr && symbol->is_type ? symbol->type : nullptr;
}

bool Types::starts_aggregate_type() {
  if (!starts_type()) return false;
  std::size_t after = 0;
  const std::string_view name = peek_name(after);
  const CType* known = find_type(name);
  if (known != nullptr && (known->is_aggregate() || known->kind == Kind::vector)) return true;
  return tokens_.peek(after).is("[") || (known == nullptr && !among(name, type_words));
}

bool Types::starts_type(std::size_t ahead) {
  const std::string_view name = peek_name(ahead);
  if (name.empty()) return false;
  if (among(name, type_words) || among(name, "const constexpr struct class union enum") || among(name, other_words))
    return true;
  if (name.find(':') != std::string_view::npos && among(last_part(name), "array vector to_array")) return true;
  return find_type(name) != nullptr || (among(name, "array vector") && tokens_.peek(ahead).is("<"));
}

void Types::skip_attributes() {
  for (;;) {
    if (among(tokens_.peek().text, attributes) && tokens_.peek(1).is("(")) {
      tokens_.take();
    } else if (!tokens_.peek().is("[") || !tokens_.peek(1).is("[")) {
      return;
    }
    tokens_.skip();
  }
}

void Types::skip_angles() {
  int open = 0;
  do {
    const Token token = tokens_.peek();
    if (token.at_end() || token.closes() || token.is(";") || token.is("{")) return;
    open += token.angles_opened();
    tokens_.skip();
  } while (open > 0);
  angle_closed_ = open < 0;
}

void Types::close_angle() {
  if (std::exchange(angle_closed_, false)) return;
  angle_closed_ = tokens_.accept(">>");
  if (!angle_closed_) tokens_.expect(">");
}

Specifiers Types::specifiers() {
  const Nesting nesting(depth_, tokens_.peek().where());
  Specifiers found;
  angle_closed_ = false;
  for (skip_attributes(); !angle_closed_; skip_attributes()) {
    const Token word = tokens_.peek();
    std::size_t after = 0;
    if (peek_name(after).empty() || word.is("operator")) break;
    const Token next = tokens_.peek(after);
    const bool known = found.type != nullptr && found.type->kind != Kind::unknown;
    const std::size_t mark = tokens_.uncertainty_mark();
    const auto certain = [&](const CType& type) { return &with_uncertainty(type, tokens_.uncertainty_since(mark)); };
    if (among(word.text, const_words) || among(word.text, other_words)) {
      tokens_.take();
      found.is_const = found.is_const || among(word.text, const_words);
      found.is_static = found.is_static || word.is("static");
      found.is_extern = found.is_extern || word.is("extern");
      found.is_typedef = found.is_typedef || word.is("typedef");
    } else if (word.text.ends_with("_CONST") || word.text.ends_with("_CONSTEXPR")) {
      // A portability macro of a missing header.
      tokens_.take();
      found.is_const = true;
    } else if (among(word.text, type_words)) {
      found.type = certain(keyword_type());
    } else if (among(word.text, "struct class union enum")) {
      found.type = word.is("enum") ? &enumeration() : &record();
    } else if (!known &&
               (starts_type() ? !(next.is("(") && found.type != nullptr) : next.is("<") || found.type == nullptr)) {
      if (next.is("(") && !starts_type()) break;
      found.type = certain(named_type());
    } else if ((next.is_name() && !(known && among(next.text, attributes))) || next.is("*") || next.is("&")) {
      // Of several unknown words, such as __constant__ or EXPORT, the last is the type, unless another is known.
      const CType& type = named_type();
      if (!known) found.type = certain(type);
    } else {
      break;
    }
  }
  return found;
}

const CType& Types::keyword_type() {
  std::string words;
  // The words may come in any order, with others between them: unsigned const long.
  while (among(tokens_.peek().text, type_words) ||
         (among(tokens_.peek().text, "const volatile") && among(tokens_.peek(1).text, type_words))) {
    words.append(tokens_.take().text).append(" ");
  }
  const auto has = [&](std::string_view word) { return among(word, words); };
  if (has("auto") && words.size() == 5) return make(Kind::deduced);
  if (has("void")) return unknown();
  if (has("bool") || has("_Bool") || (has("long") && has("double"))) {
    CType& type = types_.emplace_back(scalar(has("double") ? Scalar::f64 : Scalar::u8));
    type.name = has("double") ? "long double" : "bool";
    return type;
  }
  if (has("float") || has("double")) return scalar(has("float") ? Scalar::f32 : Scalar::f64);
  const Scalar type = has("char") ? Scalar::i8 : has("short") ? Scalar::i16 : has("long") ? Scalar::i64 : Scalar::i32;
  return scalar(static_cast<Scalar>(static_cast<int>(type) + static_cast<int>(has("unsigned"))));
}

const CType& Types::named_type() {
  const Location where = tokens_.peek().where();
  const std::string_view name = take_name();
  const CType* known = find_type(name);
  if (known == nullptr && among(last_part(name), "array to_array vector initializer_list valarray pair tuple")) {
    return library_template(last_part(name), where);
  }
  if (tokens_.peek().is("<")) {
    skip_angles();
    if (!angle_closed_ && tokens_.peek().is("::")) {
      take_name();
      known = nullptr;
    }
  }
  if (known != nullptr) return *known;
  CType& type = make(Kind::unknown);
  type.name = name;
  const auto& left_out = program_.evaluator.left_out_names;
  if (const auto declared = left_out.find(name); declared != left_out.end()) type.problem = declared->second;
  return type;
}

const CType& Types::library_template(std::string_view name, Location where) {
  const bool given = tokens_.accept("<");
  const CType& element = given ? type_id() : make(Kind::deduced);
  CType type;
  type.kind = Kind::record;
  if (name == "pair" || name == "tuple") {
    type.add_member({}, element, where);
    while (given && !angle_closed_ && tokens_.accept(",")) type.add_member({}, type_id(), where);
  } else if (name == "array") {
    if (given) tokens_.expect(",");
    type.add_member({}, given ? sized_array(element, parser_.template_argument()) : array_of(element, {}, where),
                    where);
  } else {
    type.kind = Kind::vector;
    type.name = element.holds_pointers ? "" : "vector";
    type.holds_parts = true;
    type.element = &array_of(element, {}, where);
    contain(type, *type.element, where);
  }
  if (given) close_angle();
  return types_.emplace_back(std::move(type));
}

const CType& Types::pointers(const CType& type) {
  const CType* result = &type;
  while (!angle_closed_ && among(tokens_.peek().text, "* & && const volatile restrict __restrict __restrict__")) {
    if (!tokens_.take().is_name()) result = &pointer_to(*result);
  }
  return *result;
}

const CType& Types::extents(const CType& type) {
  skip_attributes();
  if (angle_closed_ || !tokens_.peek().is("[")) return type;
  const std::size_t mark = tokens_.uncertainty_mark();
  const Location where = tokens_.take().where();
  const Nesting nesting(depth_, where);
  if (tokens_.accept("]")) return array_of(extents(type), {}, where);
  const int depth = tokens_.depth();
  Node count;
  try {
    count = parser_.expression();
    tokens_.expect("]");
    if (const Error* uncertainty = tokens_.uncertainty_since(mark)) throw Error(*uncertainty);
  } catch (const Error& error) {
    tokens_.close_to(depth - 1);
    array_of(extents(type), 1, where);
    types_.back().problem = error;
    return types_.back();
  }
  return sized_array(extents(type), count);
}

const CType& Types::type_id() {
  const CType* type = specifiers().type;
  if (type == nullptr) tokens_.unexpected("a type");
  return extents(pointers(*type));
}

}  // namespace warptab::read::code
