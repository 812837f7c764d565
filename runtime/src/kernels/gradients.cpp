// Values and gradients of the commonest grids, from a batch that has been located.
#include "kernels/combine.hpp"

#if WARPTAB_VECTORS
#include "kernels/grid_kind.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

/// The results of a vector of points are kept on the stack.
constexpr int most_outputs = 16;

/// The steps of warptab/detail/lut/lookup.hpp, for a vector of points whose positions are known.
///
/// A slope at the very top of an axis may need a second search. These steps only note that, and the vector is then left
/// to the loop that serves any points.
template <class Kind>
struct located_steps {
  using V = lanes<typename Kind::Real>;
  using position_type = detail::lookup::position<V>;
  using value_and_slopes = exact::record<V, 1 + Kind::axes>;
  struct memory_type : detail::lookup::plain_memory, featuring<Kind::may> {};
  static constexpr int most_axes = Kind::axes;
  static constexpr bool has_one_pass = true;

  const detail::lookup::grid& records;
  const void* data;
  const position_type* known;
  mutable bool needs_second_search = false;

  static int axes() { return Kind::axes; }

  position_type locate(int input, lanes<u32> /*member*/, V /*x*/, detail::lookup::purpose wanted) const {
    needs_second_search = needs_second_search || wanted == detail::lookup::purpose::slope;
    return known[input];
  }

  /// Only called after a second search, and the results of that vector are then thrown away.
  V combine(const position_type* /*at*/, lanes<u32> /*record*/, u32 /*first*/, int /*by*/) const { return 0; }

  value_and_slopes with_gradient(const position_type* at, lanes<u32> record, u32 first) const {
    if constexpr (Kind::has_whole_records) {
      return from_memory(loaded_record<Kind>(records, data, record, first), at, record, 0);
    } else {
      return from_memory(memory_type{{data}}, at, record, first);
    }
  }

  template <class Memory>
  value_and_slopes from_memory(const Memory& memory, const position_type* at, lanes<u32> record, u32 first) const {
    const detail::lookup::interpolator<V, Kind::axes, Memory> around{records, memory, at};
    if constexpr (Kind::linear && !Kind::logarithmic) {
      return around.linear_with_gradient(record, first);
    } else {
      value_and_slopes found;
      found.at[0] = around.template combine<Kind::method>(record, first, detail::lookup::no_derivative);
      static_for<Kind::axes>(
          [&](auto input) { found.at[1 + input] = around.template combine<Kind::method>(record, first, input); });
      return found;
    }
  }
};

template <class Kind, class Real = typename Kind::Real>
[[gnu::flatten]] void differentiate(const lookup_job& job, u64 first, const located_batch<Real>& batch) {
  const located_batch<Real> points = batch;
  detail::lookup::grid records = points.records;
  assume<Kind>(records);
  const lanes<Real> unread_inputs[Kind::axes] = {};
  for (u32 i = 0; i < points.count; i += width) {
    const u32 count = in_vector(points.count - i);
    const located_steps<Kind> steps{records, points.data, points.at(i, Kind::axes)};
    lanes<Real> found[most_outputs * (1 + Kind::axes)];
    detail::lookup::grid_lookup<lanes<Real>, located_steps<Kind>>(steps, members_at(job, first + i, count),
                                                                  unread_inputs)
        .write(found, detail::lookup::whole_gradient);
    if (steps.needs_second_search) {
      look_up_vectors<Real>(job, first + i, first + i + count);
    } else {
      write_results<Real>(job, first + i, count, found);
    }
  }
}

}  // namespace
}  // namespace warptab::cpu::WARPTAB_TARGET
#endif

namespace warptab::cpu::WARPTAB_TARGET {

template <class Real>
differentiator<Real> differentiator_for([[maybe_unused]] const detail::lookup::shape& table) {
#if WARPTAB_VECTORS
  if (!table.shaped && table.outputs <= most_outputs) {
    return choose_by_kind<Real>(table.main, []<class Kind>(Kind) { return &differentiate<Kind>; });
  }
#endif
  return nullptr;
}

template differentiator<float> differentiator_for<float>(const detail::lookup::shape&);
template differentiator<double> differentiator_for<double>(const detail::lookup::shape&);

}  // namespace warptab::cpu::WARPTAB_TARGET
