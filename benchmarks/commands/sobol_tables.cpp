// Reading, auditing and generating the largest Sobol tables.
#include <fmt/format.h>

#include "commands/command.hpp"
#include "harness/harness.hpp"
#include "sobol/built_in.hpp"

namespace warptab::bench {
namespace {

sobol::Matrices joe_kuo(int columns) {
  Inputs inputs;
  return sobol::expand(sobol::find_built_in("joe-kuo")->recipes(SIZE_MAX, inputs), 32, columns);
}

/// 12 bytes a word.
std::string c_array(std::string_view name, const sobol::Matrices& table) {
  std::string text = fmt::format("const unsigned {}[{}][{}] = {{\n", name, table.dimensions(), table.columns);
  for (std::size_t d = 0; d < table.dimensions(); ++d)
    text += fmt::format("{{{:#010x}}},\n", fmt::join(table[d], ", "));
  return text + "};\n";
}

/// Copies of a table of 40 columns, each a little over 10 MB.
void add_reading(int copies) {
  add_command({.name = "command.read",
               .shape = fmt::format("sobol export from {} MB of C", 10 * copies),
               .prepare =
                   [copies](const Workspace& workspace) {
                     for (int copy = 0; copy < copies; ++copy) {
                       workspace.write("part", c_array(fmt::format("table{}", copy), joe_kuo(40)));
                       workspace.run("cat part >>table.c");
                     }
                     workspace.run("warptab sobol export joe-kuo --columns 40 >expected");
                   },
               .command = fmt::format("warptab sobol export table.c {}>out", copies > 1 ? "--symbol table0 " : ""),
               .check = [](const Workspace& workspace) { return workspace.read("out") == workspace.read("expected"); },
               .most_megabytes = 500});
}

/// Flips a bit in every `step`-th dimension.
void add_inspection(std::string_view shape, std::size_t step, const std::string& verdict,
                    std::size_t dimensions = 21201) {
  add_command({.name = "command.inspect",
               .shape = fmt::format("{} dimensions in C, {}", dimensions, shape),
               .prepare =
                   [=](const Workspace& workspace) {
                     sobol::Matrices table = joe_kuo(32);
                     table.words.resize(dimensions * 32);
                     for (std::size_t d = step; d < table.dimensions(); d += step) table[d][d % 32] ^= 1U << d % 29;
                     workspace.write("table.c", c_array("table", table));
                   },
               .command = "warptab sobol inspect table.c >out",
               .check = [verdict](const Workspace& w) { return w.read("out").find(verdict) != std::string::npos; },
               .most_megabytes = 500});
}

const Cases cases([] {
  add_reading(1);
  add_reading(10);
  add_inspection("sound", 21201, "It matches joe-kuo", 2120);
  add_inspection("sound", 21201, "It matches joe-kuo");
  add_inspection("10600 of them mutated", 2, "joe-kuo. 10600 findings");
  add_command({.name = "command.generate",
               .shape = "all 21201 dimensions of joe-kuo",
               .prepare = [](const Workspace& w) { w.write("all.toml", "[sobol.paths]\nsource = \"joe-kuo\"\n"); },
               .command = "rm -rf out && warptab generate all.toml -o out >log",
               .check = [](const Workspace& w) { return w.read("out/paths.cu").size() > 21201 * 32 * 4; },
               .most_megabytes = 200});
});

}  // namespace
}  // namespace warptab::bench
