#include "sobol/audit/reference.hpp"

#include <algorithm>

namespace warptab::sobol {
namespace {

struct Likeness {
  std::size_t compared = 0;
  std::size_t equal = 0;
  /// Equal, or changed in a way that leaves the origin plain.
  std::size_t related = 0;
  /// The freely chosen bits of starting values that the related dimensions share, and the most in any one.
  std::size_t shared_bits = 0;
  std::size_t most_shared_bits = 0;

  /// Low dimensions leave so little choice that independent tables share some of them.
  bool shows_a_copy(bool faulty) const {
    if (most_shared_bits >= 45 || equal == compared) return compared > 0;
    if (faulty && compared == 2) return related > 0;
    return 2 * related > compared && (faulty || shared_bits >= 8 || (compared >= 5 && related + 1 >= compared));
  }
};

bool is_related(Columns columns, Columns sound, int degree, int bits) {
  if (columns.size() < telling_columns) return false;
  int changed = 0;
  int changed_starts = 0;
  for (int k = 0; k < static_cast<int>(columns.size()); ++k) {
    changed += columns[k] != sound[k] && columns[k] != 0 ? 1 : 0;
    changed_starts += columns[k] != sound[k] && k < degree ? 1 : 0;
  }
  if (columns[0] == sound[0] && 4 * changed <= static_cast<int>(columns.size())) return true;
  if ((degree >= 7 && changed_starts <= 1) || added_constant(columns, sound, bits)) return true;
  const auto is_mirror = [bits](std::uint64_t word, std::uint64_t was) { return word == mirrored(was, bits); };
  const std::optional<std::vector<std::uint64_t>> upper = unscrambled(columns, bits);
  return (upper && std::ranges::equal(*upper, sound)) || std::ranges::equal(columns, sound, is_mirror);
}

/// A table may start at a later dimension of a known one, as those without the identity do.
std::size_t find_offset(const Matrices& table, const DimensionIndex& index, std::size_t stated) {
  const std::optional<std::size_t> first = index.find(table[0]);
  for (std::size_t d = 1; first && d < std::min<std::size_t>(table.dimensions(), 3); ++d) {
    if (index.find(table[d]) != *first + d) return stated;
  }
  return first.value_or(stated);
}

Likeness compare(const Matrices& table, const Reference& known, const DimensionIndex& index) {
  Likeness likeness;
  for (std::size_t d = 0; d < table.dimensions() && known.covers(d); ++d) {
    const int s = std::min(degree(known.recipes[known.offset + d].polynomial), table.columns);
    const bool equal = std::ranges::equal(table[d], known[d]);
    ++likeness.compared;
    if (!equal && !index.find(table[d]) && !is_related(table[d], known[d], s, table.bits)) continue;
    const std::size_t free_bits = s * (s - 1) / 2;
    likeness.equal += equal ? 1 : 0;
    ++likeness.related;
    likeness.shared_bits += free_bits;
    likeness.most_shared_bits = std::max(likeness.most_shared_bits, free_bits);
  }
  return likeness;
}

}  // namespace

bool Reference::equals(const Matrices& table) const {
  return covers(table.dimensions() - 1) && std::equal(table.words.begin(), table.words.end(), (*this)[0].data());
}

Reference built_in_reference(const BuiltIn& known, const Reading& reading, Inputs& inputs) {
  Reference reference{
      .name = std::string(known.name), .recipes = known.recipes(known.dimensions, inputs), .offset = reading.skipped};
  reference.matrices = expand(reference.recipes, reading.matrices.bits, reading.matrices.columns);
  return reference;
}

std::optional<Reference> nearest_known(const Reading& reading, bool faulty, Inputs& inputs) {
  std::optional<Reference> nearest;
  std::size_t best = 0;
  for (const BuiltIn& table : built_ins) {
    Reference known = built_in_reference(table, reading, inputs);
    const DimensionIndex index(known.matrices);
    known.offset = find_offset(reading.matrices, index, known.offset);
    const Likeness likeness = compare(reading.matrices, known, index);
    if (!likeness.shows_a_copy(faulty) || likeness.equal + likeness.related <= best) continue;
    best = likeness.equal + likeness.related;
    nearest = std::move(known);
  }
  return nearest;
}

Matrices cut_to(const Matrices& matrices, int bits, int columns) {
  Matrices cut{bits, columns};
  for (std::size_t d = 0; d < matrices.dimensions(); ++d) {
    for (const std::uint64_t word : matrices[d].first(columns)) {
      cut.words.push_back(realigned(word, matrices.bits, bits));
    }
  }
  return cut;
}

}  // namespace warptab::sobol
