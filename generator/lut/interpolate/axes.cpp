#include "lut/interpolate/axes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <optional>
#include <warptab/detail/lut/locate.hpp>

namespace warptab::lut {
namespace {

using lookup::spacing;

/// Gives the runtime an axis's knots before they have been laid out.
struct KnotMemory {
  std::span<const double> knots;

  template <class T, int N>
  exact::record<T, N> read(const lookup::array& /*from*/, u32 record, u32 /*first*/) const {
    return {{static_cast<T>(knots[record])}};
  }
};

template <class Real>
Place place_on(const lookup::axis& axis, std::span<const double> knots, Real x) {
  const auto found = lookup::locate_on(axis, KnotMemory{knots}, x, {lookup::outside::clamp});
  return {found.cell, found.t};
}

Place place_on(const lookup::axis& axis, std::span<const double> knots, bool is_double, double x) {
  return is_double ? place_on(axis, knots, x) : place_on(axis, knots, static_cast<float>(x));
}

std::uint32_t piece_of(const lookup::axis& axis, bool is_double, double x) {
  return is_double ? lookup::piece_of(axis.binades, lookup::binade_distance(axis.binades, x))
                   : lookup::piece_of(axis.binades, lookup::binade_distance(axis.binades, static_cast<float>(x)));
}

/// Sets `first_piece`, and returns the number of pieces from one end of the axis to the other.
std::uint64_t count_pieces(lookup::axis& axis, bool is_double) {
  const bool rising = axis.binades.sign > 0;
  axis.binades.first_piece = 0;
  axis.binades.first_piece = piece_of(axis, is_double, rising ? axis.low : axis.high);
  return std::uint64_t{piece_of(axis, is_double, rising ? axis.high : axis.low)} + 1;
}

lookup::axis span_of(double low, double high, std::uint32_t cells, bool is_double) {
  // Adding 0 turns -0 into 0, which the clamps rely on.
  lookup::axis axis{.low = rounded(low, is_double) + 0.0, .high = rounded(high, is_double) + 0.0};
  axis.records = cells + 1;
  axis.last_cell = cells == 0 ? 0 : cells - 1;
  if (high > low) axis.density = rounded(std::min<double>(cells / (high - low), is_double ? 1e308 : 3e38), is_double);
  return axis;
}

/// How far knots lie from an even spacing.
struct Evenness {
  /// The largest distance, in cells.
  double deviation = 0;
  /// Whether the type holds them all, and they are exactly a step apart, as small integers are.
  bool exact = true;
};

Evenness evenness(std::span<const double> knots, bool is_double) {
  const double step = (knots.back() - knots.front()) / (knots.size() - 1);
  Evenness found;
  for (std::size_t i = 0; i < knots.size(); ++i) {
    found.deviation = std::max(found.deviation, std::abs((knots[i] - knots.front()) / step - i));
    found.exact =
        found.exact && rounded(knots[i], is_double) == knots[i] && std::fma(i, step, knots.front() - knots[i]) == 0;
  }
  return found;
}

/// Whether a uniform axis puts both ends on their records, and each knot within `slack` cells of its true place.
bool places_knots(const lookup::axis& axis, std::span<const double> knots, bool is_double, double slack) {
  const Place bottom = place_on(axis, {}, is_double, axis.low);
  const Place top = place_on(axis, {}, is_double, axis.high);
  if (bottom.cell != 0 || bottom.t != 0 || top.cell != knots.size() - 1) return false;
  const double density = (knots.size() - 1) / (knots.back() - knots.front());
  for (std::size_t i = 0; i < knots.size(); ++i) {
    const double x = rounded(knots[i], is_double);
    const Place place = place_on(axis, {}, is_double, x);
    const double miss = (static_cast<double>(place.cell) - i) + place.t - (x - knots[i]) * density;
    if (!(std::abs(miss) <= slack)) return false;
  }
  return true;
}

/// Tries the formulas in the order of their cost. Subtracting the origin first takes an instruction, and so does
/// scaling by a power of two, but only those can meet every knot exactly.
std::optional<lookup::axis> uniform_formula(std::span<const double> knots, bool is_double, double slack) {
  const std::uint32_t cells = knots.size() - 1;
  lookup::axis axis = span_of(knots.front(), knots.back(), cells, is_double);
  lookup::even_cells& even = axis.even;
  for (const int extras : {0, 1, 2, 3}) {
    even.origin = extras % 2 == 1 ? axis.low : 0;
    even.cells = extras >= 2 ? std::bit_ceil(cells) : cells;
    even.top = cells / even.cells;
    even.scale = rounded(even.top / (axis.high - axis.low), is_double);
    for (int nudge = 0; nudge < 3 && std::isnormal(even.scale); ++nudge) {
      even.offset = rounded((even.origin - axis.low) * even.scale, is_double) + 0.0;
      if (std::fma(axis.low - even.origin, even.scale, even.offset) > 0) {
        even.offset = next_real(even.offset, is_double, false);
      }
      if (places_knots(axis, knots, is_double, slack)) return axis;
      even.scale = next_real(even.scale, is_double, true);
    }
  }
  return std::nullopt;
}

/// Turns a searched axis into a guessed one, if no guess is too low. Guesses never fall, so the knots show that.
void try_guessing(GridAxis& axis, bool is_double) {
  const std::span<const double> knots = axis.knots;
  lookup::axis guessed = axis.shape;
  guessed.spacing = spacing::guessed;
  lookup::even_cells& even = guessed.even;
  even.cells = knots.size() - 1;
  const double margin = evenness(knots, is_double).deviation + even.cells * 0x1p-21;
  even.origin = guessed.low;
  even.scale = rounded(1 / (guessed.high - guessed.low), is_double);
  even.offset = rounded(margin / even.cells, is_double);
  if (!(margin < 0.25) || !std::isnormal(even.scale)) return;
  for (std::uint32_t i = 1; i < knots.size(); ++i) {
    if (place_on(guessed, knots, is_double, knots[i]).cell != i) return;
  }
  axis.shape = guessed;
}

/// Whether each knot starts its own cell, and the number before it lies in the cell before.
bool has_exact_cells(const lookup::axis& axis, std::span<const double> knots, bool is_double) {
  for (std::uint32_t i = 1; i < knots.size(); ++i) {
    const Place on = place_on(axis, {}, is_double, knots[i]);
    const Place before = place_on(axis, {}, is_double, next_real(knots[i], is_double, false));
    if (on.cell != i || on.t != 0 || before.cell != i - 1) return false;
  }
  return true;
}

/// The constants that put the ends of the axis at 0 and at `cells`, by the runtime's own logarithm.
template <class Real>
lookup::log_cells log_formula(double low, double high, double cells) {
  lookup::log_cells formula{.first_binade = std::ilogb(low)};
  formula.first_binade += static_cast<int>(lookup::split_log<Real>(formula, low).binades);
  formula.first_rest = lookup::split_log<Real>(formula, low).rest;
  const auto top = lookup::split_log<Real>(formula, high);
  const double rest = top.rest - formula.first_rest;
  formula.in_unit = static_cast<Real>(cells / std::fma(top.binades, std::numbers::ln2, rest));
  if (top.binades == 0) return formula;
  formula.in_binade = static_cast<Real>(formula.in_unit * std::numbers::ln2);
  const double left = std::fma(-rest, formula.in_unit, std::fma(-top.binades, formula.in_binade, cells));
  formula.in_binade_error = static_cast<Real>(left / top.binades);
  return formula;
}

/// Knots count as even in the logarithm if they are so to within the rounding of the code that made them.
std::optional<lookup::axis> geometric_formula(const GridAxis& searched, bool is_double) {
  lookup::axis axis = searched.shape;
  const std::uint32_t cells = axis.records - 1;
  const double limit = is_double ? 0x1p1000 : 0x1p120;
  if (cells < 2 || (!is_double && cells > 1 << 16) || axis.low < 1 / limit || axis.high > limit) return std::nullopt;
  axis.spacing = spacing::geometric;
  axis.knots = {};
  axis.geometric = (is_double ? log_formula<double> : log_formula<float>)(axis.low, axis.high, cells);
  if (place_on(axis, {}, is_double, axis.high).cell != cells) {
    // The top must fall on its own record, which is exact there.
    lookup::log_cells& formula = axis.geometric;
    if (formula.in_binade == 0) formula.in_unit = next_real(formula.in_unit, is_double, true);
    if (formula.in_binade != 0)
      formula.in_binade_error += next_real(formula.in_binade, is_double, true) - formula.in_binade;
    formula.in_binade_error = rounded(formula.in_binade_error, is_double);
    if (place_on(axis, {}, is_double, axis.high).cell != cells) return std::nullopt;
  }
  const double size = std::max(std::abs(exact::log(axis.low)), std::abs(exact::log(axis.high)));
  const double slack = axis.geometric.in_unit * (is_double ? 0x1p-51 * (4 + size) : 0x1p-22);
  for (std::uint32_t i = 0; i <= cells; ++i) {
    const Place place = place_on(axis, {}, is_double, searched.knots[i]);
    if (!(std::abs(static_cast<double>(place.cell) - i + place.t) <= std::min(slack, 0.01))) return std::nullopt;
  }
  return axis;
}

}  // namespace

GridAxis searched_axis(std::span<const double> knots, bool is_double, bool logarithmic) {
  GridAxis axis{span_of(knots.front(), knots.back(), knots.size() - 1, is_double)};
  for (const double knot : knots) axis.knots.push_back(rounded(knot, is_double) + 0.0);
  axis.shape.spacing = spacing::searched;
  axis.shape.logarithmic = logarithmic;
  if (logarithmic && axis.shape.high > axis.shape.low) {
    const double span = exact::log(axis.shape.high) - exact::log(axis.shape.low);
    axis.shape.density = rounded((knots.size() - 1) / std::max(span, 1e-30), is_double);
  }
  axis.shape.knots = {.type = is_double ? lookup::scalar::f64 : lookup::scalar::f32, .records = axis.shape.records};
  // After a jump at the top there is no cell to step back into.
  if (knots.size() > 1 && axis.knots.end()[-2] == axis.knots.back()) ++axis.shape.last_cell;
  return axis;
}

GridAxis sampled_axis(std::span<const double> knots, bool is_double, bool logarithmic, bool exact_cells) {
  GridAxis axis = searched_axis(knots, is_double, logarithmic);
  if (logarithmic && !exact_cells && axis.shape.high > axis.shape.low) {
    if (const auto geometric = geometric_formula(axis, is_double)) return {*geometric};
  }
  // Beyond this many cells a float has no bits left for t.
  constexpr std::size_t most_cells = std::size_t{1} << 22;
  if (logarithmic || knots.front() == knots.back() || (!is_double && knots.size() > most_cells + 1)) return axis;

  // Knots count as uniform if they are so to within the rounding that any input suffers.
  const double cells = knots.size() - 1;
  const double size = std::max(std::abs(knots.front()), std::abs(knots.back())) / (knots.back() - knots.front());
  const double noise =
      std::min(cells * (is_double ? 0x1p-51 * std::max(size, 1.0) : 0x1p-24), is_double ? 1e-12 * cells : 1);
  const Evenness even = evenness(knots, is_double);
  if (even.deviation <= noise && even.deviation < 0.25) {
    const auto uniform = uniform_formula(knots, is_double, even.exact ? 0 : 3 * noise);
    if (uniform && (!exact_cells || has_exact_cells(*uniform, axis.knots, is_double))) return {*uniform};
  }
  try_guessing(axis, is_double);
  return axis;
}

GridAxis uniform_pieces(double low, double high, std::uint32_t cells, bool is_double) {
  lookup::axis axis = span_of(low, high, cells, is_double);
  axis.records = cells;
  lookup::even_cells& even = axis.even;
  // Just short of the count, so that the top of the axis falls in the last cell.
  even.cells = next_real(cells, is_double, false);
  even.scale = rounded(1 / (axis.high - axis.low), is_double);
  even.offset = rounded(-axis.low * even.scale, is_double) + 0.0;
  if (std::fma(axis.low, even.scale, even.offset) != 0) {
    even.origin = axis.low;
    even.offset = 0;
  }
  return {axis};
}

GridAxis searched_pieces(std::span<const double> knots, bool is_double) {
  GridAxis axis = searched_axis(knots, is_double);
  axis.shape.records = knots.size() - 1;
  axis.shape.last_cell = axis.shape.records - 1;
  axis.shape.absolute = true;
  return axis;
}

GridAxis binade_pieces(double low, double high, double origin, int split, bool is_double) {
  lookup::axis axis = span_of(low, high, 1, is_double);
  axis.spacing = spacing::binades;
  axis.binades.sign = origin <= low ? 1 : -1;
  axis.binades.offset = rounded(-origin * axis.binades.sign, is_double) + 0.0;
  axis.binades.split = split;
  axis.records = count_pieces(axis, is_double);
  axis.last_cell = axis.records - 1;
  return {axis};
}

double next_real(double value, bool is_double, bool upward) {
  const double toward = upward ? HUGE_VAL : -HUGE_VAL;
  return is_double ? std::nextafter(value, toward)
                   : std::nextafter(static_cast<float>(value), static_cast<float>(toward));
}

Place locate(const GridAxis& axis, bool is_double, double x) { return place_on(axis.shape, axis.knots, is_double, x); }

const BucketIndex& bucket_index(const GridAxis& axis, bool is_double, double bytes_a_knot) {
  // Up to 32 buckets have a bank each.
  const double buckets = bytes_a_knot * static_cast<double>(std::bit_ceil(axis.knots.size())) / 4;
  const auto most = static_cast<std::uint32_t>(std::clamp(buckets, 32.0, 0x1p20));
  const auto [known, is_new] = axis.indexes.try_emplace(most);
  const KnotList lists[] = {axis.knots};
  if (is_new) known->second = build_index(lists, axis.shape.low, axis.shape.high, most, is_double);
  return known->second;
}

void index_lists(GridAxis& axis, std::span<const KnotList> lists, bool is_double) {
  std::size_t knots = 0;
  for (const KnotList list : lists) knots += list.size();
  // A bucket for every one or two knots. The knot that is read to check a guess is needed anyway if it is one too high.
  // Past a few megabytes, the index would lose its place in a GPU's second-level cache to the values.
  constexpr std::size_t most_lines = 1 << 21;
  const std::size_t buckets = std::min(std::bit_ceil(knots / lists.size()) / 2, most_lines / lists.size());
  const auto most = static_cast<std::uint32_t>(std::max<std::size_t>(buckets, 8));
  const BucketIndex& index = axis.indexes[most] = build_index(lists, axis.shape.low, axis.shape.high, most, is_double);
  axis.shape.index = index.shape;
  axis.shape.buckets = {.type = lookup::scalar::u32, .records = static_cast<u32>(index.lines.size())};
}

lookup::axis indexed_shape(const GridAxis& axis, bool is_double, double bytes_a_knot) {
  const BucketIndex& index = bucket_index(axis, is_double, bytes_a_knot);
  lookup::axis shape = axis.shape;
  // Bisection beats an index of one bucket.
  if (index.shape.scale == 0) return shape;
  shape.spacing = spacing::indexed;
  shape.index = index.shape;
  shape.buckets = {.type = lookup::scalar::u32, .records = static_cast<u32>(index.lines.size())};
  return shape;
}

const BucketIndex& index_behind(const GridAxis& axis, const lookup::axis& indexed) {
  const auto is_behind = [&](const auto& known) {
    const BucketIndex& index = known.second;
    return index.lines.size() == indexed.buckets.records && index.shape.split == indexed.index.split &&
           index.shape.origin == indexed.index.origin && index.shape.scale == indexed.index.scale;
  };
  return std::ranges::find_if(axis.indexes, is_behind)->second;
}

}  // namespace warptab::lut
