#include "sobol/load/starts_layout.hpp"

#include <fmt/format.h>

#include <array>

#include <algorithm>
#include "sobol/recurrence.hpp"

namespace warptab::sobol {
namespace {

/// A table reaches this degree after millions of dimensions. Above it lie the random words of unrelated arrays,
/// which would be slow to test.
constexpr int highest_first_degree = 27;
/// So many entries do not fit by chance, even with some faults.
constexpr std::size_t ample_entries = 16;

bool has_primitive_polynomial(const Entry& entry) {
  const Polynomial polynomial = entry.polynomial();
  const bool in_range = entry.coefficients == (entry.inner ? inner_of(polynomial) : polynomial);
  return in_range && degree(polynomial) <= highest_first_degree && is_primitive(polynomial);
}

bool has_valid_m(const Entry& entry, int degree) {
  for (int k = 0; k < degree; ++k) {
    if (entry.m[k] % 2 != 1 || entry.m[k] >> (k + 1) != 0) return false;
  }
  return true;
}

bool is_delimited(const Entry& entry, int degree) {
  const auto listed = static_cast<int>(entry.listed());
  if (listed <= degree) return listed == degree;
  if (holds_only_padding(entry.m.from(degree))) return true;
  std::array<std::uint64_t, 64> columns{};
  for (int k = 0; k < std::min(listed, 64); ++k) {
    columns[k] = realigned(static_cast<std::uint64_t>(entry.m[k]), k + 1, 64);
    if (k < degree) continue;
    if (m_of(next_column(entry.polynomial(), std::span(columns).first(k)), k, 64) != entry.m[k]) return false;
  }
  return true;
}

bool fits(const StartsLayout& layout) {
  const StartsEvidence& evidence = layout.evidence;
  const bool few = evidence.entries() < fewest_entries;
  if (few && layout.entries(fewest_entries).front().degree() != 1) return false;
  // Leaving numbers out could make a small, ruined table look sound.
  if (!layout.uses_every_number() && evidence.entries() < ample_entries) {
    return evidence.all().flawless() && evidence.entries() > fewest_entries;
  }
  // Records that state their degree and stop there show their layout, even if one of the other tests fails.
  if (layout.fields.find('s') != std::string::npos && Grid::of(*layout.arrays[0])) {
    return evidence.delimited.fits() && (evidence.primitive.fits() || evidence.valid.fits());
  }
  if (few) return evidence.all().flawless();
  // Rows that are filled to their end cannot show where they stop, so only their number places them.
  const bool placed = evidence.delimited.fits() || (layout.stored_by && layout.uses_every_number());
  return evidence.primitive.fits() && evidence.valid.fits() && placed;
}

}  // namespace

std::size_t Entry::listed() const {
  std::size_t count = std::min<std::size_t>(m.size, 65);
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

StartsEvidence::StartsEvidence(std::span<const Entry> entries) {
  std::vector<Polynomial> seen;
  for (const Entry& entry : entries) {
    const bool testable = !entry.is_blank() && entry.degree() <= highest_degree;
    const int s = static_cast<int>(entry.degree());
    primitive.add(testable && std::ranges::count(seen, entry.polynomial()) == 0 && has_primitive_polynomial(entry));
    valid.add(testable && has_valid_m(entry, s));
    delimited.add(testable && is_delimited(entry, s));
    if (testable) seen.push_back(entry.polynomial());
  }
}

std::string StartsLayout::choice() const {
  return stored_by ? setting("stored_by", *stored_by) : fmt::format("fields = [\"{}\"]", fmt::join(fields, "\", \""));
}

std::vector<StartsLayout> contenders(std::vector<StartsLayout> layouts, const SobolOptions& options) {
  const bool stated = options.fields.given();
  std::erase_if(layouts, [&](const StartsLayout& layout) {
    return layout.stored_by && layout.stored_by != options.stored_by.value_or(*layout.stored_by);
  });
  for (StartsLayout& layout : layouts) layout.evidence = StartsEvidence(layout.entries(sampled_entries));
  std::erase_if(layouts, [](const StartsLayout& layout) { return layout.evidence.entries() == 0; });
  const auto is_whole = [&](const StartsLayout& layout) {
    return layout.uses_every_number() && (stated || fits(layout));
  };
  // Where a polynomial is missing, a layout that is off by one row uses every number and the right one does not. Its
  // rows then run past their degrees, which a mutated value does not make them do.
  const bool may_be_shifted = std::ranges::none_of(
      layouts, [&](const StartsLayout& layout) { return is_whole(layout) && layout.evidence.delimited.flawless(); });
  if (std::ranges::any_of(layouts, is_whole)) {
    std::erase_if(layouts, [&](const StartsLayout& layout) {
      const StartsEvidence& evidence = layout.evidence;
      const bool is_sound = evidence.all().flawless() && evidence.entries() > fewest_entries;
      if (may_be_shifted && layout.unpaired_m && is_sound) return false;
      return !layout.uses_every_number() && (stated || evidence.entries() < ample_entries);
    });
  }
  std::ranges::stable_sort(layouts, {}, [](const StartsLayout& layout) {
    return std::pair(layout.evidence.all().failure_rate(), !layout.uses_every_number());
  });
  const auto best = stated ? layouts.begin() : std::ranges::find_if(layouts, fits);
  if (best == layouts.end()) return {};

  // Among so few entries, one fault more or less is chance.
  const bool can_win = best->evidence.entries() > fewest_entries || best->evidence.all().flawless();
  std::vector found = {*best};
  for (const StartsLayout& other : layouts) {
    if (&other == &*best || (can_win && best->evidence.all().clearly_beats(other.evidence.all()))) continue;
    if (stated && other.stored_by == best->stored_by) continue;
    // A badly mutated table does not fit, but it still uses every number.
    if (other.uses_every_number() || (!best->uses_every_number() && fits(other))) found.push_back(other);
  }
  return found;
}

bool holds_only_padding(const Slice& numbers) {
  for (std::size_t k = 0; k < numbers.size; ++k) {
    if (numbers[k] > 1) return false;
  }
  return true;
}

void drop_unused(std::vector<Entry>& entries) {
  while (!entries.empty() && entries.back().listed() == 0) entries.pop_back();
}

bool may_be_m(const read::Array& array) {
  const Slice all = Slice::all(array);
  Evidence odd;
  bool opens_with_one = false;
  bool only_ones = true;
  for (std::size_t i = 0; i < all.size; ++i) {
    if (all[i] <= 0) continue;
    opens_with_one = opens_with_one || (all[i] == 1 && odd.tests <= most_blanks);
    only_ones = only_ones && all[i] == 1;
    odd.add(all[i] % 2 == 1);
  }
  // Many ones and nothing else are flags or single bits.
  return opens_with_one && odd.fits() && (!only_ones || odd.tests < 8);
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
  const std::optional<Grid> stored = Grid::of(array);
  if (!stored || !may_be_m(array)) return false;
  const auto holds_m = [](const Grid& grid) {
    return holds_only_starts(grid) && grid.row(std::min<std::size_t>(grid.rows - 1, 3))[0] == 1;
  };
  return holds_m(*stored) || (!stored->ragged() && holds_m(stored->transposed()));
}

}  // namespace warptab::sobol
