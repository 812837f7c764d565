#include "lut/fit/formula_target.hpp"

#include <memory>

#include <algorithm>
#include "lut/fit/critical_points.hpp"
#include "lut/fit/extrema.hpp"
#include "lut/fit/limit.hpp"

namespace warptab::lut {
namespace {

/// The formula at inputs of the table's precision.
class FormulaValues {
 public:
  /// Only the target's domain, precision and tolerance are used.
  FormulaValues(Formula formula, Target target, std::vector<Wide> domain)
      : formula_(std::move(formula)), target_(std::move(target)), written_(std::move(domain)) {
    for (const Term& term : formula_.terms()) {
      if (term.kind == Term::Kind::constant) written_.push_back(term.constant.plain().value);
    }
  }

  Estimate operator()(const Point& point) {
    Estimate y = value_at({point[0], point[1], point[2]});
    if (std::isnan(y.size())) y = value_at({as_written(point[0]), as_written(point[1]), as_written(point[2])});
    if (!std::isfinite(y.size() + y.uncertainty)) y = across_gap(point).value_or(y);
    if (y.size() == 0 && y.uncertainty > target_.allowed(0) && is_isolated_zero(point, y.uncertainty)) y = {};
    // The piece that ends just below a gap at 0 must meet the limit there, or a relative tolerance is lost.
    if (y.size() == 0 && y.uncertainty > target_.allowed(0) && point[0] == -target_.precision.of_rank(1)) {
      y = zero_if_uncertain(limit_at(formula_, point, target_).value_or(y));
    }
    if (!std::isfinite(target_.precision.nearest(y.value.high))) refuse_value(point, y.value.high);
    return y;
  }

  Formula& formula() { return formula_; }

  /// Names the plainest of the places so far where a limit was taken.
  std::vector<std::string> notes() const {
    if (gap_.empty()) return {};
    return {fmt::format("at {} the formula has no value, and the table takes its limit, {:.6g}", gap_, limit_)};
  }

 private:
  static Estimate zero_if_uncertain(Estimate y) {
    if (std::isnan(y.uncertainty)) y.uncertainty = unknown_estimate.uncertainty;
    return y.could_be_zero() ? Estimate{0.0, y.uncertainty + y.size()} : y;
  }

  /// Takes the cached value of each special function, unless that is too uncertain for the tolerance.
  Estimate value_at(const Formula::Arguments& arguments) {
    const Estimate y = zero_if_uncertain(formula_.value_of(formula_.result, arguments));
    const double allowed = target_.allowed(y.size());
    if (y.uncertainty <= std::max(allowed / 64, y.size() * 0x1p-60)) return y;
    const bool beside_zero = y.size() > 0 && allowed > target_.tolerance.absolute;
    if (!beside_zero && !formula_.has_short_cache()) return y;
    return zero_if_uncertain(formula_.value_of(formula_.result, arguments, Accuracy::full));
  }

  /// Rounding leaves x * x - 1 at 1 a little uncertain, and a relative tolerance allows no error there. It counts as
  /// an exact zero if the very next input gives a value far greater than that uncertainty.
  bool is_isolated_zero(const Point& point, double uncertainty) {
    const Range& range = target_.axes[0];
    const double next = target_.precision.step(point[0], point[0] < range.high ? 1 : -1);
    const double beside = value_at({next, point[1], point[2]}).size();
    return std::isfinite(beside) && beside > uncertainty * 0x1p20;
  }

  /// The float nearest 0.1 is a little more than 0.1, yet sqrt(0.1 - x) on [0, 0.1] is a sound request.
  Wide as_written(double x) const {
    for (const Wide number : written_) {
      if (number.low != 0 && target_.precision.nearest(number.high) == target_.precision.nearest(x)) return number;
    }
    return x;
  }

  std::optional<Estimate> across_gap(const Point& point) {
    const std::optional<Estimate> limit = limit_at(formula_, point, target_);
    if (!limit) return std::nullopt;
    const Estimate y = zero_if_uncertain(*limit);
    if (std::string place = target_.place(point); gap_.empty() || place.size() < gap_.size()) {
      gap_ = std::move(place);
      limit_ = y.value.high;
    }
    return y;
  }

