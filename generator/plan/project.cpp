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
std::string fingerprint(const manifest::Manifest& manifest, const manifest::TableOptions& options, const Inputs& inputs,
                        std::size_t first_file) {
  XXH64_hash_t hash = 0;
  const auto mix = [&](std::string_view text) { hash = XXH3_64bits_withSeed(text.data(), text.size(), hash); };
  mix(fmt::format("{} {} {} {}", manifest.warp_size, manifest.constant_budget, manifest.shared_budget,
                  manifest.inline_limit));
  for (const manifest::Key* key : options.keys()) {
    for (const KeyValue& value : key->values()) mix(fmt::format("{}={}", key->name, value.text));
  }
  for (std::size_t i = first_file; i < inputs.files().size(); ++i) mix(inputs.files()[i].text);
  return fmt::format("{:016x}", hash);
}

template <class Options, class Table>
void add_table(Project& project, const Options& options, Table table) {
  project.offers.push_back({.name = options.name,
                            .where = options.storage.where(),
                            .asked = *options.storage,
                            .candidates = candidates(table, options, project.manifest)});
  const auto data = std::make_shared<const Table>(std::move(table));
  project.tables.push_back({data, data->notes});
}

/// A table with a tolerance has several fits. It keeps the one that it would get if every table's storage were `auto`
/// and the warp size 32, so that neither key, of this table or of one that shares its budgets, changes a result.
void settle_forms(Project& project) {
  manifest::Manifest usual = project.manifest;
  usual.warp_size = manifest::Manifest().warp_size;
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
    automatic[table].candidates =
        std::visit([&](const auto& data) { return candidates(*data, options_for(*data, usual.tables[table]), usual); },
                   project.tables[table].data);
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
  for (const manifest::AnyOptions& options : project.manifest.tables) {
    const std::size_t first_file = inputs.files().size();
    if (const auto* sobol_options = std::get_if<manifest::SobolOptions>(&options)) {
      add_table(project, *sobol_options, sobol::load_table(*sobol_options, inputs));
    } else {
      const auto& lut_options = std::get<manifest::LutOptions>(options);
      add_table(project, lut_options, lut::load_table(lut_options, inputs));
    }
    project.tables.back().fingerprint = fingerprint(project.manifest, manifest::common(options), inputs, first_file);
    progress.advance();
  }
  settle_forms(project);
  return project;
}

}  // namespace warptab::plan
