// Finds how arrays hold polynomials and starting values, by trying each way against what Sobol's method requires.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sobol/gf2.hpp"
#include "sobol/load/cells.hpp"
#include "sobol/load/keys.hpp"

namespace warptab::sobol {

/// What a table gives for one dimension, not yet checked.
struct Entry {
  Integer coefficients = 0;
  /// The first and last coefficient are left out.
  bool inner = false;
  std::optional<Integer> stated_degree;
  Location at;
  /// From m_1 on, with any padding.
  Slice m;
  /// The dimension that a record says it is. Programs go by the order alone.
  std::optional<Integer> number;

  /// The number of m values before the padding.
  std::size_t listed() const;
  /// As stated, or else from the coefficients or the number of m values. Negative where there is no polynomial.
  Integer degree() const;
  /// Programs read as many of the coefficients as the degree calls for. The degree must be 0 to highest_degree.
  Polynomial polynomial() const;
  /// A slot for the identity, or for nothing.
  bool is_blank() const { return degree() <= 0 || (!inner && coefficients <= 1); }
};

/// What stands before the first dimension that has a polynomial.
enum class Lead {
  nothing,
  identity,
  /// Only the unused slot 0 of arrays whose slot 1 is dimension 1.
  padding,
};

/// A padding slot and the identity's.
inline constexpr std::size_t most_blanks = 2;
/// Fewer fit by chance.
inline constexpr std::size_t fewest_entries = 3;

struct StartsLayout {
  /// The array of m values, that of the polynomials, and that of their degrees if there is one. They may be the same.
  std::vector<const read::Array*> arrays;
  /// Up to so many of the dimensions that have a polynomial.
  std::function<std::vector<Entry>(std::size_t)> entries;
  Lead lead = Lead::nothing;
  /// For records, the fields before the m values, as letters; with m first if they follow them.
  std::string head;
  /// For an array of m values beside one of polynomials.
  std::optional<StoredBy> stored_by;
  /// Of the first dimensions: how many were tested, and how many of their tests they passed.
  std::size_t tested = 0;
  std::size_t passed = 0;
  /// It leaves no number over and has the usual degrees, however bad its values are.
  bool plain = false;
  /// Plain layouts of the same arrays that fit about as well, and give other tables.
  std::vector<StartsLayout> rivals;

  std::size_t faults() const { return 3 * tested - passed; }
  /// The key that tells it from its rivals.
  std::string choice() const;
};

/// The best layout for each pair of polynomials and m values that fit together.
std::vector<StartsLayout> starts_layouts(std::span<const read::Array* const> arrays,
                                         const manifest::SobolOptions& options);

/// The layout that `fields` states: of the records in one array, or with a field for each array.
StartsLayout stated_layout(std::span<const read::Array* const> arrays, const manifest::SobolOptions& options);

/// Whether the first rows are short and grow longer, where those of a whole matrix are all full.
bool holds_only_starts(const Grid& grid);

/// Whether the array looks like starting values that lack their polynomials.
bool lacks_polynomials(const read::Array& array);

}  // namespace warptab::sobol
