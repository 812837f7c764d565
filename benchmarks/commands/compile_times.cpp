// Compiling a source file that uses a generated header.
#include <fmt/core.h>

#include <array>
#include <string>

#include "base/inputs.hpp"
#include "commands/command.hpp"
#include "harness/harness.hpp"

namespace warptab::bench {
namespace {

/// `work` is the body of a function of `float* x`, which is a kernel under nvcc.
struct Use {
  const char* shape;
  const char* table;
  const char* work;
};

constexpr std::array uses = {
    Use{"64 Sobol dimensions, each read as a normal", "[sobol.table]\nsource = 'joe-kuo'\ndimensions = 64",
        "warptab::for_each_point<t::table<>>(1000, [&](auto point) {"
        "  float sum = 0;"
        "  warptab::static_for<64>([&](auto d) { sum += point.normal(d); });"
        "  x[point.position()] = sum;"
        "});"},
    Use{"21201 Sobol dimensions, 1000 read in a loop", "[sobol.table]\nsource = 'joe-kuo'",
        "warptab::for_each_point<t::table<1000>>(1000, [&](auto point) {"
        "  for (int d = 0; d < 1000; ++d) x[point.position()] += point.uniform(d);"
        "});"},
    Use{"a fitted lookup table", "[lut.table]\nformula = 'j0(x)'\ndomain = [0, 20]\ntolerance = 1e-6",
        "*x = t::table{}(*x);"},
};

void add_compilation(const Use& use, const std::string& compiler, const std::string& flags) {
  const auto prepare = [=](const Workspace& workspace) {
    workspace.run(fmt::format("command -v {} >found || true", compiler));
    if (workspace.read("found").empty()) throw Skip{"no " + compiler};
    workspace.write("t.toml", use.table);
    workspace.write("use.cu", fmt::format("#include \"table.cuh\"\n{} void use(float* x) {{ {} }}\n",
                                          compiler == "nvcc" ? "__global__" : "", use.work));
    workspace.run("warptab generate t.toml -o out >plan");
  };
  add_command({.name = "command.compile",
               .shape = fmt::format("{}, {}", compiler, use.shape),
               .prepare = prepare,
               .command = fmt::format("{} -std=c++17 -O2 -I out -I '{}' {} -c use.cu -o use.o", compiler,
                                      (install_prefix() / "include").string(), flags),
               .check = [](const Workspace& workspace) { return !workspace.read("use.o").empty(); },
               .most_megabytes = 1000});
}

const Cases cases([] {
  for (const Use& use : uses) {
    add_compilation(use, "nvcc", "-arch=sm_90");
    add_compilation(use, "g++", "-x c++");
  }
});

}  // namespace
}  // namespace warptab::bench
