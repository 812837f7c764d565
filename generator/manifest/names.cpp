#include "manifest/names.hpp"

#include <cctype>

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

bool is_reserved(std::string_view name) { return reserved.find(fmt::format(" {} ", name)) != std::string_view::npos; }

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

}  // namespace warptab::manifest
