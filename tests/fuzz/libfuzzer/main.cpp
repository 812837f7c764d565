// The libFuzzer target. It takes turns over the readers whose seeds are in its corpus.
//
//   CXX=clang++ cmake -B build-fuzz -DWARPTAB_FUZZ=ON && cmake --build build-fuzz --target fuzz_parsers
//   mkdir corpus && build-fuzz/bin/fuzz_parsers -dict=tests/fuzz/words.dict -max_len=512 -rss_limit_mb=6000 corpus
//       tests/fuzz/fixtures
#include <unistd.h>

#include <cstdint>
#include <string>

#include "diagnostic.hpp"
#include "parsers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const auto folder = std::filesystem::temp_directory_path() / ("warptab-fuzz-" + std::to_string(getpid()));
  std::filesystem::create_directory(folder);
  try {
    warptab::testing::parse({reinterpret_cast<const char*>(data), size}, folder);
  } catch (const warptab::Error&) {  // NOLINT(bugprone-empty-catch): bad input, properly refused.
  }
  std::filesystem::remove_all(folder);
  return 0;
}
