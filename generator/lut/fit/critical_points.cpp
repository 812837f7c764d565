#include "lut/fit/critical_points.hpp"

#include <numeric>

#include "lut/fit/target.hpp"

namespace warptab::lut {
namespace {

constexpr int grid_steps = 2048;
/// A term such as floor(1 / x) changes without end, perhaps in a branch that is not taken.
constexpr int changes_in_a_step = 16;
constexpr std::size_t plenty = 1 << 13;

/// Even in x, and even in the logarithm of x too where the range spans many decades.
std::vector<double> starting_grid(const Formula& formula, double low, double high) {
  std::vector<double> grid = {high};
  for (int i = 0; i < grid_steps; ++i) grid.push_back(low + (high - low) * (static_cast<double>(i) / grid_steps));
  if (low <= 0 && 0 <= high) grid.push_back(0);
  for (const double end : {low, high}) {
    const double finest = finest_scale(formula, std::abs(end));
    for (double x = end; std::abs(x) > finest && x != x * 0.875; x *= 0.875) {
      if (low < x && x < high) grid.push_back(x);
    }
  }
  sort_unique(grid);
  return grid;
}

bool has_poles_at_integers(const Term& term) {
  using enum precise::Function;
  return term.kind == Term::Kind::special &&
         (term.function == tgamma || term.function == lgamma || term.function == digamma);
}

class Search {
 public:
  Search(Formula& formula, const Formula::Arguments& line, std::size_t variable, double low, double high)
      : formula_(formula), line_(line), variable_(variable), grid_(starting_grid(formula, low, high)) {}

  CriticalPoints run() && {
    for (std::size_t index = 0; index < formula_.terms().size(); ++index) {
      if ((formula_.terms()[index].variables >> variable_ & 1) != 0) examine(index);
    }
    for (std::vector<double>* list : {&found_.breaks, &found_.zeros, &found_.all}) sort_unique(*list);
    return std::move(found_);
  }

 private:
  Estimate at(std::size_t term, double x) {
    line_[variable_] = x;
    return formula_.value_of(term, line_);
  }

  void examine(std::size_t index) {
    const Term& term = formula_.terms()[index];
    const bool on_every_line = term.variables == 1U << variable_;
    if (term.makes_steps()) {
      keep(changes([&](double x) { return at(index, x).value.high; }), on_every_line ? &found_.breaks : nullptr);
      return;
    }
    if (has_poles_at_integers(term)) {
      keep(changes([&](double x) { return std::floor(std::min(at(term.operands[0], x).value.high, 0.0)); }));
    }
    keep(extrema(index));
    const auto sign = [&](double x) {
      const Estimate y = at(index, x);
      return y.size() <= y.uncertainty ? 0 : y.value.high / y.size();
    };
    keep(changes(sign), index == formula_.result && on_every_line ? &found_.zeros : nullptr);
  }

  void keep(const std::vector<double>& places, std::vector<double>* also_in = nullptr) {
    for (std::vector<double>* list : {&grid_, &found_.all, also_in}) {
      if (list != nullptr) list->insert(list->end(), places.begin(), places.end());
    }
    sort_unique(grid_);
  }

  /// Each first number with a new label. NaN is a label like any other.
  std::vector<double> changes(const std::function<double(double)>& label_of) {
    std::vector<double> places;
    double x = grid_.front();
    double label = label_of(x);
    const auto differs = [&](double other) {
      const double other_label = label_of(other);
      return other_label != label && !(std::isnan(label) && std::isnan(other_label));
    };
    for (const double next : grid_) {
      for (int left = places.size() < plenty ? changes_in_a_step : 1; left > 0 && x < next && differs(next); --left) {
        x = doubles.first_where(x, next, differs);
        label = label_of(x);
        places.push_back(x);
      }
      x = next;
      if (!places.empty()) label = label_of(x);
    }
    return places;
  }

  std::vector<double> extrema(std::size_t term) {
    std::vector<double> places;
    Estimate last = at(term, grid_.front());
    int direction = 0;
    std::size_t run_end = 0;
    for (std::size_t i = 1; i < grid_.size(); ++i) {
      const Estimate y = at(term, grid_[i]);
      const double rise = (y.value - last.value).high;
      if (std::abs(rise) > y.uncertainty + last.uncertainty + y.size() * 0x1p-70) {
        if (rise * direction < 0) places.push_back(extremum(term, direction, grid_[run_end - 1], grid_[i]));
        direction = rise > 0 ? 1 : -1;
        run_end = i;
      }
      last = y;
    }
    return places;
  }

  /// Golden-section search for the largest value of `direction` times the term.
  double extremum(std::size_t term, int direction, double low, double high) {
    const auto height = [&](double x) { return at(term, x).value * direction; };
    const double resolution = (high - low) * 0x1p-60;
    double best = std::midpoint(low, high);
    Wide best_height = height(best);
    while (high - low > resolution) {
      const double trial = best + 0.382 * ((best - low > high - best ? low : high) - best);
      if (trial == best) break;
      if (const Wide trial_height = height(trial); best_height < trial_height) {
        (trial < best ? high : low) = best;
        best = trial;
        best_height = trial_height;
      } else {
        (trial < best ? low : high) = trial;
      }
    }
    return best;
  }

  Formula& formula_;
  Formula::Arguments line_;
  std::size_t variable_;
  std::vector<double> grid_;
  CriticalPoints found_;
};

}  // namespace

double finest_scale(const Formula& formula, double length) {
  double scale = std::min(length, 1.0);
  for (const Term& term : formula.terms()) {
    const double size = term.constant.plain().size();
    if (size > 0) scale = std::min({scale, size, 1 / size});
  }
  return scale * 0x1p-60;
}

CriticalPoints find_critical_points(Formula& formula, const Formula::Arguments& line, std::size_t variable, double low,
                                    double high) {
  return Search(formula, line, variable, low, high).run();
}

}  // namespace warptab::lut
