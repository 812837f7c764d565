#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/ascii.hpp"
#include "cli/command.hpp"
#include "emit/files.hpp"
#include "emit/literals.hpp"
#include "manifest/keys.hpp"
#include "manifest/names.hpp"
#include "report/sobol_recovery.hpp"

namespace warptab::cli {
namespace {

namespace fs = std::filesystem;

/// A table key that the user may know, as a flag.
struct KnownKey {
  std::string_view key;
  std::string flag;
  std::string help;
};

const std::vector<KnownKey> known_keys = [] {
  std::vector<KnownKey> all;
  for (const manifest::Key* key : manifest::default_options(manifest::Scope::sobol_table).keys()) {
    if (!among(key->name, "first_index order bits mapping normal header delimiter decimal")) continue;
    // What is not given is found from the stream, so a table's default does not apply.
    const std::string meaning = key->help.substr(0, key->help.find(';'));
    const std::string choices = key->choices.empty() ? "" : fmt::format(": {}", fmt::join(key->choices, " | "));
    all.push_back({key->name, flag_name(*key), fmt::format("{}{}; default: inferred", meaning, choices)});
  }
  return all;
}();

std::vector<Option> options() {
  std::vector<Option> all = {
      {"STREAM", "the old program's first points, one a line", Option::Kind::required},
      {"--far", "later points, each line starting with its position"},
      {"-o,--output", "the manifest to write; its table goes beside it", Option::Kind::required},
      {"--infer", "infer the direction numbers that the points do not show, from a known table or the recurrence",
       Option::Kind::flag},
      {"--force", "overwrite the manifest and its table if they exist", Option::Kind::flag}};
  for (const KnownKey& known : known_keys) all.push_back({known.flag, known.help});
  return all;
}

manifest::SobolOptions options_of(const Arguments& arguments) {
  manifest::SobolOptions options;
  options.expect.set(*arguments.text("STREAM"));
  if (const auto far = arguments.text("--far")) options.expect_far.set(*far);
  for (const KnownKey& known : known_keys) {
    if (const auto value = arguments.text(known.flag)) options.key(known.key).set(*value);
  }
  return options;
}

int recover(Arguments& arguments) {
  const fs::path manifest = *arguments.text("--output");
  if (manifest.extension() != ".toml") fail({}, "-o names the manifest to write, so it must end in .toml");
  const std::string name = manifest::to_identifier(manifest.stem().string());
  const fs::path table = manifest.parent_path() / (name + ".dnet.txt");
  for (const fs::path& path : {manifest, table}) {
    if (fs::exists(fs::symlink_status(path)) && !arguments.has("--force")) {
      fail({}, "'{}' exists already; give another -o, or --force to overwrite it", path.string());
    }
  }

  const manifest::SobolOptions options = options_of(arguments);
  const sobol::Stream stream(options, arguments.inputs);
  for (const std::string& line : stream.notes()) note(line);
  const sobol::Recovery recovery = sobol::recover(stream, options, arguments.has("--infer"), arguments.inputs);
  sobol::Sentences account = sobol::recovery_account(recovery, stream);
  for (std::string& sentence : account) sentence = emit::comment_text(sentence);
  emit::write_files(
      std::array{emit::File{table, sobol::recovered_table(recovery, account)},
                 emit::File{manifest, sobol::recovered_manifest(recovery, account, name, table.filename().string())}});
  fmt::print(stderr, "wrote {} and {}: {} dimensions, {}{}\n  {}\n", manifest.string(), table.string(),
             stream.dimensions(), fmt::join(sobol::recovered_keys(recovery), ", "),
             recovery.table.shift.empty() ? "" : ", with a shift", fmt::join(account, "\n  "));
  return 0;
}

const Registration sobol_recover_command({
    .name = "sobol recover",
    .help = "Rebuild a table and its conventions from an old program's output",
    .example = "warptab sobol recover old/points.csv --far old/far.csv -o paths.toml",
    .options = options(),
    .run = recover,
});

}  // namespace
}  // namespace warptab::cli
