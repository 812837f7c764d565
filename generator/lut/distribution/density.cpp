#include "lut/distribution/density.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>

#include "lut/formula/chebyshev.hpp"
#include "lut/formula/precise.hpp"

namespace warptab::lut {
namespace {

constexpr std::size_t most_density_cells = 1 << 22;
/// How near its ends a cell's series is compared with the density, as a share of its width.
constexpr double end_offset = 0x1p-50;

struct Span {
  Wide low;
  Wide high;

  double width() const { return (high - low).high; }
  /// Counted from the nearer end, which keeps every digit of the distance from there.
  Wide at(Wide share) const { return share.high < 0.5 ? low + share * width() : high - (1 - share) * width(); }
  /// Whether a Wide has too few digits left for points inside it.
  bool is_indivisible() const {
    return width() < std::max({0x1p-1000, std::abs(low.low) * 0x1p-30, std::abs(high.low) * 0x1p-30});
  }
};

/// The series are in u, which runs from -1 to 1 over the span.
struct DensityCell {
  Span span;
  std::vector<double> density;
  /// From the start of the cell.
  std::vector<double> integral;
  /// The probability of this cell and all before it.
  Wide reached;

  DensityCell(Span place, std::vector<double> series)
      : span(place), density(std::move(series)), integral(density.size() + 1) {
    const auto term = [&](std::size_t k) { return k < density.size() ? density[k] : 0; };
    for (std::size_t k = integral.size(); k-- > 1;) {
      integral[k] = ((k == 1 ? 2 : 1) * term(k - 1) - term(k + 1)) / (2 * static_cast<double>(k));
      integral[0] += k % 2 == 1 ? integral[k] : -integral[k];
    }
  }

  double mass() const { return chebyshev_sum(integral, 1); }

  /// Newton's method, which falls back on bisection where a step would leave the bracket.
  double place_of(double wanted) const {
    double below = -1;
    double above = 1;
    double u = std::clamp(2 * wanted / mass() - 1, below, above);
    for (int step = 0; step < 100; ++step) {
      const double excess = chebyshev_sum(integral, u) - wanted;
      (excess < 0 ? below : above) = u;
      double next = u - excess / chebyshev_sum(density, u);
      if (!(next >= below && next <= above)) next = std::midpoint(below, above);
      if (std::abs(next - u) < 0x1p-48) return next;
      u = next;
    }
    return u;
  }
};

/// Cuts the support into cells, from one end to the other. With `sign` = -1 it works on the negated variable.
class Integrator {
 public:
  Integrator(const Density& density, int sign) : density_(density), sign_(sign) {
    for (const Wide x : density.points) points_.push_back(x * sign);
    if (sign < 0) std::ranges::reverse(points_);
    unit_ = least_total();
  }

  /// The cells that hold any probability. Their masses, and `reached`, are on the same arbitrary scale.
  std::vector<DensityCell> cells() && {
    for (std::size_t i = 1; i < points_.size(); ++i) {
      std::vector<Span> waiting = {{points_[i - 1], points_[i]}};
      while (!waiting.empty()) {
        const Span span = waiting.back();
        waiting.pop_back();
        if (take(span)) continue;
        waiting.push_back({span.at(0.5), span.high});
        waiting.push_back({span.low, span.at(0.5)});
      }
    }
    return std::move(cells_);
  }

 private:
  [[noreturn]] void refuse(std::string_view fault, Wide x) const {
    fail(density_.where, "the density {} {} = {:.9g}", fault, density_.variable, x.high * sign_ + 0.0);
  }

  Scaled density_at(Wide x) const {
    const Scaled y = density_.at(x * sign_);
    if (std::isnan(y.digits.size())) refuse("has no value (NaN) at", x);
    if (y.digits.could_be_zero() || !std::isfinite(y.digits.uncertainty)) return Estimate{};
    if (y.digits.value.high < 0) refuse("is negative at", x);
    return y;
  }

  /// About the least that the whole integral can be, from the density at many distances from each point.
  Scaled least_total() const {
    Scaled total = Estimate{};
    for (std::size_t i = 1; i < points_.size(); ++i) {
      const Span span{points_[i - 1], points_[i]};
      for (double share = 0.5; share >= end_offset && !span.is_indivisible(); share /= 128) {
        for (const Wide x : {span.at(share), span.at(1 - share)}) {
          const Scaled mass = density_at(x) * Estimate{span.width() * share};
          if (std::isfinite(mass.digits.size())) total = std::max(total, mass);
        }
      }
    }
    if (total.digits.size() == 0) fail(density_.where, "the density is zero everywhere");
    return Scaled({total.digits.value}, total.exponent);
  }

  /// The density as a mass for each unit of u.
  Estimate height(const Span& span, Wide share) const {
    const Estimate y = (density_at(span.at(share)) * Estimate{span.width() / 2} / unit_).plain();
    if (!std::isfinite(y.size())) refuse("has no finite integral near", span.at(share));
    return y;
  }

