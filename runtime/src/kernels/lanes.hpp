// The vector type of the target that is being compiled: Highway's, or a plain number.
#pragma once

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

}  // namespace warptab::cpu::WARPTAB_TARGET
#endif
