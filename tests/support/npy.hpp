// .npy files for tests.
#pragma once

#include <string>
#include <string_view>

namespace warptab::testing {

/// The bytes that numpy.save would write. `order` is "True" for Fortran's.
inline std::string npy_file(const std::string& dtype, const std::string& shape, std::string_view data,
                            const std::string& order = "False", char version = 1) {
  std::string header = "{'descr': " + dtype + ", 'fortran_order': " + order + ", 'shape': " + shape + ", }";
  const std::size_t start = version == 1 ? 10 : 12;
  header.append(63 - (start + header.size()) % 64, ' ').push_back('\n');
  std::string bytes = std::string("\x93NUMPY") + version + '\0' + static_cast<char>(header.size() % 256) +
                      static_cast<char>(header.size() / 256);
  bytes.resize(start);
  return bytes.append(header).append(data);
}

}  // namespace warptab::testing
