// What differs between nvcc, NVRTC and host compilers. NVRTC has no standard headers.
#pragma once

#if defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ < 12
#error "warptab needs CUDA 12.0 or later"
#endif
// Without this, the default of CUDA 12, sm_52, fails with errors that name no remedy.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#error "warptab needs sm_75 or later: pass -arch, or set CMAKE_CUDA_ARCHITECTURES"
#endif
#if defined(__clang__) && defined(__CUDA__) && !defined(__NVCC__) && !defined(__CUDACC_RTC__)
#error "warptab needs nvcc as the CUDA compiler, since clang puts tables in the wrong memory"
#endif
#if __cplusplus < 201703L
#error "warptab needs C++17 or later"
#endif

// Inlining lets a table's constants fold. A debug build folds nothing, and would only take far longer to compile.
#if defined(__CUDACC_DEBUG__)
#define WARPTAB_HOST_DEVICE __host__ __device__ inline
#elif defined(__CUDACC__)
#define WARPTAB_HOST_DEVICE __host__ __device__ __forceinline__
#elif defined(__OPTIMIZE__)
#define WARPTAB_HOST_DEVICE inline __attribute__((always_inline))
#else
#define WARPTAB_HOST_DEVICE inline
#endif

// Stands before every kernel, and every host function or class that reaches the CUDA runtime, directly or through
// another. Each shared library has its own copy of that runtime, which knows only that library's kernels and arrays,
// so the dynamic linker must not merge one library's inline functions with another's.
#ifdef __CUDACC_RTC__
#define WARPTAB_HIDDEN
#else
#define WARPTAB_HIDDEN __attribute__((visibility("hidden")))
#endif
// nvcc would warn about that wherever a template argument, such as a lambda, already makes the function local.
#if defined(__NVCC__) && !defined(__CUDACC_RTC__)
#pragma nv_diag_suppress 1407
#endif

#ifdef __CUDA_ARCH__
#define WARPTAB_UNROLL _Pragma("unroll")
#else
#define WARPTAB_UNROLL
#endif

// For a loop of a few turns whose count is always a constant. g++ -O2 would keep it, and its arrays in memory.
#ifdef __CUDACC__
#define WARPTAB_UNROLL_EVERYWHERE WARPTAB_UNROLL
#else
#define WARPTAB_UNROLL_EVERYWHERE _Pragma("GCC unroll 16")
#endif

#ifndef __CUDACC_RTC__
#include <cstdint>
#endif

namespace warptab {

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
#ifdef __CUDACC_RTC__
using i64 = long;
using u64 = unsigned long;
#else
using i64 = std::int64_t;
using u64 = std::uint64_t;
#endif

namespace detail {

/// The threads of a block that have not returned: there are `size` of them, and the caller is number `rank`.
struct thread_team {
  u32 rank;
  u32 size;
};

template <class A, class B>
inline constexpr bool is_same = false;
template <class A>
inline constexpr bool is_same<A, A> = true;

template <bool Condition, class Then, class Else>
struct choose {
  using type = Then;
};
template <class Then, class Else>
struct choose<false, Then, Else> {
  using type = Else;
};
template <bool Condition, class Then, class Else>
using conditional = typename choose<Condition, Then, Else>::type;

template <class To, class From>
WARPTAB_HOST_DEVICE To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
#ifdef __CUDA_ARCH__
  memcpy(&to, &from, sizeof to);
#else
  __builtin_memcpy(&to, &from, sizeof to);
#endif
  return to;
}

}  // namespace detail
}  // namespace warptab
