#include "manifest/names.hpp"

#include <cctype>

#include "ascii.hpp"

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
    " wchar_t while xor xor_eq assert errno linux unix stdin stdout stderr EOF NAN NULL INFINITY main std warptab ";

// The C library's and CUDA's global names that a manifest might be called after. nvcc declares them in every file.
constexpr std::string_view global =
    " abs acos acosh asin asinh atan atan2 atanh cbrt ceil clock cos cosh cospi dim3 div drand48 erf erfc erfcinv erfcx"
    " erfinv exit exp exp2 exp10 expm1 fabs finite float2 float3 float4 floor fma fmod free gamma half hypot index j0"
    " j1 jn lgamma log log1p log2 log10 logb max min nan norm normcdf normcdfinv pow printf rand random remainder"
    " remove rint round rsqrt select signal sin sincos sinh sinpi sqrt system tan tanh tgamma time tm trunc uint ulong"
    " y0 y1 yn ";

bool is_reserved(std::string_view name) { return among(name, reserved); }

/// Counts the float version of a function too.
bool is_global(std::string_view name) {
  return among(name, global) || (name.ends_with('f') && among(name.substr(0, name.size() - 1), global));
}

}  // namespace

std::string to_identifier(std::string_view text) {
  std::string name;
  for (const char letter : text) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      name += letter;
    } else if (!name.empty() && !name.ends_with('_')) {
      name += '_';
    }
  }
  if (name.empty()) return "tables";
  if (std::isdigit(static_cast<unsigned char>(name.front())) != 0) return "tables_" + name;
  return is_reserved(name) ? name + "_tables" : name;
}

void check_identifier(std::string_view name, std::string_view what, Location where) {
  if (is_reserved(name)) fail(where, "the {} '{}' is reserved in C++; choose another", what, name);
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
