#include "lut/expect.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "lut/load/grid.hpp"
#include "lut/queries.hpp"
#include "read/text/numeral.hpp"

namespace warptab::lut {
namespace {

using read::Number;

/// How finely a column was printed. %g drops trailing zeros, so 0.5 beside 0.333333 means 0.500000.
class Precision {
 public:
  void take(const Number& cell) {
    if (cell.kind != Number::Kind::real || !std::isfinite(cell.real()) || cell.real() == 0) return;
    finest_ = std::min<int>(finest_, cell.last_digit);
    digits_ = std::max(digits_, leading_digit(cell) - cell.last_digit + 1);
  }

  int digits() const { return digits_; }

  /// How far the number that was printed as `cell` may lie from it. A column of integers is exact.
  double slack(const Number& cell) const {
    if (digits_ == 0 || !std::isfinite(cell.real())) return 0;
    const int last = cell.real() == 0 ? finest_ : std::max(finest_, leading_digit(cell) - digits_ + 1);
    return std::pow(10.0, std::min<int>(last, cell.last_digit)) / 2;
  }

 private:
  static int leading_digit(const Number& cell) {
    return static_cast<int>(std::floor(std::log10(std::abs(cell.real()))));
  }

  int finest_ = 0;
  int digits_ = 0;
};

/// For each output, its greatest finite value less its least. `values` holds one of each output in turn.
template <class Values>
std::vector<double> ranges_of(const Values& values, std::size_t outputs) {
  std::vector<double> least(outputs, INFINITY);
  std::vector<double> ranges(outputs, 0);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i].real())) least[i % outputs] = std::min(least[i % outputs], values[i].real());
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    const double rise = values[i].real() - least[i % outputs];
    if (std::isfinite(rise)) ranges[i % outputs] = std::max(ranges[i % outputs], rise);
  }
  return ranges;
}

class Comparison {
 public:
  Comparison(const Table& table, const manifest::LutOptions& options, const Queries& rows)
      : table_(table),
        form_(table.form),
        evaluate_(form_),
        inputs_(form_.inputs()),
        outputs_(form_.outputs()),
        tolerance_(form_.error ? options.tolerance.value_or(0) : 0),
        relative_tolerance_(form_.error ? options.relative_tolerance.value_or(0) : 0) {
    if (!form_.shapers.empty() && table.samples) {
      for (const Number& value : table.samples->values) least_size_ = std::max(least_size_, std::abs(value.real()));
    }
    const bool has_values = table.samples && !table.samples->values.empty();
    ranges_ = has_values ? ranges_of(table.samples->values, outputs_.size()) : ranges_of(rows.outputs, outputs_.size());
    for (std::size_t i = 0; i < rows.inputs.size(); ++i) inputs_[i % inputs_.size()].take(rows.inputs[i]);
    for (std::size_t i = 0; i < rows.outputs.size(); ++i) outputs_[i % outputs_.size()].take(rows.outputs[i]);
  }

  void check(const Query& row, const SourceFile& file) const {
    const std::vector<Number> found = answer(evaluate_, row);
    for (std::size_t output = 0; output < found.size(); ++output) {
      if (agrees(row, output, found[output])) continue;
      std::vector<std::string> place;
      for (const Number& input : row.inputs)
        place.push_back(table_.input_names[place.size()] + " = " + read::to_text(input));
      throw CheckFailed(file.at(row.outputs[output].offset),
                        fmt::format("at {}, {} is expected to be {}, but the table gives {}\n"
                                    "note: check that interpolation, outside and type are those of the old program",
                                    fmt::join(place, ", "), table_.output_names[output],
                                    read::to_text(row.outputs[output]), read::to_text(found[output])));
    }
  }

 private:
  bool agrees(const Query& row, std::size_t output, const Number& found) const {
    const Number& wanted = row.outputs[output];
    if (found.kind == Number::Kind::integer && wanted.kind == Number::Kind::integer)
      return found.integer() == wanted.integer();
    if (found.real() == wanted.real() || (std::isnan(found.real()) && std::isnan(wanted.real()))) return true;
    if (!std::isfinite(found.real()) || !std::isfinite(wanted.real())) return false;
    const double size = std::abs(found.real());
    const double excess = std::abs(found.real() - wanted.real()) - outputs_[output].slack(wanted) -
                          std::max({tolerance_, relative_tolerance_ * size, underflow()});
    if (found.kind == Number::Kind::integer) return excess <= 0;
    return excess <= stored_rounding() * size || (!evaluate_.is_indexed() && excess <= rounding(row, output, size));
  }

