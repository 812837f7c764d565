#include "sobol/recover/explanation.hpp"

#include <algorithm>

#include "base/progress.hpp"
#include "sobol/recover/first_index.hpp"
#include "sobol/values.hpp"

namespace warptab::sobol {

bool Explanation::shifted() const {
  return std::ranges::any_of(dimensions, [](const Dimension& dimension) { return dimension.shift != 0; });
}

int Explanation::seen_columns() const { return std::ranges::min_element(dimensions, {}, &Dimension::seen)->seen; }

double Explanation::number(std::uint64_t position, std::size_t dimension) const {
  return number_of(dimensions[dimension].word_at(position + first_index), model.style.rules);
}

std::vector<Observations> Explainer::sample(const Model& model, std::size_t near) const {
  Observer observer(stream_, model);
  std::vector<Observations> dimensions;
  while (dimensions.size() < std::min(sample_size, stream_.dimensions())) {
    dimensions.push_back(observer.observe(dimensions.size(), near));
    if (!is_whole(dimensions.back(), near)) break;
  }
  return dimensions;
}

bool Explainer::is_whole(const Observations& observed, std::size_t near) const {
  return observed.points.size() == near + stream_.size() - stream_.near_size();
}

bool Explainer::add_dimension(Explanation& explanation, const Observations& observed, std::size_t near,
                              Derivation weakest) {
  if (is_whole(observed, near)) {
    if (std::optional<Dimension> dimension = fit_dimension(observed, explanation.first_index, weakest)) {
      explanation.dimensions.push_back(std::move(*dimension));
      return true;
    }
  }
  record_failure(explanation, explanation.dimensions.size(), weakest);
  return false;
}

void Explainer::record_failure(const Explanation& explanation, std::size_t dimension, Derivation weakest) {
  hard_dimension_ = std::max(hard_dimension_, dimension);
  if (weakest != Derivation::searched || dimension < failed_dimension_) return;
  if (dimension > std::exchange(failed_dimension_, dimension)) failures_.clear();
  failures_.push_back({explanation.model, explanation.first_index});
}

void Explainer::judge(Explanation& explanation, std::span<const Observations> sample) const {
  const auto extend = [&](order sequence) {
    return continuer_.extend(explanation.dimensions, sample.front().bits, explanation.first_index, sequence);
  };
  explanation.continuation = extend(hints_.order.value_or(order::gray));
  if (!hints_.order) {
    Continuation natural = extend(order::natural);
    if (natural.count() > explanation.continuation.count()) explanation.continuation = std::move(natural);
  }
  Merit& merit = explanation.merit;
  merit.continued = explanation.continuation.count();
  merit.derivation = std::ranges::min_element(explanation.dimensions, {}, &Dimension::derivation)->derivation;
  const bool zero_is_evidence = merit.continued == explanation.dimensions.size() ||
                                determines_index_zero(sample.front(), explanation.first_index);
  merit.first_index_known = hints_.first_index || (!explanation.shifted() && zero_is_evidence);
  // A triangular fit assumes that index 0 has the word 0, which here nothing confirms.
  const bool assumed =
      std::ranges::count(explanation.dimensions, Derivation::triangular, &Dimension::derivation) != 0 &&
      !determines_index_zero(sample.front(), explanation.first_index);
  explanation.safe_columns = assumed ? 0 : columns_free_of_carries(sample, explanation.first_index);
}

std::optional<Explanation> Explainer::best_start(const Model& model, std::span<const Observations> sample,
                                                 std::size_t near, Derivation weakest) {
  std::vector<std::uint64_t> candidates = {hints_.first_index.value_or(0)};
  if (model.style.rules.float_first_point) {
    if (candidates.front() != 0) return std::nullopt;
  } else if (!hints_.first_index) {
    const std::size_t whole = sample.size() - (is_whole(sample.back(), near) ? 0 : 1);
    candidates = first_index_candidates(sample.first(std::max<std::size_t>(whole, 1)), continuer_);
  }
  // The dimension that other models failed at is the quickest test of this one.
  std::optional<Observations> hard;
  if (near == stream_.near_size() && hard_dimension_ != 0)
    hard = Observer(stream_, model).observe(hard_dimension_, near);
  std::optional<Explanation> best;
  for (const std::uint64_t first_index : candidates) {
    Explanation trial{model, first_index};
    if (hard && !(is_whole(*hard, near) && fit_dimension(*hard, first_index, weakest))) {
      record_failure(trial, hard_dimension_, weakest);
      continue;
    }
    if (!std::ranges::all_of(sample, [&](const auto& seen) { return add_dimension(trial, seen, near, weakest); })) {
      continue;
    }
    judge(trial, sample);
    if (!best || trial.merit > best->merit) best = std::move(trial);
    if (best->merit.first_index_known || best->merit.derivation == Derivation::searched) break;
  }
  return best;
}

std::optional<Explanation> Explainer::sketch(const Model& model) {
  const std::size_t all = stream_.near_size(), few = std::min(sketched_points, all);
  std::optional<Explanation> quick = best_start(model, sample(model, few), few, Derivation::exact);
  // Far points may need more bits of the first index than a few points give.
  if (quick || few == all || stream_.size() == all) return quick;
  return best_start(model, sample(model, all), all, Derivation::exact);
}

std::optional<Explanation> Explainer::explain(const Model& model, Derivation weakest) {
  const std::size_t near = stream_.near_size();
  const std::vector<Observations> first = sample(model, near);
  std::optional<Explanation> explanation = best_start(model, first, near, weakest);
  if (!explanation) return std::nullopt;
  Observer observer(stream_, model);
  Progress progress("recovering dimensions", stream_.dimensions() - first.size());
  for (std::size_t d = first.size(); d < stream_.dimensions(); ++d, progress.advance()) {
    // After one searched dimension the table predicts nothing, so the others need not be found in a stronger way.
    if (explanation->merit.derivation == Derivation::searched) {
      if (std::optional<Dimension> found = observer.search_sparingly(d, explanation->first_index)) {
        explanation->dimensions.push_back(std::move(*found));
        continue;
      }
    }
    if (!add_dimension(*explanation, observer.observe(d, near), near, weakest)) return std::nullopt;
  }
  judge(*explanation, first);
  return explanation;
}

}  // namespace warptab::sobol
