// Source text whose kernels are compiled and loaded one by one, as calls need them.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "gpu/driver.hpp"

namespace warptab::python::gpu {

struct Source {
  /// It differs whenever the text does. The text is made only if the cache on disk has nothing for the key.
  std::string key;
  std::function<std::string()> text;
};

Source plain_source(const std::string& text);

/// The cubin of one instance of a kernel template, from the cache unless it must be `fresh`. module.cpp defines this,
/// since it calls Python.
Binary compile(const Source& source, const std::string& kernel, const Device& device, bool fresh);

class Program {
 public:
  /// `embedded` is as for Kernel, and must outlive the program.
  explicit Program(Source source, std::span<const std::byte> embedded = {})
      : source_(std::move(source)), embedded_(embedded) {}

  /// `name` is an expression such as "kernel<float>".
  const Kernel& kernel(const Device& device, const std::string& name);

 private:
  Kernel load(const Device& device, const std::string& name) const;

  Source source_;
  std::span<const std::byte> embedded_;
  std::mutex mutex_;
  std::map<std::pair<int, std::string>, Kernel> kernels_;
};

}  // namespace warptab::python::gpu
