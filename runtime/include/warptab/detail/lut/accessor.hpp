// The calls of a generated lookup table.
#pragma once

#include <warptab/detail/lut/form.hpp>
#include <warptab/detail/lut/lookup.hpp>
#include <warptab/detail/lut/results.hpp>
#include <warptab/detail/tuple.hpp>

namespace warptab::detail::lookup {

// The jobs that a source runs on the memory of its choice. See sources.hpp.

template <class T, int Outputs>
struct read_entries {
  /// The member counts from 0.
  template <class Memory, class... Integers>
  WARPTAB_HOST_DEVICE static exact::record<T, Outputs> run(const Memory& memory, u32 member, Integers... indexes) {
    entry_finder found = find_entries(shape_of<typename Memory::form>(), memory, member);
    (found.take(indexes), ...);
    exact::record<T, Outputs> entries;
    WARPTAB_UNROLL
    for (int output = 0; output < Outputs; ++output) entries.at[output] = found.entry<T>(memory, output);
    return entries;
  }
};

/// Gives the `Size` numbers that `interpolate` writes.
template <class real, int Size, int By>
struct interpolate_outputs {
  template <class Memory>
  WARPTAB_HOST_DEVICE static exact::record<real, Size> run(const Memory& memory, u32 member, const real* x) {
    using Form = typename Memory::form;
    exact::record<real, Size> found;
    if constexpr (Form::describe().shaped) {
      const auto on_shaper = [&](const grid& shaper, const real* input, real* y, int by) {
        interpolate<method::linear, 1>(shaper, memory, 0, input, y, by);
      };
      const auto on_main = [&](const grid&, const real* shaped, real* y, int) {
        in_main_grid(memory, member, shaped, y);
      };
      through_shapers(shape_of<Form>(), x, found.at, By, on_shaper, on_main);
    } else {
      in_main_grid(memory, member, x, found.at);
    }
    return found;
  }

 private:
  template <class Memory>
  WARPTAB_HOST_DEVICE static void in_main_grid([[maybe_unused]] const Memory& memory, [[maybe_unused]] u32 member,
                                               [[maybe_unused]] const real* x, [[maybe_unused]] real* y) {
    using Form = typename Memory::form;
    constexpr method combined_by = Form::describe().main.method;
    constexpr int axes = Form::describe().main.inputs;
#ifdef __CUDA_ARCH__
    if constexpr (Form::filtered && By == no_derivative) {
      filter(memory, x, y);
    } else
#endif
    {
      if constexpr (axes != 0) interpolate<combined_by, axes>(shape_of<Form>().main, memory, member, x, y, By);
    }
  }

#ifdef __CUDA_ARCH__
  /// Leaves the interpolation to the texture unit, whose weights have 8 bits.
  template <class Memory>
  __device__ __forceinline__ static void filter(const Memory& memory, const float* x, float* y) {
    using Form = typename Memory::form;
    constexpr int inputs = Form::describe().inputs;
    const grid& records = shape_of<Form>().main;
    float place[3] = {};
    bool valid = true;
    WARPTAB_UNROLL
    for (int input = 0; input < inputs; ++input) {
      const position<float> found = locate_on(records.axes[input], memory, x[input], {records.axes[input].outside});
      place[inputs - 1 - input] = exact::add(exact::add(static_cast<float>(found.cell), 0.5f), found.t);
      valid = valid && exact::is_number(found.t);
    }
    const cudaTextureObject_t texture = memory.texture();
    const float4 texel = inputs == 1   ? tex1D<float4>(texture, place[0])
                         : inputs == 2 ? tex2D<float4>(texture, place[0], place[1])
                                       : tex3D<float4>(texture, place[0], place[1], place[2]);
    const float channels[] = {texel.x, texel.y, texel.z, texel.w};
    WARPTAB_UNROLL
    for (int output = 0; output < Size; ++output) y[output] = valid ? channels[output] : exact::canonical_nan<float>();
  }
#endif
};

/// Looks values up. Calls take the member first if the table is a family, and then one number for each input: an
/// integer for a table that is only indexed, and else any number, which is rounded to `real`. They give a
/// `value_type`, or `named_results` of them if the table has several outputs.
///
/// No argument reads outside the table. A member that the family lacks gives the nearest that it has.
template <class Form, class Source>
class accessor {
  static constexpr shape description = Form::describe();
  static constexpr method combined_by = description.main.method;

 public:
  static constexpr int inputs = description.inputs;
  static constexpr int outputs = description.outputs;
  static constexpr bool family = description.family;
  static constexpr u32 members = description.members;
  static constexpr u32 first_member = description.first_member;
  static constexpr bool indexed = combined_by == method::index;

  /// What interpolation computes in.
  using real = typename Form::real;
  using input_type = detail::conditional<indexed, int, real>;
  using value_type = typename Form::value_type;
  using results_type = named_results<typename Form::template by_output<value_type>, value_type, outputs>;

  accessor() = default;
  WARPTAB_HOST_DEVICE explicit accessor(const Source& source) : source_(source) {}

  /// The ends of an input's domain. Where members have their own knots, it spans all of theirs.
  WARPTAB_HOST_DEVICE static input_type low(int input) { return static_cast<input_type>(first_axis(input).low); }
  WARPTAB_HOST_DEVICE static input_type high(int input) { return static_cast<input_type>(first_axis(input).high); }

  template <class... Arguments>
  WARPTAB_HOST_DEVICE auto operator()(Arguments... arguments) const {
    return called<no_derivative>(arguments...);
  }

