// Rebuilds a table and its conventions from output alone.
//
// A word is the XOR of the columns that its index selects, and of a shift. So the XOR of two words is the XOR of the
// columns in which their indices differ, and every column that the points use can be solved for. The points 0, 1/2,
// 3/4 and 1/4 are the words 00, 10, 11 and 01 in binary. In Gray order each step changes one column, so column 1 is
// 00 ^ 10 = 10 and column 2 is 10 ^ 11 = 01. The fourth point only confirms them. Nothing here shows column 3, so the
// recovered table ends at index 3.
//
// The rest deals with what is not known beforehand:
//
//   model         how a word became a printed number; each common width and mapping is tried
//   first_index   the index at which the stream starts
//   dimension     the shift and columns, by linear algebra; `search` takes over where the digits hide low bits
//   continuation  a known table or recurrence that the columns follow; it shows the order, and `--infer` goes on by it
//   explanation   one choice of all these that gives every point
//   reach         the last index on which all such explanations agree
//   misfit        the number at fault, if there is no explanation
#pragma once

#include <string>
#include <string_view>

#include "sobol/recover/reach.hpp"
#include "sobol/table.hpp"
#include "sobol/verify/stream.hpp"

namespace warptab::sobol {

struct Recovery {
  /// The matrices, the shift and the convention. Its last index is the last that the evidence determines.
  Table table;
  /// The expression, or empty where the output takes no mapping.
  std::string mapping;
  Reach reach;
  /// The leading columns that the points determine in every dimension. None where the digits hide low bits.
  int seen_columns = 0;
  /// Whether any dimension follows a known table or a recurrence.
  bool follows_a_rule = false;
  /// The built-in table that all the dimensions match, if there is one, and where in it they start, from 0.
  std::string_view known_table;
  std::size_t known_offset = 0;
  /// Whether the table has columns that were not seen, from that table or recurrence.
  bool inferred = false;
  bool inexact_normals = false;
};

/// The result gives every consecutive point of the stream. It ends with the columns that were seen, unless `infer` is
/// set. Follows the keys `first_index`, `order`, `bits`, `mapping` and `normal` as what the user knows.
Recovery recover(const Stream& stream, const manifest::SobolOptions& options, bool infer, Inputs& inputs);

}  // namespace warptab::sobol
