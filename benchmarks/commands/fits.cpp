// Fitting formulas, and refitting sampled tables.
#include <fmt/format.h>

#include <cmath>

#include "commands/command.hpp"
#include "harness/harness.hpp"

namespace warptab::bench {
namespace {

constexpr std::string_view generate = "rm -rf out && warptab generate tables.toml -o out 2>log";

bool states_its_error(const Workspace& workspace, const std::string& table) {
  return workspace.read("out/" + table + ".cuh").find("Largest measured error") != std::string::npos;
}

void add_formula(const std::string& formula, const std::string& domain) {
  const std::string manifest =
      fmt::format("[lut.f]\nformula = \"{}\"\ndomain = {}\ntype = \"double\"\ntolerance = 1e-12\n", formula, domain);
  add_command({.name = "command.fit",
               .shape = fmt::format("{} to 1e-12", formula),
               .prepare = [manifest](const Workspace& workspace) { workspace.write("tables.toml", manifest); },
               .command = std::string(generate),
               .check = [](const Workspace& workspace) { return states_its_error(workspace, "f"); },
               .most_megabytes = 200});
}

void write_tables(const Workspace& workspace, int count) {
  std::string manifest;
  for (int table = 0; table < count; ++table) {
    std::string rows;
    for (int knot = 0; knot < 1024; ++knot) {
      rows += fmt::format("{},{}\n", knot / 1023.0, 2 + std::sin((2 + 0.03 * table) * knot / 1023 + table));
    }
    workspace.write(fmt::format("t{}.csv", table), rows);
    manifest += fmt::format("[lut.t{0}]\nsource = \"t{0}.csv\"\ntolerance = 1e-5\n", table);
  }
  workspace.write("tables.toml", manifest);
}

const Cases cases([] {
  add_formula("j0(x)", "[0, 20]");
  add_formula("erfcinv(x)", "[0.001, 1.999]");
  add_formula("lgamma(x)", "[0.5, 20]");
  for (const int count : {10, 100}) {
    add_command({.name = "command.refit",
                 .shape = fmt::format("{} tables of 4 KB to 1e-5", count),
                 .prepare = [count](const Workspace& workspace) { write_tables(workspace, count); },
                 .command = std::string(generate),
                 .check = [](const Workspace& workspace) { return states_its_error(workspace, "t9"); },
                 .most_megabytes = 500});
  }
});

}  // namespace
}  // namespace warptab::bench
