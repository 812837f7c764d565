// The target that is being compiled, and its vector type: Highway's, or a plain number.
//
// The build compiles this folder once for each target, with that target's flags, since Highway's per-function
// attributes would not reach the core's templates. Everything here lives in the target's namespace or is inlined, so
// the linker cannot hand its instructions to other callers.
#pragma once

#include "kernels.hpp"

#if WARPTAB_VECTORS
#include "kernels/vector_lookup.hpp"
#include "kernels/vector_memory.hpp"
#else
#include <warptab/detail/lanes.hpp>

namespace warptab::cpu::WARPTAB_TARGET {

inline constexpr int width = 1;
inline constexpr bool has_quick_gathers = false;

template <class T>
using lanes = T;

inline u32 counting(u32 first) { return first; }

template <class T>
T load(const T* from) {
  return *from;
}

template <class T>
void store(T value, T* to) {
  *to = value;
}

template <class T>
void stream(T value, T* to) {
  *to = value;
}

struct listed {
  explicit listed(u32 index) : at{index} {}
  u32 at[1];
};

template <int Size, class T>
exact::record<T, Size> gather_listed(const T* data, const u32* firsts) {
  return exact::gather<Size>(data, *firsts);
}

}  // namespace warptab::cpu::WARPTAB_TARGET
#endif

namespace warptab::cpu::WARPTAB_TARGET {

void interpolate(const lookup_job& job);
void read_entries(const lookup_job& job);
void draw(const draw_job& job);

/// How many of `count` numbers one vector takes.
inline u32 in_vector(u32 count) { return count < width ? count : width; }

/// How many numbers of `bytes` bytes fit before the next cache line starts.
inline u64 before_alignment(const void* place, u64 bytes) {
  return -reinterpret_cast<std::uintptr_t>(place) % 64 >> detail::lowest_bit(bytes);
}

/// Stores one of many consecutive vectors. Processors fetch ahead for loads, but hardly for stores.
template <class T>
[[gnu::always_inline]] inline void store_in_sequence(lanes<T> value, T* to) {
  for (u64 line = 0; width > 1 && line < sizeof value; line += 64) {
    __builtin_prefetch(reinterpret_cast<const char*>(to) + 512 + line);
  }
  store(value, to);
}

}  // namespace warptab::cpu::WARPTAB_TARGET
