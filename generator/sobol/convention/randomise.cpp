#include "sobol/convention/randomise.hpp"

#include <algorithm>
#include <array>
#include <warptab/detail/sobol/scramble.hpp>

#include "read/text/numeral.hpp"
#include "sobol/gf2.hpp"
#include "sobol/randomisation_files.hpp"

namespace warptab {

template <>
inline constexpr auto enum_names<scramble> = std::to_array<Named<scramble>>({
    {scramble::none, "none"},
    {scramble::shift, "shift"},
    {scramble::lms, "lms"},
    {scramble::owen, "owen"},
});

}  // namespace warptab

namespace warptab::sobol {
namespace {

using manifest::SobolOptions;

/// Where the table's first dimension stands in a list that covers either the table or its whole source.
std::size_t first_entry(const Table& table, std::size_t entries, Location where) {
  const std::size_t dimensions = table.matrices.dimensions();
  if (entries == dimensions) return 0;
  if (entries < table.convention.first_dimension + dimensions) {
    fail(where, "this covers {} dimensions, but the table has {}; give one for each, or set `dimensions`", entries,
         dimensions);
  }
  return table.convention.first_dimension;
}

void widen_for(Table& table, const Matrices& file, const SobolOptions& options) {
  Matrices& matrices = table.matrices;
  if (file.bits <= matrices.bits || options.bits.given()) return;
  for (std::uint64_t& word : matrices.words) word = realigned(word, matrices.bits, file.bits);
  matrices.bits = file.bits;
  table.inferred.push_back(fmt::format("words have {} bits, as in the randomisation's file", file.bits));
}

void scramble_by_file(Table& table, const SourceFile& file, const SobolOptions& options) {
  const Matrices lower = read_lmscramble(file);
  widen_for(table, lower, options);
  Matrices& matrices = table.matrices;
  const std::size_t first = first_entry(table, lower.dimensions(), file.whole());
  for (std::size_t d = 0; d < matrices.dimensions(); ++d) {
    for (std::uint64_t& word : matrices[d]) {
      if ((word & low_bits(std::max(matrices.bits - lower.columns, 0))) != 0) {
        fail(file.whole(), "these matrices scramble {0} bits, and the table has more; set bits = {0}", lower.columns);
      }
      word = realigned(multiply(lower[first + d], word, matrices.bits), lower.bits, matrices.bits);
    }
  }
  table.summary.push_back(fmt::format("Scrambled by the matrices of {}.", file.path.filename().string()));
}

void shift_by_file(Table& table, const SourceFile& file, const SobolOptions& options) {
  const Matrices words = read_dshift(file);
  widen_for(table, words, options);
  const std::size_t first = first_entry(table, words.dimensions(), file.whole());
  for (std::size_t d = 0; d < table.matrices.dimensions(); ++d) {
    table.shift.push_back(realigned(words[first + d].front(), words.bits, table.matrices.bits));
  }
  table.summary.push_back(fmt::format("Shifted by the words of {}.", file.path.filename().string()));
}

void shift_by_key(Table& table, const SobolOptions& options, Inputs& inputs) {
  const std::vector<KeyValue>& values = *options.shift;
  if (values.size() == 1 && !read::parse_numeral(values.front().text).is_number()) {
    return shift_by_file(table, inputs.text(values.front().path(), values.front().where), options);
  }
  const std::size_t first = first_entry(table, values.size(), values.front().where);
  for (const KeyValue& value : std::span(values).subspan(first, table.matrices.dimensions())) {
    table.shift.push_back(value.whole());
    if (table.shift.back() > low_bits(table.matrices.bits)) {
      fail(value.where, "the shift {} is wider than the table's {} bits", value.text, table.matrices.bits);
    }
  }
  table.summary.emplace_back("Each dimension has a digital shift.");
}

void follow_file(Table& table, const KeyValue& name, const SobolOptions& options, Inputs& inputs) {
  if (!std::filesystem::exists(name.path())) {
    fail(name.where, "scramble is '{}', but it must be none, shift, lms, owen or an LDData file", name.text);
  }
  const SourceFile& file = inputs.text(name.path(), name.where);
  if (lower_ascii(file.text.substr(0, file.text.find('\n'))).find("dshift") == std::string::npos) {
    return scramble_by_file(table, file, options);
  }
  if (options.shift.given()) fail(options.shift.where(), "scramble names a file of shifts already");
  shift_by_file(table, file, options);
}

void scramble_by_seed(Table& table, scramble kind, const SobolOptions& options) {
  if (options.like.given()) {
    fail(options.scramble.where(),
         "like = \"{}\" cannot go with scramble = \"{}\": warptab's scrambles are not that library's\n"
         "note: for the library's own scramble, give its seed alone",
         name_of(*options.like), name_of(kind));
  }
  const std::uint64_t seed = options.seed.value_or(0);
  if (!options.seed.given()) table.inferred.emplace_back("the scramble's seed is 0, as `seed` is not given");
  table.summary.push_back(fmt::format("Scrambled by \"{}\" with seed {}.", name_of(kind), seed));
  if (kind == scramble::owen) {
    table.owen_seed = seed;
    return;
  }
  Matrices& matrices = table.matrices;
  table.shift.resize(matrices.dimensions());
  for (std::size_t d = 0; d < matrices.dimensions(); ++d) {
    const detail::scrambler keys(seed, table.convention.first_dimension + d);
    table.shift[d] = keys.apply(kind, table.shift[d], matrices.bits);
    if (kind != scramble::lms) continue;
    for (std::uint64_t& word : matrices[d]) word = keys.linear(word, matrices.bits);
  }
}

}  // namespace

void randomise(Table& table, const SobolOptions& options, Inputs& inputs) {
  if (!table.shift.empty() && (options.shift.given() || options.scramble.given())) {
    fail(options.source.where(), "this source is scrambled already; leave out scramble and shift");
  }
  const auto named =
      options.scramble.given() ? enum_named<scramble>(lower_ascii(options.scramble->text)) : scramble::none;
  if (!named) follow_file(table, *options.scramble, options, inputs);
  if (options.shift.given()) shift_by_key(table, options, inputs);

  const scramble kind = named.value_or(scramble::none);
  const bool given_in_full = kind == scramble::none || (kind == scramble::shift && options.shift.given());
  // With `like`, a seed is the library's.
  if (given_in_full && (!options.seed.given() || options.like.given())) return;
  if (kind == scramble::none) {
    fail(options.seed.where(), "seed has no use without like, or scramble = \"shift\", \"lms\" or \"owen\"");
  }
  scramble_by_seed(table, kind, options);
}

}  // namespace warptab::sobol
