#include "manifest/manifest.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "manifest/names.hpp"
#include "manifest/toml_file.hpp"

namespace warptab::manifest {
namespace {

void append_values(const SourceFile& file, const toml::node& node, std::vector<KeyValue>& values) {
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

void set_key(const SourceFile& file, const toml::key& name, const toml::node& node, Options& options) {
  const Location where = locate(file, name.source());
  Key& key = options.key(name.str(), where);
  std::vector<KeyValue> values;
  append_values(file, node, values);
  key.set(std::move(values), where);
}

const TableOptions* find_table(const std::vector<AnyOptions>& tables, std::string_view name) {
  for (const AnyOptions& table : tables) {
    if (common(table).name == name) return &common(table);
  }
  return nullptr;
}

template <class KindOptions>
void append_tables(const SourceFile& file, std::string_view kind, const toml::node& node,
                   std::vector<AnyOptions>& tables) {
  const auto as_table = [&](const toml::node& item) -> const toml::table& {
    if (!item.is_table()) fail(locate(file, item.source()), "each table needs a name: write [{}.NAME]", kind);
    return *item.as_table();
  };
  for (const auto& [name, table] : as_table(node)) {
    const Location where = locate(file, name.source());
    KindOptions options(std::string(name.str()), where);
    for (const auto& [key, value] : as_table(table)) set_key(file, key, value, options);
    check_identifier(name.str(), "table name", where);
    if (find_table(tables, name.str()) != nullptr) {
      fail(where, "a Sobol table and a lookup table are both called '{}'; rename one", name.str());
    }
    tables.emplace_back(std::move(options));
  }
}

/// A header declares a few names beside its table's own, and no other table may have one of them.
void check_derived_names(const std::vector<AnyOptions>& tables) {
  for (const AnyOptions& table : tables) {
    const TableOptions& owner = common(table);
    const bool is_sobol = owner.scope() == Scope::sobol_table;
    std::vector<std::string> endings;
    if (is_sobol) endings = {"_table", "_directions", "_whole"};
    if (*owner.upload) {
      const std::string array = is_sobol ? "_directions" : "_values";
      endings.insert(endings.end(), {array, array + "_copy"});
    }
    for (const std::string& ending : endings) {
      if (const TableOptions* other = find_table(tables, owner.name + ending)) {
        fail(other->where(), "the header of table '{}' declares '{}' too; rename one of them", owner.name, other->name);
      }
    }
  }
}

}  // namespace

const TableOptions& common(const AnyOptions& table) {
  return std::visit([](const TableOptions& options) -> const TableOptions& { return options; }, table);
}

Manifest::Manifest(const TopOptions& top, std::filesystem::path file)
    : path(std::move(file)),
      name_space(top.name_space.given() ? top.name_space->text : to_namespace(path.stem().string())),
      warp_size(static_cast<int>(*top.warp_size)),
      constant_budget(top.constant_budget->count),
      shared_budget(top.shared_budget.given() ? std::optional(top.shared_budget->count) : std::nullopt),
      inline_limit(top.inline_limit.value_or({128 << 10}).count),
      lut_inline_limit(top.inline_limit.value_or({512 << 10}).count) {}

Manifest load(const std::filesystem::path& path, Inputs& inputs) {
  const SourceFile& file = inputs.text(path);
  TopOptions top(file.whole());
  std::vector<AnyOptions> tables;
  for (const auto& [key, node] : parse_toml(file)) {
    if (key == "sobol") {
      append_tables<SobolOptions>(file, key.str(), node, tables);
    } else if (key == "lut") {
      append_tables<LutOptions>(file, key.str(), node, tables);
    } else {
      set_key(file, key, node, top);
    }
  }
  std::ranges::sort(tables, {}, [](const AnyOptions& table) { return common(table).where().offset; });
  check_derived_names(tables);

  Manifest manifest(top, path);
  check_namespace(manifest.name_space, top.name_space.where());
  manifest.tables = std::move(tables);
  return manifest;
}

}  // namespace warptab::manifest
