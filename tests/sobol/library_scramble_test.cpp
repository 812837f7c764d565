#include <warptab/detail/sobol/library_scramble.hpp>

#include "sobol/old_program.hpp"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

using detail::library_seed;

OldProgram scrambled_like(library_seed kind, u64 seed, u32 dimensions, int bits) {
  OldProgram engine = OldProgram::joe_kuo(dimensions, bits);
  engine.shift.resize(dimensions);
  detail::scramble_like(kind, seed, bits, dimensions, bits, engine.matrices.words.data(), engine.shift.data());
  return engine;
}

// Each is the last coordinate of point 13, as a word, from SciPy 1.17.1 or PyTorch.
TEST(LibraryScramble, GivesTheWordsOfScipyAndPytorch) {
  EXPECT_EQ(scrambled_like(library_seed::scipy_seed, 0, 1, 30).word(13, 0), 495833715U);
  EXPECT_EQ(scrambled_like(library_seed::scipy_seed, 1099511627781U, 3, 31).word(13, 2), 2058322244U);
  EXPECT_EQ(scrambled_like(library_seed::scipy_rng, 123, 5, 53).word(13, 4), 1381445094816894U);
  EXPECT_EQ(scrambled_like(library_seed::scipy_rng, 18446744073709551615U, 2, 16).word(13, 1), 31219U);
  EXPECT_EQ(scrambled_like(library_seed::pytorch, 0, 3, 30).word(13, 2), 689331403U);
  EXPECT_EQ(scrambled_like(library_seed::pytorch, 8589934601, 7, 30).word(13, 6), 252263411U);
}

}  // namespace
}  // namespace warptab::testing