  [[noreturn]] void refuse_value(const Point& point, double value) const {
    if (std::isnan(value)) {
      fail(target_.where,
           "the formula has no value (NaN) at {}\n"
           "note: narrow the domain, or give the value there with a conditional, as in x == 0 ? 0 : abs(x) / x",
           target_.place(point));
    }
    fail(target_.where, "the formula has a pole, or outgrows a {}, at {}\nnote: end the domain short of it",
         target_.precision.name(), target_.place(point));
  }

  Formula formula_;
  Target target_;
  std::vector<Wide> written_;
  std::string gap_;
  double limit_ = 0;
};

/// Most poles lie between two doubles. Towards one, even a logarithm changes no less with each step of a ladder
/// that closes in by equal factors, and a function that stays finite changes less and less.
bool grows_towards(const Target& target, std::size_t axis, double x, double side) {
  const Range& range = target.axes[axis];
  const auto at = [&](double distance) { return target.at(0, target.along(axis, x + side * distance)); };
  const double room = side < 0 ? x - range.low : range.high - x;
  // 0 is a double, so a pole there shows in the value itself, unless rounding hides it.
  const bool at_zero = std::abs(x) < doubles.smallest_normal();
  if (at_zero && std::isfinite(at(-side * x).uncertainty)) return false;
  for (double rung = at_zero ? 0x1p-300 : doubles.half_ulp(std::abs(x)) * 0x1p13; rung * 0x1p12 < room; rung *= 0x1p6) {
    const Estimate near = at(rung);
    if (near.uncertainty > std::max(near.size() * 0x1p-30, target.allowed(0))) continue;
    const Estimate middle = at(rung * 0x1p6);
    const double inner = std::abs((near.value - middle.value).high);
    const double outer = std::abs((middle.value - at(rung * 0x1p12).value).high);
    return inner > 0.99 * outer && inner > 1024 * near.uncertainty && inner > near.size() * 0x1p-10 &&
           inner > target.tolerance.absolute;
  }
  return false;
}

/// Cancellation may cost the formula its digits right beside a point, but not along a stretch of the domain.
void refuse_lost_digits(const Target& target, std::size_t axis) {
  constexpr int steps = 256;
  const Range& range = target.axes[axis];
  int in_a_row = 0;
  for (int i = 0; i < steps; ++i) {
    const Point point = target.along(axis, range.low + (range.high - range.low) * ((i + 0.5) / steps));
    in_a_row = target.has_lost_digits(target.at(0, point)) ? in_a_row + 1 : 0;
    if (in_a_row == 3) refuse_cancellation(target, point);
  }
}

/// Each critical point and its neighbours, and a ladder that leads away on each side, to meet a feature of any width.
std::vector<double> probes_around(const std::vector<double>& critical, const Formula& formula, const Range& range,
                                  const Target& target) {
  const Precision precision = target.precision;
  // On a grid, every combination of probes is checked.
  const double ratio = target.axes.size() > 1 || critical.size() > 512 ? 32 : 4;
  std::vector<double> probes;
  for (std::size_t i = 0; i < critical.size(); ++i) {
    const double x = critical[i];
    probes.insert(probes.end(), {precision.step(x, -1), precision.nearest(x), precision.step(x, 1)});
    for (const double neighbour : {critical[i - (i > 0)], critical[i + (i + 1 < critical.size())]}) {
      const double finest = finest_scale(formula, std::abs(neighbour - x));
      for (double rung = (neighbour - x) / 4; std::abs(rung) > finest && x + rung != x; rung /= ratio) {
        probes.push_back(precision.nearest(x + rung));
      }
    }
  }
  std::erase_if(probes, [&](double x) { return x < range.low || x > range.high; });
  return probes;
}

/// Where cancellation around a gap begins, the formula seems to reach zero, but a piece must span that stretch.
bool borders_lost_digits(const Target& target, std::size_t axis, double x) {
  const Range& range = target.axes[axis];
  return std::ranges::any_of(std::array{-4, 4}, [&](int steps) {
    const double beside = std::clamp(target.precision.step(x, steps), range.low, range.high);
    const Estimate y = target.at(0, target.along(axis, beside));
    return y.size() == 0 && y.uncertainty > target.allowed(0);
  });
}

void survey(Formula& formula, std::size_t axis, Target& target) {
  Range& range = target.axes[axis];
  const Point line = target.along(axis, 0);
  CriticalPoints critical = find_critical_points(formula, {line[0], line[1], line[2]}, axis, range.low, range.high);
  critical.all.insert(critical.all.end(), {range.low, range.high});
  sort_unique(critical.all);
  for (const double x : critical.all) {
    if (grows_towards(target, axis, x, -1) || grows_towards(target, axis, x, 1)) {
      const bool is_zero = std::abs(x) < (range.high - range.low) * 0x1p-60 && range.low <= 0;
      fail(target.where, "the formula has a pole at {}\nnote: end the domain short of it",
           target.place(target.along(axis, is_zero ? 0 : x)));
    }
    target.at(0, target.along(axis, x));
  }
  refuse_lost_digits(target, axis);
  range.critical_points = critical.all;
  range.exact_breaks = critical.breaks;

  if (target.tolerance.relative > 0) {
    std::erase_if(critical.zeros, [&](double x) { return borders_lost_digits(target, axis, x); });
    critical.breaks.insert(critical.breaks.end(), critical.zeros.begin(), critical.zeros.end());
  }
  for (const double x : critical.breaks) range.breaks.push_back(target.precision.at_least(x));
  sort_unique(range.breaks);
  range.probes = probes_around(critical.all, formula, range, target);
  // The other axes are surveyed along lines through this input.
  range.probes.push_back(target.along(most_fitted_axes, 0)[axis]);
  sort_unique(range.probes);
}

}  // namespace

std::vector<Wide> read_domain(const manifest::LutOptions& options, Precision precision) {
  const std::vector<KeyValue>& values = options.domain.values();
  if (values.empty() || values.size() % 2 != 0 || values.size() > 2 * most_variables) {
    fail(options.domain.where(),
         "a formula needs a 'domain' with the lowest and highest value of each of one to three variables, such as "
         "[0, 20] or [[0, 1], [-1, 1]]");
  }
  std::vector<Wide> ends;
  for (const KeyValue& value : values) ends.push_back(wide_number(value.text));
  for (std::size_t i = 0; i < ends.size(); i += 2) {
    const double width = precision.nearest(precision.nearest(ends[i + 1].high) - precision.nearest(ends[i].high));
    if (!(width > 0) || std::isinf(width)) {
      fail(values[i].where, "the domain from {} to {} must rise, by an amount that a {} can hold", values[i].text,
           values[i + 1].text, precision.name());
    }
  }
  return ends;
}

Target formula_target(const manifest::LutOptions& options, Precision precision, Tolerance tolerance, Inputs& inputs) {
  const std::vector<Wide> domain = read_domain(options, precision);
  Formula formula = read_formula(options, domain.size() / 2, precision.single, inputs);
  Target target{"the formula", options.formula.where(), precision, tolerance};
  for (const std::string& name : formula.variables) {
    const std::size_t first = 2 * target.axes.size();
    target.axes.push_back({name, precision.nearest(domain[first].high), precision.nearest(domain[first + 1].high)});
  }
  const auto evaluate = std::make_shared<FormulaValues>(std::move(formula), target, domain);
  target.at = [evaluate](std::size_t, const Point& point) { return (*evaluate)(point); };
  for (std::size_t axis = 0; axis < target.axes.size(); ++axis) survey(evaluate->formula(), axis, target);
  target.extrema = find_extrema(evaluate->formula(), target);
  for (const Point& extremum : target.extrema) target.at(0, extremum);
  target.notes = evaluate->notes();
  return target;
}

Target formula_to_invert(const manifest::LutOptions& options, Inputs& inputs) {
  return formula_target(options, doubles, {.absolute = 0x1p-80}, inputs);
}

}  // namespace warptab::lut
