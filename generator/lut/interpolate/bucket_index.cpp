// Builds a bucket index in two steps.
//
// The first chooses the buckets. They are finest at an origin and double in width some number of times from there, so
// we try a few origins and numbers of doublings on a sample of the knots, and keep the pair that leaves the least
// searching.
//
// The second fits a line to each bucket. Plot each knot's number against its place. The line must pass on or above
// every one of those points, so that no guess is too low, and should lie as low as that allows, so that few are too
// high. For example, if the knots 7, 8 and 9 have the places 10, 20 and 40 in their bucket, the chord through the
// first and the last rises by 1/15 of a cell for each place. It passes under knot 8, at 7 2/3, and so is lifted by a
// third. It then reaches 7 at the place 5, and 9 at the place 35, so the places 5 to 9 and 35 to 39 must step back.
// Knots that follow a smooth rule lie almost on a line, and one bucket then serves dozens of them.
#include "lut/interpolate/bucket_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <warptab/detail/lut/bucket_index.hpp>

#include "lut/interpolate/axes.hpp"

namespace warptab::lut {
namespace {

constexpr int place_bits = detail::mantissa_bits<float>;
/// Leaves a line five bits of slope.
constexpr int finest_split = place_bits - 5;

/// The inputs that an index serves.
struct IndexedRange {
  double low;
  double high;
  bool is_double;

  std::uint32_t place(const lookup::bucket_index& index, double x) const {
    return is_double ? lookup::place_of(index, x) : lookup::place_of(index, static_cast<float>(x));
  }

  /// The place with all of its bits, as `origin_place` and `top_place` count it.
  std::uint32_t full_place(lookup::bucket_index index, double x) const {
    index.slope_bits = place_bits - index.split;
    return place(index, x);
  }
};

std::uint32_t bucket_count(const lookup::bucket_index& index) {
  return (index.top_place >> (place_bits - index.split)) + 1;
}

/// Fits the lines of one list of knots.
class LineFitter {
 public:
  LineFitter(const lookup::bucket_index& index, KnotList knots, const IndexedRange& range)
      : index_(index), knots_(knots), end_place_(range.place(index, range.high) + 1), early_(knots.size() + 1) {
    for (const double x : knots) places_.push_back(range.place(index, x));
  }

  /// The word of the next bucket's line.
  std::uint32_t next_line() {
    bucket_.start = bucket_.end;
    bucket_.end = std::min(bucket_.start + bucket_width(), end_place_);
    bucket_.first = bucket_.last;
    while (bucket_.last + 1 < std::ssize(places_) && places_[bucket_.last + 1] < bucket_.end) ++bucket_.last;
    const Line line = best_line();
    for_each_early_cell(line, [&](std::int64_t cell, double places) { early_[cell] += places; });
    within_one_cell_ = within_one_cell_ && is_within_one_cell(line);
    // The runtime adds the slope times the whole place, not the place within the bucket.
    return static_cast<std::uint32_t>(line.height + line.slope - line.slope * bucket_.start);
  }

  /// Whether no guess so far is two cells too high.
  bool within_one_cell() const { return within_one_cell_; }

  /// Adds this list's work, with a weight. `reads` is summed over all inputs, not yet over those that gallop.
  void add_work(SearchWork& work, double list_weight) const {
    for (std::size_t cell = 1; cell < knots_.size(); ++cell) {
      if (knots_[cell] == knots_[cell - 1]) continue;
      const double width = (knots_[cell] - knots_[cell - 1]) / (knots_.back() - knots_.front());
      const double weight = list_weight * (width + 1.0 / knots_.size()) / 2;
      const double cells =
          early_[cell] / static_cast<double>(std::max<std::int64_t>(places_[cell] - places_[cell - 1], 1));
      work.stepped += weight * std::min(cells, 1.0);
      const double galloped = weight * std::clamp(cells - 1, 0.0, 1.0);
      work.galloped += galloped;
      work.reads += galloped * (1 + 2.0 * std::bit_width(static_cast<std::uint64_t>(cells)));
    }
  }

 private:
  /// Its places, the cell in which it starts, and the last cell that starts in it.
  struct Bucket {
    std::int64_t start = 0, end = 0, first = 0, last = 0;
  };

  /// In cells, times 2^fraction_bits. The height is a multiple of 2^slope_bits, since the slope takes the bits below.
  struct Line {
    std::int64_t height, slope;
  };

  std::int64_t bucket_width() const { return std::int64_t{1} << index_.slope_bits; }

  std::int64_t guess(Line line, std::int64_t place) const {
    return (line.height + line.slope * (place - bucket_.start + 1)) >> index_.fraction_bits;
  }

