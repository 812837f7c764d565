// Compiles a trial with nvcc, and reads what the compiler made of it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace warptab::plan {

/// The largest of each figure over a trial's kernels.
struct Resources {
  std::uint64_t registers = 0;
  std::uint64_t stack_bytes = 0;
  std::uint64_t static_shared_bytes = 0;
};

/// From the output of `ptxas -v`.
Resources read_resources(std::string_view ptxas_report);

/// How many instructions of the PTX read each kind of memory: constant, global, shared, local, generic, texture
/// or shuffle.
std::map<std::string, int> count_loads(std::string_view ptx);

struct Compiled {
  Resources resources;
  std::map<std::string, int> loads;
  /// The size of the machine code with its data.
  std::uint64_t binary_bytes = 0;
  double compile_seconds = 0;
};

struct CompileOptions {
  int architecture;
  /// Whether to make trial.so, for timing, or only the device code.
  bool link;
  std::vector<std::filesystem::path> include_folders;
};

/// Compiles trial.cu in the folder, with $CUDACXX or else nvcc. May be called from several threads.
Compiled compile_trial(const std::filesystem::path& folder, const CompileOptions& options);

}  // namespace warptab::plan
