// A program on the checked-in headers, for the tests that hand it to each compiler.
#pragma once

#include <string>

#include "support/support.hpp"

namespace warptab::testing {

/// The header-only core and the checked-in headers, and nothing else.
inline std::vector<std::string> include_options() {
  std::vector<std::string> options;
  for (const char* folder : {"runtime/include", "generated/sobol", "generated/lookup"}) {
    options.push_back("-I" + source_path(folder).string());
  }
  return options;
}

inline std::string headers_program() { return read_file(source_path("tests/project/fixtures/uses_headers.cu")); }

/// Compiles the program, as uses_headers.cu in the scratch folder.
inline Outcome compile_headers(const Scratch& scratch, std::string command) {
  scratch.write("uses_headers.cu", headers_program());
  for (const std::string& option : include_options()) command += " " + quoted(std::filesystem::path(option));
  return scratch.run(command + " -std=c++17 uses_headers.cu");
}

}  // namespace warptab::testing
