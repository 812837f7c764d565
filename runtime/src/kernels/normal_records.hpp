// Ways for a vector to read the records of the default normal.
#pragma once

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// Notes where the records start, and reads nothing.
template <class Real>
struct noted_records {
  using pieces = detail::normal_pieces<Real>;
  lanes<u32>& first;

  template <int Bits, class Piece>
  auto load(Piece piece) const {
    using namespace exact;
    first = convert<u32>(piece) * u32{pieces::words};
    return record<Piece, pieces::words>{};
  }
};

/// Reads the records that an earlier pass noted, so that no load waits for its address.
template <class Real>
struct listed_records {
  using pieces = detail::normal_pieces<Real>;
  const u32* firsts;

  template <int Bits, class Piece>
  auto load(Piece /*piece*/) const {
    return gather_listed<pieces::words>(pieces::records(), firsts);
  }
};

#if WARPTAB_VECTORS && HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
#define WARPTAB_HELD_RECORDS

/// Holds the 64 commonest float records in 16 registers. They serve all but one word in 256.
class held_records {
  using pieces = detail::normal_pieces<float>;
  using record = exact::record<lanes<u32>, pieces::words>;
  /// The very last piece belongs to the median alone.
  static constexpr u32 lowest = pieces::count - 1 - 4 * width;

 public:
  held_records() {
    for (u32 i = 0; i < 4; ++i) held_[i] = from_memory(lanes_from(lowest + i * width));
  }

  template <int Bits>
  record load(lanes<u32> piece) const {
    const lanes<u32> index = piece - lowest;
    if (HWY_UNLIKELY(any(index > 4 * width - 1))) return from_memory(piece);
    const __mmask16 upper = (index > 2 * width - 1).part[0].raw;
    record found;
    for (int k = 0; k < pieces::words; ++k) {
      // Highway 1.0 has no permute of two registers. This form leaves the index in the lanes that it skips.
      const auto word = [&](int i) { return held_[i].at[k].part[0].raw; };
      const __m512i lower = _mm512_mask2_permutex2var_epi32(word(0), index.part[0].raw, _knot_mask16(upper), word(1));
      found.at[k].part[0].raw = _mm512_mask2_permutex2var_epi32(word(2), lower, upper, word(3));
    }
    return found;
  }

 private:
  static lanes<u32> lanes_from(u32 first) {
    lanes<u32> numbers;
    numbers.part[0] = hn::Iota(tag<u32>{}, first);
    return numbers;
  }
  static record from_memory(lanes<u32> piece) { return detail::normal_records<float>{}.load<32>(piece); }

  record held_[4];
};
#endif

}  // namespace warptab::cpu::WARPTAB_TARGET
