#include "sobol/load/matrix_layout.hpp"

#include <array>
#include <set>
#include <utility>

#include "sobol/recurrence.hpp"

namespace warptab::sobol {
namespace {

constexpr std::size_t most_columns = 64;

using Words = std::vector<std::uint64_t>;

int width(std::uint64_t word) { return static_cast<int>(std::bit_width(word)); }

/// Runs of dimensions from all over the table, which a wrong layout cannot pass by luck. Zero fill is left out.
std::vector<Words> sample(const Grid& grid, std::uint64_t mask) {
  constexpr std::size_t runs = 4;
  constexpr std::size_t run = 8;
  std::vector<Words> rows;
  for (std::size_t i = 0; i < std::min(grid.rows, runs * run); ++i) {
    const Slice row = grid.row(i / run * std::max(run, grid.rows / runs) + i % run);
    if (row.all_zero()) continue;
    Words& words = rows.emplace_back(grid.columns);
    for (std::size_t k = 0; k < row.size; ++k) words[k] = static_cast<std::uint64_t>(row[k]) & mask;
  }
  return rows;
}

/// The width of the widest word, leaving out a stray few, which are then reported as too wide.
int usual_width(const Slice& all, std::uint64_t mask) {
  std::array<std::size_t, 65> count{};
  for (std::size_t i = 0; i < all.size; ++i) ++count[width(static_cast<std::uint64_t>(all[i]) & mask)];
  int usual = 0;
  std::size_t wider = 0;
  for (int bits = 64; bits > 0; wider += count[bits--]) {
    if (count[bits] > 16 * wider) usual = bits;
  }
  return std::max(usual, 1);
}

/// Takes mirrored words. Column k counts if it ends on the diagonal, as Sobol's do, or if the first 2^k points are
/// stratified, which a scramble preserves. The first three strata are too often luck.
std::size_t sound_columns(const Words& words) {
  std::size_t sound = 0;
  Words reduced;
  for (std::size_t k = 0; k < words.size(); ++k) {
    if (reduced.size() == k) {
      std::uint64_t word = words[k];
      for (std::size_t i = 0; i < k; ++i) word ^= (word >> i & 1) * reduced[i];
      if ((word >> k & 1) != 0) reduced.push_back(word);
    }
    sound += words[k] >> k == 1 || (k >= 3 && reduced.size() > k) ? 1 : 0;
  }
  return sound;
}

/// The columns that end on the diagonal without the constant by which the first differs from 1/2.
std::size_t sound_but_for_constant(const Words& words, int bits) {
  const std::uint64_t constant = words[0] - realigned(1, 1, bits);
  std::size_t sound = 0;
  for (int k = 1; k < std::min<int>(words.size(), bits); ++k) {
    sound += std::countr_zero(words[k] - constant) == bits - 1 - k ? 1 : 0;
  }
  return sound;
}

/// An m_k is odd and below 2^k, and outside the identity seldom far below.
std::size_t sound_m(const Words& words) {
  std::size_t sound = 0;
  for (int k = 0; k < static_cast<int>(words.size()); ++k) {
    sound += words[k] % 2 == 1 && width(words[k]) <= k + 1 && width(words[k]) > k - 6 ? 1 : 0;
  }
  const auto ones = static_cast<std::size_t>(std::ranges::count(words, 1));
  return 10 * ones >= 9 * words.size() ? std::max(sound, ones) : sound;
}

/// Columns past the last bit have no diagonal to end on, so only the recurrence shows that they belong to the row.
bool goes_on_by_recurrence(const Words& words, int bits) {
  if (std::ssize(words) <= bits) return false;
  const std::optional<Words> upper = unscrambled(words, bits);
  const std::optional<Polynomial> polynomial = upper ? find_polynomial(*upper) : std::nullopt;
  return polynomial && 4 * degree(*polynomial) <= 3 * bits;
}

double evidence(const std::vector<Words>& rows, Values values, int bits) {
  std::size_t sound = 0;
  std::size_t total = 0;
  for (const Words& stored : rows) {
    Words words = stored;
    for (std::uint64_t& word : words) {
      if (values == Values::as_written) word = width(word) > bits ? 0 : mirrored(word, bits);
    }
    std::size_t columns = values == Values::m ? sound_m(words) : sound_columns(words);
    if (values == Values::as_written && bits >= 12) columns = std::max(columns, sound_but_for_constant(stored, bits));
    const bool whole = values == Values::as_written && columns > 0 && std::cmp_greater_equal(columns + 3, bits) &&
                       goes_on_by_recurrence(stored, bits);
    sound += whole ? words.size() : columns;
    total += words.size();
  }
  // A few words stand in the right place by chance, and so does a first column.
  const bool few = 5 * sound < 3 * total && sound < std::max<std::size_t>(8, 2 * rows.size());
  return total == 0 || few ? 0 : static_cast<double>(sound) / static_cast<double>(total);
}

/// Mirrored words and m values do not show their width. Programs that stop short of 30 columns still use 32 bits.
int right_aligned_width(const std::vector<Words>& rows, int columns, int usual) {
  const int least = columns < 30 || (columns > 32 && usual <= 32) ? 32 : columns;
  std::size_t wider = 0;
  for (const Words& words : rows) wider += std::ranges::count_if(words, [&](auto word) { return width(word) > least; });
  return 8 * wider > rows.size() * columns ? std::max(least, usual) : least;
}

MatrixLayout judge(const Grid& grid, StoredBy stored_by, std::uint64_t mask, int usual) {
  const std::vector<Words> rows = sample(grid, mask);
  MatrixLayout best{grid, stored_by, Values::as_written, usual, evidence(rows, Values::as_written, usual)};
  // A few bits cannot tell the points of more columns apart, and stand in the right place by chance.
  if (usual < std::min<int>(grid.columns, 12) || (usual < 8 && (best.evidence < 0.7 || usual == 1))) best.evidence = 0;
  const auto consider = [&](Values values, int bits) {
    const MatrixLayout layout{grid, stored_by, values, bits, evidence(rows, values, bits)};
    // Many a list of growing odd numbers passes for m values or mirrored words in part.
    const double least_for_m = grid.columns < 16 ? 0.95 : 0.7;
    const double least = values == Values::m ? least_for_m : values == Values::mirrored ? 0.4 : 0;
    if (layout.structured() && layout.evidence > std::max(least, best.evidence)) best = layout;
  };
  // A first column is 1/2, so it shows the width even if later words are too wide.
  std::array<int, 65> starts{};
  for (const Words& words : rows) ++starts[width(words.front())];
  const int commonest = static_cast<int>(std::ranges::max_element(starts) - starts.begin());
  for (const int bits : std::set{commonest, rows.empty() ? 0 : width(rows[0][0])}) {
    if (bits >= std::min<int>(grid.columns, 8) && bits != usual) consider(Values::as_written, bits);
  }
  const int bits = right_aligned_width(rows, static_cast<int>(grid.columns), usual);
  consider(Values::mirrored, bits);
  consider(Values::m, bits);
  return best;
}

/// Row numbers, or the zeros with which a program that counts from 1 pads its arrays.
bool is_margin(const Slice& edge) { return edge.counts_up() || edge.all_zero() || (edge.size == 1 && edge[0] == 1); }

/// The grid, and what is left of it without a top row or a left column that may be no data.
std::vector<Grid> without_margins(Grid grid) {
  if (grid.ragged()) return {grid};
  if (grid.rows > 1 && grid.columns > 3 && grid.row(0).from(1).counts_up()) grid = grid.without(1, 0);
  if (grid.rows > 2 && grid.columns > 1 && grid.column(0).counts_up()) grid = grid.without(0, 1);
  if (grid.rows > 1 && grid.columns > 1 && grid.row(0).all_zero() && grid.column(0).all_zero()) {
    return {grid.without(1, 1)};
  }
  std::vector<Grid> grids = {grid};
  const Slice edge = grid.column(0);
  if (grid.columns > 1 && is_margin(edge)) grids.push_back(grid.without(0, 1));
  return grids;
}

struct Arrangement {
  Grid grid;
  StoredBy stored_by;
};

std::vector<Arrangement> arrangements(const read::Array& array, bool flat, std::uint64_t mask, int usual) {
  std::vector<Arrangement> all;
  const auto add = [&](const Grid& stored, StoredBy stored_by) {
    for (const Grid& grid : without_margins(stored)) {
      if (grid.columns <= most_columns) all.push_back({grid, stored_by});
    }
  };
  if (const std::optional<Grid> grid = Grid::of(array); !flat) {
    add(*grid, StoredBy::dimension);
    if (!grid->ragged()) add(grid->transposed(), StoredBy::column);
    return all;
  }
  for (std::size_t offset = 0; offset <= (Slice::all(array)[0] == 0 ? 1 : 0); ++offset) {
    const std::size_t size = array.values.size() - std::min(offset, array.values.size());
    Grid opening = Grid::cut(array, 16, offset);
    opening.rows = 1;
    const bool opens_soundly = judge(opening, StoredBy::dimension, mask, usual).structured();
    for (std::size_t columns = std::min(size, most_columns + 1); columns >= 4; --columns) {
      // A short last row is kept, so that a table that lacks words is reported and not cut in some other way.
      if (size % columns != 0 && !opens_soundly) continue;
      Grid rows = Grid::cut(array, columns, offset);
      if (size % columns != 0 && rows.row(rows.rows - 1).all_zero()) {
        // Zeros after a lone dimension are its own last columns.
        if (size <= most_columns) continue;
        --rows.rows;
      }
      add(rows, StoredBy::dimension);
      if (size % columns != 0 || columns == size) continue;
      add(Grid::cut(array, size / columns, offset).transposed(), StoredBy::column);
    }
  }
  return all;
}

/// Cutting true rows in half leaves every second half looking sound, so of near equals the longer rows win.
std::optional<MatrixLayout> soundest(const std::vector<MatrixLayout>& layouts, bool flat) {
  if (std::ranges::none_of(layouts, &MatrixLayout::structured)) return std::nullopt;
  const MatrixLayout& top = *std::ranges::max_element(layouts, {}, &MatrixLayout::evidence);
  const MatrixLayout* best = &top;
  for (const MatrixLayout& layout : layouts) {
    const bool longer = layout.grid.columns > best->grid.columns && layout.grid.columns % top.grid.columns == 0;
    if (flat && longer && layout.stored_by == top.stored_by && layout.evidence >= 0.8 * top.evidence) best = &layout;
  }
  MatrixLayout layout = *best;
  if (layout.grid.rows > 1 && layout.grid.row(0).all_zero()) {
    // A row of zeros is padding before the identity; else it is a damaged dimension 1.
    const Slice next = layout.grid.row(1);
    const bool identity = next[1] == next[0] / 2 || next[1] == next[0] * 2 || (next[1] == 1 && next[2] == 1) ||
                          (next[0] < 0 && next[1] == -next[0] / 2);
    if (identity) layout.grid = layout.grid.without(1, 0);
  }
  return layout;
}

/// With no structure to go by: a net has no fewer columns than dimensions, or as many columns as bits.
std::vector<MatrixLayout> by_shape(std::vector<MatrixLayout> layouts, bool flat,
                                   const manifest::SobolOptions& options) {
  const auto prefer = [&](auto fits) {
    if (std::ranges::any_of(layouts, fits)) std::erase_if(layouts, [&](const auto& layout) { return !fits(layout); });
  };
  if (flat) {
    std::erase_if(layouts, [&](const MatrixLayout& layout) {
      return layout.grid.columns != options.columns.if_given() || layout.grid.offset != 0;
    });
  }
  prefer([](const MatrixLayout& layout) {
    return layout.grid.left == 0 || (layout.grid.rows > 2 && !layout.grid.column(0).all_zero());
  });
  if (!flat) {
    prefer([](const MatrixLayout& layout) {
      const auto bits = static_cast<std::size_t>(layout.bits);
      const Grid& grid = layout.grid;
      return layout.stored_by == StoredBy::dimension && grid.rows != bits &&
             (grid.columns > grid.rows || grid.columns == bits);
    });
  }
  return layouts;
}

}  // namespace

std::uint64_t word_mask(const read::Array& array) {
  const Slice all = Slice::all(array);
  Integer least = 0;
  Integer most = 0;
  for (std::size_t i = 0; i < all.size; ++i) {
    least = std::min(least, all[i]);
    most = std::max(most, all[i]);
  }
  return low_bits(least < 0 && least >= INT32_MIN && most <= INT32_MAX ? 32 : 64);
}

std::vector<MatrixLayout> matrix_layouts(const read::Array& array, const manifest::SobolOptions& options) {
  const std::uint64_t mask = word_mask(array);
  const int usual = usual_width(Slice::all(array), mask);
  const std::optional<StoredBy> wanted = options.stored_by.if_given();
  const auto judge_all = [&](bool flat) {
    std::vector<MatrixLayout> layouts;
    for (const auto& [grid, stored_by] : arrangements(array, flat, mask, usual)) {
      if (stored_by == wanted.value_or(stored_by)) layouts.push_back(judge(grid, stored_by, mask, usual));
    }
    return layouts;
  };
  const bool flat = !Grid::of(array);
  std::vector<MatrixLayout> layouts = judge_all(flat);
  std::optional<MatrixLayout> best = soundest(layouts, flat);
  if (!flat && (!best || best->evidence < 0.9)) {
    // The rows may be no more than the lines, or the short vectors, into which a flat table was wrapped.
    const std::optional<MatrixLayout> unwrapped = soundest(judge_all(true), true);
    // Cutting the zeros off short rows also makes them look sounder.
    const bool whole_rows =
        unwrapped && unwrapped->grid.columns >= 16 && (unwrapped->grid.rows == 1 || !unwrapped->grid.row(1).all_zero());
    if (whole_rows && best) {
      const double factor = unwrapped->grid.columns > best->grid.columns ? 1.15 : 1.5;
      if (unwrapped->evidence > factor * best->evidence) best = unwrapped;
    } else if (whole_rows) {
      best = unwrapped;
    }
  }
  if (best) return {*best};
  return by_shape(std::move(layouts), flat, options);
}

bool fills_its_words(const MatrixLayout& layout) {
  const std::vector<Words> rows = sample(layout.grid, word_mask(*layout.grid.array));
  std::size_t wide = 0;
  for (const Words& words : rows) {
    wide += std::ranges::count_if(words, [&](std::uint64_t word) { return width(word) > layout.bits - 3; });
  }
  const std::size_t columns = layout.grid.columns;
  // Any small numbers fill narrow words, but few are independent.
  const auto is_regular = [&](const Words& words) { return columns > 2 && std::cmp_equal(rank(words), columns); };
  if (layout.bits < 16 && !std::ranges::all_of(rows, is_regular)) return false;
  return static_cast<std::size_t>(layout.bits) >= std::min<std::size_t>(columns, 30) && wide > 0 &&
         4 * wide >= rows.size() * columns;
}

bool is_convincing(const MatrixLayout& layout) {
  std::size_t mixed = 0;
  for (const Words& words : sample(layout.grid, word_mask(*layout.grid.array))) {
    mixed += std::ranges::count_if(words, [](std::uint64_t word) { return std::popcount(word) > 1; });
  }
  // Small numbers stand in the right place by chance.
  const Grid& grid = layout.grid;
  const bool clear = layout.evidence >= 0.9 || (layout.structured() && layout.bits >= 16 && grid.columns >= 16);
  return clear && grid.rows > 1 && grid.columns >= 8 && mixed >= 7;
}

}  // namespace warptab::sobol
