// A libFuzzer target for every parser. An input's first line, such as "sobol.c", names the reader and the file's
// ending, and the rest is the file. Any outcome but a result or an Error is a fault.
//
//   CXX=clang++ cmake -B fuzz -DWARPTAB_FUZZ=ON && cmake --build fuzz --target fuzz_parsers
//   mkdir corpus && fuzz/bin/fuzz_parsers -rss_limit_mb=6000 corpus tests/fuzz/fixtures
#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "lut/samples.hpp"
#include "manifest/manifest.hpp"
#include "read/code/lexer.hpp"
#include "read/expression.hpp"
#include "read/source.hpp"
#include "sobol/reading.hpp"
#include "sobol/verify/stream.hpp"

namespace warptab {
namespace {

constexpr std::string_view names =
    "formula.txt manifest.toml stream.csv source.cpp source.f source.f90 source.m source.py "
    "sobol.c sobol.py sobol.txt sobol.col sobol.bin lut.csv lut.npy lut.cube lut.c";

void parse(const std::filesystem::path& path, std::string_view bytes) {
  Inputs inputs;
  const std::string reader = path.stem().string();
  if (reader == "formula") {
    read::parse_expression({std::string(bytes), {}, {}}, inputs);
  } else if (reader == "source") {
    read::read_source(inputs.literal(path.string(), std::string(bytes)), inputs);
  } else {
    std::ofstream(path, std::ios::binary) << bytes;
    manifest::Settings settings(reader == "lut" ? manifest::lut_table : manifest::sobol_table);
    settings.set(reader == "stream" ? "expect" : "source", path.string());
    if (reader == "manifest") manifest::load(path, inputs);
    if (reader == "sobol") sobol::read_matrices(settings, inputs);
    if (reader == "lut") lut::load_samples(settings, inputs);
    if (reader == "stream") sobol::Stream(settings, inputs).likely_outputs();
  }
}

}  // namespace
}  // namespace warptab

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string_view name = input.substr(0, input.find('\n'));
  if (name.size() == size || name.find(' ') != std::string_view::npos) return 0;
  if (!warptab::among(name, warptab::names)) return 0;

  const auto folder = std::filesystem::temp_directory_path() / ("warptab-fuzz-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  try {
    warptab::parse(folder / name, input.substr(name.size() + 1));
  } catch (const warptab::Error&) {
    // Bad input, properly refused.
  }
  std::filesystem::remove_all(folder);
  return 0;
}
