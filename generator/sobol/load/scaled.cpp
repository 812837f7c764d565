#include "sobol/load/scaled.hpp"

#include <cmath>

#include "sobol/load/starts_layout.hpp"

namespace warptab::sobol {
namespace {

std::optional<AlignedStarts> unaligned(const Grid& grid) {
  if (!holds_only_starts(grid)) return std::nullopt;
  // Every dimension starts with 1/2.
  Integer half = 0;
  for (std::size_t r = 0; r < std::min<std::size_t>(grid.rows, 4); ++r) half = std::max(half, grid.row(r)[0]);
  const int bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(half)));
  if (bits < 16 || half != Integer{1} << (bits - 1)) return std::nullopt;
  AlignedStarts starts{*grid.array, bits};
  for (std::size_t r = 0; r < grid.rows; ++r) {
    const Slice row = grid.row(r);
    for (int k = 0; k < static_cast<int>(row.size); ++k) {
      if (row[k] == 0) continue;
      // No m gives a word with bits below the diagonal.
      if (k >= bits || row[k] < 0 || row[k] % (half >> k) != 0) return std::nullopt;
      starts.m.values[row.first + k * row.stride] =
          read::Number::of_integer(row[k] / (half >> k), row.number(k).offset);
    }
  }
  return starts;
}

std::optional<AlignedStarts> unaligned_flat(const read::Array& array) {
  const std::size_t size = array.values.size();
  for (std::size_t columns = std::min<std::size_t>(size / 2, 64); columns > 1; --columns) {
    if (size % columns != 0) continue;
    if (std::optional<AlignedStarts> starts = unaligned(Grid::cut(array, columns))) return starts;
  }
  return std::nullopt;
}

}  // namespace

std::optional<AlignedStarts> aligned_starts(const read::Array& array) {
  const std::optional<Grid> grid = Grid::of(array);
  if (first_fraction(array) != nullptr) return std::nullopt;
  if (!grid) return unaligned_flat(array);
  // A record has up to three fields before its values.
  for (std::size_t fields = 0; fields <= 3; ++fields) {
    if (std::optional<AlignedStarts> starts = unaligned(grid->without(0, fields))) return starts;
  }
  return grid->ragged() ? std::nullopt : unaligned(grid->transposed());
}

std::optional<read::Array> words_of_fractions(const read::Array& array) {
  // Fractions that were rounded to fewer digits use all 53 bits of a double.
  constexpr int most_bits = 52;
  std::uint64_t used = 0;
  for (const read::Number& number : array.values) {
    const double word = std::ldexp(number.real(), most_bits);
    if (word < 0 || number.real() >= 1 || word != std::floor(word)) return std::nullopt;
    used |= static_cast<std::uint64_t>(word);
  }
  if (used == 0) return std::nullopt;
  const int needed = most_bits - std::countr_zero(used);
  read::Array words = array;
  for (read::Number& number : words.values) {
    if (number.kind == read::Number::Kind::unset) continue;
    number = read::Number::of_integer(static_cast<Integer>(std::ldexp(number.real(), needed < 30 ? 32 : needed)),
                                      number.offset);
  }
  return words;
}

}  // namespace warptab::sobol