  double epsilon() const { return form_.is_double ? DBL_EPSILON : FLT_EPSILON; }
  bool is_half() const { return table_.samples && table_.samples->type == Scalar::f16; }
  double stored_rounding() const { return is_half() ? 0x1p-11 : epsilon() / 2; }
  double underflow() const { return is_half() ? 0x1p-25 : form_.is_double ? DBL_MIN : FLT_MIN; }

  /// What rounding explains: that of the values nearby, and that of the inputs, by way of the slope. Far from zero an
  /// input's last digit may be a large part of a cell, and must not excuse any result. So it counts for no more than it
  /// would on an ordinary axis: 1e-4 of the output's range for the table's type or for 6 digits, and less for more.
  double rounding(const Query& row, std::size_t output, double size) const {
    // Another program orders its operations differently, and solves for a spline in its own way.
    const double operations = form_.is_double ? 4096 : 16;
    // Inputs printed with fewer digits than %g gives were chosen so, not rounded.
    constexpr int rounded_digits = 6;
    const double most_from_inputs = 1e-4 * ranges_[output];
    double from_inputs = 0;
    for (std::size_t input = 0; input < row.inputs.size(); ++input) {
      const lookup::axis& axis = form_.input_axis(input);
      const double x = std::clamp(row.inputs[input].real(), axis.low, axis.high);
      const double slope = std::abs(answer(evaluate_, row, static_cast<int>(input))[output].real());
      const int more_digits = inputs_[input].digits() - rounded_digits;
      if (more_digits >= 0 && x == row.inputs[input].real()) {
        from_inputs +=
            std::min(slope * inputs_[input].slack(row.inputs[input]), most_from_inputs / std::pow(10, more_digits));
      }
      from_inputs += slope * 2 * epsilon() * std::max(std::abs(x), x - axis.low);
      for (const double knot : knots_around(row.member, input, x)) {
        std::vector<Number> near(row.inputs.begin(), row.inputs.end());
        near[input] = Number::of_real(std::clamp(knot, axis.low, axis.high), 0);
        size = std::max(size, std::abs(answer(evaluate_, {row.member, near})[output].real()));
      }
    }
    return std::min(from_inputs, most_from_inputs) +
           (stored_rounding() + operations * epsilon()) * std::max(size, least_size_);
  }

  /// The nearest knots below and above x. Both are x where the table has no cells of its own along this input.
  std::array<double, 2> knots_around(std::int64_t member, std::size_t input, double x) const {
    const GridAxis& axis = form_.shapers.empty() ? form_.main.axes[input] : form_.shapers[input].axes[0];
    const lookup::axis& shape = axis.shape;
    if (shape.spacing == lookup::spacing::uniform) {
      const double place = (x - shape.low) * shape.density;
      return {shape.low + (std::ceil(place) - 1) / shape.density, shape.low + (std::floor(place) + 1) / shape.density};
    }
    if (shape.spacing == lookup::spacing::geometric) {
      const double step = (std::log(shape.high) - std::log(shape.low)) / (shape.records - 1);
      const double place = (std::log(x) - std::log(shape.low)) / step;
      return {x * std::exp((std::ceil(place) - 1 - place) * step),
              x * std::exp((std::floor(place) + 1 - place) * step)};
    }
    if (shape.spacing == lookup::spacing::solved) return {x, x};
    std::span<const double> knots = axis.knots;
    if (!axis.extents.empty()) {
      const MemberExtent& own = axis.extents[member - form_.first_member];
      knots = knots.subspan(own.first, own.last_knot + 1);
    }
    const auto [at, above] = std::equal_range(knots.begin(), knots.end(), x);
    return {at == knots.begin() ? x : at[-1], above == knots.end() ? x : *above};
  }

  const Table& table_;
  const Form& form_;
  Evaluator evaluate_;
  std::vector<Precision> inputs_;
  std::vector<Precision> outputs_;
  std::vector<double> ranges_;
  double tolerance_;
  double relative_tolerance_;
  /// A shaper's rounding moves the input of the lattice, which any of its values may then magnify.
  double least_size_ = 0;
};

}  // namespace

void check_expected(Table& table, const manifest::LutOptions& options, Inputs& inputs) {
  refuse_keys({&options.expect_far}, "a lookup table");
  if (!options.expect.given()) return;
  const SourceFile& file = inputs.text(options.expect->path(), options.expect.where());
  const Queries rows = read_queries(file, table, QueryColumns::inputs_and_outputs, table.notes);
  const Comparison comparison(table, options, rows);
  for (std::size_t row = 0; row < rows.size; ++row) comparison.check(rows.rows(row), file);
  table.notes.push_back(
      fmt::format("reproduces all {} rows of {}", rows.size, options.expect->path().filename().string()));
}

}  // namespace warptab::lut
