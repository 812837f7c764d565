#include "sobol/audit/audit.hpp"

#include <algorithm>
#include <set>

namespace warptab::sobol {
namespace {

/// Pairs of dimensions to measure in all, so that thousands of findings take no longer than a few.
constexpr std::size_t pair_budget = 30000;

class Projector {
 public:
  explicit Projector(const Audit& audit)
      : audit_(audit), ours_(audit.reading.matrices), faulty_(audit.reading.matrices.dimensions()) {
    for (const Finding& finding : audit.findings) faulty_[finding.dimension] = true;
    if (audit.reference) theirs_.emplace(audit.reference->matrices);
  }

  /// The worst pair of a dimension with one of the `partners` nearest others. Faultless partners go first, for
  /// the blame is then this dimension's alone.
  std::optional<Projection> worst(std::size_t dimension, int m, std::size_t partners) {
    const Matrices& matrices = audit_.reading.matrices;
    const std::size_t end = std::min(matrices.dimensions(), std::max(dimension + 1 + partners / 2, partners + 1));
    std::optional<Projection> found;
    for (std::size_t other = end - std::min(end, partners + 1); other < end; ++other) {
      if (other == dimension) continue;
      const Projection pair = measure(other, dimension, std::min({m, matrices.columns, matrices.bits}));
      if (!found || std::pair(!faulty_[other], severity(pair)) > std::pair(!faulty_[found->first], severity(*found))) {
        found = pair;
      }
    }
    return found;
  }

  static std::pair<int, int> severity(const Projection& pair) { return {std::max(pair.loss(), 0), pair.t}; }

 private:
  Projection measure(std::size_t first, std::size_t second, int m) {
    Projection pair{first, second, m, ours_(first, second, m)};
    if (theirs_ && audit_.reference->covers(std::max(first, second))) {
      pair.sound_t = (*theirs_)(audit_.reference->offset + first, audit_.reference->offset + second, m);
    }
    return pair;
  }

