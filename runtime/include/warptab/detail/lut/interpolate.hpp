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
template <class V, int Axes, class Memory>
struct interpolator {
  using Real = exact::element_of<V>;
  using Index = index_of<V>;
  using Pair = exact::record<V, 2>;

  static constexpr features may = features_of<Memory>::value;

  const grid& records;
  const Memory& memory;
  position<V> at[Axes];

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

  /// The value at the start of a cell's edge along the last axis, and its slope. In a logarithmic table both are
  /// of log(value / base).
  WARPTAB_HOST_DEVICE Pair edge(Index record, u32 k, [[maybe_unused]] V base) const {
    using namespace exact;
    Pair ends = as_reals<V, Memory>(records.values.type, pair_loader<true>{*this, record, k});
    if (records.slopes) return {{records.logarithmic ? V(0) : ends.at[0], ends.at[1]}};
    if constexpr (may.logarithms) {
      WARPTAB_UNROLL
      for (V& end : ends.at) end = records.logarithmic ? distance(base, end, true) : end;
    }
    return {{ends.at[0], slope_between(records.axes[Axes - 1], ends.at[0], ends.at[1], at[Axes - 1].width)}};
  }

  template <int Input = 0>
  WARPTAB_HOST_DEVICE V linear(Index record, u32 k, int by, V base) const {
    using namespace exact;
    Pair line{{base, base}};
    if constexpr (Input == Axes - 1) {
      line = edge(record, k, base);
    } else {
      const bool gathered = Input >= Axes - records.gathered;
      WARPTAB_UNROLL
      for (u32 end = 0; end < 2; ++end) {
        const Index corner = gathered || end == 0 ? record : record + step(Input);
        line.at[end] = linear<Input + 1>(corner, gathered ? k + (end << (Axes - 1 - Input)) : k, by, base);
      }
      line.at[1] = sub(line.at[1], line.at[0]);
    }
    return by == Input ? mul(line.at[1], at[Input].rate) : fma(at[Input].t, line.at[1], line.at[0]);
  }

  /// Logarithms are taken of ratios to the cell's first value, so that their size costs no digits.
  WARPTAB_HOST_DEVICE V power_law(Index record, u32 first, int by) const {
    using namespace exact;
    V result = number(record, first);
    const V base = result;
    WARPTAB_UNROLL
    for (int factor = 0; factor < (by == no_derivative ? 1 : 2); ++factor) {
      const V logarithm = linear(record, first, factor == 0 ? no_derivative : by, base);
      result = mul(result, factor == 0 ? exp(logarithm) : logarithm);
    }
    return result;
  }

  /// Walks from the cell's first corner to its last, along the axes in the order of falling t.
  WARPTAB_HOST_DEVICE V simplex(Index record, u32 first, int by) const {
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
      const V value = number(record, first);
      if (corner != 0) sum = fma(weight[corner - 1], sub(value, before), sum);
      if (corner == 0 && by == no_derivative) sum = value;
      before = value;
    }
    return sum;
  }

  /// Horner's rule on `coefficient(degree)` down to `coefficient(0)`, or the derivative.
  template <class Coefficient>
  WARPTAB_HOST_DEVICE V horner(int input, int degree, int by, Coefficient coefficient) const {
    using namespace exact;
    V value(0);
    V slope(0);
    WARPTAB_UNROLL
    for (int power = degree; power >= 0; --power) {
      const V term = coefficient(power);
      if (by == input) slope = power == degree ? V(0) : fma(slope, at[input].t, value);
      value = power == degree ? term : fma(value, at[input].t, term);
    }
    return by == input ? mul(slope, at[input].rate) : value;
  }

  /// The cubic with given values and slopes at both ends, along each axis in turn.
  template <int Input = 0>
  WARPTAB_HOST_DEVICE V hermite(Index record, u32 k, int by) const {
    using namespace exact;
    if constexpr (Input == Axes) {
      return memory.template read<Real, 1>(records.values, record, k).at[0];
    } else {
      V known[4];
      WARPTAB_UNROLL
      for (u32 i = 0; i < 4; ++i) {
        known[i] = hermite<Input + 1>(i < 2 ? record : record + step(Input), k + (i % 2 << (Axes - 1 - Input)), by);
      }
      const axis& along = records.axes[Input];
      if (along.spacing != spacing::uniform) {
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
      return memory.template read<Real, 1>(records.values, record, first + term).at[0];
    } else {
      const int degree = degree_of(Input);
      return horner(Input, degree, by,
                    [&](int power) { return polynomial<Input + 1>(record, first, by, term * (degree + 1) + power); });
    }
  }

  /// Gives NaN for a NaN input, and one and the same NaN on every processor.
  template <method Method>
  WARPTAB_HOST_DEVICE V finished(V result, int by) const {
    using namespace exact;
    const bool carries_nan = sizeof(Real) == 4 && Method != method::nearest && by == no_derivative;
#ifdef __CUDA_ARCH__
    if (carries_nan) return result;
#endif
    auto valid = is_number(result);
    WARPTAB_UNROLL
    for (int input = 0; input < (carries_nan ? 0 : Axes); ++input) valid = valid && is_number(at[input].witness);
    return select(valid, result, V(canonical_nan<Real>()));
  }

  template <method Method>
  WARPTAB_HOST_DEVICE V combine(Index record, u32 first, int by) const {
    if constexpr (Method == method::nearest) return nearest(record, first, by);
    if constexpr (Method == method::simplex) return simplex(record, first, by);
    if constexpr (Method == method::hermite) return hermite(record, first, by);
    if constexpr (Method == method::polynomial) return polynomial(record, first, by);
    if constexpr (Method == method::linear) {
      if constexpr (may.logarithms) {
        if (records.logarithmic) return power_law(record, first, by);
      }
      return linear(record, first, by, V(0));
    }
  }
};

