#include "recipe.hpp"

#include <algorithm>

#include "emit/sources.hpp"
#include "manifest/find_table.hpp"
#include "manifest/names.hpp"

namespace warptab::python {
namespace {

// The other storages need NAME.cu, a launch by warptab, or a share of constant memory. None changes a direct call's
// result.

void store_in_header(manifest::SobolOptions& options) { options.storage.set("constexpr"); }

void store_in_header(manifest::LutOptions& options) {
  // A filtered table must stay a texture, and its direct call reads global memory. A distribution has no storage.
  if (*options.filter == Filter::hardware || options.distribution.given()) return;
  options.storage.set("global");
  options.storage_layout = manifest::LutOptions().storage_layout;
}

}  // namespace

template <class KindOptions>
KindOptions options_of(const Recipe& recipe, Inputs& inputs) {
  for (const auto& [path, bytes] : recipe.files) inputs.supply(path, bytes);
  KindOptions options;
  if (recipe.manifest) options = manifest::find_table<KindOptions>(*recipe.manifest, recipe.table, "table=", inputs);
  for (const auto& [name, texts] : recipe.keys) {
    std::vector<KeyValue> values;
    for (const std::string& text : texts) values.push_back({text});
    options.key(name).set(std::move(values));
  }
  return options;
}
template manifest::SobolOptions options_of(const Recipe&, Inputs&);
template manifest::LutOptions options_of(const Recipe&, Inputs&);

Files files_read(const Inputs& inputs) {
  const std::string shipped = shipped_file("").string();
  Files files;
  for (const SourceFile& file : inputs.files()) {
    if (file.path.string().starts_with(shipped) || std::ranges::count(inputs.paths(), file.path) == 0) continue;
    files.emplace(file.path.string(), file.text);
  }
  return files;
}

template <class KindOptions>
std::string header_of(const Recipe& recipe, const std::string& name) {
  manifest::check_identifier(name, "table name", {});
  Inputs inputs;
  auto options = options_of<KindOptions>(recipe, inputs);
  options.name = name;
  if (*options.upload)
    fail(options.upload.where(), "no program can upload to a kernel's source text; pass upload=False");
  manifest::Manifest whole;
  whole.path = "keywords";
  whole.name_space = "warptab_tables";
  whole.inline_limit = whole.lut_inline_limit = UINT64_MAX;
  store_in_header(options);
  whole.tables.emplace_back(std::move(options));
  const plan::Project project = plan::load_project(std::move(whole), inputs);
  const emit::Order order{0, plan::choose(project.offers, project.manifest).front(), "."};
  return emit::render_sources(project, {&order, 1}, {}).files.front().text;
}
template std::string header_of<manifest::SobolOptions>(const Recipe&, const std::string&);
template std::string header_of<manifest::LutOptions>(const Recipe&, const std::string&);

}  // namespace warptab::python
