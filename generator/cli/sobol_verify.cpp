#include "cli/command.hpp"
#include "sobol/table.hpp"

namespace warptab::cli {
namespace {

int verify(Arguments& arguments) {
  manifest::SobolOptions options = arguments.table<manifest::SobolOptions>();
  options.expect.set(*arguments.text("STREAM"));
  if (const auto far = arguments.text("--far")) options.expect_far.set(*far);
  for (const std::string& line : sobol::load_table_with_defaults(options, arguments.inputs).notes) note(line);
  return 0;
}

const Registration sobol_verify_command({
    .name = "sobol verify",
    .help = "Compare a table with an old program's output, at the precision it was printed in",
    .example = "warptab sobol verify old/sobol.c old/points.csv --first-index 1",
    .options = {{"SOURCE", "a table file, a built-in table or a manifest", Option::Kind::required},
                {"STREAM", "the old program's first points, one a line", Option::Kind::required},
                {"--far", "later points, each line starting with its position"}},
    .run = verify,
    .keys = manifest::Scope::sobol_table,
});

}  // namespace
}  // namespace warptab::cli
