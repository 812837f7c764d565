#include "sobol/randomisation_files.hpp"

#include "base/limits.hpp"
#include "sobol/gf2.hpp"
#include "sobol/load/cells.hpp"
#include "sobol/load/ld_data.hpp"

namespace warptab::sobol {
namespace {

/// The base, the dimensions and the bits, then a row for each dimension: of one word, or of one for each bit.
Matrices read_rows(const SourceFile& file, bool square) {
  constexpr std::size_t header_rows = 3;
  const read::TextTable table = read::read_text(file, {});
  require_base_2(table);
  const std::size_t dimensions = header_value(table, 1, "the number of dimensions", limits::dimensions);
  const int bits = static_cast<int>(header_value(table, 2, "the number of bits", 64));
  Matrices matrices{bits, square ? bits : 1};
  require_shape(table, header_rows, dimensions, matrices.columns);
  for (const read::Number& cell : std::span(table.cells).subspan(header_rows)) {
    const Integer word = whole_number(table.number(cell)).value_or(-1);
    if (word < 0 || word > low_bits(bits)) fail(table.where(cell), "this is not a word of {} bits", bits);
    const int column = static_cast<int>(matrices.words.size() % matrices.columns);
    if (square && word >> (bits - 1 - column) != 1) {
      fail(table.where(cell), "column {} of a scramble must start on the diagonal, with bit {} as its highest",
           column + 1, bits - 1 - column);
    }
    matrices.words.push_back(static_cast<std::uint64_t>(word));
  }
  return matrices;
}

}  // namespace

Matrices read_dshift(const SourceFile& file) { return read_rows(file, false); }

Matrices read_lmscramble(const SourceFile& file) { return read_rows(file, true); }

}  // namespace warptab::sobol
