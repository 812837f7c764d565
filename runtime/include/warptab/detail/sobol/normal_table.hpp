// The default inverse normal: polynomial pieces that warptab fitted from tables/normal.toml.
#pragma once

#include <warptab/detail/generated/normal_double.cuh>
#include <warptab/detail/generated/normal_float.cuh>
#include <warptab/detail/lut/polynomial.hpp>

namespace warptab::detail {

/// The size of the normal with a tail of p, for p in [2^-65, 1/2].
template <class Real>
using normal_pieces = conditional<is_same<Real, float>, normal_float, normal_double>;

/// The unit in which a GPU loads records.
template <class Real>
struct alignas(16) normal_chunk {
  using word_type = typename normal_pieces<Real>::word;
  static constexpr int words = 16 / sizeof(Real);
  static constexpr int per_record = normal_pieces<Real>::words / words;
  static_assert(normal_pieces<Real>::words % words == 0);

  word_type word[words];

  /// Chunk `index` of the whole table.
  WARPTAB_HOST_DEVICE static normal_chunk load(u32 index) {
    const word_type* table = normal_pieces<Real>::records();
#ifdef __CUDA_ARCH__
    return bit_cast<normal_chunk>(__ldg(reinterpret_cast<const uint4*>(table) + index));
#else
    return bit_cast<normal_chunk>(exact::gather<words>(table, index * words));
#endif
  }

  WARPTAB_HOST_DEVICE static normal_chunk read(const void* address) {
#ifdef __CUDA_ARCH__
    return *static_cast<const normal_chunk*>(address);
#else
    return bit_cast<normal_chunk>(exact::gather<words>(static_cast<const word_type*>(address), 0));
#endif
  }

  /// The record whose chunks are `chunk(0)` and so on.
  template <class Chunk>
  WARPTAB_HOST_DEVICE static auto join(Chunk chunk) {
    exact::record<word_type, normal_pieces<Real>::words> record;
    WARPTAB_UNROLL
    for (int i = 0; i < per_record; ++i) {
      const normal_chunk part = chunk(i);
      WARPTAB_UNROLL
      for (int k = 0; k < words; ++k) record.at[i * words + k] = part.word[k];
    }
    return record;
  }
};

/// Reads records where they are: in global memory, or in the host's.
template <class Real>
struct normal_records {
  /// The piece is that of a word of at most `Bits` bits.
  template <int Bits, class Piece>
  WARPTAB_HOST_DEVICE auto load(Piece piece) const {
#ifdef __CUDA_ARCH__
    using chunk = normal_chunk<Real>;
    return chunk::join([&](int i) { return chunk::load(static_cast<u32>(piece) * chunk::per_record + i); });
#else
    using namespace exact;
    using pieces = normal_pieces<Real>;
    return gather<pieces::words>(pieces::records(), piece * bits_of<Real>{pieces::words});
#endif
  }
};

/// Reads the `Binades` commonest binades from shared memory, which leaves one word in 2^Binades to global memory.
/// There are eight copies, so that the eight threads whose 16-byte loads are served together never share a bank.
template <class Real, int Binades = is_same<Real, float> ? 32 : 12>
class staged_normal_records {
  using pieces = normal_pieces<Real>;
  using chunk = normal_chunk<Real>;
  static constexpr u32 copies = 8;
  static constexpr u32 piece_bytes = chunk::per_record * copies * sizeof(chunk);
  static constexpr u32 staged = (Binades << pieces::split) + 1;
  static constexpr u32 first = pieces::count - staged;

 public:
  static constexpr u32 shared_bytes = staged * piece_bytes;

  /// Every thread of the block calls this with the same 16-byte aligned `shared`, and then waits at a barrier.
  WARPTAB_HOST_DEVICE static staged_normal_records stage(unsigned char* shared, u32 thread, u32 threads) {
    chunk* chunks = reinterpret_cast<chunk*>(shared);
    for (u32 i = thread; i < shared_bytes / sizeof(chunk); i += threads) {
      chunks[i] = chunk::load(first * chunk::per_record + i / copies);
    }
    return attach(shared, thread);
  }