  std::optional<std::vector<double>> converged_series(const Span& span) const {
    static const ChebyshevNodes nodes(24);
    std::vector<Wide> values;
    double largest = 0;
    double uncertainty = 0;
    for (int node = 0; node < nodes.count(); ++node) {
      const Estimate y = height(span, (nodes[node] + 1) * 0.5);
      values.push_back(y.value);
      largest = std::max(largest, y.size());
      uncertainty = std::max(uncertainty, y.uncertainty);
    }
    // The nodes could all miss a steep rise towards an end.
    const double at_start = height(span, end_offset).value.high;
    const double at_end = height(span, 1 - end_offset).value.high;
    if (std::max({largest, at_start * end_offset, at_end * end_offset}) < negligible_probability) {
      return std::vector{largest / 2};
    }

    std::vector<double> series;
    std::ranges::transform(nodes.series_through(values), std::back_inserter(series), &Wide::high);
    const double allowed = largest * 0x1p-50 + 4 * uncertainty;
    const double left_out = std::abs(series.end()[-1]) + std::abs(series.end()[-2]);
    const double at_ends = std::abs(chebyshev_sum(series, 2 * end_offset - 1) - at_start) +
                           std::abs(chebyshev_sum(series, 1 - 2 * end_offset) - at_end);
    if (left_out > allowed || at_ends > 64 * allowed) return std::nullopt;
    while (series.size() > 1 && std::abs(series.back()) < allowed / 32) series.pop_back();
    return series;
  }

  bool is_point(Wide x) const { return std::binary_search(points_.begin(), points_.end(), x); }

  /// A span that cannot be halved has its probability spread evenly. At one of the points it may hold a pole, as at 0
  /// in gamma(0.01), and the density there is taken to be a power of the distance.
  std::vector<double> series_of_indivisible(const Span& span) const {
    const double middle = height(span, 0.5).value.high;
    if (middle < negligible_probability) return {middle};
    if (!is_point(span.low) && !is_point(span.high)) {
      if (middle < 0x1p-40) return {middle};
      if (std::optional<std::vector<double>> series = converged_series(span)) return *series;
      refuse("has no finite integral near", span.low);
    }
    // Each halving of the distance leaves this share of the mass. It is 2^-k if the mass grows with the k-th power.
    const double kept = height(span, is_point(span.low) ? 0.25 : 0.75).value.high / middle / 2;
    if (!(kept < 1 - 0x1p-30)) refuse("has no finite integral near", is_point(span.low) ? span.low : span.high);
    if (kept == 0) return {middle};
    const Wide power = -precise::evaluate(precise::Function::log, kept) / precise::evaluate(precise::Function::log, 2);
    return {middle / kept / power.high / 2};
  }

  /// Adds the span as a cell, unless it must be halved.
  bool take(const Span& span) {
    if (++tried_ > most_density_cells) refuse("changes too quickly to be integrated near", span.low);
    const Wide before = cells_.empty() ? 0 : cells_.back().reached;
    const bool is_last_try = span.is_indivisible();
    const std::optional<std::vector<double>> series =
        is_last_try ? series_of_indivisible(span) : converged_series(span);
    if (!series) return false;
    DensityCell cell(span, *series);
    if (!is_last_try && cell.mass() > 8 * before.high + negligible_probability) return false;
    cell.reached = before + cell.mass();
    if (cell.mass() > 0) cells_.push_back(std::move(cell));
    return true;
  }

  const Density& density_;
  int sign_;
  std::vector<Wide> points_;
  /// Masses are counted in this unit, which keeps them in the range of a double.
  Scaled unit_;
  std::vector<DensityCell> cells_;
  std::size_t tried_ = 0;
};

class IntegratedTail {
 public:
  explicit IntegratedTail(std::vector<DensityCell> cells) : cells_(std::move(cells)), total_(cells_.back().reached) {
    for (DensityCell& cell : cells_) cell.reached = cell.reached / total_;
  }

  Wide quantile(double p) const {
    const auto cell = std::ranges::partition_point(cells_, [&](const DensityCell& other) { return other.reached < p; });
    const double u = cell->place_of(((p - before(cell)) * total_).high);
    return cell->span.at(exact_sum(u, 1) * 0.5);
  }

  Wide probability(Wide x) const {
    const auto cell =
        std::ranges::partition_point(cells_, [&](const DensityCell& other) { return !(x < other.span.high); });
    if (cell == cells_.end() || !(cell->span.low < x)) return before(cell);
    const double u = ((x - cell->span.low) / cell->span.width() * 2 - 1).high;
    return before(cell) + chebyshev_sum(cell->integral, u) / total_;
  }

 private:
  Wide before(std::vector<DensityCell>::const_iterator cell) const {
    return cell == cells_.begin() ? 0 : cell[-1].reached;
  }

  std::vector<DensityCell> cells_;
  Wide total_;
};

Tail tail_of_density(const Density& density, int sign) {
  const auto integrated = std::make_shared<const IntegratedTail>(Integrator(density, sign).cells());
  Tail tail{[integrated](double p) { return integrated->quantile(p); },
            [integrated](Wide x) { return Estimate{integrated->probability(x)}; }};
  for (const double x : density.breaks) tail.breaks.push_back(integrated->probability(x * sign));
  return tail;
}

}  // namespace

ContinuousLaw law_of_density(const Density& density) {
  return {tail_of_density(density, 1), tail_of_density(density, -1)};
}

}  // namespace warptab::lut
