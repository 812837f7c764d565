// Chooses and samples the plots of a lookup table.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "lut/queries.hpp"
#include "report/lut_report.hpp"
#include "report/plots.hpp"

namespace warptab::report {
namespace {

using nlohmann::json;

constexpr std::size_t most_outputs = 12;
constexpr std::size_t most_members = 16;
constexpr std::size_t most_dots = 90;

/// The `index`th of `count` shares from 0 to 1.
double share(std::size_t index, std::size_t count) { return count < 2 ? 0 : index / (count - 1.0); }

class Plotter {
 public:
  explicit Plotter(const lut::Table& table) : table_(table), form_(table.form), evaluate_(table.form) {}

  json sections() const {
    const bool colours = form_.inputs() == 3 && table_.output_names == std::vector<std::string>{"red", "green", "blue"};
    json list = json::array();
    const auto add = [&](const std::string& title, json plots) {
      list.push_back({{"title", title}, {"plots", std::move(plots)}});
    };
    if (colours) {
      add("Greys", json::array({greys()}));
      add("Colours", swatches());
    } else {
      const bool all = form_.outputs() <= most_outputs;
      add(all ? "Values" : fmt::format("Values of the first {} outputs", most_outputs),
          form_.inputs() == 1 ? charts() : maps());
    }
    if (form_.error && !form_.error->curve.empty()) add("Measured error", json::array({errors(*form_.error)}));
    return list;
  }

 private:
  std::vector<double> outputs_at(const std::vector<double>& point, std::size_t member = 0) const {
    std::vector<read::Number> inputs;
    for (const double x : point) inputs.push_back(read::Number::of_real(evaluate_.is_indexed() ? std::round(x) : x, 0));
    const lut::Query query{static_cast<std::int64_t>(form_.first_member + member), inputs};
    std::vector<double> outputs;
    for (const read::Number& output : answer(evaluate_, query)) outputs.push_back(output.real());
    return outputs;
  }

  /// The samples hold only the ends of an axis that is read by index.
  std::span<const double> indexes(std::size_t input) const {
    const std::vector<double>& ends = table_.samples->axes[input].knots;
    std::vector<double>& all = indexes_[input];
    if (all.empty()) {
      all.resize(static_cast<std::size_t>(ends.back() - ends.front()) + 1);
      std::iota(all.begin(), all.end(), ends.front());
    }
    return all;
  }

  std::span<const double> knots(std::size_t input) const {
    if (!table_.samples || form_.input_axis(input).spacing == lookup::spacing::solved) return {};
    if (evaluate_.is_indexed()) return indexes(input);
    return (table_.samples->shapers.empty() ? table_.samples->axes[input] : table_.samples->shapers[input].axes[0])
        .knots;
  }

  /// Logarithmic where most knots would otherwise crowd into the first twentieth.
  Scale input_scale(std::size_t input) const {
    const lookup::axis& axis = form_.input_axis(input);
    const std::span<const double> own = knots(input);
    const bool crowded = own.empty()
                             ? axis.spacing != lookup::spacing::uniform && axis.binades.sign > 0 && !axis.binades.folded
                             : own[own.size() / 2] < axis.high / 20;
    return scale_over(table_.input_names[input], std::array{axis.low, axis.high}, crowded || axis.logarithmic);
  }

  /// Even steps, every knot, and the near side of each jump.
  std::vector<double> places(const Scale& scale) const {
    constexpr std::size_t steps = 1761;
    std::vector<double> x(knots(0).begin(), knots(0).end());
    if (evaluate_.is_indexed()) return x;
    for (std::size_t i = 1, count = x.size(); i < count; ++i) {
      if (x[i] == x[i - 1]) x.push_back(scale.value_at(scale.share_of(x[i]) - 1e-4));
    }
    for (std::size_t i = 0; i < steps; ++i) x.push_back(scale.value_at(share(i, steps)));
    const auto added = x.begin() + std::ssize(knots(0));
    std::sort(added, x.end());
    std::inplace_merge(x.begin(), added, x.end());
    return x;
  }

