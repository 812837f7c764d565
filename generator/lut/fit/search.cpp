#include "lut/fit/search.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace warptab::lut {
namespace {

/// Every cell of an adaptive axis has to be found by fitting, so this bounds the time spent on a hopeless one.
constexpr std::size_t most_adaptive_cells = 1 << 15;
constexpr std::size_t spot_checked_cells = 1 << 9;

struct Miss {
  std::uint64_t cell;
  std::size_t series;
  Piece piece;
};

class Refiner {
 public:
  Refiner(Design& design, const Target& target, Effort effort, Progress& progress)
      : design_(design), target_(target), effort_(effort), progress_(progress) {}

  /// Each search for a miss starts where the last one was. So a hard spot is resolved before the easy cells are
  /// fitted again, and a hopeless one ends the search after a few dozen fits.
  Refinement run() {
    Point corner{};
    for (std::size_t axis = 0; axis < axes(); ++axis) corner[axis] = target_.axes[axis].low;
    if (too_big()) return {Refinement::Outcome::too_big, corner};
    std::optional<Miss> miss = first_miss(cell_at(corner), 0);
    while (miss) {
      const Point worst = miss->piece.worst;
      const std::vector<Stretch> box = design_.box(miss->cell);
      for (std::size_t axis = 0; axis < axes(); ++axis) corner[axis] = box[axis].first;
      const std::size_t axis = roughest_axis(*miss, box);
      Cut& cut = design_.cuts[axis];
      if (miss->piece.least_share > 1 || !cut.refine(design_.cell_numbers(miss->cell)[axis], growth(miss->piece))) {
        return {Refinement::Outcome::stuck, worst};
      }
      if (too_big()) return {Refinement::Outcome::too_big, worst};
      const std::size_t series = miss->series;
      miss = try_cell(cell_at(worst), series, 1);
      if (!miss) miss = first_miss(cell_at(corner), series);
    }
    return {Refinement::Outcome::met};
  }

 private:
  std::size_t axes() const { return design_.cuts.size(); }

  bool too_big() const {
    return design_.bytes(target_) > effort_.most_bytes || std::ranges::any_of(design_.cuts, [&](const Cut& cut) {
             return cut.spacing() == Spacing::adaptive &&
                    cut.cells() > (effort_.spot_check ? 8 * spot_checked_cells : most_adaptive_cells);
           });
  }

  std::uint64_t cell_at(const Point& point) const {
    std::uint64_t cell = 0;
    for (std::size_t axis = 0; axis < axes(); ++axis) {
      cell = cell * design_.cuts[axis].cells() + design_.cuts[axis].cell_of(point[axis]);
    }
    return cell;
  }

  std::optional<Miss> try_cell(std::uint64_t cell, std::size_t first_series, std::size_t count) const {
    const std::vector<Stretch> box = design_.box(cell);
    if (box.empty()) return std::nullopt;
    CellFitter fitter(target_, box, design_.packing, design_.exact_ends);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t series = (first_series + i) % target_.series();
      if (const Piece& piece = fitter.checked_piece(series); piece.share > 1) return Miss{cell, series, piece};
    }
    return std::nullopt;
  }

  std::optional<Miss> first_miss(std::uint64_t first_cell, std::size_t first_series) const {
    const std::uint64_t cells = design_.cells();
    const std::uint64_t stride = effort_.spot_check ? cells / spot_checked_cells | 1 : 1;
    for (std::uint64_t i = 0; i < cells; i += i < spot_checked_cells ? 1 : stride) {
      progress_.advance(0);
      if (auto miss = try_cell((first_cell + i) % cells, first_series, target_.series())) return miss;
    }
    return std::nullopt;
  }

  /// The axis along which the target is hardest to follow, through the worst point of a piece.
  std::size_t roughest_axis(const Miss& miss, const std::vector<Stretch>& box) const {
    if (axes() == 1) return 0;
    std::vector<double> shares;
    for (std::size_t axis = 0; axis < axes(); ++axis) {
      std::vector<Stretch> line = box;
      for (std::size_t other = 0; other < axes(); ++other) {
        if (other != axis) line[other].first = line[other].last = miss.piece.worst[other];
      }
      shares.push_back(CellFitter(target_, line, design_.packing, false).checked_piece(miss.series).share);
    }
    return std::ranges::max_element(shares) - shares.begin();
  }

  /// The error of a smooth function falls with the cell's width to the power degree + 1.
  double growth(const Piece& piece) const {
    constexpr double step = 1.03;
    double factor = step;
    double gain = 1;
    while (factor < 2) {
      for (int power = 0; power <= design_.packing.degree; ++power) gain *= step;
      if (gain >= piece.share) return factor;
      factor *= step;
    }
    return 2;
  }

  Design& design_;
  const Target& target_;
  Effort effort_;
  Progress& progress_;
};