  Line lowest_line(std::int64_t slope) const {
    std::int64_t height = (bucket_.first << index_.fraction_bits) - slope;
    for (std::int64_t cell = bucket_.first + 1; cell <= bucket_.last; ++cell) {
      height = std::max(height, (cell << index_.fraction_bits) - slope * (places_[cell] - bucket_.start + 1));
    }
    return {(height + bucket_width() - 1) & -bucket_width(), slope};
  }

  /// Calls visit(cell, places) for each cell that the line reaches too early, with the number of places by which.
  template <class Visit>
  void for_each_early_cell(Line line, Visit visit) const {
    for (std::int64_t cell = guess(line, bucket_.end - 1); cell > bucket_.first; --cell) {
      const auto rise = static_cast<double>((cell << index_.fraction_bits) - line.height);
      const double reached = line.slope == 0 ? 0 : std::max(rise / line.slope - 1, 0.0);
      // Inputs just below a knot share its place.
      visit(cell, (cell <= bucket_.last ? places_[cell] + 0.5 : bucket_.end) - bucket_.start - reached);
    }
  }

  /// A level line always serves. The others rise as the knots do, or by a cell, which meets a lone knot exactly.
  Line best_line() const {
    Line best = lowest_line(0);
    const std::int64_t held = bucket_.last - bucket_.first;
    if (held == 0) return best;
    const std::int64_t run = std::max<std::int64_t>(places_[bucket_.last] - places_[bucket_.first + 1], 1);
    const std::int64_t chord = ((held - 1) << index_.fraction_bits) / run;
    const std::int64_t one_cell = std::int64_t{1} << (index_.fraction_bits - index_.slope_bits);
    double least = HUGE_VAL;
    for (const std::int64_t slope : {std::int64_t{0}, held * one_cell, chord, chord + 1}) {
      const Line line = lowest_line(std::min(slope, bucket_width() - 1));
      if (guess(line, bucket_.end - 1) >= std::ssize(places_)) continue;
      double early_places = 0;
      for_each_early_cell(line, [&](std::int64_t /*cell*/, double places) { early_places += places; });
      if (early_places < least) best = line;
      least = std::min(least, early_places);
    }
    return best;
  }

  /// The worst inputs lie just below a knot, or at the bucket's end.
  bool is_within_one_cell(Line line) const {
    for (std::int64_t cell = bucket_.first + 1; cell <= bucket_.last; ++cell) {
      if (guess(line, places_[cell]) > cell) return false;
    }
    return guess(line, bucket_.end - 1) <= bucket_.last + 1;
  }

