#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cli/command.hpp"
#include "emit/files.hpp"
#include "emit/literals.hpp"
#include "manifest/names.hpp"
#include "sobol/recover/files.hpp"

namespace warptab::cli {
namespace {

namespace fs = std::filesystem;

/// Each option but -o and --force is one of a table's keys.
manifest::Settings settings_of(const Arguments& arguments) {
  manifest::Settings settings(manifest::sobol_table);
  settings.set("expect", *arguments.text("STREAM"));
  if (const auto far = arguments.text("--far")) settings.set("expect_far", *far);
  for (const manifest::Key& key : manifest::keys()) {
    const auto flag = arguments.text(flag_name(key));
    if (flag && key.name != "output") settings.set(key.name, *flag);
  }
  return settings;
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

  const manifest::Settings settings = settings_of(arguments);
  const sobol::Stream stream(settings, arguments.inputs);
  for (const std::string& line : stream.notes()) note(line);
  sobol::Recovery recovery = sobol::recover(stream, settings, arguments.inputs);
  for (std::string& sentence : recovery.account) sentence = emit::comment_text(sentence);
  emit::write_files(
      std::array{emit::File{table, sobol::recovered_table(recovery)},
                 emit::File{manifest, sobol::recovered_manifest(recovery, name, table.filename().string())}});
  fmt::print(stderr, "wrote {} and {}: {} dimensions, {}{}\n  {}\n", manifest.string(), table.string(),
             stream.dimensions(), fmt::join(sobol::recovered_keys(recovery), ", "),
             recovery.table.shift.empty() ? "" : ", with a shift", fmt::join(recovery.account, "\n  "));
  return 0;
}

const Registration registration({
    .name = "sobol recover",
    .help = "Rebuild a table and its conventions from an old program's output",
    .example = "warptab sobol recover old/points.csv --far old/far.csv -o paths.toml",
    .options = {{"STREAM", "the old program's first points, one a line", Option::Kind::required},
                {"--far", "later points, each line starting with its position"},
                {"-o,--output", "the manifest to write; its table goes beside it", Option::Kind::required},
                {"--force", "overwrite those two files", Option::Kind::flag},
                {"--first-index", "the index of the first point, if you know it"},
                {"--order", "gray or natural, if you know it"},
                {"--bits", "the width of a word, if you know it"},
                {"--mapping", "word to uniform, if you know it: truncate, or an expression in x"},
                {"--normal", "table, curand or acklam, if you know it"},
                {"--header", "true or false: whether the files have column names; default: inferred"},
                {"--delimiter", "their column separator; default: inferred"},
                {"--decimal", "their decimal mark; default: inferred"}},
    .run = recover,
});

}  // namespace
}  // namespace warptab::cli
