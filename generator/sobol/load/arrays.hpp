// Chooses a table among the arrays of a file.
#pragma once

#include <span>
#include <vector>

#include "read/array.hpp"
#include "sobol/load/load.hpp"

namespace warptab::sobol {

/// The one table that the arrays hold, or the one that `symbol` names. `whole` is the file.
/// Fractions become words, and aligned starting values m values, in place.
std::vector<Reading> read_arrays(std::span<read::Array> arrays, Location whole, SobolOptions options);

/// Gives the array the extents of `shape`. False if that key is given and the array has another size.
bool apply_shape(read::Array& array, const SobolOptions& options);

/// Turns fractions into words, if they are exact and plainly make up Sobol matrices.
void scale_fractions(read::Array& array, const SobolOptions& options);

/// Turns left-aligned starting values into m values, and sets `bits` to their width unless it is given.
void unalign(read::Array& array, SobolOptions& options);

/// An array that is known to be the table, and to hold whole matrices. `rows_are_dimensions` settles what the
/// structure and the shape leave open.
std::vector<Reading> read_matrix_array(const read::Array& array, const SobolOptions& options,
                                       bool rows_are_dimensions = false);

/// Throws a located error unless all the array's numbers are whole.
void require_whole_numbers(const read::Array& array);

}  // namespace warptab::sobol
