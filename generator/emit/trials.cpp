#include "emit/trials.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/json_text.hpp"
#include "base/progress.hpp"
#include "base/signals.hpp"
#include "base/temporary_folder.hpp"
#include "emit/render.hpp"
#include "emit/sources.hpp"
#include "plan/tune/gpu.hpp"
#include "sobol/table.hpp"

namespace warptab::emit {
namespace {

namespace fs = std::filesystem;

/// Where the trials are built. Ctrl-C takes effect once it has been removed.
struct Workspace {
  DeferredSignals signals;
  TemporaryFolder root{"warptab-tune"};

  fs::path folder(const plan::Contest& contest, const plan::Trial& trial) const {
    return root.path() / fmt::format("{}-{}", contest.table, trial.candidate);
  }

  /// nvcc hands paths to a shell and splits them at commas, so it is given links with plain names.
  fs::path link(const std::string& name, const fs::path& target) const {
    fs::create_directory_symlink(target, root.path() / name);
    return root.path() / name;
  }
};

constexpr const char* kernel_copy = "users-kernel.cu";

/// The call that does a trial's work, and the file that defines it.
nlohmann::json work(const plan::Project& project, std::size_t table, const TrialOptions& options) {
  if (options.kernel != nullptr) return {{"header", kernel_copy}, {"call", "warptab_trial()"}};
  const manifest::AnyOptions& keys = project.manifest.tables[table];
  const std::string type = fmt::format("::{}::{}", project.manifest.name_space, manifest::common(keys).name);
  if (const auto* sobol_table = std::get_if<std::shared_ptr<const sobol::Table>>(&project.tables[table].data)) {
    const std::size_t dimensions = std::min<std::size_t>((*sobol_table)->matrices.dimensions(), 64);
    return {{"header", "warptab/detail/tune/points.cuh"},
            {"call", fmt::format("warptab::detail::points_work<{}<{}>>(*call)", type, dimensions)}};
  }
  const std::string_view access =
      options.queries.empty() ? name_of(*std::get<manifest::LutOptions>(keys).access) : "given";
  return {{"header", "warptab/detail/tune/lookups.cuh"},
          {"call",
           fmt::format("warptab::detail::lookup_work<{}, warptab::detail::trial_access::{}>(*call)", type, access)}};
}

/// The device array of a table with `upload = true`, and the host's words that a trial fills it with.
nlohmann::json upload(const manifest::Manifest& manifest, const manifest::TableOptions& options) {
  const std::string name = fmt::format("::{}::{}", manifest.name_space, options.name);
  if (options.scope() == manifest::Scope::sobol_table) {
    return {{"array", name + "_directions"}, {"from", name + "<>::view().directions"}};
  }
  return {{"array", name + "_values"}, {"from", name + "::host_view().data"}};
}

/// The user's kernel may use any table, so the others are planned around the one on trial.
std::vector<Order> trial_orders(const plan::Project& project, std::size_t table, std::size_t candidate,
                                const fs::path& folder, const TrialOptions& options) {
  if (options.kernel == nullptr) return {{table, {.candidate = candidate, .pinned = true}, folder}};
  std::vector<Order> orders;
  for (const plan::Choice& choice :
       plan::choose(plan::with_pinned(project.offers, table, candidate), project.manifest)) {
    orders.push_back({orders.size(), choice, folder});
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
      const manifest::TableOptions& keys = manifest::common(project.manifest.tables[order.table]);
      context["tables"].push_back(keys.name);
      if (*keys.upload) context["uploads"].push_back(upload(project.manifest, keys));
      orders.push_back(std::move(order));
    }
  }
  std::vector<File> files = render_sources(project, orders, options.templates).files;

  const std::string text = render_text("trial.cu.j2", context);
  for (const plan::Trial& trial : contest.trials) {
    const fs::path folder = workspace.folder(contest, trial) / "work";
    files.push_back({folder / "trial.cu", text});
    if (options.kernel == nullptr) continue;
    // A copy finds the trial's headers before any generated ones beside the original. Errors still name the original.
    files.push_back(
        {folder / kernel_copy, fmt::format("#line 1 {}\n{}", json_text(nlohmann::json(options.kernel->path.string())),
                                           options.kernel->text)});
  }
  write_files(files);
}

void compile_trials(std::span<plan::Contest> contests, const Workspace& workspace, const TrialOptions& options) {
  std::vector<fs::path> includes = {workspace.link("core", install_prefix() / "include")};
  if (options.kernel != nullptr) {
    includes.push_back(workspace.link("user", fs::absolute(options.kernel->path).parent_path()));
  }
  std::vector<std::pair<plan::Trial*, fs::path>> jobs;
  for (plan::Contest& contest : contests) {
    for (plan::Trial& trial : contest.trials) jobs.emplace_back(&trial, workspace.folder(contest, trial));
  }
  Progress progress("candidates compiled", jobs.size());
  std::mutex progress_mutex;
  std::atomic<std::size_t> next = 0;
  const auto compile = [&] {
    try {
      for (std::size_t i = next++; i < jobs.size(); i = next++) {
        workspace.signals.stop_if_caught();
        plan::CompileOptions nvcc{options.architecture, options.timed, includes};
        nvcc.include_folders.insert(nvcc.include_folders.begin(), jobs[i].second);
        jobs[i].first->compiled = plan::compile_trial(jobs[i].second / "work", nvcc);
        const std::lock_guard lock(progress_mutex);
        progress.advance();
      }
    } catch (...) {
      next = jobs.size();
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::max(1u, std::thread::hardware_concurrency()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, compile);
  for (std::future<void>& worker : workers) worker.get();
}

/// The runners of each contest, or none without a GPU. Once loaded they need no files, so a kernel that hangs can be
/// interrupted at once.
std::vector<std::vector<plan::Runner>> build_trials(const plan::Project& project, std::span<plan::Contest> contests,
                                                    const TrialOptions& options) {
  const Workspace workspace;
  for (const plan::Contest& contest : contests) {
    workspace.signals.stop_if_caught();
    write_trials(project, contest, workspace, options);
  }
  compile_trials(contests, workspace, options);
  if (!options.timed) return {};
  std::vector<std::vector<plan::Runner>> runners;
  for (const plan::Contest& contest : contests) {
    runners.emplace_back();
    for (const plan::Trial& trial : contest.trials) {
      runners.back().push_back(
          plan::load_trial(workspace.folder(contest, trial) / "work" / "trial.so", options.queries));
    }
  }
  return runners;
}

}  // namespace

void run_trials(const plan::Project& project, std::span<plan::Contest> contests, const TrialOptions& options) {
  const std::vector<std::vector<plan::Runner>> runners = build_trials(project, contests, options);
  if (!options.timed) return;

  // Runs of one warptab may compile side by side, but they take turns on the GPU.
  const ExclusiveUse turn(running_program());
  Progress progress("tables timed", contests.size());
  for (std::size_t contest = 0; contest < contests.size(); ++contest) {
    const std::vector<plan::Timing> timings = plan::race(runners[contest]);
    for (std::size_t i = 0; i < timings.size(); ++i) contests[contest].trials[i].timing = timings[i];
    progress.advance();
  }
}

}  // namespace warptab::emit
