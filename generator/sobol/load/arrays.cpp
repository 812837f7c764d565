#include "sobol/load/arrays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "read/source/source.hpp"
#include "sobol/load/candidates.hpp"
#include "sobol/load/matrix.hpp"
#include "sobol/load/scaled.hpp"
#include "sobol/load/starts.hpp"

namespace warptab::sobol {
namespace {

constexpr std::size_t most_listed = 32;

std::string array_listing(const Arrays& arrays) {
  std::vector<std::string> shapes;
  for (const read::Array* array : arrays) shapes.push_back(read::describe(*array));
  return fmt::to_string(fmt::join(shapes, ", "));
}

std::string symbol_key(const Candidate& candidate) {
  std::vector<std::string> names;
  for (const read::Array* array : candidate.arrays) names.push_back('"' + array->name + '"');
  return names.size() == 1 ? "symbol = " + names[0] : fmt::format("symbol = [{}]", fmt::join(names, ", "));
}

[[noreturn]] void refuse_several(std::span<const Candidate> candidates, Location where) {
  std::string lines;
  for (const Candidate& candidate : candidates.first(std::min(candidates.size(), most_listed))) {
    lines += fmt::format("\nnote: {} reads {}, at line {}", symbol_key(candidate), array_listing(candidate.arrays),
                         candidate.arrays[0]->declared.line());
  }
  fail(where,
       "there are {} candidate tables; choose one with the key symbol, or give the old program's output as expect{}",
       candidates.size(), lines);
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
    if (all.size() < most_listed) all.push_back(&array);
  }
  if (all.empty())
    fail(whole,
         "this file gives values to no array of numbers\n"
         "note: if C, C++ or Python code computes the table, set run = true and name it in symbol");
  fail(whole,
       "no array here has the structure of a Sobol table; name the one to read with the key symbol\n"
       "note: the arrays are {}\n{}",
       array_listing(all), fields_note);
}

void refuse_single_bits(const read::Array& array) {
  const auto count = [&](double bit) { return std::ranges::count(array.values, bit, &read::Number::real); };
  if (count(0) + count(1) < std::ssize(array.values) || std::min(count(0), count(1)) < 4) return;
  fail(array.declared,
       "{} holds only 0 and 1, like matrices that are written bit by bit\n"
       "note: pack each column of a matrix into one word, with its first row as the highest bit",
       read::describe(array));
}

void require_net(const MatrixLayout& layout, const SobolOptions& options) {
  const read::Array& array = *layout.grid.array;
  if (layout.reshapes) {
    const bool by_column = layout.stored_by == StoredBy::column;
    fail(array.declared,
         "the rows of {} are not its dimensions: its numbers make a sound table only when they are taken as one run\n"
         "note: if the program reads them so, set shape = [{}, {}]; to take the rows as they stand, set {}",
         array.name, by_column ? layout.grid.columns : layout.grid.rows,
         by_column ? layout.grid.rows : layout.grid.columns, setting("stored_by", StoredBy::dimension));
  }
  if (options.values.given()) return;
  if (holds_only_starts(layout.grid)) {
    if (layout.values == Values::m) refuse_lone_m(array);
    fail(array.declared,
         "{} holds only the first few words of each dimension, like starting values that are aligned already\n"
         "note: give them as rows of m values beside their polynomials; or, if the program uses the zeros, set {}",
         read::describe(array), setting("values", Values::as_written));
  }
  if (layout.structured() || fills_its_words(layout)) return;
  fail(array.declared,
       "{} is neither a table of starting values nor one of direction numbers: most of its numbers are too small\n"
       "note: to take each row as a dimension's words all the same, set {} and bits\n{}",
       read::describe(array), setting("values", Values::as_written), fields_note);
}

std::vector<Reading> read_candidate(const Candidate& candidate, const SobolOptions& options) {
  if (!candidate.starts.empty()) return read_starting_values(candidate.starts, options);
  if (const std::optional<Error>& problem = candidate.arrays[0]->problem) throw Error(*problem);
  return read_matrix_array(*candidate.arrays[0], options);
}

/// Several candidates may be copies of one table. Otherwise only the old program's output can choose among them.
std::vector<Reading> read_candidates(std::span<const Candidate> candidates, Location where,
                                     const SobolOptions& options) {
  if (candidates.size() == 1) return read_candidate(candidates[0], options);
  if (candidates.size() > most_listed) refuse_several(candidates, where);
  std::vector<Reading> all;
  for (const Candidate& candidate : candidates) {
    std::vector<Reading> readings;
    try {
      readings = read_candidate(candidate, options);
    } catch (const Error&) {
      // Naming this candidate in `symbol` shows the error.
    }
    const bool is_copy = !readings.empty() && (all.empty() || readings[0].matrices == all[0].matrices);
    if (!is_copy && !has_expected_output(options)) refuse_several(candidates, where);
    for (Reading& reading : readings) {
      all.emplace_back(std::move(reading)).add_choice(symbol_key(candidate), "this holds several tables");
    }
  }
  if (all.empty()) refuse_several(candidates, where);
  return all;
}

std::vector<Reading> read_named(const Arrays& named, std::span<const read::Array> all, const SobolOptions& options) {
  for (const read::Array* array : named) require_whole_numbers(*array);
  if (options.fields.given()) return read_starting_values(stated_layouts(named, options), options);
  // The named arrays alone if they make a table, and otherwise with the help of the others.
  std::vector<Candidate> candidates = starts_candidates(named, named, options);
  if (candidates.empty() && (named.size() > 1 || *options.values == Values::automatic)) {
    Arrays others = usable_arrays(all);
    std::erase_if(others, [&](const read::Array* array) { return std::ranges::count(named, array) != 0; });
    others.insert(others.begin(), named.begin(), named.end());
    candidates = starts_candidates(others, named, options);
    std::erase_if(candidates, [](const Candidate& one) { return one.starts[0].evidence.entries() < fewest_entries; });
  }
  if (!candidates.empty()) return read_candidates(candidates, options.symbol.where(), options);
  if (named.size() == 1) return read_matrix_array(*named[0], options);
  fail(options.symbol.where(),
       "{} do not fit together as polynomials and starting values\n"
       "note: most polynomials must be primitive, and most m_k odd and below 2^k\n{}",
       array_listing(named), fields_note);
}

/// A few numbers that happen to fit are no table, unless there is nothing else that they could be.
void drop_chance_fits(std::vector<Candidate>& candidates, std::span<const read::Array> all) {
  const std::size_t usable = usable_arrays(all).size();
  const auto uses_all = [&](const Candidate& candidate) { return candidate.arrays.size() >= usable; };
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const read::Array& first = *candidate.arrays[0];
    if (candidate.starts.empty()) return all.size() > 1 && first.values.size() < 30;
    const StartsLayout& layout = candidate.starts.front();
    // With one polynomial, any list that has a 1 in it would pass for the m values.
    if (layout.evidence.entries() == 1) {
      return !uses_all(candidate) || (usable > 1 && first.shape.size() == 1 && !first.ragged());
    }
    return !uses_all(candidate) && !(layout.evidence.all().flawless() && layout.uses_every_number());
  });
  if (std::ranges::any_of(candidates, uses_all)) std::erase_if(candidates, std::not_fn(uses_all));
}

