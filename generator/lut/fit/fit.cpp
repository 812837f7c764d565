#include "lut/fit/fit.hpp"

#include <memory>
#include <warptab/detail/lut/view.hpp>

#include "lut/evaluator.hpp"
#include "lut/fit/alternatives.hpp"
#include "lut/fit/formula_target.hpp"
#include "lut/load/grid.hpp"

namespace warptab::lut {
namespace {

using manifest::LutOptions;

bool has_tolerance(const LutOptions& options) {
  return options.tolerance.given() || options.relative_tolerance.given();
}

Location tolerance_place(const LutOptions& options) {
  return (options.tolerance.given() ? options.tolerance : options.relative_tolerance).where();
}

Tolerance read_tolerance(const LutOptions& options) {
  const auto read = [](const manifest::Option<double>& key) {
    if (key.given() && !std::isnormal(std::max(*key, 0.0))) fail(key.where(), "'{}' must be above 0", key.name);
    return key.value_or(0);
  };
  return {read(options.tolerance), read(options.relative_tolerance)};
}

FitOptions read_options(const LutOptions& options, std::size_t axes) {
  FitOptions fit{.table = options.name,
                 .spacing = *options.spacing,
                 .degree = options.degree.if_given(),
                 .continuous = *options.continuous,
                 .coverage = *options.measure};
  if (axes > 1) refuse_keys({&options.continuous}, "a table of several inputs");
  if (axes > 1 && fit.coverage == Coverage::every_float) {
    fail(options.measure.where(), "every float can be checked only in a table of one input");
  }
  return fit;
}

/// Why the table is kept as it is, or nothing if it can be refitted.
std::string obstacle(const Samples& samples) {
  if (samples.interpolation == Interpolation::index) return "it is read by index";
  if (samples.interpolation == Interpolation::nearest) return "it is a staircase";
  if (!samples.shapers.empty()) return "it has shapers";
  if (samples.axes.size() > most_fitted_axes) return "it has more than three inputs";
  if (samples.outside == Outside::extrapolate) return "a fit would drift from it where it extrapolates";
  return "";
}

/// A fit is checked at every knot, and between them: once where the original is straight, and more where it bends.
Range sampled_range(const Axis& axis, bool straight, Precision precision) {
  const std::vector<double>& knots = axis.knots;
  Range range{axis.name, knots.front(), knots.back(), knots, knots};
  const int parts = straight ? 2 : 4;
  for (std::size_t i = 1; i < knots.size(); ++i) {
    if (knots[i - 1] == knots[i] && knots[i] > range.low) range.probes.push_back(precision.step(knots[i], -1));
    for (int part = 1; part < parts; ++part) {
      range.probes.push_back(precision.nearest(knots[i - 1] + (knots[i] - knots[i - 1]) * part / parts));
    }
  }
  sort_unique(range.breaks);
  sort_unique(range.probes);
  return range;
}

/// A table's own interpolant. Every fit is checked at the probes, in their order, so with one input it keeps those.
class Original {
 public:
  Original(const Form& form, const Target& target)
      : evaluate_(form),
        outputs_(form.outputs()),
        probes_(target.axes.size() == 1 ? target.axes[0].probes : std::vector<double>{}) {
    for (std::size_t member = 0; member < form.members; ++member) {
      at_probes_.push_back(evaluate_(probes_, static_cast<std::int64_t>(form.first_member + member)));
    }
  }

  double operator()(std::size_t series, const Point& point) {
    const std::size_t member = series / outputs_.size();
    const std::size_t output = series % outputs_.size();
    if (is_probe(point[0])) return at_probes_[member][probe_ * outputs_.size() + output];
    lookup::evaluate({&evaluate_.shape(), evaluate_.data()}, static_cast<u32>(member), point.data(), outputs_.data());
    return outputs_[output];
  }

 private:
  /// Moves to the last probe that is not above x. That is mostly where it stands, or the next.
  bool is_probe(double x) {
    if (probes_.empty()) return false;
    if (x < probes_[probe_] || (probe_ + 2 < probes_.size() && probes_[probe_ + 2] <= x)) {
      probe_ = std::upper_bound(probes_.begin() + 1, probes_.end(), x) - probes_.begin() - 1;
    }
    if (probe_ + 1 < probes_.size() && probes_[probe_ + 1] <= x) ++probe_;
    return probes_[probe_] == x;
  }

