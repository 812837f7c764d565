#include "sobol/reading/starts_layout.hpp"

#include <memory>
#include <set>
#include <string_view>

#include "limits.hpp"
#include "sobol/reading/starts_fit.hpp"

namespace warptab::sobol {
namespace {

constexpr std::size_t most_columns = 65;
/// A padding slot and the identity's.
constexpr std::size_t most_blanks = 2;

/// The polynomials of one array, as entries without their m values.
struct Polynomials {
  std::vector<const read::Array*> arrays;
  std::shared_ptr<const std::vector<Entry>> entries;
  /// The slots before the first polynomial, and whether one of them is the identity's 1.
  std::size_t blanks = 0;
  bool marks_identity = false;

  bool by_length() const { return entries->front().inner && !entries->front().stated_degree; }
};

/// The best layout offered so far.
class Contest {
 public:
  void offer(StartsLayout layout, bool (*holds)(const StartsFit&) = nullptr) {
    const StartsFit fit(layout.entries(sampled_entries));
    if (!(holds != nullptr ? holds(fit) : fit.holds()) || (best_ && fit.passed() <= best_->passed)) return;
    layout.tested = fit.entries;
    layout.passed = fit.passed();
    best_ = std::move(layout);
  }
  const std::optional<StartsLayout>& best() const { return best_; }