std::vector<Reading> read_found(std::span<const read::Array> arrays, Location whole, const SobolOptions& options) {
  if (options.fields.given()) return read_starting_values(stated_layouts(usable_arrays(arrays), options), options);
  std::vector<Candidate> candidates = find_candidates(arrays, options);
  if (std::ranges::none_of(candidates, &Candidate::convincing)) {
    // The table is then more likely an array that cannot be evaluated.
    for (const read::Array& array : arrays) {
      if (array.problem) throw Error(*array.problem);
    }
    drop_chance_fits(candidates, arrays);
  }
  if (candidates.empty() && arrays.size() == 1) return read_matrix_array(arrays[0], options);
  if (candidates.empty()) refuse_none(arrays, whole);
  return read_candidates(candidates, whole, options);
}

}  // namespace

void require_whole_numbers(const read::Array& array) {
  if (const read::Number* number = first_fraction(array)) {
    fail(array.where(*number),
         "this is not exactly a whole number, as a direction number must be\n"
         "note: write the words as integers, with all their digits");
  }
}

std::vector<Reading> read_matrix_array(const read::Array& array, const SobolOptions& options,
                                       bool rows_are_dimensions) {
  require_whole_numbers(array);
  if (!options.values.given()) refuse_single_bits(array);
  if (lacks_polynomials(array)) refuse_lone_m(array);
  std::vector<MatrixLayout> layouts = matrix_layouts(array, options);
  if (!layouts.empty()) {
    require_net(layouts[0], options);
    if (rows_are_dimensions && !layouts[0].structured()) layouts.resize(1);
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

bool apply_shape(read::Array& array, const SobolOptions& options) {
  if (!options.shape.given()) return true;
  std::size_t rest = array.values.size();
  for (const std::uint64_t extent : *options.shape) rest = rest % extent == 0 ? rest / extent : 0;
  if (rest != 1) return false;
  array.shape.assign(options.shape->begin(), options.shape->end());
  array.row_ends.clear();
  return true;
}

void scale_fractions(read::Array& array, const SobolOptions& options) {
  std::optional<read::Array> words = words_of_fractions(array);
  if (!words) return;
  // Anything less may be a list of weights or of points.
  const std::vector<MatrixLayout> layouts = matrix_layouts(*words, options);
  if (!layouts.empty() && layouts[0].values == Values::as_written && is_convincing(layouts[0])) {
    array = std::move(*words);
  }
}

void unalign(read::Array& array, SobolOptions& options) {
  std::optional<AlignedStarts> starts = options.values.given() ? std::nullopt : aligned_starts(array);
  if (!starts) return;
  array = std::move(starts->m);
  if (!options.bits.given()) options.bits.set(std::to_string(starts->bits));
}

std::vector<Reading> read_arrays(std::span<read::Array> arrays, Location whole, SobolOptions options) {
  Arrays named;
  for (const KeyValue& symbol : *options.symbol) named.push_back(&read::find_array(arrays, symbol.text, symbol.where));
  bool shaped = !options.shape.given();
  for (read::Array& array : arrays) {
    if (!named.empty() && std::ranges::count(named, &array) == 0) continue;
    shaped = apply_shape(array, options) || shaped;
    scale_fractions(array, options);
    unalign(array, options);
  }
  if (!shaped) fail(options.shape.where(), "no array here has {} numbers", fmt::join(*options.shape, " x "));
  return named.empty() ? read_found(arrays, whole, options) : read_named(named, arrays, options);
}

}  // namespace warptab::sobol
