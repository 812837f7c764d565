// Every kind of number that must have the same bits on CPU and GPU, under any flags.
#pragma once

#include <warptab/exact_math.hpp>

#include "all.cuh"
#include "curand32.cuh"
#include "curand64.cuh"
#include "custom.cuh"
#include "quantlib.cuh"
#include "torch.cuh"

namespace warptab::testing {

inline constexpr u32 value_kinds = 26;
inline constexpr u32 value_inputs = 4096;

/// Each writes `value_kinds` numbers for each input, under the flags that it is named for.
using Variant = void(u64* values);
Variant host_strict, host_contracted, device_default, device_unfused, device_fast;

WARPTAB_HOST_DEVICE u64 bits_of(float value) { return detail::bit_cast<u32>(value); }
WARPTAB_HOST_DEVICE u64 bits_of(double value) { return detail::bit_cast<u64>(value); }

/// The caller's own arithmetic follows, so that a compiler has the chance to fuse the last step with it.
template <class Table, class Word>
WARPTAB_HOST_DEVICE u64* write_uniforms(Word word, u64* to) {
  word >>= 8 * sizeof word - Table::rules().bits;
  *to++ = bits_of(detail::to_uniform<float>(word, Table::rules()) + 0.3f);
  *to++ = bits_of(detail::to_uniform<double>(word, Table::rules()) + 0.3);
  return to;
}

template <class Word>
WARPTAB_HOST_DEVICE u64* write_normals(Word word, const detail::convention& rules, u64* to) {
  *to++ = bits_of(detail::to_normal<float>(word, rules));
  *to++ = bits_of(detail::to_normal<double>(word, rules));
  return to;
}

/// Inputs cover both tails at every scale, with 0 and the largest word.
WARPTAB_HOST_DEVICE void write_values(u32 input, u64* to) {
  using Plain = tested::all<3>;
  const u64 mixed = input / 128 * 0x9e3779b97f4a7c15u;
  const u64 wide = mixed >> input % 64 ^ (input & 64 ? ~u64{0} : 0);
  const auto narrow = static_cast<u32>(wide >> 32);

  to = write_uniforms<Plain>(narrow, to);
  to = write_uniforms<tested::curand32<>>(narrow, to);
  to = write_uniforms<tested::curand64<>>(wide, to);
  to = write_uniforms<tested::torch<>>(narrow, to);
  to = write_uniforms<tested::custom<>>(narrow, to);
  to = write_normals(narrow, Plain::rules(), to);
  to = write_normals(narrow, tested::quantlib<>::rules(), to);
  detail::convention wide_rules = Plain::rules();
  wide_rules.bits = 64;
  to = write_normals(wide, wide_rules, to);

  const detail::scrambler keys(mixed, input);
  const auto kind = static_cast<scramble>(1 + input % 3);
  *to++ = keys.apply(kind, narrow, 32);
  *to++ = keys.apply(kind, wide, 64);
  *to++ = tested::custom<>::word(narrow, input % 3);

  // Subnormal arguments and results are among these.
  const auto small = detail::bit_cast<float>(narrow >> 2);
  const auto exponent = static_cast<float>(static_cast<int>(input % 200) - 110);
  *to++ = bits_of(exact::log(small));
  *to++ = bits_of(exact::log(detail::bit_cast<double>(wide >> 2)));
  *to++ = bits_of(exact::exp(exact::add(exponent, small)));
  *to++ = bits_of(exact::exp(exact::fma(exact::to_double(exponent), 6.75, exact::to_double(small))));
  *to++ = bits_of(exact::div(small, 3.0f));
  *to++ = bits_of(exact::sqrt(small));
  *to++ = bits_of(exact::add(exact::mul(small, 0.7f), small));
}

}  // namespace warptab::testing
