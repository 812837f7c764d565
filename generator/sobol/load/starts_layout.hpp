// One way to see arrays as polynomials and starting values, and how well that obeys Sobol's method.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sobol/gf2.hpp"
#include "sobol/load/cells.hpp"
#include "sobol/load/evidence.hpp"
#include "sobol/load/keys.hpp"

namespace warptab::sobol {

/// Enough to reach degree 9, so that a layout that is off by one row fails at several changes of degree.
inline constexpr std::size_t sampled_entries = 64;
/// Fewer fit by chance.
inline constexpr std::size_t fewest_entries = 3;
/// Before the first polynomial there may be the unused slot of a program that counts from 1, and the identity's.
inline constexpr std::size_t most_blanks = 2;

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

/// Three tests of each entry.
struct StartsEvidence {
  /// The polynomial is primitive, and no earlier entry has it.
  Evidence primitive;
  /// Each m_k up to the degree is odd and below 2^k.
  Evidence valid;
  /// The m values stop at the degree, or go on as the recurrence would.
  Evidence delimited;

  StartsEvidence() = default;
  explicit StartsEvidence(std::span<const Entry> entries);

  std::size_t entries() const { return primitive.tests; }
  Evidence all() const { return primitive + valid + delimited; }
};

/// What stands before the first dimension that has a polynomial.
enum class Lead {
  nothing,
  identity,
  /// The array is the program's whole table, which it fills in place, and that has no room for the identity.
  no_room,
};

struct StartsLayout {
  /// The array of m values, that of the polynomials, and that of their degrees if there is one.
  std::vector<const read::Array*> arrays;
  /// Up to so many of the dimensions that have a polynomial.
  std::function<std::vector<Entry>(std::size_t)> entries;
  Lead lead = Lead::nothing;
  /// For records, their fields as letters, such as "dsam".
  std::string fields;
  /// For an array of m values beside one of polynomials.
  std::optional<StoredBy> stored_by;
  /// The first starting values for which no polynomial is left.
  std::optional<Location> unpaired_m;
  bool unused_polynomials = false;
  /// Of the sampled entries. contenders() fills it in.
  StartsEvidence evidence;

  bool uses_every_number() const { return !unpaired_m && !unused_polynomials; }
  /// The key that tells it from other layouts of the same arrays.
  std::string choice() const;
};

/// Of several layouts of the same arrays: the best that fits, and then those that it does not clearly beat. Empty if
/// none fits. It follows `stored_by`, and where `fields` states what the numbers are, a layout need not fit.
std::vector<StartsLayout> contenders(std::vector<StartsLayout> layouts, const SobolOptions& options);

/// Nothing above 1: rows are padded with zeros or ones, and the identity is all ones.
bool holds_only_padding(const Slice& numbers);

/// Drops the empty entries at the end, for arrays are often declared larger than the table that they hold.
void drop_unused(std::vector<Entry>& entries);

/// Apart from padding, the numbers start with a 1 and are mostly odd.
bool may_be_m(const read::Array& array);

/// Whether the first rows are short and grow longer, where those of a whole matrix are all full.
bool holds_only_starts(const Grid& grid);

/// Whether the array looks like starting values that lack their polynomials.
bool lacks_polynomials(const read::Array& array);

}  // namespace warptab::sobol
