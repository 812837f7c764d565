#include "report/tune_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace warptab::report {
namespace {

std::string speed_text(double seconds) {
  return seconds < 1e-8 ? fmt::format("{:.1f} G/s", 1e-9 / seconds) : fmt::format("{:.1f} us", 1e6 * seconds);
}

std::string remarks(const plan::Offer& offer, const plan::Contest& contest, const plan::Trial& trial,
                    const plan::Trial& fastest) {
  std::vector<std::string_view> words;
  if (trial.candidate == contest.winner) words.emplace_back("winner");
  if (trial.candidate == contest.planned) words.emplace_back("planner's choice");
  if (trial.timing && &trial != &fastest && !fastest.timing->clearly_faster_than(*trial.timing)) {
    words.emplace_back("within noise of the fastest");
  }
  if (!offer.allows(offer.candidates[trial.candidate])) words.emplace_back("needs the storage key");
  return fmt::to_string(fmt::join(words, ", "));
}

nlohmann::json trial_row(const plan::Offer& offer, const plan::Contest& contest, const plan::Trial& trial,
                         const plan::Trial& fastest) {
  const plan::Candidate& candidate = offer.candidates[trial.candidate];
  const plan::Compiled& compiled = trial.compiled;
  const std::uint64_t shared_bytes = candidate.shared_bytes + compiled.resources.static_shared_bytes;
  std::vector<std::string> loads;
  for (const auto& [kind, count] : compiled.loads) loads.push_back(fmt::format("{} {}", count, kind));

  nlohmann::json row = {{"name", plan::describe(candidate)},
                        {"storage", name_of(candidate.storage)},
                        {"layout", candidate.layout},
                        {"planned", trial.candidate == contest.planned},
                        {"winner", trial.candidate == contest.winner},
                        {"estimated_cost", candidate.cost},
                        {"seconds", nullptr},
                        {"registers", compiled.resources.registers},
                        {"stack_bytes", compiled.resources.stack_bytes},
                        {"constant_bytes", candidate.constant_bytes},
                        {"shared_bytes", shared_bytes},
                        {"binary_bytes", compiled.binary_bytes},
                        {"compile_seconds", compiled.compile_seconds},
                        {"loads", compiled.loads}};
  row["shown"] = {{"speed", "-"},
                  {"noise", "-"},
                  {"compile", fmt::format("{:.1f} s", compiled.compile_seconds)},
                  {"loads", fmt::to_string(fmt::join(loads, ", "))},
                  {"remarks", remarks(offer, contest, trial, fastest)}};
  if (const std::optional<plan::Timing>& timing = trial.timing) {
    row["seconds"] = timing->seconds;
    row["quartiles"] = {timing->low, timing->high};
    row["runs"] = timing->runs;
    row["shown"]["speed"] = speed_text(timing->seconds);
    row["shown"]["noise"] = fmt::format("{:.1f}%", 100 * (timing->high - timing->low) / timing->seconds);
    row["shown"]["share"] = fmt::format("{:.1f}%", 100 * fastest.timing->seconds / timing->seconds);
  }
  return row;
}

}  // namespace

nlohmann::json tune_report(const plan::Project& project, std::span<const plan::Contest> contests,
                           const std::string& gpu, int architecture) {
  nlohmann::json report = {{"manifest", project.manifest.path.filename().string()},
                           {"gpu", gpu},
                           {"timed", !gpu.empty()},
                           {"architecture", fmt::format("sm_{}", architecture)},
                           {"tables", nlohmann::json::array()}};
  for (const plan::Contest& contest : contests) {
    const plan::Offer& offer = project.offers[contest.table];
    std::vector<plan::Trial> trials = contest.trials;
    std::ranges::stable_sort(trials, {}, [&](const plan::Trial& trial) {
      return trial.timing ? trial.timing->seconds : offer.candidates[trial.candidate].cost;
    });
    nlohmann::json& table = report["tables"].emplace_back();
    table["name"] = offer.name;
    for (const plan::Trial& trial : trials)
      table["candidates"].push_back(trial_row(offer, contest, trial, trials.front()));
  }
  return report;
}

}  // namespace warptab::report
