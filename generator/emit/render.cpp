#include "emit/render.hpp"

#include <xxhash.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/inputs.hpp"
#include "base/json_text.hpp"
#include "base/python.hpp"
#include "emit/files.hpp"

namespace warptab::emit {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

/// Takes the long strings out of `value`, in the order in which it is written.
void take_long_texts(json& value, std::vector<std::string>& texts) {
  constexpr std::size_t long_text = 1 << 14;
  if (value.is_structured()) {
    for (json& item : value) take_long_texts(item, texts);
  } else if (value.is_string() && value.get_ref<std::string&>().size() >= long_text) {
    texts.push_back(std::move(value.get_ref<std::string&>()));
    value = {{"$bytes", texts.back().size()}};
  }
}

/// In the form that render.py describes.
std::string request(json jobs) {
  std::string text;
  for (json& job : jobs) {
    std::vector<std::string> long_texts;
    take_long_texts(job["context"], long_texts);
    const std::string context = json_text(job["context"]);
    XXH64_hash_t hash = XXH3_64bits(context.data(), context.size());
    for (const std::string& part : long_texts) hash = XXH3_64bits_withSeed(part.data(), part.size(), hash);
    text += fmt::format("{{\"templates\":{},\"identity\":\"table_{:016x}\",\"context\":{}}}\n",
                        json_text(job["templates"]), hash, context);
    for (const std::string& part : long_texts) text += part;
  }
  return text;
}

/// Turns render.py's report into an error at the template's line.
[[noreturn]] void refuse(const json& problem) {
  Inputs inputs;
  const SourceFile& file = inputs.text(problem.at("file").get<std::string>());
  const std::size_t line = problem.at("line");
  const bool has_line = line >= 1 && line <= file.line_starts.size();
  throw Error(has_line ? file.at(file.line_starts[line - 1]) : file.whole(), problem.at("message").get<std::string>());
}

Rendered read_answer(std::string_view output) {
  const std::string_view line = last_line(output);
  const json answer = json::parse(line, nullptr, false);
  if (answer.contains("problem")) refuse(answer["problem"]);
  std::vector<std::size_t> sizes;
  if (answer.contains("sizes")) answer["sizes"].get_to(sizes);
  if (!answer.is_object() || std::reduce(sizes.begin(), sizes.end()) + 1 + line.size() != output.size()) {
    fail({}, "the render step printed something else than its answer\nnote: set WARPTAB_PYTHON to a plain Python 3");
  }
  Rendered rendered;
  for (const std::size_t size : sizes) {
    rendered.texts.emplace_back(output.substr(0, size));
    output.remove_prefix(size);
  }
  for (const json& path : answer.at("templates")) rendered.dependencies.emplace_back(path.get<std::string>());
  return rendered;
}

}  // namespace

Rendered render(json jobs, const fs::path& overrides) {
  const fs::path script = shipped_file("templates/render.py");
  std::vector<std::string> arguments = {script};
  if (!overrides.empty()) {
    if (!fs::is_directory(overrides)) fail({}, "there is no template folder '{}'", overrides.string());
    arguments.push_back(overrides);
  }
  const std::string output = run_python({"the render step", "python3-jinja2"}, arguments, request(std::move(jobs)));
  Rendered rendered = read_answer(output);
  const auto is_override = [&](const fs::path& path) {
    return fs::equivalent(fs::absolute(path).parent_path(), overrides);
  };
  if (!overrides.empty() && std::ranges::none_of(rendered.dependencies, is_override)) {
    note(
        fmt::format("no template in '{}' was used; each needs the name of the one that it replaces, such as lut.cuh.j2",
                    overrides.string()));
  }
  rendered.dependencies.push_back(script);
  return rendered;
}

std::string render_text(std::string_view template_name, const json& context) {
  const json job = {{"templates", json::array({template_name})}, {"context", context}};
  return std::move(render(json::array({job})).texts.front());
}

void write_page(const fs::path& path, std::string_view template_name, const json& context) {
  if (path.extension() != ".html") check_replaceable(path, "<!DOCTYPE html>");
  write_file({path, render_text(template_name, context)});
}

}  // namespace warptab::emit
