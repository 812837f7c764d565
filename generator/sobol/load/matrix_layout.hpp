// Finds how an array holds whole generating matrices, by trying each way against the structure of a digital net.
#pragma once

#include <cstdint>
#include <vector>

#include "sobol/load/cells.hpp"
#include "sobol/load/evidence.hpp"
#include "sobol/load/keys.hpp"

namespace warptab::sobol {

struct MatrixLayout {
  /// A row for each dimension, without padding or row numbers.
  Grid grid;
  StoredBy stored_by = StoredBy::dimension;
  /// The reading of the words that makes the table soundest.
  Values values = Values::as_written;
  /// The table's own width.
  int bits = 32;
  /// Whether each word stands where a sound table, scrambled or not, would have it.
  Evidence evidence;
  /// The file's format states the order and width of the words.
  bool by_format = false;
  /// Its rows are not the rows of equal length that the file has. Only the key `shape` may choose such a layout.
  bool reshapes = false;

  /// Far more words pass than chance gives, though perhaps too few to fit.
  bool structured() const { return evidence.passed > 0 && 3 * evidence.passed >= evidence.tests; }
};

/// The bits of an array's words: signed ones count in two's complement, 32 bits wide if they all fit.
std::uint64_t word_mask(const read::Array& array);

/// The layouts that the structure leaves open, the soundest first; usually one. For a net without structure, those
/// that its shape, `columns` and `stored_by` leave open, which may be none.
std::vector<MatrixLayout> matrix_layouts(const read::Array& array, const SobolOptions& options);

/// Whether a fair share of the words are nearly as wide as the widest, as in any net and few other arrays.
bool fills_its_words(const MatrixLayout& layout);

/// Whether the layout holds more than an array of bit masks or powers of two would.
bool is_convincing(const MatrixLayout& layout);

}  // namespace warptab::sobol
