// The bucket index of an uneven axis.
//
// Each bucket holds a line over its places that passes on or above every knot's number. Knots that follow a smooth
// rule need few buckets, since one line then serves dozens of them.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <warptab/detail/lut/locate.hpp>

#include "lut/interpolate/axes.hpp"

namespace warptab::lut {
namespace {

constexpr int place_bits = detail::mantissa_bits<float>;
/// Leaves a line five bits of slope.
constexpr int finest_split = place_bits - 5;

std::uint32_t place_of(const lookup::axis& axis, bool is_double, double x) {
  return is_double ? lookup::place_of(axis, x) : lookup::place_of(axis, static_cast<float>(x));
}

/// The place with all of its bits, as `middle` and `last_place` count it.
std::uint32_t fine_place(lookup::axis axis, bool is_double, double x) {
  axis.slope_bits = place_bits - axis.split;
  return place_of(axis, is_double, x);
}

/// Fits the lines of one choice of buckets.
class LineFitter {
 public:
  LineFitter(const lookup::axis& axis, std::span<const double> knots, bool is_double)
      : knots_(knots), index_{axis}, early_(knots.size() + 1) {
    choose_bits(is_double);
    for (const double x : knots) places_.push_back(place_of(shape(), is_double, x));
  }

  BucketIndex fit() && {
    Bucket bucket;
    for (std::uint32_t number = 0; number < shape().buckets.records; ++number) {
      bucket.start = std::int64_t{number} << shape().slope_bits;
      bucket.end = std::min(bucket.start + unit(), places_.back() + 1);
      bucket.first = bucket.last;
      while (bucket.last + 1 < std::ssize(places_) && places_[bucket.last + 1] < bucket.end) ++bucket.last;
      const Line line = best_line(bucket);
      for_each_excess(bucket, line, [&](std::int64_t cell, double places) { early_[cell] += places; });
      index_.lines.push_back(static_cast<std::uint32_t>(line.height + line.slope - line.slope * bucket.start));
      is_close_ = is_close_ && is_close(bucket, line);
    }
    measure_work();
    return std::move(index_);
  }

 private:
  /// Its places, the cell in which it starts, and the last cell that starts in it.
  struct Bucket {
    std::int64_t start = 0, end = 0, first = 0, last = 0;
  };

  /// In cells, times 2^fraction_bits. The height is a multiple of unit(), since the slope takes the bits below.
  struct Line {
    std::int64_t height, slope;
  };

  const lookup::axis& shape() const { return index_.shape; }
  std::int64_t unit() const { return std::int64_t{1} << shape().slope_bits; }

  std::int64_t guess(const Bucket& bucket, Line line, std::int64_t place) const {
    return (line.height + line.slope * (place - bucket.start + 1)) >> shape().fraction_bits;
  }

  /// A line has 32 bits. The cell takes its share, the slope enough for the fullest bucket, and height and slope
  /// divide the rest evenly.
  void choose_bits(bool is_double) {
    lookup::axis& axis = index_.shape;
    axis.slope_bits = 0;
    std::vector<std::uint32_t> held(axis.buckets.records);
    for (const double x : knots_) ++held[place_of(axis, is_double, x)];
    const int spare = 32 - static_cast<int>(std::bit_width(knots_.size() - 1));
    const int rise = std::min({static_cast<int>(std::bit_width(std::ranges::max(held))), 8, spare - 2});
    axis.slope_bits = std::min((spare + rise) / 2, place_bits - axis.split);
    axis.fraction_bits = 2 * axis.slope_bits - std::min(rise, axis.slope_bits - 1);
  }

  Line lowest_line(const Bucket& bucket, std::int64_t slope) const {
    std::int64_t height = (bucket.first << shape().fraction_bits) - slope;
    for (std::int64_t cell = bucket.first + 1; cell <= bucket.last; ++cell) {
      height = std::max(height, (cell << shape().fraction_bits) - slope * (places_[cell] - bucket.start + 1));
    }
    return {(height + unit() - 1) & -unit(), slope};
  }

