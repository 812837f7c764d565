// Runs one of warptab's own Python scripts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace warptab {

/// The words for errors.
struct PythonStep {
  /// Such as "the render step".
  std::string name;
  /// What the user must install, if the script says that something is missing.
  std::string needs;
  Location where;
};

/// Gives the script's output. The interpreter is $WARPTAB_PYTHON, or else the first of python3 and /usr/bin/python3
/// that has the script's packages. A script that lacks one says so on standard error, and exits with EX_UNAVAILABLE.
std::string run_python(const PythonStep& step, const std::vector<std::string>& arguments, std::string_view input);

/// Replaces python3 and /usr/bin/python3 there. Call it before any thread runs a script.
void set_default_python(std::string interpreter);

/// Of a program's output, where a traceback has its message.
std::string_view last_line(std::string_view text);

}  // namespace warptab