/// For each power, the largest error that its coefficient would cause in any cell if it had no mantissa at all, as a
/// share of the error allowed.
std::vector<double> coefficient_sensitivities(const Design& design, const Target& target) {
  std::vector<double> sensitivity(design.packing.degree + 1);
  for (std::uint64_t cell = 0; cell < design.cells(); ++cell) {
    const std::vector<Stretch> box = design.box(cell);
    if (box.empty()) continue;
    CellFitter fitter(target, box, design.packing, design.exact_ends);
    // The lower powers make up for all but 2 (width / 4)^k of an error in the coefficient of t^k.
    const double quarter = std::abs(box[0].t(box[0].last) - box[0].t(box[0].first)) / 4;
    for (std::size_t series = 0; series < target.series(); ++series) {
      const Piece& piece = fitter.unchecked_piece(series);
      double reach = 1 / piece.allowed;
      for (std::size_t power = 0; power < sensitivity.size(); ++power) {
        const double error = std::abs(piece.coefficients[power]) * reach * (power == 0 ? 1 : 2);
        sensitivity[power] = std::max(sensitivity[power], error);
        reach *= quarter;
      }
    }
  }
  return sensitivity;
}

}  // namespace

std::uint64_t Design::cells() const {
  std::uint64_t count = 1;
  for (const Cut& cut : cuts) count *= cut.cells();
  return count;
}

std::vector<std::size_t> Design::cell_numbers(std::uint64_t cell) const {
  std::vector<std::size_t> numbers(cuts.size());
  for (std::size_t axis = cuts.size(); axis-- > 0; cell /= cuts[axis].cells())
    numbers[axis] = cell % cuts[axis].cells();
  return numbers;
}

std::vector<Stretch> Design::box(std::uint64_t cell) const {
  std::vector<Stretch> stretches;
  for (const std::size_t number : cell_numbers(cell)) {
    stretches.push_back(cuts[stretches.size()].stretch(number));
    if (stretches.back().first > stretches.back().last) return {};
  }
  return stretches;
}

std::uint64_t Design::bytes(const Target& target) const {
  std::uint64_t total = cells() * target.series() * packing.bytes();
  for (const Cut& cut : cuts)
    total += cut.spacing() == Spacing::adaptive ? cut.cells() * target.precision.bits() / 8 : 0;
  return total;
}

Refinement refine(Design& design, const Target& target, Effort effort, Progress& progress) {
  return Refiner(design, target, effort, progress).run();
}

void pack_tightly(Design& design, const Target& target, int words, Order order) {
  std::vector<double> sensitivity = coefficient_sensitivities(design, target);
  if (design.exact_ends) sensitivity[0] = sensitivity[1] = HUGE_VAL;
  // Packing takes more cells, and in smaller cells the higher powers matter less. So pack for the cells to come: shrink
  // them until the error of the powers left out, and that of the packing, fit the tolerance together.
  constexpr double shrinking = 0.9;
  double left_out = 1;
  for (int step = 0; step < 20; ++step) {
    design.packing = tight_packing(target.precision, words, order, sensitivity);
    if (left_out + packing_error(design.packing, sensitivity) <= 1) return;
    double factor = 1;
    for (double& share : sensitivity) {
      share *= factor;
      factor *= shrinking;
    }
    left_out *= factor;
  }
}

Grid build_grid(const Design& design, const Target& target) {
  const Packing& packing = design.packing;
  const bool single = target.precision.single;
  Grid grid{{.method = lookup::method::polynomial, .outputs = static_cast<int>(target.outputs)}};
  grid.terms = packing.words;
  if (static_cast<int>(packing.offsets.size()) == packing.words) {
    grid.type = single ? lookup::scalar::f32 : lookup::scalar::f64;
  } else {
    grid.type = single ? lookup::scalar::u32 : lookup::scalar::u64;
    grid.term_bits = packing.offsets;
  }
  for (const Cut& cut : design.cuts) {
    grid.axes.push_back(cut.axis());
    grid.axes.back().shape.degree = packing.degree;
  }
  std::vector<std::uint64_t> words(target.series() * design.cells() * packing.words);
  for (std::uint64_t cell = 0; cell < design.cells(); ++cell) {
    const std::vector<Stretch> box = design.box(cell);
    CellFitter fitter(target, box, packing, design.exact_ends);
    for (std::size_t series = 0; series < target.series() && !box.empty(); ++series) {
      const std::size_t record =
          (series / target.outputs * design.cells() + cell) * target.outputs + series % target.outputs;
      std::ranges::copy(fitter.unchecked_piece(series).record, &words[record * packing.words]);
    }
  }
  for (const std::uint64_t word : words) single ? grid.append(static_cast<u32>(word)) : grid.append(word);
  return grid;
}

}  // namespace warptab::lut
