// The libFuzzer target. It takes turns over the readers whose seeds are in its corpus.
//
//   CXX=clang++ cmake -B build-fuzz -DWARPTAB_FUZZ=ON && cmake --build build-fuzz --target fuzz_parsers
//   mkdir corpus && build-fuzz/bin/fuzz_parsers -dict=tests/fuzz/words.dict -max_len=1024 -entropic=0
//       -detect_leaks=0 -rss_limit_mb=6000 corpus tests/fuzz/fixtures
//
// In clang 14 the entropic schedule, and the search for leaks after an input, each take more time than the readers do.
// Leaks are still reported at the end.
#include <algorithm>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/temporary_folder.hpp"
#include "parsers.hpp"

namespace {

/// The inputs of the starting corpus that are read without an error.
std::vector<std::string> sound_inputs;
bool is_mutating = false;

}  // namespace

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

/// Nearly all that libFuzzer keeps is refused early, so every third input starts again from a sound one. The first
/// line is mostly left alone, as few changes to it still name a reader.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t max_size,
                                               unsigned seed) {
  is_mutating = true;
  std::minstd_rand random(seed);
  if (!sound_inputs.empty() && random() % 3 == 0) {
    size = sound_inputs[random() % sound_inputs.size()].copy(reinterpret_cast<char*>(data), max_size);
  }
  const std::size_t line = std::find(data, data + size, '\n') - data + 1;
  const std::size_t kept = line < size && random() % 8 != 0 ? line : 0;
  return kept + LLVMFuzzerMutate(data + kept, size - kept, max_size - kept);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const warptab::TemporaryFolder folder("warptab-fuzz");
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  try {
    warptab::testing::parse(input, folder.path());
    if (!is_mutating) sound_inputs.emplace_back(input);
  } catch (const warptab::Error&) {  // NOLINT(bugprone-empty-catch): bad input, properly refused.
  }
  return 0;
}
