#include "read/source/code/value.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"

namespace warptab::read::code {
namespace {

[[noreturn]] void too_large(const std::string& count, Location where) {
  throw TooLarge(where,
                 fmt::format("an array of {} entries passes the limit of {} entries (2^26)", count, limits::entries));
}

void make_ragged(Value& list) {
  if (!list.row_ends.empty()) return;
  const std::size_t row_size = list.size() / list.shape[0];
  for (std::size_t row = 1; row <= list.shape[0]; ++row) list.row_ends.push_back(row * row_size);
  list.shape.resize(1);
}

/// Calls `visit` with the index of each entry that the slices select, given the distance between each one's entries.
template <class Visit>
void walk(std::span<const Slice> slices, std::span<const std::size_t> strides, std::size_t base, Visit&& visit) {
  if (slices.empty()) return visit(base);
  for (std::size_t i = 0; i < slices[0].count; ++i) {
    const auto index = static_cast<std::size_t>(slices[0].first + slices[0].step * i);
    walk(slices.subspan(1), strides.subspan(1), base + index * strides[0], visit);
  }
}

Shape strides_of(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (std::size_t axis = shape.size(); axis > 1; --axis) strides[axis - 2] = strides[axis - 1] * shape[axis - 1];
  return strides;
}

std::vector<Slice> all_of(const Shape& shape) {
  std::vector<Slice> slices;
  for (const std::size_t extent : shape) slices.push_back({0, 1, extent, false, {}});
  return slices;
}

void check_bounds(const Slice& slice, std::size_t extent) {
  if (slice.count > 0 && (std::min(slice.first, slice.last()) < 0 || std::max(slice.first, slice.last()) >= extent)) {
    fail(slice.where, "this subscript is outside the array, which has {} entries that way", extent);
  }
}

}  // namespace

std::size_t entry_count(std::span<const std::size_t> shape, Location where) {
  if (shape.size() > limits::nesting) fail(where, "this array passes the nesting limit of {} levels", limits::nesting);
  std::size_t count = 1;
  std::size_t without_zeros = 1;
  for (const std::size_t extent : shape) {
    if (extent > limits::entries || without_zeros * extent > limits::entries) {
      too_large(fmt::format("{}", fmt::join(shape, " x ")), where);
    }
    count *= extent;
    without_zeros *= std::max<std::size_t>(extent, 1);
  }
  return count;
}

std::size_t extent_of(Integer count, Location where) {
  if (count < 0) fail(where, "a size of {} is negative", count);
  if (count > limits::entries) too_large(fmt::format("{}", count), where);
  return static_cast<std::size_t>(count);
}

Number Value::number(std::size_t index) const {
  if (is_single()) return single.as_number(where);
  return index < entries.size() ? entries[index] : Number{};
}

Location Value::where_is(std::size_t index) const {
  return index < entries.size() && entries[index].is_number() ? Location{where.file, entries[index].offset} : where;
}

Constant Value::only() const {
  if (!is_single() && size() != 1) fail(where, "expected one number, not an array of {}", size());
  return at(0);
}

bool Value::is_zero() const {
  if (is_single()) return single.is_zero();
  return std::ranges::all_of(entries, [](const Number& entry) { return entry.real() == 0; });
}

bool Value::has_real() const {
  if (is_single()) return single.is_real;
  return std::ranges::any_of(entries, [](const Number& entry) { return entry.kind == Number::Kind::real; });
}

const Value& Value::rectangular() const {
  if (!row_ends.empty()) fail(where, "the rows of this array differ in length");
  return *this;
}

void Value::set(std::size_t index, const Number& number) {
  if (index == entries.size()) return entries.push_back(number);
  if (index > entries.size()) entries.resize(index + 1);
  entries[index] = number;
}

Value transposed(Value value) {
  const auto long_extents = std::ranges::count_if(value.rectangular().shape, [](std::size_t n) { return n > 1; });
  value.is_list = false;
  if (long_extents < 2 || value.entries.empty()) {
    std::ranges::reverse(value.shape);
    return value;
  }
  Value result(Shape(value.shape.rbegin(), value.shape.rend()), value.where);
  result.type = value.type;
  Shape strides = strides_of(value.shape);
  std::ranges::reverse(strides);
  result.entries.reserve(value.size());
  walk(all_of(result.shape), strides, 0, [&](std::size_t index) { result.entries.push_back(value.number(index)); });
  return result;
}

Value reshaped(Value value, Shape shape, bool first_fastest, Location where) {
  if (entry_count(shape, where) != value.rectangular().size() || shape.empty()) {
    fail(where, "{} numbers do not make an array of {}", value.size(), fmt::join(shape, " x "));
  }
  if (value.is_single()) value.entries = {value.number(0)};
  if (first_fastest && value.shape.size() > 1) value = transposed(std::move(value));
  if (first_fastest) std::ranges::reverse(shape);
  value.shape = std::move(shape);
  value.is_list = false;
  if (first_fastest) return transposed(std::move(value));
  return value;
}

Value converted(Language language, Value value, Scalar type) {
  if (value.is_single()) return {stored_as(language, value.single, type, value.where), value.where};
  for (std::size_t i = 0; i < value.entries.size(); ++i) {
    if (!value.entries[i].is_number()) continue;
    const Location where = value.where_is(i);
    value.entries[i] = stored_as(language, Constant::of(value.entries[i], {}), type, where).as_number(where);
  }
  value.type = type;
  return value;
}

Value as_numpy_stores(Value value, Value& array) {
  const auto is_long = [](const Number& entry) { return entry.kind == Number::Kind::integer && entry.bits >> 53 != 0; };
  const bool has_long = value.is_single() ? is_long(value.number(0)) : std::ranges::any_of(value.entries, is_long);
  if (!value.has_real() && !has_long) return value;
  if (!array.holds_reals) array.holds_reals = array.has_real();
  if (!value.has_real() && !*array.holds_reals) return value;
  return converted(Language::python, std::move(value), *array.holds_reals ? Scalar::f64 : Scalar::i64);
}

void extend(Language language, Value& whole, Value part) {
  if (part.is_single()) {
    part.entries = {part.number(0)};
    part.shape = {1};
  }
  if (part.shape[0] == 0) return;
  if (whole.shape[0] == 0) {
    part.is_list = whole.is_list;
    whole = std::move(part);
    return;
  }
  const std::size_t size = whole.size();
  const auto inner = [](const Value& value) { return std::span(value.shape).subspan(1); };
  if (!std::ranges::equal(inner(whole), inner(part)) || !whole.row_ends.empty() || !part.row_ends.empty()) {
    if (!whole.is_list) {
      fail(part.where, "this row has {} entries, but those before it have {}", part.size() / part.shape[0],
           size / whole.shape[0]);
    }
    make_ragged(whole);
    make_ragged(part);
    for (const std::size_t end : part.row_ends) whole.row_ends.push_back(size + end);
  }
  whole.shape[0] = extent_of(whole.shape[0] + part.shape[0], whole.where);
  extent_of(whole.size(), whole.where);
  // In a Python list a plain number keeps all its digits, whatever stands beside it.
  const bool plain = language == Language::python && (!whole.type || !part.type);
  whole.type = plain ? std::nullopt : common_type(language, whole.type, part.type);
  whole.shares_rows = whole.shares_rows || part.shares_rows;
  if (part.entries.empty()) return;
  whole.entries.resize(size);
  whole.entries.insert(whole.entries.end(), part.entries.begin(), part.entries.end());
}

Value list_of(Value row) {
  if (row.is_single()) row.entries = {row.number(0)};
  if (row.row_ends.empty()) {
    row.shape.insert(row.shape.begin(), 1);
    entry_count(row.shape, row.where);
  } else {
    row.row_ends.assign(1, row.size());
    row.shape = {1};
  }
  row.is_list = true;
  return row;
}

std::vector<Value> rows_of(const Value& list) {
  if (list.is_single()) fail(list.where, "expected a list, not one number");
  std::vector<Value> rows;
  const Shape inner(list.shape.begin() + 1, list.shape.end());
  for (std::size_t row = 0, next = 0; row < list.shape[0]; ++row) {
    const Shape shape = list.row_ends.empty() ? inner : Shape{list.row_ends[row] - next};
    if (shape.empty()) {
      rows.emplace_back(list.at(row), list.where_is(row));
      continue;
    }
    Value& value = rows.emplace_back(shape, list.where_is(next));
    value.type = list.type;
    value.is_list = list.is_list;
    for (const std::size_t end = next + value.size(); next < end; ++next) value.entries.push_back(list.number(next));
  }
  return rows;
}

std::vector<std::size_t> selection(const Value& array, std::span<const Slice> slices, bool first_fastest) {
  std::vector<std::size_t> indices;
  const auto keep = [&](std::size_t index) { indices.push_back(index); };
  if (!array.row_ends.empty() && slices.size() == 2 && slices[0].single) {
    check_bounds(slices[0], array.shape[0]);
    const auto row = static_cast<std::size_t>(slices[0].first);
    const std::size_t begin = row == 0 ? 0 : array.row_ends[row - 1];
    check_bounds(slices[1], array.row_ends[row] - begin);
    walk(slices.subspan(1), Shape{1}, begin, keep);
    return indices;
  }
  if (slices.size() != array.rectangular().shape.size()) {
    fail(slices[0].where, "this array takes {} subscripts, not {}", array.shape.size(), slices.size());
  }
  for (std::size_t axis = 0; axis < slices.size(); ++axis) check_bounds(slices[axis], array.shape[axis]);
  Shape strides = strides_of(array.shape);
  if (first_fastest) {
    std::ranges::reverse(strides);
    walk(std::vector(slices.rbegin(), slices.rend()), strides, 0, keep);
  } else {
    walk(slices, strides, 0, keep);
  }
  return indices;
}

Shape selected_shape(std::span<const Slice> slices) {
  Shape shape;
  for (const Slice& slice : slices) {
    if (!slice.single) shape.push_back(slice.count);
  }
  return shape;
}

void grow(Value& array, std::span<const Slice> slices) {
  if (slices.size() > array.shape.size() && array.row_ends.empty()) array.shape.resize(slices.size(), 1);
  Shape shape = array.shape;
  for (std::size_t axis = 0; axis < std::min(slices.size(), shape.size()); ++axis) {
    const Slice& slice = slices[axis];
    if (slice.count == 0) continue;
    shape[axis] = extent_of(std::max({slice.first + 1, slice.last() + 1, Integer{shape[axis]}}), slice.where);
  }
  if (shape == array.shape) return;
  entry_count(shape, slices[0].where);
  // Entries keep their places when only the slowest extent over 1 grows.
  const auto slowest = std::ranges::find_if(array.rectangular().shape, [](std::size_t extent) { return extent > 1; });
  const std::size_t kept = std::min<std::size_t>(slowest - array.shape.begin() + 1, shape.size());
  if (!array.entries.empty() &&
      !std::ranges::equal(std::span(shape).subspan(kept), std::span(array.shape).subspan(kept))) {
    Value grown(shape, array.where);
    std::size_t next = 0;
    walk(all_of(array.shape), strides_of(shape), 0, [&](std::size_t index) { grown.set(index, array.number(next++)); });
    array.entries = std::move(grown.entries);
  }
  array.shape = std::move(shape);
}

}  // namespace warptab::read::code
