// The inner loops, which are compiled once for each instruction set.
#pragma once

#include <warptab/cpu.hpp>

namespace warptab::cpu {

/// The Sobol kernels take whole blocks of this many values. It is a multiple of every target's width.
inline constexpr u32 block = 16;

/// The words of a run stay in the first-level cache.
template <class Word>
inline constexpr u32 longest_run = 8192 / sizeof(Word);

/// Word i of a run is pattern[i] ^ base[(phase + i) % period]. `base` and `keys` repeat for a block past the period.
template <class Word>
struct word_run {
  const Word* pattern;
  const Word* base;
  /// Null without an Owen scramble.
  owen_keys<const Word*> keys;
  u32 period;
  u32 phase;
  u32 count;
};

struct destination {
  void* values;
  detail::value_kind kind;
  /// Stores go around the cache. `values` must then be aligned to a block.
  bool streaming;
};

/// A lookup kernel writes at most this many of a table's outputs.
inline constexpr int max_outputs = 16;

/// Whole blocks of points, in the type that the table computes in. A row holds one point's inputs or outputs.
struct lookup_run {
  lookup::view table;
  u32 member;
  const void* inputs;
  void* outputs;
  u64 output_stride;
  u64 count;
};

struct kernels {
  void (*map_narrow)(const word_run<u32>& words, const convention& rules, const destination& out);
  void (*map_wide)(const word_run<u64>& words, const convention& rules, const destination& out);
  void (*look_up)(const lookup_run& run);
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

inline void check_host_pointer(const void* data, u64 element_bytes, const char* name) {
  if (data == nullptr) throw error(status::invalid_argument, "%s is null", name);
  if (reinterpret_cast<std::uintptr_t>(data) % element_bytes != 0) {
    throw error(status::invalid_argument, "%s is not aligned to its elements", name);
  }
}

/// Throws if this processor or this build lacks the target.
const kernels& kernels_for(target wanted);

}  // namespace warptab::cpu
