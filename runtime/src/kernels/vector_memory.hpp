// Loads, stores and gathers of vectors.
#pragma once

#include "kernels/vector.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

template <class T>
HWY_INLINE lanes<T> load(const T* from) {
  lanes<T> value;
  for (int k = 0; k < registers<T>; ++k) value.part[k] = hn::LoadU(tag<T>{}, from + k * width / registers<T>);
  return value;
}

template <class T>
HWY_INLINE void store(lanes<T> value, held<T>* to) {
  for (int k = 0; k < registers<T>; ++k) hn::StoreU(value.part[k], tag<T>{}, to + k * width / registers<T>);
}

/// A store that goes around the cache. `to` must be aligned to a register.
template <class T>
HWY_INLINE void stream(lanes<T> value, T* to) {
  for (int k = 0; k < registers<T>; ++k) hn::Stream(value.part[k], tag<T>{}, to + k * width / registers<T>);
}

/// Before AVX-512, a gather instruction is slower than a load for each lane.
inline constexpr bool has_quick_gathers = WARPTAB_AVX512;

/// Each lane's index as a number. A trip through memory is cheaper than the extraction that the compiler would prefer.
struct listed {
  HWY_INLINE explicit listed(lanes<u32> index) {
#if WARPTAB_AVX512
    // A small load would wait for a store of 64 bytes to reach the cache.
    const hn::Full256<u32> half;
    hn::Store(hn::LowerHalf(index.part[0]), half, at);
    hn::Store(hn::UpperHalf(half, index.part[0]), half, at + width / 2);
#else
    store(index, at);
#endif
    asm("" : "+m"(at));
  }
  alignas(32) u32 at[width];
};

/// hn::Combine, less the move with which GCC first clears the upper half.
template <class Tag, class Half>
HWY_INLINE auto joined(Tag whole, Half upper, Half lower) {
#if WARPTAB_AVX512
  if constexpr (sizeof upper == 32) {
    const auto bits = [](Half half) { return hn::BitCast(hn::Full256<u32>{}, half).raw; };
    return hn::BitCast(whole, hn::Vec512<u32>{_mm512_inserti32x8(_mm512_castsi256_si512(bits(lower)), bits(upper), 1)});
  } else
#endif
  {
    return hn::Combine(whole, upper, lower);
  }
}

/// Piece b of the register, of `Size` numbers, is read from data[first[b * step]].
template <int Size, class Tag, class T>
HWY_INLINE auto load_pieces(Tag whole, const T* data, const u32* first, int step) {
  constexpr int pieces = hn::MaxLanes(Tag{}) / Size;
  if constexpr (pieces == 1) {
    return hn::LoadU(whole, data + *first);
  } else {
    const hn::Half<Tag> half;
    return joined(whole, load_pieces<Size>(half, data, first + pieces / 2 * step, step),
                  load_pieces<Size>(half, data, first, step));
  }
}

/// Reads 16 bytes for each lane and transposes them, which beats a gather instruction for each number.
template <class T>
HWY_INLINE void gather_block(const T* data, const u32* first, lanes<T>* out) {
  const tag<T> numbers;
  const auto blocks = [&](int lane) {
    return load_pieces<16 / sizeof(T)>(numbers, data, first + lane, 16 / sizeof(T));
  };
  if constexpr (sizeof(T) == 8) {
    for (int k = 0; k < 2; ++k) {
      const auto even = blocks(k * width / 2), odd = blocks(k * width / 2 + 1);
      out[0].part[k] = hn::InterleaveLower(numbers, even, odd);
      out[1].part[k] = hn::InterleaveUpper(numbers, even, odd);
    }
  } else {
    const tag<u64> pairs;
    const auto a = blocks(0), b = blocks(1), c = blocks(2), d = blocks(3);
    const auto unzip = [&](auto ab, auto cd, lanes<T>* two) {
      two[0].part[0] = hn::BitCast(numbers, hn::InterleaveLower(pairs, hn::BitCast(pairs, ab), hn::BitCast(pairs, cd)));
      two[1].part[0] = hn::BitCast(numbers, hn::InterleaveUpper(pairs, hn::BitCast(pairs, ab), hn::BitCast(pairs, cd)));
    };
    unzip(hn::InterleaveLower(numbers, a, b), hn::InterleaveLower(numbers, c, d), out);
    unzip(hn::InterleaveUpper(numbers, a, b), hn::InterleaveUpper(numbers, c, d), out + 2);
  }
}

