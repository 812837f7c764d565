#include "sobol/load/starts_layout.hpp"

#include <fmt/format.h>

#include <set>

#include "sobol/load/polynomial_lists.hpp"
#include "sobol/load/records.hpp"
#include "sobol/load/starts_fit.hpp"

namespace warptab::sobol {
namespace {

constexpr std::size_t most_columns = 65;

/// Apart from padding, nearly all of the first numbers are odd, and they start with a 1.
bool may_be_m(const read::Array& array) {
  const Slice first = Slice::all(array).front(4096);
  std::size_t odd = 0;
  std::size_t even = 0;
  Integer highest = 0;
  bool opens_with_one = false;
  for (std::size_t i = 0; i < first.size; ++i) {
    if (first[i] <= 0) continue;
    opens_with_one = opens_with_one || (first[i] == 1 && odd + even < 3);
    ++(first[i] % 2 == 1 ? odd : even);
    highest = std::max(highest, first[i]);
  }
  return opens_with_one && odd >= 3 * even && (highest > 1 || odd < 8);
}

/// The ways to see an array as a row of m values for each dimension.
std::vector<Grid> m_grids(const read::Array& array, std::size_t polynomials) {
  std::vector<Grid> grids;
  if (const std::optional<Grid> grid = Grid::of(array)) {
    grids = {*grid};
    if (!grid->ragged()) grids.push_back(grid->transposed());
  } else {
    for (std::size_t offset = Slice::all(array)[0] == 0 ? 2 : 1; offset-- > 0;) {
      const std::size_t size = array.values.size() - offset;
      std::set<std::size_t> strides = {polynomials, polynomials + 1, polynomials + 2};
      for (std::size_t columns = 1; columns <= std::min(size, most_columns); ++columns) {
        if (size % columns != 0) continue;
        grids.push_back(Grid::cut(array, columns, offset));
        strides.insert(size / columns);
      }
      for (const std::size_t stride : strides) grids.push_back(Grid::cut(array, stride, offset).transposed());
    }
  }
  for (std::size_t i = 0, count = grids.size(); i < count; ++i) {
    const Grid grid = grids[i];
    if (grid.rows > 0 && grid.row(grid.rows / 2)[0] == 0) grids.push_back(grid.without(0, 1));
  }
  return grids;
}

StartsLayout pair_up(const Polynomials& polynomials, const read::Array& m, Lead lead, StoredBy stored_by,
                     std::function<std::optional<Slice>(std::size_t index, const std::vector<Entry>& before)> m_of) {
  const auto entries = [polynomials, m_of = std::move(m_of)](std::size_t limit) {
    std::vector<Entry> all;
    for (const Entry& entry : std::span(*polynomials.entries).subspan(polynomials.blanks)) {
      const std::optional<Slice> list = all.size() < limit ? m_of(all.size(), all) : std::nullopt;
      if (!list) break;
      all.emplace_back(entry).m = *list;
    }
    drop_unused(all);
    return all;
  };
  std::vector<const read::Array*> arrays = {&m};
  std::ranges::copy(polynomials.arrays, std::back_inserter(arrays));
  return {.arrays = arrays, .entries = entries, .lead = lead, .stored_by = stored_by};
}

void offer_rows(Contest& contest, const Polynomials& polynomials, const read::Array& m) {
  const std::size_t count = polynomials.entries->size() - polynomials.blanks;
  for (const Grid& grid : m_grids(m, count)) {
    // The offset that leaves a row for each polynomial goes first, and so wins a tie.
    const std::size_t exact = grid.rows - count;
    for (const std::size_t top : {exact, std::size_t{0}, std::size_t{1}, most_blanks}) {
      if (top > most_blanks || top >= grid.rows) continue;
      // A row with an m above 1 is neither padding nor the identity, however badly the rows fit with it.
      if (top > polynomials.blanks && grid.row(top - 1)[1] > 1) continue;
      Lead lead = Lead::nothing;
      if (polynomials.marks_identity || (top > 0 && grid.row(top - 1)[0] == 1)) {
        lead = Lead::identity;
      } else if (polynomials.blanks == 1 && top == 0 && grid.offset == 1 && grid.column_stride == count) {
        lead = Lead::padding;
      }
      const Grid rows = grid.without(top, 0);
      const auto m_of = [rows](std::size_t index, const std::vector<Entry>&) {
        return index < rows.rows ? std::optional(rows.row(index)) : std::nullopt;
      };
      const auto holds = [&](const StartsFit& fit) {
        // Rows that are padded with ones fit at any offset, so only their number can place them.
        const bool padded = top == exact && fit.nearly_all(fit.primitive) && fit.nearly_all(fit.valid);
        const bool fits = fit.filled ? padded || (fit.holds() && fit.nearly_all(fit.delimited)) : fit.holds();
        return fits && fit.entries >= std::min(count, fewest_entries);
      };
      const auto is_whole = [&](std::size_t used) {
        if (used == sampled_entries) return top == exact;
        if (used < fewest_entries && (top != exact || top != polynomials.blanks)) return false;
        return polynomials.end_after(used) && (used == rows.rows || rows.row(used).all_zero());
      };
      const StoredBy stored_by = grid.column_stride == 1 ? StoredBy::dimension : StoredBy::column;
      contest.offer(pair_up(polynomials, m, lead, stored_by, m_of), holds, is_whole);
    }
  }
}

/// Each dimension's m values directly after the last one's, or after a closing 0.
void offer_packed(Contest& contest, const Polynomials& polynomials, const read::Array& m) {
  for (std::size_t start = 0; start <= most_blanks; ++start) {
    for (const std::size_t gap : {0, 1}) {
      const auto m_of = [=, all = Slice::all(m)](std::size_t index, const std::vector<Entry>& before) {
        const std::size_t first = index == 0 ? start : before.back().m.first + before.back().m.size + gap;
        const Slice rest = index > 0 && gap > 0 && all[first - 1] > 0 ? Slice{} : all.from(first);
        const Integer degree = (*polynomials.entries)[polynomials.blanks + index].degree();
        return rest.size > 0 && degree > 0 ? std::optional(rest.front(degree)) : std::nullopt;
      };
      // Such rows end at the degree by construction, so only nearly flawless values are evidence.
      const auto holds = [](const StartsFit& fit) {
        return fit.entries >= fewest_entries && fit.holds() && 4 * fit.valid >= 3 * fit.entries;
      };
      const Lead lead = polynomials.marks_identity ? Lead::identity : Lead::nothing;
      const StartsLayout layout = pair_up(polynomials, m, lead, StoredBy::dimension, m_of);
      contest.offer(layout, holds, [&](std::size_t) {
        const std::vector<Entry> entries = layout.entries(SIZE_MAX);
        const Entry& last = entries.back();
        const Slice rest = Slice::all(m).from(last.m.first + last.m.size);
        return polynomials.end_after(entries.size()) && last.m.size == last.degree() && rest.size == gap &&
               rest.all_zero();
      });
    }
  }
}

std::optional<StartsLayout> best_pairing(Polynomials polynomials, const read::Array& m,
                                         const manifest::SobolOptions& options) {
  Contest contest(options);
  offer_rows(contest, polynomials, m);
  if (!polynomials.by_length()) {
    const std::optional<StartsLayout> rows = contest.best();
    const bool flawless = rows && rows->faults() == 0 && (rows->plain || rows->tested == sampled_entries) &&
                          2 * rows->tested > std::min(sampled_entries, polynomials.entries->size());
    if (Grid::of(m) || flawless) return rows;
    offer_packed(contest, polynomials, m);
    return contest.best();
  }
  // Here an inner 0 may be a blank slot or the polynomial x + 1.
  const std::vector<Entry>& entries = *polynomials.entries;
  while (polynomials.blanks < std::min(most_blanks, entries.size() - 1) &&
         entries[polynomials.blanks].coefficients <= 0) {
    ++polynomials.blanks;
    offer_rows(contest, polynomials, m);
  }
  return contest.best();
}

/// Keeps one layout for a pair of arrays: the first, unless a later one is clearly better.
void keep_best(std::vector<StartsLayout>& layouts, const StartsLayout& layout) {
  const auto rival = std::ranges::find_if(layouts, [&](const StartsLayout& other) {
    return other.arrays.size() > 1 && other.arrays[0] == layout.arrays[0] && other.arrays[1] == layout.arrays[1];
  });
  if (rival == layouts.end()) {
    layouts.push_back(layout);
  } else if (layout.passed > rival->passed + (layout.arrays.size() < rival->arrays.size() ? 3 : 0)) {
    *rival = layout;
  }
}

}  // namespace

std::size_t Entry::listed() const {
  std::size_t count = std::min(m.size, most_columns);
  while (count > 0 && m[count - 1] <= 0) --count;
  return count;
}

Integer Entry::degree() const {
  if (stated_degree) return *stated_degree;
  if (inner) return listed();
  return coefficients < 0 ? -1 : sobol::degree(static_cast<Polynomial>(coefficients));
}

Polynomial Entry::polynomial() const {
  const int s = static_cast<int>(degree());
  const auto given = static_cast<std::uint64_t>(coefficients);
  return Polynomial{1} << s | ((inner ? given << 1 | 1 : given) & low_bits(s));
}

std::string StartsLayout::choice() const {
  if (stored_by) return setting("stored_by", *stored_by);
  return fmt::format("fields = [\"{}\"]", fmt::join(head.starts_with('m') ? head : head + 'm', "\", \""));
}

std::vector<StartsLayout> starts_layouts(std::span<const read::Array* const> arrays,
                                         const manifest::SobolOptions& options) {
  std::vector<StartsLayout> layouts;
  for (const read::Array* array : arrays) {
    if (const std::optional<StartsLayout> layout = record_layout(*array, options)) layouts.push_back(*layout);
  }
  if (arrays.size() < 2) return layouts;
  const std::vector<Polynomials> all_polynomials = find_polynomials(arrays);
  std::vector<Polynomials> likeliest = all_polynomials;
  keep_likeliest(likeliest, 4, [](const Polynomials& list) { return list.likelihood; });
  std::vector<const read::Array*> all_m;
  std::ranges::copy_if(arrays, std::back_inserter(all_m), [](const read::Array* array) { return may_be_m(*array); });
  std::vector<const read::Array*> largest = all_m;
  keep_likeliest(largest, most_paired, [](const read::Array* array) { return array->values.size(); });
  for (const read::Array* m : all_m) {
    for (const Polynomials& polynomials : std::ranges::count(largest, m) != 0 ? all_polynomials : likeliest) {
      if (std::ranges::count(polynomials.arrays, m) != 0) continue;
      if (const std::optional<StartsLayout> layout = best_pairing(polynomials, *m, options))
        keep_best(layouts, *layout);
    }
  }
  return layouts;
}

StartsLayout stated_layout(std::span<const read::Array* const> arrays, const manifest::SobolOptions& options) {
  const std::string fields = stated_fields(options);
  const auto count = [&](char field) { return std::ranges::count(fields, field); };
  if (count('m') != 1 || count('a') + count('p') != 1 || count('s') > 1 ||
      (arrays.size() != 1 && arrays.size() != fields.size())) {
    fail(options.fields.where(),
         "fields lists the parts of one array's records, or what each array in symbol holds\n"
         "note: it needs m and one polynomial, inner a or full p; the degree s and the dimension d may join them");
  }
  std::optional<StartsLayout> layout;
  if (arrays.size() == 1) {
    layout = record_layout(*arrays[0], options);
  } else if (const auto polynomials = stated_polynomials(*arrays[fields.find_first_of("ap")], count('a') != 0,
                                                         count('s') != 0 ? arrays[fields.find('s')] : nullptr)) {
    layout = best_pairing(*polynomials, *arrays[fields.find('m')], options);
  }
  if (!layout) fail(arrays[0]->declared, "read as fields says, this holds no dimension with starting values");
  return *layout;
}

bool holds_only_starts(const Grid& grid) {
  // Signed words would pass for padding.
  if (grid.rows < 2 || grid.row(1)[0] < -1) return false;
  const auto listed = [&](std::size_t r) { return r < grid.rows ? Entry{.m = grid.row(r)}.listed() : 0; };
  const std::size_t longest = std::max({listed(1), listed(2), listed(3), listed(4), listed(5)});
  // Row 0 may be the whole identity. Too few rows to grow must show their padding instead.
  const bool partial = std::min(listed(0), listed(1)) < longest || (grid.rows < 4 && grid.columns > grid.rows);
  return listed(1) <= 2 && listed(2) <= 3 && listed(3) <= 4 && partial;
}

bool lacks_polynomials(const read::Array& array) {
  if (!may_be_m(array) || !Grid::of(array)) return false;
  const Grid stored = *Grid::of(array);
  const auto holds_m = [](const Grid& grid) {
    return holds_only_starts(grid) && grid.row(std::min<std::size_t>(grid.rows - 1, 3))[0] == 1;
  };
  return holds_m(stored) || (!stored.ragged() && holds_m(stored.transposed()));
}

}  // namespace warptab::sobol
