// A small driver includes or imports the source and prints its arrays in Python's notation, with all their digits. The
// reader for Python then takes that text like any other file. The drivers are templates/run_source.h and .py.
#include "read/source/run.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <cstring>
#include <deque>
#include <fstream>
#include <sstream>

#include "base/file_kind.hpp"
#include "base/limits.hpp"
#include "base/process.hpp"
#include "base/temporary_folder.hpp"
#include "read/source/code/front_ends.hpp"

namespace warptab::read {
namespace {

namespace fs = std::filesystem;

/// Whatever the user's code prints comes before this.
constexpr std::string_view arrays_mark = "<warptab: the arrays follow>";

std::string from_environment(const char* variable, const char* otherwise) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? value : otherwise;
}

/// A compiler says most in its first lines, and a program in its last.
std::string quoted_lines(const std::string& text, bool first) {
  constexpr std::size_t most_lines = 12;
  constexpr std::size_t widest = 200;
  std::deque<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line) && !(first && lines.size() == most_lines);) {
    lines.push_back("\nnote: " + line.substr(0, widest));
    if (lines.size() > most_lines) lines.pop_front();
  }
  return fmt::to_string(fmt::join(lines, ""));
}

/// Runs a command in the file's folder, with limits on its time and on what it writes. Returns its output.
std::string run_step(const SourceFile& file, bool compiles, const std::vector<std::string>& command) {
  constexpr int timed_out = 124;
  constexpr int bytes_in_block = 512;
  const std::string seconds = from_environment("WARPTAB_RUN_SECONDS", "30");
  std::vector<std::string> limited{
      "sh", "-c",
      fmt::format(R"(ulimit -f {}; cd "$0" && exec timeout --kill-after=1 "$@")", limits::file_bytes / bytes_in_block),
      fs::absolute(file.path).parent_path().string(), compiles ? "600" : seconds};
  limited.insert(limited.end(), command.begin(), command.end());
  Finished step = run_process(std::move(limited));
  if (step.status == 0) return std::move(step.out);
  if (step.status == timed_out && !compiles) {
    fail(file.whole(),
         "the code did not finish within the time limit of {} seconds\n"
         "note: if it does not hang, set WARPTAB_RUN_SECONDS to a longer time",
         seconds);
  }
  if (compiles) {
    fail(file.whole(), "{} failed to compile this file{}\nnote: check symbol, setup, defines and include_dirs",
         command[0], quoted_lines(step.err, true));
  }
  const std::string cause = step.status > 128 ? strsignal(step.status - 128) : fmt::format("status {}", step.status);
  fail(file.whole(), "the code failed when it was run ({}){}", cause, quoted_lines(step.err, false));
}

std::string driver_for(const SourceFile& file, const SourceOptions& options) {
  // CUDA's qualifiers mean nothing to the host's compiler, and the file's own main function is not called.
  std::string driver;
  if (among(ending_of(file.path), ".cu .cuh")) {
    for (const char* word : {"host", "device", "constant", "global", "forceinline"})
      driver += fmt::format("#define __{}__\n", word);
  }
  driver += fmt::format("#define main warptab_old_main\n#include \"{}\"\n#include \"{}\"\n",
                        fs::absolute(file.path).string(), shipped_file("templates/run_source.h").string());
  driver += fmt::format("static void warptab_run(void) {{\n#line 1 \"setup\"\n{};\n", options.setup);
  driver += fmt::format("__builtin_printf(\"{}\\n\");\n", arrays_mark);
  for (const std::string& symbol : options.symbols) {
    driver += fmt::format("#line 1 \"symbol\"\nWARPTAB_PRINT({});\n__builtin_printf(\"\\n\");\n", symbol);
  }
  return driver + "}\n#undef main\nint main(void) { warptab_run(); return 0; }\n";
}

/// The prerequisites of a rule for make, one a line.
std::string prerequisites(const std::string& rule) {
  std::string lines;
  for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const bool is_escaped = rule[at] == '\\' || rule[at] == '$';
    if (is_escaped) ++at;
    lines += rule[at] == ' ' && !is_escaped ? '\n' : rule[at];
  }
  return lines;
}

