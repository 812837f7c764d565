#include "emit/trials.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "emit/render.hpp"
#include "emit/sources.hpp"
#include "plan/tune/gpu.hpp"
#include "progress.hpp"
#include "sobol/table.hpp"

namespace warptab::emit {
namespace {

namespace fs = std::filesystem;

class Workspace {
 public:
  Workspace() : root_((fs::temp_directory_path() / "warptab-tune-XXXXXX").string()) {
    if (mkdtemp(root_.data()) == nullptr) fail({}, "cannot make the folder '{}'", root_);
  }
  ~Workspace() {
    std::error_code ignored;
    fs::remove_all(root_, ignored);
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  fs::path folder(const plan::Contest& contest, const plan::Trial& trial) const {
    return fs::path(root_) / fmt::format("{}-{}", contest.table, trial.candidate);
  }

 private:
  std::string root_;
};

constexpr const char* kernel_link = "users-kernel.cu";

/// The call that does a trial's work, and the file that defines it.
nlohmann::json work(const plan::Project& project, std::size_t table, const TrialOptions& options) {
  if (!options.kernel.empty()) return {{"header", kernel_link}, {"call", "warptab_trial()"}};
  const manifest::Settings& settings = project.manifest.tables[table];
  const std::string type = fmt::format("::{}::{}", project.manifest.name_space, settings.name());
  if (const auto* sobol_table = std::get_if<std::shared_ptr<const sobol::Table>>(&project.tables[table].data)) {
    const std::size_t dimensions = std::min<std::size_t>((*sobol_table)->matrices.dimensions(), 64);
    return {{"header", "warptab/tune/points.cuh"},
            {"call", fmt::format("warptab::detail::points_work<{}<{}>>(*call)", type, dimensions)}};
  }
  const std::string access = options.queries.empty() ? settings.text("access").value_or("random") : "given";
  return {{"header", "warptab/tune/lookups.cuh"},
          {"call",
           fmt::format("warptab::detail::lookup_work<{}, warptab::detail::trial_access::{}>(*call)", type, access)}};
}

/// The device array of a table with `upload = true`, and the host's words that a trial fills it with.
nlohmann::json upload(const manifest::Manifest& manifest, const manifest::Settings& settings) {
  const std::string name = fmt::format("::{}::{}", manifest.name_space, settings.name());
  if (settings.scope() == manifest::sobol_table) {
    return {{"array", name + "_directions"}, {"from", name + "<>::view().directions"}};
  }
  return {{"array", name + "_values"}, {"from", name + "::host_view().data"}};
}

/// The user's kernel may use any table, so the others are planned around the one on trial.
std::vector<Order> trial_orders(const plan::Project& project, std::size_t table, std::size_t candidate,
                                const fs::path& folder, const TrialOptions& options) {
  if (options.kernel.empty()) return {{table, candidate, folder}};
  std::vector<Order> orders;
  for (const plan::Choice& choice :
       plan::choose(plan::with_pinned(project.offers, table, candidate), project.manifest)) {
    orders.push_back({orders.size(), choice.candidate, folder});
  }
  return orders;
}

void write_trials(const plan::Project& project, const plan::Contest& contest, const Workspace& workspace,
                  const TrialOptions& options) {
  std::vector<Order> orders;
  nlohmann::json context = {{"work", work(project, contest.table, options)}};
  for (const plan::Trial& trial : contest.trials) {
    context["tables"] = context["uploads"] = nlohmann::json::array();
    for (Order& order :
         trial_orders(project, contest.table, trial.candidate, workspace.folder(contest, trial), options)) {
      const manifest::Settings& settings = project.manifest.tables[order.table];
      context["tables"].push_back(settings.name());
      if (settings.boolean("upload").value_or(false)) context["uploads"].push_back(upload(project.manifest, settings));
      orders.push_back(std::move(order));
    }
  }
  write_files(render_sources(project, orders).files);

  const std::string text = render_text("trial.cu.j2", context);
  for (const plan::Trial& trial : contest.trials) {
    // In a folder of its own, the kernel finds the trial's headers before any generated ones beside the original.
    const fs::path folder = workspace.folder(contest, trial) / "work";
    const File file{folder / "trial.cu", text};
    write_files({&file, 1});
    if (!options.kernel.empty()) fs::create_symlink(fs::absolute(options.kernel), folder / kernel_link);
  }
}

void compile_trials(std::span<plan::Contest> contests, const Workspace& workspace, const TrialOptions& options) {
  std::vector<std::pair<plan::Trial*, fs::path>> jobs;
  for (plan::Contest& contest : contests) {
    for (plan::Trial& trial : contest.trials) jobs.emplace_back(&trial, workspace.folder(contest, trial));
  }
  Progress progress("candidates compiled", jobs.size());
  std::mutex progress_mutex;
  std::atomic<std::size_t> next = 0;
  const auto compile = [&] {
    for (std::size_t i = next++; i < jobs.size(); i = next++) {
      plan::CompileOptions nvcc{options.architecture, options.timed, {jobs[i].second}};
      if (!options.kernel.empty()) nvcc.include_folders.push_back(fs::absolute(options.kernel).parent_path());
      jobs[i].first->compiled = plan::compile_trial(jobs[i].second / "work", nvcc);
      const std::lock_guard lock(progress_mutex);
      progress.advance();
    }
  };
  std::vector<std::future<void>> workers(std::max(1u, std::thread::hardware_concurrency()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, compile);
  for (std::future<void>& worker : workers) worker.get();
}

}  // namespace

void run_trials(const plan::Project& project, std::span<plan::Contest> contests, const TrialOptions& options) {
  const Workspace workspace;
  for (const plan::Contest& contest : contests) write_trials(project, contest, workspace, options);
  compile_trials(contests, workspace, options);
  if (!options.timed) return;

  // Runs of one warptab may compile side by side, but they take turns on the GPU.
  const ExclusiveUse turn(running_program());
  Progress progress("tables timed", contests.size());
  for (plan::Contest& contest : contests) {
    std::vector<plan::Runner> runners;
    for (const plan::Trial& trial : contest.trials) {
      runners.push_back(plan::load_trial(workspace.folder(contest, trial) / "work" / "trial.so", options.queries));
    }
    const std::vector<plan::Timing> timings = plan::race(runners);
    for (std::size_t i = 0; i < timings.size(); ++i) contest.trials[i].timing = timings[i];
    progress.advance();
  }
}

}  // namespace warptab::emit
