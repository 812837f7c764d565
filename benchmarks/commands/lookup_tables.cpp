// Generating and evaluating large lookup tables, each at two sizes ten times apart.
#include <fmt/format.h>

#include "commands/command.hpp"
#include "harness/harness.hpp"

namespace warptab::bench {
namespace {

/// y = x mod 1000, at x = 0, 1, 2 and so on.
void write_sawtooth(const Workspace& workspace, int knots) {
  std::string rows = "x,y\n";
  for (int x = 0; x < knots; ++x) rows += fmt::format("{},{}\n", x, x % 1000);
  workspace.write("saw.csv", rows);
  workspace.write("tables.toml", "[lut.saw]\nsource = 'saw.csv'\n");
}

/// Each lies on the first tooth, where y = x.
void write_queries(const Workspace& workspace, int count) {
  std::string queries;
  for (int i = 0; i < count; ++i) queries += fmt::format("{}.5\n", i % 999);
  write_sawtooth(workspace, 2000);
  workspace.write("queries", queries);
}

const Cases cases([] {
  for (const int size : {(1 << 20) / 10, 1 << 20}) {
    add_command({.name = "command.generate",
                 .shape = fmt::format("{} floats from CSV", size),
                 .prepare = [size](const Workspace& workspace) { write_sawtooth(workspace, size); },
                 .command = "rm -rf out && warptab generate tables.toml -o out",
                 .check = [size](const Workspace& w) { return w.read("out/saw.cu").size() > 4u * size; },
                 .most_megabytes = 500});
    add_command({.name = "command.eval",
                 .shape = fmt::format("{} queries", size),
                 .prepare = [size](const Workspace& workspace) { write_queries(workspace, size); },
                 .command = "warptab lut eval saw.csv --at queries >out",
                 .check = [](const Workspace& w) { return w.read("out") == w.read("queries"); },
                 .most_megabytes = 500});
  }
});

}  // namespace
}  // namespace warptab::bench
