// The types and macros that tables take from the compiler and from system headers, as on 64-bit Linux.
#include "read/source/c/preprocessor.hpp"

namespace warptab::read::code {
namespace {

constexpr std::string_view common = R"(
typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t, uchar, u_char;
typedef short int16_t, int_least16_t;
typedef unsigned short uint16_t, uint_least16_t, ushort, u_short;
typedef int int32_t, int_least32_t, cl_int, npy_int32;
typedef unsigned uint32_t, uint_least32_t, uint, u_int, u_int32_t, cl_uint, npy_uint32;
typedef long int64_t, int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, intmax_t, ptrdiff_t, ssize_t;
typedef unsigned long uint64_t, uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t, uintmax_t, size_t, ulong,
    u_long, u_int64_t, cl_ulong, npy_uint64;
typedef uint32_t curandDirectionVectors32_t[32];
typedef uint64_t curandDirectionVectors64_t[64];
#define WARPTAB_VECTORS(T, two, three, four) \
  typedef struct { T x, y; } two; typedef struct { T x, y, z; } three; typedef struct { T x, y, z, w; } four;
WARPTAB_VECTORS(float, float2, float3, float4) WARPTAB_VECTORS(double, double2, double3, double4)
WARPTAB_VECTORS(int, int2, int3, int4) WARPTAB_VECTORS(unsigned, uint2, uint3, uint4)
WARPTAB_VECTORS(float, vec2, vec3, vec4) WARPTAB_VECTORS(int, ivec2, ivec3, ivec4)
WARPTAB_VECTORS(unsigned, uvec2, uvec3, uvec4)
void memcpy(void*, const void*); void memmove(void*, const void*); void memcmp(const void*, const void*);
void fwrite(const void*); void cudaMemcpy(void*, const void*); void cudaMemcpyAsync(void*, const void*);
void cudaMemcpyToSymbol(void*, const void*); void cudaMemcpyToSymbolAsync(void*, const void*);
void hipMemcpy(void*, const void*); void __ldg(const void*); void copy(const void*, const void*);
void copy_n(const void*); void accumulate(const void*, const void*); void size(const void*); void ssize(const void*);
void lower_bound(const void*, const void*); void upper_bound(const void*, const void*);
void binary_search(const void*, const void*); void cbegin(const void*); void cend(const void*); void _countof(const void*);
void ARRAY_SIZE(const void*);
void swap(int&, int&); void exchange(int&); void ref(int&); void tie(int&, int&, int&, int&, int&, int&);
#undef _WIN32
#undef _WIN64
#undef _MSC_VER
#undef __APPLE__
#undef __BIG_ENDIAN__
#undef __LITTLE_ENDIAN__
#undef __aarch64__
#undef __arm__
#undef __i386__
#define __SSE__ 1
#define __SSE2__ 1
#define __SIZEOF_INT128__ 16
#define __CHAR_BIT__ 8
#define __STDC__ 1
#define __GNUC__ 12
#define __linux__ 1
#define __unix__ 1
#define __LP64__ 1
#define _LP64 1
#define __x86_64__ 1
#define __WORDSIZE 64
#define __SIZEOF_INT__ 4
#define __SIZEOF_LONG__ 8
#define __SIZEOF_LONG_LONG__ 8
#define __SIZEOF_POINTER__ 8
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ 1234
#define __int64 long long
#define NULL 0
#define nullptr 0
#define false 0
#define true 1
#define INT8_C(x) x
#define UINT8_C(x) x
#define INT16_C(x) x
#define UINT16_C(x) x
#define INT32_C(x) x
#define UINT32_C(x) x##u
#define INT64_C(x) x##l
#define UINT64_C(x) x##ul
#define CHAR_BIT 8
#define INT8_MIN (-128)
#define INT8_MAX 127
#define UINT8_MAX 255
#define UCHAR_MAX 255
#define INT16_MIN (-32768)
#define INT16_MAX 32767
#define UINT16_MAX 65535
#define USHRT_MAX 65535
#define INT32_MIN (-2147483647 - 1)
#define INT32_MAX 2147483647
#define UINT32_MAX 4294967295u
#define INT64_MIN (-9223372036854775807 - 1)
#define INT64_MAX 9223372036854775807
#define UINT64_MAX 18446744073709551615u
#define INT_MIN INT32_MIN
#define INT_MAX INT32_MAX
#define UINT_MAX UINT32_MAX
#define LONG_MAX INT64_MAX
#define ULONG_MAX UINT64_MAX
#define LLONG_MAX INT64_MAX
#define ULLONG_MAX UINT64_MAX
#define SIZE_MAX UINT64_MAX
#define UINTPTR_MAX UINT64_MAX
#define INTPTR_MAX INT64_MAX
#define SHRT_MAX 32767
#define FLT_RADIX 2
#define FLT_DIG 6
#define DBL_DIG 15
#define FLT_MANT_DIG 24
#define DBL_MANT_DIG 53
#define FLT_MIN 0x1p-126f
#define FLT_MAX 0x1.fffffep127f
#define FLT_EPSILON 0x1p-23f
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_EPSILON 0x1p-52
#define BOOST_STATIC_CONSTANT(type, assignment) static const type assignment
)";

constexpr std::string_view mathematics = R"(
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
#define MAXFLOAT FLT_MAX
)";

constexpr std::string_view byte_order = R"(
#define LITTLE_ENDIAN 1234
#define BIG_ENDIAN 4321
#define BYTE_ORDER 1234
#define __LITTLE_ENDIAN 1234
#define __BIG_ENDIAN 4321
#define __BYTE_ORDER 1234
)";

}  // namespace

bool is_system_header(std::string_view name) {
  constexpr std::string_view known =
      "assert.h complex.h ctype.h errno.h fcntl.h fenv.h float.h getopt.h immintrin.h inttypes.h limits.h locale.h "
      "malloc.h memory.h mpi.h omp.h pthread.h setjmp.h signal.h stdalign.h stdarg.h stdatomic.h stdbool.h stddef.h "
      "stdint.h stdio.h string.h strings.h tgmath.h time.h unistd.h wchar.h";
  // Those of C++ have no ending.
  return name.find_first_of("./") == std::string_view::npos || among(name, known) || name.starts_with("sys/") ||
         name.starts_with("cuda") || name.starts_with("curand");
}

std::string_view system_header(std::string_view name) {
  if (among(name, "math.h cmath")) return mathematics;
  if (among(name, "stdlib.h cstdlib")) return "#define RAND_MAX 2147483647\n";
  return among(name, "endian.h sys/param.h sys/types.h") ? byte_order : "";
}

std::string prelude(Language language, const std::filesystem::path& path) {
  if (language == Language::fortran) return "#define __GFORTRAN__ 1\n";
  const std::string ending = path.extension().string();
  std::string prelude(common);
  if (ending == ".c") prelude += "#undef __cplusplus\n#define __STDC_VERSION__ 201710L\n";
  if (among(ending, ".C .cc .cp .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .tpp .tcc .cu .cuh .hip")) {
    prelude += "#define __cplusplus 201703L\n";
  }
  if (among(ending, ".cu .cuh")) prelude += "#define __CUDACC__ 1\n";
  return prelude;
}

}  // namespace warptab::read::code
