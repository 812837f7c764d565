#include "sobol/load/arrays.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "read/source/source.hpp"
#include "sobol/load/matrix.hpp"
#include "sobol/load/scaled.hpp"
#include "sobol/load/starts.hpp"

namespace warptab::sobol {
namespace {

using Arrays = std::vector<const read::Array*>;

/// How seldom an unrelated array looks like this by chance.
enum class Strength { slight, fair, convincing };

struct Candidate {
  Arrays arrays;
  /// Empty for whole matrices.
  std::optional<StartsLayout> starts;
  Strength strength = Strength::slight;
};

bool uses(const Arrays& arrays, const read::Array* array) { return std::ranges::count(arrays, array) != 0; }

/// Those of whole numbers, less the ones that are only rows of another.
Arrays usable(std::span<const read::Array> arrays) {
  std::set<std::string_view> parts;
  for (const read::Array& array : arrays) parts.insert(array.parts.begin(), array.parts.end());
  Arrays found;
  for (const read::Array& array : arrays) {
    if (!array.problem && !array.values.empty() && !parts.contains(array.name) && first_fraction(array) == nullptr) {
      found.push_back(&array);
    }
  }
  return found;
}

Strength strength_of(const StartsLayout& layout) {
  if (layout.tested < fewest_entries) return Strength::slight;
  // Four flawless entries convince, and each further one makes up for a failed test.
  return 3 * layout.tested - layout.passed + 4 <= layout.tested || layout.tested >= 12 ? Strength::convincing
                                                                                       : Strength::fair;
}

Strength strongest(std::span<const Candidate> candidates) {
  return candidates.empty() ? Strength::slight
                            : std::ranges::max_element(candidates, {}, &Candidate::strength)->strength;
}

void keep_strongest(std::vector<Candidate>& candidates) {
  std::erase_if(candidates, [best = strongest(candidates)](const Candidate& other) { return other.strength < best; });
}

/// Whether `layout` has as its degrees what `other` takes for polynomials, and fits as well but for one mutated entry.
bool explains_as_degrees(const StartsLayout& layout, const StartsLayout& other) {
  return layout.arrays.size() == 3 && other.arrays.size() == 2 && layout.arrays[2] == other.arrays[1] &&
         layout.arrays[2] != layout.arrays[1] && layout.passed + 3 >= other.passed;
}

/// Drops a layout if another makes far better use of one of its arrays. Two sets of m values for the same
/// polynomials, or two of polynomials for the same m values, both stay.
std::vector<Candidate> starts_candidates(const Arrays& arrays, const manifest::SobolOptions& options) {
  const std::vector<StartsLayout> layouts = starts_layouts(arrays, options);
  const auto outdoes = [](const StartsLayout& better, const StartsLayout& layout) {
    const bool same_m = better.arrays[0] == layout.arrays[0];
    const bool other_role = !same_m && (uses(better.arrays, layout.arrays[0]) || uses(layout.arrays, better.arrays[0]));
    if (other_role) return better.passed > layout.passed;
    if (explains_as_degrees(better, layout) || explains_as_degrees(layout, better)) return better.arrays.size() == 3;
    const bool shares =
        std::ranges::any_of(layout.arrays, [&](const auto* array) { return uses(better.arrays, array); });
    // A flawless table may be short, but two or three rows fit by chance.
    const bool sounder = 11 * better.passed * layout.tested > 12 * layout.passed * better.tested;
    return shares && better.passed > layout.passed && ((same_m && sounder) || layout.tested < 4);
  };
  std::vector<Candidate> candidates;
  for (const StartsLayout& layout : layouts) {
    if (std::ranges::any_of(layouts, [&](const StartsLayout& other) { return outdoes(other, layout); })) continue;
    candidates.push_back({layout.arrays, layout, strength_of(layout)});
  }
  return candidates;
}

/// A net with no structure of Sobol's is still a block of words.
bool may_be_net(const MatrixLayout& layout) {
  // Short rows of m values are more likely starting values whose polynomials were not recognised.
  if (layout.values == Values::m) return layout.grid.columns >= 16;
  return layout.structured() ? layout.grid.columns > 1 : fills_its_words(layout) && layout.grid.columns >= 4;
}

std::vector<Candidate> find_candidates(std::span<const read::Array> all, const manifest::SobolOptions& options) {
  const Arrays arrays = usable(all);
  std::vector<Candidate> candidates = starts_candidates(arrays, options);
  std::map<const read::Array*, Strength> taken;
  for (const Candidate& candidate : candidates) {
    for (const read::Array* array : candidate.arrays) taken[array] = std::max(taken[array], candidate.strength);
  }
  for (const read::Array* array : arrays) {
    const auto use = taken.find(array);
    if ((use != taken.end() && use->second == Strength::convincing) || lacks_polynomials(*array)) continue;
    const std::vector<MatrixLayout> layouts = matrix_layouts(*array, options);
    if (layouts.empty() || !may_be_net(layouts[0])) continue;
    const Strength strength = is_convincing(layouts[0]) ? Strength::convincing : Strength::slight;
    if (use == taken.end() || strength > use->second) candidates.push_back({{array}, {}, strength});
  }
  keep_strongest(candidates);
  if (strongest(candidates) == Strength::slight) return candidates;

  // An array of the same shape as a sound matrix may be a copy that is damaged beyond recognition.
  for (const read::Array& array : all) {
    const auto is_it = [&](const Candidate& other) { return uses(other.arrays, &array); };
    const auto is_twin = [&](const Candidate& other) { return !other.starts && other.arrays[0]->shape == array.shape; };
    const bool words =
        array.problem || (array.shape.size() > 1 && first_fraction(array) == nullptr && !Slice::all(array).all_zero());
    if (words && std::ranges::none_of(candidates, is_it) && std::ranges::any_of(candidates, is_twin)) {
      candidates.push_back({{&array}});
    }
  }
  return candidates;
}

std::string listing(const Arrays& arrays) {
  std::vector<std::string> shapes;
  for (const read::Array* array : arrays) shapes.push_back(read::describe(*array));
  return fmt::to_string(fmt::join(shapes, ", "));
}

[[noreturn]] void refuse_several(std::span<const Candidate> candidates, Location where) {
  constexpr std::size_t most_listed = 20;
  std::string lines;
  for (const Candidate& candidate : candidates.first(std::min(candidates.size(), most_listed))) {
    std::vector<std::string> names;
    for (const read::Array* array : candidate.arrays) names.push_back('"' + array->name + '"');
    const std::string symbol = names.size() == 1 ? names[0] : fmt::format("[{}]", fmt::join(names, ", "));
    lines += fmt::format("\nnote: symbol = {} reads {}, at line {}", symbol, listing(candidate.arrays),
                         candidate.arrays[0]->declared.line());
  }
  fail(where, "there are {} candidate tables; choose one with the key symbol{}", candidates.size(), lines);
}

[[noreturn]] void refuse_lone_m(const read::Array& array) {
  fail(array.declared,
       "{} looks like starting values, but no polynomials fit them\n"
       "note: if the polynomials are in another file, list both files in source\n{}",
       read::describe(array), fields_note);
}

[[noreturn]] void refuse_none(std::span<const read::Array> arrays, Location whole) {
  Arrays all;
  for (const read::Array& array : arrays) {
    if (first_fraction(array) == nullptr && lacks_polynomials(array)) refuse_lone_m(array);
    if (all.size() < 20) all.push_back(&array);
  }
  if (all.empty()) fail(whole, "this file gives values to no array of numbers");
  fail(whole,
       "no array here has the structure of a Sobol table; name the one to read with the key symbol\n"
       "note: the arrays are {}\n{}",
       listing(all), fields_note);
}

void refuse_single_bits(const read::Array& array) {
  const auto count = [&](double bit) { return std::ranges::count(array.values, bit, &read::Number::real); };
  if (count(0) + count(1) < std::ssize(array.values) || std::min(count(0), count(1)) < 4) return;
  fail(array.declared,
       "{} holds only 0 and 1, like matrices that are written bit by bit\n"
       "note: pack each column of a matrix into one word, with its first row as the highest bit",
       read::describe(array));
}

void require_net(const MatrixLayout& layout, const manifest::SobolOptions& options) {
  if (options.values.given()) return;
  if (holds_only_starts(layout.grid)) {
    fail(layout.grid.array->declared,
         "{} holds only the first few words of each dimension, like starting values that are aligned already\n"
         "note: give them as rows of m values beside their polynomials; or, if the program uses the zeros, set {}",
         read::describe(*layout.grid.array), setting("values", Values::as_written));
  }
  if (layout.structured() || fills_its_words(layout)) return;
  fail(layout.grid.array->declared,
       "{} is neither a table of starting values nor one of direction numbers: most of its numbers are too small\n"
       "note: to take each row as a dimension's words all the same, set {} and bits\n{}",
       read::describe(*layout.grid.array), setting("values", Values::as_written), fields_note);
}

std::vector<Reading> read_named(std::span<const read::Array> all, const manifest::SobolOptions& options) {
  Arrays named;
  for (const KeyValue& symbol : *options.symbol) {
    named.push_back(&read::find_array(all, symbol.text, symbol.where));
    require_whole_numbers(*named.back());
  }
  if (options.fields.given()) return read_starting_values(stated_layout(named, options), options);
  // The named arrays alone if they make a table, and otherwise with the help of the others.
  Arrays with_others = usable(all);
  std::ranges::copy_if(named, std::back_inserter(with_others), [&](auto* array) { return !uses(with_others, array); });
  const bool is_matrix = named.size() == 1 && *options.values != Values{};
  for (const Arrays& arrays : {named, is_matrix ? Arrays{} : with_others}) {
    std::vector<Candidate> candidates = starts_candidates(arrays, options);
    std::erase_if(candidates, [&](const Candidate& candidate) {
      return (candidate.strength == Strength::slight && arrays != named) ||
             !std::ranges::all_of(named, [&](const auto* array) { return uses(candidate.arrays, array); });
    });
    keep_strongest(candidates);
    if (candidates.size() > 1) refuse_several(candidates, options.symbol.where());
    if (!candidates.empty()) return read_starting_values(*candidates[0].starts, options);
  }
  if (named.size() > 1) {
    fail(options.symbol.where(),
         "{} do not fit together as polynomials and starting values\n"
         "note: most polynomials must be primitive, and most m_k odd and below 2^k\n{}",
         listing(named), fields_note);
  }
  return read_matrix_array(*named[0], options);
}

/// A few numbers that happen to fit are no table, unless there is nothing else that they could be.
bool may_be_chance(const Candidate& candidate, std::span<const read::Array> all) {
  const read::Array& first = *candidate.arrays[0];
  if (!candidate.starts) return all.size() > 1 && first.values.size() < 30;
  const std::size_t arrays = usable(all).size();
  const StartsLayout& layout = *candidate.starts;
  const bool others = arrays > candidate.arrays.size();
  // With one polynomial, any list that has a 1 in it would pass for the m values.
  if (layout.tested == 1) return others || (arrays > 1 && first.shape.size() == 1 && !first.ragged());
  return others && (!layout.plain || layout.faults() > 0) && layout.tested <= fewest_entries;
}

std::vector<Reading> read_found(std::span<const read::Array> arrays, Location whole,
                                const manifest::SobolOptions& options) {
  if (options.fields.given()) return read_starting_values(stated_layout(usable(arrays), options), options);
  const std::vector<Candidate> candidates = find_candidates(arrays, options);
  if (strongest(candidates) != Strength::convincing) {
    // The table is then more likely an array that cannot be evaluated.
    for (const read::Array& array : arrays) {
      if (array.problem) throw Error(*array.problem);
    }
  }
  if (candidates.size() > 1) refuse_several(candidates, whole);
  if (candidates.empty() ? arrays.size() != 1 : may_be_chance(candidates[0], arrays)) refuse_none(arrays, whole);
  if (!candidates.empty() && candidates[0].starts) return read_starting_values(*candidates[0].starts, options);
  const read::Array& array = candidates.empty() ? arrays[0] : *candidates[0].arrays[0];
  require_whole_numbers(array);
  return read_matrix_array(array, options);
}

bool is_named(const read::Array& array, std::span<const read::Array> all, const manifest::SobolOptions& options) {
  return std::ranges::any_of(*options.symbol, [&](const KeyValue& symbol) {
    return &read::find_array(all, symbol.text, symbol.where) == &array;
  });
}

}  // namespace

void require_whole_numbers(const read::Array& array) {
  if (const read::Number* number = first_fraction(array)) {
    fail(array.where(*number),
         "this is not exactly a whole number, as a direction number must be\n"
         "note: write the words as integers, with all their digits");
  }
}

std::vector<Reading> read_matrix_array(const read::Array& array, const manifest::SobolOptions& options,
                                       bool rows_are_dimensions) {
  if (!options.values.given()) refuse_single_bits(array);
  if (lacks_polynomials(array)) refuse_lone_m(array);
  std::vector<MatrixLayout> layouts = matrix_layouts(array, options);
  if (!layouts.empty()) {
    require_net(layouts[0], options);
    if (rows_are_dimensions) layouts.resize(1);
    return read_whole_matrices(layouts, options);
  }
  if (Grid::of(array) || array.values.empty()) {
    fail(array.declared, "{} has no side of 1 to 64 columns", read::describe(array));
  }
  fail(array.declared,
       "nothing in the {} words of {} shows where one dimension ends\n"
       "note: if none is missing, set columns to the number of words in a dimension",
       array.values.size(), array.name);
}

void scale_fractions(read::Array& array, const manifest::SobolOptions& options) {
  std::optional<read::Array> words = words_of_fractions(array);
  if (!words) return;
  // Anything less may be a list of weights or of points.
  const std::vector<MatrixLayout> layouts = matrix_layouts(*words, options);
  if (!layouts.empty() && layouts[0].values == Values::as_written && is_convincing(layouts[0]))
    array = std::move(*words);
}

void unalign(read::Array& array, manifest::SobolOptions& options) {
  std::optional<AlignedStarts> starts = options.values.given() ? std::nullopt : aligned_starts(array);
  if (!starts) return;
  array = std::move(starts->m);
  if (!options.bits.given()) options.bits.set(std::to_string(starts->bits));
}

std::vector<Reading> read_arrays(std::span<read::Array> arrays, Location whole, manifest::SobolOptions options) {
  for (read::Array& array : arrays) {
    scale_fractions(array, options);
    if (!options.symbol.given() || is_named(array, arrays, options)) unalign(array, options);
  }
  return options.symbol.given() ? read_named(arrays, options) : read_found(arrays, whole, options);
}

}  // namespace warptab::sobol
