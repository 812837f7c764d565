// Recovering a table from a large stream.
#include <fmt/core.h>

#include "commands/command.hpp"
#include "harness/harness.hpp"

namespace warptab::bench {
namespace {

void add_recovery(std::string_view shape, const std::string& keys) {
  add_command({.name = "command.recover",
               .shape = fmt::format("1000 dimensions from 4096 points, {}", shape),
               .prepare =
                   [keys](const Workspace& workspace) {
                     workspace.run("warptab sobol sample joe-kuo --dimensions 1000 --count 4096 " + keys + " >points");
                   },
               .command = "warptab sobol recover points -o found.toml --force",
               .check =
                   [](const Workspace& workspace) {
                     workspace.run("warptab sobol sample found.toml --count 4096 >again");
                     return workspace.read("again") == workspace.read("points");
                   },
               .most_megabytes = 500});
}

const Cases cases([] {
  add_recovery("doubles", "--like curand");
  add_recovery("float normals", "--like curand --output normal-float");
  add_recovery("scrambled floats", "--scramble lms --seed 1 --output float --mapping 'f32(x) * 2^-32'");
});

}  // namespace
}  // namespace warptab::bench
