#include "sobol/load/records.hpp"

#include <string_view>

#include "base/limits.hpp"
#include "sobol/load/starts_fit.hpp"

namespace warptab::sobol {
namespace {

/// `head` names the fields before the m values: the dimension d, the degree s, and the polynomial, inner a or full p.
/// If it starts with m, the fields follow the m values instead.
Entry record(const Slice& row, std::string_view head) {
  if (head.front() == 'm') {
    const std::size_t count = row.size - std::min(row.size, head.size() - 1);
    Entry entry = record(row.from(count), head.substr(1));
    entry.m = row.front(count);
    return entry;
  }
  const std::size_t field = head.find_first_of("ap");
  Entry entry{row[field], head[field] == 'a', std::nullopt, row.where(field), row.from(head.size())};
  if (head.find('s') != std::string_view::npos) entry.stated_degree = row[head.find('s')];
  if (head.find('d') != std::string_view::npos) entry.number = row[head.find('d')];
  return entry;
}

/// The first degrees, 1, 2, 3, 3, count up too, so rows that state no other degree must do so more steadily.
bool is_numbered(const Grid& grid, bool has_degree) {
  std::size_t steps = 0;
  const std::size_t rows = std::min(grid.rows, sampled_entries);
  for (std::size_t r = 1; r < rows; ++r) steps += grid.row(r)[0] == grid.row(r - 1)[0] + 1 ? 1 : 0;
  return 4 * steps >= (has_degree ? 2 : 3) * (rows - 1);
}

/// Rows that state their degree and stop there are recognised even if all their values or polynomials are bad.
bool holds_with_degree(const StartsFit& fit) {
  return fit.holds() || (fit.mostly(fit.delimited) && (fit.mostly(fit.valid) || fit.mostly(fit.primitive)));
}

using Heads = std::vector<std::string>;

/// The one head that `fields` states, or else the `usual` ones.
Heads heads_to_try(const manifest::SobolOptions& options, const Heads& usual) {
  std::string fields = stated_fields(options);
  if (fields.empty()) return usual;
  if (fields.ends_with('m')) {
    fields.pop_back();
  } else if (!fields.starts_with('m')) {
    fail(options.fields.where(), "the m values must be the first or the last of a record's fields");
  }
  return {fields};
}

void offer_rows(Contest& contest, const Grid& grid, bool cut, const Heads& heads) {
  for (const std::string& head : heads) {
    const bool has_degree = head.find('s') != std::string::npos;
    if (heads.size() > 1 && head.front() == 'd' && !is_numbered(grid, has_degree)) continue;
    std::size_t blanks = 0;
    while (blanks < std::min(most_blanks, grid.rows) && record(grid.row(blanks), head).is_blank()) ++blanks;
    const Grid rows = grid.without(blanks, 0);
    const auto entries = [rows, head](std::size_t limit) {
      std::vector<Entry> all;
      for (std::size_t r = 0; r < std::min(limit, rows.rows); ++r) all.push_back(record(rows.row(r), head));
      if (!rows.ragged()) drop_unused(all);
      return all;
    };
    const auto holds = [&](const StartsFit& fit) {
      if (head.front() == 'm') return fit.entries >= fewest_entries && fit.holds() && fit.nearly_all(fit.delimited);
      if (fit.entries < fewest_entries && (cut || fit.entries < rows.rows || blanks == most_blanks)) return false;
      return !cut && has_degree ? holds_with_degree(fit) : fit.holds();
    };
    const auto is_whole = [&](std::size_t used) {
      return used == sampled_entries || used == rows.rows || rows.row(used)[0] <= 0;
    };
    contest.offer({{grid.array}, entries, blanks > 0 ? Lead::identity : Lead::nothing, head}, holds, is_whole);
  }
}

/// Each record is as long as its degree calls for, and the next follows at once.
void offer_run(Contest& contest, const read::Array& array, const std::string& head) {
  const Entry first = record(Slice::all(array), head);
  const auto entries = [&array, head, start = first.is_blank() ? head.size() : 0](std::size_t limit) {
    std::vector<Entry> all;
    for (Slice rest = Slice::all(array).from(start); rest.size > 0 && all.size() < limit && !rest.all_zero();) {
      Entry& entry = all.emplace_back(record(rest, head));
      const auto degree = static_cast<std::size_t>(std::clamp<Integer>(entry.degree(), 0, highest_degree));
      rest = entry.m.from(degree);
      entry.m = entry.m.front(degree);
    }
    return all;
  };
  contest.offer({{&array}, entries, first.is_blank() ? Lead::identity : Lead::nothing, head}, [](const StartsFit& fit) {
    if (fit.entries <= fewest_entries) return fit.entries > 1 && fit.passed() == 3 * fit.entries && fit.unusual == 0;
    return fit.holds() && 4 * fit.valid >= 3 * fit.entries;
  });
}

}  // namespace

std::optional<StartsLayout> record_layout(const read::Array& array, const manifest::SobolOptions& options) {
  const Heads heads = heads_to_try(options, {"dsa", "das", "dsp", "dps", "sa", "as", "sp", "ps", "da", "dp", "a", "p",
                                             "msa", "mas", "msp", "mps", "mp"});
  Contest contest(options);
  if (const std::optional<Grid> grid = Grid::of(array)) {
    offer_rows(contest, *grid, false, heads);
    return contest.best();
  }
  const std::size_t size = array.values.size();
  for (std::size_t columns = 4; columns <= highest_degree && columns * fewest_entries <= size; ++columns) {
    if (size % columns == 0) offer_rows(contest, Grid::cut(array, columns), true, heads);
  }
  for (const std::string& head : heads_to_try(options, {"dsa", "sa", "as", "sp"})) {
    if (!head.starts_with('m')) offer_run(contest, array, head);
  }
  return contest.best();
}

std::optional<StartsLayout> implied_layout(const read::Array& array, bool declared,
                                           const manifest::SobolOptions& options) {
  const std::optional<Grid> grid = Grid::of(array);
  Contest contest(options);
  for (std::size_t top = 0; grid && top < std::min(most_blanks, grid->rows); ++top) {
    const auto entries = [rows = grid->without(top, 0)](std::size_t limit) {
      std::vector<Entry> all;
      for (const Polynomial polynomial : primitive_polynomials(std::min({limit, rows.rows, limits::dimensions + 1}))) {
        const Slice row = rows.row(all.size());
        all.push_back({polynomial, false, std::nullopt, row.where(0), row});
      }
      return all;
    };
    const auto holds = [&](const StartsFit& fit) {
      const bool stops = grid->ragged() ? !fit.filled : holds_only_starts(*grid);
      return (declared || stops) && fit.mostly(fit.valid) && fit.mostly(fit.delimited);
    };
    // Without a row for the identity, the second row is the first to hold two values.
    const auto is_whole = [&](std::size_t) { return grid->rows == 1 || (grid->row(1)[1] == 0) == (top > 0); };
    contest.offer({{&array}, entries, top > 0 ? Lead::identity : Lead::nothing}, holds, is_whole);
  }
  return contest.best();
}

}  // namespace warptab::sobol
