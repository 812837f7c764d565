#include "sobol/load/starts.hpp"

#include <fmt/format.h>

#include <array>

#include <algorithm>
#include "base/counted.hpp"
#include "read/source/source.hpp"
#include "sobol/load/keys.hpp"

namespace warptab::sobol {
namespace {

/// Rows this long hold whole matrices of m values, which a program may use without any recurrence.
constexpr std::size_t whole_row = 30;

void check(const Entry& entry, std::size_t dimension, bool follows_degrees) {
  const Integer degree = entry.degree();
  if (degree < 0 || degree > highest_degree || entry.coefficients < 0) {
    fail(entry.at, "dimension {} has no polynomial of degree 0 to {}", dimension, highest_degree);
  }
  if (!entry.inner && !follows_degrees && Entry{entry.coefficients}.degree() != degree) {
    fail(entry.at,
         "dimension {}: the polynomial {} has degree {}, but its degree is given as {}\n"
         "note: list in symbol the arrays that the old program reads, with or without that of the degrees",
         dimension, entry.coefficients, Entry{entry.coefficients}.degree(), degree);
  }
  if (entry.m.size < degree) {
    fail(entry.m.size > 0 ? entry.m.where(entry.m.size) : entry.at,
         "dimension {} ends here, after {} of the {} starting values that its degree calls for", dimension,
         entry.m.size, degree);
  }
}

Recipe recipe_of(const Entry& entry, Surplus surplus) {
  Recipe recipe{.polynomial = entry.polynomial(), .polynomial_at = entry.at};
  const auto degree = static_cast<std::size_t>(entry.degree());
  const std::size_t count = surplus == Surplus::keep ? std::clamp<std::size_t>(entry.listed(), degree, 64) : degree;
  for (std::size_t k = 0; k < count; ++k) {
    if (entry.m[k] < 0 && k < highest_degree - 1) {
      fail(entry.m.where(k), "m_{} is {}, but a starting value cannot be negative", k + 1, entry.m[k]);
    }
    recipe.m.push_back(static_cast<std::uint64_t>(entry.m[k]));
    recipe.m_at.push_back(entry.m.where(k));
  }
  return recipe;
}

/// Whether m values beyond the degree differ from what the recurrence gives.
bool contradicts(const Entry& entry) {
  if (entry.listed() <= entry.degree()) return false;
  const Recipe kept = recipe_of(entry, Surplus::keep);
  std::array<std::uint64_t, 64> with{};
  std::array<std::uint64_t, 64> without{};
  expand(kept, 64, with);
  expand(recipe_of(entry, Surplus::ignore), 64, without);
  return with != without;
}

/// How many rows hold values beyond their degree, if most of those that have room do; otherwise 0.
std::size_t filled_rows(std::span<const Entry> entries) {
  std::size_t longest = 0;
  for (const Entry& entry : entries) longest = std::max(longest, entry.listed());
  const auto roomy = std::ranges::count_if(entries, [&](const Entry& entry) { return longest > entry.degree(); });
  const auto longer =
      std::ranges::count_if(entries, [](const Entry& entry) { return entry.listed() > entry.degree(); });
  return 2 * longer > roomy ? longer : 0;
}

/// A value that a few rows list beyond their degree was put there on purpose. Where most rows have such values
/// they only fill the array, unless they make up whole matrices. A single row may be either.
std::vector<Surplus> surplus_choices(std::span<const Entry> entries, std::size_t rows_filled,
                                     const SobolOptions& options, std::vector<std::string>& notes) {
  if (const std::optional<Surplus> asked = options.surplus.if_given()) return {*asked};
  const auto first = std::ranges::find_if(entries, contradicts);
  if (first == entries.end()) return {Surplus::ignore};
  const bool filled = rows_filled > 0;
  if (rows_filled == 1 || (filled && first->listed() >= whole_row)) return {Surplus::keep, Surplus::ignore};
  notes.push_back(fmt::format("{}: {} starting values beyond the polynomial's degree; {} {} them",
                              first->m.where(first->degree()).text(), filled ? "ignored the" : "kept the",
                              setting("surplus", filled ? Surplus::keep : Surplus::ignore),
                              filled ? "keeps" : "drops"));
  return {filled ? Surplus::ignore : Surplus::keep};
}

/// A lost line moves all later dimensions, so the table's own numbering is worth a look.
void check_numbering(std::span<const Entry> entries, const SobolOptions& options, std::vector<std::string>& notes) {
  const bool late = entries[0].number > 2 && (entries.size() == 1 || entries[1].number > 3);
  if (late && *options.identity == Identity::automatic) {
    fail(entries[0].at,
         "the table starts at dimension {}, where a whole one starts at 1 or 2\n"
         "note: restore the rows before it, or set {} to take it as it stands",
         *entries[0].number, setting("identity", Identity::none));
  }
  for (std::size_t i = 1; i < entries.size() && entries[i].number; ++i) {
    if (entries[i].number == *entries[i - 1].number + 1) continue;
    notes.push_back(fmt::format("{}: the row numbered {} follows that numbered {}; took the rows in their order",
                                entries[i].at.text(), *entries[i].number, *entries[i - 1].number));
    break;
  }
}

/// Tables whose rows must all have a degree fill the identity's with a copy of dimension 2, x + 1.
bool opens_with_stand_in(std::span<const Entry> entries) {
  const auto is_second = [](const Entry& entry) {
    return entry.degree() == 1 && entry.polynomial() == 3 && entry.m[0] == 1;
  };
  return entries.size() > 2 && is_second(entries[0]) && is_second(entries[1]) && entries[2].degree() == 2 &&
         entries[0].number != 2;
}

bool starts_with_identity(Lead lead, const SobolOptions& options, std::vector<std::string>& notes) {
  const Identity asked = *options.identity;
  if (lead == Lead::identity || asked != Identity::automatic)
    return lead == Lead::identity || asked == Identity::prepend;
  notes.push_back(lead == Lead::no_room ? "the array has no room for the identity, so dimension 1 is its first; " +
                                              setting("identity", Identity::prepend) + " adds it"
                                        : "prepended the identity as dimension 1, which the table lacks; " +
                                              setting("identity", Identity::none) + " leaves it out");
  return lead == Lead::nothing;
}

std::string describe(const StartsLayout& layout, std::span<const Entry> entries) {
  if (layout.fields == "m") {
    return fmt::format("read {} as starting values for the primitive polynomials in increasing order",
                       layout.arrays[0]->name);
  }
  const std::string from = layout.arrays.size() > 1 ? " from " + layout.arrays[1]->name : "";
  return fmt::format("read {} as starting values, with {}{}", layout.arrays[0]->name,
                     counted(entries.size(), entries.front().inner ? "inner polynomial" : "full polynomial"), from);
}

/// A list that is too short may belong to another table, so it serves for leading dimensions only where the user names
/// it, or where the old program's output will check it.
std::optional<Error> missing_polynomials(const StartsLayout& layout, std::size_t polynomials,
                                         const SobolOptions& options) {
  const bool vouched_for = options.symbol->size() > 1 || has_expected_output(options);
  if (!layout.unpaired_m || (vouched_for && options.dimensions.given())) return std::nullopt;
  return Error(
      *layout.unpaired_m,
      fmt::format("these starting values have no polynomial: {} lists only {}\n"
                  "note: if the program takes its polynomials from another file, list both files in source\n"
                  "note: to take only the dimensions that have one, name both arrays in symbol and set dimensions",
                  layout.arrays[1]->name, polynomials));
}

std::vector<Reading> read_layout(const StartsLayout& layout, const SobolOptions& options) {
  layout.arrays[0]->require_starting_values();
  for (const read::Array* array : std::span(layout.arrays).subspan(1)) array->require_unchanged();
  std::vector<Entry> all = layout.entries(SIZE_MAX);
  const std::optional<Error> incomplete = missing_polynomials(layout, all.size(), options);
  if (incomplete && !has_expected_output(options)) throw Error(*incomplete);
  Reading common{.notes = {describe(layout, all)}, .incomplete = incomplete, .declared = layout.arrays[0]->declared};
  check_numbering(all, options, common.notes);
  const bool stand_in =
      layout.lead != Lead::identity && opens_with_stand_in(all) && *options.identity == Identity::automatic;
  if (stand_in) {
    all.erase(all.begin());
    common.notes.push_back("took the first row, which only repeats the second, to stand for the identity; " +
                           setting("identity", Identity::none) + " takes it as written");
  }
  const std::size_t lead = stand_in || starts_with_identity(layout.lead, options, common.notes) ? 1 : 0;
  const auto [begin, end] = select_dimensions(options, lead + all.size(), layout.arrays[0]->name);
  common.skipped = begin;
  if (begin < lead) common.recipes.push_back({.polynomial_at = common.declared});

  const std::size_t first = std::max(begin, lead);
  const std::span<const Entry> entries = std::span(all).subspan(first - lead, end - first);
  const bool follows_degrees = layout.arrays.size() == 1 || options.symbol->size() > 2;
  for (std::size_t i = 0; i < entries.size(); ++i) check(entries[i], first + i + 1, follows_degrees);

  const std::vector<Surplus> choices = surplus_choices(entries, filled_rows(all), options, common.notes);
  std::vector<Reading> readings;
  for (const Surplus surplus : choices) {
    Reading reading = common;
    for (const Entry& entry : entries) reading.recipes.push_back(recipe_of(entry, surplus));
    if (choices.size() > 1) {
      reading.add_choice(
          setting("surplus", surplus),
          "this table lists m values beyond the degrees of its polynomials, and some break the recurrence");
    }
    std::ranges::move(expand_reading(std::move(reading), options), std::back_inserter(readings));
  }
  return readings;
}

}  // namespace

std::vector<Reading> expand_reading(Reading reading, const SobolOptions& options) {
  if (*options.values == Values::mirrored) {
    fail(options.values.where(), "{} is for whole matrices, and this table holds starting values",
         setting("values", Values::mirrored));
  }
  const int bits = static_cast<int>(options.bits.value_or(32));
  const int columns = static_cast<int>(options.columns.value_or(bits));
  const std::optional<Recurrence> recurrence = options.recurrence.if_given();
  reading.matrices = expand(reading.recipes, bits, columns, recurrence.value_or(Recurrence::m));
  std::vector<Reading> readings;
  readings.push_back(std::move(reading));

  for (std::size_t d = 0; !recurrence && d < readings[0].recipes.size(); ++d) {
    const Recipe& recipe = readings[0].recipes[d];
    const std::optional<int> k = recipe.first_oversized();
    if (!k || expand({&recipe, 1}, bits, columns) == expand({&recipe, 1}, bits, columns, Recurrence::aligned)) {
      continue;
    }
    const std::string reason = fmt::format(
        "dimension {}: m_{} is {}, which is not below {}, so later columns depend on how the recurrence ran",
        readings[0].skipped + d + 1, *k + 1, recipe.m[*k], low_bits(*k + 1) + 1);
    readings[0].declared = recipe.m_at[*k];
    readings.push_back(Reading(readings[0]));
    readings[1].matrices = expand(readings[1].recipes, bits, columns, Recurrence::aligned);
    readings[0].add_choice(setting("recurrence", Recurrence::m), reason);
    readings[1].add_choice(setting("recurrence", Recurrence::aligned), reason);
    break;
  }
  return readings;
}

std::vector<Reading> read_starting_values(std::span<const StartsLayout> layouts, const SobolOptions& options) {
  std::vector<Reading> readings;
  std::vector<const StartsLayout*> owners;
  for (const StartsLayout& layout : layouts) {
    try {
      for (Reading& reading : read_layout(layout, options)) {
        const auto is_same = [&](const Reading& known) { return known.matrices == reading.matrices; };
        if (std::ranges::any_of(readings, is_same)) continue;
        readings.push_back(std::move(reading));
        owners.push_back(&layout);
      }
    } catch (const Error&) {
      if (&layout == layouts.data()) throw;
    }
  }
  for (std::size_t i = 0; i < readings.size() && owners.back() != layouts.data(); ++i) {
    readings[i].add_choice(owners[i]->choice(), "too few of these starting values are sound to show their layout");
  }
  return readings;
}

}  // namespace warptab::sobol
