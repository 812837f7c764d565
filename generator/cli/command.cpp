#include "cli/command.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/file_kind.hpp"
#include "manifest/find_table.hpp"

namespace warptab::cli {
namespace {

std::vector<Command>& registered() {
  static std::vector<Command> all;
  return all;
}

bool is_manifest(const std::filesystem::path& source) { return ending_of(source) == ".toml"; }

template <class KindOptions>
KindOptions table_at(const std::filesystem::path& source, const std::optional<std::string>& name, Inputs& inputs) {
  if (!is_manifest(source)) {
    if (name) fail({}, "--table chooses among the tables of a manifest, but '{}' is not a manifest", source.string());
    KindOptions options;
    options.source.set({KeyValue{source.string()}});
    return options;
  }
  return manifest::find_table<KindOptions>(source, name, "--table", inputs);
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
  return has(option) ? std::optional(KeyValue{given.find(option)->second}.whole()) : std::nullopt;
}

template <class KindOptions>
KindOptions Arguments::table() {
  KindOptions options;
  if (has("SOURCE")) options = table_at<KindOptions>(given.at("SOURCE"), text("--table"), inputs);
  for (const auto& [name, flag] : key_flags) options.key(name).set(flag);
  return options;
}
template manifest::SobolOptions Arguments::table();
template manifest::LutOptions Arguments::table();

manifest::SobolOptions Arguments::other_table(const std::string& source) {
  return table_at<manifest::SobolOptions>(source, is_manifest(source) ? text("--table") : std::nullopt, inputs);
}

Registration::Registration(Command command) { registered().push_back(std::move(command)); }

const std::vector<Command>& commands() { return registered(); }

}  // namespace warptab::cli
