// The inner loops, which are compiled once for each instruction set.
#pragma once

#include <warptab/cpu.hpp>
#include <warptab/detail/distribution/quantile.hpp>

namespace warptab::cpu {

/// One thread's share of a fill, checked. Strides count elements, and one of the two is 1.
template <class Word>
struct fill_job {
  const sobol_view<Word>& table;
  range indexes;
  range dimensions;
  detail::value_kind kind;
  /// The place of the first dimension of the first point.
  char* values;
  u64 point_stride;
  u64 dimension_stride;
  /// Whether to write around the cache.
  bool streaming;
};

/// One thread's share of an array lookup, checked. A row holds one point's inputs or outputs.
struct lookup_job {
  detail::lookup::view table;
  /// Counted from 0.
  u32 member;
  const void* inputs;
  void* outputs;
  u64 count;
  /// Null, or each point's member as the user numbers it, which may be out of range.
  const int* members;
  /// May be null.
  void* gradients;
};

/// Numbers in a row that are to become draws, of the law's own type.
struct draw_job {
  detail::quantile::view law;
  /// Words of `bits` bits, or uniform numbers. They may be where the draws go.
  const void* inputs;
  detail::value_kind kind;
  int bits;
  void* draws;
  u64 count;
};

struct kernels {
  void (*fill_narrow)(const fill_job<u32>& job);
  void (*fill_wide)(const fill_job<u64>& job);
  void (*interpolate)(const lookup_job& job);
  void (*read_entries)(const lookup_job& job);
  void (*draw)(const draw_job& job);
};

namespace scalar {
extern const kernels compiled;
}
namespace avx2 {
extern const kernels compiled;
}
namespace avx512 {
extern const kernels compiled;
}
namespace neon {
extern const kernels compiled;
}

/// Throws if this processor or this build lacks the target.
const kernels& kernels_for(target wanted);

WARPTAB_HOST_DEVICE u64 bytes_of(detail::value_kind kind) {
  using detail::value_kind;
  return kind == value_kind::word32 || kind == value_kind::uniform_float || kind == value_kind::normal_float ? 4 : 8;
}

/// `element_bytes` is a power of two.
inline void check_host_pointer(const void* data, u64 element_bytes, const char* name) {
  if (data == nullptr) throw error(status::invalid_argument, "%s is null", name);
  if ((reinterpret_cast<std::uintptr_t>(data) & (element_bytes - 1)) != 0) {
    throw error(status::invalid_argument, "%s is not aligned to its elements", name);
  }
}

}  // namespace warptab::cpu
