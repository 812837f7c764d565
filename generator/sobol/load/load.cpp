#include "sobol/load/load.hpp"

#include <fmt/format.h>

#include <cmath>

#include <algorithm>
#include "sobol/load/sources.hpp"

namespace warptab::sobol {
namespace {

/// "(0, 0) (0.5, 0.5) ...", in Gray-code order.
std::string first_points(const Matrices& matrices) {
  constexpr std::size_t points = 5;
  std::vector<std::uint64_t> point(std::min<std::size_t>(matrices.dimensions(), 3));
  std::string text;
  for (std::uint64_t index = 0; index < points && index <= low_bits(matrices.columns); ++index) {
    std::vector<double> values;
    for (std::size_t d = 0; d < point.size(); ++d) {
      if (index > 0) point[d] ^= matrices[d][std::countr_zero(index)];
      values.push_back(std::ldexp(static_cast<double>(point[d]), -matrices.bits));
    }
    text += fmt::format(" ({:.6g}{})", fmt::join(values, ", "), matrices.dimensions() > point.size() ? ", ..." : "");
  }
  return text;
}

/// Where two readings first part, if their first points do not show it.
std::string first_difference(const Reading& reading, const Reading& other) {
  const Matrices& ours = reading.matrices;
  if (ours.columns != other.matrices.columns || first_points(ours) != first_points(other.matrices)) return "";
  const auto at = std::ranges::mismatch(ours.words, other.matrices.words).in1 - ours.words.begin();
  if (static_cast<std::size_t>(at) == ours.words.size()) return "";
  return fmt::format(", and column {} of dimension {} is {:#x}", at % ours.columns + 1,
                     reading.skipped + at / ours.columns + 1, ours.words[at]);
}

bool agree_in_shared_dimensions(const Matrices& one, const Matrices& other) {
  const auto [in_one, in_other] = std::ranges::mismatch(one.words, other.words);
  return in_one == one.words.end() || in_other == other.words.end();
}

}  // namespace

void Reading::add_choice(std::string_view key, std::string_view reason) {
  choice += fmt::format("{}{}", choice.empty() ? "" : ", ", key);
  if (ambiguity.empty()) ambiguity = reason;
}

Location Reading::where(std::size_t dimension, int column) const {
  if (!words_at.empty()) return words_at[dimension * matrices.columns + column];
  if (recipes.empty()) return declared;
  const Recipe& recipe = recipes[dimension];
  return static_cast<std::size_t>(column) < recipe.m_at.size() ? recipe.m_at[column] : recipe.polynomial_at;
}

std::vector<Reading> read_matrices(const SobolOptions& options, Inputs& inputs) {
  std::vector<Reading> readings = read_sources(options, inputs);
  std::stable_partition(readings.begin(), readings.end(), [](const Reading& reading) { return !reading.incomplete; });
  if (readings.front().incomplete) throw Error(*readings.front().incomplete);
  std::vector<Reading> distinct;
  for (Reading& reading : readings) {
    const auto covers = [&](const Reading& known) {
      return reading.incomplete ? agree_in_shared_dimensions(known.matrices, reading.matrices)
                                : known.matrices == reading.matrices;
    };
    if (std::ranges::none_of(distinct, covers)) distinct.push_back(std::move(reading));
  }
  return distinct;
}

void refuse_readings(std::span<const Reading> readings) {
  std::string lines;
  for (const Reading& reading : readings) {
    lines += fmt::format("\nnote: with {} the points start{}{}", reading.choice, first_points(reading.matrices),
                         first_difference(reading, readings[&reading == readings.data() ? 1 : 0]));
  }
  fail(readings[0].declared,
       "{}{}\nnote: set the key that the old program calls for, or give enough of its output as expect",
       readings[0].ambiguity, lines);
}

}  // namespace warptab::sobol
