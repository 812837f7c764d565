#include "lut/fit/best_fit.hpp"

#include <fmt/format.h>

#include <utility>

#include <algorithm>
#include "lut/fit/measure.hpp"

namespace warptab::lut {
namespace {

/// Past this size for each member and output, a table cannot sit in shared memory, and only the recipes that give the
/// smallest tables are tried.
constexpr std::uint64_t small_table_bytes = 64 << 10;

/// The shares of the tolerance that the search aims at, and that the measured error may reach. Both see the error only
/// at some points, and with several inputs those lie much further apart.
struct Margins {
  double search;
  double measured;
};

Margins margins_for(const Target& target) { return target.axes.size() == 1 ? Margins{0.98, 1} : Margins{0.9, 0.95}; }

Target with_tolerance_times(Target target, double factor) {
  target.tolerance = {target.tolerance.absolute * factor, target.tolerance.relative * factor};
  return target;
}

std::string describe_pieces(const Design& design, Spacing spacing) {
  std::vector<std::size_t> counts;
  for (const Cut& cut : design.cuts) counts.push_back(cut.cells());
  const std::string_view spaced = spacing == Spacing::uniform    ? "evenly spaced"
                                  : spacing == Spacing::exponent ? "spaced by the exponent"
                                                                 : "spaced adaptively";
  return fmt::format("{} polynomial piece{} of degree {} in {} bytes each, {}", fmt::join(counts, " x "),
                     design.cells() == 1 ? "" : "s", design.packing.degree, design.packing.bytes(), spaced);
}

class Fitter {
 public:
  Fitter(const Target& target, const FitOptions& options)
      : target_(target),
        options_(options),
        recipes_(recipes_for(target, options)),
        accurate_recipes_(most_accurate(recipes_)),
        progress_("fitting " + options.table, recipes_.size() + accurate_recipes_.size()) {
    for (std::size_t axis = 0; axis < target.axes.size(); ++axis) last_failure_.hardest[axis] = target.axes[axis].low;
  }

  std::optional<Form> quickest(const Form& blank, FitLimits limits) {
    const std::uint64_t small_bytes = small_table_bytes * target_.series();
    std::optional<Form> form = quickest_of(recipes_, std::min(limits.bytes, small_bytes), blank, limits);
    if (form || limits.bytes <= small_bytes) return form;
    return quickest_of(accurate_recipes_, limits.bytes, blank, limits);
  }

  /// Whether some fit would meet the tolerance times `factor`.
  bool can_meet(double factor) {
    const Target aim = first_aim(factor);
    // A sample of a grid's cells would miss a line that crosses it.
    const Effort effort = target_.axes.size() == 1 ? Effort{most_fitted_bytes, true} : Effort{most_fitted_bytes / 16};
    progress_.advance();
    return std::ranges::any_of(accurate_recipes_,
                               [&](const Recipe& recipe) { return search(recipe, aim, effort).has_value(); });
  }

  Refinement last_failure() const { return last_failure_; }

 private:
  Target first_aim(double factor = 1) const {
    return with_tolerance_times(target_, margins_for(target_).search * factor);
  }

  std::optional<Form> quickest_of(const std::vector<Recipe>& recipes, std::uint64_t search_bytes, const Form& blank,
                                  FitLimits limits) {
    const Target aim = first_aim();
    std::optional<Form> best;
    for (const Recipe& recipe : recipes) {
      progress_.advance();
      if (recipe.work.least_time() >= limits.time) break;
      std::optional<Design> design = search(recipe, aim, {search_bytes});
      if (!design) continue;
      if (const double time = recipe.work.time(design->bytes(target_)); time < limits.time) {
        std::optional<Form> form = measured_fit(*design, recipe, blank, limits.bytes);
        if (!form) continue;
        best = std::move(form);
        limits.time = time;
      }
      // The recipes that follow do more work, so only a clearly smaller table could be quicker.
      search_bytes = design->bytes(target_) / 5 * 4;
    }
    return best;
  }

  bool refined(Design& design, const Target& aim, Effort effort) {
    const Refinement result = refine(design, aim, effort, progress_);
    if (result.outcome != Refinement::Outcome::met) last_failure_ = result;
    return result.outcome == Refinement::Outcome::met;
  }

  std::optional<Design> search(const Recipe& recipe, const Target& aim, Effort effort) {
    Design design{.exact_ends = options_.continuous};
    for (const Range& range : target_.axes) {
      design.cuts.emplace_back(recipe.kind_for(range, target_.axes.size()), range, target_);
    }
    return completed(std::move(design), recipe, Order::consecutive, aim, effort);
  }

