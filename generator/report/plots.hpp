// Charts and maps as the coordinates and paths that templates/plots.html.j2 arranges.
#pragma once

#include <array>
#include <cstddef>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

namespace warptab::report {

/// One direction of a plot.
struct Scale {
  std::string label;
  double low = 0;
  double high = 1;
  bool logarithmic = false;

  /// 0 at `low` and 1 at `high`; `value_at` is its inverse.
  double share_of(double value) const;
  double value_at(double share) const;
};

/// A scale over the finite values. It is logarithmic if that is allowed and they are positive over many decades.
Scale scale_over(std::string label, std::span<const double> values, bool may_be_logarithmic);

struct Curve {
  enum class Style { line, dashes, dots };

  /// Ascending in x. A value that the scale cannot show leaves a gap.
  std::vector<double> x, y;
  /// Any CSS colour.
  std::string colour;
  Style style = Style::line;
};

/// The colour at a share of the way from a map's least value to its greatest.
std::string ramp_colour(double share);

/// A long curve keeps its highest and lowest point in each column of pixels.
nlohmann::json chart(const std::string& caption, const Scale& x, const Scale& y, std::span<const Curve> curves);

/// `colours` has `columns` cells for each row, from the lowest y up. `key`, if any, is drawn as the ramp's scale.
nlohmann::json colour_map(const std::string& caption, const Scale& x, const Scale& y, std::size_t columns,
                          std::span<const std::string> colours, const Scale* key);

/// Red, green and blue, each held within [0, 1].
std::string css_colour(std::array<double, 3> colour);

}  // namespace warptab::report
