#include "plan/project.hpp"

#include <xxhash.h>

#include "base/progress.hpp"
#include "lut/distribution/distribution.hpp"
#include "lut/table.hpp"
#include "plan/distribution_placement.hpp"
#include "sobol/table.hpp"

namespace warptab::plan {
namespace {

/// Covers the files that `inputs` has loaded from `first_file` on.
std::string fingerprint(const manifest::Manifest& manifest, const manifest::TableOptions& options, const Inputs& inputs,
                        std::size_t first_file) {
  XXH64_hash_t hash = 0;
  const auto mix = [&](std::string_view text) { hash = XXH3_64bits_withSeed(text.data(), text.size(), hash); };
  // Format 1 of the lock file hashes this figure where there is no shared_budget.
  constexpr std::uint64_t no_budget = 48 << 10;
  mix(fmt::format("{} {} {} {}", manifest.warp_size, manifest.constant_budget,
                  manifest.shared_budget.value_or(no_budget), manifest.inline_limit));
  for (const manifest::Key* key : options.keys()) {
    for (const KeyValue& value : key->values()) mix(fmt::format("{}={}", key->name, value.text));
  }
  for (std::size_t i = first_file; i < inputs.files().size(); ++i) mix(inputs.files()[i].text);
  return fmt::format("{:016x}", hash);
}

template <class Options, class Table>
void add_table(Project& project, const Options& options, Table table) {
  const manifest::Manifest& manifest = project.manifest;
  project.offers.push_back(offer_of(options, candidates(table, options, manifest, project.gpu), manifest, project.gpu));
  const auto data = std::make_shared<const Table>(std::move(table));
  project.tables.push_back({data, data->notes});
}

void add_distribution(Project& project, const manifest::LutOptions& options, lut::Distribution law) {
  project.offers.push_back(offer_of(options, {only_candidate(law)}, project.manifest, project.gpu));
  const auto data = std::make_shared<const lut::Distribution>(std::move(law));
  project.tables.push_back({data, data->notes()});
}

}  // namespace

Project load_project(manifest::Manifest manifest, Inputs& inputs, int architecture) {
  Project project{std::move(manifest)};
  project.gpu = detail::profile_of(architecture);
  Progress progress("tables loaded", project.manifest.tables.size());
  for (const manifest::AnyOptions& options : project.manifest.tables) {
    const std::size_t first_file = inputs.files().size();
    if (const auto* sobol_options = std::get_if<manifest::SobolOptions>(&options)) {
      add_table(project, *sobol_options, sobol::load_table(*sobol_options, inputs));
    } else if (const auto& lut_options = std::get<manifest::LutOptions>(options); lut_options.distribution.given()) {
      add_distribution(project, lut_options, lut::load_distribution(lut_options, inputs));
    } else {
      add_table(project, lut_options, lut::load_table(lut_options, inputs));
    }
    project.tables.back().fingerprint = fingerprint(project.manifest, manifest::common(options), inputs, first_file);
    progress.advance();
  }
  return project;
}

}  // namespace warptab::plan
