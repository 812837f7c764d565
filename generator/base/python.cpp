#include "base/python.hpp"

#include <sysexits.h>

#include <cstdlib>

#include "base/process.hpp"

namespace warptab {
namespace {

// A virtual environment on the path hides the system's packages.
std::vector<std::string> default_pythons = {"python3", "/usr/bin/python3"};

}  // namespace

void set_default_python(std::string interpreter) { default_pythons = {std::move(interpreter)}; }

std::string run_python(const PythonStep& step, const std::vector<std::string>& arguments, std::string_view input) {
  const char* chosen = std::getenv("WARPTAB_PYTHON");
  std::vector<std::string> pythons = default_pythons;
  if (chosen != nullptr && *chosen != '\0') pythons = {chosen};
  std::string first_refusal;
  for (const std::string& python : pythons) {
    std::vector<std::string> command = {python, "-Xutf8"};
    command.insert(command.end(), arguments.begin(), arguments.end());
    Finished script = run_process(command, input);
    if (script.status == 0) return std::move(script.out);
    if (script.status != not_started && script.status != EX_UNAVAILABLE) {
      fail(step.where, "{} failed with status {}: {}\nnote: it ran {}; set WARPTAB_PYTHON to choose another", step.name,
           script.status, last_line(script.err), python);
    }
    if (first_refusal.empty()) first_refusal = last_line(script.err);
  }
  fail(step.where, "{}\nnote: install {}, or set WARPTAB_PYTHON to a Python 3 that has it", first_refusal, step.needs);
}

std::string_view last_line(std::string_view text) {
  text = text.substr(0, text.find_last_not_of('\n') + 1);
  return text.substr(text.rfind('\n') + 1);
}

}  // namespace warptab