 private:
  std::optional<StartsLayout> best_;
};

/// Arrays are often declared larger than the table that they hold.
void drop_unused(std::vector<Entry>& entries) {
  while (!entries.empty() && (entries.back().m.all_zero() || entries.back().is_blank())) entries.pop_back();
}

/// `head` names the fields before the m values: the dimension d, the degree s, and the polynomial, inner a or full p.
Entry record(const Slice& row, std::string_view head) {
  const std::size_t field = head.find_first_of("ap");
  Entry entry{row[field], head[field] == 'a', std::nullopt, row.where(field), row.from(head.size())};
  if (head.find('s') != std::string_view::npos) entry.stated_degree = row[head.find('s')];
  return entry;
}

bool is_numbered(const Grid& grid) {
  std::size_t steps = 0;
  const std::size_t rows = std::min(grid.rows, sampled_entries);
  for (std::size_t r = 1; r < rows; ++r) steps += grid.row(r)[0] == grid.row(r - 1)[0] + 1 ? 1 : 0;
  return 2 * steps >= rows - 1;
}

void offer_records(Contest& contest, const Grid& grid) {
  // Rows that state their degree and stop there are recognised even if all their values or polynomials are bad.
  const auto holds_with_degree = [](const StartsFit& fit) {
    return fit.holds() || (fit.mostly(fit.delimited) && (fit.mostly(fit.valid) || fit.mostly(fit.primitive)));
  };
  for (const std::string_view head : {"dsa", "das", "dsp", "dps", "sa", "as", "sp", "ps", "da", "dp", "a", "p"}) {
    if (head.front() == 'd' && !is_numbered(grid)) continue;
    std::size_t blanks = 0;
    while (blanks < std::min(most_blanks, grid.rows) && record(grid.row(blanks), head).is_blank()) ++blanks;
    const auto entries = [rows = grid.without(blanks, 0), head](std::size_t limit) {
      std::vector<Entry> all;
      for (std::size_t r = 0; r < std::min(limit, rows.rows); ++r) all.push_back(record(rows.row(r), head));
      if (!rows.ragged()) drop_unused(all);
      return all;
    };
    contest.offer({{grid.array}, entries, blanks > 0 ? Lead::identity : Lead::nothing},
                  head.find('s') != std::string_view::npos ? +holds_with_degree : nullptr);
  }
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

/// Adds the polynomials that `read` gives, if the first ones are mostly primitive or their degrees are unknown.
template <class Read>
void add_polynomials(std::vector<Polynomials>& all, std::vector<const read::Array*> arrays, Read read) {
  std::vector<Entry> entries = read(sampled_entries);
  if (entries.empty()) return;
  const bool by_length = entries.front().inner && !entries.front().stated_degree;
  Polynomials found{std::move(arrays)};
  while (!by_length && found.blanks < std::min(most_blanks, entries.size()) && entries[found.blanks].is_blank()) {
    found.marks_identity = !entries[found.blanks].inner && entries[found.blanks].coefficients == 1;
    ++found.blanks;
  }
  while (!by_length && entries.size() > found.blanks && entries.back().is_blank()) entries.pop_back();
  const StartsFit fit{std::span(entries).subspan(found.blanks)};
  if (by_length ? entries.front().coefficients > 0 : !fit.mostly(fit.primitive)) return;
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

/// Whether the stated degrees are those of the full polynomials, a mutation or two aside.
bool agree(const Slice& values, const Slice& degrees) {
  const std::size_t count = std::min(values.size, sampled_entries);
  std::size_t same = 0;
  for (std::size_t i = 0; i < count; ++i) same += Entry{values[i]}.degree() == degrees[i] ? 1 : 0;
  return 4 * same >= 3 * count;
}

/// Those with stated degrees come first, for a program that has such an array goes by it.
std::vector<Polynomials> find_polynomials(std::span<const read::Array* const> arrays) {
  std::vector<Slice> lists;
  for (const read::Array* array : arrays) std::ranges::copy(lists_in(*array), std::back_inserter(lists));
  std::vector<Slice> degree_lists;
  std::ranges::copy_if(lists, std::back_inserter(degree_lists), may_be_degrees);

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
    add(values, true, {});
  }
  for (const read::Array* array : arrays) {
    add_polynomials(all, {array}, [&](std::size_t limit) { return grouped_polynomials(*array, limit); });
  }
  return all;
}

/// Apart from padding, nearly all of the first numbers are odd.
bool may_be_m(const read::Array& array) {
  const Slice first = Slice::all(array).front(4096);
  std::size_t odd = 0;
  std::size_t even = 0;
  for (std::size_t i = 0; i < first.size; ++i) {
    if (first[i] > 0) ++(first[i] % 2 == 1 ? odd : even);
  }
  return odd > 0 && odd >= 3 * even;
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
    for (std::size_t top = 0; top <= most_blanks && top < grid.rows; ++top) {
      Lead lead = Lead::nothing;
      if (polynomials.marks_identity || (top > 0 && grid.row(top - 1)[0] == 1)) {
        lead = Lead::identity;
      } else if (polynomials.blanks == 1 && top == 0 && grid.offset == 1 && grid.column_stride == count) {
        lead = Lead::padding;
      }
      contest.offer(pair_up(polynomials, m, lead, [rows = grid.without(top, 0)](std::size_t index, const auto&) {
        return index < rows.rows ? std::optional(rows.row(index)) : std::nullopt;
      }));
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
                    [](const StartsFit& fit) { return fit.holds() && 4 * fit.valid >= 3 * fit.entries; });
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
    const std::optional<Grid> grid = Grid::of(*array);
    Contest contest;
    if (grid) offer_records(contest, *grid);
    if (contest.best()) layouts.push_back(*contest.best());
  }
  if (arrays.size() < 2) return layouts;

  const std::vector<Polynomials> all_polynomials = find_polynomials(arrays);
  for (const read::Array* m : arrays) {
    if (!may_be_m(*m)) continue;
    for (const Polynomials& polynomials : all_polynomials) {
      if (std::ranges::count(polynomials.arrays, m) != 0) continue;
      if (const std::optional<StartsLayout> layout = best_pairing(polynomials, *m)) keep_best(layouts, *layout);
    }
  }
  return layouts;
}

std::optional<StartsLayout> implied_layout(const read::Array& array) {
  const std::optional<Grid> grid = Grid::of(array);
  Contest contest;
  for (std::size_t top = 0; grid && top < std::min(most_blanks, grid->rows); ++top) {
    const auto entries = [rows = grid->without(top, 0)](std::size_t limit) {
      std::vector<Entry> all;
      for (const Polynomial polynomial : primitive_polynomials(std::min({limit, rows.rows, limits::dimensions}))) {
        const Slice row = rows.row(all.size());
        all.push_back({polynomial, false, std::nullopt, row.where(0), row});
      }
      return all;
    };
    contest.offer({{&array}, entries, top > 0 ? Lead::identity : Lead::nothing}, [](const StartsFit& fit) {
      return !fit.filled && fit.mostly(fit.valid) && fit.mostly(fit.delimited);
    });
  }
  return contest.best();
}

bool lacks_polynomials(const read::Array& array) {
  if (!may_be_m(array) || !Grid::of(array)) return false;
  // The rows of the first dimensions grow longer, where those of a whole matrix are all full.
  const Grid stored = *Grid::of(array);
  const auto is_staircase = [](const Grid& grid) {
    if (grid.rows < 4) return false;
    const auto listed = [&](std::size_t r) { return Entry{.m = grid.row(r)}.listed(); };
    return listed(1) > 0 && listed(1) <= 2 && listed(2) <= 3 && listed(1) < listed(3) && grid.row(3)[0] == 1;
  };
  return is_staircase(stored) || (!stored.ragged() && is_staircase(stored.transposed()));
}

}  // namespace warptab::sobol
