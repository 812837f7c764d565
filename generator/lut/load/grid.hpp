// One source's numbers on a grid, each still with its place in the file.
#pragma once

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/inputs.hpp"
#include "base/lookup_names.hpp"
#include "manifest/lut_options.hpp"
#include "read/dataset.hpp"

namespace warptab::lut {

inline constexpr std::size_t most_axes = lookup::max_axes;

struct SourceAxis {
  std::string name;
  /// As the source gives them: in any order, and not yet checked.
  read::Numbers knots;
  const SourceFile* file = nullptr;
  /// Whether the name is the source's own.
  bool named = false;

  double at(std::size_t index) const { return knots[index].real(); }
  Location where(std::size_t index) const { return file->at(knots[index].offset); }
  void require_finite() const;
  /// Whether it never falls, or never rises.
  bool is_monotone() const;
};

struct SourceGrid {
  /// The file that holds the values.
  const SourceFile* file = nullptr;
  std::vector<SourceAxis> axes;
  std::vector<std::string> outputs;
  /// [first axis]...[last axis][output]
  read::Numbers values;
  /// The type that the source declares for the values.
  std::optional<Scalar> type;
  /// The source has no knots, so the axes count its entries or come from `domain`.
  bool bare = false;
  std::vector<SourceGrid> shapers;
  std::vector<std::string> notes;

  /// The distance in `values` between neighbours along an axis.
  std::size_t stride(std::size_t axis) const;
  /// Gives an axis other knots. Knot i takes the values that knot `source_of(i)` had.
  void replace_knots(std::size_t axis, read::Numbers knots, std::function<std::size_t(std::size_t)> source_of);
};

/// "x", "y", "z" or "w".
std::string axis_name(std::size_t axis);
/// "value", or "value1", "value2" and so on.
std::vector<std::string> output_names(std::size_t count);

/// `size` evenly spaced knots from `low`. The last is `high`, or one step short of it.
SourceAxis even_axis(std::string name, const SourceFile& file, std::size_t size, double low, double high,
                     bool endpoint);

/// Values without knots. The keys `domain` and `endpoint` give the axes; an extent beyond them holds the outputs.
SourceGrid bare_grid(const read::Dataset& array, const manifest::LutOptions& options);

/// One grid with the outputs of all, which have the same axes.
SourceGrid join_outputs(std::vector<SourceGrid> grids);

/// Fails if any of these keys was given. `subject` completes "KEY does not apply to".
void refuse_keys(std::initializer_list<const manifest::Key*> keys, std::string_view subject);

}  // namespace warptab::lut
