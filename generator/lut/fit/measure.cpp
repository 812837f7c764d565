#include "lut/fit/measure.hpp"

#include <fmt/format.h>

#include <charconv>
#include <random>

#include <algorithm>
#include "lut/evaluator.hpp"
#include "lut/fit/simplex.hpp"

namespace warptab::lut {
namespace {

constexpr std::size_t curve_slices = 256;
/// Random points over all cells and members, however few those are.
constexpr std::uint64_t least_points = 1 << 14;
/// With several inputs a cell's error has many peaks, so this many of the worst cells are searched for the highest.
constexpr std::size_t searched_cells = 256;

struct SampledCell {
  /// The largest share of the tolerance that was found in it.
  double share;
  std::uint64_t cell;
  std::size_t member;
};

struct SampledPoint {
  double share = -1;
  Point point{};
};

/// The parabola through a function's values at three inputs.
class Parabola {
 public:
  Parabola(const std::function<double(double)>& function, double first, double middle, double last)
      : first_(first),
        last_(last),
        start_(function(first)),
        slope_((function(last) - start_) / (last - first)),
        bend_(((function(middle) - start_) / (middle - first) - slope_) / (middle - last)) {}

  double operator()(double x) const { return start_ + (x - first_) * (slope_ + (x - last_) * bend_); }

 private:
  double first_;
  double last_;
  double start_;
  double slope_;
  double bend_;
};

class Meter {
 public:
  Meter(const Form& form, const Design& design, const Target& target)
      : form_(form), evaluate_(form), design_(design), target_(target), slices_(curve_slices, {0, -1, 0}) {}

  void sample_densely() {
    const std::uint64_t cells = design_.cells();
    const std::uint64_t per_cell = std::max<std::uint64_t>((axes() == 1 ? 8 : 3) * design_.packing.offsets.size(),
                                                           least_points / (cells * target_.members));
    Progress progress("measuring the error", cells);
    std::vector<SampledCell> sampled;
    for (std::uint64_t cell = 0; cell < cells; ++cell) {
      const std::vector<Stretch> box = design_.box(cell);
      const std::size_t column = design_.cell_numbers(cell)[0];
      for (std::size_t member = 0; member < target_.members && !box.empty(); ++member) {
        const double share = sample_cell(box, column, member, per_cell);
        if (axes() > 1) sampled.push_back({share, cell, member});
      }
      progress.advance();
    }
    std::ranges::stable_sort(sampled, std::greater(), &SampledCell::share);
    sampled.resize(std::min(sampled.size(), searched_cells));
    for (const SampledCell& cell : sampled) search_cell(cell);
  }

  void sample_every_float() {
    constexpr std::int64_t run = 4096;
    const Range& range = target_.axes[0];
    const std::int64_t first = floats.rank(floats.at_least(range.low));
    const std::int64_t last = -floats.rank(floats.at_least(-range.high));
    Progress progress("checking every float", last - first + 1);
    for (std::int64_t start = first; start <= last; start += run) {
      std::vector<double> inputs;
      for (std::int64_t rank = start; rank <= std::min(start + run - 1, last); ++rank) {
        inputs.push_back(floats.of_rank(rank));
      }
      for (std::size_t member = 0; member < target_.members; ++member) sample_run(inputs, member);
      progress.advance(inputs.size());
    }
    floats_ = last - first + 1;
  }

  Measurement finish() && {
    MeasuredError& error = result_.error;
    std::ranges::copy_if(slices_, std::back_inserter(error.curve), [](const auto& slice) { return slice.error >= 0; });
    std::ranges::sort(error.curve, {}, &MeasuredError::Slice::x);
    state("error", error.absolute);
    state("relative error", error.relative);
    error.statement.push_back(fmt::format("The tolerance is {}.", tolerance_text(target_.tolerance)));
    error.statement.push_back(fmt::format("Measured against {}, through the runtime's code in {}, at {} points.",
                                          target_.name, target_.precision.name(), points_));
    error.statement.emplace_back(
        "They lie on both sides of every knot, around every extremum and kink, and at random.");
    if (floats_ != 0) error.statement.push_back(fmt::format("Then all {} floats of the domain were checked.", floats_));
    return std::move(result_);
  }

 private:
  std::size_t axes() const { return target_.axes.size(); }

  double random_between(double first, double last) {
    return target_.precision.between(first, last, static_cast<double>(random_() >> 11) * 0x1p-53);
  }

  Point random_point(const std::vector<Stretch>& box) {
    Point point{};
    for (std::size_t axis = 0; axis < axes(); ++axis) {
      point[axis] = random_between(box[axis].first, box[axis].last);
    }
    return point;
  }

