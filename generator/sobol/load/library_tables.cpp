#include "sobol/load/library_tables.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <random>

#include "base/limits.hpp"
#include "sobol/load/starts.hpp"

namespace warptab::sobol {
namespace {

std::uint64_t quantlib_seed(const SobolOptions& options) {
  const std::optional<Like> like = options.like.if_given();
  // Burley2020SobolRsg has a default seed that gives a stream, and SobolRsg has none.
  if (like == Like::quantlib_burley && !options.seed.given()) return 42;
  if ((like != Like::quantlib && like != Like::quantlib_burley) || !options.seed.given()) {
    fail(options.dimensions.where(),
         "jaeckel lists {} dimensions, and QuantLib draws the later ones from its seed\n"
         "note: set like = \"quantlib\", and seed to the one that the program gives QuantLib",
         jaeckel_dimensions);
  }
  if (*options.seed == 0) {
    fail(options.seed.where(),
         "QuantLib takes the seed 0 from the clock, so past dimension {} it has no stream to reproduce\n"
         "note: give the program another seed, and set the same one here",
         jaeckel_dimensions);
  }
  return *options.seed;
}

/// The library stays loaded until the program ends.
void* open_curand(Location asked) {
  std::vector<std::string> places = {"libcurand.so", "libcurand.so.10", "/usr/local/cuda/lib64/libcurand.so"};
  if (const char* home = std::getenv("CUDA_HOME"))
    places.insert(places.begin(), home + std::string("/lib64/libcurand.so"));
  if (const char* path = std::getenv("WARPTAB_CURAND")) places = {path};
  for (const std::string& place : places) {
    if (void* library = dlopen(place.c_str(), RTLD_LAZY)) return library;
  }
  fail(asked,
       "{} takes its numbers from the installed cuRAND, and there is none: {}\n"
       "note: install the CUDA toolkit, or set WARPTAB_CURAND to the path of libcurand.so",
       curand_scrambled, dlerror());
}

/// Each of these functions gives a pointer to a static array, and returns 0.
template <class Word, class... Arguments>
const Word* curand_array(void* library, const std::string& function, Location asked, Arguments... arguments) {
  const auto get = reinterpret_cast<int (*)(const Word**, Arguments...)>(dlsym(library, function.c_str()));
  const Word* words = nullptr;
  if (get == nullptr || get(&words, arguments...) != 0) fail(asked, "the call of {} in cuRAND failed", function);
  return words;
}

template <class Word>
Reading curand_reading(const SobolOptions& options) {
  constexpr std::size_t curand_dimensions = 20000;
  constexpr int bits = 8 * sizeof(Word);
  // CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6, and the same for 64.
  constexpr int scrambled_set = bits == 32 ? 102 : 104;
  const Location asked = options.source.where();
  const auto [begin, end] = select_dimensions(options, curand_dimensions, curand_scrambled);
  const int columns = static_cast<int>(options.columns.value_or(bits));
  if (columns > bits) fail(options.columns.where(), "columns is {}, but cuRAND has only {}", columns, bits);

  void* library = open_curand(asked);
  const Word* vectors =
      curand_array<Word>(library, fmt::format("curandGetDirectionVectors{}", bits), asked, scrambled_set);
  const Word* constants = curand_array<Word>(library, fmt::format("curandGetScrambleConstants{}", bits), asked);
  Reading reading{.matrices = {bits, columns}, .shift = {constants + begin, constants + end}, .skipped = begin};
  for (std::size_t d = begin; d < end; ++d) {
    std::copy_n(vectors + d * bits, columns, std::back_inserter(reading.matrices.words));
  }
  return reading;
}

}  // namespace

std::vector<Recipe> drawn_as_quantlib(std::span<const Polynomial> polynomials, std::uint64_t seed) {
  std::mt19937 twister(static_cast<std::uint32_t>(seed));
  std::vector<Recipe> recipes;
  for (const Polynomial polynomial : polynomials) {
    Recipe& recipe = recipes.emplace_back(Recipe{polynomial});
    // m_k is the top k bits of the next output in which they are odd.
    while (std::ssize(recipe.m) < degree(polynomial)) {
      const std::uint64_t m = twister() >> (31 - recipe.m.size());
      if (m % 2 == 1) recipe.m.push_back(m);
    }
  }
  return recipes;
}

std::vector<Reading> read_built_in(const BuiltIn& table, const SobolOptions& options, Inputs& inputs) {
  const bool goes_on = table.name == "jaeckel" && options.dimensions.given();
  const auto [begin, end] = select_dimensions(options, goes_on ? limits::dimensions : table.dimensions, table.name);
  Reading reading{.skipped = begin, .recipes = table.recipes(end, inputs)};
  if (end > table.dimensions) {
    const std::vector<Polynomial> polynomials = primitive_polynomials(end - 1);
    std::ranges::move(drawn_as_quantlib(std::span(polynomials).subspan(table.dimensions - 1), quantlib_seed(options)),
                      std::back_inserter(reading.recipes));
  }
  reading.recipes.erase(reading.recipes.begin(), reading.recipes.begin() + static_cast<std::ptrdiff_t>(begin));
  return expand_reading(std::move(reading), options);
}

Reading read_curand_scrambled(const SobolOptions& options) {
  const std::uint64_t bits = options.bits.value_or(32);
  if (bits != 32 && bits != 64) fail(options.bits.where(), "cuRAND's scrambled generators have 32 or 64 bits");
  return bits == 32 ? curand_reading<std::uint32_t>(options) : curand_reading<std::uint64_t>(options);
}

}  // namespace warptab::sobol
