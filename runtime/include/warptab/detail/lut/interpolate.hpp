// The interpolants. Each has one order of operations, which every storage and layout follows.
#pragma once

#include <warptab/detail/lut/locate.hpp>

namespace warptab::detail::lookup {

/// The rise from a to b in a unit of t. Layouts that store slopes store just this.
template <class V>
WARPTAB_HOST_DEVICE V slope_between(const axis& along, V a, V b, V width) {
  using namespace exact;
  return along.absolute ? div(sub(b, a), width) : sub(b, a);
}

template <class Mask, class T>
WARPTAB_HOST_DEVICE void swap_if(Mask condition, T& a, T& b) {
  using namespace exact;
  const T first = a;
  a = select(condition, b, first);
  b = select(condition, first, b);
}

/// Whether a Memory gives reals itself, whatever type is stored. That spares compiling a load of each type.
template <class Memory>
inline constexpr bool reads_reals = false;

/// Two stored numbers as reals. `read(stored_as<...>{})` loads them as that type, which is one of those listed.
template <class V, class Memory, class Read, class Stored, class... Others>
WARPTAB_HOST_DEVICE exact::record<V, 2> converted([[maybe_unused]] scalar type, [[maybe_unused]] Read read,
                                                  scalar_list<Stored, Others...>) {
  using namespace exact;
  constexpr scalar tried = Stored::value;
  if constexpr (tried != scalar::f64 && features_of<Memory>::value.has(tried)) {
    if (type == tried) {
      const auto stored = read(Stored{});
      if constexpr (tried == scalar::f32) return stored;
      if constexpr (tried == scalar::f16) return {{from_half(stored.at[0]), from_half(stored.at[1])}};
      if constexpr (!all_scalars::is_real(tried)) return {{convert<float>(stored.at[0]), convert<float>(stored.at[1])}};
    }
  }
  if constexpr (sizeof...(Others) == 0) {
    return {{V(0), V(0)}};
  } else {
    return converted<V, Memory>(type, read, scalar_list<Others...>{});
  }
}

template <class V, class Memory, class Read>
WARPTAB_HOST_DEVICE exact::record<V, 2> as_reals([[maybe_unused]] scalar type, Read read) {
  if constexpr (sizeof(exact::element_of<V>) == 8) {
    return read(stored_as<scalar::f64, double>{});
  } else if constexpr (reads_reals<Memory>) {
    return read(stored_as<scalar::f32, float>{});
  } else {
    return converted<V, Memory>(type, read, all_scalars{});
  }
}

/// Combines the records around one point, an output at a time.
///
/// In a logarithmic table each method works on log(value / base), where the base is the cell's first value, and the
/// result is the base times the exponential. Ratios keep the digits that the logarithm of a large value would lose.
template <class V, int Axes, class Memory>
struct interpolator {
  using Real = exact::element_of<V>;
  using Index = index_of<V>;
  using Pair = exact::record<V, 2>;

  static constexpr features may = features_of<Memory>::value;

  const grid& records;
  const Memory& memory;
  /// One for each axis.
  const position<V>* at;

  /// From a record to its neighbour along an axis.
  WARPTAB_HOST_DEVICE Index step(int input) const {
    return (at[input].next - at[input].cell) * records.axes[input].stride;
  }

  /// Loads number k of a record twice, or of both ends of an edge. NVRTC would take a generic lambda for host code.
  template <bool BothEnds>
  struct pair_loader {
    const interpolator& owner;
    Index record;
    u32 k;

    template <scalar Type, class T>
    WARPTAB_HOST_DEVICE exact::record<exact::lanes_of<V, T>, 2> operator()(stored_as<Type, T>) const {
      const array& values = owner.records.values;
      if constexpr (!BothEnds) {
        const auto one = owner.memory.template read<T, 1>(values, record, k);
        return {{one.at[0], one.at[0]}};
      } else if constexpr (!may.separate_ends) {
        return owner.memory.template read<T, 2>(values, record, k);
      } else {
        if constexpr (may.gathered) {
          if (owner.records.gathered != 0) return owner.memory.template read<T, 2>(values, record, k);
        }
        return owner.memory.template read_ends<T>(values, record, record + owner.step(Axes - 1), k);
      }
    }
  };

  WARPTAB_HOST_DEVICE V number(Index record, u32 k) const {
    return as_reals<V, Memory>(records.values.type, pair_loader<false>{*this, record, k}).at[0];
  }

