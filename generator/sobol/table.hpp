// A Sobol table with its conventions: all that determines a stream.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "base/sobol_names.hpp"
#include "manifest/sobol_options.hpp"
#include "sobol/matrices.hpp"

namespace warptab::sobol {

struct Table {
  /// With any linear scramble already applied.
  Matrices matrices;
  warptab::convention convention;
  /// A word for each dimension, to XOR with its coordinates; or empty. In a shuffled stream, their seeds.
  std::vector<std::uint64_t> shift;
  /// The seed of an Owen scramble that was asked for at generation.
  std::optional<std::uint64_t> owen_seed;
  /// Single indices past the convention's last that are known all the same, in order. A header refuses them.
  std::vector<std::uint64_t> far_indices;
  /// Sentences for the header's comment: where the table is from, and the range of its values.
  std::vector<std::string> summary;
  /// What was inferred from the source.
  std::vector<std::string> inferred;
  /// What decides a result, although the old program's output has not confirmed it.
  std::vector<std::string> assumed;
  /// All of `inferred`, then the conventions and which of them no evidence confirms.
  std::vector<std::string> notes;

  /// Whether the point at `position` is known, in a stream that starts at `first_index`.
  bool reaches(std::uint64_t position, std::uint64_t first_index) const;
};

/// For a header. A table in a program's source needs `expect`, `like` or its conventions, as the defaults may not be
/// the program's. Throws CheckFailed if the table does not reproduce `expect` or `expect_far`.
Table load_table(const manifest::SobolOptions& options, Inputs& inputs);

/// The same, for looking at a table: any source takes the default conventions.
Table load_table_with_defaults(const manifest::SobolOptions& options, Inputs& inputs);

}  // namespace warptab::sobol
