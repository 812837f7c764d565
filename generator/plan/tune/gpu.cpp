#include "plan/tune/gpu.hpp"

#include <dlfcn.h>
#include <xxhash.h>

#include <warptab/detail/tune/entry.hpp>

#include "base/diagnostic.hpp"

namespace warptab::plan {
namespace {

/// Calls a function of the driver API, and says whether it succeeded.
template <class... Arguments>
bool call_driver(void* driver, const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  return function != nullptr && function(arguments...) == 0;
}

}  // namespace

std::optional<Gpu> find_gpu() {
  // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR and _MINOR, from cuda.h.
  constexpr int major_attribute = 75;
  constexpr int minor_attribute = 76;
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  int device = 0;
  int major = 0;
  int minor = 0;
  char name[256] = "";
  const bool found = driver != nullptr && call_driver(driver, "cuInit", 0u) &&
                     call_driver(driver, "cuDeviceGet", &device, 0) &&
                     call_driver(driver, "cuDeviceGetName", &name[0], int{sizeof name}, device) &&
                     call_driver(driver, "cuDeviceGetAttribute", &major, major_attribute, device) &&
                     call_driver(driver, "cuDeviceGetAttribute", &minor, minor_attribute, device);
  return found ? std::optional(Gpu{name, 10 * major + minor}) : std::nullopt;
}

Runner load_trial(const std::filesystem::path& library, std::span<const double> queries) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr)
    fail({}, "cannot load a trial: {}\nnote: TMPDIR must be a folder from which programs may run", dlerror());
  const auto entry = reinterpret_cast<detail::trial_entry>(dlsym(handle, "warptab_trial_entry"));
  return [entry, queries] {
    detail::trial_call call{queries.data(), queries.size()};
    if (const char* message = entry(&call)) fail({}, "a trial failed: {}", message);
    return Run{call.seconds / call.results.uses, XXH3_64bits(call.results.data, call.results.bytes)};
  };
}

}  // namespace warptab::plan