  /// Corners, the inputs next to them, the target's probes with a random point after each, and its extrema.
  std::vector<Point> critical_inputs(const std::vector<Stretch>& box) {
    std::vector<Point> points(std::size_t{1} << axes());
    for (std::size_t axis = 0; axis < axes(); ++axis) {
      const Stretch& side = box[axis];
      for (std::size_t corner = 0; corner < std::size_t{1} << axes(); ++corner) {
        points[corner][axis] = (corner >> axis & 1) != 0 ? side.last : side.first;
      }
      const auto add = [&](double x) { points.emplace_back(random_point(box))[axis] = x; };
      for (const int steps : {1, 2, 3}) {
        add(std::min(target_.precision.step(side.first, steps), side.last));
        add(std::max(target_.precision.step(side.last, -steps), side.first));
      }
      const std::vector<double>& probes = target_.axes[axis].probes;
      for (auto x = std::ranges::lower_bound(probes, side.first); x != probes.end() && *x <= side.last; ++x) {
        add(*x);
        add(random_between(*x, x + 1 == probes.end() ? side.last : std::min(x[1], side.last)));
      }
    }
    std::ranges::copy_if(target_.extrema, std::back_inserter(points), [&](const Point& x) { return holds(box, x); });
    return points;
  }

  /// Closes in on the worst point found, since the error peaks between samples. Returns its share of the tolerance.
  double sample_cell(std::vector<Stretch> box, std::size_t column, std::size_t member, std::uint64_t count) {
    const Stretch whole = box[0];
    std::vector<Point> points = critical_inputs(box);
    SampledPoint worst;
    for (int round = 0; round < 3; ++round, count = std::max<std::uint64_t>(count / 8, 4)) {
      for (std::uint64_t i = 0; i < count; ++i) points.push_back(random_point(box));
      worst = compare(points, member, whole, column);
      for (std::size_t axis = 0; axis < axes(); ++axis) {
        const double reach = (box[axis].last - box[axis].first) / 16;
        box[axis].first = std::max(box[axis].first, target_.precision.nearest(worst.point[axis] - reach));
        box[axis].last = std::min(box[axis].last, target_.precision.nearest(worst.point[axis] + reach));
      }
      points = {worst.point};
    }
    return worst.share;
  }

  /// Climbs the error from the worst of a batch of random points, several times over.
  void search_cell(const SampledCell& sampled) {
    constexpr int climbs = 4;
    constexpr int batch = 96;
    const std::vector<Stretch> box = design_.box(sampled.cell);
    const std::size_t column = design_.cell_numbers(sampled.cell)[0];
    const auto height = [&](const Point& shares) -> Scaled {
      Point point{};
      for (std::size_t i = 0; i < axes(); ++i)
        point[i] = target_.precision.between(box[i].first, box[i].last, shares[i]);
      return Estimate{compare({point}, sampled.member, box[0], column).share};
    };
    for (int round = 0; round < climbs; ++round) {
      std::vector<Point> points(batch);
      std::ranges::generate(points, [&] { return random_point(box); });
      Point start = compare(points, sampled.member, box[0], column).point;
      for (std::size_t i = 0; i < axes(); ++i) {
        start[i] = box[i].last > box[i].first ? (start[i] - box[i].first) / (box[i].last - box[i].first) : 0;
      }
      climb({.axes = axes(), .height = height, .most_steps = 40, .resolution = 0x1p-8}, start);
    }
  }

  /// Returns the worst of the points, which lie in cell `column` of the first axis, whose inputs are `side`.
  SampledPoint compare(const std::vector<Point>& points, std::size_t member, const Stretch& side, std::size_t column) {
    std::vector<double> inputs(points.size() * axes());
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t axis = 0; axis < axes(); ++axis) inputs[i * axes() + axis] = points[i][axis];
    }
    const std::vector<double> results = results_at(inputs, member);
    const Cut& cut = design_.cuts[0];
    const double slices_per_cell = static_cast<double>(curve_slices) / static_cast<double>(cut.cells());
    SampledPoint worst;
    for (std::size_t i = 0; i < results.size(); ++i) {
      const Point& point = points[i / target_.outputs];
      const double part = side.last > side.first ? (point[0] - side.first) / (side.last - side.first) : 0;
      const auto slice = static_cast<std::size_t>((static_cast<double>(column) + part) * slices_per_cell);
      const double share = note(point, member * target_.outputs + i % target_.outputs, results[i],
                                &slices_[std::min(slice, curve_slices - 1)]);
      if (share > worst.share) worst = {share, point};
    }
    points_ += points.size();
    return worst;
  }

