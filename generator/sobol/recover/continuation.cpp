#include "sobol/recover/continuation.hpp"

#include <algorithm>
#include <warptab/detail/sobol/stream.hpp>

#include "sobol/built_in.hpp"

namespace warptab::sobol {
namespace {

using Columns = std::array<std::uint64_t, 64>;

/// A guess is taken when chance would bear it out at most once in 2^16 times.
constexpr int needed_evidence = 16;
/// Enough to tell the known tables apart; a match is then checked in full.
constexpr int compared_columns = 20;

/// Column k of a Sobol matrix has k bits above its diagonal.
int free_bits(int from_column, int to_column) {
  return (to_column * (to_column - 1) - from_column * (from_column - 1)) / 2;
}

/// A bit for each starting value that none of the first `columns` columns is computed from.
std::uint64_t untested_starts(Polynomial polynomial, std::size_t columns) {
  const int s = degree(polynomial);
  std::uint64_t untested = low_bits(s);
  for (std::size_t k = s; k < columns; ++k) untested &= ~((polynomial & low_bits(s)) << (k - s));
  return untested;
}

bool differs_only_in(const Recipe& a, const Recipe& b, std::uint64_t starts) {
  if (a.polynomial != b.polynomial || a.m == b.m) return false;
  for (std::size_t k = 0; k < a.m.size(); ++k) {
    if (a.m[k] != b.m[k] && (starts >> k & 1) == 0) return false;
  }
  return true;
}

bool same_recipe(const Recipe& a, const Recipe& b) { return a.polynomial == b.polynomial && a.m == b.m; }

}  // namespace

/// The seen columns, in one order.
struct Continuer::Case {
  std::span<const Dimension> dimensions;
  int bits;
  std::uint64_t first_index;
  order sequence;

  /// In words of 64 bits, and only those whose diagonal lies within the stream's words.
  std::vector<std::uint64_t> columns(std::size_t d) const {
    const Dimension& dimension = dimensions[d];
    std::vector<std::uint64_t> words(dimension.columns.begin(),
                                     dimension.columns.begin() + std::min(dimension.seen, bits));
    reorder(words, sequence);
    for (std::uint64_t& word : words) word = realigned(word, bits, 64);
    return words;
  }

  bool follows(std::size_t d, const Recipe& recipe) const {
    const Dimension& dimension = dimensions[d];
    if (dimension.derivation == Derivation::searched) return false;
    Columns all;
    expand(recipe, bits, all);
    const auto word_at = [&](std::uint64_t index) {
      std::uint64_t word = dimension.shift;
      for (auto code = detail::index_code(index, sequence); code != 0; code &= code - 1)
        word ^= all[std::countr_zero(code)];
      return word;
    };
    for (int k = 0; k < dimension.seen; ++k) {
      if (word_at(std::uint64_t{1} << k) != dimension.word_at(std::uint64_t{1} << k)) return false;
    }
    return std::ranges::all_of(dimension.later, [&](const Observation& point) {
      return point.words.holds(word_at(point.position + first_index));
    });
  }
};

std::size_t Continuation::count() const {
  return std::ranges::count_if(recipes, [](const auto& recipe) { return recipe.has_value(); });
}

void reorder(std::span<std::uint64_t> columns, order sequence) {
  for (std::size_t k = 1; sequence == order::gray && k < columns.size(); ++k) columns[k] ^= columns[k - 1];
}

Continuer::Continuer(Inputs& inputs) {
  for (const BuiltIn& table : built_ins) {
    std::vector<Recipe> recipes = table.recipes(table.dimensions, inputs);
    Matrices leading = expand(recipes, 64, compared_columns);
    tables_.push_back({table.name, std::move(recipes), std::move(leading)});
  }
}

// Every dimension must match. Where one does not, the table was altered, and its unseen starting values may be too.
bool Continuer::match_table(const Case& seen, Continuation& result) const {
  const std::size_t count = seen.dimensions.size();
  std::vector<std::vector<std::uint64_t>> columns;
  int evidence = 0;
  for (std::size_t d = 0; d < count; ++d) {
    columns.push_back(seen.columns(d));
    evidence += free_bits(0, static_cast<int>(columns[d].size()));
    columns[d].resize(std::min<std::size_t>(columns[d].size(), compared_columns));
  }
  std::span<const Recipe> found;
  for (const Known& table : tables_) {
    for (std::size_t offset = 0; offset + count <= table.recipes.size(); ++offset) {
      // With many places to try, one of them is that much likelier to match by chance.
      if (evidence < needed_evidence + (offset == 0 ? 0 : static_cast<int>(std::bit_width(table.recipes.size()))))
        break;
      const auto recipes = std::span(table.recipes).subspan(offset, count);
      std::size_t d = 0;
      while (d < count && std::ranges::equal(columns[d], table.leading[offset + d].first(columns[d].size())) &&
             seen.follows(d, recipes[d])) {
        ++d;
      }
      if (d < count) continue;
      if (found.empty()) {
        found = recipes;
        result.table = table.name;
        result.offset = offset;
      } else if (!std::ranges::equal(found, recipes, same_recipe)) {
        return false;
      }
    }
  }
  result.recipes.assign(found.begin(), found.end());
  return !found.empty();
}

// One changed word of a sound matrix looks like a starting value until some column is computed from it, and the two
// have different sequels. It can also make a multiple of the true polynomial fit.
bool Continuer::may_be_one_changed_word(const Recipe& recipe, std::size_t columns) const {
  const std::uint64_t untested = untested_starts(recipe.polynomial, columns);
  if (untested == 0) return false;
  return !is_primitive(recipe.polynomial) || std::ranges::any_of(tables_, [&](const Known& table) {
    return std::ranges::any_of(table.recipes,
                               [&](const Recipe& known) { return differs_only_in(recipe, known, untested); });
  });
}

std::optional<Recipe> Continuer::recurrence(const Case& seen, std::size_t dimension) const {
  const std::vector<std::uint64_t> columns = seen.columns(dimension);
  const std::optional<Polynomial> polynomial = find_polynomial(columns);
  if (!polynomial) return std::nullopt;
  const int s = degree(*polynomial);
  const bool expected = std::ranges::any_of(tables_, [&](const Known& table) {
    return dimension < table.recipes.size() && table.recipes[dimension].polynomial == *polynomial;
  });
  // Fitting a polynomial spends its inner coefficients, of which about one choice in four is primitive. The one that
  // published tables have in this dimension costs nothing, and is likely beforehand.
  const int credit = expected ? needed_evidence / 2 : 1 - s + (is_primitive(*polynomial) ? 2 : 0);
  if (free_bits(s, static_cast<int>(columns.size())) + credit < needed_evidence) return std::nullopt;
  Recipe recipe{*polynomial};
  for (int k = 0; k < s; ++k) recipe.m.push_back(m_of(columns[k], k, 64));
  if (may_be_one_changed_word(recipe, columns.size())) return std::nullopt;
  return seen.follows(dimension, recipe) ? std::optional(std::move(recipe)) : std::nullopt;
}

Continuation Continuer::extend(std::span<const Dimension> dimensions, int bits, std::uint64_t first_index,
                               order sequence) const {
  const Case seen{dimensions, bits, first_index, sequence};
  if (Continuation known{sequence}; match_table(seen, known)) return known;
  Continuation result{sequence};
  for (std::size_t d = 0; d < dimensions.size(); ++d) result.recipes.push_back(recurrence(seen, d));
  return result;
}

}  // namespace warptab::sobol
