#include "plan/tune/contest.hpp"

#include <algorithm>
#include <tuple>

namespace warptab::plan {
namespace {

/// The offer cut down to its trials, in their order, with times for costs.
Offer measured_offer(Offer offer, const Contest& contest) {
  const Timing& planned = *std::ranges::find(contest.trials, contest.planned, &Trial::candidate)->timing;
  const std::vector<Candidate> all = std::exchange(offer.candidates, {});
  for (const Trial& trial : contest.trials) {
    Candidate& candidate = offer.candidates.emplace_back(all[trial.candidate]);
    const bool stands = trial.candidate == contest.planned || trial.timing->clearly_faster_than(planned);
    candidate.cost = stands ? trial.timing->seconds : std::max(trial.timing->seconds, 1.02 * planned.seconds);
  }
  return offer;
}

}  // namespace

std::vector<Offer> with_pinned(std::vector<Offer> offers, std::size_t table, std::size_t candidate) {
  offers[table].pinned = candidate;
  return offers;
}

Contest enter(const Project& project, std::size_t table, std::size_t most) {
  Contest contest{table, choose(project.offers, project.manifest)[table].candidate};
  const Offer& offer = project.offers[table];
  for (std::size_t i = 0; i < offer.candidates.size(); ++i) {
    if (fits(with_pinned(project.offers, table, i), project.manifest)) contest.trials.push_back({i});
  }
  if (contest.trials.size() <= most) return contest;
  std::ranges::stable_sort(contest.trials, {}, [&](const Trial& trial) {
    const Candidate& candidate = offer.candidates[trial.candidate];
    return std::tuple(trial.candidate != contest.planned, !offer.allows(candidate), candidate.cost);
  });
  contest.trials.resize(most);
  return contest;
}

bool check_same_bits(const Project& project, const Contest& contest) {
  if (std::ranges::any_of(contest.trials, [](const Trial& trial) { return !trial.timing->digest; })) return false;
  const Offer& offer = project.offers[contest.table];
  const Trial& first = contest.trials.front();
  for (const Trial& trial : contest.trials) {
    if (trial.timing->digest == first.timing->digest) continue;
    throw CheckFailed(
        offer.where,
        fmt::format("table '{}' gives other bits as {} than as {}; the lock file is unchanged\n"
                    "note: the storage can change the grid that launch() picks. If your --kernel sums floats, give "
                    "it a fixed grid",
                    offer.name, describe(offer.candidates[trial.candidate]),
                    describe(offer.candidates[first.candidate])));
  }
  return true;
}

void decide(Project& project, std::span<Contest> contests) {
  // Estimates and times cannot be weighed against each other, so a table with no contest only keeps its least needs.
  std::vector<Offer> offers = project.offers;
  for (Offer& offer : offers) {
    for (Candidate& candidate : offer.candidates) candidate.cost = 0;
  }
  for (const Contest& contest : contests) offers[contest.table] = measured_offer(offers[contest.table], contest);
  const std::vector<Choice> choices = choose(offers, project.manifest);
  for (Contest& contest : contests) {
    contest.winner = contest.trials[choices[contest.table].candidate].candidate;
    project.offers[contest.table].pinned = contest.winner;
  }
}

}  // namespace warptab::plan
