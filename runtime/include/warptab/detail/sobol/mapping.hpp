// From a word to a uniform number.
//
// With a constant convention the steps fold to their bare instructions; with run-time data they are interpreted.
#pragma once

#include <warptab/detail/lanes.hpp>
#include <warptab/detail/sobol/convention.hpp>

namespace warptab::detail {

/// 2^-n, for n from 0 to 1022.
WARPTAB_HOST_DEVICE double inverse_power_of_two(int n) { return bit_cast<double>(static_cast<u64>(1023 - n) << 52); }

/// As many leading bits of the word as `Real` holds, as a fraction in [0, 1).
template <class Real, class W>
WARPTAB_HOST_DEVICE exact::lanes_of<W, Real> truncated(W word, int bits) {
  using namespace exact;
#ifdef __CUDA_ARCH__
  // A GPU adds doubles several times as fast as it converts to them.
  if constexpr (sizeof(Real) > sizeof(W)) {
    const u64 binade = static_cast<u64>(1023 + 52 - bits) << 52;
    return sub(bit_cast<double>(binade | word), bit_cast<double>(binade));
  }
  // The bits of an integer n below 2^24 are those of the float n * 2^-149, and subnormals cost a GPU nothing.
  if constexpr (is_same<Real, float>) {
    if (bits >= 24) return mul(bit_cast<float>(static_cast<u32>(word >> (bits - 24))), 0x1p125f);
  }
#endif
  constexpr int digits = is_same<Real, float> ? 24 : 53;
  const int kept = bits < digits ? bits : digits;
  const lanes_of<W, Real> scale(static_cast<Real>(inverse_power_of_two(kept)));
  // Most CPUs convert only signed integers.
  using Signed = conditional<is_same<Real, float>, i32, conditional<sizeof(element_of<W>) == 8, i64, u32>>;
  return mul(convert<Real>(convert<Signed>(word >> (bits - kept))), scale);
}

template <class Step, class W>
WARPTAB_HOST_DEVICE W integer_step(const Step& step, W word) {
  const W operand(static_cast<exact::element_of<W>>(step.integer));
  if (step.what == mapping::operation::shift_right) return word >> static_cast<int>(step.integer);
  if (step.what == mapping::operation::bit_and) return word & operand;
  if (step.what == mapping::operation::bit_or) return word | operand;
  return word + operand;
}

template <class Step, class V>
WARPTAB_HOST_DEVICE V real_step(const Step& step, V value) {
  using namespace exact;
  const V operand(static_cast<element_of<V>>(step.real));
  if (step.what == mapping::operation::multiply) return mul(value, operand);
  if (step.what == mapping::operation::add) return add(value, operand);
  if (step.what == mapping::operation::divide) return div(value, operand);
  if (step.what == mapping::operation::minimum) return select(less(operand, value), operand, value);
  if (step.what == mapping::operation::maximum) return select(less(value, operand), operand, value);
  return fma(value, operand, V(static_cast<element_of<V>>(step.addend)));
}

/// A generated table's mapping to `Real`, with each step as a type. nvcc then never compiles the other operations.
template <class Data, class Real>
struct fixed_mapping {
  static constexpr mapping all = is_same<Real, float> ? Data::convention.to_float : Data::convention.to_double;
  static constexpr int size = all.size;

  template <int Step>
  struct step {
    static constexpr mapping::operation what = all.steps[Step].what;
    static constexpr u64 integer = all.steps[Step].integer;
    static constexpr double real = all.steps[Step].real;
    static constexpr double addend = all.steps[Step].addend;
  };
};

/// A value on its way through a mapping: a word at first, and then a float or a double.
template <class W>
class mapped_value {
 public:
  WARPTAB_HOST_DEVICE explicit mapped_value(W word) : word_(word), narrow_(0.0f), wide_(0.0) {}

  /// Recursion, unlike a loop, gives every compiler constant subscripts, which it can fold.
  template <int Step = 0>
  WARPTAB_HOST_DEVICE void follow(const mapping& steps) {
    if constexpr (Step < mapping::max_steps) {
      if (Step == steps.size) return;
      apply(steps.steps[Step]);
      follow<Step + 1>(steps);
    }
  }

  template <int Step = 0, class Data, class Real>
  WARPTAB_HOST_DEVICE void follow(fixed_mapping<Data, Real> steps) {
    if constexpr (Step < fixed_mapping<Data, Real>::size) {
      apply(typename fixed_mapping<Data, Real>::template step<Step>{});
      follow<Step + 1>(steps);
    }
  }

  template <class Real>
  WARPTAB_HOST_DEVICE exact::lanes_of<W, Real> as() const {
    using namespace exact;
    if (held_ == held::word) return convert<Real>(word_);
    if constexpr (is_same<Real, float>) {
      return held_ == held::narrow ? narrow_ : to_float(wide_);
    } else {
      return held_ == held::wide ? wide_ : to_double(narrow_);
    }
  }

  template <class Step = mapping::step>
  WARPTAB_HOST_DEVICE void apply(const Step& step) {
    if (step.what == mapping::operation::to_float) {
      narrow_ = as<float>();
      held_ = held::narrow;
    } else if (step.what == mapping::operation::to_double) {
      wide_ = as<double>();
      held_ = held::wide;
    } else if (held_ == held::word) {
      word_ = integer_step(step, word_);
    } else if (held_ == held::narrow) {
      narrow_ = real_step(step, narrow_);
    } else {
      wide_ = real_step(step, wide_);
    }
  }

 private:
  enum class held { word, narrow, wide };

  held held_ = held::word;
  W word_;
  exact::lanes_of<W, float> narrow_;
  exact::lanes_of<W, double> wide_;
};

/// `steps` is a mapping or a fixed_mapping.
template <class Real, class W, class Steps>
WARPTAB_HOST_DEVICE exact::lanes_of<W, Real> mapped(W word, int bits, const Steps& steps) {
  if (steps.size == 0) return truncated<Real>(word, bits);
  mapped_value<W> value(word);
  value.follow(steps);
  return value.template as<Real>();
}

/// A uniform number of the point at `index`, as `float_first_point` leaves it.
template <class Real>
WARPTAB_HOST_DEVICE Real at_index([[maybe_unused]] u64 index, Real value, [[maybe_unused]] const convention& rules) {
  if constexpr (is_same<Real, double>) {
    if (rules.float_first_point && index == 0) return exact::to_double(exact::to_float(value));
  }
  return value;
}

/// The float or double that a word of `rules.bits` bits stands for. `W` is u32, u64 or a vector of either.
/// The default mapping gives [0, 1); a generated header states the range of its own.
template <class Real, class W>
WARPTAB_HOST_DEVICE exact::lanes_of<W, Real> to_uniform(W word, const convention& rules) {
  return mapped<Real>(word, rules.bits, is_same<Real, float> ? rules.to_float : rules.to_double);
}

/// to_uniform for one word of the point at `index`. The two differ only under `float_first_point`.
template <class Real, class Word>
WARPTAB_HOST_DEVICE Real to_uniform_at(u64 index, Word word, const convention& rules) {
  return at_index(index, to_uniform<Real>(word, rules), rules);
}

}  // namespace warptab::detail
