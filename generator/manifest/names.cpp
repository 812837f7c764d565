#include "manifest/names.hpp"

#include <algorithm>

#include "base/ascii.hpp"

namespace warptab::manifest {
namespace {

// Keywords, and the macros and names that compilers or warptab's headers define.
constexpr std::string_view reserved =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class"
    " compl concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline"
    " int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch template"
    " this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile"
    " wchar_t while xor xor_eq assert errno linux unix stdin stdout stderr EOF NAN NULL INFINITY main std warptab"
    " BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT CLOCKS_PER_SEC CUDARTAPI CUDART_VERSION EDOM ERANGE EXIT_FAILURE"
    " EXIT_SUCCESS FP_INFINITE FP_NAN FP_NORMAL FP_SUBNORMAL FP_ZERO HUGE_VAL HUGE_VALF LITTLE_ENDIAN MAXFLOAT"
    " MAX_CANON MAX_INPUT M_1_PI M_2_PI M_2_SQRTPI M_E M_LN10 M_LN2 M_LOG10E M_LOG2E M_PI M_PI_2 M_PI_4 M_SQRT1_2"
    " M_SQRT2 NDEBUG NZERO SEEK_CUR SEEK_END SEEK_SET SNAN SNANF TIME_UTC WORD_BIT math_errhandling Dimensions"
    " WarpSize FILENAME_MAX LINE_MAX NAME_MAX PATH_MAX RAND_MAX SIZE_MAX SIZE_WIDTH SSIZE_MAX TMP_MAX ";

// The types whose limits the C library gives as TYPE_MAX, TYPE_MIN or the like.
constexpr std::string_view limited =
    " CHAR DBL FLT INT INT8 INT16 INT32 INT64 INTMAX INTPTR LDBL LLONG LONG PTRDIFF SCHAR SHRT"
    " UCHAR UINT UINT8 UINT16 UINT32 UINT64 UINTMAX UINTPTR ULLONG ULONG USHRT WCHAR ";

// The C library's and CUDA's global names that a manifest might be called after. nvcc declares them in every file.
constexpr std::string_view global =
    " FILE abort abs acos acosh asin asinh atan atan2 atanh atof atoi basename blockDim blockIdx bsearch calloc cbrt"
    " ceil clock clock64 copysign cos cosh cospi ctime cyl_bessel_i0 cyl_bessel_i1 daylight dim3 div drand48 drem erf"
    " erfc erfcinv erfcx erfinv exit exp exp2 exp10 expm1 fabs fdim ffs finite floor fma fmax fmin fmod fopen free"
    " frexp gamma getenv gridDim half hypot ilogb index isfinite isinf isnan j0 j1 jn ldexp lgamma localtime log log1p"
    " log2 log10 logb lrint lround malloc max memcpy memset min modf nan nearbyint nextafter norm norm3d norm4d normcdf"
    " normcdfinv pow printf ptrdiff_t puts qsort rand random random_data rcbrt remainder remove remquo rename rewind"
    " rhypot rindex rint rnorm round rsqrt saturate scalb scalbn scanf select signal signbit signgam significand sin"
    " sincos sincospi sinh sinpi size_t sqrt srand srandom strlen system tan tanh tgamma threadIdx time time_t timespec"
    " timeval timezone tm trunc uint ulong umax umin ushort warpSize y0 y1 yn ";

// With a length from 1 to 4, CUDA's vector types.
constexpr std::string_view vectors = " char uchar short ushort int uint long ulong longlong ulonglong float double ";

bool is_limit(std::string_view name) {
  const std::size_t bar = std::min(name.find('_'), name.size());
  return among(name.substr(0, bar), limited) && among(name.substr(bar), "_MAX _MIN _WIDTH _EPSILON");
}

bool is_reserved(std::string_view name) { return among(name, reserved) || is_limit(name); }

/// warptab's own names, and the families of CUDA's that are macros.
bool has_reserved_prefix(std::string_view name) {
  const auto prefixes = {"WARPTAB_", "warptab_data_", "cudaArray",  "cudaDevice",      "cudaEvent",
                         "cudaHost", "cudaMem",       "cudaStream", "cudaSurfaceType", "cudaTextureType"};
  return std::ranges::any_of(prefixes, [&](const char* prefix) { return name.starts_with(prefix); });
}

/// Counts the float version of a function too.
bool is_global(std::string_view name) {
  if (name.empty()) return false;
  const std::string_view stem = name.substr(0, name.size() - 1);
  if (name.back() >= '1' && name.back() <= '4' && among(stem, vectors)) return true;
  return among(name, global) || (name.back() == 'f' && among(stem, global));
}

}  // namespace

std::string to_identifier(std::string_view text) {
  std::string name;
  for (const char letter : text) {
    if (is_letter(letter) || is_digit(letter)) {
      name += letter;
    } else if (!name.empty() && !name.ends_with('_')) {
      name += '_';
    }
  }
  if (name.empty()) return "tables";
  if (is_digit(name.front()) || has_reserved_prefix(name)) return "tables_" + name;
  return is_reserved(name) ? name + "_tables" : name;
}

void check_identifier(std::string_view name, std::string_view what, Location where) {
  if (is_reserved(name) || has_reserved_prefix(name)) {
    fail(where, "the {} '{}' is reserved in C++, CUDA or warptab's headers; choose another", what, name);
  }
  if (name != to_identifier(name)) {
    fail(where, "the {} '{}' cannot stand in C++; use ASCII letters, digits and single underscores, as in '{}'", what,
         name, to_identifier(name));
  }
}

std::string to_namespace(std::string_view text) {
  const std::string name = to_identifier(text);
  return is_global(name) ? name + "_tables" : name;
}

void check_namespace(std::string_view name, Location where) {
  const std::size_t last = name.rfind("::");
  if (last != std::string_view::npos) {
    check_namespace(name.substr(0, last), where);
    name.remove_prefix(last + 2);
  } else if (is_global(name)) {
    fail(where, "the C library or CUDA already has the name '{}'; choose another namespace, such as '{}'", name,
         to_namespace(name));
  }
  check_identifier(name, "namespace", where);
}

}  // namespace warptab::manifest
