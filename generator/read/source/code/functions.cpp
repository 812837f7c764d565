// The library functions and constants that tables are written with. Only those with exact results are here.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "read/source/code/evaluator.hpp"

namespace warptab::read::code {
namespace {

using Kind = Node::Kind;

/// A method's object counts as its first argument.
class Call {
 public:
  Call(Evaluator& evaluator, const Node& node)
      : evaluator(evaluator),
        callee(node.kind == Kind::call ? node.operands[0] : node),
        where(node.where),
        name(node.text) {
    if (callee.kind == Kind::member && !is_module(callee.operands[0])) positional_.push_back(&callee.operands[0]);
    if (callee.kind != Kind::member && callee.kind != Kind::name) refuse();
    if (name.starts_with("std::")) name.remove_prefix(5);
    for (std::size_t i = 1; i < node.operands.size(); ++i) {
      (node.operands[i].kind == Kind::keyword ? keywords_ : positional_).push_back(&node.operands[i]);
    }
  }

  /// Refuses any argument that the function would otherwise ignore.
  void takes(std::size_t most, std::string_view keywords = "") const {
    const auto known = [&](const Node* keyword) { return among(keyword->text, keywords); };
    if (count() > most || !std::ranges::all_of(keywords_, known)) refuse();
  }
  std::size_t count() const { return positional_.size(); }
  const Node* find(std::size_t position, std::string_view keyword = "") const {
    const auto named = std::ranges::find(keywords_, keyword, &Node::text);
    if (named != keywords_.end()) return &(*named)->operands[0];
    return position < count() ? positional_[position] : nullptr;
  }
  const Node& node(std::size_t position, std::string_view keyword = "") const {
    const Node* found = find(position, keyword);
    if (found == nullptr) refuse();
    return *found;
  }
  Value value(std::size_t position, std::string_view keyword = "") const {
    return evaluator.evaluate(node(position, keyword));
  }
  /// PyTorch's and JAX's floats are single unless a dtype says otherwise.
  bool prefers_single() const {
    return name == "tensor" || (callee.kind == Kind::member && among(callee.operands[0].text, "torch jnp"));
  }
  Language language() const { return evaluator.language(); }
  Value integer(Integer result) const {
    const bool typed = language() == Language::fortran;
    return {Constant::of_integer(result, typed ? std::optional(Scalar::i32) : std::nullopt), where};
  }
  [[noreturn]] void refuse() const {
    fail(where, "warptab cannot evaluate this call of '{}'{}", name, run_note(language()));
  }

  Evaluator& evaluator;
  const Node& callee;
  Location where;
  std::string_view name;