  /// The records that stage() has put in `shared`, or if it has not `run`, those in global memory.
  WARPTAB_HOST_DEVICE static staged_normal_records attach(const unsigned char* shared, u32 thread, bool run = true) {
    staged_normal_records records;
    records.own_copy_ = run ? shared + thread % copies * sizeof(chunk) : shared;
    records.is_staged_ = run;
    return records;
  }

  template <int Bits>
  WARPTAB_HOST_DEVICE auto load(bits_of<Real> piece) const {
    const u32 index = static_cast<u32>(piece);
    if constexpr (Bits > Binades) {
      if (!is_staged_ || index < first) return normal_records<Real>{}.template load<Bits>(piece);
      const auto* chunks = reinterpret_cast<const chunk*>(own_copy_ + (index - first) * piece_bytes);
      return chunk::join([&](int i) { return chunks[i * copies]; });
    } else {
      // Every piece is staged, or none is. Choosing the start and the step keeps a branch out of the caller's loop.
      const auto* in_global = reinterpret_cast<const chunk*>(pieces::records()) + first * chunk::per_record;
      const chunk* start = is_staged_ ? reinterpret_cast<const chunk*>(own_copy_) : in_global;
      const u32 step = is_staged_ ? copies : 1;
      return chunk::join([&](int i) {
        const u32 offset = ((index - first) * chunk::per_record + i) * (step * u32{sizeof(chunk)});
        return chunk::read(reinterpret_cast<const unsigned char*>(start) + offset);
      });
    }
  }

 private:
  const unsigned char* own_copy_ = nullptr;
  bool is_staged_ = false;
};

template <class Real, class Record>
WARPTAB_HOST_DEVICE auto normal_coefficient(const Record& record, int power) {
  using pieces = normal_pieces<Real>;
  // A record with a number for each power is not packed.
  if constexpr (sizeof record.at == (pieces::degree + 1) * sizeof record.at[0]) {
    return record.at[power];
  } else {
    return packed_coefficient<Real>(record.at, pieces::words, pieces::offset(power));
  }
}

/// The standard normal quantile of (w + 1/2) / 2^bits, where w is the leading `bits` bits of `word`, and the rest
/// are zero. `W` is u32, u64 or a vector of either.
///
/// It is finite, never falls as w rises, and only changes sign when w is complemented. It is within 3e-7 max(1, |z|)
/// of the true quantile z in float, and within 7e-16 max(1, |z|) in double.
template <class Real, class W, class Records = normal_records<Real>>
WARPTAB_HOST_DEVICE exact::lanes_of<W, Real> table_normal(W word, int bits, const Records& records = {}) {
  using namespace exact;
  using V = lanes_of<W, Real>;
  using Word = element_of<W>;
  using Signed = conditional<sizeof(Word) == 4, i32, i64>;
  using Bits = bits_of<Real>;
  using pieces = normal_pieces<Real>;
  constexpr int width = 8 * sizeof(Word);
  constexpr Real unit = width == 32 ? Real(0x1p-32) : Real(0x1p-64);

  const auto upper = bits_as<Signed>(word) >> (width - 1);
  const W mirrored = word ^ (bits_as<Word>(upper) & (~Word{0} << (width - bits)));
  const Real half_cell = static_cast<Real>(Word{1} << (width - bits)) * (unit / 2);
  const V tail = fma(convert<Real>(bits_as<Signed>(mirrored)), V(unit), V(half_cell));

  const auto place = place_in_binade(tail, pieces::split);
  const auto record = records.template load<width>(place.piece - Bits{pieces::first});
  V size = normal_coefficient<Real>(record, pieces::degree);
  WARPTAB_UNROLL_EVERYWHERE
  for (int power = pieces::degree - 1; power >= 0; --power)
    size = fma(size, place.t, normal_coefficient<Real>(record, power));
  constexpr Bits sign = Bits{1} << (8 * sizeof(Real) - 1);
  return bits_as<Real>(bits_as<Bits>(size) ^
                       (~bits_as<Bits>(convert<conditional<sizeof(Real) == 4, i32, i64>>(upper)) & sign));
}

}  // namespace warptab::detail