  WARPTAB_HOST_DEVICE V nearest(Index record, u32 first, int by) const {
    using namespace exact;
    WARPTAB_UNROLL
    for (int input = 0; input < Axes; ++input) {
      record = select(less(constant<V>(0.5), at[input].t), record + step(input), record);
    }
    return by == no_derivative ? number(record, first) : V(0);
  }

  /// What is interpolated in place of a value.
  WARPTAB_HOST_DEVICE V on_output_scale(V value, [[maybe_unused]] V base, [[maybe_unused]] bool is_base) const {
    if constexpr (may.logarithms) {
      if (records.logarithmic) return is_base ? V(0) : distance(base, value, true);
    }
    return value;
  }

  /// start + t slope. On the knot itself, a hole at the cell's other end does not count.
  WARPTAB_HOST_DEVICE V advance(V t, V slope, V start) const {
    using namespace exact;
    if constexpr (may.special_cases) {
      if (records.has_holes) return select(less_equal(unsigned_size(t), V(0)), start, fma(t, slope, start));
    }
    return fma(t, slope, start);
  }

  /// The value at the start of a cell's edge along the last axis, and its slope. A record of slopes holds just these,
  /// but for the base in place of its logarithm, 0.
  WARPTAB_HOST_DEVICE Pair edge(Index record, u32 k, V base, bool from_base) const {
    const Pair ends = as_reals<V, Memory>(records.values.type, pair_loader<true>{*this, record, k});
    if (records.slopes) return {{records.logarithmic && from_base ? V(0) : ends.at[0], ends.at[1]}};
    const V start = on_output_scale(ends.at[0], base, from_base);
    const V end = on_output_scale(ends.at[1], base, false);
    return {{start, slope_between(records.axes[Axes - 1], start, end, at[Axes - 1].width)}};
  }

  template <int Input = 0>
  WARPTAB_HOST_DEVICE V linear(Index record, u32 k, int by, V base, bool from_base = true) const {
    using namespace exact;
    Pair line{{base, base}};
    if constexpr (Input == Axes - 1) {
      line = edge(record, k, base, from_base);
    } else {
      const bool gathered = Input >= Axes - records.gathered;
      WARPTAB_UNROLL
      for (u32 end = 0; end < 2; ++end) {
        const Index corner = gathered || end == 0 ? record : record + step(Input);
        const u32 first = gathered ? k + (end << (Axes - 1 - Input)) : k;
        line.at[end] = linear<Input + 1>(corner, first, by, base, from_base && end == 0);
      }
      line.at[1] = sub(line.at[1], line.at[0]);
    }
    return by == Input ? mul(line.at[1], at[Input].rate) : advance(at[Input].t, line.at[1], line.at[0]);
  }

  /// What `linear` gives for the value and then for the derivative by each input, in one pass. Values are not
  /// logarithms.
  template <int Input = 0>
  WARPTAB_HOST_DEVICE exact::record<V, 1 + Axes> linear_with_gradient(Index record, u32 k) const {
    using namespace exact;
    exact::record<V, 1 + Axes> found{};
    Pair line{};
    if constexpr (Input == Axes - 1) {
      line = edge(record, k, V(0), false);
    } else {
      const bool gathered = Input >= Axes - records.gathered;
      const auto near = linear_with_gradient<Input + 1>(record, k);
      const auto far = linear_with_gradient<Input + 1>(gathered ? record : record + step(Input),
                                                       gathered ? k + (1U << (Axes - 1 - Input)) : k);
      line = {{near.at[0], sub(far.at[0], near.at[0])}};
      WARPTAB_UNROLL_EVERYWHERE
      for (int i = Input + 2; i <= Axes; ++i)
        found.at[i] = advance(at[Input].t, sub(far.at[i], near.at[i]), near.at[i]);
    }
    found.at[0] = advance(at[Input].t, line.at[1], line.at[0]);
    found.at[1 + Input] = mul(line.at[1], at[Input].rate);
    return found;
  }

  /// Lines between the values themselves, for a cell of a logarithmic table that touches a zero. In any layout of
  /// any method, an output's first number is the knot's value.
  template <int Input = 0>
  WARPTAB_HOST_DEVICE V straight(Index record, u32 first, int by) const {
    using namespace exact;
    if constexpr (Input == Axes) {
      return number(record, first);
    } else {
      V ends[2];
      WARPTAB_UNROLL
      for (u32 end = 0; end < 2; ++end)
        ends[end] = straight<Input + 1>(end == 0 ? record : record + step(Input), first, by);
      const axis& along = records.axes[Input];
      const V slope = slope_between(along, ends[0], ends[1], at[Input].width);
      if (by == Input) return mul(slope, at[Input].rate);
      return advance(along.outside == outside::tangent ? add(at[Input].t, at[Input].beyond) : at[Input].t, slope,
                     ends[0]);
    }
  }

