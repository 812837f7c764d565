// warptab generate: a manifest to headers.
#include <cstdio>

#include "cli/command.hpp"
#include "emit/build_step.hpp"
#include "emit/output_folder.hpp"
#include "emit/sources.hpp"
#include "plan/lock.hpp"
#include "report/generate_report.hpp"

namespace warptab::cli {
namespace {

namespace fs = std::filesystem;

struct Output {
  plan::Project project;
  std::vector<std::string> lock_notes;
  std::vector<plan::Choice> choices;
  emit::Sources sources;
};

Output prepare(Arguments& arguments, const fs::path& folder) {
  std::optional<int> architecture;
  if (const auto name = arguments.text("--arch")) architecture = plan::parse_architecture(*name);
  Output output{plan::load_project(manifest::load(*arguments.text("MANIFEST"), arguments.inputs), arguments.inputs,
                                   architecture.value_or(plan::default_architecture))};
  plan::Project& project = output.project;
  const plan::Lock lock = plan::read_lock(plan::lock_path(project.manifest), arguments.inputs);
  output.lock_notes = plan::follow_lock(lock, architecture, project);
  output.choices = plan::choose(project.offers, project.manifest);

  std::vector<emit::Order> orders;
  for (const plan::Choice& choice : output.choices) orders.push_back({orders.size(), choice, folder});
  std::optional<emit::CLibrary> library;
  if (const auto name = arguments.text("--c-library")) library = {*name, folder};
  output.sources = emit::render_sources(project, orders, arguments.text("--templates").value_or(""), library);
  return output;
}

void print_report(const Output& output, bool verbose) {
  for (const std::string& line : output.lock_notes) note(line);
  if (output.choices.empty()) note("the manifest has no [sobol.NAME] or [lut.NAME] table");
  for (std::size_t table = 0; table < output.choices.size(); ++table) {
    fmt::print(stderr, "{}", report::table_report(output.project, table, output.choices[table], verbose));
  }
}

void check(Arguments& arguments, const fs::path& path) {
  const Output output = prepare(arguments, path);
  print_report(output, arguments.has("--verbose"));
  const emit::OutputFolder folder(path, output.project.manifest, arguments.has("--exclusive"));
  std::string differences;
  for (const emit::File& file : output.sources.files) {
    if (emit::is_current(file)) continue;
    differences += fmt::format("\nnote: {} is {}", file.path.string(), fs::exists(file.path) ? "stale" : "missing");
  }
  for (const fs::path& leftover : folder.leftovers(output.sources.files)) {
    differences += fmt::format("\nnote: {} has no table", leftover.string());
  }
  if (differences.empty()) return;
  throw CheckFailed({}, "the generated files are stale; run this command without --check" + differences);
}

void write(Arguments& arguments, const fs::path& path) {
  const emit::BuildStep step(path);
  Output output = prepare(arguments, path);
  std::vector<emit::File>& files = output.sources.files;
  const emit::OutputFolder folder(path, output.project.manifest, arguments.has("--exclusive"));
  folder.check_replaceable(files);

  std::vector<fs::path> inputs = arguments.inputs.paths();
  inputs.insert(inputs.end(), output.sources.templates.begin(), output.sources.templates.end());
  inputs.push_back(running_program());
  const std::optional<fs::path> stamp = arguments.text("--stamp");
  const std::optional<fs::path> depfile = arguments.text("--depfile");
  if (depfile) {
    std::vector<fs::path> targets;
    for (const emit::File& file : files) targets.push_back(file.path);
    if (stamp) targets = {*stamp};
    // It goes first, so that a kill leaves no new header with an old list of inputs.
    files.insert(files.begin(), emit::depfile(*depfile, targets, inputs));
  }

  if (stamp) emit::BuildStep::remove_stamp(*stamp);
  emit::write_files(files);
  for (const fs::path& leftover : folder.leftovers(files)) fs::remove(leftover);
  if (stamp) step.write_stamp(*stamp, inputs);
  // A reader that closes its pipe ends the run here, with the work done.
  print_report(output, arguments.has("--verbose"));
}

int generate(Arguments& arguments) {
  (arguments.has("--check") ? check : write)(arguments, *arguments.text("--output"));
  return 0;
}

const Registration generate_command({
    .name = "generate",
    .help = "Write NAME.cuh and NAME.cu for each table of a manifest",
    .example = "warptab generate tables.toml -o generated",
    .options = {{"MANIFEST", "the TOML file that lists the tables", Option::Kind::required},
                {"-o,--output", "folder for the generated files", Option::Kind::required},
                {"-v,--verbose", "also say why each layout was chosen, and what has been checked", Option::Kind::flag},
                {"--check", "write nothing; exit with 1 if the generated files are out of date", Option::Kind::flag},
                {"--exclusive", "replace or remove what other manifests have generated in the folder",
                 Option::Kind::flag},
                {"--depfile", "write this file, with a Make rule that lists every file read"},
                {"--stamp", "write this empty file once all else is written, and make it the depfile's target"},
                {"--templates", "folder of templates that replace the shipped ones by name"},
                {"--c-library", "name of a C library for these tables; also write its NAME.h and NAME.inc"},
                {"--arch",
                 "GPU to choose layouts for, such as sm_86; default: sm_90, but a tuned table follows the newest GPU "
                 "in the lock file"}},
    .run = generate,
});

}  // namespace
}  // namespace warptab::cli
