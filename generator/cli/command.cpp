#include "cli/command.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/file_kind.hpp"
#include "manifest/manifest.hpp"

namespace warptab::cli {
namespace {

std::vector<Command>& registered() {
  static std::vector<Command> all;
  return all;
}

bool is_manifest(const std::filesystem::path& source) { return ending_of(source) == ".toml"; }

manifest::Settings find_table(manifest::Scope scope, const std::filesystem::path& source,
                              const std::optional<std::string>& name, Inputs& inputs) {
  if (!is_manifest(source)) {
    if (name) fail({}, "--table chooses among the tables of a manifest, and '{}' is none", source.string());
    return manifest::Settings(scope).set("source", {manifest::Value{source.string()}});
  }
  std::vector<manifest::Settings> tables = manifest::load(source, inputs).tables;
  std::erase_if(tables, [&](const manifest::Settings& table) { return table.scope() != scope; });
  if (tables.empty()) {
    fail({}, "'{}' holds no [{}.NAME] table", source.string(), scope == manifest::sobol_table ? "sobol" : "lut");
  }
  std::vector<std::string_view> names;
  for (const manifest::Settings& table : tables) {
    if (name ? table.name() == *name : tables.size() == 1) return table;
    names.push_back(table.name());
  }
  fail(tables.front().where().file->whole(), "{}choose a table with --table: {}",
       name ? fmt::format("there is no table '{}'; ", *name) : "", fmt::join(names, ", "));
}

}  // namespace

std::string flag_name(const manifest::Key& key) {
  std::string flag = fmt::format("--{}", key.name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

std::optional<std::string> Arguments::text(std::string_view option) const {
  return has(option) ? std::optional(given.find(option)->second) : std::nullopt;
}

std::optional<std::uint64_t> Arguments::whole(std::string_view option) const {
  return has(option) ? std::optional(manifest::Value{given.find(option)->second}.whole()) : std::nullopt;
}

manifest::Settings Arguments::table(manifest::Scope scope) {
  manifest::Settings settings =
      has("SOURCE") ? find_table(scope, given.at("SOURCE"), text("--table"), inputs) : manifest::Settings(scope);
  for (const auto& [name, flag] : key_flags) settings.set(name, flag);
  return settings;
}

manifest::Settings Arguments::other_table(manifest::Scope scope, const std::string& source) {
  return find_table(scope, source, is_manifest(source) ? text("--table") : std::nullopt, inputs);
}

Registration::Registration(Command command) { registered().push_back(std::move(command)); }

const std::vector<Command>& commands() { return registered(); }

}  // namespace warptab::cli