  /// Walks from the cell's first corner to its last, along the axes in the order of falling t.
  WARPTAB_HOST_DEVICE V simplex(Index record, u32 first, int by, V base) const {
    using namespace exact;
    V t[Axes];
    V weight[Axes];
    Index steps[Axes];
    WARPTAB_UNROLL_EVERYWHERE
    for (int input = 0; input < Axes; ++input) {
      t[input] = at[input].t;
      weight[input] = by == no_derivative ? t[input] : by == input ? at[input].rate : V(0);
      steps[input] = step(input);
      WARPTAB_UNROLL_EVERYWHERE
      for (int i = input; i > 0; --i) {
        const auto misplaced = less(t[i - 1], t[i]);
        swap_if(misplaced, t[i - 1], t[i]);
        swap_if(misplaced, weight[i - 1], weight[i]);
        swap_if(misplaced, steps[i - 1], steps[i]);
      }
    }
    V before(0);
    V sum(0);
    WARPTAB_UNROLL_EVERYWHERE
    for (int corner = 0; corner <= Axes; ++corner) {
      if (corner != 0) record = record + steps[corner - 1];
      const V value = on_output_scale(number(record, first), base, corner == 0);
      if (corner != 0) sum = advance(weight[corner - 1], sub(value, before), sum);
      if (corner == 0 && by == no_derivative) sum = value;
      before = value;
    }
    return sum;
  }

  /// Horner's rule on `coefficient(degree)` down to `coefficient(0)`, or the derivative.
  template <class Coefficient>
  WARPTAB_HOST_DEVICE V horner(int input, int degree, int by, Coefficient coefficient) const {
    using namespace exact;
    const bool has_tangent = may.special_cases && records.axes[input].outside == outside::tangent;
    V value(0);
    V slope(0);
    WARPTAB_UNROLL
    for (int power = degree; power >= 0; --power) {
      const V term = coefficient(power);
      if (by == input || has_tangent) slope = power == degree ? V(0) : fma(slope, at[input].t, value);
      value = power == degree ? term : advance(at[input].t, value, term);
    }
    if (by == input) return mul(slope, at[input].rate);
    return has_tangent ? advance(at[input].beyond, slope, value) : value;
  }

  /// The cubic with given values and slopes at both ends, along each axis in turn. `term` has a bit for each axis so
  /// far along which a slope is wanted.
  template <int Input = 0>
  WARPTAB_HOST_DEVICE V hermite(Index record, u32 first, int by, V base, u32 term = 0) const {
    using namespace exact;
    if constexpr (Input == Axes) {
      const V stored = memory.template read<Real, 1>(records.values, record, first + term).at[0];
      return term == 0 ? on_output_scale(stored, base, false) : stored;
    } else {
      V known[4];
      WARPTAB_UNROLL
      for (u32 i = 0; i < 4; ++i) {
        known[i] = hermite<Input + 1>(i < 2 ? record : record + step(Input), first, by, base, 2 * term + i % 2);
      }
      const axis& along = records.axes[Input];
      if (along.knots.records != 0) {
        const V stretch = mul(at[Input].width, constant<V>(along.density));
        known[1] = mul(known[1], stretch);
        known[3] = mul(known[3], stretch);
      }
      const V rise = sub(known[2], known[0]);
      const V lag = sub(rise, known[1]);
      const V cubic = sub(sub(known[3], rise), lag);
      const V powers[4] = {known[0], known[1], sub(lag, cubic), cubic};
      return horner(Input, 3, by, [&](int power) { return powers[power]; });
    }
  }

  /// One output's words in a packed record.
  struct packed_words {
    const interpolator& owner;
    Index record;
    u32 first;

    WARPTAB_HOST_DEVICE auto operator[](int k) const {
      return owner.memory.template read<detail::bits_of<Real>, 1>(owner.records.values, record, first + k).at[0];
    }
  };

  WARPTAB_HOST_DEVICE int degree_of(int input) const {
    constexpr int known = may.degree;
    return known != 0 ? known : records.axes[input].degree;
  }

  WARPTAB_HOST_DEVICE int term_bit(int term) const {
    constexpr u64 a = may.term_bits[0], b = may.term_bits[1], c = may.term_bits[2], d = may.term_bits[3];
    if constexpr (a == 0) return records.term_bits[term];
    return static_cast<u16>((term < 4 ? a : term < 8 ? b : term < 12 ? c : d) >> term % 4 * 16);
  }

