#include "sobol/recover/recover.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "sobol/verify/compare.hpp"

namespace warptab::sobol {
namespace {

Table table_of(const Explanation& explanation, std::uint64_t last_index, std::uint64_t farthest_index) {
  const Continuation& continuation = explanation.continuation;
  // In a file, rows of one column would look like more of the header.
  const int columns = std::max(static_cast<int>(std::bit_width(last_index | farthest_index)), 2);
  Table table{.convention = explanation.model.style.rules};
  table.convention.order = continuation.order;
  table.convention.first_index = explanation.first_index;
  table.convention.last_index = last_index;
  table.matrices = {table.convention.bits, columns,
                    std::vector<std::uint64_t>(explanation.dimensions.size() * columns)};
  for (std::size_t d = 0; d < explanation.dimensions.size(); ++d) {
    if (const std::optional<Recipe>& recipe = continuation.recipes[d]) {
      expand(*recipe, table.matrices.bits, table.matrices[d]);
    } else {
      std::copy_n(explanation.dimensions[d].columns.begin(), columns, table.matrices[d].begin());
      reorder(table.matrices[d], continuation.order);
    }
    table.shift.push_back(explanation.dimensions[d].shift);
  }
  if (!explanation.shifted()) table.shift.clear();
  return table;
}

/// The far points past the reach that the table gives all the same, because it was fitted to them.
std::vector<std::uint64_t> far_indices_of(const Explanation& explanation, std::uint64_t last_index,
                                          const Stream& stream) {
  const Table table = table_of(explanation, UINT64_MAX, 0);
  std::set<std::uint64_t> indices;
  for (std::size_t point = stream.near_size(); point < stream.size(); ++point) {
    const std::uint64_t index = stream.position(point) + explanation.first_index;
    if (index > last_index && !compare(table, table.convention, stream, {point, 1}).difference) indices.insert(index);
  }
  return {indices.begin(), indices.end()};
}

std::optional<Recovery> conclude(const Explanation& explanation, std::span<const Explanation> rivals,
                                 const Stream& stream, bool infer) {
  const Reach reach = reach_of(explanation, rivals, stream, infer);
  const std::vector<std::uint64_t> far = far_indices_of(explanation, reach.last_index, stream);
  Table table = table_of(explanation, reach.last_index, far.empty() ? 0 : far.back());
  table.far_indices = far;
  // The runtime has the last word on every point that is not refused.
  for (std::size_t point = 0; point < stream.size(); ++point) {
    if (!table.reaches(stream.position(point), explanation.first_index)) continue;
    if (compare(table, table.convention, stream, {point, 1}).difference) return std::nullopt;
  }
  const Continuation& continuation = explanation.continuation;
  const int columns = static_cast<int>(std::bit_width(reach.last_index));
  const bool searched = explanation.merit.derivation == Derivation::searched;
  const int seen = searched ? 0 : std::min(explanation.seen_columns(), columns);
  return Recovery{.table = std::move(table),
                  .mapping = explanation.model.style.mapping,
                  .reach = reach,
                  .seen_columns = seen,
                  .follows_a_rule = continuation.count() > 0,
                  .known_table = continuation.table,
                  .known_offset = continuation.offset,
                  .inferred = infer && !searched && seen < columns && continuation.count() > 0,
                  .inexact_normals = explanation.model.allowance != 0};
}

/// A stream that rounds ties up more likely has a mapping with an offset than a printer that differs from C's.
bool needs_odd_ties(const Explanation& sketch, const Stream& stream) {
  if (stream.kind() != Stream::Kind::uniforms || stream.digits() > 9) return false;
  for (std::size_t point = 0; point < std::min(stream.near_size(), Explainer::sketched_points); ++point) {
    if (stream.rounds_tie_to_odd(point, 0, sketch.number(point, 0))) return true;
  }
  return false;
}

/// Sketches every model, and follows up the simplest accounts first.
std::optional<Recovery> recover_exactly(Explainer& explainer, std::span<const Model> models, const Stream& stream) {
  std::vector<Explanation> sketches;
  for (const Model& model : models) {
    if (auto sketch = explainer.sketch(model)) sketches.push_back(std::move(*sketch));
  }
  std::stable_partition(sketches.begin(), sketches.end(),
                        [&](const Explanation& sketch) { return !needs_odd_ties(sketch, stream); });
  std::ranges::stable_sort(sketches, std::greater{}, &Explanation::merit);
  for (auto own = sketches.begin(); own != sketches.end(); ++own) {
    const std::optional<Explanation> explanation = explainer.explain(own->model, Derivation::exact);
    if (!explanation) continue;
    const auto weaker = std::find_if(own, sketches.end(), [&](const auto& other) { return other.merit < own->merit; });
    if (auto recovery = conclude(*explanation, {own, weaker}, stream, explainer.hints().infer)) return recovery;
  }
  return std::nullopt;
}

/// A searched table predicts nothing, so any model that gives the points will do.
std::optional<Recovery> recover_by_search(Explainer& explainer, std::span<const Model> models, const Stream& stream) {
  for (const Model& model : models) {
    const std::optional<Explanation> explanation = explainer.explain(model, Derivation::searched);
    if (!explanation) continue;
    if (auto recovery = conclude(*explanation, {&*explanation, 1}, stream, explainer.hints().infer)) return recovery;
  }
  return std::nullopt;
}

/// Normals that are a few ulp off may come from another build of the method, or from any accurate method.
void refuse_inexact_normals(const Recovery& recovery, const Stream& stream) {
  const convention& rules = recovery.table.convention;
  if (normal_allowance(rules) == 0) return;
  const Comparison result = compare(recovery.table, rules, stream);
  if (!result.first_inexact) return;
  const auto [point, dimension] = *result.first_inexact;
  fail(stream.where(point, dimension),
       "position {0}, dimension {1}: no method gives exactly {2}; {3} normals are a few ulp from those of {4}\n"
       "note: if another GPU or C library ran that method, accept the difference with --normal {4}",
       stream.position(point), dimension + 1, stream.spelling(point, dimension), result.inexact, name_of(rules.normal));
}

}  // namespace

Recovery recover(const Stream& stream, const manifest::SobolOptions& options, bool infer, Inputs& inputs) {
  const Hints hints{options.first_index.if_given(), options.order.if_given(), infer};
  for (std::size_t point = 0; point < stream.size(); ++point) {
    if (stream.position(point) <= UINT64_MAX - hints.first_index.value_or(0)) continue;
    fail(stream.where(point, 0), "from first index {}, this point's index would pass 2^64 - 1", *hints.first_index);
  }
  Explainer explainer(stream, hints, inputs);
  const std::array rounds = {models_for(stream, options, false, inputs), models_for(stream, options, true, inputs)};
  for (const auto method : {recover_exactly, recover_by_search}) {
    for (const std::vector<Model>& models : rounds) {
      std::optional<Recovery> recovery = method(explainer, models, stream);
      if (!recovery) continue;
      if (&models == &rounds.back() && !options.normal.given()) refuse_inexact_normals(*recovery, stream);
      return std::move(*recovery);
    }
  }
  explainer.refuse();
}

}  // namespace warptab::sobol