  /// For a table that is only indexed, `table[i][j]` is `table(i, j)`.
  template <class Index>
  WARPTAB_HOST_DEVICE auto operator[](Index first) const {
    static_assert(indexed, "warptab: a table that is interpolated is called as table(x), not table[x]");
    if constexpr (family) {
      return subscripted<>{*this, member_from(first), {}};
    } else {
      return subscripted<>{*this, 0, {}}[first];
    }
  }

  /// The derivative by one input, counted from 0. Outside a clamped domain it is the slope at the end.
  template <int Input = 0, class... Arguments>
  WARPTAB_HOST_DEVICE auto derivative(Arguments... arguments) const {
    static_assert(!indexed, "warptab: a table that is only indexed has no derivative");
    static_assert(Input >= 0 && Input < inputs, "warptab: the table has no such input");
    return called<Input>(arguments...);
  }

  /// The value and its derivative by every input, from one search and one set of loads:
  ///
  ///   auto [energy, slope] = potential.with_gradient(r);
  ///
  /// With several inputs, the gradient has a derivative for each, and with several outputs, it has those for each
  /// output. The numbers are those of the separate calls.
  template <class... Arguments>
  WARPTAB_HOST_DEVICE auto with_gradient(Arguments... arguments) const {
    static_assert(!indexed, "warptab: a table that is only indexed has no gradient");
    return called<whole_gradient>(arguments...);
  }

  /// The same call for every table, for generic code. `member` is ignored where there is no family. With `By`,
  /// it gives the derivatives by that input.
  template <int By = no_derivative, class Member>
  WARPTAB_HOST_DEVICE results_type at(Member member, const input_type* x) const {
    return bit_cast<results_type>(numbers_at<By>(member, x));
  }

  /// The numbers that `interpolate` writes, which for `whole_gradient` are more than the outputs.
  template <int By, class Member, class... Taken>
  WARPTAB_HOST_DEVICE auto numbers_at(Member member, const input_type* x, Taken... taken) const {
    if constexpr (sizeof...(Taken) == inputs) {
      return of_member<By>(member, taken...);
    } else {
      return numbers_at<By>(member, x, taken..., x[sizeof...(Taken)]);
    }
  }

 private:
  WARPTAB_HOST_DEVICE static const axis& first_axis(int input) {
    const shape& table = shape_of<Form>();
    return table.shaped ? table.shapers[input].axes[0] : table.main.axes[input];
  }

  template <class Number>
  WARPTAB_HOST_DEVICE static real to_real(Number x) {
    if constexpr (detail::is_same<Number, double> && sizeof(real) == 4) {
      return exact::to_float(x);
    } else if constexpr (detail::is_same<Number, float> && sizeof(real) == 8) {
      return exact::to_double(x);
    } else {
      return static_cast<real>(x);
    }
  }

  template <int By, class... Arguments>
  WARPTAB_HOST_DEVICE auto called(Arguments... arguments) const {
    static_assert(sizeof...(Arguments) == inputs + (family ? 1 : 0),
                  "warptab: pass the member if the table is a family, and then one number for each input");
    if constexpr (family) {
      return as_result<By>(of_member<By>(arguments...));
    } else {
      return as_result<By>(of_member<By>(0U, arguments...));
    }
  }

  template <class Member>
  WARPTAB_HOST_DEVICE static u32 member_from(Member member) {
    return locate_member(shape_of<Form>(), member);
  }

  template <int By, class Member, class... Inputs>
  WARPTAB_HOST_DEVICE auto of_member(Member member, Inputs... x) const {
    if constexpr (indexed) {
      return entries(member_from(member), x...);
    } else {
      const real point[] = {to_real(x)...};
      constexpr int size = numbers_written(description, By);
      return source_.template apply<interpolate_outputs<real, size, By>>(member_from(member), point);
    }
  }

  template <class... Integers>
  WARPTAB_HOST_DEVICE auto entries(u32 member, Integers... indexes) const {
    return source_.template apply<read_entries<value_type, outputs>>(member, indexes...);
  }

  template <int By, int Size>
  WARPTAB_HOST_DEVICE static auto as_result(const exact::record<value_type, Size>& numbers) {
    if constexpr (Size == 1) {
      return numbers.at[0];
    } else if constexpr (By != whole_gradient) {
      return bit_cast<results_type>(numbers);
    } else {
      using slopes = one_or_named<typename Form::template by_input<real>, real, inputs>;
      using gradient = one_or_named<typename Form::template by_output<slopes>, slopes, outputs>;
      return bit_cast<value_and_gradient<detail::conditional<outputs == 1, real, results_type>, gradient>>(numbers);
    }
  }

  /// What the first subscripts of a table give, while more are to come.
  template <class... Taken>
  struct subscripted {
    const accessor& table;
    u32 member;
    tuple<Taken...> taken;

    template <class Index>
    WARPTAB_HOST_DEVICE auto operator[](Index index) const {
      return followed_by(index);
    }

    /// Unpacks `taken`, one more with each call.
    template <class Index, class... Unpacked>
    WARPTAB_HOST_DEVICE auto followed_by(Index index, Unpacked... unpacked) const {
      if constexpr (sizeof...(Unpacked) < sizeof...(Taken)) {
        return followed_by(index, unpacked..., taken.template get<sizeof...(Unpacked)>());
      } else if constexpr (sizeof...(Taken) + 1 < inputs) {
        return subscripted<Taken..., Index>{table, member, {{unpacked}..., {index}}};
      } else {
        return as_result<no_derivative>(table.entries(member, unpacked..., index));
      }
    }
  };

  Source source_{};
};

}  // namespace warptab::detail::lookup
