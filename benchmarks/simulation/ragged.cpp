// lut.ragged: cross sections of many nuclides, each on its own energy grid. This writes the data, and then generates,
// compiles and runs ragged/program.cu.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <sstream>

#include "base/inputs.hpp"
#include "commands/command.hpp"
#include "harness/harness.hpp"
#include "plan/tune/gpu.hpp"

namespace warptab::bench {
namespace {

constexpr std::string_view ragged_program =
#include "ragged_program.inc"
    ;

/// An .npy file of about 11000 rows, each an energy and five cross sections. As in XSBench, the energies are random.
std::string nuclide_file(int nuclide) {
  std::mt19937_64 random(nuclide);
  std::vector<double> energies(10000 + random() % 2000);
  for (double& energy : energies) energy = 0x1p-64 * static_cast<double>(random());
  std::ranges::sort(energies);
  std::vector<double> rows;
  for (const double energy : energies) {
    rows.push_back(energy);
    for (int reaction = 1; reaction <= 5; ++reaction) rows.push_back(2 + std::sin(300 * reaction * energy + nuclide));
  }
  const std::string layout =
      fmt::format("{{'descr': '<f8', 'fortran_order': False, 'shape': ({}, 6), }}", energies.size());
  std::string bytes = fmt::format("\x93NUMPY\x01{0}\x76{0}{1:117}\n", '\0', layout);
  return bytes.append(reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(double));
}

Row cross_sections(int nuclides) {
  const std::optional<plan::Gpu> gpu = plan::find_gpu();
  if (!gpu) throw Skip{"no GPU"};
  const Workspace workspace;
  workspace.run("command -v \"${CUDACXX:-nvcc}\" >nvcc || true");
  if (workspace.read("nvcc").empty()) throw Skip{"no nvcc"};
  for (int nuclide = 0; nuclide < nuclides; ++nuclide)
    workspace.write(fmt::format("{}.npy", nuclide), nuclide_file(nuclide));
  workspace.write("tables.toml", fmt::format("namespace = 'timed'\n[lut.nuclides]\nsource = '{{}}.npy'\n"
                                             "members = [0, {}]\nlayout = 'columns'\n",
                                             nuclides - 1));
  workspace.write("program.cu", ragged_program);
  workspace.run(
      fmt::format("start=$(date +%s) && warptab generate tables.toml -o . >plan && "
                  "\"${{CUDACXX:-nvcc}}\" -O3 -std=c++17 -arch=sm_{} -I'{}' program.cu nuclides.cu -o program && "
                  "echo \"  generated and compiled in $(($(date +%s) - start)) s\" >&2 && ./program >row",
                  gpu->architecture, (install_prefix() / "include").string()));
  fmt::print(stderr, "{}", workspace.read("errors"));
  Row row;
  std::istringstream printed(workspace.read("row"));
  std::getline(printed >> row.peer_seconds >> row.warptab_seconds >> std::ws, row.peer);
  return row;
}

const Cases ragged_cases([] {
  for (const int nuclides : {68, 355}) {
    add("lut.ragged", fmt::format("{} members", nuclides), [nuclides] { return cross_sections(nuclides); });
  }
});

}  // namespace
}  // namespace warptab::bench
