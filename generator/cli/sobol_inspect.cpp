#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "emit/files.hpp"
#include "emit/render.hpp"
#include "report/sobol_report.hpp"
#include "sobol/convention/apply.hpp"

namespace warptab::cli {
namespace {

/// An audit yields no stream, so it may take the soundest of several readings.
sobol::Reading soundest_reading(Arguments& arguments) {
  std::vector<sobol::Reading> readings = sobol::read_like(arguments.table<manifest::SobolOptions>(), arguments.inputs);
  sobol::Reading& reading = readings.front();
  if (readings.size() > 1) reading.notes.push_back(fmt::format("{}; took {}", reading.ambiguity, reading.choice));
  for (const std::string& inferred : reading.notes) note(inferred);
  return std::move(reading);
}

/// The flags that say how to read a file also serve for another version of it.
manifest::SobolOptions other_table(Arguments& arguments, const std::filesystem::path& source,
                                   const std::filesystem::path& other) {
  manifest::SobolOptions options = arguments.other_table(other.string());
  for (const auto& [key, flag] : arguments.key_flags) {
    const bool selects = key == "dimensions" || key == "first_dimension";
    if (key != "source" && (selects || source.extension() == other.extension())) options.key(key).set(flag);
  }
  return options;
}

int inspect_sobol(Arguments& arguments) {
  const std::string source = *arguments.text("SOURCE");
  const std::optional<std::string> other = arguments.text("--against");
  sobol::Reading reading = soundest_reading(arguments);
  const sobol::Audit audit =
      other ? sobol::audit_against(std::move(reading), other_table(arguments, source, *other), arguments.inputs)
            : sobol::audit(std::move(reading), arguments.inputs);
  if (const std::optional<std::string> page = arguments.text("--html")) {
    emit::write_page(*page, "sobol_report.html.j2", sobol::report_page(audit, source));
  }
  emit::print(arguments.has("--json") ? sobol::report_json(audit, source) : sobol::report_text(audit, source));
  return other && audit.differs() ? 1 : 0;
}

const Registration sobol_inspect_command({
    .name = "sobol inspect",
    .help = "Say which known table this is, or comes nearest to, and explain each difference",
    .example = "warptab sobol inspect old/sobol.c --html report.html",
    .options = {{"SOURCE", "a table file, a built-in table or a manifest", Option::Kind::required},
                {"--against", "compare with this table instead; exit status 1 if they differ"},
                {"--json", "print the report as JSON, with every finding", Option::Kind::flag},
                {"--html", "also write the report to this file, as one self-contained page"}},
    .run = inspect_sobol,
    .keys = manifest::Scope::sobol_table,
});

}  // namespace
}  // namespace warptab::cli