  const lookup::bucket_index& index_;
  KnotList knots_;
  std::int64_t end_place_;
  std::vector<std::int64_t> places_;
  Bucket bucket_;
  /// For each cell, the number of places below its knot whose guess is that cell or a later one.
  std::vector<double> early_;
  bool within_one_cell_ = true;
};

/// A line has 32 bits. The cell takes its share, the slope enough for the fullest bucket, and height and slope divide
/// the rest evenly.
void divide_bits(lookup::bucket_index& index, std::span<const KnotList> lists, const IndexedRange& range) {
  index.slope_bits = 0;
  std::size_t longest = 1;
  std::uint32_t fullest = 0;
  for (const KnotList knots : lists) {
    longest = std::max(longest, knots.size());
    std::vector<std::uint32_t> held(bucket_count(index));
    for (const double x : knots) fullest = std::max(fullest, ++held[range.place(index, x)]);
  }
  const int spare = 32 - static_cast<int>(std::bit_width(std::max<std::size_t>(longest - 1, 1)));
  const int rise = std::min({static_cast<int>(std::bit_width(fullest)), 8, spare - 2});
  index.slope_bits = std::min((spare + rise) / 2, place_bits - index.split);
  index.fraction_bits = 2 * index.slope_bits - std::min(rise, index.slope_bits - 1);
}

BucketIndex with_lines(const lookup::bucket_index& buckets, std::span<const KnotList> lists,
                       const IndexedRange& range) {
  BucketIndex index{buckets, std::vector<std::uint32_t>(bucket_count(buckets) * lists.size())};
  index.shape.lists = lists.size();
  divide_bits(index.shape, lists, range);
  bool within_one_cell = true;
  for (std::size_t list = 0; list < lists.size(); ++list) {
    LineFitter fitter(index.shape, lists[list], range);
    for (std::size_t i = list; i < index.lines.size(); i += lists.size()) index.lines[i] = fitter.next_line();
    fitter.add_work(index.work, 1.0 / lists.size());
    within_one_cell = within_one_cell && fitter.within_one_cell();
  }
  if (index.work.galloped > 0) index.work.reads /= index.work.galloped;
  // From here on, two warps in five have a lane that steps back.
  index.shape.one_step = within_one_cell && index.work.stepped > 0.016;
  return index;
}

/// The middle of the narrowest run of a sixteenth of the knots.
double densest_knot(KnotList knots) {
  const std::size_t run = knots.size() / 16 + 1;
  std::size_t best = 0;
  for (std::size_t i = 0; i + run < knots.size(); ++i) {
    if (knots[i + run] - knots[i] < knots[best + run] - knots[best]) best = i;
  }
  return knots[best + run / 2];
}

/// The origins and scales that are worth trying. The origin is an end of the range, or where the knots are densest.
std::vector<lookup::bucket_index> origins_and_scales(KnotList knots, const IndexedRange& range) {
  std::vector<lookup::bucket_index> found;
  const auto farthest = [&](double origin) { return std::max(range.high - origin, origin - range.low); };
  const auto add = [&](double origin, double scale) {
    scale = rounded(scale, range.is_double);
    if (std::isnormal(scale) && farthest(origin) * scale < 0x1p120) found.push_back({origin, scale});
  };
  const auto add_doublings = [&](double origin, std::initializer_list<int> counts) {
    for (const int count : counts) add(origin, (std::ldexp(1 - 0x1p-20, count) - 1) / farthest(origin));
  };
  add_doublings(range.low, {1, 2, 4, 8, 16, 32});
  if (range.low > 0) add(range.low, 1 / range.low);
  const double densest = densest_knot(knots);
  if (densest != range.low) add_doublings(densest, {4, 6, 7, 8, 12, 16});
  add_doublings(range.high, {2, 4, 8, 16});
  return found;
}

/// Splits the binades into as many buckets as `most` allows, if that is at least one for each.
std::optional<lookup::bucket_index> with_buckets(lookup::bucket_index index, const IndexedRange& range,
                                                 std::uint32_t most) {
  index.top_place = UINT32_MAX;
  // With the origin at place 1, a place below it is minus its distance.
  index.origin_place = 1;
  const std::uint32_t below = index.origin == range.low ? 0 : 1 - range.full_place(index, range.low);
  for (index.split = finest_split; index.split >= 0; --index.split) {
    const int shift = place_bits - index.split;
    index.origin_place = (below + (1U << shift) - 1) >> shift << shift;
    const std::uint32_t top = range.full_place(index, range.high);
    if (top >> shift >= most) continue;
    index.top_place = top;
    return index;
  }
  return std::nullopt;
}

/// Every `step`th knot, and the last.
std::vector<double> thinned(KnotList knots, std::size_t step) {
  std::vector<double> sample;
  for (std::size_t i = 0; i + 1 < knots.size(); i += step) sample.push_back(knots[i]);
  sample.push_back(knots.back());
  return sample;
}

}  // namespace

BucketIndex build_index(std::span<const KnotList> lists, double low, double high, std::uint32_t most_buckets,
                        bool is_double) {
  const IndexedRange range{low, high, is_double};
  // Buckets are judged by a few of the lists. Long ones are thinned, and get as many fewer buckets.
  constexpr std::size_t most_lists = 8;
  const KnotList longest = std::ranges::max(lists, {}, &KnotList::size);
  const std::size_t step = std::bit_floor(longest.size() / 4096 + 1);
  std::vector<std::vector<double>> sample;
  for (std::size_t i = 0; i < lists.size(); i += (lists.size() - 1) / most_lists + 1) {
    sample.push_back(thinned(lists[i], step));
  }
  const std::vector<KnotList> sample_lists(sample.begin(), sample.end());

  // Where no scale serves, one bucket holds all the knots.
  lookup::bucket_index best{.scale = 0};
  double least = HUGE_VAL;
  for (const lookup::bucket_index& trial : origins_and_scales(longest, range)) {
    const auto coarse =
        with_buckets(trial, range, std::max<std::uint32_t>(most_buckets / step, std::min(most_buckets, 32U)));
    if (!coarse) continue;
    const SearchWork work = with_lines(*coarse, sample_lists, range).work;
    // A warp waits for its slowest lane, so even a rare search weighs heavily.
    const double cost = work.stepped + work.galloped * work.reads * 4 + (coarse->origin_place == 0 ? 0 : 0.005);
    if (cost < least) best = *with_buckets(trial, range, most_buckets);
    least = std::min(least, cost);
  }
  return with_lines(best, lists, range);
}

}  // namespace warptab::lut