 private:
  std::vector<const Node*> positional_;
  std::vector<const Node*> keywords_;
};

constexpr std::size_t by_keyword = SIZE_MAX;

std::string_view unquoted(const Node& node) {
  return node.kind == Kind::string && node.text.size() > 1 ? node.text.substr(1, node.text.size() - 2) : node.text;
}

/// NumPy's dtype or MATLAB's class name.
Value with_type(const Call& call, Value value, const Node* dtype) {
  if (dtype == nullptr) return value;
  const std::string_view name = unquoted(*dtype);
  std::optional<Scalar> type = scalar_named(name);
  if (among(name, "int int_ long intp i8 <i8")) type = Scalar::i64;
  if (among(name, "uint ulonglong u8 <u8")) type = Scalar::u64;
  if (among(name, "uintc u4 <u4")) type = Scalar::u32;
  if (among(name, "float float_ f8 <f8")) type = Scalar::f64;
  if (among(name, "f4 <f4")) type = Scalar::f32;
  // torch.int and torch.float are half as wide as Python's.
  if (dtype->kind == Kind::member && dtype->operands[0].text == "torch" && among(name, "int float")) {
    type = name == "int" ? Scalar::i32 : Scalar::f32;
  }
  if (!type) fail(dtype->where, "warptab does not know the type '{}'", name);
  return converted(call.language(), std::move(value), *type);
}

/// Extents given as a list or one by one, in arguments `first` up to `end`. One of -1 or [] is worked out from `size`.
Shape shape_from(const Call& call, std::size_t first, std::size_t end, std::size_t size = 0) {
  Shape shape;
  std::optional<std::size_t> open;
  for (std::size_t position = first; position < std::max(end, first + 1); ++position) {
    const Value given = call.value(position, "shape");
    for (std::size_t i = 0; i < std::max<std::size_t>(given.size(), 1); ++i) {
      const Integer extent = given.size() == 0 ? -1 : given.at(i).as_integer(given.where);
      if (extent == -1 && !open) open = shape.size();
      shape.push_back(open == shape.size() ? 1 : extent_of(extent, given.where));
    }
  }
  if (open) shape[*open] = size / std::max<std::size_t>(entry_count(shape, call.where), 1);
  return shape;
}

Value convert(const Call& call) {
  call.takes(1);
  const Node type(Kind::name, {call.name});
  Value value = with_type(call, call.value(0), &type);
  // Python's own numbers have no width.
  if (among(call.name, "int float") && value.is_single()) value.type = value.single.type = std::nullopt;
  return value;
}

Value fortran_convert(const Call& call) {
  call.takes(2, "kind");
  // real(z'3f800000') takes the bits as they are.
  if (call.name[0] != 'i' && call.node(0).kind == Kind::number && is_letter(call.node(0).text[0])) call.refuse();
  const Node* kind = call.find(1, "kind");
  const Integer bytes = kind != nullptr ? call.evaluator.integer(*kind) : call.name[0] == 'd' ? 8 : 4;
  return converted(Language::fortran, call.value(0), fortran_type(call.name[0] != 'i', bytes, call.where));
}

Value array(const Call& call) {
  call.takes(2, "dtype copy order device");
  Value value = call.value(0);
  value.rectangular();
  value.is_list = value.shares_rows = false;
  const Node* dtype = call.find(1, "dtype");
  if (dtype == nullptr && call.prefers_single() && value.has_real()) {
    return converted(Language::python, std::move(value), Scalar::f32);
  }
  return with_type(call, std::move(value), dtype);
}

Value list(const Call& call) {
  call.takes(1);
  Value value = call.value(0);
  value.is_list = !value.is_single() && (value.is_list || call.name != "copy");
  return value;
}

Value filled(const Call& call) {
  const bool python = call.language() == Language::python;
  call.takes(python ? 2 : 8, "dtype shape");
  std::size_t end = python ? 1 : call.count();
  if (!python && end > 0 && call.node(end - 1).kind == Kind::string) --end;
  Value value;
  try {
    Shape shape = shape_from(call, 0, end);
    if (!python && shape.size() == 1) shape.push_back(shape[0]);
    value = Value(std::move(shape), call.where);
  } catch (const TooLarge& error) {
    // A large work array is no table until it gets some numbers.
    if (call.name != "ones") throw Error(error);
    throw;
  }
  if (call.name == "ones") {
    call.evaluator.spend(value.size(), call.where);
    value.entries.assign(value.size(), Number::of_integer(1, call.where.offset));
  }
  const Node* dtype = call.find(end, "dtype");
  if (dtype == nullptr && call.prefers_single()) value.type = Scalar::f32;
  value.holds_reals = true;
  return with_type(call, std::move(value), dtype);
}

Value reshape(const Call& call) {
  const bool fortran = call.language() == Language::fortran;
  call.takes(fortran ? 2 : 9, "source shape order");
  Value source = call.value(0, "source");
  Shape shape = call.name == "reshape" ? shape_from(call, 1, call.count(), source.size()) : Shape{source.size()};
  if (call.name != "reshape") call.takes(1, "order");
  bool first_fastest = call.language() != Language::python;
  if (const Node* order = call.find(by_keyword, "order"); order != nullptr && !fortran) {
    if (!among(unquoted(*order), "C F")) call.refuse();
    first_fastest = unquoted(*order) == "F";
  } else if (order != nullptr) {
    const Value axes = call.evaluator.evaluate(*order);
    if (shape.size() != 2 || axes.size() != 2) call.refuse();
    first_fastest = axes.at(0).whole == 1;
    source = transposed(std::move(source));
  }
  return reshaped(std::move(source), std::move(shape), first_fastest, call.where);
}

Value transpose(const Call& call) {
  call.takes(1);
  return transposed(call.value(0));
}

/// Entry i is first + i * step, rounded twice.
Value real_steps(const Call& call, double first, double step, std::size_t count) {
  call.evaluator.spend(count, call.where);
  Value samples(Shape{count}, call.where);
  for (std::size_t i = 0; i < count; ++i)
    samples.entries.push_back(Number::of_real(first + static_cast<double>(i) * step, call.where.offset));
  return samples;
}

/// Each library rounds its even samples in its own way.
bool is_numpy(const Call& call) {
  return call.callee.kind == Kind::member && among(call.callee.operands[0].text, "np numpy");
}

Value range(const Call& call) {
  call.takes(3, "dtype");
  const Constant first = call.count() > 1 ? call.value(0).only() : Constant::of_integer(0);
  const Constant end = call.value(call.count() > 1 ? 1 : 0).only();
  const Constant step = call.count() > 2 ? call.value(2).only() : Constant::of_integer(1);
  const Node* dtype = call.find(by_keyword, "dtype");
  const bool has_type = dtype != nullptr || first.type || end.type || step.type;
  if (!is_numpy(call) || has_type || !(first.is_real || end.is_real || step.is_real)) {
    for (const double real : {first.real, end.real, step.real}) {
      if (real != std::trunc(real)) call.refuse();
    }
    const Integer by = step.as_integer(call.where);
    const Integer last = end.as_integer(call.where) + (by > 0 ? -1 : 1);
    return with_type(call, call.evaluator.sequence(first.as_integer(call.where), last, by, call.where), dtype);
  }
  const double start = first.as_real();
  const double count = std::ceil((end.as_real() - start) / step.as_real());
  if (!(count > 0 && count < 0x1p63)) call.refuse();
  // NumPy goes by the distance between its first two entries.
  return real_steps(call, start, start + step.as_real() - start, extent_of(static_cast<Integer>(count), call.where));
}

/// NumPy steps up from the first sample, and ends on the last. Octave steps inwards from both.
Value even_samples(const Call& call) {
  call.takes(3, "start stop num dtype");
  const bool matlab = call.language() == Language::matlab;
  const Value start = call.value(0, "start");
  const Value stop = call.value(1, "stop");
  const std::size_t count = extent_of(call.value(2, "num").integer(), call.where);
  if (!(matlab || is_numpy(call)) || count < 2 || start.type == Scalar::f32 || stop.type == Scalar::f32) call.refuse();
  const double first = start.only().as_real();
  const double last = stop.only().as_real();
  const double step = (last - first) / static_cast<double>(count - 1);
  Value samples = real_steps(call, first, step, count);
  for (std::size_t back = 0; back < (matlab ? count / 2 : 1); ++back)
    samples.set(count - 1 - back, Number::of_real(last - static_cast<double>(back) * step, call.where.offset));
  if (matlab && count % 2 == 1) samples.set(count / 2, Number::of_real((first + last) / 2, call.where.offset));
  if (matlab) samples.shape = {1, count};
  return with_type(call, std::move(samples), call.find(by_keyword, "dtype"));
}

Value size(const Call& call) {
  call.takes(call.name == "size" ? 2 : 1, "dim");
  const Value value = call.value(0);
  if (value.is_single()) call.refuse();
  if (call.name == "len") return call.integer(value.shape[0]);
  if (const Node* dimension = call.find(1, "dim")) {
    const Integer axis = call.evaluator.integer(*dimension) - static_cast<int>(call.language() != Language::python);
    if (axis < 0 || axis >= value.shape.size()) call.refuse();
    return call.integer(value.shape[static_cast<std::size_t>(axis)]);
  }
  if (call.language() == Language::c) return {Constant::of_integer(value.shape[0], Scalar::u64), call.where};
  if (call.name == "size" && call.language() == Language::matlab) call.refuse();
  return call.integer(value.size());
}

/// An array's shape is known before its values are, as in `t = reshape(..., shape(t))`.
Value shape(const Call& call) {
  call.takes(1);
  const Symbol* symbol = call.evaluator.find(call.evaluator.reference(call.node(0)));
  if (symbol == nullptr || call.node(0).kind != Kind::name || !symbol->is_fixed || !symbol->value) call.refuse();
  Value extents(Shape{symbol->value->shape.size()}, call.where);
  for (const std::size_t extent : symbol->value->shape)
    extents.entries.push_back(Number::of_integer(extent, call.where.offset));
  return extents;
}

Value operation(const Call& call) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> operators{{{"iand bitand", "&"},
                                                                                    {"ior bitor", "|"},
                                                                                    {"ieor bitxor", "^"},
                                                                                    {"mod", "%"},
                                                                                    {"shiftl lshift", "<<"},
                                                                                    {"pow power", "**"}}};
  call.takes(2);
  const auto* found = std::ranges::find_if(operators, [&](const auto& row) { return among(call.name, row.first); });
  Value left = call.value(0);
  Value right = call.value(1);
  if (call.language() == Language::c) left = converted(Language::c, std::move(left), Scalar::f64);
  if (call.name == "bitxor") return {apply(Language::matlab, "^", left.only(), right.only(), call.where), call.where};
  return call.evaluator.combine(call.name == "power" && call.language() == Language::matlab ? ".^" : found->second,
                                std::move(left), std::move(right), call.where);
}

/// Left for a positive count and right, with zeros coming in, for a negative one.
Value shift(const Call& call) {
  call.takes(2);
  const Value value = call.value(0);
  const Integer count = call.value(1).integer();
  Constant word = value.only();
  if (count < 0 && word.whole < 0) {
    if (call.language() != Language::fortran || !word.type) call.refuse();
    word.whole += Integer{1} << width_of(*word.type);
  }
  const Constant distance = Constant::of_integer(count < 0 ? -count : count);
  return {apply(call.language(), count < 0 ? ">>" : "<<", word, distance, call.where), value.where};
}

Value extreme(const Call& call) {
  call.takes(2);
  const Value left = call.value(0);
  const Value right = call.value(1);
  const bool less = !apply(call.language(), "<", left.only(), right.only(), call.where).is_zero();
  return less == (call.name == "min") ? left : right;
}

Value square_root(const Call& call) {
  call.takes(1);
  const Constant x = call.value(0).only();
  // C's sqrt takes a float as a double and C++'s does not.
  if (x.as_real() < 0 || (call.language() == Language::c && call.name == "sqrt" && x.type == Scalar::f32))
    call.refuse();
  const Scalar type = call.name == "sqrtf" || x.type == Scalar::f32 ? Scalar::f32 : Scalar::f64;
  return {cast_to(Constant::of_real(std::sqrt(cast_to(x, type, call.where).real)), type, call.where), call.where};
}

Value from_hexadecimal(const Call& call) {
  call.takes(1);
  const Node& digits = call.node(0);
  if (digits.kind != Kind::string) call.refuse();
  const Constant value = literal_value(Language::python, fmt::format("0x{}", unquoted(digits)), digits.where);
  if (value.whole > Integer{1} << 53) call.refuse();
  return {value, digits.where};
}

Value kind(const Call& call) {
  call.takes(call.name == "selected_real_kind" ? 2 : 1, "p r");
  if (call.name == "kind") return call.integer(width_of(call.value(0).type.value_or(Scalar::i32)) / 8);
  if (call.name == "selected_int_kind") {
    const Integer digits = call.value(0, "r").integer();
    return call.integer(digits <= 2 ? 1 : digits <= 4 ? 2 : digits <= 9 ? 4 : digits <= 18 ? 8 : 16);
  }
  const Integer digits = call.find(0, "p") != nullptr ? call.value(0, "p").integer() : 0;
  const Integer exponent = call.find(1, "r") != nullptr ? call.value(1, "r").integer() : 0;
  return call.integer(digits <= 6 && exponent <= 37 ? 4 : digits <= 15 && exponent <= 307 ? 8 : 16);
}

struct Function {
  /// Its names in C, Fortran, MATLAB and Python.
  std::array<std::string_view, 4> names;
  Value (*evaluate)(const Call&);
};

constexpr std::array<Function, 17> functions{{
    {{"", "", "single double int8 uint8 int16 uint16 int32 uint32 int64 uint64",
      "int float float32 float64 int8 uint8 int16 uint16 int32 uint32 int64 uint64"},
     convert},
    {{"", "int integer real float dble", "", ""}, fortran_convert},
    {{"", "", "", "array asarray ascontiguousarray astype tensor"}, array},
    {{"", "", "", "list tuple tolist copy bytes bytearray"}, list},
    {{"", "", "zeros ones", "zeros ones empty"}, filled},
    {{"", "reshape", "reshape", "reshape flatten ravel"}, reshape},
    {{"", "transpose", "transpose", "transpose T"}, transpose},
    {{"", "", "", "range arange"}, range},
    {{"", "", "linspace", "linspace"}, even_samples},
    {{"size", "size", "size numel", "len size"}, size},
    {{"pow", "iand ior ieor mod shiftl lshift", "bitand bitor bitxor mod power", "pow power"}, operation},
    {{"", "shape", "", ""}, shape},
    {{"", "ishft", "bitshift", ""}, shift},
    {{"min max", "min max", "min max", "min max"}, extreme},
    {{"sqrt sqrtf", "sqrt dsqrt", "sqrt", "sqrt"}, square_root},
    {{"", "", "hex2dec", ""}, from_hexadecimal},
    {{"", "kind selected_int_kind selected_real_kind", "", ""}, kind},
}};

}  // namespace

