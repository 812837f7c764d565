#include "plan/project.hpp"

#include <xxhash.h>

#include <algorithm>

#include "base/progress.hpp"
#include "lut/table.hpp"
#include "plan/lut_candidates.hpp"
#include "sobol/table.hpp"

namespace warptab::plan {
namespace {

/// Covers the files that `inputs` has loaded from `first_file` on.
std::string fingerprint(const manifest::Manifest& manifest, const manifest::Settings& settings, const Inputs& inputs,
                        std::size_t first_file) {
  XXH64_hash_t hash = 0;
  const auto mix = [&](std::string_view text) { hash = XXH3_64bits_withSeed(text.data(), text.size(), hash); };
  mix(fmt::format("{} {} {} {}", manifest.warp_size, manifest.constant_budget, manifest.shared_budget,
                  manifest.inline_limit));
  for (const manifest::Key& key : manifest::keys()) {
    for (const manifest::Value& value : settings.list(key.name)) mix(fmt::format("{}={}", key.name, value.text));
  }
  for (std::size_t i = first_file; i < inputs.files().size(); ++i) mix(inputs.files()[i].text);
  return fmt::format("{:016x}", hash);
}

template <class Table>
void add_table(Project& project, const manifest::Settings& settings, Table table) {
  project.offers.push_back({.name = settings.name(),
                            .where = settings.where("storage"),
                            .asked = settings.choice<Storage>("storage").value_or(Storage::automatic),
                            .candidates = candidates(table, settings, project.manifest)});
  const auto data = std::make_shared<const Table>(std::move(table));
  project.tables.push_back({data, data->notes});
}

/// A table with a tolerance has several fits. It keeps the one that it would get if every table's storage were `auto`
/// and the warp size 32, so that neither key, of this table or of one that shares its budgets, changes a result.
void settle_forms(Project& project) {
  manifest::Manifest usual = project.manifest;
  usual.warp_size = manifest::Manifest{}.warp_size;
  const auto asks = [](const Offer& offer) { return offer.asked != Storage::automatic; };
  const auto has_several_forms = [](const LoadedTable& table) {
    const auto* lookup_table = std::get_if<std::shared_ptr<const lut::Table>>(&table.data);
    return lookup_table != nullptr && (*lookup_table)->forms.size() > 1;
  };
  if (usual.warp_size == project.manifest.warp_size && std::ranges::none_of(project.offers, asks)) return;
  if (std::ranges::none_of(project.tables, has_several_forms)) return;

  std::vector<Offer> automatic = project.offers;
  for (std::size_t table = 0; table < automatic.size(); ++table) {
    automatic[table].asked = Storage::automatic;
    automatic[table].candidates = std::visit(
        [&](const auto& data) { return candidates(*data, usual.tables[table], usual); }, project.tables[table].data);
  }
  const std::vector<Choice> choices = choose(automatic, usual);
  for (std::size_t table = 0; table < automatic.size(); ++table) {
    const LoadedTable& loaded = project.tables[table];
    const std::string form = loaded.form_name(automatic[table].candidates[choices[table].candidate]);
    std::erase_if(project.offers[table].candidates,
                  [&](const Candidate& candidate) { return loaded.form_name(candidate) != form; });
  }
}

}  // namespace

std::string LoadedTable::form_name(const Candidate& candidate) const {
  const auto* lookup_table = std::get_if<std::shared_ptr<const lut::Table>>(&data);
  return lookup_table != nullptr ? form_of(**lookup_table, candidate).name : "";
}

Project load_project(manifest::Manifest manifest, Inputs& inputs) {
  Project project{std::move(manifest)};
  Progress progress("tables loaded", project.manifest.tables.size());
  for (const manifest::Settings& settings : project.manifest.tables) {
    const std::size_t first_file = inputs.files().size();
    if (settings.scope() == manifest::sobol_table) {
      add_table(project, settings, sobol::load_table(settings, inputs));
    } else {
      add_table(project, settings, lut::load_table(settings, inputs));
    }
    project.tables.back().fingerprint = fingerprint(project.manifest, settings, inputs, first_file);
    progress.advance();
  }
  settle_forms(project);
  return project;
}

}  // namespace warptab::plan