  /// A row of outputs for each place, in a table of one input.
  std::vector<double> rows_at(const std::vector<double>& places, std::size_t member) const {
    if (!evaluate_.is_indexed()) return evaluate_(places, static_cast<std::int64_t>(form_.first_member + member));
    std::vector<double> rows;
    for (const double place : places) std::ranges::copy(outputs_at({place}, member), std::back_inserter(rows));
    return rows;
  }

  Curve dots(std::size_t output) const {
    Curve curve{{knots(0).begin(), knots(0).end()}, {}, "var(--ink)", Curve::Style::dots};
    for (std::size_t i = 0; i < curve.x.size(); ++i)
      curve.y.push_back(table_.samples->values[i * form_.outputs() + output].real());
    return curve;
  }

  json charts() const {
    const Scale scale = input_scale(0);
    const std::vector<double> x = places(scale);
    const std::size_t members = std::min<std::size_t>(form_.members, most_members);
    std::vector<std::vector<Curve>> curves(std::min(form_.outputs(), most_outputs));
    for (std::size_t shown = 0; shown < members; ++shown) {
      for (auto& list : curves)
        list.push_back({x, {}, members == 1 ? "var(--accent)" : ramp_colour(share(shown, members))});
      const std::vector<double> y = rows_at(x, std::lround(share(shown, members) * (form_.members - 1.0)));
      for (std::size_t output = 0; output < curves.size(); ++output) {
        for (std::size_t i = output; i < y.size(); i += form_.outputs()) curves[output].back().y.push_back(y[i]);
      }
    }
    const bool dotted = members == 1 && !knots(0).empty() && knots(0).size() <= most_dots;
    json plots = json::array();
    for (std::size_t output = 0; output < curves.size(); ++output) {
      if (dotted) curves[output].push_back(dots(output));
      std::string caption = table_.output_names[output];
      const Scale y = scale_over(caption, heights(curves[output]), scale.logarithmic);
      if (members > 1)
        caption +=
            fmt::format(": {} of {} members, from the first in blue to the last in yellow", members, form_.members);
      plots.push_back(chart(caption + (dotted ? ", with the file's points as dots" : ""), scale, y, curves[output]));
    }
    return plots;
  }

  static std::vector<double> heights(std::span<const Curve> curves) {
    std::vector<double> all;
    for (const Curve& curve : curves) all.insert(all.end(), curve.y.begin(), curve.y.end());
    return all;
  }

  /// The outputs at the centre of each cell of a map over the first two inputs. `point` gives the other inputs.
  std::vector<std::vector<double>> raster(const Scale& x, const Scale& y, std::size_t side,
                                          std::vector<double> point) const {
    std::vector<std::vector<double>> cells;
    for (std::size_t row = 0; row < side; ++row) {
      for (std::size_t column = 0; column < side; ++column) {
        point[0] = x.value_at((column + 0.5) / side);
        point[1] = y.value_at((row + 0.5) / side);
        cells.push_back(outputs_at(point));
      }
    }
    return cells;
  }

  Scale map_scale(std::size_t input) const {
    if (!evaluate_.is_indexed()) return input_scale(input);
    return {input_scale(input).label, -0.5, form_.input_axis(input).high + 0.5};
  }

