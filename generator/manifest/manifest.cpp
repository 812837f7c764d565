#include "manifest/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "manifest/names.hpp"
#include "manifest/toml_file.hpp"

namespace warptab::manifest {
namespace {

void append_values(const SourceFile& file, const toml::node& node, std::vector<Value>& values) {
  const Location where = locate(file, node.source());
  const auto append = [&](const auto& value) {
    values.push_back({fmt::to_string(value.get()), where, file.path.parent_path()});
  };
  if (const toml::array* list = node.as_array()) {
    for (const toml::node& item : *list) append_values(file, item, values);
  } else if (node.is_string()) {
    append(*node.as_string());
  } else if (node.is_integer()) {
    append(*node.as_integer());
  } else if (node.is_floating_point()) {
    append(*node.as_floating_point());
  } else if (node.is_boolean()) {
    append(*node.as_boolean());
  } else {
    fail(where, "expected a number, text in quotes, true, false or a list");
  }
}

void set_key(const SourceFile& file, const toml::key& key, const toml::node& node, Settings& settings) {
  const Location where = locate(file, key.source());
  std::vector<Value> values;
  const bool known = std::ranges::find(keys(), key.str(), &Key::name) != keys().end();
  if (known) append_values(file, node, values);
  settings.set(key.str(), std::move(values), where);
}

void append_tables(const SourceFile& file, std::string_view kind, const toml::node& node,
                   std::vector<Settings>& tables) {
  const auto as_table = [&](const toml::node& item) -> const toml::table& {
    if (!item.is_table()) fail(locate(file, item.source()), "each table needs a name: write [{}.NAME]", kind);
    return *item.as_table();
  };
  for (const auto& [name, table] : as_table(node)) {
    const Location where = locate(file, name.source());
    Settings settings(kind == "sobol" ? sobol_table : lut_table, std::string(name.str()), where);
    for (const auto& [key, value] : as_table(table)) set_key(file, key, value, settings);
    check_identifier(name.str(), "table name", where);
    if (std::ranges::find(tables, name.str(), &Settings::name) != tables.end()) {
      fail(where, "a Sobol table and a lookup table are both called '{}'; rename one", name.str());
    }
    tables.push_back(std::move(settings));
  }
}

/// A header declares a few names beside its table's own, and no other table may have one of them.
void check_derived_names(const std::vector<Settings>& tables) {
  for (const Settings& owner : tables) {
    std::vector<std::string> endings;
    if (owner.scope() == sobol_table) endings = {"_table", "_directions", "_whole"};
    if (owner.boolean("upload").value_or(false)) {
      const std::string array = owner.scope() == sobol_table ? "_directions" : "_values";
      endings.insert(endings.end(), {array, array + "_copy"});
    }
    for (const std::string& ending : endings) {
      const auto other = std::ranges::find(tables, owner.name() + ending, &Settings::name);
      if (other == tables.end()) continue;
      fail(other->where(), "the header of table '{}' declares '{}' too; rename one of them", owner.name(),
           other->name());
    }
  }
}

}  // namespace

Manifest load(const std::filesystem::path& path, Inputs& inputs) {
  const SourceFile& file = inputs.text(path);
  Manifest manifest{.path = path};
  Settings top(top_level, "", file.whole());
  for (const auto& [key, node] : parse_toml(file)) {
    if (key == "sobol" || key == "lut") {
      append_tables(file, key.str(), node, manifest.tables);
    } else {
      set_key(file, key, node, top);
    }
  }
  std::ranges::sort(manifest.tables, {}, [](const Settings& table) { return table.where().offset; });
  check_derived_names(manifest.tables);

  manifest.name_space = top.text("namespace").value_or(to_namespace(path.stem().string()));
  check_namespace(manifest.name_space, top.where("namespace"));
  manifest.warp_size = static_cast<int>(top.whole("warp_size").value_or(manifest.warp_size));
  manifest.constant_budget = top.whole("constant_budget").value_or(manifest.constant_budget);
  manifest.shared_budget = top.whole("shared_budget").value_or(manifest.shared_budget);
  manifest.inline_limit = top.whole("inline_limit").value_or(manifest.inline_limit);
  return manifest;
}

}  // namespace warptab::manifest