  const Audit& audit_;
  TValues ours_;
  std::optional<TValues> theirs_;
  std::vector<bool> faulty_;
};

/// Where the table equals its reference, that supplies polynomials that too few columns cannot show.
PropertyA table_property_a(const Audit& audit, Method method) {
  const std::optional<Reference>& reference = audit.reference;
  for (std::size_t d = 0; reference && !reference->recipes.empty() && d < method.polynomials.size(); ++d) {
    if (method.polynomials[d] || !reference->covers(d)) continue;
    if (std::ranges::equal(audit.reading.matrices[d], (*reference)[d])) {
      method.polynomials[d] = reference->recipes[reference->offset + d].polynomial;
    }
  }
  return property_a(audit.reading.matrices, method.polynomials);
}

/// Whether the reference has Property A in the dimension at which the table loses it.
bool has_lost_property_a(const Audit& audit) {
  if (!audit.property_a.fails_next || !audit.reference || !audit.reference->covers(audit.property_a.holds_to)) {
    return false;
  }
  const Reference& reference = *audit.reference;
  Reading sound{.matrices = {reference.matrices.bits, reference.matrices.columns}};
  for (std::size_t d = 0; d <= audit.property_a.holds_to; ++d) {
    sound.matrices.words.insert(sound.matrices.words.end(), reference[d].begin(), reference[d].end());
    if (!reference.recipes.empty()) sound.recipes.push_back(reference.recipes[reference.offset + d]);
  }
  return property_a(sound.matrices, Method(sound).polynomials).holds_to > audit.property_a.holds_to;
}

void measure(Audit& audit, const Method& method) {
  audit.is_sobol = method.is_sobol || audit.nearest;
  audit.scrambled = method.scrambled;
  audit.property_a = table_property_a(audit, method);
  const bool lost_property_a = has_lost_property_a(audit);
  const Matrices& matrices = audit.reading.matrices;
  const std::size_t partners = std::clamp<std::size_t>(pair_budget / (audit.findings.size() + 1), 1, 256);
  const auto same_top_bit = [&](std::uint64_t a, std::uint64_t b) { return (a ^ b) >> (matrices.bits - 1) == 0; };
  Projector projector(audit);
  for (const Finding& finding : audit.findings) {
    const std::size_t d = finding.dimension;
    // A column shows its effect in the next few doublings of the points.
    const int m = std::max(finding.column.value_or(0) + 4, 10);
    audit.harms.push_back({rank(matrices[d]), first_unstratified(matrices[d], matrices.bits),
                           projector.worst(d, m, partners),
                           lost_property_a && d <= audit.property_a.holds_to &&
                               !std::ranges::equal(matrices[d], (*audit.reference)[d], same_top_bit)});
  }
}

/// Sets what the table is a copy of, and returns that table.
std::optional<Reference> identify(Audit& audit, bool faulty, Inputs& inputs) {
  std::optional<Reference> known = nearest_known(audit.reading, faulty, inputs);
  if (!known) return known;
  audit.nearest = known->name;
  audit.matches = known->equals(audit.reading.matrices);
  return known;
}

bool is_faulty(const Reading& reading, const Method& method, const std::vector<Finding>& faults) {
  return !faults.empty() || (!method.is_sobol && reading.matrices.columns >= telling_columns);
}

/// Cuts both tables to the bits and columns that they share.
Reference file_reference(Audit& audit, Reading other, std::string name) {
  Matrices& ours = audit.reading.matrices;
  const auto note_difference = [&](std::string_view what, std::size_t here, std::size_t there) {
    if (here == there) return;
    audit.shape_differences.push_back(fmt::format("It has {} {}, and {} has {}.", here, what, name, there));
  };
  note_difference("dimensions", ours.dimensions(), other.matrices.dimensions());
  note_difference("columns", ours.columns, other.matrices.columns);
  note_difference("bits", ours.bits, other.matrices.bits);
  const int bits = std::min(ours.bits, other.matrices.bits);
  const int columns = std::min(ours.columns, other.matrices.columns);
  if (columns < ours.columns) {
    std::size_t index = 0;
    std::erase_if(audit.reading.words_at,
                  [&](Location) { return static_cast<int>(index++ % ours.columns) >= columns; });
  }
  ours = cut_to(ours, bits, columns);
  return {std::move(name), cut_to(other.matrices, bits, columns), std::move(other.recipes)};
}

}  // namespace

Audit audit(Reading reading, Inputs& inputs) {
  Audit result{std::move(reading)};
  const Method method(result.reading);
  std::vector<Finding> faults = find_faults(result.reading, method);
  result.reference = identify(result, is_faulty(result.reading, method, faults), inputs);
  if (result.reference) {
    // The reference explains a fault better, unless it ends first or the fault leaves the words as they were.
    const Reference& known = *result.reference;
    result.findings = find_differences(result.reading, method, known);
    std::erase_if(faults, [&](const Finding& fault) {
      const std::size_t d = fault.dimension;
      return known.covers(d) &&
             (fault.kind != "oversized-m" || !std::ranges::equal(result.reading.matrices[d], known[d]));
    });
    for (Finding& fault : faults) {
      if (known.covers(fault.dimension)) fault.column.reset();
    }
  }
  std::ranges::move(faults, std::back_inserter(result.findings));
  std::ranges::stable_sort(result.findings, {}, [](const Finding& finding) {
    return std::pair(finding.dimension, finding.column.value_or(64));
  });
  measure(result, method);
  return result;
}

Audit audit_against(Reading reading, const manifest::SobolOptions& other, Inputs& inputs) {
  Audit result{.reading = std::move(reading), .compared = true};
  const Method whole(result.reading);
  identify(result, is_faulty(result.reading, whole, find_faults(result.reading, whole)), inputs);
  const std::string name = other.source->empty() ? "" : other.source->front().text;
  const BuiltIn* known = find_built_in(name);
  if (known != nullptr && other.where().file == nullptr) {
    result.reference = built_in_reference(*known, result.reading, inputs);
    if (!result.reference->covers(result.reading.matrices.dimensions() - 1)) {
      result.shape_differences.push_back(fmt::format("It goes past the {} dimensions of {}.", known->dimensions, name));
    }
  } else {
    result.reference = file_reference(result, std::move(read_matrices(other, inputs).front()), name);
  }
  const Method method(result.reading);
  result.findings = find_differences(result.reading, method, *result.reference);
  measure(result, method);
  return result;
}

std::vector<Projection> worst_projections(const Audit& audit, std::size_t count) {
  constexpr std::size_t searched = 128;
  constexpr int m = 10;
  std::set<std::size_t> dimensions;
  for (const Finding& finding : audit.findings) {
    if (dimensions.size() < searched && finding.column.value_or(m) < m) dimensions.insert(finding.dimension);
  }
  const std::size_t unchanged = dimensions.empty() ? std::min(searched, audit.reading.matrices.dimensions()) : 0;
  for (std::size_t d = 0; d < unchanged; ++d) dimensions.insert(d);

  Projector projector(audit);
  std::vector<Projection> pairs;
  for (const std::size_t d : dimensions) {
    const std::optional<Projection> pair = projector.worst(d, m, searched);
    const auto is_reverse = [&](const Projection& other) { return other.first == d && other.second == pair->first; };
    if (pair && std::ranges::none_of(pairs, is_reverse)) pairs.push_back(*pair);
  }
  std::ranges::stable_sort(pairs, std::greater(), Projector::severity);
  pairs.resize(std::min(count, pairs.size()));
  return pairs;
}

}  // namespace warptab::sobol
