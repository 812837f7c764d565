// Combines the records of any grid. The build optimises this file lightly, so that all the interpolants stay small.
#include "kernels/combine.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

template <class Real>
combiner<Real> any_combiner(const lookup::grid& records) {
  combiner<Real> chosen = nullptr;
  lookup::with_kind(records, [&](auto kind) {
    chosen = combine_records<Real, decltype(kind)::method, decltype(kind)::axes, lookup::features{}>;
  });
  return chosen;
}

template combiner<float> any_combiner(const lookup::grid&);
template combiner<double> any_combiner(const lookup::grid&);

}  // namespace warptab::cpu::WARPTAB_TARGET
