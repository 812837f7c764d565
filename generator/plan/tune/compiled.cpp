#include "plan/tune/compiled.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <sstream>
#include <vector>

#include "base/inputs.hpp"
#include "base/process.hpp"

namespace warptab::plan {
namespace {

namespace fs = std::filesystem;

/// The largest number that stands just before `label`.
std::uint64_t largest_before(std::string_view text, std::string_view label) {
  std::uint64_t largest = 0;
  for (std::size_t end = text.find(label); end != std::string_view::npos; end = text.find(label, end + 1)) {
    const std::size_t begin = text.find_last_not_of("0123456789", end - 1) + 1;
    std::uint64_t number = 0;
    std::from_chars(text.data() + begin, text.data() + end, number);
    largest = std::max(largest, number);
  }
  return largest;
}

std::string_view load_kind(std::string_view instruction) {
  if (instruction.starts_with("tex.")) return "texture";
  if (instruction.starts_with("shfl.")) return "shuffle";
  if (!instruction.starts_with("ld.") || instruction.starts_with("ld.param")) return {};
  for (const auto& [space, kind] :
       {std::pair{".const", "constant"}, {".global", "global"}, {".shared", "shared"}, {".local", "local"}}) {
    if (instruction.find(space) != std::string_view::npos) return kind;
  }
  return "generic";
}

std::vector<std::string> nvcc_command(const fs::path& folder, const CompileOptions& options) {
  const char* chosen = std::getenv("CUDACXX");
  // An interrupted nvcc leaves its temporary files.
  std::vector<std::string> command = {"env",
                                      "TMPDIR=" + folder.string(),
                                      chosen != nullptr && *chosen != '\0' ? chosen : "nvcc",
                                      "-std=c++17",
                                      fmt::format("-gencode=arch=compute_{0},code=sm_{0}", options.architecture),
                                      "-Xptxas=-v",
                                      "--keep",
                                      "--keep-dir=" + (folder / "kept").string(),
                                      (folder / "trial.cu").string()};
  for (const fs::path& include : options.include_folders) command.push_back("-I" + include.string());
  if (options.link) {
    // Hidden symbols let many trials of one table be loaded side by side.
    command.insert(command.end(), {"-shared", "-Xcompiler=-fPIC,-fvisibility=hidden", "-o", folder / "trial.so"});
  } else {
    command.insert(command.end(), {"-cubin", "-o", folder / "kept" / "trial.cubin"});
  }
  return command;
}

}  // namespace

Resources read_resources(std::string_view ptxas_report) {
  return {largest_before(ptxas_report, " registers"), largest_before(ptxas_report, " bytes stack frame"),
          largest_before(ptxas_report, " bytes smem")};
}

std::map<std::string, int> count_loads(std::string_view ptx) {
  std::map<std::string, int> counts;
  std::istringstream words{std::string(ptx)};
  for (std::string word; words >> word;) {
    if (const std::string_view kind = load_kind(word); !kind.empty()) ++counts[std::string(kind)];
  }
  return counts;
}

Compiled compile_trial(const fs::path& folder, const CompileOptions& options) {
  fs::create_directory(folder / "kept");
  const auto begin = std::chrono::steady_clock::now();
  const Finished nvcc = run_process(nvcc_command(folder, options));
  if (nvcc.status == not_started) {
    fail({}, "tuning needs the CUDA toolkit; put nvcc on the path, or set CUDACXX\nnote: {}",
         nvcc.err.substr(0, nvcc.err.find('\n')));
  }
  if (nvcc.status != 0) fail({}, "nvcc could not compile a trial:\n{}{}", nvcc.out, nvcc.err);

  Compiled compiled{.resources = read_resources(nvcc.out + nvcc.err),
                    .compile_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count()};
  for (const fs::directory_entry& kept : fs::directory_iterator(folder / "kept")) {
    if (kept.path().extension() == ".ptx") compiled.loads = count_loads(Inputs().binary(kept.path()).text);
    if (kept.path().extension() == ".cubin") compiled.binary_bytes = std::max(compiled.binary_bytes, kept.file_size());
  }
  fs::remove_all(folder / "kept");
  return compiled;
}

}  // namespace warptab::plan
