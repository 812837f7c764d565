#include "emit/sources.hpp"

#include <nlohmann/json.hpp>

#include "emit/literals.hpp"
#include "emit/model.hpp"
#include "emit/output_folder.hpp"
#include "emit/render.hpp"
#include "manifest/names.hpp"
#include "plan/distribution_placement.hpp"
#include "plan/lut_plan.hpp"
#include "plan/sobol_placement.hpp"
#include "sobol/table.hpp"

namespace warptab::emit {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// Files that are rendered from one context. The template KIND.ENDING.j2 gives STEM.ENDING.
struct Group {
  std::string_view kind;
  std::vector<std::string_view> endings;
  fs::path stem;
  json context;
  /// What `generate` needs in order to write them again.
  std::string options;
};

/// The start of the names of a table's templates.
std::string_view kind_of_table(const manifest::AnyOptions& keys) {
  const auto* options = std::get_if<manifest::LutOptions>(&keys);
  if (options == nullptr) return "sobol";
  return options->distribution.given() ? "distribution" : "lut";
}

Group table_group(const plan::Project& project, const Order& order) {
  const manifest::Manifest& manifest = project.manifest;
  const manifest::AnyOptions& keys = manifest.tables[order.table];
  const manifest::TableOptions& options = manifest::common(keys);
  const auto& data = project.tables[order.table].data;
  json context = {{"name", options.name}, {"warp_size", manifest.warp_size}};
  if (const auto* table = std::get_if<std::shared_ptr<const sobol::Table>>(&data)) {
    const plan::Candidate& chosen = project.offers[order.table].candidates[order.choice.candidate];
    const plan::SobolPlacement placement =
        plan::place_words((*table)->matrices, chosen.storage, *options.upload, manifest.inline_limit);
    context["table"] = model(**table, chosen, placement, std::get<manifest::SobolOptions>(keys));
  } else if (const auto* law = std::get_if<std::shared_ptr<const lut::Distribution>>(&data)) {
    context["table"] = model(**law, plan::place_distribution(**law, manifest));
  } else {
    context["table"] =
        model(*std::get<std::shared_ptr<const lut::Table>>(data),
              plan::plan_lookups(project, order.table, order.choice), std::get<manifest::LutOptions>(keys), manifest);
  }
  return {kind_of_table(keys), {"cuh", "cu"}, order.folder / options.name, std::move(context)};
}

/// Moves the data that a table's model embeds into the file NAME.cu.bin, and leaves its offset there in the model.
std::optional<File> take_embedded_data(Group& group, const manifest::Manifest& manifest) {
  // The signature gets a fixed room, so that NAME.cu does not depend on its length. Its zeros tell git that the file is
  // binary.
  constexpr std::size_t signature_room = 8192;
  if (group.kind != "lut") return std::nullopt;
  std::optional<File> file;
  for (json& form : group.context["table"]["forms"]) {
    json& embedded = form["embedded"];
    if (embedded.is_null()) continue;
    if (!file) {
      const fs::path path = fs::path(group.stem).replace_extension("cu.bin");
      file = File{path, signature(manifest, path) + '\n'};
      file->text.resize(signature_room);
    }
    embedded["offset"] = file->text.size();
    file->text += embedded["data"].get_ref<const std::string&>();
    embedded.erase("data");
  }
  return file;
}

Group library_group(const manifest::Manifest& manifest, const CLibrary& library) {
  manifest::check_identifier(library.name, "C library", {});
  json context = {{"library", library.name}, {"tables", json::array()}};
  for (const manifest::AnyOptions& keys : manifest.tables) {
    const manifest::TableOptions& table = manifest::common(keys);
    context["tables"].push_back({{"name", table.name},
                                 {"sobol", table.scope() == manifest::Scope::sobol_table},
                                 {"distribution", kind_of_table(keys) == "distribution"},
                                 {"uploaded", *table.upload}});
  }
  return {"c_library", {"h", "inc"}, library.folder / library.name, std::move(context), " --c-library " + library.name};
}

}  // namespace

Sources render_sources(const plan::Project& project, std::span<const Order> orders, const fs::path& overrides,
                       const std::optional<CLibrary>& library) {
  const manifest::Manifest& manifest = project.manifest;
  const std::string manifest_name = comment_text(manifest.path.filename().string());
  Sources sources;
  json jobs = json::array();
  std::vector<File> binary_files;
  const auto add = [&](Group group) {
    if (std::optional<File> file = take_embedded_data(group, manifest)) binary_files.push_back(std::move(*file));
    json& job = jobs.emplace_back();
    job["context"] = std::move(group.context);
    job["context"]["namespace"] = manifest.name_space;
    job["context"]["manifest"] = manifest_name;
    for (const std::string_view ending : group.endings) {
      const std::string name = fmt::format("{}.{}.j2", group.kind, ending);
      const fs::path path = fs::path(group.stem).replace_extension(ending);
      job["templates"].push_back(name);
      sources.files.push_back(
          {path, fmt::format("{}\n//   template:   {}\n//   regenerate: warptab generate {} -o FOLDER{}\n",
                             signature(manifest, path), name, manifest_name, group.options)});
    }
  };
  for (const Order& order : orders) add(table_group(project, order));
  if (library) add(library_group(manifest, *library));

  Rendered rendered = render(std::move(jobs), overrides);
  for (std::size_t i = 0; i < sources.files.size(); ++i) {
    sources.files[i].text += std::exchange(rendered.texts.at(i), {});
  }
  for (File& file : binary_files) sources.files.push_back(std::move(file));
  sources.templates = std::move(rendered.dependencies);
  return sources;
}

}  // namespace warptab::emit
