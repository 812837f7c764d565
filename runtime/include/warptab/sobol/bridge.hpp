// Brownian paths from normal numbers, built so that the leading dimensions decide most of each path.
//
// Dimension 0 sets the last date. The others bisect the dates, level by level and from left to right (Jaeckel, Monte
// Carlo Methods in Finance, 2002, section 10.8.3). A walk goes depth first instead, so it meets the dates in order and
// holds only log2(dates) values: a path never needs an array.
//
// With 8 dates, counted from 0, dimension 0 sets date 7, dimension 1 date 3, dimensions 2 and 3 dates 1 and 5, and the
// last four dates 0, 2, 4 and 6. A walk reads dimensions 0, 1, 2 and 4, and can then visit dates 0 and 1.
#pragma once

#include <warptab/exact.hpp>
#include <warptab/sobol/values.hpp>
#include <warptab/static_for.hpp>

namespace warptab {

/// How one date follows from the known dates on its two sides, and from its own normal.
template <class Real>
struct bridge_weights {
  Real left;
  Real right;
  Real deviation;
};

/// How several factors share out the dimensions. These are the orders of QuantLib's SobolBrownianGenerator.
enum class factor_order : u8 {
  factors,   ///< The first factor takes the best dimensions, for all of its dates.
  steps,     ///< Every factor's last date comes first, then every factor's middle date, and so on.
  diagonal,  ///< Between the two: in order of factor + input, and then by falling factor.
};

/// The dimension that `factor` reads where a bridge of one factor would read dimension `input`.
WARPTAB_HOST_DEVICE constexpr int factor_dimension(factor_order order, int factor, int factors, int input, int dates) {
  if (order == factor_order::factors || factors == 1) return factor * dates + input;
  if (order == factor_order::steps) return input * factors + factor;
  if (factors <= 4) {
    // Count each factor's earlier inputs, which for a few factors is quicker than the formula below.
    int earlier = input;
    WARPTAB_UNROLL
    for (int other = 0; other < 4; ++other) {
      const int inputs = factor + input - other + (other > factor ? 1 : 0);
      if (other != factor && other < factors) earlier += inputs < 0 ? 0 : inputs < dates ? inputs : dates;
    }
    return earlier;
  }
  // The earlier diagonals make a triangle, less its corners beyond the last factor and beyond the last input.
  const auto diagonal = static_cast<u32>(factor + input);
  const u32 past_factors = factor + input > factors ? factor + input - factors : 0;
  const u32 past_dates = factor + input > dates ? factor + input - dates : 0;
  const u32 twice = diagonal * (diagonal + 1) - past_factors * (past_factors + 1) - past_dates * (past_dates + 1);
  return static_cast<int>(twice / 2) + (input < factors - factor ? input : factors - factor - 1);
}

namespace detail {

/// The unknown dates from `first` to `end - 1`, between two known ones. It is span `slot` of its level, counted from
/// 0, in a level that has room for `slots`.
struct bridge_span {
  int first;
  int end;
  int slots;
  int slot;

  WARPTAB_HOST_DEVICE constexpr bool empty() const { return first == end; }
  WARPTAB_HOST_DEVICE constexpr int date() const { return first + (end - 1 - first) / 2; }
  WARPTAB_HOST_DEVICE constexpr bridge_span left() const { return {first, date(), 2 * slots, 2 * slot}; }
  WARPTAB_HOST_DEVICE constexpr bridge_span right() const { return {date() + 1, end, 2 * slots, 2 * slot + 1}; }

