// Brownian paths from normal numbers, built so that the leading dimensions decide most of each path.
//
// Dimension 0 sets the last date. The others bisect the dates, level by level and from left to right (Jaeckel, Monte
// Carlo Methods in Finance, 2002, section 10.8.3). A walk goes depth first instead, so it meets the dates in order and
// holds only log2(dates) values: a path never needs an array.
#pragma once

#include <warptab/exact.hpp>
#include <warptab/static_for.hpp>

namespace warptab {

/// How one date follows from the known dates on its two sides, and from its own normal.
template <class Real>
struct bridge_weights {
  Real left;
  Real right;
  Real deviation;
};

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

}  // namespace detail

/// Writes weights[0] to weights[dates - 1]. The times must be finite, above 0 and increasing; a path is 0 at time 0.
template <class Real>
WARPTAB_HOST_DEVICE void plan_bridge(const double* times, int dates, bridge_weights<Real>* weights) {
  using namespace exact;
  detail::check_date_count(dates);
  for (int date = 0; date < dates; ++date) {
    detail::require((date == 0 ? 0 : times[date - 1]) < times[date] && times[date] <= 0x1.fffffffffffffp1023,
                    status::invalid_argument, "time %llu, counted from 0, must be finite, above 0 and after the last",
                    date);
  }
  weights[dates - 1] = detail::rounded_weights<Real>(0, 0, times[dates - 1]);
  for (int date = 0; date < dates - 1; ++date) {
    detail::bridge_span span{0, dates - 1, 1, 0};
    while (span.date() != date) span = date < span.date() ? span.left() : span.right();
    const double start = span.first == 0 ? 0 : times[span.first - 1];
    const double length = sub(times[span.end], start);
    const double before = sub(times[date], start);
    const double left = div(sub(times[span.end], times[date]), length);
    weights[date] = detail::rounded_weights<Real>(left, div(before, length), mul(left, before));
  }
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
    known[0] = {{dates, dates, 0, 0}, exact::mul(weights[dates - 1].deviation, Real{normal(0)})};
    detail::bridge_span span{0, dates - 1, 1, 0};
    for (Real left = 0; top >= 0; span = known[top--].following) {
      for (; !span.empty(); span = span.left(), ++top) {
        const Real z{normal(span.dimension(dates))};
        known[top + 1] = {span.right(), detail::bridge_value(weights[span.date()], left, known[top].value, z)};
      }
      left = known[top].value;
      visit(span.end, left);
    }
  }
};

/// A bridge whose walk is unrolled and stays in registers. It gives the bits of bridge_view. Pass it to a kernel as
/// an argument: up to 4 KB, or 32 KB from CUDA 12.1, at three numbers a date.
template <class Real, int Dates>
class brownian_bridge {
 public:
  /// `times` has `Dates` elements, as for plan_bridge.
  WARPTAB_HOST_DEVICE explicit brownian_bridge(const double* times) { plan_bridge(times, Dates, weights_); }

  /// Evenly spaced dates, of which the last is `maturity`.
  WARPTAB_HOST_DEVICE static brownian_bridge until(double maturity) {
    double times[Dates];
    for (int date = 0; date < Dates; ++date) times[date] = exact::mul(exact::div(date + 1.0, 1.0 * Dates), maturity);
    return brownian_bridge(times);
  }

  /// As bridge_view::walk, but each dimension and date is a constant<>.
  WARPTAB_CALLS_USER_CODE
  template <class Normal, class Visit>
  WARPTAB_HOST_DEVICE void walk(Normal&& normal, Visit&& visit) const {
    const Real last = exact::mul(weights_[Dates - 1].deviation, Real{normal(constant<0>{})});
    walk_span<0, Dates - 1, 1, 0>(0, last, normal, visit);
    visit(constant<Dates - 1>{}, last);
  }

  WARPTAB_HOST_DEVICE bridge_view<Real> view() const { return {weights_, Dates}; }

 private:
  WARPTAB_CALLS_USER_CODE
  template <int First, int End, int Slots, int Slot, class Normal, class Visit>
  WARPTAB_HOST_DEVICE void walk_span([[maybe_unused]] Real left, [[maybe_unused]] Real right,
                                     [[maybe_unused]] Normal& normal, [[maybe_unused]] Visit& visit) const {
    constexpr detail::bridge_span span{First, End, Slots, Slot};
    if constexpr (!span.empty()) {
      constexpr detail::bridge_span before = span.left(), after = span.right();
      const Real z{normal(constant<span.dimension(Dates)>{})};
      const Real value = detail::bridge_value(weights_[span.date()], left, right, z);
      walk_span<before.first, before.end, before.slots, before.slot>(left, value, normal, visit);
      visit(constant<span.date()>{}, value);
      walk_span<after.first, after.end, after.slots, after.slot>(value, right, normal, visit);
    }
  }

  bridge_weights<Real> weights_[Dates];
};

}  // namespace warptab