#if WARPTAB_AVX512
/// The same for 32 bytes, in 12 shuffles for each register of lanes where two blocks would take 16.
HWY_INLINE void gather_four(const double* data, const u32* first, lanes<double>* out) {
  for (int k = 0; k < 2; ++k, first += 8) {
    const auto two = [&](int lane) { return load_pieces<4>(tag<double>{}, data, first + lane, 2).raw; };
    const auto unzip = [&](__m512d early, __m512d late, lanes<double>* to) {
      to[0].part[k].raw = _mm512_shuffle_f64x2(early, late, 0x88);
      to[2].part[k].raw = _mm512_shuffle_f64x2(early, late, 0xdd);
    };
    const __m512d a = two(0), b = two(1), c = two(4), d = two(5);
    unzip(_mm512_unpacklo_pd(a, b), _mm512_unpacklo_pd(c, d), out);
    unzip(_mm512_unpackhi_pd(a, b), _mm512_unpackhi_pd(c, d), out + 1);
  }
}
#endif

/// Reads two 4-byte numbers for each lane, as one of 8 bytes.
template <class T>
HWY_INLINE void gather_pair(const T* data, lanes<u32> first, lanes<T>* out) {
  hn::Vec<tag<T>> low, high;
#if WARPTAB_AVX512
  // Highway's gather would first widen the indexes.
  const auto pairs = [&](hn::Vec256<u32> half) {
    return hn::BitCast(tag<T>{}, hn::Vec512<u64>{_mm512_i32gather_epi64(half.raw, data, 4)});
  };
  low = pairs(hn::LowerHalf(first.part[0]));
  high = pairs(hn::UpperHalf(hn::Full256<u32>{}, first.part[0]));
#else
  const listed firsts(first);
  low = load_pieces<2>(tag<T>{}, data, firsts.at, 1);
  high = load_pieces<2>(tag<T>{}, data, firsts.at + width / 2, 1);
#endif
  out[0].part[0] = hn::ConcatEven(tag<T>{}, high, low);
  out[1].part[0] = hn::ConcatOdd(tag<T>{}, high, low);
}

/// A narrow integer is cut from the aligned 4 bytes that hold it.
template <class T>
HWY_INLINE lanes<T> gather_one(const T* data, lanes<u32> first) {
  if constexpr (sizeof(T) >= 4 && !has_quick_gathers) {
    const listed firsts(first);
    lanes<T> value;
    for (int k = 0; k < registers<T>; ++k) {
      value.part[k] = load_pieces<1>(tag<T>{}, data, firsts.at + k * width / registers<T>, 1);
    }
    return value;
  } else if constexpr (sizeof(T) >= 4) {
    return each<lanes<T>>([&](auto index) { return hn::GatherIndex(tag<T>{}, data, index); },
                          convert<hwy::MakeSigned<T>>(first));
  } else {
    constexpr int spare_bits = 32 - 8 * sizeof(T);
    const u32 skew = reinterpret_cast<std::uintptr_t>(data) % 4;
    const lanes<u32> byte = (first << (sizeof(T) - 1)) + skew;
    const lanes<u32> word =
        gather_one(reinterpret_cast<const u32*>(reinterpret_cast<const char*>(data) - skew), byte >> 2);
    const auto on_top =
        each<lanes<u32>>([](auto x, auto n) { return hn::Shl(x, n); }, word, spare_bits - ((byte & 3) << 3));
    return bits_as<T>(on_top) >> spare_bits;
  }
}

/// gather, for records of 16 bytes or more, with each lane's index in memory.
template <int Size, class T>
HWY_INLINE exact::record<lanes<T>, Size> gather_listed(const T* data, const u32* firsts) {
  constexpr int in_block = 16 / sizeof(T);
  static_assert(sizeof(T) >= 4 && Size % in_block == 0);
  exact::record<lanes<T>, Size> result;
#if WARPTAB_AVX512
  if constexpr (std::is_same_v<T, double> && Size % 4 == 0) {
    for (int k = 0; k < Size; k += 4) gather_four(data + k, firsts, result.at + k);
    return result;
  }
#endif
  for (int k = 0; k < Size; k += in_block) gather_block(data + k, firsts, result.at + k);
  return result;
}

/// The records must lie within 2^31 numbers of `data`.
template <int Size, class T, class Index>
HWY_INLINE exact::record<lanes<T>, Size> gather(const T* data, lanes<Index> index) {
  const lanes<u32> first = convert<u32>(index);
  exact::record<lanes<T>, Size> result;
  if constexpr (sizeof(T) >= 4 && Size * sizeof(T) % 16 == 0) {
    result = gather_listed<Size>(data, listed(first).at);
  } else {
    constexpr int paired = sizeof(T) == 4 && Size >= 2 ? 2 : 0;
    if constexpr (paired != 0) gather_pair(data, first, result.at);
    for (int k = paired; k < Size; ++k) result.at[k] = gather_one(data + k, first);
  }
  return result;
}

}  // namespace warptab::cpu::WARPTAB_TARGET
