#include "lut/fit/fit.hpp"

#include "lut/fit/best_fit.hpp"
#include "lut/fit/default_type.hpp"
#include "lut/fit/formula_target.hpp"
#include "lut/fit/inverse_target.hpp"
#include "lut/fit/measure.hpp"
#include "lut/fit/sampled_target.hpp"
#include "lut/fit/zero_curves.hpp"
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

Target typed_target(const LutOptions& options, const std::function<Target(Precision)>& target_in) {
  return options.type.given() ? target_in(given_precision(options, "a formula")) : in_default_type(target_in);
}

/// What a formula's table must follow, and the name of its output.
struct FormulaGoal {
  Target target;
  std::string output;
};

FormulaGoal goal_of_formula(const LutOptions& options, Inputs& inputs) {
  const Tolerance tolerance = read_tolerance(options);
  if (!options.inverse.given()) {
    const auto target_in = [&](Precision precision) { return formula_target(options, precision, tolerance, inputs); };
    return {typed_target(options, target_in), options.name};
  }
  if (options.domain->size() > 2) {
    fail(options.inverse.where(),
         "only a formula of one variable can be inverted\nnote: a sampled grid can be inverted along one axis");
  }
  const Target formula = formula_to_invert(options, inputs);
  const std::array variables = {formula.axes.front().name};
  const std::string& variable = variables.at(inverse_input(options, variables));
  const std::string value = variable == "y" ? "value" : "y";
  const auto target_in = [&](Precision precision) { return inverse_target(formula, value, precision, tolerance); };
  return {typed_target(options, target_in), variable};
}

/// Why the table is kept as it is, or nothing if it can be refitted.
std::string obstacle(const Samples& samples) {
  if (samples.interpolation == Interpolation::index) return "it is read by index";
  if (!blends_values(samples.interpolation)) return "it is a staircase";
  if (!samples.shapers.empty()) return "it has shapers";
  if (samples.axes.size() > most_fitted_axes) return "it has more than three inputs";
  if (!samples.member_knots.empty()) return "its members have their own knots";
  if (samples.holes) return "it may have holes";
  if (samples.inverse) return "it is solved for an input";
  for (std::size_t input = 0; input < samples.axes.size(); ++input) {
    const Outside rule = samples.outside[input];
    if (rule == Outside::extrapolate || rule == Outside::tangent)
      return "a fit would drift from it where it extrapolates";
    if (samples.axes[input].knots.size() == 1) return "an axis has only one knot";
  }
  return "";
}

/// Even the samples' own form rounds, and so may miss a tolerance.
MeasuredError error_of_samples(Form form, const Target& target, Coverage coverage) {
  // Where the cells lie makes no difference to a form that has the target's own knots, which are all probed.
  Design cells{{}, whole_words(target.precision, 1, target.axes.size())};
  for (const Range& range : target.axes) cells.cuts.emplace_back(Cut::Kind::adaptive, range, target);
  form.main.outside = {};
  return measure(form, cells, target, coverage).error;
}

}  // namespace

Table fit_formula(const LutOptions& options, Inputs& inputs) {
  refuse_keys({&options.source, &options.symbol, &options.header, &options.delimiter, &options.decimal, &options.layout,
               &options.inputs, &options.outputs, &options.axes, &options.blocks, &options.members,
               &options.interpolation, &options.scale, &options.output_scale, &options.holes},
              "a formula");
  if (!has_tolerance(options)) {
    fail(options.formula.where(), "a formula needs a 'tolerance' or a 'relative_tolerance', such as 1e-6");
  }
  const auto [target, output] = goal_of_formula(options, inputs);
  const FitOptions fit = read_options(options, target.axes.size());
  refuse_zero_curves(target, tolerance_place(options));

  Form blank{{.is_double = !target.precision.single}};
  blank.main.outside = outside_rules(options, target.axes.size());
  std::optional<Form> form = best_fit(target, fit, blank);
  if (!form) refuse_tolerance(target, fit, tolerance_place(options));
  Table table{.output_names = {output}, .form = std::move(*form), .notes = target.notes};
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
  Form& form = table.form;
  const Target target = sampled_target(samples, {.single = !form.is_double}, tolerance);
  const FitOptions fit = read_options(options, target.axes.size());
  refuse_zero_curves(target, tolerance_place(options));
  form.error = error_of_samples(form, target, fit.coverage);
  const bool exact_will_do = form.error->share_of_tolerance <= 1 && fit.spacing == Spacing::automatic && !fit.degree;

  const std::uint64_t exact_bytes = form.main.values.size();
  const FitLimits limits = exact_will_do ? FitLimits{exact_bytes - 1, work_of(form).time(exact_bytes)} : FitLimits{};
  Form blank{static_cast<const lookup::signature&>(form)};
  blank.main.outside = samples.outside;
  if (std::optional<Form> fitted = best_fit(target, fit, blank, limits)) {
    form = std::move(*fitted);
  } else if (exact_will_do) {
    table.notes.emplace_back("the table is kept exact, since no fit to its tolerance is both smaller and quicker");
  } else {
    refuse_tolerance(target, fit, tolerance_place(options));
  }
}

}  // namespace warptab::lut
