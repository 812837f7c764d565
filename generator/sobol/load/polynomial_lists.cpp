#include "sobol/load/polynomial_lists.hpp"

#include "sobol/load/starts_fit.hpp"

namespace warptab::sobol {
namespace {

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

/// Tables take every primitive polynomial of one degree before the next, starting at the last leading 0, x + 1.
void assume_usual_degrees(std::vector<Entry>& entries) {
  while (entries.size() > 1 && entries[1].coefficients <= 0) entries.erase(entries.begin());
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i].stated_degree = usual_degree(i);
}

/// Adds the polynomials that `read` gives, if the first ones are mostly primitive or their degrees are unknown.
/// `stated` polynomials need no such evidence.
template <class Read>
void add_polynomials(std::vector<Polynomials>& all, std::vector<const read::Array*> arrays, Read read,
                     bool stated = false) {
  std::vector<Entry> entries = read(sampled_entries);
  if (entries.empty()) return;
  const bool by_length = entries.front().inner && !entries.front().stated_degree;
  Polynomials found{std::move(arrays)};
  while (!by_length && found.blanks < std::min(most_blanks, entries.size()) && entries[found.blanks].is_blank()) {
    found.marks_identity = !entries[found.blanks].inner && entries[found.blanks].coefficients == 1;
    ++found.blanks;
  }
  while (!by_length && entries.size() > found.blanks && entries.back().is_blank()) entries.pop_back();
  if (by_length) {
    if (entries.front().coefficients > 0 && !stated) return;
    assume_usual_degrees(entries);
  }
  const StartsFit fit{std::span(entries).subspan(found.blanks)};
  if (!by_length && !stated && !fit.mostly(fit.primitive)) return;
  found.likelihood = static_cast<std::ptrdiff_t>(2 * fit.primitive - fit.entries);
  found.entries = std::make_shared<const std::vector<Entry>>(read(SIZE_MAX));
  all.push_back(std::move(found));
}

/// A flat array, or each field of an array of short records.
std::vector<Slice> lists_in(const read::Array& array) {
  const std::optional<Grid> grid = Grid::of(array);
  if (!grid) return {Slice::all(array)};
  std::vector<Slice> lists;
  for (std::size_t k = 0; !grid->ragged() && grid->columns <= 3 && k < grid->columns; ++k) {
    lists.push_back(grid->column(k));
  }
  return lists;
}

/// Degrees start low and grow slowly.
bool may_be_degrees(const Slice& list) {
  const std::size_t count = std::min(list.size, sampled_entries);
  std::size_t gentle = 0;
  for (std::size_t i = 1; i < count; ++i) gentle += list[i] == list[i - 1] || list[i] == list[i - 1] + 1 ? 1 : 0;
  return count > 1 && list[0] <= 2 && !list.all_zero() && 4 * gentle >= 3 * (count - 1) - 2;
}

/// Whether the list opens with 1, 2, 3, 3, 4, or as many of them as it has room for.
bool lists_usual_degrees(const Slice& list) {
  const Slice degrees = list.from(list[0] > 0 ? 0 : list[1] > 0 ? 1 : most_blanks).front(5);
  for (std::size_t i = 0; i < degrees.size; ++i) {
    if (degrees[i] != usual_degree(i)) return false;
  }
  return degrees.size > 1;
}

/// Whether the stated degrees are those of the full polynomials, a mutation or two aside.
bool agree(const Slice& values, const Slice& degrees) {
  const std::size_t count = std::min(values.size, sampled_entries);
  std::size_t same = 0;
  for (std::size_t i = 0; i < count; ++i) same += Entry{values[i]}.degree() == degrees[i] ? 1 : 0;
  return 4 * same >= 3 * count;
}

}  // namespace

std::vector<Polynomials> find_polynomials(std::span<const read::Array* const> arrays) {
  std::vector<Slice> lists;
  for (const read::Array* array : arrays) std::ranges::copy(lists_in(*array), std::back_inserter(lists));
  std::vector<Slice> degree_lists;
  std::ranges::copy_if(lists, std::back_inserter(degree_lists), may_be_degrees);
  keep_likeliest(degree_lists, most_paired, [](const Slice& list) {
    // Two polynomials have degree 3 and two have degree 4.
    return std::pair(list[4] == 3 || list[4] == 4, std::pair(list[6] == 4 || list[6] == 5, list.size));
  });

  std::vector<Polynomials> all;
  const auto add = [&](const Slice& values, bool inner, const Slice& degrees) {
    std::vector<const read::Array*> used = {values.array};
    if (degrees.array != nullptr) used.push_back(degrees.array);
    add_polynomials(all, used, [&](std::size_t limit) { return listed_polynomials(values, inner, degrees, limit); });
  };
  for (const Slice& values : lists) {
    for (const Slice& degrees : degree_lists) {
      if (degrees.size != values.size || &degrees.number(0) == &values.number(0)) continue;
      add(values, !agree(values, degrees), degrees);
    }
    add(values, false, {});
    // A program that lists its degrees does not go by the length of its rows, nor take that list for polynomials.
    const auto states_them = [&](const Slice& list) { return list.size == values.size && lists_usual_degrees(list); };
    if (std::ranges::none_of(degree_lists, states_them)) add(values, true, {});
  }
  for (const read::Array* array : arrays) {
    add_polynomials(all, {array}, [&](std::size_t limit) { return grouped_polynomials(*array, limit); });
  }
  keep_likeliest(all, most_paired, [](const Polynomials& list) { return list.likelihood; });
  return all;
}

std::optional<Polynomials> stated_polynomials(const read::Array& array, bool inner, const read::Array* degrees) {
  const Slice values = Slice::all(array);
  const bool grouped = inner && degrees == nullptr && (Grid::of(array) || values[1] < 0);
  const auto read = [&](std::size_t limit) {
    return grouped ? grouped_polynomials(array, limit)
                   : listed_polynomials(values, inner, degrees == nullptr ? Slice{} : Slice::all(*degrees), limit);
  };
  std::vector<Polynomials> found;
  add_polynomials(found, degrees == nullptr ? std::vector{&array} : std::vector{&array, degrees}, read, true);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace warptab::sobol
