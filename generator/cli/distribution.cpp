#include "cli/distribution.hpp"

#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "emit/files.hpp"
#include "emit/literals.hpp"
#include "emit/render.hpp"
#include "lut/distribution/distribution.hpp"
#include "lut/queries.hpp"
#include "read/text/numeral.hpp"

namespace warptab::cli {
namespace {

/// A file of uniforms is read as the queries of a table with the one input u.
lut::Queries read_uniforms(const SourceFile& file) {
  lut::Table of_u{.input_names = {"u"}};
  of_u.form.main.axes.resize(1);
  of_u.forms = {of_u.form};
  std::vector<std::string> notes;
  lut::Queries queries = read_queries(file, of_u, lut::QueryColumns::inputs, notes);
  for (const std::string& line : notes) note(line);
  return queries;
}

}  // namespace

int eval_distribution(Arguments& arguments, const manifest::LutOptions& options) {
  if (arguments.has("--derivative")) fail(options.distribution.where(), "a distribution has no derivative");
  const lut::Distribution law = lut::load_distribution(options, arguments.inputs);
  for (const std::string& line : law.notes()) note(line);
  const lut::Queries queries = read_uniforms(arguments.inputs.text(*arguments.text("--at")));
  const auto is_outside = [](const read::Number& u) { return u.real() < 0 || u.real() > 1; };
  if (const auto outside = std::ranges::count_if(queries.inputs, is_outside); outside > 0) {
    note(fmt::format("{} of {} queries lay outside the table, which takes u from 0 to 1", outside, queries.size));
  }
  std::string text;
  for (const read::Number& u : queries.inputs) {
    read::append_text(text, read::Number::of_real(law(u.real()), 0));
    text += '\n';
  }
  emit::print(text);
  return 0;
}

int inspect_distribution(Arguments& arguments, const manifest::LutOptions& options) {
  const lut::Distribution law = lut::load_distribution(options, arguments.inputs);
  const std::string type = law.shape().is_double ? "double" : "float";
  std::vector<std::array<std::string, 2>> facts = {{"law", law.description()},
                                                   {"type", type},
                                                   {"size", byte_size(law.data().size())},
                                                   {"method", fmt::to_string(fmt::join(law.table().statement, " "))}};
  for (const std::string& line : law.notes()) facts.push_back({"note", line});
  if (const auto page = arguments.text("--html")) {
    emit::write_page(*page, "lut.html.j2",
                     {{"name", options.name}, {"facts", facts}, {"sections", nlohmann::json::array()}});
  }
  const nlohmann::json report = {{"distribution", law.description()},
                                 {"type", type},
                                 {"bytes", law.data().size()},
                                 {"statement", law.table().statement},
                                 {"notes", law.notes()}};
  std::string text;
  for (const auto& [name, value] : facts) text += fmt::format("{:8} {}\n", name, emit::comment_text(value));
  emit::print(arguments.has("--json") ? json_text(report, 2) + '\n' : text);
  return 0;
}

}  // namespace warptab::cli
