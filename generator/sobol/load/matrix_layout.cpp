// Column k of a Sobol matrix is a word whose last set bit is its k-th from the top: 0x80000000, then 0x40000000 or
// 0xc0000000, and so on. Each word that ends there is a test passed. Read in the wrong order, with the wrong row length
// or with its bits reversed, a table passes almost none.
#include "sobol/load/matrix_layout.hpp"

#include <array>
#include <set>
#include <utility>

#include <algorithm>
#include "sobol/recurrence.hpp"

namespace warptab::sobol {
namespace {

constexpr std::size_t most_columns = 64;
/// Narrower words end on the diagonal by chance.
constexpr int telling_bits = 12;

using Words = std::vector<std::uint64_t>;

int width(std::uint64_t word) { return static_cast<int>(std::bit_width(word)); }

/// Runs of dimensions from all over the table, which a wrong layout cannot pass by luck. Zero fill is left out.
std::vector<Words> sampled_rows(const Grid& grid, std::uint64_t mask) {
  constexpr std::size_t runs = 4;
  constexpr std::size_t run = 8;
  std::vector<Words> rows;
  for (std::size_t i = 0; i < std::min(grid.rows, runs * run); ++i) {
    const Slice row = grid.row(i / run * std::max(run, grid.rows / runs) + i % run);
    Words words(row.size);
    for (std::size_t k = 0; k < row.size; ++k) words[k] = static_cast<std::uint64_t>(row[k]) & mask;
    while (!words.empty() && words.back() == 0) words.pop_back();
    if (!words.empty()) rows.push_back(std::move(words));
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

/// Column k counts if it ends on the diagonal, as Sobol's do, or if the first 2^k points are stratified, which a
/// scramble preserves. The first three strata are too often luck.
std::size_t sound_mirrored_words(const Words& words) {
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

/// Columns past the last bit have no diagonal to end on, so only the recurrence shows that they belong to the row.
bool goes_on_by_recurrence(const Words& words, int bits) {
  if (std::ssize(words) <= bits) return false;
  const std::optional<Words> upper = unscrambled(words, bits);
  const std::optional<Polynomial> polynomial = upper ? find_polynomial(*upper) : std::nullopt;
  return polynomial && degree(*polynomial) + telling_bits <= std::ssize(words);
}

std::size_t sound_aligned_words(Words words, int bits) {
  if (goes_on_by_recurrence(words, bits)) return words.size();
  for (std::uint64_t& word : words) word = width(word) > bits ? 0 : mirrored(word, bits);
  return sound_mirrored_words(words);
}

/// Programs have added one constant to every word. The first word should be 1/2, so it shows that constant.
std::size_t sound_but_for_constant(Words words, int bits) {
  const std::uint64_t constant = words[0] - realigned(1, 1, bits);
  if (constant == 0 || bits < telling_bits) return 0;
  for (std::uint64_t& word : words) word = (word - constant) & low_bits(bits);
  return sound_aligned_words(std::move(words), bits) - 1;
}

/// An m_k is odd and below 2^k. Outside the identity, which is all ones, it is seldom far below.
std::size_t sound_m(const Words& words) {
  Evidence ones;
  std::size_t sound = 0;
  for (int k = 0; k < static_cast<int>(words.size()); ++k) {
    ones.add(words[k] == 1);
    sound += words[k] % 2 == 1 && width(words[k]) <= k + 1 && width(words[k]) > k - 6 ? 1 : 0;
  }
  return ones.fits() ? std::max(sound, ones.passed) : sound;
}

/// Zeros at the end of a row are no test of words, which a program may have left out. Of m values they are.
Evidence test_words(const std::vector<Words>& rows, std::size_t columns, Values values, int bits) {
  Evidence evidence;
  for (const Words& words : rows) {
    if (values == Values::m) {
      evidence = evidence + Evidence{sound_m(words), columns};
    } else if (values == Values::mirrored) {
      evidence = evidence + Evidence{sound_mirrored_words(words), words.size()};
    } else {
      const std::size_t sound = std::max(sound_aligned_words(words, bits), sound_but_for_constant(words, bits));
      evidence = evidence + Evidence{sound, words.size()};
    }
  }
  // Any first word of the full width passes.
  if (evidence.passed <= rows.size() && !evidence.flawless()) evidence.passed = 0;
  return evidence;
}

/// Mirrored words and m values do not show their width. Programs that stop short of 30 columns still use 32 bits.
int right_aligned_width(const std::vector<Words>& rows, int columns, int usual) {
  const int least = columns < 30 || (columns > 32 && usual <= 32) ? 32 : columns;
  std::size_t wider = 0;
  for (const Words& words : rows) wider += std::ranges::count_if(words, [&](auto word) { return width(word) > least; });
  return 8 * wider > rows.size() * columns ? std::max(least, usual) : least;
}

/// Tries each way to read the words of some arrangements of one array.
class LayoutFinder {
 public:
  LayoutFinder(const read::Array& array, const SobolOptions& options)
      : array_(array),
        stored_by_(options.stored_by.if_given()),
        mask_(word_mask(array)),
        usual_(usual_width(Slice::all(array), mask_)) {}

  std::vector<MatrixLayout> as_rows(const Grid& grid) const {
    std::vector<MatrixLayout> all;
    add(all, grid, StoredBy::dimension);
    if (!grid.ragged()) add(all, grid.transposed(), StoredBy::column);
    return all;
  }

  std::vector<MatrixLayout> as_flat() const {
    std::vector<MatrixLayout> all;
    for (std::size_t offset = 0; offset <= (Slice::all(array_)[0] == 0 ? 1 : 0); ++offset) {
      const std::size_t size = array_.values.size() - std::min(offset, array_.values.size());
      Grid opening = Grid::cut(array_, 16, offset);
      opening.rows = 1;
      const bool opens_soundly = soundest_words(opening, StoredBy::dimension).structured();
      for (std::size_t columns = std::min(size, most_columns + 1); columns >= 4; --columns) {
        if (size % columns == 0 || opens_soundly) add_cuts(all, columns, offset, size);
      }
    }
    return all;
  }

 private:
  void add_cuts(std::vector<MatrixLayout>& all, std::size_t columns, std::size_t offset, std::size_t size) const {
    // A short last row is kept, so that a table that lacks words is reported and not cut in some other way.
    Grid rows = Grid::cut(array_, columns, offset);
    if (size % columns != 0 && rows.row(rows.rows - 1).all_zero()) {
      // Zeros after a lone dimension are its own last columns.
      if (size <= most_columns) return;
      --rows.rows;
    }
    add(all, rows, StoredBy::dimension);
    if (size % columns != 0 || columns == size) return;
    add(all, Grid::cut(array_, size / columns, offset).transposed(), StoredBy::column);
  }

  /// Leaves out row and column numbers, and the zeros with which a program that counts from 1 pads its arrays.
  void add(std::vector<MatrixLayout>& all, Grid grid, StoredBy stored_by) const {
    if (stored_by != stored_by_.value_or(stored_by)) return;
    bool margin = false;
    if (!grid.ragged()) {
      if (grid.rows > 1 && grid.columns > 3 && grid.row(0).from(1).counts_up()) grid = grid.without(1, 0);
      if (grid.rows > 2 && grid.columns > 1 && grid.column(0).counts_up()) grid = grid.without(0, 1);
      if (grid.rows > 1 && grid.columns > 1 && grid.row(0).all_zero() && grid.column(0).all_zero()) {
        grid = grid.without(1, 1);
      } else if (grid.columns > 1) {
        const Slice edge = grid.column(0);
        margin = edge.counts_up() || edge.all_zero() || (edge.size == 1 && edge[0] == 1);
      }
    }
    if (grid.columns <= most_columns) all.push_back(soundest_words(grid, stored_by));
    if (margin && grid.columns <= most_columns + 1) all.push_back(soundest_words(grid.without(0, 1), stored_by));
  }

  MatrixLayout soundest_words(const Grid& grid, StoredBy stored_by) const {
    const std::vector<Words> rows = sampled_rows(grid, mask_);
    MatrixLayout best{grid, stored_by, Values::as_written, usual_};
    const bool is_lone_row = rows.size() == 1 && grid.rows > 1;
    const auto consider = [&](Values values, int bits) {
      const Evidence evidence = test_words(rows, grid.columns, values, bits);
      // Many a list of small or growing numbers passes in part.
      const bool telling = values == Values::as_written && bits >= telling_bits;
      // A few odd numbers are more likely a record, or starting values that lack their polynomials.
      const bool few_m = values == Values::m && grid.columns < 16 && (!evidence.flawless() || is_lone_row);
      if (evidence.passed <= best.evidence.passed || (!telling && !evidence.fits()) || few_m) return;
      best = {grid, stored_by, values, bits, evidence};
    };
    // A first column is 1/2, so it shows the width even if later words are too wide.
    std::array<int, 65> first_widths{};
    for (const Words& words : rows) ++first_widths[width(words.front())];
    const int commonest = static_cast<int>(std::ranges::max_element(first_widths) - first_widths.begin());
    for (const int bits : std::set<int, std::greater<>>{usual_, commonest, rows.empty() ? 0 : width(rows[0][0])}) {
      if (bits > 1 && bits >= std::min<int>(grid.columns, telling_bits)) consider(Values::as_written, bits);
    }
    const int bits = right_aligned_width(rows, static_cast<int>(grid.columns), usual_);
    consider(Values::mirrored, bits);
    consider(Values::m, bits);
    return best;
  }

  const read::Array& array_;
  std::optional<StoredBy> stored_by_;
  std::uint64_t mask_;
  int usual_;
};

/// A row of zeros is padding before the identity. Before any other row, it is a damaged dimension 1.
void drop_padding_row(MatrixLayout& layout) {
  if (layout.grid.rows < 2 || !layout.grid.row(0).all_zero()) return;
  const Slice next = layout.grid.row(1);
  const bool halves = next[1] == (next[0] < 0 ? -next[0] : next[0]) / 2;
  if (halves || next[1] == next[0] * 2 || (next[1] == 1 && next[2] == 1)) layout.grid = layout.grid.without(1, 0);
}

/// The structured layouts that the soundest does not clearly beat, itself first.
std::vector<MatrixLayout> soundest_layouts(const std::vector<MatrixLayout>& all) {
  // The later columns of a Sobol matrix are often stratified too, so its rows look sound when they are cut in half.
  const auto is_part_of_longer_rows = [&](const MatrixLayout& part) {
    return std::ranges::any_of(all, [&](const MatrixLayout& whole) {
      const bool contains = whole.stored_by == part.stored_by && whole.grid.columns > part.grid.columns &&
                            whole.grid.columns % part.grid.columns == 0;
      return contains && whole.evidence.fits() && !part.evidence.clearly_beats(whole.evidence);
    });
  };
  std::vector<MatrixLayout> found;
  std::ranges::copy_if(all, std::back_inserter(found), [&](const MatrixLayout& layout) {
    return layout.structured() && !is_part_of_longer_rows(layout);
  });
  if (found.empty()) return found;
  std::ranges::stable_sort(found, {}, [](const MatrixLayout& layout) { return layout.evidence.failure_rate(); });
  std::erase_if(found, [best = found[0].evidence](const auto& other) { return best.clearly_beats(other.evidence); });
  std::ranges::for_each(found, drop_padding_row);
  return found;
}

template <class Test>
void prefer(std::vector<MatrixLayout>& layouts, Test test) {
  if (std::ranges::any_of(layouts, test)) std::erase_if(layouts, [&](const auto& layout) { return !test(layout); });
}

/// With no structure to go by, a first column of zeros is data.
bool keeps_its_zeros(const MatrixLayout& layout) {
  return layout.grid.left == 0 || (layout.grid.rows > 2 && !layout.grid.column(0).all_zero());
}

/// A row length that only the numbers show needs the evidence that any layout needs. Interleaved m values must be
/// flawless, since two dimensions taken in turn are still odd and small enough to pass for one.
std::vector<MatrixLayout> fitting_cuts(const std::vector<MatrixLayout>& cuts) {
  std::vector<MatrixLayout> found = soundest_layouts(cuts);
  if (found.empty()) return found;
  const MatrixLayout& best = found.front();
  const bool interleaves_m = best.values == Values::m && best.stored_by == StoredBy::column;
  if (!(interleaves_m ? best.evidence.flawless() : best.evidence.fits())) found.clear();
  return found;
}

std::vector<MatrixLayout> flat_layouts(const LayoutFinder& finder, const SobolOptions& options) {
  std::vector<MatrixLayout> all = finder.as_flat();
  const auto has_stated_columns = [&](const MatrixLayout& layout) {
    return layout.grid.columns == options.columns.if_given();
  };
  if (std::vector<MatrixLayout> found = fitting_cuts(all); !found.empty()) {
    prefer(found, has_stated_columns);
    return found;
  }
  std::erase_if(all, [&](const MatrixLayout& cut) { return !has_stated_columns(cut) || cut.grid.offset != 0; });
  if (std::vector<MatrixLayout> found = soundest_layouts(all); !found.empty()) return found;
  prefer(all, keeps_its_zeros);
  return all;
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

std::vector<MatrixLayout> matrix_layouts(const read::Array& array, const SobolOptions& options) {
  const LayoutFinder finder(array, options);
  const std::optional<Grid> grid = Grid::of(array);
  if (!grid) return flat_layouts(finder, options);
  std::vector<MatrixLayout> all = finder.as_rows(*grid);
  std::vector<MatrixLayout> found = soundest_layouts(all);

  const Evidence of_rows = found.empty() ? Evidence{} : found.front().evidence;
  if (!of_rows.flawless() && !(options.stored_by.given() && !all.empty())) {
    std::vector<MatrixLayout> cuts = fitting_cuts(finder.as_flat());
    const bool other_rows = !cuts.empty() && cuts.front().grid.columns >= 16 &&
                            (found.empty() || cuts.front().grid.columns != found.front().grid.columns);
    if (other_rows && cuts.front().evidence.clearly_beats(of_rows)) {
      for (MatrixLayout& cut : cuts) cut.reshapes = !grid->ragged() && (array.ragged() || grid->columns > 4);
      return cuts;
    }
  }
  if (!found.empty()) return found;

  // A net has no fewer columns than dimensions, or as many columns as bits.
  prefer(all, keeps_its_zeros);
  prefer(all, [](const MatrixLayout& layout) {
    const auto bits = static_cast<std::size_t>(layout.bits);
    return layout.stored_by == StoredBy::dimension && layout.grid.rows != bits &&
           (layout.grid.columns > layout.grid.rows || layout.grid.columns == bits);
  });
  return all;
}

bool fills_its_words(const MatrixLayout& layout) {
  const std::vector<Words> rows = sampled_rows(layout.grid, word_mask(*layout.grid.array));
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
  for (const Words& words : sampled_rows(layout.grid, word_mask(*layout.grid.array))) {
    mixed += std::ranges::count_if(words, [](std::uint64_t word) { return std::popcount(word) > 1; });
  }
  return layout.evidence.fits() && layout.grid.rows > 1 && layout.grid.columns >= 8 && mixed >= 7;
}

}  // namespace warptab::sobol
