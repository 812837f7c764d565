#include "sobol/recover/misfit.hpp"

#include <algorithm>
#include <set>

#include "sobol/gf2.hpp"

namespace warptab::sobol {
namespace {

/// Any sequence at all gives this many points.
constexpr std::size_t few_points = 8;

Observations leading(const Observations& observed, std::size_t count) {
  count = std::min(count, observed.points.size());
  const auto points = std::span(observed.points).first(count);
  return {{points.begin(), points.end()}, std::min(count, observed.near), observed.bits};
}

bool fits(const Observations& observed, std::uint64_t first_index) {
  return fit_dimension(observed, first_index, Derivation::searched).has_value();
}

/// The longest run of points that fits, if that is longer than `known`.
std::size_t fitting_run(const Observations& observed, std::uint64_t first_index, std::size_t known) {
  std::size_t too_long = observed.points.size() + 1;
  for (std::size_t length = known + 1; length < too_long; length = known + (too_long - known + 1) / 2) {
    (fits(leading(observed, length), first_index) ? known : too_long) = length;
  }
  return known;
}

/// A damaged point that brings in a new column fits, and makes a later one fail. Without it, the rest would fit.
std::optional<std::size_t> culprit(const Observations& observed, std::uint64_t first_index, std::size_t misfit,
                                   std::size_t points) {
  const std::size_t trial_length = std::min(2 * misfit + 4 * few_points, points);
  if (observed.points.size() < trial_length) return std::nullopt;
  std::vector<std::size_t> suspects = {misfit};
  Basis changes;
  for (std::size_t p = 0; p < misfit; ++p) {
    if (p == 0 || changes.add((observed.points[p].position + first_index) ^ first_index)) suspects.push_back(p);
  }
  for (const std::size_t suspect : suspects) {
    Observations rest = leading(observed, trial_length);
    rest.points[suspect].words = {0, low_bits(rest.bits)};
    if (fits(rest, first_index)) return suspect;
  }
  return std::nullopt;
}

struct Misfit {
  /// The points that fit before it shows.
  std::size_t run = 0;
  /// The one point without which the rest would fit, if there is one.
  std::optional<std::size_t> damaged;
};

Misfit locate(const Stream& stream, std::size_t dimension, std::span<const Attempt> attempts) {
  Misfit best;
  for (const auto& [model, first_index] : attempts) {
    const Observations observed = Observer(stream, model).observe(dimension, stream.near_size());
    // After a lost or repeated line, the pattern of the later points suggests another first index than the true one.
    for (const std::uint64_t first : std::set<std::uint64_t>{0, 1, first_index}) {
      // Among very short runs, the longest is no likelier than the others.
      const std::size_t known = best.damaged || best.run > few_points ? best.run : 0;
      const std::size_t length = fitting_run(observed, first, known);
      if (length == known || length == stream.size()) continue;
      const std::optional<std::size_t> damaged = culprit(observed, first, length, stream.size());
      if (damaged || length > best.run + (best.damaged ? few_points : 0)) best = {length, damaged};
    }
  }
  return best;
}

}  // namespace

void refuse_stream(const Stream& stream, std::size_t dimension, std::span<const Attempt> attempts) {
  const auto [run, damaged] = locate(stream, dimension, attempts);
  const std::size_t point = damaged.value_or(run);
  std::string_view advice = "check this line, and that no line before it is lost or repeated";
  if (point >= stream.near_size()) {
    advice = "check this far point and its position; if the old program skipped points, give --first-index";
  } else if (run <= few_points && stream.dimensions() > stream.near_size()) {
    advice = "the file has more columns than lines; if each line is a dimension, print one point a line instead";
  } else if (run <= few_points && !damaged) {
    advice =
        "the stream is no digital sequence in base 2, one point a line, under any common mapping or normal method\n"
        "note: Owen-scrambled and pseudo-random numbers cannot be recovered; for another mapping, give --mapping";
  }
  fail(stream.where(point, dimension), "position {}, dimension {}: {} does not follow from the other points\nnote: {}",
       stream.position(point), dimension + 1, stream.spelling(point, dimension), advice);
}

}  // namespace warptab::sobol
