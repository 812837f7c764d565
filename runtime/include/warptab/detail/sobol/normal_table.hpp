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
struct alignas(16) normal_chunk {
  u32 at[4];

  WARPTAB_HOST_DEVICE static normal_chunk read(const void* address) {
#ifdef __CUDA_ARCH__
    return *static_cast<const normal_chunk*>(address);
#else
    normal_chunk chunk;
    __builtin_memcpy(&chunk, address, sizeof chunk);
    return chunk;
#endif
  }

  WARPTAB_HOST_DEVICE static normal_chunk read_global(const void* address) {
#ifdef __CUDA_ARCH__
    const uint4 loaded = __ldg(static_cast<const uint4*>(address));
    return {{loaded.x, loaded.y, loaded.z, loaded.w}};
#else
    return read(address);
#endif
  }
};

/// One piece's record, as it is loaded.
template <class Real>
struct chunked_record {
  using pieces = normal_pieces<Real>;
  using words = exact::record<typename pieces::word, pieces::words>;
  static constexpr u32 chunks = sizeof(words) / sizeof(normal_chunk);
  static_assert(sizeof(words) % sizeof(normal_chunk) == 0);

  normal_chunk at[chunks];

  /// Where a piece's record is in global memory, or in the host's.
  WARPTAB_HOST_DEVICE static const normal_chunk* address(u32 piece) {
    return reinterpret_cast<const normal_chunk*>(pieces::records()) + u64{piece} * chunks;
  }

  WARPTAB_HOST_DEVICE void read_global(const normal_chunk* first) {
    WARPTAB_UNROLL
    for (u32 i = 0; i < chunks; ++i) at[i] = normal_chunk::read_global(first + i);
  }

  /// Its chunks are `step` bytes apart.
  WARPTAB_HOST_DEVICE void read(const unsigned char* first, u32 step) {
    WARPTAB_UNROLL
    for (u32 i = 0; i < chunks; ++i) at[i] = normal_chunk::read(first + i * step);
  }

  WARPTAB_HOST_DEVICE words joined() const { return bit_cast<words>(*this); }
};

/// Reads records where they are: in global memory, or in the host's.
template <class Real>
struct normal_records {
  /// The piece is that of a word of at most `Bits` bits.
  template <int Bits, class Piece>
  WARPTAB_HOST_DEVICE auto load(Piece piece) const {
#ifdef __CUDA_ARCH__
    chunked_record<Real> record;
    record.read_global(record.address(static_cast<u32>(piece)));
    return record.joined();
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
  using chunk = normal_chunk;
  using record_type = chunked_record<Real>;
  static constexpr u32 copies = 8;
  static constexpr u32 piece_bytes = record_type::chunks * copies * sizeof(chunk);
  static constexpr u32 staged = (Binades << pieces::split) + 1;
  static constexpr u32 first = pieces::count - staged;

 public:
  static constexpr u32 shared_bytes = staged * piece_bytes;

  /// Every thread of the block calls this with the same 16-byte aligned `shared`, and then waits at a barrier.
  WARPTAB_HOST_DEVICE static staged_normal_records stage(unsigned char* shared, u32 thread, u32 threads) {
    chunk* chunks = reinterpret_cast<chunk*>(shared);
    for (u32 i = thread; i < shared_bytes / sizeof(chunk); i += threads) {
      chunks[i] = chunk::read_global(record_type::address(first) + i / copies);
    }
    return attach(shared, thread);
  }

  /// The records that stage() has put in `shared`, or if it has not `run`, those in global memory.
  WARPTAB_HOST_DEVICE static staged_normal_records attach(const unsigned char* shared, u32 thread, bool run = true) {
    staged_normal_records records;
    records.own_copy_ = run ? shared + thread % copies * sizeof(chunk) : shared;
    records.is_staged_ = run;
#ifdef __CUDA_ARCH__
    // The compiler would otherwise fetch this address again for every normal.
    if constexpr (is_same<Real, float>) asm("" : "+l"(records.in_global_));
#endif
    return records;
  }

  template <int Bits>
  WARPTAB_HOST_DEVICE auto load(bits_of<Real> piece) const {
    const u32 index = static_cast<u32>(piece);
    record_type record;
    if (is_staged_ && (Bits <= Binades || index >= first)) {
      record.read(own_copy_ + (index - first) * piece_bytes, copies * sizeof(chunk));
    } else {
      record.read_global(in_global_ + u64{index} * record_type::chunks);
    }
    return record.joined();
  }

 private:
  const unsigned char* own_copy_ = nullptr;
  const chunk* in_global_ = record_type::address(0);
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
