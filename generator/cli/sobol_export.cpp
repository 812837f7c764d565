#include <fmt/format.h>

#include "cli/command.hpp"
#include "emit/files.hpp"
#include "sobol/table.hpp"

namespace warptab::cli {
namespace {

int export_matrix(Arguments& arguments) {
  const sobol::Table table =
      sobol::load_table_with_defaults(arguments.table<manifest::SobolOptions>(), arguments.inputs);
  for (const std::string& inferred : table.inferred) note(inferred);
  std::string text;
  for (std::size_t d = 0; d < table.matrices.dimensions(); ++d) {
    fmt::format_to(std::back_inserter(text), "{}\n", fmt::join(table.matrices[d], ","));
  }
  emit::print(text);
  return 0;
}

const Registration sobol_export_command({
    .name = "sobol export",
    .help = "Print the direction numbers as CSV, left-aligned in their words, with a line for each dimension",
    .example = "warptab sobol export old/sobol.c --symbol directions",
    .options = {{"SOURCE", "a table file, a built-in table or a manifest", Option::Kind::required}},
    .run = export_matrix,
    .keys = manifest::Scope::sobol_table,
});

}  // namespace
}  // namespace warptab::cli