  template <int Input = 0>
  WARPTAB_HOST_DEVICE V polynomial(Index record, u32 first, int by, int term = 0) const {
    if constexpr (Input == Axes) {
      if constexpr (may.has(scalar::u32) || may.has(scalar::u64)) {
        if (!all_scalars::is_real(records.values.type)) {
          const int last = degree_of(0);
          const int words =
              detail::packed_reach<Real>(records.terms, term_bit(term), term_bit(last - 1), term_bit(last));
          return detail::packed_coefficient<Real>(packed_words{*this, record, first}, words, term_bit(term));
        }
      }
      if (may.logarithms && records.logarithmic && term == 0) return V(0);
      return memory.template read<Real, 1>(records.values, record, first + term).at[0];
    } else {
      const int degree = degree_of(Input);
      return horner(Input, degree, by,
                    [&](int power) { return polynomial<Input + 1>(record, first, by, term * (degree + 1) + power); });
    }
  }

  /// The interpolant on the output's scale.
  template <method Method>
  WARPTAB_HOST_DEVICE V blend(Index record, u32 first, int by, [[maybe_unused]] V base) const {
    if constexpr (Method == method::linear) {
      return linear(record, first, by, base);
    } else if constexpr (Method == method::simplex) {
      return simplex(record, first, by, base);
    } else if constexpr (Method == method::hermite) {
      return hermite(record, first, by, base);
    } else {
      static_assert(Method == method::polynomial, "this method has no interpolant");
      return polynomial(record, first, by);
    }
  }

  /// A logarithmic table's value. Its derivative is that times the derivative of the logarithm.
  template <method Method>
  WARPTAB_HOST_DEVICE V exponential(Index record, u32 first, int by) const {
    using namespace exact;
    const V base = number(record, first);
    V result = base;
    V logarithms(0);
    WARPTAB_UNROLL
    for (int factor = 0; factor < (by == no_derivative ? 1 : 2); ++factor) {
      const V logarithm = blend<Method>(record, first, factor == 0 ? no_derivative : by, base);
      logarithms = add(logarithms, logarithm);
      result = mul(result, factor != 0               ? logarithm
                           : records.moderate_ratios ? exp_of_moderate(logarithm)
                                                     : exp(logarithm));
    }
    if constexpr (may.special_cases) {
      // A zero leaves a logarithm infinite, or NaN.
      const auto finite = less_equal(unsigned_size(logarithms), V(detail::real_format<Real>::largest));
      if (records.has_zeros && any(!finite)) result = select(finite, result, straight(record, first, by));
    }
    return result;
  }

  /// The output whose numbers start at the number `first` of a record, or its derivative by the input `by`.
  template <method Method>
  WARPTAB_HOST_DEVICE V combine(Index record, u32 first, int by) const {
    if constexpr (Method == method::nearest) {
      return nearest(record, first, by);
    } else if constexpr (Method == method::previous) {
      return by == no_derivative ? number(record, first) : V(0);
    } else {
      if constexpr (may.logarithms && (Method != method::polynomial || Axes == 1)) {
        if (records.logarithmic) return exponential<Method>(record, first, by);
      }
      return blend<Method>(record, first, by, V(0));
    }
  }
};

/// Whether a NaN input makes its way into a grid's values by their arithmetic alone.
template <class V>
WARPTAB_HOST_DEVICE bool carries_nan_inputs(const grid& records) {
  return sizeof(exact::element_of<V>) == 4 && records.method != method::nearest && records.method != method::previous;
}

/// Applies outside::zero, and gives NaN for a NaN input: one and the same NaN on every processor.
template <bool SpecialCases, class V>
WARPTAB_HOST_DEVICE V finished(const grid& records, const position<V>* at, int axes, V result, bool carries_nan) {
  using namespace exact;
  if constexpr (SpecialCases) {
    carries_nan = carries_nan && !records.has_holes;
    WARPTAB_UNROLL
    for (int input = 0; input < axes; ++input) {
      if (records.axes[input].outside != outside::zero) continue;
      result = select(less(V(0), unsigned_size(at[input].beyond)), V(0), result);
      carries_nan = false;
    }
  }
#ifdef __CUDA_ARCH__
  if (carries_nan) return result;
#endif
  auto valid = is_number(result);
  WARPTAB_UNROLL
  for (int input = 0; input < (carries_nan ? 0 : axes); ++input) {
    // Taken apart from the &&, which would branch around it.
    const auto was_number = is_number(at[input].witness);
    valid = valid && was_number;
  }
  return select(valid, result, V(canonical_nan<element_of<V>>()));
}

}  // namespace warptab::detail::lookup
