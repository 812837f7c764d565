#include "sobol/load/starts_fit.hpp"

#include <array>
#include <tuple>
#include <utility>

#include "sobol/recurrence.hpp"

namespace warptab::sobol {
namespace {

/// A table reaches this degree after millions of dimensions. Above it lie the random words of unrelated arrays,
/// which would be slow to test.
constexpr int highest_first_degree = 27;

bool has_valid_m(const Entry& entry, int degree) {
  for (int k = 0; k < degree; ++k) {
    if (entry.m[k] % 2 != 1 || entry.m[k] >> (k + 1) != 0) return false;
  }
  return true;
}

bool is_delimited(const Entry& entry, int degree) {
  if (entry.m[degree - 1] <= 0) return false;
  if (entry.m[degree] <= 0) return true;
  std::array<std::uint64_t, highest_degree> columns{};
  for (int k = 0; k < degree; ++k) columns[k] = realigned(static_cast<std::uint64_t>(entry.m[k]), k + 1, 64);
  return m_of(next_column(entry.polynomial(), std::span(columns).first(degree)), degree, 64) == entry.m[degree];
}

/// The degree changes most often among these.
constexpr std::size_t leading_entries = 8;
/// With this many entries, a layout that holds needs no other support.
constexpr std::size_t ample_entries = 16;

/// A layout that leaves numbers over, or gives odd degrees, could make a ruined table look sound.
bool is_credible(const StartsLayout& layout, const StartsFit& fit) {
  if (layout.plain || fit.entries >= ample_entries) return true;
  return 6 * layout.faults() <= fit.entries && fit.entries >= (fit.unusual == 0 ? 2 : fewest_entries);
}

/// Whether a plain layout fits about as well as the best one.
bool is_rival(const StartsLayout& other, const StartsLayout& best) {
  if (!best.plain && best.tested < ample_entries) return true;
  // Once a table is known to be mutated, a few more faults are no surprise.
  const std::size_t margin = best.faults() == 0 ? 0 : best.tested <= fewest_entries ? 4 : 2;
  return other.faults() <= best.faults() + margin;
}

bool same_entry(const Entry& a, const Entry& b) {
  if (a.degree() != b.degree() || a.is_blank() || a.degree() > highest_degree) return a.degree() == b.degree();
  for (std::size_t k = 0; k < a.degree(); ++k) {
    if (a.m[k] != b.m[k]) return false;
  }
  return a.polynomial() == b.polynomial();
}

bool give_one_table(const StartsLayout& a, const StartsLayout& b) {
  return std::ranges::equal(a.entries(sampled_entries), b.entries(sampled_entries), same_entry);
}

}  // namespace

int usual_degree(std::size_t index) {
  static const std::vector<Polynomial> usual = primitive_polynomials(sampled_entries);
  return degree(usual.at(index));
}

StartsFit::StartsFit(std::span<const Entry> sample)
    : entries(sample.size()), unusual(std::min(entries, leading_entries)) {
  std::vector<Polynomial> seen;
  // A copy of dimension 2 may stand for the identity.
  const std::size_t stand_in = entries > 2 && sample[1].degree() == 1 && sample[2].degree() == 2 ? 1 : 0;
  for (const Entry& entry : sample) {
    filled = filled && entry.m.size == sample.front().m.size && entry.listed() == entry.m.size;
    if (entry.is_blank() || entry.degree() > highest_degree) continue;
    const int s = static_cast<int>(entry.degree());
    const Polynomial polynomial = entry.polynomial();
    const bool in_range =
        s <= highest_first_degree && entry.coefficients == (entry.inner ? inner_of(polynomial) : polynomial);
    primitive += in_range && std::ranges::count(seen, polynomial) == 0 && is_primitive(polynomial) ? 1 : 0;
    seen.push_back(polynomial);
    const auto place = static_cast<std::size_t>(&entry - sample.data());
    const bool fits = in_range && std::cmp_greater_equal(entry.m.size, s) &&
                      (entry.m[s] > 0 || std::cmp_less_equal(entry.listed(), s));
    unusual -= place < leading_entries && fits && s == usual_degree(place - std::min(place, stand_in)) ? 1 : 0;
    valid += has_valid_m(entry, s) ? 1 : 0;
    delimited += is_delimited(entry, s) ? 1 : 0;
  }
}

Contest::Contest(const manifest::SobolOptions& options)
    : stated_(options.fields.given()), stored_by_(options.stored_by.if_given()) {}

void Contest::offer(StartsLayout layout, const std::function<bool(const StartsFit&)>& holds,
                    const std::function<bool(std::size_t)>& is_whole) {
  if (stored_by_ && layout.stored_by && stored_by_ != layout.stored_by) return;
  const StartsFit fit(layout.entries(sampled_entries));
  if (fit.entries == 0) return;
  layout.tested = fit.entries;
  layout.passed = fit.passed();
  layout.plain = 4 * fit.unusual < std::min(fit.entries, leading_entries) && (!is_whole || is_whole(fit.entries));
  if (layout.plain) plain_.push_back(layout);
  const auto rank = [&](const StartsLayout& one) {
    return std::tuple(one.plain && (stated_ || (one.faults() == 0 && one.tested > 1)), one.passed, one.plain);
  };
  if (best_ && rank(layout) <= rank(*best_)) return;
  if (stated_ || (holds(fit) && is_credible(layout, fit))) best_ = std::move(layout);
}

std::optional<StartsLayout> Contest::best() const {
  if (!best_) return std::nullopt;
  StartsLayout layout = *best_;
  for (const StartsLayout& other : plain_) {
    const auto is_same = [&](const StartsLayout& known) { return give_one_table(known, other); };
    if (!is_rival(other, layout) || is_same(layout) || std::ranges::any_of(layout.rivals, is_same)) continue;
    if (other.choice() != layout.choice()) {
      layout.rivals.push_back(other);
    } else if (!stated_) {
      return std::nullopt;
    }
  }
  return layout;
}

void drop_unused(std::vector<Entry>& entries) {
  while (!entries.empty() && (entries.back().m.all_zero() || entries.back().is_blank())) entries.pop_back();
}

}  // namespace warptab::sobol
