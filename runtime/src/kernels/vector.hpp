// A vector of numbers on Highway, with the operations of warptab/exact.hpp and warptab/lanes.hpp.
//
// Every vector has the same number of lanes, so one of 8-byte numbers spans twice the registers.
#pragma once

#include <hwy/highway.h>

#include <type_traits>
#include <warptab/detail/lanes.hpp>

/// A few steps use instructions for which Highway 1.0 has no name.
#define WARPTAB_AVX512 (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3)

namespace warptab::cpu::WARPTAB_TARGET {

namespace hn = hwy::HWY_NAMESPACE;

static_assert(HWY_NATIVE_FMA, "Highway's MulAdd would round twice here: such a processor takes the scalar kernels");

inline constexpr int width = HWY_LANES(float);

/// Narrow integers are held in 32 bits.
template <class T>
using held = std::conditional_t<(sizeof(T) < 4), std::conditional_t<std::is_signed_v<T>, i32, u32>, T>;
template <class T>
using tag = hn::ScalableTag<held<T>>;
template <class T>
inline constexpr int registers = sizeof(held<T>) / 4;

/// One register, for the compiler's own operators.
using long_words [[gnu::vector_size(4 * width)]] = u64;

/// A vector or mask whose registers are `operation` of the operands' registers.
template <class Result, class Operation, class... Operands>
HWY_INLINE Result each(Operation operation, const Operands&... operands) {
  Result result;
  result.part[0] = operation(operands.part[0]...);
  if constexpr (Result::parts == 2) result.part[1] = operation(operands.part[1]...);
  return result;
}

/// A condition on lanes of the size of `Bits`, which is u32 or u64.
template <class Bits>
struct mask {
  static constexpr int parts = registers<Bits>;
  hn::Mask<tag<Bits>> part[parts];

  friend mask operator&&(mask a, mask b) {
    return each<mask>([](auto x, auto y) { return hn::And(x, y); }, a, b);
  }
  friend mask operator||(mask a, mask b) {
    return each<mask>([](auto x, auto y) { return hn::Or(x, y); }, a, b);
  }
  friend mask operator!(mask a) {
    return each<mask>([](auto x) { return hn::Not(x); }, a);
  }
  friend bool any(mask a) { return !hn::AllFalse(tag<Bits>{}, hn::Or(a.part[0], a.part[parts - 1])); }
};

template <class T>
struct lanes;

template <class To, class From>
HWY_INLINE mask<To> resized(mask<From> condition);

template <class T>
struct lanes {
  using bits = hwy::MakeUnsigned<held<T>>;
  static constexpr int parts = registers<T>;
  hn::Vec<tag<T>> part[parts];

  lanes() = default;
  lanes(T value) {
    for (auto& one : part) one = hn::Set(tag<T>{}, value);
  }

  // Friends, unlike templates, take a number for any of their vectors.
  // clang-format off
  friend lanes operator+(lanes a, lanes b) { return each<lanes>([](auto x, auto y) { return hn::Add(x, y); }, a, b); }
  friend lanes operator-(lanes a, lanes b) { return each<lanes>([](auto x, auto y) { return hn::Sub(x, y); }, a, b); }
  friend lanes operator*(lanes a, lanes b) { return each<lanes>([](auto x, auto y) { return product(x, y); }, a, b); }
  friend lanes operator&(lanes a, lanes b) { return each<lanes>([](auto x, auto y) { return hn::And(x, y); }, a, b); }
  friend lanes operator|(lanes a, lanes b) { return each<lanes>([](auto x, auto y) { return hn::Or(x, y); }, a, b); }
  friend lanes operator^(lanes a, lanes b) { return each<lanes>([](auto x, auto y) { return hn::Xor(x, y); }, a, b); }
  friend lanes operator~(lanes a) { return a ^ static_cast<T>(-1); }
  friend lanes operator-(lanes a) { return each<lanes>([](auto x) { return hn::Neg(x); }, a); }
  friend lanes& operator^=(lanes& a, lanes b) { return a = a ^ b; }

  friend mask<bits> operator==(lanes a, lanes b) { return compare([](auto x, auto y) { return hn::Eq(x, y); }, a, b); }
  friend mask<bits> operator<(lanes a, lanes b) { return compare([](auto x, auto y) { return hn::Lt(x, y); }, a, b); }
  friend mask<bits> operator!=(lanes a, lanes b) { return !(a == b); }
  friend mask<bits> operator>(lanes a, lanes b) { return b < a; }
  friend mask<bits> operator>=(lanes a, lanes b) { return b <= a; }
  friend mask<bits> less(lanes a, lanes b) { return a < b; }
  friend mask<bits> less_equal(lanes a, lanes b) { return a <= b; }

