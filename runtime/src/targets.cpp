// Which kernels this processor can run.
#include <initializer_list>
#include <iterator>

#include "kernels.hpp"

namespace warptab::cpu {
namespace {

/// Null if there are none. Asking the compiler, where Highway has a function for it, keeps Highway out of users' links.
const kernels* usable_kernels(target wanted) {
#ifdef WARPTAB_KERNELS_avx2
  __builtin_cpu_init();
  const bool has_avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  const bool has_avx512 = has_avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                          __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd");
  if (wanted == target::avx2 && has_avx2) return &avx2::compiled;
  if (wanted == target::avx512 && has_avx512) return &avx512::compiled;
#endif
#ifdef WARPTAB_KERNELS_neon
  if (wanted == target::neon) return &neon::compiled;
#endif
  return wanted == target::scalar ? &scalar::compiled : nullptr;
}

}  // namespace

target best_target() {
  for (const target wanted : {target::avx512, target::avx2, target::neon}) {
    if (usable_kernels(wanted) != nullptr) return wanted;
  }
  return target::scalar;
}

bool supports(target wanted) { return wanted == target::best || usable_kernels(wanted) != nullptr; }

const char* name_of(target wanted) {
  constexpr const char* names[] = {"best", "scalar", "AVX2", "AVX-512", "NEON"};
  const auto number = static_cast<std::size_t>(wanted);
  return number < std::size(names) ? names[number] : "an unknown target";
}

const kernels& kernels_for(target wanted) {
  static const kernels* const best = usable_kernels(best_target());
  const kernels* found = wanted == target::best ? best : usable_kernels(wanted);
  if (found == nullptr) {
    throw error(status::invalid_argument, "this processor cannot run %s; leave the target as best", name_of(wanted));
  }
  return *found;
}

}  // namespace warptab::cpu
