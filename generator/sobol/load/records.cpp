#include "sobol/load/records.hpp"

#include <string_view>

#include "base/limits.hpp"

namespace warptab::sobol {
namespace {

/// Each letter of `fields` is the dimension d, the degree s, the inner polynomial a, the full one p, or the m values,
/// which come first or last.
Entry record(const Slice& row, std::string_view fields) {
  const std::size_t others = fields.size() - 1;
  const bool m_first = fields.front() == 'm';
  const Slice m = m_first ? row.front(row.size - std::min(row.size, others)) : row.from(others);
  const Slice head = m_first ? row.from(m.size) : row;
  const std::string_view names = fields.substr(m_first ? 1 : 0);
  const auto field = [&](char name) {
    return names.find(name) == std::string_view::npos ? std::nullopt : std::optional(head[names.find(name)]);
  };
  const std::size_t polynomial = names.find_first_of("ap");
  return {head[polynomial], names[polynomial] == 'a', field('s'), head.where(polynomial), m, field('d')};
}

std::vector<std::string> fields_to_try(const SobolOptions& options) {
  const std::string stated = stated_fields(options);
  if (stated.empty()) {
    return {"dsam", "dasm", "dspm", "dpsm", "sam", "asm", "spm", "psm", "dam",
            "dpm",  "am",   "pm",   "msa",  "mas", "msp", "mps", "mp"};
  }
  if (!stated.starts_with('m') && !stated.ends_with('m')) {
    fail(options.fields.where(), "the m values must be the first or the last of a record's fields");
  }
  return {stated};
}

/// A field is taken for the dimension only if it counts up. The last number of any row of odd numbers would pass for a
/// polynomial, so m values that come first must start at a low degree.
bool is_plausible(std::span<const Entry> entries, std::string_view fields) {
  Evidence counting;
  for (std::size_t i = 1; i < entries.size() && entries[i].number; ++i) {
    counting.add(entries[i].number == *entries[i - 1].number + 1);
  }
  if (entries.empty() || (counting.tests > 0 && !counting.fits())) return false;
  return fields.front() != 'm' || (entries.size() >= fewest_entries && entries.front().degree() <= 2);
}

StartsLayout rows_layout(const Grid& grid, const std::string& fields) {
  std::size_t blanks = 0;
  while (blanks < std::min(most_blanks, grid.rows) && record(grid.row(blanks), fields).is_blank()) {
    // Only an unused slot stands before the identity.
    if (grid.row(blanks++)[0] > 0) break;
  }
  const auto entries = [rows = grid.without(blanks, 0), fields](std::size_t limit) {
    std::vector<Entry> all;
    for (std::size_t r = 0; r < std::min(limit, rows.rows); ++r) all.push_back(record(rows.row(r), fields));
    if (!rows.ragged()) drop_unused(all);
    return all;
  };
  return {{grid.array}, entries, blanks > 0 ? Lead::identity : Lead::nothing, fields};
}

/// Each record is as long as its degree calls for, and the next follows at once.
StartsLayout run_layout(const read::Array& array, const std::string& fields) {
  const Slice whole = Slice::all(array);
  const bool blank = record(whole, fields).is_blank();
  const auto entries = [run = whole.from(blank ? fields.size() - 1 : 0), fields](std::size_t limit) {
    std::vector<Entry> all;
    for (Slice rest = run; all.size() < limit && !rest.all_zero();) {
      Entry& entry = all.emplace_back(record(rest, fields));
      const auto degree = static_cast<std::size_t>(std::clamp<Integer>(entry.degree(), 0, highest_degree));
      rest = entry.m.from(degree);
      entry.m = entry.m.front(degree);
    }
    return all;
  };
  return {{&array}, entries, blank ? Lead::identity : Lead::nothing, fields};
}

/// A run ends each record at its degree by construction, so only its values are evidence.
bool has_valid_values(const StartsLayout& run) {
  const StartsEvidence evidence(run.entries(sampled_entries));
  return evidence.entries() > 1 && evidence.valid.fits() && evidence.primitive.fits();
}

}  // namespace

std::vector<StartsLayout> record_layouts(const read::Array& array, const SobolOptions& options) {
  const bool stated = options.fields.given();
  const std::optional<Grid> stored = Grid::of(array);
  const std::size_t size = array.values.size();
  std::vector<Grid> grids;
  if (stored) grids.push_back(*stored);
  for (std::size_t columns = 4; !stored && columns <= highest_degree && columns * fewest_entries <= size; ++columns) {
    if (size % columns == 0) grids.push_back(Grid::cut(array, columns));
  }
  std::vector<StartsLayout> layouts;
  for (const std::string& fields : fields_to_try(options)) {
    for (const Grid& grid : grids) layouts.push_back(rows_layout(grid, fields));
    if (stored || fields.front() == 'm' || fields.find_first_of("sp") == std::string::npos) continue;
    if (StartsLayout run = run_layout(array, fields); stated || has_valid_values(run)) layouts.push_back(run);
  }
  std::erase_if(layouts, [&](const StartsLayout& layout) {
    return !stated && !is_plausible(layout.entries(sampled_entries), layout.fields);
  });
  return contenders(std::move(layouts), options);
}

std::vector<StartsLayout> implied_layouts(const read::Array& array, const SobolOptions& options) {
  const std::optional<Grid> grid = Grid::of(array);
  if (!grid) return {};
  // Without a row for the identity, the second row is the first to hold two values.
  const bool identity = grid->rows > 1 && grid->row(1)[1] == 0;
  const auto entries = [rows = grid->without(identity ? 1 : 0, 0)](std::size_t limit) {
    std::vector<Entry> all;
    for (const Polynomial polynomial : primitive_polynomials(std::min({limit, rows.rows, limits::dimensions + 1}))) {
      const Slice row = rows.row(all.size());
      all.push_back({polynomial, false, std::nullopt, row.where(0), row});
    }
    return all;
  };
  return contenders({{{&array}, entries, identity ? Lead::identity : Lead::nothing, "m"}}, options);
}

}  // namespace warptab::sobol