bool is_module(const Node& node) {
  return node.kind == Kind::name && among(node.text, "np numpy torch jnp cp cupy math");
}

Value call_function(Evaluator& evaluator, const Node& node) {
  const Call call(evaluator, node);
  const auto language = static_cast<std::size_t>(evaluator.language()) - static_cast<std::size_t>(Language::c);
  for (const Function& function : functions) {
    if (!among(call.name, function.names[language])) continue;
    const bool is_method = call.callee.kind == Kind::member && !is_module(call.callee.operands[0]);
    if (is_method || evaluator.is_from_library(root_of(call.callee).text)) return function.evaluate(call);
  }
  call.refuse();
}

std::optional<Constant> library_constant(Language language, std::string_view name) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (language == Language::fortran) {
    if (among(name, "int8 c_int8_t")) return Constant::of_integer(1);
    if (among(name, "int16 c_int16_t c_short")) return Constant::of_integer(2);
    if (among(name, "int32 real32 c_int32_t c_int c_float")) return Constant::of_integer(4);
    if (among(name, "int64 real64 c_int64_t c_long c_long_long c_double")) return Constant::of_integer(8);
    return std::nullopt;
  }
  if (among(name, "pi np.pi numpy.pi math.pi") && language != Language::c) return Constant::of_real(std::numbers::pi);
  if (name == "std::numbers::pi") return Constant::of_real(std::numbers::pi, Scalar::f64);
  const std::optional<Scalar> type = language == Language::c ? std::optional(Scalar::f32) : std::nullopt;
  if (among(name, "INFINITY Inf inf np.inf numpy.inf math.inf")) return Constant::of_real(infinity, type);
  if (among(name, "NAN NaN nan np.nan numpy.nan math.nan")) return Constant::of_real(std::nan(""), type);
  return std::nullopt;
}

Scalar fortran_type(bool real, Integer kind, Location where) {
  const auto type =
      kind > 0 && kind <= 8 ? scalar_named(fmt::format("{}{}", real ? "float" : "int", 8 * kind)) : std::nullopt;
  if (!type) fail(where, "warptab reads no {} of kind {}", real ? "real" : "integer", kind);
  return *type;
}

}  // namespace warptab::read::code
