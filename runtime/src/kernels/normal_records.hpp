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
  /// Each load appends a bit for each lane to `missed`, which is set if the lane's record is wrong.
  explicit held_records(void* missed) : missed_(static_cast<noted_mask*>(missed)) {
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
    *missed_++ = (index < pieces::first + lowest).part[0].raw;
    const __mmask16 upper = hn::TestBit(index.part[0], hn::Set(tag<u32>{}, size / 2)).raw;
    const __mmask16 lower = _knot_mask16(upper);
    record found;
    static_for<pieces::words>([&](auto k) {
      // A masked permute leaves the index in the lanes that it skips. Given intrinsics, GCC adds a copy between these.
      __m512 number = _mm512_castsi512_ps(index.part[0].raw);
      asm("vpermi2ps %2, %1, %0%{%5%}; vpermi2ps %4, %3, %0%{%6%}"
          : "+&v"(number)
          : "v"(held_[k][0]), "v"(held_[k][1]), "v"(held_[k][2]), "v"(held_[k][3]), "Yk"(lower), "Yk"(upper));
      found.at[k].part[0].raw = number;
    });
    return found;
  }

 private:
  using noted_mask [[gnu::may_alias]] = u16;

  mutable noted_mask* missed_;
  __m512 held_[pieces::words][4];
};
#endif

}  // namespace warptab::cpu::WARPTAB_TARGET
