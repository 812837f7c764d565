#include "lut/fit/sampled_target.hpp"

#include <memory>
#include <warptab/detail/lut/view.hpp>

#include <algorithm>
#include "lut/evaluator.hpp"

namespace warptab::lut {
namespace {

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

}  // namespace

Target sampled_target(Samples samples, Precision precision, Tolerance tolerance) {
  Target target{"the original table", samples.where, precision, tolerance, {}, samples.members, samples.outputs.size()};
  const bool logarithms = samples.scales.outputs || std::ranges::count(samples.scales.axes, true) != 0;
  const bool straight = samples.interpolation == Interpolation::linear && !logarithms;
  for (Axis& axis : samples.axes) {
    for (double& knot : axis.knots) knot = precision.nearest(knot);
    target.axes.push_back(sampled_range(axis, straight, precision));
  }
  samples.outside = {};
  const auto original = std::make_shared<Original>(exact_form(samples, Scalar::f64), target);
  target.at = [original](std::size_t series, const Point& point) { return Estimate{(*original)(series, point)}; };
  for (std::size_t axis = 0; axis < target.axes.size() && tolerance.relative > 0; ++axis) mark_zeros(target, axis);
  return target;
}

}  // namespace warptab::lut