/// Writes each output of one grid, or its derivative by the input `by`. `member` counts from 0 and is in range.
template <method Method, int Axes, class V, class Memory>
WARPTAB_HOST_DEVICE void interpolate(const grid& records, const Memory& memory, index_of<V> member, const V* inputs,
                                     V* outputs, int by) {
  static_assert(is_supported(Method, Axes), "is_supported() lacks this kind of grid, so libwarptab has no code for it");
  interpolator<V, Axes, Memory> around{records, memory, {}};
  index_of<V> record = member * records.member_stride;
  WARPTAB_UNROLL
  for (int input = 0; input < Axes; ++input) {
    around.at[input] = locate_on(records.axes[input], memory, inputs[input], records.axes[input].outside, input == by,
                                 Method == method::linear && !records.slopes);
    record = record + around.at[input].cell * records.axes[input].stride;
  }
  WARPTAB_UNROLL
  for (int output = 0; output < records.outputs; ++output) {
    const V result = around.template combine<Method>(record, output * records.terms, by);
    outputs[output] = around.template finished<Method>(result, by);
  }
}

/// A whole lookup, shapers included. `main(inputs, outputs)` interpolates the main grid.
template <class V, class Memory, class Main>
WARPTAB_HOST_DEVICE void through_shapers(const shape& table, const Memory& memory, const V* inputs, V* outputs, int by,
                                         Main main) {
  using namespace exact;
  V shaped[max_shapers + 1] = {};
  // The last turn, if a derivative needs it, gives the inner factor of the chain rule.
  WARPTAB_UNROLL
  for (int turn = 0; turn < table.inputs + (by == no_derivative ? 0 : 1); ++turn) {
    const int input = turn < table.inputs ? turn : by;
    interpolate<method::linear, 1>(table.shapers[input], memory, index_of<V>(0), inputs + input, shaped + turn,
                                   turn < table.inputs ? no_derivative : 0);
  }
  if (table.main.inputs != 0) main(shaped, outputs);
  WARPTAB_UNROLL
  for (int output = 0; output < table.outputs; ++output) {
    if (table.main.inputs == 0) outputs[output] = by == no_derivative ? shaped[output] : V(by == output ? 1 : 0);
    if (by == no_derivative) continue;
    const V product = mul(outputs[output], shaped[table.inputs]);
    outputs[output] = select(is_number(product), product, V(canonical_nan<element_of<V>>()));
  }
}

/// A family's member as counted from 0. One that the family lacks gives the nearest that it has.
template <class Integer>
WARPTAB_HOST_DEVICE u32 locate_member(const shape& table, Integer member) {
  const u32 held = locate_index(table.first_member + table.members, outside::clamp, member);
  return held < table.first_member ? 0 : held - table.first_member;
}

/// Gathers the integer inputs of a table that is only indexed, one after another.
struct entry_finder {
  const grid& records;
  u32 record;
  int input = 0;
  bool gives_nan = false;

  template <class Integer>
  WARPTAB_HOST_DEVICE void take(Integer index) {
    const axis& along = records.axes[input++];
    if (along.low == 0) return take_from_zero(along, index);
    // An index this far out lies beyond any axis, and the subtraction cannot overflow.
    constexpr i64 far = i64{1} << 62;
    const bool is_negative = Integer(-1) < Integer(1) && static_cast<i64>(index) < 0;
    const i64 wide = !is_negative && static_cast<u64>(index) > far ? far : static_cast<i64>(index);
    take_from_zero(along, (wide < -far ? -far : wide) - static_cast<i64>(along.low));
  }

  template <class Integer>
  WARPTAB_HOST_DEVICE void take_from_zero(const axis& along, Integer index) {
    const u32 cell = locate_index(along.records, along.outside, index);
    const bool beyond = static_cast<u64>(index) != cell;
    gives_nan = gives_nan || (beyond && along.outside == outside::nan);
    record += cell * along.stride;
  }

  /// T is the stored type, or float for a half.
  template <class T, class Memory>
  WARPTAB_HOST_DEVICE T entry(const Memory& memory, u32 output) const {
    if constexpr (detail::is_same<T, float> || detail::is_same<T, double>) {
      if (gives_nan) return exact::canonical_nan<T>();
      if (records.values.type == scalar::f16) {
        return exact::from_half(memory.template read<u16, 1>(records.values, record, output).at[0]);
      }
    }
    return memory.template read<T, 1>(records.values, record, output).at[0];
  }
};

}  // namespace warptab::detail::lookup
