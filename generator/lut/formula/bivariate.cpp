#include "lut/formula/bivariate.hpp"

#include <algorithm>
#include <array>

namespace warptab::lut {
namespace {

using WideRows = std::vector<std::vector<Wide>>;

/// Turns each row of values into a series, and gives the series as columns.
WideRows series_as_columns(const ChebyshevNodes& nodes, const WideRows& rows) {
  WideRows columns(rows.size());
  for (const std::vector<Wide>& row : rows) {
    const std::vector<Wide> series = nodes.series_through(row);
    for (std::size_t k = 0; k < series.size(); ++k) columns[k].push_back(series[k]);
  }
  return columns;
}

}  // namespace

/// Axis 0 is the argument, and axis 1 the parameter.
struct Bivariate::Patch {
  std::array<double, 2> middle;
  std::array<double, 2> radius;
  int calls = 0;
  /// Once it is expanded, a patch has either a series, as [degree in axis 0][degree in axis 1], or two halves.
  std::vector<std::vector<double>> series;
  double uncertainty = 0;
  std::size_t halved_axis = 0;
  std::array<std::unique_ptr<Patch>, 2> halves;

  void halve(std::size_t axis) {
    halved_axis = axis;
    for (const int side : {0, 1}) {
      halves[side] = std::make_unique<Patch>(Patch{middle, radius});
      halves[side]->radius[axis] /= 2;
      halves[side]->middle[axis] += (side - 0.5) * radius[axis];
    }
  }
};

Bivariate::Bivariate(precise::Function function, const Parameters& parameters, std::size_t varying, bool for_float)
    : function_(function),
      parameters_(parameters),
      varying_(varying),
      nodes_(for_float ? 16 : 24),
      accuracy_(for_float ? 0x1p-32 : 0x1p-48) {}

Bivariate::~Bivariate() = default;

WideRows Bivariate::values_on(const Patch& patch) const {
  WideRows rows(nodes_.count());
  Parameters parameters = parameters_;
  for (int row = 0; row < nodes_.count(); ++row) {
    for (int column = 0; column < nodes_.count(); ++column) {
      parameters[varying_] = patch.middle[1] + nodes_[column] * patch.radius[1];
      rows[row].push_back(precise::evaluate(function_, patch.middle[0] + nodes_[row] * patch.radius[0], parameters));
    }
  }
  return rows;
}

void Bivariate::expand(Patch& patch) const {
  const WideRows values = values_on(patch);
  const WideRows series = series_as_columns(nodes_, series_as_columns(nodes_, values));
  const std::size_t last = series.size() - 1;
  double largest = 0;
  // The size of the last terms in each axis, which shows how much the series leaves out.
  std::array<double, 2> tail{};
  for (std::size_t i = 0; i <= last; ++i) {
    for (const Wide value : values[i]) largest = std::max(largest, std::abs(value.high));
    tail[0] += std::abs(series[last][i].high) + std::abs(series[last - 1][i].high) / 4;
    tail[1] += std::abs(series[i][last].high) + std::abs(series[i][last - 1].high) / 4;
  }
  patch.uncertainty = largest * accuracy_;
  if (!(tail[0] + tail[1] <= patch.uncertainty / 2)) {
    patch.halve(tail[1] > tail[0] ? 1 : 0);
    return;
  }
  for (const std::vector<Wide>& row : series) {
    std::ranges::transform(row, std::back_inserter(patch.series.emplace_back()), &Wide::high);
  }
}

std::optional<Estimate> Bivariate::operator()(Wide x, const Parameters& parameters) {
  const std::array<Wide, 2> place = {x, parameters[varying_]};
  if (!std::isnormal(x.high) || !(std::abs(place[1].high) < 0x1p40)) return std::nullopt;
  const double radius = std::ldexp(0.5, std::ilogb(x.high));
  const std::pair middle(std::copysign(3 * radius, x.high), 2 * std::floor(place[1].high / 2) + 1);
  std::unique_ptr<Patch>& widest = patches_[middle];
  if (!widest) widest = std::make_unique<Patch>(Patch{{middle.first, middle.second}, {radius, 1}});

  // A patch is expanded only once it has cost a good share of what that takes.
  const int direct_calls = nodes_.count() * nodes_.count() / 2;
  Patch* patch = widest.get();
  while (patch->series.empty()) {
    if (patch->halves[0]) {
      const std::size_t axis = patch->halved_axis;
      patch = patch->halves[place[axis] < patch->middle[axis] ? 0 : 1].get();
    } else if (++patch->calls <= direct_calls) {
      return std::nullopt;
    } else {
      expand(*patch);
    }
  }
  const auto offset = [&](std::size_t axis) { return (place[axis] - patch->middle[axis]).high / patch->radius[axis]; };
  std::vector<double> in_argument;
  in_argument.reserve(patch->series.size());
  for (const std::vector<double>& row : patch->series) in_argument.push_back(chebyshev_sum(row, offset(1)));
  return Estimate{chebyshev_sum(in_argument, offset(0)), patch->uncertainty};
}

}  // namespace warptab::lut
