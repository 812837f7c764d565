#include "sobol/reading/starts_layout.hpp"

#include <set>

#include "sobol/reading/polynomial_lists.hpp"
#include "sobol/reading/records.hpp"
#include "sobol/reading/starts_fit.hpp"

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

StartsLayout pair_up(const Polynomials& polynomials, const read::Array& m, Lead lead,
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
  return {arrays, entries, lead};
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
      const auto m_of = [rows = grid.without(top, 0)](std::size_t index, const std::vector<Entry>&) {
        return index < rows.rows ? std::optional(rows.row(index)) : std::nullopt;
      };
      contest.offer(pair_up(polynomials, m, lead, m_of), [&](const StartsFit& fit) {
        // Rows that are padded with ones fit at any offset, so only their number can place them.
        const bool padded = top == exact && fit.nearly_all(fit.primitive) && fit.nearly_all(fit.valid);
        const bool holds = fit.filled ? padded || (fit.holds() && fit.nearly_all(fit.delimited)) : fit.holds();
        return holds && fit.entries >= std::min(count, fewest_entries);
      });
    }
  }
}

/// Each dimension's m values directly after the last one's, or after a closing 0.
void offer_packed(Contest& contest, const Polynomials& polynomials, const read::Array& m) {
  for (std::size_t start = 0; start <= most_blanks; ++start) {
    for (const std::size_t gap : {0, 1}) {
      const auto m_of = [=, all = Slice::all(m)](std::size_t index, const std::vector<Entry>& before) {
        const Slice rest = all.from(index == 0 ? start : before.back().m.first + before.back().m.size + gap);
        const Integer degree = (*polynomials.entries)[polynomials.blanks + index].degree();
        return rest.size > 0 && degree > 0 ? std::optional(rest.front(degree)) : std::nullopt;
      };
      // Such rows end at the degree by construction, so only nearly flawless values are evidence.
      contest.offer(pair_up(polynomials, m, polynomials.marks_identity ? Lead::identity : Lead::nothing, m_of),
                    [](const StartsFit& fit) {
                      return fit.entries >= fewest_entries && fit.holds() && 4 * fit.valid >= 3 * fit.entries;
                    });
    }
  }
}

std::optional<StartsLayout> best_pairing(Polynomials polynomials, const read::Array& m) {
  Contest contest;
  offer_rows(contest, polynomials, m);
  if (!polynomials.by_length()) {
    const bool flawless = contest.best() && contest.best()->passed == 3 * contest.best()->tested &&
                          2 * contest.best()->tested > std::min(sampled_entries, polynomials.entries->size());
    if (!Grid::of(m) && !flawless) offer_packed(contest, polynomials, m);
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

std::vector<StartsLayout> starts_layouts(std::span<const read::Array* const> arrays) {
  std::vector<StartsLayout> layouts;
  for (const read::Array* array : arrays) {
    if (const std::optional<StartsLayout> layout = record_layout(*array)) layouts.push_back(*layout);
  }
  if (arrays.size() < 2) return layouts;

  const std::vector<Polynomials> all_polynomials = find_polynomials(arrays);
  std::vector<const read::Array*> all_m;
  std::ranges::copy_if(arrays, std::back_inserter(all_m), [](const read::Array* array) { return may_be_m(*array); });
  keep_likeliest(all_m, [](const read::Array* array) { return array->values.size(); });
  for (const read::Array* m : all_m) {
    for (const Polynomials& polynomials : all_polynomials) {
      if (std::ranges::count(polynomials.arrays, m) != 0) continue;
      if (const std::optional<StartsLayout> layout = best_pairing(polynomials, *m)) keep_best(layouts, *layout);
    }
  }
  return layouts;
}

bool holds_only_starts(const Grid& grid) {
  if (grid.rows < 4) return false;
  const auto listed = [&](std::size_t r) { return Entry{.m = grid.row(r)}.listed(); };
  return listed(1) <= 2 && listed(2) <= 3 && listed(3) <= 4 && listed(1) < std::max(listed(2), listed(3));
}

bool lacks_polynomials(const read::Array& array) {
  if (!may_be_m(array) || !Grid::of(array)) return false;
  const Grid stored = *Grid::of(array);
  const auto holds_m = [](const Grid& grid) { return holds_only_starts(grid) && grid.row(3)[0] == 1; };
  return holds_m(stored) || (!stored.ragged() && holds_m(stored.transposed()));
}

}  // namespace warptab::sobol