  // The kernels are compiled with -ffp-contract=off, so a product never fuses with a later sum.
  friend lanes add(lanes a, lanes b) { return a + b; }
  friend lanes sub(lanes a, lanes b) { return a - b; }
  friend lanes mul(lanes a, lanes b) { return a * b; }
  friend lanes div(lanes a, lanes b) { return each<lanes>([](auto x, auto y) { return hn::Div(x, y); }, a, b); }
  friend lanes sqrt(lanes a) { return each<lanes>([](auto x) { return hn::Sqrt(x); }, a); }
  // clang-format on

  // Unless the count is a constant, Intel's shifts are quicker with one for each lane.
  friend HWY_INLINE lanes operator<<(lanes a, int n) {
    if (__builtin_constant_p(n)) return each<lanes>([n](auto x) { return hn::ShiftLeftSame(x, n); }, a);
    return each<lanes>([](auto x, auto counts) { return hn::Shl(x, counts); }, a, lanes(n));
  }
  friend HWY_INLINE lanes operator>>(lanes a, int n) {
    if (__builtin_constant_p(n)) return each<lanes>([n](auto x) { return hn::ShiftRightSame(x, n); }, a);
    return a >> lanes(n);
  }
  friend HWY_INLINE lanes operator>>(lanes a, lanes counts) {
    return each<lanes>([](auto x, auto n) { return hn::Shr(x, n); }, a, counts);
  }

  friend lanes fma(lanes a, lanes b, lanes c) {
    return each<lanes>([](auto x, auto y, auto z) { return hn::MulAdd(x, y, z); }, a, b, c);
  }

  friend mask<bits> operator<=(lanes a, lanes b) {
    if constexpr (std::is_floating_point_v<T>) {
      return compare([](auto x, auto y) { return hn::Le(x, y); }, a, b);
    } else {
      return !(b < a);
    }
  }

  template <class Bits>
  friend lanes select(mask<Bits> condition, lanes then, lanes otherwise) {
    return each<lanes>([](auto m, auto x, auto y) { return hn::IfThenElse(hn::RebindMask(tag<T>{}, m), x, y); },
                       resized<bits>(condition), then, otherwise);
  }

 private:
  template <class Comparison>
  static mask<bits> compare(Comparison holds, lanes a, lanes b) {
    return each<mask<bits>>([&](auto x, auto y) { return hn::RebindMask(tag<bits>{}, holds(x, y)); }, a, b);
  }

