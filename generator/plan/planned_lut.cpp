#include "plan/planned_lut.hpp"

#include <algorithm>

#include "plan/lock.hpp"

namespace warptab::plan {

PlannedLut plan_lut(const manifest::LutOptions& options, Inputs& inputs) {
  const SourceFile* file = options.where().file;
  manifest::Manifest manifest = file != nullptr ? manifest::load(file->path, inputs) : manifest::Manifest();
  const bool fitted = options.tolerance.given() || options.relative_tolerance.given();
  if (file == nullptr || !fitted) manifest.tables = {options};
  const auto name = [](const manifest::AnyOptions& table) { return manifest::common(table).name; };
  const std::size_t index = std::ranges::find(manifest.tables, options.name, name) - manifest.tables.begin();
  manifest.tables[index] = options;

  Project project = load_project(std::move(manifest), inputs);
  if (file != nullptr) follow_lock(read_lock(lock_path(project.manifest), inputs), std::nullopt, project);
  const Choice choice = choose(project.offers, project.manifest)[index];
  return {std::get<std::shared_ptr<const lut::Table>>(project.tables[index].data),
          project.offers[index].candidates[choice.candidate]};
}

}  // namespace warptab::plan
