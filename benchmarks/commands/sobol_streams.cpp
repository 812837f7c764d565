// Printing and verifying a large stream, and recovering its table.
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

void add_sample_and_verify(int dimensions) {
  const std::string shape = fmt::format("{} dimensions x 4096 doubles", dimensions);
  const std::string sample =
      fmt::format("warptab sobol sample joe-kuo --like curand --dimensions {} --count 4096 >points", dimensions);
  const std::string verify = "warptab sobol verify joe-kuo points --like curand 2>log";
  const auto verified = [](const Workspace& workspace) {
    return workspace.read("log").find("reproduces the 4096") != std::string::npos;
  };
  add_command({.name = "command.sample",
               .shape = shape,
               .prepare = [](const Workspace&) {},
               .command = sample,
               .check =
                   [=](const Workspace& workspace) {
                     workspace.run(verify);
                     return verified(workspace);
                   },
               .most_megabytes = 500});
  add_command({.name = "command.verify",
               .shape = shape,
               .prepare = [=](const Workspace& workspace) { workspace.run(sample); },
               .command = verify,
               .check = verified,
               .most_megabytes = 500});
}

const Cases cases([] {
  add_sample_and_verify(100);
  add_sample_and_verify(1000);
  add_recovery("doubles", "--like curand", 100);
  add_recovery("doubles", "--like curand");
  add_recovery("float normals", "--like curand --output normal-float");
  add_recovery("scrambled floats", "--scramble lms --seed 1 --output float --mapping 'f32(x) * 2^-32'");
  add_recovery("scrambled float normals", "--scramble lms --seed 1 --output normal-float");
});

}  // namespace
}  // namespace warptab::bench
