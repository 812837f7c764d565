// warptab tune: compiles and times the candidate storages, and records the winners.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "cli/command.hpp"
#include "emit/files.hpp"
#include "emit/render.hpp"
#include "emit/trials.hpp"
#include "plan/lock.hpp"
#include "plan/tune/gpu.hpp"
#include "plan/tune/queries.hpp"
#include "report/tune_report.hpp"

namespace warptab::cli {
namespace {

/// The tables to tune. Each of the others stays as the lock file has it.
std::vector<std::size_t> select_tables(plan::Project& project, const std::optional<std::string>& name) {
  std::vector<std::size_t> tables;
  for (std::size_t table = 0; table < project.offers.size(); ++table) {
    if (name && project.offers[table].name != *name) continue;
    if (std::holds_alternative<std::shared_ptr<const lut::Distribution>>(project.tables[table].data)) {
      if (name)
        fail(project.offers[table].where, "'{}' is a distribution, which has one layout and needs no tuning", *name);
      continue;
    }
    project.offers[table].pinned.reset();
    tables.push_back(table);
  }
  if (tables.empty())
    fail({}, "'{}' has no table{}", project.manifest.path.string(), name ? " '" + *name + "'" : " to tune");
  return tables;
}

int choose_architecture(const Arguments& arguments, const std::optional<plan::Gpu>& gpu) {
  if (!arguments.has("--arch")) return gpu ? gpu->architecture : plan::default_architecture;
  return plan::parse_architecture(*arguments.text("--arch"));
}

/// Times these tables, and pins each to its winner.
std::vector<plan::Contest> hold_contests(plan::Project& project, std::span<const std::size_t> tables,
                                         std::size_t most_trials, const emit::TrialOptions& options) {
  std::vector<plan::Contest> contests;
  for (const std::size_t table : tables) contests.push_back(plan::enter(project, table, most_trials));
  emit::run_trials(project, contests, options);
  if (!options.timed) return contests;
  for (const plan::Contest& contest : contests) {
    if (plan::check_same_bits(project, contest)) continue;
    const plan::Offer& offer = project.offers[contest.table];
    const std::string varies = fmt::format("the results for '{}' vary from run to run", offer.name);
    if (options.kernel == nullptr) throw CheckFailed(offer.where, varies + "; the lock file is unchanged");
    note(varies + ", so their bits were not compared");
  }
  plan::decide(project, contests);
  return contests;
}

void record_winners(const plan::Project& project, std::span<const plan::Contest> contests, int architecture) {
  const std::filesystem::path path = plan::lock_path(project.manifest);
  // The file is read afresh, under the folder's lock: another run may have added its winners meanwhile.
  const emit::ExclusiveUse folder(std::filesystem::absolute(path).parent_path());
  Inputs inputs;
  plan::Lock lock = plan::read_lock(path, inputs);
  for (const plan::Contest& contest : contests) {
    const plan::Offer& offer = project.offers[contest.table];
    const plan::Candidate& winner = offer.candidates[contest.winner.value()];
    lock[architecture][offer.name] = {project.tables[contest.table].fingerprint, std::string(name_of(winner.storage)),
                                      winner.layout};
  }
  emit::write_file({path, plan::lock_text(lock)});
  note(fmt::format("the winners for sm_{} are in {}", architecture, path.string()));
}

int tune(Arguments& arguments) {
  Inputs& inputs = arguments.inputs;
  const std::optional<plan::Gpu> gpu = plan::find_gpu();
  emit::TrialOptions options{.architecture = choose_architecture(arguments, gpu),
                             .timed = gpu.has_value(),
                             .templates = arguments.text("--templates").value_or("")};
  if (gpu && gpu->architecture != options.architecture) {
    fail({},
         "this GPU is sm_{}, so it cannot time sm_{}\nnote: with CUDA_VISIBLE_DEVICES= set empty, tune only compiles",
         gpu->architecture, options.architecture);
  }
  plan::Project project =
      plan::load_project(manifest::load(*arguments.text("MANIFEST"), inputs), inputs, options.architecture);
  plan::follow_lock(plan::read_lock(plan::lock_path(project.manifest), inputs), options.architecture, project);
  const std::vector<std::size_t> tables = select_tables(project, arguments.text("--table"));

  if (const auto kernel = arguments.text("--kernel")) options.kernel = &inputs.text(*kernel);
  if (const auto queries = arguments.text("--queries")) {
    if (options.kernel != nullptr) fail({}, "--kernel brings its own queries; leave out --queries");
    if (tables.size() > 1) fail({}, "queries belong to one table; choose it with --table");
    options.queries = plan::trial_queries(project, tables.front(), inputs.text(*queries));
  }

  const std::size_t most_trials = arguments.whole("--best").value_or(SIZE_MAX);
  if (most_trials == 0) fail({}, "--best must be at least 1");

  // In the user's kernel the tables affect each other, so each is tried beside the winners so far.
  std::vector<plan::Contest> contests;
  const std::size_t batch = options.kernel == nullptr ? tables.size() : 1;
  for (std::size_t first = 0; first < tables.size(); first += batch) {
    std::ranges::move(hold_contests(project, std::span(tables).subspan(first, batch), most_trials, options),
                      std::back_inserter(contests));
  }
  if (gpu) record_winners(project, contests, options.architecture);

  const nlohmann::json report = report::tune_report(project, contests, gpu ? gpu->name : "", options.architecture);
  emit::print(arguments.has("--json") ? json_text(report, 2) + '\n' : emit::render_text("tune.txt.j2", report));
  if (const auto page = arguments.text("--html")) emit::write_page(*page, "tune.html.j2", report);
  return 0;
}

const Registration tune_command({
    .name = "tune",
    .help = "Time each table's layouts on this GPU, and record the fastest in a lock file",
    .example = "warptab tune tables.toml --table gamma --queries inputs.csv --html report.html",
    .options = {{"MANIFEST", "the TOML file that lists the tables", Option::Kind::required},
                {"--table", "tune this table alone; default: all"},
                {"--queries", "file of real queries, one a line, to use instead of the access pattern"},
                {"--kernel", "CUDA file that defines warptab_trial(), to time instead of warptab's own kernels"},
                {"--best", "try only this many layouts of each table, those estimated to be fastest; default: all"},
                {"--templates", "folder of templates that replace the shipped ones, as for generate"},
                {"--arch", "architecture to compile for when there is no GPU; default: sm_90"},
                {"--json", "print the report as JSON", Option::Kind::flag},
                {"--html", "also write the report as one self-contained page"}},
    .run = tune,
});

}  // namespace
}  // namespace warptab::cli
