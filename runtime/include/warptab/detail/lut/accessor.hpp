// The calls of a generated lookup table.
#pragma once

#include <warptab/detail/lut/form.hpp>
#include <warptab/detail/lut/interpolate.hpp>

namespace warptab::detail::lookup {

/// A table's outputs at one point, in the order that its header lists.
template <class T, int Size>
struct results {
  using value_type = T;
  static constexpr int size = Size;

  T values[Size];

  WARPTAB_HOST_DEVICE const T& operator[](int output) const { return values[output]; }
};

// The jobs that a source runs on the memory of its choice. See sources.hpp.

template <class Results>
struct read_entries {
  template <class Memory>
  WARPTAB_HOST_DEVICE static Results run(const Memory& memory, u32 record, bool gives_nan) {
    const entry_finder found{shape_of<typename Memory::form>().main, record, 0, gives_nan};
    Results entry;
    WARPTAB_UNROLL
    for (int output = 0; output < Results::size; ++output) {
      entry.values[output] = found.entry<typename Results::value_type>(memory, output);
    }
    return entry;
  }
};

template <class Results, int By>
struct interpolate_outputs {
  using real = typename Results::value_type;

  template <class Memory>
  WARPTAB_HOST_DEVICE static Results run(const Memory& memory, u32 member, const real* x) {
    using Form = typename Memory::form;
    Results found;
    if constexpr (Form::describe().shaped) {
      through_shapers(shape_of<Form>(), memory, x, found.values, By,
                      [&](const real* shaped, real* y) { in_main_grid(memory, member, shaped, y); });
    } else {
      in_main_grid(memory, member, x, found.values);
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
      const position<float> found =
          locate_on(records.axes[input], memory, x[input], records.axes[input].outside, false, false);
      place[inputs - 1 - input] = exact::add(exact::add(static_cast<float>(found.cell), 0.5f), found.t);
      valid = valid && exact::is_number(found.t);
    }
    const cudaTextureObject_t texture = memory.texture();
    const float4 texel = inputs == 1   ? tex1D<float4>(texture, place[0])
                         : inputs == 2 ? tex2D<float4>(texture, place[0], place[1])
                                       : tex3D<float4>(texture, place[0], place[1], place[2]);
    const float channels[] = {texel.x, texel.y, texel.z, texel.w};
    WARPTAB_UNROLL
    for (int output = 0; output < Results::size; ++output)
      y[output] = valid ? channels[output] : exact::canonical_nan<float>();
  }
#endif
};

/// Looks values up. Calls take the member first if the table is a family, and then one number for each input: an
/// integer for a table that is only indexed, and else any number, which is rounded to `real`. They give a
/// `value_type`, or `results` of them if the table has several outputs.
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
  using results_type = results<value_type, outputs>;

  accessor() = default;
  WARPTAB_HOST_DEVICE explicit accessor(const Source& source) : source_(source) {}

  /// The ends of an input's domain.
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
      return subscripted<inputs>{*this, start_of(first)};
    } else {
      return subscripted<inputs>{*this, start_of(0U)}[first];
    }
  }

  /// The derivative by one input, counted from 0. Outside a clamped domain it is the slope at the end.
  template <int Input = 0, class... Arguments>
  WARPTAB_HOST_DEVICE auto derivative(Arguments... arguments) const {
    static_assert(!indexed, "a table that is only indexed has no derivative");
    static_assert(Input >= 0 && Input < inputs, "the table has no such input");
    return called<Input>(arguments...);
  }

  /// The same call for every table, for generic code. `member` is ignored where there is no family. With `By`,
  /// it gives the derivatives by that input.
  template <int By = no_derivative, class Member>
  WARPTAB_HOST_DEVICE results_type at(Member member, const input_type* x) const {
    if constexpr (indexed) {
      entry_finder found = start_of(member);
      WARPTAB_UNROLL
      for (int input = 0; input < inputs; ++input) found.take(x[input]);
      return entries(found);
    } else {
      return interpolated<By>(locate_member(shape_of<Form>(), member), x);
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
                  "pass the member if the table is a family, and then one number for each input");
    if constexpr (family) {
      return unwrapped(of_member<By>(arguments...));
    } else {
      return unwrapped(of_member<By>(0U, arguments...));
    }
  }

  template <int By, class Member, class... Inputs>
  WARPTAB_HOST_DEVICE results_type of_member(Member member, Inputs... x) const {
    if constexpr (indexed) {
      entry_finder found = start_of(member);
      (found.take(x), ...);
      return entries(found);
    } else {
      const real point[] = {to_real(x)...};
      return interpolated<By>(locate_member(shape_of<Form>(), member), point);
    }
  }

  template <class Member>
  WARPTAB_HOST_DEVICE static entry_finder start_of(Member member) {
    const shape& table = shape_of<Form>();
    return {table.main, locate_member(table, member) * table.main.member_stride};
  }

  WARPTAB_HOST_DEVICE results_type entries(const entry_finder& found) const {
    return source_.template apply<read_entries<results_type>>(found.record, found.gives_nan);
  }

  template <int By>
  WARPTAB_HOST_DEVICE results_type interpolated(u32 member, const real* x) const {
    return source_.template apply<interpolate_outputs<results_type, By>>(member, x);
  }

  WARPTAB_HOST_DEVICE static auto unwrapped(const results_type& found) {
    if constexpr (outputs == 1) {
      return found.values[0];
    } else {
      return found;
    }
  }

  /// What the first subscripts of a table give, while `Left` more are to come.
  template <int Left>
  struct subscripted {
    const accessor& table;
    entry_finder found;

    template <class Index>
    WARPTAB_HOST_DEVICE auto operator[](Index index) const {
      entry_finder next = found;
      next.take(index);
      if constexpr (Left == 1) {
        return unwrapped(table.entries(next));
      } else {
        return subscripted<Left - 1>{table, next};
      }
    }
  };

  Source source_{};
};

}  // namespace warptab::detail::lookup
