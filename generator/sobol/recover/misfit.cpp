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
  return fit_dimension(observed, first_index, Footing::searched).has_value();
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
std::size_t culprit(const Observations& observed, std::uint64_t first_index, std::size_t misfit) {
  std::vector<std::size_t> suspects = {misfit};
  Basis changes;
  for (std::size_t p = 0; p < misfit; ++p) {
    if (p == 0 || changes.add((observed.points[p].position + first_index) ^ first_index)) suspects.push_back(p);
  }
  for (const std::size_t suspect : suspects) {
    Observations rest = leading(observed, 2 * misfit + 4 * few_points);
    if (suspect >= rest.points.size()) break;
    rest.points[suspect].words = {0, low_bits(rest.bits)};
    if (fits(rest, first_index)) return suspect;
  }
  return misfit;
}

}  // namespace

void refuse_stream(const Stream& stream, std::size_t dimension, std::span<const Attempt> attempts) {
  std::size_t run = 0, point = 0;
  for (const auto& [model, first_index] : attempts) {
    const Observations observed = observe(stream, dimension, model, stream.near_size());
    // After a lost or repeated line, the pattern of the later points suggests another first index than the true one.
    for (const std::uint64_t first : std::set<std::uint64_t>{0, 1, first_index}) {
      const std::size_t length = fitting_run(observed, first, run);
      if (length == run || length == stream.size()) continue;
      run = length;
      point = culprit(observed, first, run);
    }
  }
  std::string_view advice = "check this line, and that no line before it is lost or repeated";
  if (point >= stream.near_size()) {
    advice = "check this far point and its position; if the old program skipped points, give --first-index";
  } else if (run <= few_points && point == run) {
    advice =
        "the stream is no digital sequence in base 2, one point a line, under any common mapping or normal method\n"
        "note: Owen-scrambled and pseudo-random numbers cannot be recovered; for another mapping, give --mapping";
  }
  fail(stream.where(point, dimension), "position {}, dimension {}: {} does not follow from the other points\nnote: {}",
       stream.position(point), dimension + 1, stream.spelling(point, dimension), advice);
}

}  // namespace warptab::sobol