  std::vector<double> results_at(std::span<const double> inputs, std::size_t member) const {
    return evaluate_(inputs, static_cast<std::int64_t>(form_.first_member + member));
  }

  /// Over a run of floats a smooth target is a parabola to far within the tolerance. That spares the slow reference
  /// for every float but those that might set a record.
  void sample_run(const std::vector<double>& inputs, std::size_t member) {
    const std::vector<double> results = results_at(inputs, member);
    const std::vector<double>& probes = target_.axes[0].probes;
    const bool eventful =
        std::ranges::lower_bound(probes, inputs.front()) != std::ranges::upper_bound(probes, inputs.back());
    const std::size_t last = inputs.size() - 1;
    for (std::size_t output = 0; output < target_.outputs; ++output) {
      const std::size_t series = member * target_.outputs + output;
      const auto exact = [&](double x) { return target_.at(series, {x}).value.high; };
      const Parabola guess(exact, inputs.front(), inputs[last / 2], inputs.back());
      const auto miss = [&](double x) { return std::abs(guess(x) - exact(x)); };
      const double slack = 4 * (miss(inputs[last / 4]) + miss(inputs[last - last / 4]));
      for (std::size_t i = 0; i <= last; ++i) {
        const double result = results[i * target_.outputs + output];
        const double expected = guess(inputs[i]);
        const double most_error = std::abs(result - expected) + slack + std::abs(expected) * 0x1p-51;
        if (eventful || !is_no_record(most_error, std::abs(expected))) note({inputs[i]}, series, result, nullptr);
      }
    }
  }

  bool is_no_record(double error, double size) const {
    return error <= result_.error.absolute.error && error <= result_.error.share_of_tolerance * target_.allowed(size);
  }

  /// Returns the error's share of what is allowed.
  double note(const Point& point, std::size_t series, double result, MeasuredError::Slice* slice) {
    const Estimate wanted = target_.at(series, point);
    const double error =
        std::isfinite(result) ? std::max(std::abs((result - wanted.value).high) - wanted.uncertainty, 0.0) : HUGE_VAL;
    const double allowed = target_.allowed(wanted.size());
    const auto keep_worse = [&](MeasuredError::Worst& worst, double value) {
      if (value > worst.error || worst.at.empty()) worst = {value, {point.begin(), point.begin() + axes()}};
    };
    keep_worse(result_.error.absolute, error);
    if (allowed == target_.tolerance.relative * wanted.size())
      keep_worse(result_.error.relative, error / wanted.size());
    if (error / allowed > result_.error.share_of_tolerance) {
      result_.error.share_of_tolerance = error / allowed;
      result_.tightest = point;
    }
    if (slice != nullptr && (slice->error < 0 || error / allowed > slice->error / slice->allowed)) {
      *slice = {point[0], error, allowed};
    }
    return error / allowed;
  }

  void state(std::string_view what, const MeasuredError::Worst& worst) {
    if (worst.at.empty()) return;
    Point point{};
    std::ranges::copy(worst.at, point.begin());
    result_.error.statement.push_back(
        fmt::format("Largest measured {}: {}, at {}.", what, error_text(worst.error), target_.place(point)));
  }

  const Form& form_;
  Evaluator evaluate_;
  const Design& design_;
  const Target& target_;
  std::mt19937_64 random_;
  std::vector<MeasuredError::Slice> slices_;
  std::uint64_t points_ = 0;
  std::uint64_t floats_ = 0;
  Measurement result_;
};

}  // namespace

Measurement measure(const Form& form, const Design& design, const Target& target, Coverage coverage) {
  Meter meter(form, design, target);
  meter.sample_densely();
  if (coverage == Coverage::every_float) meter.sample_every_float();
  return std::move(meter).finish();
}

std::string tolerance_text(Tolerance tolerance) {
  if (tolerance.relative == 0) return fmt::format("{:g}", tolerance.absolute);
  if (tolerance.absolute == 0) return fmt::format("a relative {:g}", tolerance.relative);
  return fmt::format("{:g} or a relative {:g}, whichever is larger", tolerance.absolute, tolerance.relative);
}

std::string error_text(double error) {
  for (double raised = error;; raised *= 1.004) {
    std::string text = fmt::format("{:.2g}", raised);
    double stated = 0;
    std::from_chars(text.data(), text.data() + text.size(), stated);
    if (!(stated < error) || !std::isnormal(error)) return text;
  }
}

}  // namespace warptab::lut
