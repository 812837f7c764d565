// A lookup table, ready to be evaluated or laid out.
#pragma once

#include <cstddef>
#include <cstring>
#include <optional>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "lut/fit/error.hpp"
#include "lut/interpolate/axes.hpp"
#include "lut/load/samples.hpp"
#include "manifest/lut_options.hpp"

namespace warptab::lut {

/// The records of an interpolant, before they are laid out.
struct Grid : lookup::interpolant {
  OutsideRules outside{};
  std::vector<GridAxis> axes;
  /// Of the numbers in a record. Packed polynomials are u32 or u64 words.
  lookup::scalar type = lookup::scalar::f32;
  /// Packed polynomials only: the bit at which each coefficient starts. At most lookup::max_packed_terms.
  std::vector<int> term_bits;
  /// [member][first axis]...[last axis][output][term], as the bytes of `type`.
  std::vector<std::byte> values;

  template <class T>
  void append(T number) {
    values.resize(values.size() + sizeof number);
    std::memcpy(&values[values.size() - sizeof number], &number, sizeof number);
  }
};

/// How a table is computed: its samples' own interpolant, or a fit. All layouts of a form give the same bits.
struct Form : lookup::signature {
  /// How it computes, as in "linear interpolation".
  std::string method;
  /// It has no axes if the shapers' outputs are the table's own.
  Grid main;
  std::vector<Grid> shapers;
  /// Only for a form that approximates.
  std::optional<MeasuredError> error;

  std::size_t inputs() const { return shapers.empty() ? main.axes.size() : shapers.size(); }
  std::size_t outputs() const { return main.axes.empty() ? shapers.size() : main.outputs; }
  std::vector<Outside> outside_rules() const {
    std::vector<Outside> rules(inputs());
    for (std::size_t i = 0; i < rules.size(); ++i) rules[i] = shapers.empty() ? main.outside[i] : shapers[i].outside[0];
    return rules;
  }
  /// The axis that an input meets first.
  const lookup::axis& input_axis(std::size_t input) const {
    return shapers.empty() ? main.axes[input].shape : shapers[input].axes[0].shape;
  }
};

struct Table {
  std::vector<std::string> input_names;
  std::vector<std::string> output_names;
  /// Empty for a formula.
  std::optional<Samples> samples;
  Form form;
  /// What was inferred, for the user.
  std::vector<std::string> notes;
};

/// The samples' own interpolant, with its values stored as `type`.
Form exact_form(const Samples& samples, Scalar type);

/// Throws CheckFailed if the table does not reproduce `expect`.
Table load_table(const manifest::LutOptions& options, Inputs& inputs);

}  // namespace warptab::lut
