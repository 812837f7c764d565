#include "emit/render.hpp"

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "emit/files.hpp"
#include "inputs.hpp"
#include "json_text.hpp"
#include "process.hpp"

namespace warptab::emit {
namespace {

/// Turns render.py's report into an error at the template's line.
[[noreturn]] void refuse(const nlohmann::json& problem) {
  Inputs inputs;
  const SourceFile& file = inputs.text(problem.at("file").get<std::string>());
  const std::size_t line = problem.at("line");
  const bool has_line = line >= 1 && line <= file.line_starts.size();
  throw Error(has_line ? file.at(file.line_starts[line - 1]) : file.whole(), problem.at("message").get<std::string>());
}

}  // namespace

Rendered render(const nlohmann::json& jobs, const std::filesystem::path& overrides) {
  const std::filesystem::path script = shipped_file("templates/render.py");
  const char* python = std::getenv("WARPTAB_PYTHON");
  std::vector<std::string> command = {python != nullptr ? python : "python3", script.string()};
  if (!overrides.empty()) {
    if (!std::filesystem::is_directory(overrides)) fail({}, "there is no template folder '{}'", overrides.string());
    command.push_back(overrides.string());
  }
  const Finished step = run_process(command, json_text(jobs));
  nlohmann::json answer = nlohmann::json::parse(step.out, nullptr, false);
  if (step.status != 0 || !answer.is_object()) {
    const std::string_view said = std::string_view(step.err).substr(0, step.err.find_last_not_of('\n') + 1);
    fail({},
         "the render step failed with status {}: {}\nnote: it needs Python 3 with Jinja2; set WARPTAB_PYTHON to choose "
         "one",
         step.status, said.substr(said.rfind('\n') + 1));
  }
  if (answer.contains("problem")) refuse(answer["problem"]);

  Rendered rendered{.dependencies = {script}};
  for (nlohmann::json& text : answer.at("texts")) rendered.texts.push_back(std::move(text.get_ref<std::string&>()));
  for (const nlohmann::json& path : answer.at("templates")) rendered.dependencies.emplace_back(path.get<std::string>());
  return rendered;
}

std::string render_text(std::string_view template_name, const nlohmann::json& context) {
  const nlohmann::json job = {{"templates", nlohmann::json::array({template_name})}, {"context", context}};
  return std::move(render(nlohmann::json::array({job})).texts.front());
}

void write_page(const std::filesystem::path& path, std::string_view template_name, const nlohmann::json& context) {
  const File page{path, render_text(template_name, context)};
  write_files({&page, 1});
}

}  // namespace warptab::emit
