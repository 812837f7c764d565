// Ways for a vector to read the records of the default normal.
#pragma once

#include <warptab/static_for.hpp>

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

template <class Real>
inline constexpr int normal_terms = detail::normal_pieces<Real>::degree + 1;

/// The records with a number for each power. A GPU unpacks a coefficient in one instruction, and a vector in three.
template <class Real>
const Real* unpacked_records() {
  using pieces = detail::normal_pieces<Real>;
  if constexpr (pieces::words == normal_terms<Real>) {
    return pieces::records();
  } else {
    static const struct unpacked {
      alignas(64) Real terms[pieces::count * normal_terms<Real>];
      [[gnu::flatten]] unpacked() {
        for (u32 piece = 0; piece < pieces::count; ++piece) {
          const auto record = exact::gather<pieces::words>(pieces::records(), piece * pieces::words);
          static_for<normal_terms<Real>>([&](auto power) {
            terms[piece * normal_terms<Real> + power] = detail::normal_coefficient<Real>(record, power);
          });
        }
      }
    } table;
    return table.terms;
  }
}

/// Notes where the unpacked records start, and reads nothing.
template <class Real>
struct noted_records {
  lanes<u32>& first;

  template <int Bits, class Piece>
  auto load(Piece piece) const {
    using namespace exact;
    first = convert<u32>(piece) * u32{normal_terms<Real>};
    return record<lanes<Real>, normal_terms<Real>>{};
  }
};

/// Reads the records that an earlier pass noted, so that no load waits for its address.
template <class Real>
struct listed_records {
  const Real* unpacked;
  const u32* firsts;

  template <int Bits, class Piece>
  auto load(Piece /*piece*/) const {
    return gather_listed<normal_terms<Real>>(unpacked, firsts);
  }
};

#if WARPTAB_AVX512
/// Holds the 64 commonest float records in 16 registers. They serve all but about one word in 230.
class held_records {
  using pieces = detail::normal_pieces<float>;
  using record = exact::record<lanes<float>, pieces::words>;
  static constexpr u32 size = 4 * width;
  static constexpr u32 lowest = pieces::count - size;

 public:
  /// A bit for each lane in which the latest load gave a wrong record.
  mutable u16 missed = 0;

  held_records() {
    static const struct transposed {
      alignas(64) float words[pieces::words][size];
      transposed() {
        for (u32 i = lowest * pieces::words; i < pieces::count * pieces::words; ++i) {
          words[i % pieces::words][(pieces::first + i / pieces::words) % size] = pieces::records()[i];
        }
      }
    } table;
    static_for<4 * pieces::words>(
        [&](auto i) { held_[i / 4][i % 4] = _mm512_load_ps(table.words[i / 4] + i % 4 * width); });
  }

  template <int Bits>
  record load(lanes<u32> piece) const {
    // The sum undoes the caller's subtraction, so neither is made. A permute reads only an index's low bits.
    const lanes<u32> index = piece + pieces::first;
    missed = (index < pieces::first + lowest).part[0].raw;
    const __mmask16 upper = hn::TestBit(index.part[0], hn::Set(tag<u32>{}, size / 2)).raw;
    record found;
    static_for<pieces::words>([&](auto k) {
      // Highway 1.0 has no permute of two registers. This form leaves the index in the lanes that it skips.
      const __m512 lower =
          _mm512_mask2_permutex2var_ps(held_[k][0], index.part[0].raw, _knot_mask16(upper), held_[k][1]);
      found.at[k].part[0].raw =
          _mm512_mask2_permutex2var_ps(held_[k][2], _mm512_castps_si512(lower), upper, held_[k][3]);
    });
    return found;
  }

 private:
  __m512 held_[pieces::words][4];
};
#endif

}  // namespace warptab::cpu::WARPTAB_TARGET