  /// Only the deepest level has gaps. There, `slot` of the earlier dates belong to the levels above.
  WARPTAB_HOST_DEVICE constexpr int dimension(int dates) const {
    return slots + (2 * slots <= dates ? slot : date() - slot);
  }
};

inline constexpr int max_bridge_levels = 24;

template <class Real>
WARPTAB_HOST_DEVICE Real bridge_value(const bridge_weights<Real>& weights, Real left, Real right, Real normal) {
  return exact::fma(weights.deviation, normal, exact::fma(weights.left, left, exact::mul(weights.right, right)));
}

template <class Real>
WARPTAB_HOST_DEVICE bridge_weights<Real> rounded_weights(double left, double right, double variance) {
  const double deviation = exact::sqrt(variance);
  if constexpr (is_same<Real, float>) {
    return {exact::to_float(left), exact::to_float(right), exact::to_float(deviation)};
  } else {
    return {left, right, deviation};
  }
}

WARPTAB_HOST_DEVICE void check_date_count(int dates) {
  require(dates >= 1 && dates <= 1 << max_bridge_levels, status::invalid_argument,
          "a bridge takes from 1 to %llu dates", 1 << max_bridge_levels);
}

WARPTAB_HOST_DEVICE void check_times(const double* times, int dates) {
  check_date_count(dates);
  for (int date = 0; date < dates; ++date) {
    require((date == 0 ? 0 : times[date - 1]) < times[date] && times[date] <= 0x1.fffffffffffffp1023,
            status::invalid_argument, "time %llu, counted from 0, must be finite, above 0 and after the last", date);
  }
}

/// The span that `date` bisects. The last date has none.
WARPTAB_HOST_DEVICE bridge_span span_of_date(int dates, int date) {
  bridge_span span{0, dates - 1, 1, 0};
  while (span.date() != date) span = date < span.date() ? span.left() : span.right();
  return span;
}

template <class Real>
WARPTAB_HOST_DEVICE bridge_weights<Real> weights_of_date(const double* times, int dates, int date) {
  using namespace exact;
  if (date == dates - 1) return rounded_weights<Real>(0, 0, times[date]);
  const bridge_span span = span_of_date(dates, date);
  const double start = span.first == 0 ? 0 : times[span.first - 1];
  const double length = sub(times[span.end], start);
  const double before = sub(times[date], start);
  const double left = div(sub(times[span.end], times[date]), length);
  return rounded_weights<Real>(left, div(before, length), mul(left, before));
}

/// A date's weights in two numbers, since the left and the right one add up to 1.
template <class Real>
struct alignas(2 * sizeof(Real)) short_weights {
  Real right;
  Real deviation;

  WARPTAB_HOST_DEVICE void operator=(const bridge_weights<Real>& all) {
    right = all.right;
    deviation = all.deviation;
  }
  WARPTAB_HOST_DEVICE operator bridge_weights<Real>() const { return {exact::sub(Real{1}, right), right, deviation}; }
};

/// Calls visit(date, value) with the only factor, or with all of them.
WARPTAB_CALLS_USER_CODE
template <class Visit, class Date, class Real, int Factors>
WARPTAB_HOST_DEVICE void visit_date(Visit& visit, Date date, const values<Real, Factors>& factors) {
  if constexpr (Factors == 1) {
    visit(date, factors[0]);
  } else {
    visit(date, factors);
  }
}

/// Stands for a visitor, and gives it the change since the date before.
template <class Real, int Factors, class Visit>
struct increments {
  Visit& visit;
  values<Real, Factors> previous{};

  template <class Date>
  WARPTAB_HOST_DEVICE void operator()(Date date, Real value) {
    (*this)(date, values<Real, 1>{{value}});
  }
  template <class Date>
  WARPTAB_HOST_DEVICE void operator()(Date date, const values<Real, Factors>& now) {
    values<Real, Factors> change;
    for (int factor = 0; factor < Factors; ++factor) change[factor] = exact::sub(now[factor], previous[factor]);
    previous = now;
    visit_date(visit, date, change);
  }
};

}  // namespace detail

/// Writes weights[0] to weights[dates - 1]. The times must be finite, above 0 and increasing; a path is 0 at time 0.
template <class Real>
WARPTAB_HOST_DEVICE void plan_bridge(const double* times, int dates, bridge_weights<Real>* weights) {
  detail::check_times(times, dates);
  for (int date = 0; date < dates; ++date) weights[date] = detail::weights_of_date<Real>(times, dates, date);
}

/// A bridge over any number of dates. It owns nothing: `weights` are plan_bridge's, on the side that walks.
template <class Real>
struct bridge_view {
  const bridge_weights<Real>* weights;
  int dates;

