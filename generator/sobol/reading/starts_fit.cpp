#include "sobol/reading/starts_fit.hpp"

#include <array>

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

}  // namespace

StartsFit::StartsFit(std::span<const Entry> sample) : entries(sample.size()) {
  std::vector<Polynomial> seen;
  for (const Entry& entry : sample) {
    filled = filled && entry.m.size == sample.front().m.size && entry.listed() == entry.m.size;
    if (entry.is_blank() || entry.degree() > highest_degree) continue;
    const int s = static_cast<int>(entry.degree());
    const Polynomial polynomial = entry.polynomial();
    const bool in_range =
        s <= highest_first_degree && entry.coefficients == (entry.inner ? inner_of(polynomial) : polynomial);
    primitive += in_range && std::ranges::count(seen, polynomial) == 0 && is_primitive(polynomial) ? 1 : 0;
    seen.push_back(polynomial);
    valid += has_valid_m(entry, s) ? 1 : 0;
    delimited += is_delimited(entry, s) ? 1 : 0;
  }
}

void Contest::offer(StartsLayout layout, const std::function<bool(const StartsFit&)>& holds) {
  const StartsFit fit(layout.entries(sampled_entries));
  if (!holds(fit) || (best_ && fit.passed() <= best_->passed)) return;
  layout.tested = fit.entries;
  layout.passed = fit.passed();
  best_ = std::move(layout);
}

void drop_unused(std::vector<Entry>& entries) {
  while (!entries.empty() && (entries.back().m.all_zero() || entries.back().is_blank())) entries.pop_back();
}

}  // namespace warptab::sobol
