#include "sobol/load/candidates.hpp"

#include <set>

#include <algorithm>
#include "sobol/load/matrix_layout.hpp"
#include "sobol/load/pairs.hpp"
#include "sobol/load/records.hpp"

namespace warptab::sobol {
namespace {

/// Pairing every array with every other would take hours in a file of thousands, so only the largest are paired.
template <class T, class Size>
void keep_largest(std::vector<T>& all, Size size) {
  constexpr std::size_t most_paired = 64;
  if (all.size() <= most_paired) return;
  std::ranges::stable_sort(all, std::greater(), size);
  all.resize(most_paired);
}

void keep_convincing(std::vector<Candidate>& candidates) {
  if (std::ranges::none_of(candidates, &Candidate::convincing)) return;
  std::erase_if(candidates, [](const Candidate& candidate) { return !candidate.convincing; });
}

/// Two lists of polynomials for the same starting values both stay, unless one is too short and also fits worse.
/// A program that has an array of degrees goes by it.
bool supersedes(const Candidate& better, const Candidate& other) {
  if (better.arrays[0] != other.arrays[0]) return false;
  const StartsLayout& layout = other.starts.front();
  if (layout.unpaired_m && better.starts.front().evidence.all().clearly_beats(layout.evidence.all())) return true;
  return better.arrays.size() == 3 && other.arrays.size() == 2 && better.arrays[1] == other.arrays[1];
}

/// A net with no structure of Sobol's is still a block of words.
bool may_be_net(const MatrixLayout& layout) {
  // Short rows of m values are more likely starting values whose polynomials were not recognised.
  if (layout.values == Values::m) return layout.grid.columns >= 16;
  return layout.structured() ? layout.grid.columns > 1 : fills_its_words(layout) && layout.grid.columns >= 4;
}

/// An array of the same shape as a sound matrix may be a copy that is damaged beyond recognition.
void add_twins(std::vector<Candidate>& candidates, std::span<const read::Array> arrays) {
  std::set<std::vector<std::size_t>> shapes;
  std::set<const read::Array*> taken;
  for (const Candidate& candidate : candidates) {
    if (candidate.convincing && candidate.starts.empty()) shapes.insert(candidate.arrays[0]->shape);
    taken.insert(candidate.arrays.begin(), candidate.arrays.end());
  }
  for (const read::Array& array : arrays) {
    if (!shapes.contains(array.shape) || taken.contains(&array)) continue;
    const bool holds_words = array.shape.size() > 1 && !first_fraction(array) && !Slice::all(array).all_zero();
    if (array.problem || holds_words) candidates.push_back({{&array}});
  }
}

}  // namespace

Arrays usable_arrays(std::span<const read::Array> arrays) {
  std::set<std::string_view> parts;
  for (const read::Array& array : arrays) parts.insert(array.parts.begin(), array.parts.end());
  Arrays found;
  for (const read::Array& array : arrays) {
    if (!array.problem && !array.values.empty() && !parts.contains(array.name) && first_fraction(array) == nullptr) {
      found.push_back(&array);
    }
  }
  return found;
}

std::vector<Candidate> starts_candidates(const Arrays& arrays, const Arrays& required, const SobolOptions& options) {
  const auto has_required = [&](const Candidate& candidate) {
    return std::ranges::all_of(required, [&](const read::Array* array) { return candidate.uses(array); });
  };
  std::vector<Candidate> found;
  const auto add = [&](Arrays used, const auto& find_layouts) {
    Candidate candidate{std::move(used)};
    if (has_required(candidate)) candidate.starts = find_layouts();
    if (candidate.starts.empty()) return;
    const StartsEvidence& evidence = candidate.starts.front().evidence;
    candidate.convincing = std::min(evidence.primitive.passed, evidence.valid.passed) > fewest_entries;
    found.push_back(std::move(candidate));
  };
  for (const read::Array* array : arrays) add({array}, [&] { return record_layouts(*array, options); });

  std::vector<Polynomials> lists = find_polynomials(arrays);
  keep_largest(lists, [](const Polynomials& list) { return list.entries->size(); });
  Arrays all_m;
  std::ranges::copy_if(arrays, std::back_inserter(all_m), [](const read::Array* array) { return may_be_m(*array); });
  keep_largest(all_m, [](const read::Array* array) { return array->values.size(); });
  for (const read::Array* m : all_m) {
    for (const Polynomials& list : lists) {
      if (std::ranges::count(list.arrays, m) != 0) continue;
      Arrays used = list.arrays;
      used.insert(used.begin(), m);
      add(std::move(used), [&] { return paired_layouts(list, *m, options); });
    }
  }
  keep_convincing(found);
  std::vector<Candidate> kept;
  std::ranges::copy_if(found, std::back_inserter(kept), [&](const Candidate& candidate) {
    return std::ranges::none_of(found, [&](const Candidate& other) { return supersedes(other, candidate); });
  });
  return kept;
}

std::vector<Candidate> find_candidates(std::span<const read::Array> all, const SobolOptions& options) {
  const Arrays arrays = usable_arrays(all);
  std::vector<Candidate> candidates = starts_candidates(arrays, {}, options);
  const std::size_t of_starts = candidates.size();
  for (const read::Array* array : arrays) {
    const auto users = std::span(candidates).first(of_starts);
    const auto user = std::ranges::find_if(users, [&](const Candidate& candidate) { return candidate.uses(array); });
    const bool used = user != users.end();
    if ((used && user->convincing) || lacks_polynomials(*array)) continue;
    const std::vector<MatrixLayout> layouts = matrix_layouts(*array, options);
    if (layouts.empty() || !may_be_net(layouts.front())) continue;
    const bool convincing = is_convincing(layouts.front());
    if (!used || convincing) candidates.push_back({{array}, {}, convincing});
  }
  keep_convincing(candidates);
  add_twins(candidates, all);
  return candidates;
}

std::vector<StartsLayout> stated_layouts(const Arrays& arrays, const SobolOptions& options) {
  const std::string fields = stated_fields(options);
  const auto count = [&](char field) { return std::ranges::count(fields, field); };
  if (count('m') != 1 || count('a') + count('p') != 1 || count('s') > 1 ||
      (arrays.size() != 1 && arrays.size() != fields.size())) {
    fail(options.fields.where(),
         "fields lists the parts of one array's records, or what each array in symbol holds\n"
         "note: it needs m and one polynomial, inner a or full p; the degree s and the dimension d may join them");
  }
  std::vector<StartsLayout> layouts;
  if (arrays.size() == 1) {
    layouts = record_layouts(*arrays[0], options);
  } else {
    const read::Array* degrees = count('s') != 0 ? arrays[fields.find('s')] : nullptr;
    const Polynomials list = stated_polynomials(*arrays[fields.find_first_of("ap")], count('a') != 0, degrees);
    layouts = paired_layouts(list, *arrays[fields.find('m')], options);
  }
  if (layouts.empty()) fail(arrays[0]->declared, "read as fields says, this holds no dimension with starting values");
  return layouts;
}

}  // namespace warptab::sobol