  template <class Register>
  static Register product(Register a, Register b) {
    if constexpr (std::is_integral_v<T> && sizeof(T) == 8) {
      // Highway 1.0 multiplies only the 32-bit halves.
      a.raw =
          reinterpret_cast<decltype(a.raw)>(reinterpret_cast<long_words>(a.raw) * reinterpret_cast<long_words>(b.raw));
      return a;
    } else {
      return hn::Mul(a, b);
    }
  }
};

/// `first`, `first + 1` and so on.
HWY_INLINE lanes<u32> counting(u32 first) {
  lanes<u32> numbers;
  numbers.part[0] = hn::Iota(tag<u32>{}, 0);
  return numbers + first;
}

template <class To, class From>
HWY_INLINE lanes<To> bits_as(lanes<From> value) {
  return each<lanes<To>>([](auto x) { return hn::BitCast(tag<To>{}, x); }, value);
}

template <class To, class From>
HWY_INLINE lanes<To> promoted(lanes<From> value) {
  const hn::Half<tag<From>> half;
  lanes<To> result;
  result.part[0] = hn::PromoteTo(tag<To>{}, hn::LowerHalf(half, value.part[0]));
  result.part[1] = hn::PromoteTo(tag<To>{}, hn::UpperHalf(half, value.part[0]));
  return result;
}

template <class To>
HWY_INLINE lanes<To> demoted(lanes<double> value) {
  const hn::Half<tag<To>> half;
  lanes<To> result;
  result.part[0] = hn::Combine(tag<To>{}, hn::DemoteTo(half, value.part[1]), hn::DemoteTo(half, value.part[0]));
  return result;
}

template <class From>
HWY_INLINE lanes<u32> low_halves(lanes<From> value) {
  const tag<u32> narrow;
  lanes<u32> result;
  result.part[0] = hn::ConcatEven(narrow, hn::BitCast(narrow, value.part[1]), hn::BitCast(narrow, value.part[0]));
  return result;
}

HWY_INLINE lanes<float> to_float(lanes<double> value) { return demoted<float>(value); }
HWY_INLINE lanes<double> to_double(lanes<float> value) { return promoted<double>(value); }

template <class To, class From>
HWY_INLINE lanes<To> convert(lanes<From> value) {
  constexpr bool to_real = std::is_floating_point_v<To>;
  constexpr bool from_real = std::is_floating_point_v<From>;
  constexpr int growth = registers<To> - registers<From>;
  static_assert(sizeof(To) >= 4 || std::is_same_v<To, From>);
  if constexpr (growth == 0 && to_real == from_real) {
    return bits_as<To>(value);
  } else if constexpr (growth == 0) {
    using Converted = std::conditional_t<to_real, To, hwy::MakeSigned<To>>;
    return bits_as<To>(each<lanes<Converted>>([](auto x) { return hn::ConvertTo(tag<Converted>{}, x); }, value));
  } else if constexpr (from_real && growth > 0) {
    return convert<To>(to_double(value));
  } else if constexpr (from_real) {
    return convert<To>(demoted<std::conditional_t<to_real, float, i32>>(value));
  } else if constexpr (!to_real && growth > 0) {
    return bits_as<To>(promoted<hwy::MakeWide<held<From>>>(value));
  } else if constexpr (!to_real) {
    return bits_as<To>(low_halves(value));
  } else if constexpr (growth > 0 && std::is_signed_v<From>) {
    return promoted<double>(value);
  } else if constexpr (growth > 0) {
    return bits_as<double>(promoted<u64>(value) | 0x4330000000000000u) - 0x1p52;
  } else {
    // Folding the bits that a double would lose into one keeps the result from being rounded twice.
    const lanes<From> folded = (value | ((value & 0x7ff) + 0x7ff)) & ~From{0x7ff};
    const auto fits = (bits_as<u64>(value) + (u64{std::is_signed_v<From>} << 52)) >> 53 == 0;
    return to_float(convert<double>(select(fits, value, folded)));
  }
}

template <class To, class From>
HWY_INLINE mask<To> resized(mask<From> condition) {
  if constexpr (std::is_same_v<To, From>) {
    return condition;
  } else {
    const auto ones = each<lanes<From>>([](auto m) { return hn::VecFromMask(tag<From>{}, m); }, condition);
    const auto moved = convert<To>(bits_as<hwy::MakeSigned<From>>(ones));
    return each<mask<To>>([](auto x) { return hn::MaskFromVec(x); }, moved);
  }
}

/// For a condition on doubles and one on their indexes.
HWY_INLINE mask<u64> operator&&(mask<u64> a, mask<u32> b) { return a && resized<u64>(b); }

#if HWY_ARCH_X86
/// One instruction is not worth a target of its own. The attributes let the compiler take the test out of a loop.
[[gnu::const, gnu::noinline]] inline bool has_gfni() noexcept { return __builtin_cpu_supports("gfni"); }
#endif

HWY_INLINE hn::Vec<hn::ScalableTag<u8>> reverse_each_byte(hn::Vec<hn::ScalableTag<u8>> x) {
  const hn::ScalableTag<u8> bytes;
#if HWY_ARCH_X86
  if (has_gfni()) {
    const auto antidiagonal = hn::Set(tag<u64>{}, 0x8040201008040201u);
    asm volatile("vgf2p8affineqb $0, %1, %0, %0" : "+v"(x.raw) : "v"(antidiagonal.raw));
    return x;
  }
#endif
  alignas(16) static constexpr u8 mirrored_nibbles[16] = {0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15};
  const auto table = hn::LoadDup128(bytes, mirrored_nibbles);
  return hn::Or(hn::TableLookupBytes(hn::ShiftLeft<4>(table), hn::And(x, hn::Set(bytes, 15))),
                hn::TableLookupBytes(table, hn::ShiftRight<4>(x)));
}

template <class Word>
HWY_INLINE lanes<Word> reverse_bits(lanes<Word> word) {
  const hn::ScalableTag<u8> bytes;
  const auto backward = hn::Xor(hn::And(hn::Iota(bytes, 0), hn::Set(bytes, 15)), hn::Set(bytes, sizeof(Word) - 1));
  return each<lanes<Word>>(
      [&](auto x) {
        return hn::BitCast(tag<Word>{}, hn::TableLookupBytes(reverse_each_byte(hn::BitCast(bytes, x)), backward));
      },
      word);
}

}  // namespace warptab::cpu::WARPTAB_TARGET

template <class Element>
struct warptab::exact::lane_traits<warptab::cpu::WARPTAB_TARGET::lanes<Element>> {
  using element = Element;
  template <class T>
  using with = cpu::WARPTAB_TARGET::lanes<T>;
};