  /// Calls normal(dimension) once for each dimension, and visit(date, value) for each date in order.
  WARPTAB_CALLS_USER_CODE
  template <class Normal, class Visit>
  WARPTAB_HOST_DEVICE void walk(Normal&& normal, Visit&& visit) const {
    detail::check_date_count(dates);
    // The dates that are known but not yet visited, each with the span that follows it.
    struct {
      detail::bridge_span following;
      Real value;
    } known[detail::max_bridge_levels + 1];
    int top = 0;
    known[0] = {{dates, dates, 0, 0}, exact::mul(weights[dates - 1].deviation, static_cast<Real>(normal(0)))};
    detail::bridge_span span{0, dates - 1, 1, 0};
    for (Real left = 0; top >= 0; span = known[top--].following) {
      for (; !span.empty(); span = span.left(), ++top) {
        const auto z = static_cast<Real>(normal(span.dimension(dates)));
        known[top + 1] = {span.right(), detail::bridge_value(weights[span.date()], left, known[top].value, z)};
      }
      left = known[top].value;
      visit(span.end, left);
    }
  }
};

/// Independent Brownian motions at `Dates` dates, from Dates * Factors normals. Pass it to a kernel by value.
///
/// Up to 64 normals, the walk is unrolled, so that the point which it reads can stay in registers. A longer walk is a
/// nest of loops, one for each level of bisection, which compiles quickly and keeps the path in registers too.
template <class Real, int Dates, int Factors = 1, factor_order Order = factor_order::diagonal>
class brownian_bridge {
  static_assert(detail::is_same<Real, float> || detail::is_same<Real, double>, "warptab: a path is float or double");
  static_assert(Dates >= 1 && Factors >= 1, "warptab: a bridge has at least one date and one factor");

 public:
  /// The normals that a path reads.
  static constexpr int dimensions = Dates * Factors;

  /// `times` has `Dates` elements, as for plan_bridge.
  WARPTAB_HOST_DEVICE explicit brownian_bridge(const double* times) {
    detail::check_times(times, Dates);
    for (int date = 0; date < Dates; ++date) {
      const int input = date == Dates - 1 ? 0 : detail::span_of_date(Dates, date).dimension(Dates);
      weights_[input] = detail::weights_of_date<Real>(times, Dates, date);
    }
  }

  /// Evenly spaced dates, of which the last is `maturity`.
  WARPTAB_HOST_DEVICE static brownian_bridge until(double maturity) {
    double times[Dates];
    for (int date = 0; date < Dates; ++date) times[date] = exact::mul(exact::div(date + 1.0, 1.0 * Dates), maturity);
    return brownian_bridge(times);
  }

  /// Calls normal(dimension) once for each dimension, and visit(date, value) for each date in order. With several
  /// factors, `value` is a values<Real, Factors>. Each dimension and date is an int, or in an unrolled walk a
  /// constant<>.
  template <class Normal, class Visit>
  WARPTAB_HOST_DEVICE void walk(Normal&& normal, Visit&& visit) const {
    const factors start{};
    factors last;
    if constexpr (dimensions <= 64) {
      set_known_date<0>(last, start, start, normal);
      walk_span<0, Dates - 1, 1, 0>(start, last, normal, visit);
      detail::visit_date(visit, constant<Dates - 1>{}, last);
    } else {
      set_date(last, 0, start, start, normal);
      cursor at{0, 1, deepest_slots(), start};
      walk_level<1>(at, Dates, last, normal, visit);
    }
  }

  /// The same, but `value` is the change since the date before.
  template <class Normal, class Visit>
  WARPTAB_HOST_DEVICE void walk_increments(Normal&& normal, Visit&& visit) const {
    walk(normal, detail::increments<Real, Factors, Visit>{visit});
  }

 private:
  using factors = values<Real, Factors>;
  /// CUDA 12.0 gives a kernel's arguments 4096 bytes in all. Two numbers a date then hold a year of trading days.
  using stored_weights = detail::conditional<(Dates * sizeof(bridge_weights<Real>) <= 4096), bridge_weights<Real>,
                                             detail::short_weights<Real>>;

