// A generated lookup table, as its user calls it.
#pragma once

#include <warptab/detail/lut/memory.hpp>

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#include <warptab/detail/lut/texture.cuh>
#endif

#ifdef __CUDACC__
/// Never defined. It is named for the link error that a kernel gets when it calls a table whose data is over
/// inline_limit directly, without -rdc.
extern "C" __device__ const void* warptab_table_over_inline_limit_needs_stage_or_rdc();
#endif

namespace warptab::detail::lookup {

/// A table's outputs at one point, in the order that its header lists.
template <class T, int Size>
struct results {
  T values[Size];

  WARPTAB_HOST_DEVICE const T& operator[](int output) const { return values[output]; }
};

/// Looks values up. Calls take the member first if the table is a family, and then one number for each input: an
/// integer for a table that is only indexed, and else any number, which is rounded to `real`. They give a
/// `value_type`, or `results` of them if the table has several outputs.
///
/// No argument reads outside the table. A member that the family lacks gives the nearest that it has.
template <class Form, bool Attached>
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
  WARPTAB_HOST_DEVICE explicit accessor(const form_memory<Form, Attached>& memory) : memory_(memory) {}

  /// The ends of an input's domain.
  WARPTAB_HOST_DEVICE static input_type low(int input) { return static_cast<input_type>(first_axis(input).low); }
  WARPTAB_HOST_DEVICE static input_type high(int input) { return static_cast<input_type>(first_axis(input).high); }

  template <class... Arguments>
  WARPTAB_HOST_DEVICE auto operator()(Arguments... arguments) const {
    return called<no_derivative>(arguments...);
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
      return interpolated(locate_member(shape_of<Form>(), member), x, By);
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
    results_type found;
    if constexpr (family) {
      found = of_member<By>(arguments...);
    } else {
      found = of_member<By>(0U, arguments...);
    }
    if constexpr (outputs == 1) {
      return found.values[0];
    } else {
      return found;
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
      return interpolated(locate_member(shape_of<Form>(), member), point, By);
    }
  }

  template <class Member>
  WARPTAB_HOST_DEVICE static entry_finder start_of(Member member) {
    const shape& table = shape_of<Form>();
    return {table.main, locate_member(table, member) * table.main.member_stride};
  }

  WARPTAB_HOST_DEVICE results_type entries(const entry_finder& found) const {
    results_type entry;
    WARPTAB_UNROLL
    for (int output = 0; output < outputs; ++output) entry.values[output] = found.entry<value_type>(memory_, output);
    return entry;
  }

  WARPTAB_HOST_DEVICE results_type interpolated(u32 member, const real* x, int by) const {
    results_type found;
    if constexpr (description.shaped) {
      through_shapers(shape_of<Form>(), memory_, x, found.values, by,
                      [&](const real* shaped, real* y) { interpolate_main(member, shaped, y, by); });
    } else {
      interpolate_main(member, x, found.values, by);
    }
    return found;
  }

  WARPTAB_HOST_DEVICE void interpolate_main([[maybe_unused]] u32 member, [[maybe_unused]] const real* x,
                                            [[maybe_unused]] real* y, [[maybe_unused]] int by) const {
#ifdef __CUDA_ARCH__
    if constexpr (Attached && Form::held_in == storage::filtered) {
      if (by == no_derivative) return filter(x, y);
    }
#endif
    if constexpr (description.main.inputs != 0) {
      interpolate<combined_by, inputs>(shape_of<Form>().main, memory_, member, x, y, by);
    }
  }

#ifdef __CUDA_ARCH__
  /// Leaves the interpolation to the texture unit, whose weights have 8 bits.
  __device__ __forceinline__ void filter(const float* x, float* y) const {
    const grid& records = shape_of<Form>().main;
    float place[3] = {};
    bool valid = true;
    WARPTAB_UNROLL
    for (int input = 0; input < inputs; ++input) {
      const position<float> found =
          locate_on(records.axes[input], memory_, x[input], records.axes[input].outside, false, false);
      place[inputs - 1 - input] = exact::add(exact::add(static_cast<float>(found.cell), 0.5f), found.t);
      valid = valid && exact::is_number(found.t);
    }
    const cudaTextureObject_t texture = memory_.view().texture;
    const float4 texel = inputs == 1   ? tex1D<float4>(texture, place[0])
                         : inputs == 2 ? tex2D<float4>(texture, place[0], place[1])
                                       : tex3D<float4>(texture, place[0], place[1], place[2]);
    const float channels[] = {texel.x, texel.y, texel.z, texel.w};
    WARPTAB_UNROLL
    for (int output = 0; output < outputs; ++output)
      y[output] = valid ? channels[output] : exact::canonical_nan<float>();
  }
#endif

  form_memory<Form, Attached> memory_;
};

/// The base of a generated table. Called directly it reads the form `Direct`, on the host or the device. A kernel
/// that stages it reads `Staged`, which may be a larger layout of the same table.
template <class Direct, class Staged = Direct>
class table : public accessor<Direct, false> {
  using memory = form_memory<Staged, true>;
  using view_type = typename memory::view_type;

 public:
  /// The table for code that is compiled without its header, such as libwarptab.
  WARPTAB_HOST_DEVICE static view host_view() { return {&shape_of<Direct>(), data_of<Direct>()}; }

  // The rest is for warptab::tables.

  static constexpr u32 shared_bytes = Staged::describe().shared_bytes;
  static constexpr u64 cached_bytes = Staged::held_in == storage::global || Staged::held_in == storage::shared
                                          ? Staged::describe().main.values.unstaged_bytes()
                                          : 0;

#ifdef __CUDACC_RTC__
  __device__ static view_type device_view();
#else
  static view_type device_view() {
    view_type found{};
#ifdef __CUDACC__
    if constexpr (Staged::linked) found.data = Staged::on_device();
    if constexpr (Staged::held_in >= storage::texture) {
      [[maybe_unused]] static texture_cache cache;
      found.texture = cache.find([] {
        const grid& records = shape_of<Staged>().main;
        return Staged::held_in == storage::filtered ? make_filtered_texture(records, &Staged::data)
                                                    : make_fetched_texture(records.values, &Staged::data);
      });
    }
#endif
    return found;
  }
#endif

  WARPTAB_HOST_DEVICE static void copy_to_shared([[maybe_unused]] const view_type& from_host,
                                                 [[maybe_unused]] unsigned char* shared) {
    if constexpr (shared_bytes != 0) {
      const memory source(from_host, shared);
      for_each_array(shape_of<Staged>(), [&](const array& from) {
        if (from.staged != 0) source.copy_to_shared(from, shared);
      });
    }
  }

  WARPTAB_HOST_DEVICE static accessor<Staged, true> attach(const view_type& from_host, unsigned char* shared) {
    return accessor<Staged, true>(memory(from_host, shared));
  }
};

}  // namespace warptab::detail::lookup
