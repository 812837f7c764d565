#include "plan/planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

namespace warptab::plan {
namespace {

struct Budget {
  std::string_view memory;
  std::uint64_t Candidate::*needed;
  std::uint64_t manifest::Manifest::*allowed;
  std::string_view remedy;
};

constexpr std::array<Budget, 2> budgets = {{
    {"constant", &Candidate::constant_bytes, &manifest::Manifest::constant_budget,
     "use storage = \"auto\" or \"global\", or a smaller table; a GPU has 64 KiB of constant memory"},
    {"shared", &Candidate::shared_bytes, &manifest::Manifest::shared_budget,
     "use storage = \"auto\", or raise shared_budget to what your GPU gives a block"},
}};

std::vector<std::size_t> allowed_candidates(const Offer& offer) {
  if (offer.pinned) return {*offer.pinned};
  std::vector<std::size_t> allowed;
  std::set<std::string_view> storages;
  for (std::size_t i = 0; i < offer.candidates.size(); ++i) {
    if (offer.allows(offer.candidates[i])) allowed.push_back(i);
    storages.insert(storage_name(offer.candidates[i].storage));
  }
  if (allowed.empty()) {
    fail(offer.where, "table '{}' cannot have storage = \"{}\"; with its size and keys it can have: {}", offer.name,
         storage_name(offer.asked), fmt::join(storages, ", "));
  }
  return allowed;
}

/// A choice for every table. It starts at the least use of the budgets, and improves one table at a time.
class Plan {
 public:
  Plan(std::span<const Offer> offers, const manifest::Manifest& manifest) : offers_(offers), manifest_(manifest) {
    for (const Offer& offer : offers) {
      allowed_.push_back(allowed_candidates(offer));
      chosen_.push_back(std::ranges::min(allowed_.back(), {}, [&](std::size_t i) {
        return std::tuple(share(offer.candidates[i]), offer.candidates[i].cost);
      }));
    }
  }

  /// The first budget that would be exceeded if this table took this candidate.
  const Budget* exceeded(std::size_t table, const Candidate& candidate) const {
    for (const Budget& budget : budgets) {
      const std::uint64_t others = used(budget) - current(table).*budget.needed;
      if (others + candidate.*budget.needed > manifest_.*budget.allowed) return &budget;
    }
    return nullptr;
  }
  const Budget* exceeded() const { return offers_.empty() ? nullptr : exceeded(0, current(0)); }

  /// Makes the change that saves the most time for the memory that it takes. Returns false if none is left.
  bool improve() {
    double best = 0;
    std::pair<std::size_t, std::size_t> change;
    for (std::size_t table = 0; table < offers_.size(); ++table) {
      for (const std::size_t i : allowed_[table]) {
        const Candidate& next = offers_[table].candidates[i];
        const double worth = (current(table).cost - next.cost) / std::max(share(next) - share(current(table)), 1e-12);
        if (worth <= best || exceeded(table, next) != nullptr) continue;
        best = worth;
        change = {table, i};
      }
    }
    if (best > 0) chosen_[change.first] = change.second;
    return best > 0;
  }

  Choice choice(std::size_t table) const {
    const Offer& offer = offers_[table];
    std::string reason = current(table).reason;
    if (offer.pinned) return {chosen_[table], "the winner in the lock file"};
    if (offer.asked != Storage::automatic) reason = "asked for; " + reason;
    const Candidate& fastest =
        offer
            .candidates[std::ranges::min(allowed_[table], {}, [&](std::size_t i) { return offer.candidates[i].cost; })];
    if (const Budget* budget = fastest.cost < current(table).cost ? exceeded(table, fastest) : nullptr) {
      reason += fmt::format("; {} should be faster, but its {} do not fit {}_budget", describe(fastest),
                            byte_size(fastest.*budget->needed), budget->memory);
    }
    return {chosen_[table], reason};
  }

  [[noreturn]] void refuse(const Budget& budget) const {
    std::vector<std::string> sizes;
    std::uint64_t sum = 0;
    Location where;
    for (std::size_t table = 0; table < offers_.size(); ++table) {
      const std::uint64_t bytes = current(table).*budget.needed;
      if (bytes == 0) continue;
      if (sum <= manifest_.*budget.allowed) where = offers_[table].where;
      sum += bytes;
      sizes.push_back(fmt::format("{} {}", offers_[table].name, bytes));
    }
    fail(where,
         "the tables need {} bytes ({}) of {} memory, but {}_budget is {} bytes ({})\nnote: bytes by table: {}\nnote: "
         "{}",
         sum, byte_size(sum), budget.memory, budget.memory, manifest_.*budget.allowed,
         byte_size(manifest_.*budget.allowed), fmt::join(sizes, ", "), budget.remedy);
  }

 private:
  const Candidate& current(std::size_t table) const { return offers_[table].candidates[chosen_[table]]; }

  std::uint64_t used(const Budget& budget) const {
    std::uint64_t bytes = 0;
    for (std::size_t table = 0; table < offers_.size(); ++table) bytes += current(table).*budget.needed;
    return bytes;
  }

  /// How much of the budgets a candidate takes, counting each whole budget as 1.
  double share(const Candidate& candidate) const {
    double sum = 0;
    for (const Budget& budget : budgets) sum += candidate.*budget.needed / (manifest_.*budget.allowed + 1.0);
    return sum;
  }

  std::span<const Offer> offers_;
  const manifest::Manifest& manifest_;
  std::vector<std::vector<std::size_t>> allowed_;
  std::vector<std::size_t> chosen_;
};

}  // namespace

std::vector<Choice> choose(std::span<const Offer> offers, const manifest::Manifest& manifest) {
  Plan plan(offers, manifest);
  if (const Budget* budget = plan.exceeded()) plan.refuse(*budget);
  while (plan.improve()) {
  }
  std::vector<Choice> choices;
  for (std::size_t table = 0; table < offers.size(); ++table) choices.push_back(plan.choice(table));
  return choices;
}

bool fits(std::span<const Offer> offers, const manifest::Manifest& manifest) {
  return Plan(offers, manifest).exceeded() == nullptr;
}

std::string_view storage_name(Storage storage) { return name_of(storage); }

std::string describe(const Candidate& candidate) {
  if (candidate.layout.empty()) return std::string(storage_name(candidate.storage));
  return fmt::format("{} ({})", storage_name(candidate.storage), candidate.layout);
}

}  // namespace warptab::plan
