// Every parser on damaged copies of the fuzzer's seeds.
#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "parsers.hpp"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(source_path(folder))) {
    if (entry.is_regular_file()) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

/// A result and an Error are both right. Any other exception passes through.
void parse_or_refuse(const std::string& input, const Scratch& scratch) {
  try {
    parse(input, scratch / "");
  } catch (const Error& error) {
    EXPECT_CONTAINS(error.what(), ": error: ");
  }
}

/// Cuts, copies or replaces a few bytes after the first line. The engine's output is the same in every library.
std::string mutated(std::string input, std::mt19937& random) {
  constexpr std::string_view marks("0123456789-+.,;:=*/#&'\"()[]{} \n\0\xff", 33);
  const std::size_t start = input.find('\n') + 1;
  for (std::size_t edits = 1 + random() % 3; edits > 0 && input.size() > start; --edits) {
    const std::size_t at = start + random() % (input.size() - start);
    const std::size_t from = start + random() % (input.size() - start);
    const std::size_t length = 1 + random() % 8;
    const std::size_t edit = random() % 4;
    if (edit == 0) input.erase(at, length);
    if (edit == 1) input.insert(at, input.substr(from, length));
    if (edit == 2) input[at] = marks[random() % marks.size()];
    if (edit == 3 && length == 1) input.resize(at);
  }
  return input;
}

TEST(Parsers, ReadEverySeed) {
  const Scratch scratch;
  for (const auto& seed : files_in("tests/fuzz/fixtures")) {
    EXPECT_EQ(error_of([&] { parse(read_file(seed), scratch / ""); }), "no error") << seed;
  }
}

TEST(Parsers, RefuseSobolRowsThatHoldOnlyALabelAndARemark) {
  const Scratch scratch;
  for (const char* input :
       {"sobol.txt\n2\n5x a\n6y b\n", "sobol.col\n2\n5x a\n6y b\n", "sobol.txt\n2\n2\n2\n2\n5x a\n6y b\n"}) {
    EXPECT_CONTAINS(error_of([&] { parse(input, scratch / ""); }), "'5x'") << input;
  }
}

TEST(Parsers, GiveAResultOrAnErrorForDamagedSeeds) {
  const Scratch scratch;
  for (const auto& seed : files_in("tests/fuzz/fixtures")) {
    std::mt19937 random(1);
    const std::string whole = read_file(seed);
    for (int turn = 0; turn < 100; ++turn) {
      const std::string input = mutated(whole, random);
      EXPECT_NO_THROW(parse_or_refuse(input, scratch)) << input;
    }
  }
}

}  // namespace
}  // namespace warptab::testing
