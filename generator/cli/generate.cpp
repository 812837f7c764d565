// warptab generate: a manifest to headers.
#include <cstdio>

#include "cli/command.hpp"
#include "emit/build_step.hpp"
#include "emit/c_library.hpp"
#include "emit/sources.hpp"
#include "plan/lock.hpp"

namespace warptab::cli {
namespace {

namespace fs = std::filesystem;

struct Output {
  emit::Sources sources;
  std::vector<fs::path> leftovers;
};

void report(const plan::Project& project, std::size_t table, const plan::Choice& choice) {
  const plan::Offer& offer = project.offers[table];
  const plan::Candidate& chosen = offer.candidates[choice.candidate];
  fmt::print(stderr, "{}: {}, {}: {}\n", offer.name, plan::describe(chosen), byte_size(chosen.bytes), choice.reason);
  for (const std::string& line : project.tables[table].notes) fmt::print(stderr, "  {}\n", line);
}

Output prepare(Arguments& arguments, const fs::path& folder) {
  std::optional<int> architecture;
  if (const auto name = arguments.text("--arch")) architecture = plan::parse_architecture(*name);
  plan::Project project =
      plan::load_project(manifest::load(*arguments.text("MANIFEST"), arguments.inputs), arguments.inputs);
  const plan::Lock lock = plan::read_lock(plan::lock_path(project.manifest), arguments.inputs);
  const std::vector<std::string> lock_notes = plan::follow_lock(lock, architecture, project);
  const std::vector<plan::Choice> choices = plan::choose(project.offers, project.manifest);

  std::vector<emit::Order> orders;
  for (std::size_t table = 0; table < choices.size(); ++table)
    orders.push_back({table, choices[table].candidate, folder});
  const fs::path overrides = arguments.text("--templates").value_or("");
  Output output{emit::render_sources(project, orders, overrides), emit::leftovers(project.manifest, folder)};
  if (const auto library = arguments.text("--c-library")) {
    emit::add_c_library(project.manifest, *library, folder, overrides, output.sources);
  }

  for (const std::string& line : lock_notes) note(line);
  if (choices.empty()) note("the manifest has no [sobol.NAME] or [lut.NAME] table");
  for (std::size_t table = 0; table < choices.size(); ++table) report(project, table, choices[table]);
  return output;
}

void check(const Output& output) {
  std::string differences;
  for (const emit::File& file : output.sources.files) {
    if (emit::is_current(file)) continue;
    differences += fmt::format("\nnote: {} is {}", file.path.string(), fs::exists(file.path) ? "stale" : "missing");
  }
  for (const fs::path& path : output.leftovers) differences += fmt::format("\nnote: {} has no table", path.string());
  if (differences.empty()) return;
  throw CheckFailed({}, "the generated files are stale; run this command without --check" + differences);
}

/// The stamp is absent from the first write to the last, so no build accepts a run that was cut short.
void remove_stamp(const fs::path& stamp) {
  if (fs::exists(stamp) && !fs::is_empty(stamp)) fail({}, "'{}' is not empty, so it is no stamp", stamp.string());
  fs::remove(stamp);
}

int generate(Arguments& arguments) {
  const fs::path folder = *arguments.text("--output");
  if (arguments.has("--check")) {
    check(prepare(arguments, folder));
    return 0;
  }
  const emit::BuildStep step(folder);
  Output output = prepare(arguments, folder);
  std::vector<emit::File>& files = output.sources.files;
  emit::check_replaceable(files);

  std::vector<fs::path> inputs = arguments.inputs.paths();
  inputs.insert(inputs.end(), output.sources.templates.begin(), output.sources.templates.end());
  inputs.push_back(running_program());
  const std::optional<fs::path> stamp = arguments.text("--stamp");
  if (const auto depfile = arguments.text("--depfile")) {
    std::vector<fs::path> targets;
    for (const emit::File& file : files) targets.push_back(file.path);
    if (stamp) targets = {*stamp};
    files.push_back(emit::depfile(*depfile, targets, inputs));
  }

  if (stamp) remove_stamp(*stamp);
  emit::write_files(files);
  for (const fs::path& path : output.leftovers) fs::remove(path);
  if (stamp) step.write_stamp(*stamp, inputs);
  return 0;
}

const Registration registration({
    .name = "generate",
    .help = "Write NAME.cuh and NAME.cu for each table of a manifest",
    .example = "warptab generate tables.toml -o generated",
    .options = {{"MANIFEST", "the TOML file that lists the tables", Option::Kind::required},
                {"-o,--output", "folder for the generated files", Option::Kind::required},
                {"--check", "write nothing; exit with 1 if the folder is stale", Option::Kind::flag},
                {"--depfile", "write a Make rule that lists every file read"},
                {"--stamp", "an empty file to write last; it is the depfile's target"},
                {"--templates", "folder of templates that replace the shipped ones by name"},
                {"--c-library", "a name: also write NAME.h and NAME.inc, which put the tables behind the C API"},
                {"--arch", "whose winners to take from the lock file, such as sm_90; default: the newest"}},
    .run = generate,
});

}  // namespace
}  // namespace warptab::cli
