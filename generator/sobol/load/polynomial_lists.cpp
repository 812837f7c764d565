#include "sobol/load/polynomial_lists.hpp"
#include <algorithm>

namespace warptab::sobol {
namespace {

/// The degree that published tables have at one of the sampled entries: 1, 2, 3, 3, 4, 4, 5 and so on.
int usual_degree(std::size_t index) {
  static const std::vector<Polynomial> usual = primitive_polynomials(sampled_entries);
  return degree(usual.at(index));
}

std::vector<Entry> listed_polynomials(const Slice& values, bool inner, const Slice& degrees, std::size_t limit) {
  std::vector<Entry> entries;
  for (std::size_t i = 0; i < std::min(limit, values.size); ++i) {
    entries.push_back({values[i], inner, i < degrees.size ? std::optional(degrees[i]) : std::nullopt, values.where(i)});
  }
  return entries;
}

/// Inner coefficients in groups of degree 1, 2 and so on. A negative number or the end of a row closes a group.
std::vector<Entry> grouped_polynomials(const read::Array& array, std::size_t limit) {
  const std::optional<Grid> rows = Grid::of(array);
  std::vector<Entry> entries;
  Integer degree = 1;
  for (std::size_t r = 0; r < (rows ? rows->rows : 1); ++r, ++degree) {
    const Slice row = rows ? rows->row(r) : Slice::all(array);
    for (std::size_t i = 0; i < row.size && entries.size() < limit; ++i) {
      if (row[i] < 0 && rows) break;
      if (row[i] < 0) {
        ++degree;
      } else {
        entries.push_back({row[i], true, degree, row.where(i)});
      }
    }
  }
  return entries;
}

/// Where only the starting values would give the degrees, the usual ones are taken, from the last leading 0 on.
bool mostly_primitive(std::vector<Entry> entries) {
  if (!entries.empty() && entries.front().inner && !entries.front().stated_degree) {
    while (entries.size() > 1 && entries[1].coefficients <= 0) entries.erase(entries.begin());
    for (std::size_t i = 0; i < entries.size(); ++i) entries[i].stated_degree = usual_degree(i);
  }
  while (entries.size() > 1 && entries.back().coefficients <= 0 && entries.back().degree() != 1) entries.pop_back();
  const auto first = std::ranges::find_if_not(entries, &Entry::is_blank);
  return StartsEvidence(std::span(first, entries.end())).primitive.fits();
}

/// A flat array, or each field of an array of short records, which may be stored by field.
std::vector<Slice> lists_in(const read::Array& array) {
  const std::optional<Grid> grid = Grid::of(array);
  if (!grid) return {Slice::all(array)};
  std::vector<Slice> lists;
  constexpr std::size_t most_fields = 3;
  if (grid->ragged()) return lists;
  if (grid->columns <= most_fields) {
    for (std::size_t k = 0; k < grid->columns; ++k) lists.push_back(grid->column(k));
  } else if (grid->rows <= most_fields) {
    for (std::size_t k = 0; k < grid->rows; ++k) lists.push_back(grid->row(k));
  }
  return lists;
}

/// Whether the list mostly holds the usual degrees, after any slots for padding and for the identity.
bool lists_degrees(const Slice& list) {
  std::size_t skipped = list[0] == 1 && list[1] == 1 ? 1 : 0;
  while (skipped < most_blanks && list[skipped] <= 0) ++skipped;
  const Slice degrees = list.from(skipped).front(sampled_entries);
  Evidence usual;
  for (std::size_t i = 0; i < degrees.size && degrees[i] != 0; ++i) usual.add(degrees[i] == usual_degree(i));
  return usual.tests > 1 && usual.fits();
}

Polynomials polynomials_of(std::vector<const read::Array*> arrays, std::vector<Entry> entries) {
  std::erase(arrays, nullptr);
  return {std::move(arrays), std::make_shared<const std::vector<Entry>>(std::move(entries))};
}

}  // namespace

std::vector<Polynomials> find_polynomials(std::span<const read::Array* const> arrays) {
  std::vector<Slice> lists;
  for (const read::Array* array : arrays) std::ranges::copy(lists_in(*array), std::back_inserter(lists));
  std::vector<Slice> degree_lists;
  std::ranges::copy_if(lists, std::back_inserter(degree_lists), lists_degrees);

  std::vector<Polynomials> all;
  const auto try_list = [&](const Slice& values, bool inner, const Slice& degrees) {
    if (!mostly_primitive(listed_polynomials(values, inner, degrees, sampled_entries))) return;
    all.push_back(polynomials_of({values.array, degrees.array}, listed_polynomials(values, inner, degrees, SIZE_MAX)));
  };
  for (const Slice& values : lists) {
    bool has_degrees = false;
    for (const Slice& degrees : degree_lists) {
      if (degrees.size != values.size || (Grid::of(*degrees.array) && degrees.array != values.array)) continue;
      has_degrees = true;
      if (&degrees.number(0) == &values.number(0)) continue;
      try_list(values, false, degrees);
      try_list(values, true, degrees);
    }
    try_list(values, false, {});
    // A program that lists its degrees does not go by the length of its rows.
    if (!has_degrees && values[0] <= 0) try_list(values, true, {});
  }
  for (const read::Array* array : arrays) {
    if (!mostly_primitive(grouped_polynomials(*array, sampled_entries))) continue;
    all.push_back(polynomials_of({array}, grouped_polynomials(*array, SIZE_MAX)));
  }
  return all;
}

Polynomials stated_polynomials(const read::Array& array, bool inner, const read::Array* degrees) {
  const Slice values = Slice::all(array);
  if (inner && degrees == nullptr && (Grid::of(array) || values[1] < 0)) {
    return polynomials_of({&array}, grouped_polynomials(array, SIZE_MAX));
  }
  const Slice degree_list = degrees == nullptr ? Slice{} : Slice::all(*degrees);
  return polynomials_of({&array, degrees}, listed_polynomials(values, inner, degree_list, SIZE_MAX));
}

}  // namespace warptab::sobol
