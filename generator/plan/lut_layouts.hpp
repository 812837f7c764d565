// The layouts that a lookup table can have, and their names.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "lut/layout.hpp"

namespace warptab::plan {

struct NamedLayout {
  /// As `storage_layout` and lock files give it, such as "slopes-x16".
  std::string name;
  /// What is good about it, each in a few words.
  std::vector<std::string> features;
  lut::Layout layout;
  lookup::shape shape;
  /// The part of the name that says how the values are read, whatever the axes do.
  std::string values_name;
  /// Whether its index is both smaller than a byte a knot and too small for its knots.
  bool is_coarse = false;

  void add(std::string_view part, std::string feature = "", bool of_values = true);
};

/// The grid that holds most of a table.
const lookup::grid& leading_grid(const lookup::shape& shape);

NamedLayout named_layout(const lut::Form& form, const lut::Layout& layout);

/// The layouts of a form's data. The first is the smallest. With `all`, even indexes that are larger than need be.
std::vector<NamedLayout> data_layouts(const lut::Form& form, bool uploaded, bool all);

/// The ways of reading one of those from global memory. The first is the plain one.
std::vector<NamedLayout> cached_layouts(const NamedLayout& data);

struct StagingLimits {
  /// What a partial staging fills.
  std::uint64_t budget;
  /// Larger stagings are left out, but for the plainest.
  std::uint64_t most;
  /// Whether the values are constants in the header, from which a mirror can be made.
  bool in_header;
  /// Whether a layout is asked for by name, so that `part` is made even of a table that fits whole.
  bool named;
};

/// The ways of keeping one of those, or a part of it, in shared memory.
std::vector<NamedLayout> staged_layouts(const NamedLayout& data, const StagingLimits& limits);

}  // namespace warptab::plan
