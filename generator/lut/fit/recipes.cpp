#include "lut/fit/recipes.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace warptab::lut {
namespace {

/// The shared memory that a block can have without halving the threads that run.
constexpr double shared_room = 112 << 10;
constexpr double search_cycles = 5;

/// The cycles that each kind of cut takes to find a cell, beyond those of an even one.
constexpr std::pair<Cut::Kind, double> locating_cycles[] = {{Cut::Kind::uniform, 0},
                                                            {Cut::Kind::exact_uniform, 0.2},
                                                            {Cut::Kind::binades, 0.3},
                                                            {Cut::Kind::binades_from_low, 0.31},
                                                            {Cut::Kind::binades_from_high, 0.32},
                                                            {Cut::Kind::binades_from_ends, 0.8},
                                                            {Cut::Kind::adaptive, search_cycles}};

/// The sizes, in words, of the records worth trying for a piece of one variable. A record is one or more whole loads.
/// Packed, it holds up to half as many floats again as it has words, or twice as many doubles.
std::vector<int> record_sizes(Precision precision, int degree, const FitOptions& options) {
  const int terms = degree + 1;
  std::vector<int> sizes;
  for (const int bytes : {8, 16, 32, 48, 64, 96}) {
    const int words = 8 * bytes / precision.bits();
    const int most_terms = precision.single ? words * 3 / 2 : words * 2;
    // Exact ends take two whole words.
    if (terms > most_terms || (options.continuous && words == 2 && degree > 1)) continue;
    if (terms >= words || options.degree) sizes.push_back(words);
    if (terms <= words) break;
  }
  return sizes;
}

int highest_degree(const Target& target) {
  const int further_axes = static_cast<int>(target.axes.size()) - 1;
  return target.precision.single ? 7 - 2 * further_axes : 11 - 3 * further_axes;
}

}  // namespace

double LookupWork::time(std::uint64_t table_bytes) const {
  const auto bytes = static_cast<double>(table_bytes);
  // Threads never meet once the copies of one load, of at most 16 bytes, fill a row of banks.
  const int copies = 128 / std::gcd(record_bytes, 16);
  const double with_copies = bytes * copies;
  const double conflicts = with_copies <= shared_room       ? 1
                           : with_copies <= 2 * shared_room ? 1.9
                           : bytes <= shared_room           ? 2.6
                                                            : 4;
  // Every block copies the table, and the kernel's other tables could use the room.
  const double memory = std::clamp(shared_room, bytes, with_copies) / shared_room / 2;
  return loading * conflicts + computing + memory;
}

LookupWork work_of(const Form& exact) {
  const Grid& grid = exact.main;
  const std::size_t corners = grid.method == lookup::method::polynomial ? 1 : std::size_t{1} << grid.axes.size();
  const auto bytes = static_cast<int>(corners * grid.terms * size_of(grid.type));
  LookupWork work{bytes, bytes / 4.0, bytes / 32.0};
  for (const GridAxis& axis : grid.axes) work.computing += axis.knots.empty() ? 0 : search_cycles;
  return work;
}

Cut::Kind Recipe::kind_for(const Range& range, std::size_t axes) const {
  const bool spans_binades = std::max(range.high / range.low, range.low / range.high) >= 16;
  const bool suits = Cut::suits(kind, range) && (kind != Cut::Kind::binades || axes == 1 || spans_binades);
  return suits ? kind : Cut::Kind::uniform;
}

std::vector<Recipe> recipes_for(const Target& target, const FitOptions& options) {
  const Precision precision = target.precision;
  const std::size_t axes = target.axes.size();
  const int word_bytes = precision.bits() / 8;
  std::vector<Recipe> recipes;
  for (const auto& [kind, locating] : locating_cycles) {
    if (options.spacing != Spacing::automatic && options.spacing != Cut::spacing_of(kind)) continue;
    const Recipe cutting{kind};
    const auto suits = [&](const Range& range) { return cutting.kind_for(range, axes) == cutting.kind; };
    if (std::ranges::none_of(target.axes, suits)) continue;
    for (int degree = options.degree.value_or(1); degree <= options.degree.value_or(highest_degree(target)); ++degree) {
      const double computing = degree * word_bytes / 16.0 + locating * static_cast<double>(axes);
      const std::vector<int> sizes = axes == 1 ? record_sizes(precision, degree, options)
                                               : std::vector{whole_words(precision, degree, axes).words};
      for (const int words : sizes) {
        recipes.push_back({kind, degree, words, {words * word_bytes, words * word_bytes / 4.0, computing}});
      }
    }
  }
  std::ranges::stable_sort(recipes, {}, [](const Recipe& recipe) { return recipe.work.least_time(); });
  return recipes;
}

std::vector<Recipe> most_accurate(const std::vector<Recipe>& recipes) {
  std::vector<Recipe> chosen;
  for (const Recipe& recipe : recipes) {
    if (recipe.words <= recipe.degree) continue;
    std::erase_if(chosen, [&](const Recipe& other) { return other.kind == recipe.kind; });
    chosen.push_back(recipe);
  }
  return chosen;
}

}  // namespace warptab::lut