  Evaluator evaluate_;
  std::vector<double> outputs_;
  std::vector<double> probes_;
  /// [member][probe][output]
  std::vector<std::vector<double>> at_probes_;
  std::size_t probe_ = 0;
};

/// A relative tolerance is hardest to meet on both sides of a zero. A grid is searched along two edges for each axis.
void mark_zeros(Target& target, std::size_t axis) {
  Range& range = target.axes[axis];
  std::vector<double> zeros;
  for (const auto edge : {&Range::low, &Range::high}) {
    Point point{};
    for (std::size_t other = 0; other < target.axes.size(); ++other) point[other] = target.axes[other].*edge;
    for (std::size_t series = 0; series < target.series(); ++series) {
      const auto negative = [&](double x) {
        point[axis] = x;
        return target.at(series, point).value.high < 0;
      };
      for (std::size_t i = 1; i < range.probes.size(); ++i) {
        const auto changed = [&, before = negative(range.probes[i - 1])](double x) { return negative(x) != before; };
        if (!changed(range.probes[i])) continue;
        zeros.push_back(target.precision.first_where(range.probes[i - 1], range.probes[i], changed));
      }
    }
  }
  for (const double x : zeros) {
    range.breaks.push_back(x);
    range.probes.insert(range.probes.end(), {target.precision.step(x, -1), x});
  }
  sort_unique(range.breaks);
  sort_unique(range.probes);
}

/// The samples' own interpolant, on the table's own knots, but computed in double.
Target sampled_target(Samples samples, Precision precision, Tolerance tolerance) {
  Target target{"the original table", samples.where, precision, tolerance, {}, samples.members, samples.outputs.size()};
  for (Axis& axis : samples.axes) {
    for (double& knot : axis.knots) knot = precision.nearest(knot);
    target.axes.push_back(sampled_range(axis, samples.interpolation == Interpolation::linear, precision));
  }
  samples.outside = Outside::clamp;
  const auto original = std::make_shared<Original>(exact_form(samples, Scalar::f64), target);
  target.at = [original](std::size_t series, const Point& point) { return Estimate{(*original)(series, point)}; };
  for (std::size_t axis = 0; axis < target.axes.size() && tolerance.relative > 0; ++axis) mark_zeros(target, axis);
  return target;
}

/// Even the samples' own form rounds, and so may miss a tolerance.
MeasuredError error_of_samples(Form form, const Target& target, Coverage coverage) {
  // Where the cells lie makes no difference to a form that has the target's own knots, which are all probed.
  Design cells{{}, whole_words(target.precision, 1, target.axes.size())};
  for (const Range& range : target.axes) cells.cuts.emplace_back(Cut::Kind::adaptive, range, target);
  form.main.outside = Outside::clamp;
  return measure(form, cells, target, coverage).error;
}

}  // namespace

Table fit_formula(const LutOptions& options, Inputs& inputs) {
  refuse_keys(
      {&options.source, &options.symbol, &options.header, &options.delimiter, &options.decimal, &options.layout,
       &options.inputs, &options.outputs, &options.axes, &options.blocks, &options.members, &options.interpolation},
      "a formula");
  if (!has_tolerance(options)) {
    fail(options.formula.where(), "a formula needs a 'tolerance' or a 'relative_tolerance', such as 1e-6");
  }
  const Scalar type = options.type.value_or(Scalar::f32);
  if (type != Scalar::f32 && type != Scalar::f64) {
    fail(options.type.where(), "the type of a formula is float or double; a wider tolerance makes its table smaller");
  }
  const Precision precision{.single = type == Scalar::f32};
  const Target target = formula_target(options, precision, read_tolerance(options), inputs);
  const FitOptions fit = read_options(options, target.axes.size());

  Form blank{.is_double = !precision.single};
  blank.main.outside = *options.outside;
  Table table{.output_names = {options.name},
              .forms = fit_alternatives(target, fit, blank, most_fitted_bytes),
              .notes = target.notes};
  if (table.forms.empty()) refuse_tolerance(target, fit, tolerance_place(options));
  for (const Range& range : target.axes) table.input_names.push_back(range.name);
  return table;
}

void refit(Table& table, const LutOptions& options) {
  refuse_keys({&options.variables, &options.constants}, "a table that has no formula");
  if (!has_tolerance(options)) {
    refuse_keys({&options.spacing, &options.degree, &options.continuous, &options.measure},
                "a table that has no tolerance");
    return;
  }
  const Tolerance tolerance = read_tolerance(options);
  const Samples& samples = *table.samples;
  if (const std::string why = obstacle(samples); !why.empty()) {
    table.notes.push_back("the table is kept exact in spite of its tolerance, since " + why);
    return;
  }
  Form exact = std::move(table.forms.front());
  const Target target = sampled_target(samples, {.single = !exact.is_double}, tolerance);
  const FitOptions fit = read_options(options, target.axes.size());
  exact.error = error_of_samples(exact, target, fit.coverage);
  const bool keeps_exact = exact.error->share_of_tolerance <= 1 && fit.spacing == Spacing::automatic && !fit.degree;

  Form blank{"", "", exact.is_double, exact.family, exact.members, exact.first_member, {.outside = samples.outside}};
  const std::uint64_t exact_bytes = exact.main.values.size();
  table.forms = fit_alternatives(target, fit, blank, keeps_exact ? exact_bytes - 1 : most_fitted_bytes);
  if (table.forms.empty() && !keeps_exact) refuse_tolerance(target, fit, tolerance_place(options));
  if (table.forms.empty())
    table.notes.emplace_back("the table is kept exact, since no smaller one meets its tolerance");
  if (keeps_exact) table.forms.insert(table.forms.begin(), std::move(exact));
}

}  // namespace warptab::lut