  /// Calls visit(cell, places) for each cell that the line reaches too early, with the number of places by which.
  template <class Visit>
  void for_each_excess(const Bucket& bucket, Line line, Visit visit) const {
    for (std::int64_t cell = guess(bucket, line, bucket.end - 1); cell > bucket.first; --cell) {
      const auto rise = static_cast<double>((cell << shape().fraction_bits) - line.height);
      const double reached = line.slope == 0 ? 0 : std::max(rise / line.slope - 1, 0.0);
      // Inputs just below a knot share its place.
      visit(cell, (cell <= bucket.last ? places_[cell] + 0.5 : bucket.end) - bucket.start - reached);
    }
  }

  /// A level line always serves. The others rise as the knots do, or by a cell, which meets a lone knot exactly.
  Line best_line(const Bucket& bucket) const {
    Line best = lowest_line(bucket, 0);
    const std::int64_t held = bucket.last - bucket.first;
    if (held == 0) return best;
    const std::int64_t run = std::max<std::int64_t>(places_[bucket.last] - places_[bucket.first + 1], 1);
    const std::int64_t chord = ((held - 1) << shape().fraction_bits) / run;
    const std::int64_t one_cell = std::int64_t{1} << (shape().fraction_bits - shape().slope_bits);
    double least = HUGE_VAL;
    for (const std::int64_t slope : {std::int64_t{0}, held * one_cell, chord, chord + 1}) {
      const Line line = lowest_line(bucket, std::min(slope, unit() - 1));
      if (guess(bucket, line, bucket.end - 1) >= std::ssize(places_)) continue;
      double excess = 0;
      for_each_excess(bucket, line, [&](std::int64_t /*cell*/, double places) { excess += places; });
      if (excess < least) best = line;
      least = std::min(least, excess);
    }
    return best;
  }

  /// Whether no guess is two cells too high. The worst inputs lie just below a knot, or at the bucket's end.
  bool is_close(const Bucket& bucket, Line line) const {
    for (std::int64_t cell = bucket.first + 1; cell <= bucket.last; ++cell) {
      if (guess(bucket, line, places_[cell]) > cell) return false;
    }
    return guess(bucket, line, bucket.end - 1) <= bucket.last + 1;
  }

  void measure_work() {
    SearchWork& work = index_.work;
    for (std::size_t cell = 1; cell < knots_.size(); ++cell) {
      const double width = (knots_[cell] - knots_[cell - 1]) / (knots_.back() - knots_.front());
      const double weight = width == 0 ? 0 : (width + 1.0 / knots_.size()) / 2;
      const double cells =
          early_[cell] / static_cast<double>(std::max<std::int64_t>(places_[cell] - places_[cell - 1], 1));
      work.stepped += weight * std::min(cells, 1.0);
      const double galloped = weight * std::clamp(cells - 1, 0.0, 1.0);
      work.galloped += galloped;
      work.reads += galloped * (1 + 2.0 * std::bit_width(static_cast<std::uint64_t>(cells)));
    }
    if (work.galloped > 0) work.reads /= work.galloped;
    // From here on, two warps in five have a lane that steps back.
    index_.shape.one_step = is_close_ && work.stepped > 0.016;
  }