  /// Sets every factor at the date of normal `input`, which lies between the dates of `left` and `right`.
  WARPTAB_CALLS_USER_CODE
  template <class Normal>
  WARPTAB_HOST_DEVICE void set_date(factors& value, int input, const factors& left, const factors& right,
                                    Normal& normal) const {
    const bridge_weights<Real> weights = weights_[input];
#ifdef __CUDA_ARCH__
#pragma unroll(Factors <= 4 ? Factors : 1)
#endif
    for (int factor = 0; factor < Factors; ++factor) {
      const int dimension = factor_dimension(Order, factor, Factors, input, Dates);
#ifdef __CUDA_ARCH__
      // A point's own check of the dimension then goes, and the factors' normals can overlap.
      __builtin_assume(static_cast<u32>(dimension) < dimensions);
#endif
      const auto z = static_cast<Real>(normal(dimension));
      value[factor] = detail::bridge_value(weights, left[factor], right[factor], z);
    }
  }

  /// The same, with each dimension as a constant.
  WARPTAB_CALLS_USER_CODE
  template <int Input, int Factor = 0, class Normal>
  WARPTAB_HOST_DEVICE void set_known_date(factors& value, const factors& left, const factors& right,
                                          Normal& normal) const {
    const auto z = static_cast<Real>(normal(constant<factor_dimension(Order, Factor, Factors, Input, Dates)>{}));
    value[Factor] = detail::bridge_value(weights_[Input], left[Factor], right[Factor], z);
    if constexpr (Factor + 1 < Factors) set_known_date<Input, Factor + 1>(value, left, right, normal);
  }

  template <int First, int End, int Slots, int Slot, class Normal, class Visit>
  WARPTAB_HOST_DEVICE void walk_span([[maybe_unused]] const factors& left, [[maybe_unused]] const factors& right,
                                     [[maybe_unused]] Normal& normal, [[maybe_unused]] Visit& visit) const {
    constexpr detail::bridge_span span{First, End, Slots, Slot};
    if constexpr (!span.empty()) {
      constexpr detail::bridge_span before = span.left(), after = span.right();
      factors middle;
      set_known_date<span.dimension(Dates)>(middle, left, right, normal);
      walk_span<before.first, before.end, before.slots, before.slot>(left, middle, normal, visit);
      detail::visit_date(visit, constant<span.date()>{}, middle);
      walk_span<after.first, after.end, after.slots, after.slot>(middle, right, normal, visit);
    }
  }

  /// The spans that the deepest level has room for.
  WARPTAB_HOST_DEVICE static constexpr int deepest_slots() {
    int slots = 1;
    while (2 * slots < Dates) slots *= 2;
    return slots;
  }

  /// What the levels of a looped walk share.
  struct cursor {
    /// The next to visit.
    int date;
    /// The normal of the span in hand. Those of its two halves are twice that, and one more.
    int input;
    /// The deepest level has gaps, so its normals are counted apart.
    int deepest_input;
    /// At the date before.
    factors value;
  };

  /// Visits the next `length` dates, of which the last has the value `right`, on the level that has `Slots` spans.
  /// One loop takes both halves of the span, so the code holds the caller's `visit` twice, and `normal` once a level.
  template <int Slots, class Normal, class Visit>
  WARPTAB_HOST_DEVICE void walk_level(cursor& at, int length, const factors& right, Normal& normal,
                                      Visit& visit) const {
    factors value;
    if constexpr (Slots == deepest_slots()) {
      if (length == 2) {
        set_date(value, at.deepest_input++, at.value, right, normal);
        detail::visit_date(visit, at.date++, value);
      }
      detail::visit_date(visit, at.date++, right);
      at.value = right;
    } else {
      set_date(value, at.input, at.value, right, normal);
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
      for (at.input *= 2;; ++at.input) {
        const int half = at.input & 1;
        walk_level<2 * Slots>(at, (length + half) >> 1, value, normal, visit);
        if (half != 0) break;
        value = right;
      }
      at.input >>= 1;
    }
  }

  /// In the order of the normals that they multiply.
  stored_weights weights_[Dates];
};

}  // namespace warptab
