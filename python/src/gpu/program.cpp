#include "gpu/program.hpp"

#include <warptab/error.hpp>

namespace warptab::python::gpu {

Source plain_source(const std::string& text) {
  return {text, [text] { return text; }};
}

const Kernel& Program::kernel(const Device& device, const std::string& name) {
  const std::lock_guard held(mutex_);
  const std::pair key(device.number, name);
  auto known = kernels_.find(key);
  if (known == kernels_.end()) known = kernels_.emplace(key, load(device, name)).first;
  return known->second;
}

Kernel Program::load(const Device& device, const std::string& name) const {
  const Binary cached = compile(source_, name, device, false);
  try {
    return {device, cached, embedded_};
  } catch (const error&) {
    // Machines with different drivers may share one cache.
    return {device, compile(source_, name, device, true), embedded_};
  }
}

}  // namespace warptab::python::gpu
