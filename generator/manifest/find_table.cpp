#include "manifest/find_table.hpp"

#include <fmt/format.h>

#include "manifest/manifest.hpp"

namespace warptab::manifest {

template <class KindOptions>
KindOptions find_table(const std::filesystem::path& manifest, const std::optional<std::string>& name,
                       std::string_view argument, Inputs& inputs) {
  std::vector<KindOptions> tables;
  const Manifest whole = load(manifest, inputs);
  for (const AnyOptions& table : whole.tables) {
    if (const auto* options = std::get_if<KindOptions>(&table)) tables.push_back(*options);
  }
  if (tables.empty()) {
    const bool wants_sobol = std::is_same_v<KindOptions, SobolOptions>;
    fail({}, "'{}' holds no [{}.NAME] table", manifest.string(), wants_sobol ? "sobol" : "lut");
  }
  std::vector<std::string_view> names;
  for (const KindOptions& table : tables) {
    if (name ? table.name == *name : tables.size() == 1) return table;
    names.push_back(table.name);
  }
  fail(tables.front().where().file->whole(), "{}choose a table with {}: {}",
       name ? fmt::format("there is no table '{}'; ", *name) : "", argument, fmt::join(names, ", "));
}
template SobolOptions find_table(const std::filesystem::path&, const std::optional<std::string>&, std::string_view,
                                 Inputs&);
template LutOptions find_table(const std::filesystem::path&, const std::optional<std::string>&, std::string_view,
                               Inputs&);

}  // namespace warptab::manifest