  /// Gives a design's cuts the recipe's pieces, and refines them.
  std::optional<Design> completed(Design design, const Recipe& recipe, Order order, const Target& aim, Effort effort) {
    // The cells that whole coefficients need show how to pack them, and packing can only need more.
    design.packing = whole_words(target_.precision, recipe.degree, design.cuts.size());
    const Effort unpacked{effort.most_bytes * design.packing.words / recipe.words, effort.spot_check};
    if (!refined(design, aim, unpacked)) return std::nullopt;
    if (recipe.words == design.packing.words) return design;
    pack_tightly(design, aim, recipe.words, order);
    return refined(design, aim, effort) ? std::optional(design) : std::nullopt;
  }

  /// Nested coefficients and an absolute t each spare a lookup some instructions, which is worth a few more cells.
  /// Exact ends need every bit, and a t that starts at 0.
  std::optional<Design> streamlined(const Design& design, const Recipe& recipe) {
    if (design.cuts.size() > 1 || design.exact_ends) return std::nullopt;
    const Target aim = first_aim();
    const Effort effort{design.bytes(aim) * 6 / 5};
    std::optional<Design> nested;
    if (recipe.degree >= recipe.words) nested = completed(design, recipe, Order::nested, aim, effort);
    if (recipe.kind == Cut::Kind::adaptive) return nested;
    Design start = nested.value_or(design);
    start.cuts[0].make_absolute();
    std::optional<Design> absolute = completed(start, recipe, nested ? Order::nested : Order::consecutive, aim, effort);
    return absolute ? absolute : nested;
  }

  std::optional<Form> measured_fit(Design& design, const Recipe& recipe, const Form& blank, std::uint64_t most_bytes) {
    std::optional<Design> quicker = streamlined(design, recipe);
    std::optional<Form> form = quicker ? verified(*quicker, recipe, blank, most_bytes) : std::nullopt;
    return form ? form : verified(design, recipe, blank, most_bytes);
  }

  /// Where measuring finds what the search missed, the search goes on, with that place to check and a wider margin.
  std::optional<Form> verified(Design& design, const Recipe& recipe, const Form& blank, std::uint64_t most_bytes) {
    constexpr int attempts = 6;
    Target aim = first_aim();
    Form form = blank;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      form.main = build_grid(design, aim);
      Measurement found = measure(form, design, target_, options_.coverage);
      if (found.error.share_of_tolerance <= margins_for(target_).measured) {
        form.method = describe_pieces(design, Cut::spacing_of(recipe.kind));
        form.main.outside = blank.main.outside;
        form.error = std::move(found.error);
        return form;
      }
      aim = with_tolerance_times(std::move(aim), 0.9);
      for (std::size_t axis = 0; axis < aim.axes.size(); ++axis) {
        aim.axes[axis].probes.push_back(found.tightest[axis]);
        sort_unique(aim.axes[axis].probes);
      }
      if (!refined(design, aim, {std::min(most_bytes, 2 * design.bytes(aim))})) break;
    }
    return std::nullopt;
  }

  const Target& target_;
  const FitOptions& options_;
  std::vector<Recipe> recipes_;
  std::vector<Recipe> accurate_recipes_;
  Progress progress_;
  Refinement last_failure_{};
};

/// About the least factor by which the tolerance must be widened for some fit to meet it.
double least_widening(Fitter& fitter) {
  double missed = 1;
  double met = 2;
  while (std::isfinite(met) && !fitter.can_meet(met)) {
    missed = met;
    met *= std::min(met, 1e3);
  }
  while (std::isfinite(met) && met > 1.5 * missed) {
    const double middle = std::sqrt(met) * std::sqrt(missed);
    (fitter.can_meet(middle) ? met : missed) = middle;
  }
  return met;
}

}  // namespace

std::optional<Form> best_fit(const Target& target, const FitOptions& options, const Form& blank, FitLimits limits) {
  return Fitter(target, options).quickest(blank, limits);
}

void refuse_tolerance(const Target& target, const FitOptions& options, Location where) {
  Fitter fitter(target, options);
  fitter.can_meet(1);
  const Refinement failure = fitter.last_failure();
  if (target.has_lost_digits(target.at(0, failure.hardest))) refuse_cancellation(target, failure.hardest);

  const Tolerance best = with_tolerance_times(target, least_widening(fitter)).tolerance;
  std::vector<std::string> keys;
  if (best.absolute > 0) keys.push_back("tolerance = " + error_text(best.absolute));
  if (best.relative > 0) keys.push_back("relative_tolerance = " + error_text(best.relative));
  const bool stuck = failure.outcome == Refinement::Outcome::stuck;
  const std::string size_limit = stuck ? "" : fmt::format("under the limit of {} ", byte_size(most_fitted_bytes));
  const std::string_view remedy = stuck && target.precision.single ? "; for more digits, set type = \"double\"" : "";
  fail(where,
       "no table of {}s {}comes within {} of {}; it is hardest near {}\nnote: the best that can be had is about {}{}",
       target.precision.name(), size_limit, tolerance_text(target.tolerance), target.name,
       target.place(failure.hardest), fmt::join(keys, " with "), remedy);
}

}  // namespace warptab::lut
