#include "lut/fit/alternatives.hpp"

#include <fmt/format.h>

#include <utility>

#include "manifest/lut_options.hpp"

namespace warptab::lut {
namespace {

using Kind = Cut::Kind;

/// A table of up to this size can sit in shared memory, so a quicker lookup is worth more bytes. Past it, only the
/// smallest table is of interest.
constexpr std::uint64_t roomy_bytes = 64 << 10;
/// With a copy for every bank, even hundreds of tables this small fit in shared memory.
constexpr std::uint64_t negligible_bytes = 64;
/// The search sees the error only at some points of each piece, so it aims a little under the tolerance.
constexpr double first_margin = 0.98;

struct Recipe {
  Kind kind;
  int degree;
  int words;
  /// A rough lookup time, in cycles a warp. It only orders the search: the planner costs what is found.
  double cost;
};

Target scaled(Target target, double factor) {
  target.tolerance = {target.tolerance.absolute * factor, target.tolerance.relative * factor};
  return target;
}

/// Degrees, each with the words of its record. A record of one variable is one or more whole loads, and holds up
/// to half as many floats again as words, or twice as many doubles.
std::vector<std::pair<int, int>> record_shapes(const Target& target, const FitOptions& options) {
  const Precision precision = target.precision;
  const int highest =
      (precision.single ? 7 : 11) - (precision.single ? 2 : 3) * static_cast<int>(target.axes.size() - 1);
  std::vector<std::pair<int, int>> shapes;
  for (int degree = options.degree.value_or(1); degree <= options.degree.value_or(highest); ++degree) {
    if (target.axes.size() > 1) {
      shapes.emplace_back(degree, whole_words(precision, degree, target.axes.size()).words);
      continue;
    }
    for (const int bytes : {8, 16, 32, 48, 64, 96}) {
      const int words = 8 * bytes / precision.bits();
      if (2 * (degree + 1) > (precision.single ? 3 : 4) * words || (options.continuous && words == 2 && degree > 1))
        continue;
      if (degree + 1 >= words || options.degree) shapes.emplace_back(degree, words);
      if (degree + 1 <= words) break;
    }
  }
  return shapes;
}

/// On a grid, only an axis that spans many binades is cut by them.
Kind kind_for(Kind kind, const Range& range, std::size_t axes) {
  const bool spans_binades = std::max(range.high / range.low, range.low / range.high) >= 16;
  const bool suits = Cut::suits(kind, range) && (kind != Kind::binades || axes == 1 || spans_binades);
  return suits ? kind : Kind::uniform;
}

/// From the quickest lookup to the slowest.
std::vector<Recipe> recipes_for(const Target& target, const FitOptions& options) {
  constexpr std::pair<Kind, double> locating[] = {{Kind::uniform, 0},
                                                  {Kind::exact_uniform, 0.2},
                                                  {Kind::binades, 0.3},
                                                  {Kind::binades_from_low, 0.31},
                                                  {Kind::binades_from_high, 0.32},
                                                  {Kind::binades_from_ends, 0.8},
                                                  {Kind::adaptive, 5}};
  const std::size_t axes = target.axes.size();
  const double word_cycles = target.precision.bits() / 32.0;
  std::vector<Recipe> recipes;
  for (const auto& entry : locating) {
    const Kind kind = entry.first;
    if (options.spacing != Spacing::automatic && options.spacing != Cut::spacing_of(kind)) continue;
    if (std::ranges::none_of(target.axes, [&](const Range& range) { return kind_for(kind, range, axes) == kind; }))
      continue;
    for (const auto& [degree, words] : record_shapes(target, options)) {
      recipes.push_back({kind, degree, words, (words + 0.25 * degree) * word_cycles + entry.second * axes});
    }
  }
  std::ranges::stable_sort(recipes, {}, &Recipe::cost);
  return recipes;
}

std::string describe(const Design& design, Spacing spacing) {
  constexpr std::string_view spaced[] = {"evenly spaced", "spaced by the exponent", "spaced adaptively"};
  std::vector<std::size_t> counts;
  for (const Cut& cut : design.cuts) counts.push_back(cut.cells());
  return fmt::format("{} polynomial piece{} of degree {} in {} bytes each, {}", fmt::join(counts, " x "),
                     design.cells() == 1 ? "" : "s", design.packing.degree, design.packing.bytes(),
                     spaced[static_cast<int>(spacing)]);
}

class Fitting {
 public:
  Fitting(const Target& target, const FitOptions& options)
      : target_(target),
        options_(options),
        recipes_(recipes_for(target, options)),
        progress_("fitting " + options.table, recipes_.size() + richest_recipes().size()) {
    for (std::size_t axis = 0; axis < target.axes.size(); ++axis) last_failure_.hardest[axis] = target.axes[axis].low;
  }

