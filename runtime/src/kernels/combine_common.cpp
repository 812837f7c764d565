// Combines the records of the commonest grids. Each loop names the features that its tables can need, so the compiler
// drops the other cases, as it does in a generated header.
#include "kernels/combine.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

using lookup::features;
using lookup::method;

template <class Real, int Axes>
combiner<Real> linear_combiner(const lookup::grid& records) {
  constexpr u32 reals = only(scalar_of<Real>);
  const bool is_real = records.values.type == scalar_of<Real>;
  if (is_real && records.values.width == 1) {
    return combine_gathered<Real, method::linear, Axes,
                            features{.types = reals, .logarithms = false, .gathered = false}>;
  }
  if (is_real && records.values.width == 2 && records.gathered == 1) {
    return combine_gathered<Real, method::linear, Axes,
                            features{.types = reals, .logarithms = false, .separate_ends = false}>;
  }
  return combine_records<Real, method::linear, Axes, features{.logarithms = false}>;
}

template <class Real>
combiner<Real> curve_combiner(const lookup::grid& records) {
  if (records.axes[0].degree == 3 && records.values.type == scalar_of<Real>) {
    return combine_records<Real, method::polynomial, 1, features{.types = only(scalar_of<Real>), .degree = 3}>;
  }
  return combine_records<Real, method::polynomial, 1, features{}>;
}

}  // namespace

template <class Real>
combiner<Real> combiner_for(const lookup::grid& records) {
  if constexpr (width > 1) {
    if (records.method == method::linear && !records.logarithmic) {
      if (records.inputs == 1) return linear_combiner<Real, 1>(records);
      if (records.inputs == 2) return linear_combiner<Real, 2>(records);
      if (records.inputs == 3) return linear_combiner<Real, 3>(records);
      return linear_combiner<Real, 4>(records);
    }
    if (records.method == method::polynomial && records.inputs == 1) return curve_combiner<Real>(records);
    if constexpr (sizeof(Real) == 4) {
      if (records.method == method::simplex) return combine_records<Real, method::simplex, 3, features{}>;
    }
  }
  return any_combiner<Real>(records);
}

template combiner<float> combiner_for(const lookup::grid&);
template combiner<double> combiner_for(const lookup::grid&);

}  // namespace warptab::cpu::WARPTAB_TARGET
