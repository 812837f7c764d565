// warptab lut inspect: a table's axes, size and measured error, and a page that plots it.
#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "cli/command.hpp"
#include "emit/files.hpp"
#include "emit/render.hpp"
#include "plan/planned_lut.hpp"
#include "report/lut_report.hpp"

namespace warptab::cli {
namespace {

using nlohmann::json;

void write_table_page(const std::string& path, const std::string& name, const json& facts, const json& sections) {
  emit::write_page(path, "lut.html.j2", {{"name", name}, {"facts", facts}, {"sections", sections}});
}

void inspect_distribution(Arguments& arguments, const manifest::LutOptions& options) {
  const lut::Distribution law = lut::load_distribution(options, arguments.inputs);
  const json facts = report::distribution_facts(law);
  if (const auto page = arguments.text("--html")) write_table_page(*page, options.name, facts, json::array());
  emit::print(arguments.has("--json") ? json_text(report::distribution_report(law), 2) + '\n'
                                      : report::facts_text(facts));
}

void inspect_lookup_table(Arguments& arguments, const manifest::LutOptions& options) {
  const lut::Table table = lut::load_table(options, arguments.inputs);
  const json found = report::lut_report(table, plan::planned_storage(table, options, arguments.inputs), options);
  const json facts = report::lut_facts(found);
  if (const auto page = arguments.text("--html")) {
    const std::string name = options.where().file != nullptr || !options.source.given()
                                 ? options.name
                                 : options.source->front().path().filename().string();
    write_table_page(*page, name, facts, report::lut_sections(table));
  }
  emit::print(arguments.has("--json") ? json_text(found, 2) + '\n' : report::facts_text(facts));
}

int inspect(Arguments& arguments) {
  const manifest::LutOptions options = arguments.table<manifest::LutOptions>();
  (options.distribution.given() ? inspect_distribution : inspect_lookup_table)(arguments, options);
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
