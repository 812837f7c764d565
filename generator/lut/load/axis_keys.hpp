// The keys that say something about each axis: outside, scale and inverse.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>

#include "manifest/lut_options.hpp"

namespace warptab::lut {

/// One for each input. The default is to clamp them all.
using OutsideRules = std::array<Outside, lookup::max_axes>;

inline OutsideRules on_every_axis(Outside rule) {
  OutsideRules rules;
  rules.fill(rule);
  return rules;
}

/// Which inputs, and whether the outputs, are interpolated by their logarithms.
struct LogScales {
  std::array<bool, lookup::max_axes> axes{};
  bool outputs = false;
};

/// Each of these fails if its list has neither one entry nor one for each input.
OutsideRules outside_rules(const manifest::LutOptions& options, std::size_t inputs);
LogScales log_scales(const manifest::LutOptions& options, std::size_t inputs);

/// Adds the scales for which logx and loglog are short.
LogScales with_short_form(LogScales scales, Interpolation interpolation);

/// The input that the key `inverse` names, counted from 0.
std::size_t inverse_input(const manifest::LutOptions& options, std::span<const std::string> input_names);

}  // namespace warptab::lut