  std::vector<Form> alternatives(const Form& blank, std::uint64_t most_bytes) {
    const Target aim = scaled(target_, first_margin);
    std::vector<Form> forms;
    const auto offer = [&](const Recipe& recipe, std::uint64_t& limit) {
      progress_.advance();
      std::optional<Design> design = search(recipe, aim, {limit});
      if (!design) return;
      std::optional<Design> quicker = streamlined(*design, recipe, aim);
      std::optional<Form> form = quicker ? verified(*quicker, recipe, blank, most_bytes) : std::nullopt;
      if (!form) form = verified(*design, recipe, blank, most_bytes);
      if (!form) return;
      forms.push_back(std::move(*form));
      const std::uint64_t bytes = design->bytes(target_);
      limit = bytes <= negligible_bytes * target_.series() ? 0 : bytes / 5 * 4;
    };

    std::uint64_t limit = std::min(most_bytes, roomy_bytes * target_.series());
    for (const Recipe& recipe : recipes_) offer(recipe, limit);
    if (!forms.empty() || limit == most_bytes) return forms;
    for (const Recipe& recipe : richest_recipes()) {
      if (forms.empty()) limit = most_bytes;
      offer(recipe, limit);
    }
    return forms;
  }

  /// Whether some fit would meet the tolerance times `factor`.
  bool can_meet(double factor) {
    const Target aim = scaled(target_, first_margin * factor);
    // A sample of a grid's cells would miss a line that crosses it.
    const Effort effort = target_.axes.size() == 1 ? Effort{most_fitted_bytes, true} : Effort{most_fitted_bytes / 16};
    progress_.advance();
    return std::ranges::any_of(richest_recipes(),
                               [&](const Recipe& recipe) { return search(recipe, aim, effort).has_value(); });
  }

  Refinement last_failure() const { return last_failure_; }

 private:
  /// For each kind of cut, the highest degree that is not packed.
  std::vector<Recipe> richest_recipes() const {
    std::vector<Recipe> richest;
    for (const Recipe& recipe : recipes_) {
      if (recipe.words <= recipe.degree) continue;
      std::erase_if(richest, [&](const Recipe& other) { return other.kind == recipe.kind; });
      richest.push_back(recipe);
    }
    return richest;
  }

  bool refined(Design& design, const Target& aim, Effort effort) {
    const Refinement result = refine(design, aim, effort, progress_);
    if (result.outcome != Refinement::Outcome::met) last_failure_ = result;
    return result.outcome == Refinement::Outcome::met;
  }

  std::optional<Design> search(const Recipe& recipe, const Target& aim, Effort effort) {
    if (effort.most_bytes == 0) return std::nullopt;
    Design design{.exact_ends = options_.continuous};
    for (const Range& range : target_.axes) {
      design.cuts.emplace_back(kind_for(recipe.kind, range, target_.axes.size()), range, target_);
    }
    return completed(std::move(design), recipe, Order::consecutive, aim, effort);
  }

