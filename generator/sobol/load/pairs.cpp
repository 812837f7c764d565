#include "sobol/load/pairs.hpp"

#include <set>

namespace warptab::sobol {
namespace {

/// The polynomials that follow the list's blank slots.
struct PolynomialRun {
  Polynomials list;
  std::size_t blanks;

  std::size_t size() const { return list.entries->size() - blanks; }
  const Entry& operator[](std::size_t index) const { return (*list.entries)[blanks + index]; }
  /// Whether the last blank slot holds the identity's polynomial, 1.
  bool marks_identity() const {
    return blanks > 0 && !(*list.entries)[blanks - 1].inner && (*list.entries)[blanks - 1].coefficients == 1;
  }
  bool has_polynomial(std::size_t index) const { return index < size() && (*this)[index].coefficients > 0; }
};

/// Where no degree is stated, the last of the leading zeros is x + 1, unless a mutation has put a 0 after it.
std::vector<PolynomialRun> polynomial_runs(const Polynomials& list) {
  std::vector<PolynomialRun> runs;
  for (std::size_t blanks = 0; blanks <= most_blanks && blanks < list.entries->size(); ++blanks) {
    const Entry& first = (*list.entries)[blanks];
    if (list.by_length() ? first.coefficients == 0 : !first.is_blank()) runs.push_back({list, blanks});
    if (list.by_length() ? first.coefficients > 0 : !first.is_blank()) break;
  }
  return runs;
}

/// The ways to see an array as a row of m values for each dimension.
std::vector<Grid> m_grids(const read::Array& array, std::size_t polynomials) {
  constexpr std::size_t longest_row = 65;
  std::vector<Grid> grids;
  if (const std::optional<Grid> grid = Grid::of(array)) {
    grids = {*grid};
    if (!grid->ragged()) grids.push_back(grid->transposed());
  } else {
    for (std::size_t offset = Slice::all(array)[0] == 0 ? 2 : 1; offset-- > 0;) {
      const std::size_t size = array.values.size() - offset;
      std::set<std::size_t> strides = {polynomials, polynomials + 1, polynomials + most_blanks};
      for (std::size_t columns = 1; columns <= std::min(size, longest_row); ++columns) {
        if (size % columns != 0) continue;
        grids.push_back(Grid::cut(array, columns, offset));
        strides.insert(size / columns);
      }
      for (const std::size_t stride : strides) grids.push_back(Grid::cut(array, stride, offset).transposed());
    }
  }
  // A program that counts from 1 leaves a first column of zeros.
  for (std::size_t i = 0, count = grids.size(); i < count; ++i) {
    const Grid grid = grids[i];
    if (grid.rows > 0 && grid.row(grid.rows / 2)[0] == 0) grids.push_back(grid.without(0, 1));
  }
  return grids;
}

Lead lead_of(const PolynomialRun& run, const Grid& grid, std::size_t skipped_rows) {
  if (run.marks_identity() || (skipped_rows > 0 && grid.row(skipped_rows - 1)[0] == 1)) return Lead::identity;
  // Numerical Recipes interleaves the dimensions in one flat array, which counts from 1 or has room for every column.
  const bool interleaved =
      !Grid::of(*grid.array) && skipped_rows == 0 && grid.column_stride == run.size() && run.size() > 1;
  return interleaved && ((run.blanks == 1 && grid.offset == 1) || grid.columns >= 30) ? Lead::no_room : Lead::nothing;
}

StartsLayout rows_layout(const PolynomialRun& run, const Grid& grid, std::size_t skipped_rows) {
  const Grid rows = grid.without(skipped_rows, 0);
  const auto entries = [run, rows](std::size_t limit) {
    std::vector<Entry> all;
    for (std::size_t i = 0; i < std::min({limit, run.size(), rows.rows}); ++i) all.emplace_back(run[i]).m = rows.row(i);
    drop_unused(all);
    return all;
  };
  std::size_t used = rows.rows;
  while (used > 0 && Entry{.m = rows.row(used - 1)}.listed() == 0) --used;
  return {.entries = entries,
          .lead = lead_of(run, grid, skipped_rows),
          .stored_by = grid.column_stride == 1 ? StoredBy::dimension : StoredBy::column,
          .unpaired_m = used > run.size() ? std::optional(rows.row(run.size()).where(0)) : std::nullopt,
          .unused_polynomials = run.has_polynomial(used)};
}

/// Each dimension's m values follow the last one's directly, or after `gap` closing zeros.
std::optional<StartsLayout> packed_layout(const PolynomialRun& run, Slice rest, std::size_t gap) {
  std::vector<Slice> rows;
  while (rows.size() < run.size() && run[rows.size()].degree() > 0 && !rest.all_zero()) {
    rows.push_back(rest.front(static_cast<std::size_t>(run[rows.size()].degree())));
    if (gap > 0 && rest[rows.back().size] > 0) return std::nullopt;
    rest = rest.from(rows.back().size + gap);
  }
  const auto entries = [run, rows](std::size_t limit) {
    std::vector<Entry> all;
    for (std::size_t i = 0; i < std::min(limit, rows.size()); ++i) all.emplace_back(run[i]).m = rows[i];
    return all;
  };
  return StartsLayout{.entries = entries,
                      .lead = run.marks_identity() ? Lead::identity : Lead::nothing,
                      .stored_by = StoredBy::dimension,
                      .unpaired_m = rest.all_zero() ? std::nullopt : std::optional(rest.where(0)),
                      .unused_polynomials = run.has_polynomial(rows.size())};
}

void add_layouts(std::vector<StartsLayout>& layouts, const PolynomialRun& run, const read::Array& m, bool stated) {
  // One or two dimensions fit anywhere, so their arrays must correspond slot by slot.
  const bool few = run.size() < fewest_entries && !stated;
  for (const Grid& grid : m_grids(m, run.size())) {
    for (std::size_t skipped = 0; skipped <= most_blanks && skipped < grid.rows; ++skipped) {
      const bool slots_correspond = skipped == run.blanks && grid.rows == skipped + run.size();
      if (slots_correspond || !few) layouts.push_back(rows_layout(run, grid, skipped));
      if (!holds_only_padding(grid.row(skipped))) break;
    }
  }
  if (Grid::of(m) || run.list.by_length() || few) return;
  const Slice all = Slice::all(m);
  for (std::size_t skipped = 0; skipped <= most_blanks && holds_only_padding(all.front(skipped)); ++skipped) {
    for (const std::size_t gap : {0, 1}) {
      if (const auto layout = packed_layout(run, all.from(skipped), gap)) layouts.push_back(*layout);
    }
  }
}

}  // namespace

std::vector<StartsLayout> paired_layouts(const Polynomials& polynomials, const read::Array& m,
                                         const SobolOptions& options) {
  std::vector<StartsLayout> layouts;
  for (const PolynomialRun& run : polynomial_runs(polynomials)) add_layouts(layouts, run, m, options.fields.given());
  // After the identity comes x + 1. A layout that says otherwise has taken a real dimension for a blank slot.
  std::erase_if(layouts, [](const StartsLayout& layout) {
    const std::vector<Entry> first = layout.entries(1);
    return layout.lead == Lead::identity && !first.empty() && !first[0].stated_degree && first[0].inner &&
           first[0].degree() != 1;
  });
  for (StartsLayout& layout : layouts) {
    layout.arrays = polynomials.arrays;
    layout.arrays.insert(layout.arrays.begin(), &m);
  }
  return contenders(std::move(layouts), options);
}

}  // namespace warptab::sobol