/// Both give what the driver prints, followed by the files that were read.
std::string run_compiled(const SourceFile& file, const SourceOptions& options) {
  const TemporaryFolder folder("warptab-run");
  const bool is_c = file.path.extension() == ".c";
  const fs::path driver = folder.path() / (is_c ? "driver.c" : "driver.cpp");
  const fs::path program = folder.path() / "program";
  const fs::path rule = folder.path() / "headers.d";
  std::ofstream(driver) << driver_for(file, options);

  std::vector<std::string> command;
  std::istringstream compiler(is_c ? from_environment("CC", "cc") : from_environment("CXX", "c++"));
  for (std::string word; compiler >> word;) command.push_back(word);
  if (!is_c) command.emplace_back("-std=gnu++20");
  for (const std::string& define : options.defines.value_or(std::vector<std::string>()))
    command.push_back("-D" + define);
  for (const fs::path& directory : options.include_dirs) command.push_back("-I" + fs::absolute(directory).string());
  // Functions that the table does not need are dropped, so they may call those of other files.
  command.insert(command.end(),
                 {"-w", "-ffp-contract=off", "-ffunction-sections", "-fdata-sections", "-Wl,--gc-sections", "-MMD",
                  "-MT", "program", "-MF", rule, driver, "-o", program, "-lm"});
  run_step(file, true, command);
  std::ostringstream headers;
  headers << std::ifstream(rule).rdbuf();
  return run_step(file, false, {program}) + prerequisites(headers.str());
}

std::string run_interpreted(const SourceFile& file, const SourceOptions& options) {
  std::string folders;
  for (const fs::path& directory : options.include_dirs) folders += fs::absolute(directory).string() + ":";
  std::vector<std::string> command{from_environment("WARPTAB_PYTHON", "python3"),
                                   "-B",
                                   shipped_file("templates/run_source.py"),
                                   std::string(arrays_mark),
                                   fs::absolute(file.path),
                                   options.setup,
                                   folders};
  if (command[0].find('/') != std::string::npos) command[0] = fs::absolute(command[0]);
  command.insert(command.end(), options.symbols.begin(), options.symbols.end());
  return run_step(file, false, command);
}

Array printed_array(const SourceFile& file, const std::string& symbol, std::istream& output, Inputs& inputs) {
  std::string type;
  std::string values;
  std::getline(std::getline(output, type), values);
  code::Program program(code::Language::python);
  const std::string name = fmt::format("<{} of {}>", symbol, file.path.filename().string());
  code::read_python(inputs.literal(name, "array = " + values), inputs, {}, program);
  std::vector<Array> arrays = program.arrays({});
  if (arrays.empty()) {
    fail(file.whole(),
         "after the run, '{}' is no array or holds only zeros\n"
         "note: if a function fills it, call that with the key setup, as in setup = \"init()\"",
         symbol);
  }
  arrays[0].name = symbol;
  if (!type.empty()) arrays[0].type = code::scalar_named(type);
  return std::move(arrays[0]);
}

}  // namespace

std::vector<Array> run_source(const SourceFile& file, SourceLanguage language, Inputs& inputs,
                              const SourceOptions& options) {
  if (language != SourceLanguage::c && language != SourceLanguage::python) {
    fail(file.whole(), "run takes only C, C++ and Python\nnote: have the program print the table, and read that");
  }
  if (options.symbols.empty()) fail(file.whole(), "run needs the key symbol, with the name of the array to take");
  const std::string printed =
      language == SourceLanguage::c ? run_compiled(file, options) : run_interpreted(file, options);
  const std::size_t mark = printed.rfind(arrays_mark);
  if (mark == std::string::npos) fail(file.whole(), "the code ended the program before its arrays could be taken");

  std::istringstream output(printed.substr(mark + arrays_mark.size() + 1));
  std::vector<Array> arrays;
  for (const std::string& symbol : options.symbols) arrays.push_back(printed_array(file, symbol, output, inputs));
  for (std::string line; std::getline(output, line);) {
    const fs::path path = (fs::absolute(file.path).parent_path() / line).lexically_normal();
    if (std::error_code ignored; is_regular_file(path, ignored) && !equivalent(path, file.path, ignored))
      inputs.converted(path, "");
  }
  return arrays;
}

}  // namespace warptab::read
