// warptab lut inspect: a table's axes, size and measured error, and a page that plots it.
#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "cli/command.hpp"
#include "cli/distribution.hpp"
#include "emit/files.hpp"
#include "emit/literals.hpp"
#include "emit/render.hpp"
#include "plan/planned_lut.hpp"
#include "report/lut_report.hpp"

namespace warptab::cli {
namespace {

int inspect(Arguments& arguments) {
  const manifest::LutOptions options = arguments.table<manifest::LutOptions>();
  if (options.distribution.given()) return inspect_distribution(arguments, options);
  const lut::Table table = lut::load_table(options, arguments.inputs);
  const lut::Form& form = table.form;
  const nlohmann::json report =
      emit::lut_report(table, form, plan::planned_storage(table, options, arguments.inputs), options);
  const nlohmann::json facts = emit::lut_facts(report);

  if (const auto page = arguments.text("--html")) {
    const std::string name = options.where().file != nullptr || !options.source.given()
                                 ? options.name
                                 : options.source->front().path().filename().string();
    emit::write_page(*page, "lut.html.j2",
                     {{"name", name}, {"facts", facts}, {"sections", emit::lut_sections(table, form)}});
  }
  std::string text;
  for (const nlohmann::json& fact : facts)
    text += fmt::format("{:8} {}\n", fact[0].get<std::string>(), emit::comment_text(fact[1].get<std::string>()));
  emit::print(arguments.has("--json") ? json_text(report, 2) + '\n' : text);
  return 0;
}

const Registration lut_inspect_command({
    .name = "lut inspect",
    .help = "Show a table's axes, size and measured error",
    .example = "warptab lut inspect gamma.csv --html gamma.html",
    .options = {{"SOURCE", "a table file or a manifest", Option::Kind::required},
                {"--json", "print the facts as JSON", Option::Kind::flag},
                {"--html", "also write a page that plots the table"}},
    .run = inspect,
    .keys = manifest::Scope::lut_table,
});

}  // namespace
}  // namespace warptab::cli
