// Arithmetic with the same bits on CPU and GPU, whatever -fmad, --use_fast_math or -ffp-contract say.
//
// Each function rounds once, to nearest, and keeps subnormals. On the device that takes inline PTX, since even
// __fmaf_rn flushes subnormals under --use_fast_math. Templates call these unqualified, after
// `using namespace exact`, so that a vector type can bring its own overloads.
#pragma once

#include <warptab/detail/config.hpp>

namespace warptab::exact {

#ifdef __CUDA_ARCH__

// clang-format off
WARPTAB_HOST_DEVICE float add(float a, float b) { asm("add.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
WARPTAB_HOST_DEVICE float sub(float a, float b) { asm("sub.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
WARPTAB_HOST_DEVICE float mul(float a, float b) { asm("mul.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
WARPTAB_HOST_DEVICE float div(float a, float b) { asm("div.rn.f32 %0, %0, %1;" : "+f"(a) : "f"(b)); return a; }
WARPTAB_HOST_DEVICE float sqrt(float a) { asm("sqrt.rn.f32 %0, %0;" : "+f"(a)); return a; }
WARPTAB_HOST_DEVICE float fma(float a, float b, float c) { asm("fma.rn.f32 %0, %0, %1, %2;" : "+f"(a) : "f"(b), "f"(c)); return a; }
WARPTAB_HOST_DEVICE float to_float(double a) { float r; asm("cvt.rn.f32.f64 %0, %1;" : "=f"(r) : "d"(a)); return r; }
WARPTAB_HOST_DEVICE double to_double(float a) { double r; asm("cvt.f64.f32 %0, %1;" : "=d"(r) : "f"(a)); return r; }
WARPTAB_HOST_DEVICE bool less(float a, float b) { int r; asm("set.lt.s32.f32 %0, %1, %2;" : "=r"(r) : "f"(a), "f"(b)); return r != 0; }
WARPTAB_HOST_DEVICE bool less_equal(float a, float b) { int r; asm("set.le.s32.f32 %0, %1, %2;" : "=r"(r) : "f"(a), "f"(b)); return r != 0; }
// clang-format on

// No flag changes the double intrinsics.
WARPTAB_HOST_DEVICE double add(double a, double b) { return __dadd_rn(a, b); }
WARPTAB_HOST_DEVICE double sub(double a, double b) { return __dsub_rn(a, b); }
WARPTAB_HOST_DEVICE double mul(double a, double b) { return __dmul_rn(a, b); }
WARPTAB_HOST_DEVICE double div(double a, double b) { return __ddiv_rn(a, b); }
WARPTAB_HOST_DEVICE double sqrt(double a) { return __dsqrt_rn(a); }
WARPTAB_HOST_DEVICE double fma(double a, double b, double c) { return __fma_rn(a, b, c); }

#else

/// Hides a result from the optimiser, which could otherwise fuse it with a later operation.
template <class Real>
WARPTAB_HOST_DEVICE Real rounded(Real value) {
#if defined(__x86_64__)
  asm("" : "+x"(value));
#elif defined(__aarch64__)
  asm("" : "+w"(value));
#else
  asm("" : "+m"(value));
#endif
  return value;
}

/// Without -mfma the built-ins are calls into libm, though nearly every x86 processor has the instruction.
template <class Real>
WARPTAB_HOST_DEVICE Real fused(Real a, Real b, Real c) {
#if defined(__x86_64__) && !defined(__FMA__) && !defined(__CUDACC__)
  if (!__builtin_constant_p(a * b + c) && __builtin_expect(__builtin_cpu_supports("fma") != 0, 1)) {
    // Volatile, so that neither is moved above the test.
    if constexpr (sizeof(Real) == 4) asm volatile("vfmadd213ss {%2, %1, %0|%0, %1, %2}" : "+x"(a) : "x"(b), "x"(c));
    if constexpr (sizeof(Real) == 8) asm volatile("vfmadd213sd {%2, %1, %0|%0, %1, %2}" : "+x"(a) : "x"(b), "x"(c));
    return a;
  }
#endif
  if constexpr (sizeof(Real) == 4) {
    return __builtin_fmaf(a, b, c);
  } else {
    return __builtin_fma(a, b, c);
  }
}

WARPTAB_HOST_DEVICE float add(float a, float b) { return a + b; }
WARPTAB_HOST_DEVICE float sub(float a, float b) { return a - b; }
WARPTAB_HOST_DEVICE float mul(float a, float b) { return rounded(a * b); }
WARPTAB_HOST_DEVICE float div(float a, float b) { return rounded(a / b); }
WARPTAB_HOST_DEVICE float sqrt(float a) { return __builtin_sqrtf(a); }
WARPTAB_HOST_DEVICE float fma(float a, float b, float c) { return fused(a, b, c); }
/// g++ 12 drops the rounding of two neighbouring casts whose results are widened again.
WARPTAB_HOST_DEVICE float to_float(double a) { return rounded(static_cast<float>(a)); }
WARPTAB_HOST_DEVICE double to_double(float a) { return a; }
WARPTAB_HOST_DEVICE bool less(float a, float b) { return a < b; }
WARPTAB_HOST_DEVICE bool less_equal(float a, float b) { return a <= b; }

WARPTAB_HOST_DEVICE double add(double a, double b) { return a + b; }
WARPTAB_HOST_DEVICE double sub(double a, double b) { return a - b; }
WARPTAB_HOST_DEVICE double mul(double a, double b) { return rounded(a * b); }
WARPTAB_HOST_DEVICE double div(double a, double b) { return rounded(a / b); }
WARPTAB_HOST_DEVICE double sqrt(double a) { return __builtin_sqrt(a); }
WARPTAB_HOST_DEVICE double fma(double a, double b, double c) { return fused(a, b, c); }

#endif

WARPTAB_HOST_DEVICE bool less(double a, double b) { return a < b; }
WARPTAB_HOST_DEVICE bool less_equal(double a, double b) { return a <= b; }

/// For a vector type, `condition` is a mask.
template <class T>
WARPTAB_HOST_DEVICE T select(bool condition, T then, T otherwise) {
  return condition ? then : otherwise;
}

}  // namespace warptab::exact
