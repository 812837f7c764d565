#include "sobol/load/matrix.hpp"

#include "base/counted.hpp"
#include "read/source/source.hpp"
#include "sobol/gf2.hpp"

namespace warptab::sobol {
namespace {

/// Turns the numbers of one layout into left-aligned words.
class WordReader {
 public:
  WordReader(const MatrixLayout& layout, Values values, const SobolOptions& options)
      : values_(values),
        mask_(word_mask(*layout.grid.array)),
        bits_(static_cast<int>(options.bits.value_or(layout.bits))) {
    // Where the table shows its own width, `bits` asks for the same fractions in another. Otherwise it states it.
    const bool shown = layout.by_format || (layout.structured() && layout.values == Values::as_written &&
                                            *options.values != Values::as_written);
    stored_bits_ = shown ? layout.bits : bits_;
  }

  int bits() const { return bits_; }

  std::uint64_t word(const Slice& row, int column) const {
    const std::uint64_t stored = static_cast<std::uint64_t>(row[column]) & mask_;
    if (values_ == Values::m) return realigned(stored & low_bits(column + 1), column + 1, bits_);
    if (stored > low_bits(stored_bits_)) {
      fail(row.where(column),
           "{:#x} is too wide: it needs {} bits, and this table's words have {}\n"
           "note: correct the word; or, if all the words are wider, give their width as bits, with {}",
           stored, std::bit_width(stored), stored_bits_, setting("values", values_));
    }
    const std::uint64_t aligned = values_ == Values::mirrored ? mirrored(stored, stored_bits_) : stored;
    const std::uint64_t word = realigned(aligned, stored_bits_, bits_);
    if (realigned(word, bits_, stored_bits_) != aligned) {
      fail(row.where(column),
           "{:#x} is too wide for bits = {}: this table's words have {} bits, and this one would lose some\n"
           "note: leave bits out, or take only the first {} columns with the key columns",
           stored, bits_, stored_bits_, bits_);
    }
    return word;
  }

 private:
  Values values_;
  std::uint64_t mask_;
  int bits_;
  int stored_bits_;
};

int column_count(const Grid& grid, const SobolOptions& options) {
  const std::size_t columns = options.columns.value_or(grid.columns);
  if (columns > grid.columns) {
    fail(options.columns.where(), "columns is {}, but {} holds only {} for each dimension", columns, grid.array->name,
         grid.columns);
  }
  return static_cast<int>(columns);
}

bool is_identity(const WordReader& reader, const Slice& row, int columns) {
  for (int k = 0; k < columns; ++k) {
    if (reader.word(row, k) != realigned(1, k + 1, reader.bits())) return false;
  }
  return true;
}

void add_notes(Reading& reading, const MatrixLayout& layout, Values values, const SobolOptions& options) {
  if (layout.by_format) return;
  const Grid& grid = layout.grid;
  const bool inferred_m = values == Values::m && *options.values != Values::m;
  reading.notes.push_back(fmt::format("read {} as {} of {} columns and {} bits{}{}{}", grid.array->name,
                                      counted(grid.rows, "dimension"), grid.columns, reading.matrices.bits,
                                      layout.stored_by == StoredBy::column ? ", stored by column" : "",
                                      inferred_m ? ", given as m values" : "",
                                      grid.offset + grid.top + grid.left > 0 ? ", after padding or numbering" : ""));
}

/// Such an m loses its high bits, as it does when a program shifts it into place.
void note_oversized_m(Reading& reading, const Slice& row, std::size_t dimension, std::size_t& count) {
  for (int k = 0; k < reading.matrices.columns; ++k) {
    if (row[k] <= low_bits(k + 1) || ++count > 1) continue;
    reading.notes.push_back(
        fmt::format("{0}: dimension {1}: m_{2} is {3}, which is not below 2^{2}; dropped the high bits of every such m",
                    row.where(k).text(), dimension + 1, k + 1, row[k]));
  }
}

Reading read_layout(const MatrixLayout& layout, Values values, const SobolOptions& options) {
  const Grid& grid = layout.grid;
  const WordReader reader(layout, values, options);
  const int columns = column_count(grid, options);
  const bool prepend = *options.identity == Identity::prepend && !is_identity(reader, grid.row(0), columns);
  const auto [begin, end] = select_dimensions(options, grid.rows + (prepend ? 1 : 0), grid.array->name);

  Reading reading{.matrices = {reader.bits(), columns}, .skipped = begin, .declared = grid.array->declared};
  reading.matrices.words.resize((end - begin) * columns);
  reading.words_at.resize(reading.matrices.words.size(), reading.declared);
  std::size_t oversized = 0;
  for (std::size_t d = begin; d < end; ++d) {
    const std::span<std::uint64_t> words = reading.matrices[d - begin];
    if (prepend && d == 0) {
      expand(Recipe{}, reader.bits(), words);
      continue;
    }
    const Slice row = grid.row(d - (prepend ? 1 : 0));
    if (row.size < words.size()) {
      fail(row.where(row.size),
           "dimension {} ends here, after {} of {} columns\nnote: complete the row, or take fewer with columns = {}",
           d + 1, row.size, columns, row.size);
    }
    if (values == Values::m) note_oversized_m(reading, row, d, oversized);
    for (int k = 0; k < columns; ++k) {
      words[k] = reader.word(row, k);
      reading.words_at[(d - begin) * columns + k] = row.where(k);
    }
  }
  add_notes(reading, layout, values, options);
  return reading;
}

std::vector<Reading> read_either_way(const MatrixLayout& layout, const SobolOptions& options) {
  const bool asked = *options.values != Values::automatic;
  std::vector<Reading> readings;
  readings.push_back(read_layout(layout, asked ? *options.values : layout.values, options));
  if (asked || layout.values != Values::mirrored || layout.by_format) return readings;
  constexpr std::string_view reason =
      "this table is sound only with each word mirrored, but a program may have used it either way";
  readings.back().add_choice(setting("values", Values::mirrored), reason);
  readings.push_back(read_layout(layout, Values::as_written, options));
  readings.back().add_choice(setting("values", Values::as_written), reason);
  return readings;
}

void add_layout_choices(Reading& reading, const MatrixLayout& layout, std::span<const MatrixLayout> all) {
  if (all.size() == 1) return;
  constexpr std::string_view reason = "this net has no structure that clearly shows how it is stored";
  reading.add_choice(setting("stored_by", layout.stored_by), reason);
  if (!Grid::of(*layout.grid.array)) reading.add_choice(fmt::format("columns = {}", layout.grid.columns), reason);
}

}  // namespace

std::vector<Reading> read_whole_matrices(std::span<const MatrixLayout> layouts, const SobolOptions& options) {
  const read::Array& array = *layouts.front().grid.array;
  array.require_unchanged();
  std::vector<Reading> readings;
  for (const MatrixLayout& layout : layouts) {
    try {
      for (Reading& reading : read_either_way(layout, options)) {
        add_layout_choices(reading, layout, layouts);
        readings.push_back(std::move(reading));
      }
    } catch (const Error&) {
      // No program could have read the table that way. Of the soundest layout, that is the user's to know.
      if (&layout == layouts.data()) throw;
    }
  }
  return readings;
}

}  // namespace warptab::sobol