  /// Further inputs are held at the bottom, the middle and the top of their axes.
  json maps() const {
    constexpr std::size_t side = 120;
    const std::size_t slices = form_.inputs() > 2 ? 3 : 1;
    const std::array scales = {map_scale(0), map_scale(1)};
    std::vector<std::vector<std::vector<double>>> rasters;
    std::vector<std::string> held(slices, form_.family ? fmt::format(", member {}", form_.first_member) : "");
    for (std::size_t slice = 0; slice < slices; ++slice) {
      std::vector<double> point(form_.inputs());
      for (std::size_t input = 2; input < point.size(); ++input) {
        point[input] = input_scale(input).value_at(share(slice, slices));
        if (evaluate_.is_indexed()) point[input] = std::round(point[input]);
        held[slice] += fmt::format(", {} = {:.6g}", input_scale(input).label, point[input]);
      }
      rasters.push_back(raster(scales[0], scales[1], side, point));
    }
    json plots = json::array();
    for (std::size_t output = 0; output < std::min(form_.outputs(), most_outputs); ++output) {
      std::vector<double> values;
      for (const auto& cells : rasters) {
        for (const std::vector<double>& cell : cells) values.push_back(cell[output]);
      }
      const Scale key = scale_over(table_.output_names[output], values, true);
      for (std::size_t slice = 0; slice < slices; ++slice) {
        std::vector<std::string> colours;
        for (const std::vector<double>& cell : rasters[slice])
          colours.push_back(ramp_colour(key.share_of(cell[output])));
        plots.push_back(colour_map(key.label + held[slice], scales[0], scales[1], side, colours, &key));
      }
    }
    return plots;
  }

  json greys() const {
    constexpr std::size_t steps = 441;
    const std::array scales = {input_scale(0), input_scale(1), input_scale(2)};
    std::array<Curve, 3> curves = {{{{}, {}, "#e0402f"}, {{}, {}, "#2c9c4b"}, {{}, {}, "#3b74e0"}}};
    for (std::size_t i = 0; i < steps; ++i) {
      const double at = share(i, steps);
      const std::vector<double> colour =
          outputs_at({scales[0].value_at(at), scales[1].value_at(at), scales[2].value_at(at)});
      for (std::size_t channel = 0; channel < 3; ++channel) {
        curves[channel].x.push_back(at);
        curves[channel].y.push_back(colour[channel]);
      }
    }
    return chart("Red, green and blue along the diagonal of the domain", {"share of the diagonal"},
                 scale_over("output", heights(curves), false), curves);
  }

  json swatches() const {
    constexpr std::size_t side = 25;
    constexpr std::size_t slices = 3;
    json plots = json::array();
    for (std::size_t slice = 0; slice < slices; ++slice) {
      const double blue = input_scale(2).value_at(share(slice, slices));
      std::vector<std::string> colours;
      for (const std::vector<double>& cell : raster(input_scale(0), input_scale(1), side, {0, 0, blue})) {
        colours.push_back(css_colour({cell[0], cell[1], cell[2]}));
      }
      plots.push_back(colour_map(fmt::format("blue = {:.4g}; outputs clipped to [0, 1]", blue), input_scale(0),
                                 input_scale(1), side, colours, nullptr));
    }
    return plots;
  }

  json errors(const lut::MeasuredError& measured) const {
    std::array<Curve, 2> curves = {{{{}, {}, "var(--accent)"}, {{}, {}, "var(--bad)", Curve::Style::dashes}}};
    for (const lut::MeasuredError::Slice& slice : measured.curve) {
      for (Curve& curve : curves) curve.x.push_back(slice.x);
      curves[0].y.push_back(slice.error);
      curves[1].y.push_back(slice.allowed);
    }
    // An allowance that spans decades needs a logarithmic scale. Errors far below it then rest on the floor.
    Scale y = scale_over("absolute error", curves[1].y, true);
    y.low = y.logarithmic ? y.low / 1000 : 0;
    y.high = 1.1 * std::ranges::max(heights(curves));
    for (double& error : curves[0].y) error = std::max(error, y.low);
    return chart("The largest error found in each slice, under the dashed error that is allowed", input_scale(0), y,
                 curves);
  }

  const lut::Table& table_;
  const lut::Form& form_;
  lut::Evaluator evaluate_;
  mutable std::array<std::vector<double>, lookup::max_axes> indexes_;
};

}  // namespace

json lut_sections(const lut::Table& table) { return Plotter(table).sections(); }

}  // namespace warptab::report
