#include "plan/lock.hpp"

#include <algorithm>
#include <charconv>

#include "manifest/toml_file.hpp"
#include "plan/lut_candidates.hpp"

namespace warptab::plan {
namespace {

constexpr int lock_format = 1;

Winner read_winner(const SourceFile& file, const toml::node& entry) {
  const auto text = [&](std::string_view key) {
    const std::optional<std::string> value = entry.at_path(key).value<std::string>();
    if (!value) fail(manifest::locate(file, entry.source()), "this entry has no {}; delete it and tune again", key);
    return *value;
  };
  return {text("fingerprint"), text("storage"), text("layout")};
}

/// The winner's place among the table's candidates. The planner leaves out layouts that it thinks outdone, so one
/// that won under another version's estimates may have to be added.
std::optional<std::size_t> find_winner(const Winner& winner, std::size_t table, Project& project) {
  std::vector<Candidate>& candidates = project.offers[table].candidates;
  const auto is_winner = [&](const Candidate& candidate) {
    return name_of(candidate.storage) == winner.storage && candidate.layout == winner.layout;
  };
  const auto found = std::ranges::find_if(candidates, is_winner);
  if (found != candidates.end()) return found - candidates.begin();
  const auto* lookup_table = std::get_if<std::shared_ptr<const lut::Table>>(&project.tables[table].data);
  if (lookup_table == nullptr) return std::nullopt;
  const auto& options = std::get<manifest::LutOptions>(project.manifest.tables[table]);
  for (Candidate& named : LutPlacer(**lookup_table, options, project.manifest, project.gpu).named(winner.layout)) {
    if (!is_winner(named)) continue;
    candidates.push_back(std::move(named));
    return candidates.size() - 1;
  }
  return std::nullopt;
}

/// Pins one table, or says why not.
std::string_view pin(const Winner& winner, std::size_t table, Project& project) {
  Offer& offer = project.offers[table];
  if (winner.fingerprint != project.tables[table].fingerprint) return "the table or the budgets have changed";
  const std::optional<std::size_t> found = find_winner(winner, table, project);
  if (!found || !offer.allows(offer.candidates[*found])) return "its layout is not one that this table can have";
  offer.pinned = found;
  if (fits(project.offers, project.manifest)) return {};
  offer.pinned.reset();
  return "it no longer fits the budgets";
}

}  // namespace

std::filesystem::path lock_path(const manifest::Manifest& manifest) {
  return std::filesystem::path(manifest.path).replace_extension(".lock");
}

int parse_architecture(std::string_view name, Location where) {
  std::string_view digits = name.substr(name.starts_with("sm_") ? 3 : 0);
  // The targets sm_90a and sm_100f have further instructions, and the same memories.
  if (digits.ends_with('a') || digits.ends_with('f')) digits.remove_suffix(1);
  int number = 0;
  const char* end = digits.data() + digits.size();
  if (std::from_chars(digits.data(), end, number).ptr != end || number < 10) {
    fail(where, "'{}' is not a GPU architecture, such as sm_90", name);
  }
  return number;
}

Lock read_lock(const std::filesystem::path& path, Inputs& inputs) {
  if (!std::filesystem::exists(path)) return {};
  const SourceFile& file = inputs.text(path);
  const toml::table root = manifest::parse_toml(file);
  const std::optional<int> format = root["format"].value<int>();
  if (!format) fail(file.whole(), "this is not a warptab lock file: it has no format number");
  if (*format != lock_format) {
    fail(manifest::locate(file, root["format"].node()->source()),
         "the lock file has format {}, and this warptab reads format {}; upgrade warptab", *format, lock_format);
  }
  Lock lock;
  for (const auto& [key, tables] : root) {
    if (key == "format") continue;
    const Location where = manifest::locate(file, key.source());
    auto& winners = lock[parse_architecture(key.str(), where)];
    if (!tables.is_table()) fail(where, "expected entries such as [{}.NAME]", key.str());
    for (const auto& [name, entry] : *tables.as_table()) winners[std::string(name.str())] = read_winner(file, entry);
  }
  return lock;
}

std::string lock_text(const Lock& lock) {
  std::string text = fmt::format(
      "# Written by `warptab tune`. Keep it in version control, beside its manifest.\nformat = {}\n", lock_format);
  for (const auto& [architecture, winners] : lock) {
    for (const auto& [name, winner] : winners) {
      text += fmt::format("\n[sm_{}.{}]\nfingerprint = \"{}\"\nstorage = \"{}\"\nlayout = \"{}\"\n", architecture, name,
                          winner.fingerprint, winner.storage, winner.layout);
    }
  }
  return text;
}

std::vector<std::string> follow_lock(const Lock& lock, std::optional<int> architecture, Project& project) {
  if (lock.empty()) return {};
  const std::string file = lock_path(project.manifest).filename().string();
  const auto winners = lock.find(architecture.value_or(lock.rbegin()->first));
  if (winners == lock.end())
    return {fmt::format("{} has no winners for sm_{}, so layouts are chosen by estimate", file, *architecture)};

  std::vector<std::string> notes;
  if (!architecture && lock.size() > 1) {
    notes.push_back(fmt::format("following {} for sm_{}; --arch chooses another", file, winners->first));
  }
  for (std::size_t table = 0; table < project.offers.size(); ++table) {
    const auto winner = winners->second.find(project.offers[table].name);
    if (winner == winners->second.end()) continue;
    if (const std::string_view why = pin(winner->second, table, project); !why.empty()) {
      notes.push_back(fmt::format(
          "{}: the entry for '{}' is stale, as {}; its layout is chosen by estimate until you run `warptab tune` again",
          file, winner->first, why));
    }
  }
  return notes;
}

}  // namespace warptab::plan