  /// Nested coefficients and an absolute t each spare a lookup some instructions, which is worth a few more cells.
  /// Exact ends need every bit, and a t that starts at 0.
  std::optional<Design> streamlined(const Design& design, const Recipe& recipe, const Target& aim) {
    if (design.cuts.size() > 1 || design.exact_ends) return std::nullopt;
    const Effort effort{design.bytes(aim) * 6 / 5};
    std::optional<Design> nested;
    if (recipe.degree >= recipe.words) nested = completed(design, recipe, Order::nested, aim, effort);
    if (recipe.kind == Kind::adaptive) return nested;
    Design start = nested.value_or(design);
    start.cuts[0].make_absolute();
    std::optional<Design> absolute = completed(start, recipe, nested ? Order::nested : Order::consecutive, aim, effort);
    return absolute ? absolute : nested;
  }

  /// Gives a design's cuts the recipe's pieces, and refines them.
  std::optional<Design> completed(Design design, const Recipe& recipe, Order order, const Target& aim, Effort effort) {
    design.packing = whole_words(target_.precision, recipe.degree, design.cuts.size());
    // The cells that whole coefficients need show how to pack them, and packing can only need more.
    if (!refined(design, aim, {effort.most_bytes * design.packing.words / recipe.words, effort.hasty}))
      return std::nullopt;
    if (recipe.words == design.packing.words) return design;
    pack_tightly(design, aim, recipe.words, order);
    return refined(design, aim, effort) ? std::optional(design) : std::nullopt;
  }

  /// Where measuring finds what the search missed, the search goes on, with that place to check and a wider margin.
  std::optional<Form> verified(Design& design, const Recipe& recipe, Form form, std::uint64_t most_bytes) {
    Target aim = scaled(target_, first_margin);
    const Outside outside = std::exchange(form.main.outside, Outside::clamp);
    for (int attempt = 0; attempt < 6; ++attempt) {
      form.main = build_grid(design, aim);
      Measurement found = measure(form, design, target_, options_.coverage);
      if (found.error.share_of_tolerance <= 1) {
        const Spacing spacing = Cut::spacing_of(recipe.kind);
        form.name =
            fmt::format("{}{}-degree{}-{}b", name_of(spacing), design.cells(), recipe.degree, design.packing.bytes());
        form.method = describe(design, spacing);
        form.main.outside = outside;
        form.error = std::move(found.error);
        return form;
      }
      aim = scaled(std::move(aim), 0.9);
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
  Progress progress_;
  Refinement last_failure_{};
};

}  // namespace

std::vector<Form> fit_alternatives(const Target& target, const FitOptions& options, const Form& blank,
                                   std::uint64_t most_bytes) {
  return Fitting(target, options).alternatives(blank, most_bytes);
}

void refuse_tolerance(const Target& target, const FitOptions& options, Location where) {
  Fitting fitting(target, options);
  fitting.can_meet(1);
  const Refinement failure = fitting.last_failure();
  const Estimate hardest = target.at(0, failure.hardest);
  if (hardest.doubt > std::max(target.allowed(hardest.size()) / 4, hardest.size() * 0x1p-60)) {
    refuse_cancellation(target, failure.hardest);
  }
  double missed = 1;
  double met = 2;
  while (std::isfinite(met) && !fitting.can_meet(met)) missed = std::exchange(met, met * std::min(met, 1e3));
  while (std::isfinite(met) && met > 1.5 * missed) {
    const double middle = std::sqrt(met) * std::sqrt(missed);
    (fitting.can_meet(middle) ? met : missed) = middle;
  }
  const Tolerance best = scaled(target, met).tolerance;
  std::vector<std::string> keys;
  if (best.absolute > 0) keys.push_back("tolerance = " + error_text(best.absolute));
  if (best.relative > 0) keys.push_back("relative_tolerance = " + error_text(best.relative));
  const bool stuck = failure.outcome == Refinement::Outcome::stuck;
  fail(where,
       "no table of {}s {}comes within {} of {}; it is hardest near {}\nnote: the best that can be had is about {}{}",
       target.precision.name(), stuck ? "" : fmt::format("under the limit of {} ", byte_size(most_fitted_bytes)),
       tolerance_text(target.tolerance), target.name, target.place(failure.hardest), fmt::join(keys, " with "),
       stuck && target.precision.single ? "; for more digits, set type = \"double\"" : "");
}

}  // namespace warptab::lut
