// Recovering a table from a large stream.
#include <fmt/core.h>

#include "commands/command.hpp"
#include "harness/harness.hpp"

namespace warptab::bench {
namespace {

void add_recovery(std::string_view shape, const std::string& keys, int dimensions = 1000) {
  add_command({.name = "command.recover",
               .shape = fmt::format("{} dimensions from 4096 points, {}", dimensions, shape),
               .prepare =
                   [=](const Workspace& workspace) {
                     workspace.run(fmt::format("warptab sobol sample joe-kuo --dimensions {} --count 4096 {} >points",
                                               dimensions, keys));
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
  add_recovery("doubles", "--like curand", 100);
  add_recovery("doubles", "--like curand");
  add_recovery("float normals", "--like curand --output normal-float");
  add_recovery("scrambled floats", "--scramble lms --seed 1 --output float --mapping 'f32(x) * 2^-32'");
});

}  // namespace
}  // namespace warptab::bench
