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
#include <warptab/lanes.hpp>

namespace warptab::cpu::WARPTAB_TARGET {

inline constexpr int width = 1;

template <class T>
using lanes = T;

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

template <int Size, class T>
exact::record<T, Size> gather_listed(const T* data, const u32* firsts) {
  return exact::gather<Size>(data, *firsts);
}

}  // namespace warptab::cpu::WARPTAB_TARGET
#endif

namespace warptab::cpu::WARPTAB_TARGET {

/// Both serve every table that is interpolated. The first has quicker loops for some.
void look_up(const lookup_run& run);
void look_up_any(const lookup_run& run);

}  // namespace warptab::cpu::WARPTAB_TARGET