  std::span<const double> knots_;
  BucketIndex index_;
  std::vector<std::int64_t> places_;
  /// For each cell, the number of places below its knot whose guess is that cell or a later one.
  std::vector<double> early_;
  bool is_close_ = true;
};

/// The middle of the narrowest run of a sixteenth of the knots.
double densest_place(std::span<const double> knots) {
  const std::size_t run = knots.size() / 16 + 1;
  std::size_t best = 0;
  for (std::size_t i = 0; i + run < knots.size(); ++i) {
    if (knots[i + run] - knots[i] < knots[best + run] - knots[best]) best = i;
  }
  return knots[best + run / 2];
}

/// Buckets are finest at an origin, and double in width some number of times from there to the far end. The origin
/// is an end of the axis, or the place where its knots are densest.
std::vector<lookup::axis> trials(const GridAxis& axis, bool is_double) {
  std::vector<lookup::axis> found;
  lookup::axis trial = axis.shape;
  trial.spacing = lookup::spacing::indexed;
  const auto add = [&](double origin, double scale) {
    trial.origin = origin;
    trial.scale = rounded(scale, is_double);
    const double farthest = std::max(trial.high - origin, origin - trial.low);
    if (std::isnormal(trial.scale) && farthest * trial.scale < 0x1p120) found.push_back(trial);
  };
  const auto add_binades = [&](double origin, std::initializer_list<int> counts) {
    const double farthest = std::max(trial.high - origin, origin - trial.low);
    for (const int count : counts) add(origin, (std::ldexp(1 - 0x1p-20, count) - 1) / farthest);
  };
  add_binades(trial.low, {1, 2, 4, 8, 16, 32});
  if (trial.low > 0) add(trial.low, 1 / trial.low);
  const double densest = densest_place(axis.knots);
  if (densest != trial.low) add_binades(densest, {4, 6, 7, 8, 12, 16});
  add_binades(trial.high, {2, 4, 8, 16});
  return found;
}

/// The trial with as many buckets as `most` allows, if that is at least one for each binade.
std::optional<lookup::axis> with_buckets(lookup::axis trial, bool is_double, std::uint32_t most) {
  trial.last_place = UINT32_MAX;
  // With the middle at 1, a place below it is minus its distance.
  trial.middle = 1;
  const std::uint32_t below = trial.origin == trial.low ? 0 : 1 - fine_place(trial, is_double, trial.low);
  for (trial.split = finest_split; trial.split >= 0; --trial.split) {
    const int shift = place_bits - trial.split;
    trial.middle = (below + (1U << shift) - 1) >> shift << shift;
    const std::uint32_t top = fine_place(trial, is_double, trial.high);
    if (top >> shift >= most) continue;
    trial.last_place = top;
    trial.buckets = {.type = lookup::scalar::u32, .records = (top >> shift) + 1};
    return trial;
  }
  return std::nullopt;
}

BucketIndex best_index(const GridAxis& axis, bool is_double, std::uint32_t most) {
  // A long axis is judged by an even sample of its knots, with as many fewer buckets.
  const std::size_t thinning = std::bit_floor(axis.knots.size() / 4096 + 1);
  std::vector<double> sample;
  for (std::size_t i = 0; i + 1 < axis.knots.size(); i += thinning) sample.push_back(axis.knots[i]);
  sample.push_back(axis.knots.back());

  std::optional<lookup::axis> best;
  double least = HUGE_VAL;
  for (const lookup::axis& trial : trials(axis, is_double)) {
    const auto tried = with_buckets(trial, is_double, std::max<std::uint32_t>(most / thinning, 32));
    if (!tried) continue;
    const SearchWork work = LineFitter(*tried, sample, is_double).fit().work;
    // A warp waits for its slowest lane, so even a rare search weighs heavily.
    const double cost = work.stepped + work.galloped * work.reads * 4 + (tried->middle == 0 ? 0 : 0.005);
    if (cost < least) best = trial;
    least = std::min(least, cost);
  }
  if (!best) return {axis.shape};
  return LineFitter(*with_buckets(*best, is_double, most), axis.knots, is_double).fit();
}

}  // namespace

const BucketIndex& bucket_index(const GridAxis& axis, bool is_double, double bytes_a_knot) {
  // Up to 32 buckets have a bank each.
  const double buckets = bytes_a_knot * static_cast<double>(std::bit_ceil(axis.knots.size())) / 4;
  const auto most = static_cast<std::uint32_t>(std::clamp(buckets, 32.0, 0x1p20));
  const auto [known, is_new] = axis.indexes.try_emplace(most, BucketIndex{axis.shape});
  if (is_new && axis.shape.high > axis.shape.low) known->second = best_index(axis, is_double, most);
  return known->second;
}

const BucketIndex& index_behind(const GridAxis& axis, const lookup::axis& indexed) {
  return std::ranges::find_if(axis.indexes,
                              [&](const auto& known) {
                                const lookup::axis& shape = known.second.shape;
                                return shape.buckets.records == indexed.buckets.records &&
                                       shape.split == indexed.split && shape.origin == indexed.origin &&
                                       shape.scale == indexed.scale;
                              })
      ->second;
}

}  // namespace warptab::lut
