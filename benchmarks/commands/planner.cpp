// lut.auto: the planner's choice beside the fastest candidate that `warptab tune` finds in the same budgets.
#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "commands/command.hpp"
#include "harness/harness.hpp"
#include "plan/tune/gpu.hpp"

namespace warptab::bench {
namespace {

struct Shape {
  std::string name;
  /// The knots on each axis.
  std::vector<int> knots;
  std::string keys;
  int outputs = 1;
  bool uneven = false;
  int members = 1;
};

const std::vector<Shape> shapes = {
    // The planner's estimates were set by these, among others.
    {"1024 knots", {1024}, ""},
    {"70000 knots", {70000}, ""},
    {"30000 knots; clustered", {30000}, "access = 'clustered'"},
    {"200 knots; uniform", {200}, "access = 'uniform'"},
    {"9000 knots; uniform", {9000}, "access = 'uniform'"},
    {"10 x 1024 knots", {1024}, "", 1, false, 10},
    {"700 uneven knots; clustered", {700}, "access = 'clustered'", 1, true},
    {"2000 knots; half", {2000}, "type = 'half'"},
    {"400 knots; 3 outputs", {400}, "layout = 'columns'", 3},
    {"150 x 150 grid; clustered", {150, 150}, "inputs = [1, 2]\naccess = 'clustered'"},
    {"12-cubed grid", {12, 12, 12}, "inputs = [1, 2, 3]"},
    {"25 x 16 x 9 grid; clustered", {25, 16, 9}, "inputs = [1, 2, 3]\naccess = 'clustered'"},
    // These are a check on the estimates, and were not used to set them.
    {"37 knots", {37}, ""},
    {"2500 knots", {2500}, ""},
    {"14000 knots", {14000}, ""},
    {"3300 knots; clustered", {3300}, "access = 'clustered'"},
    {"4 x 3500 knots", {3500}, "", 1, false, 4},
    {"3000 uneven knots", {3000}, "", 1, true},
    {"650 knots; spline", {650}, "interpolation = 'akima'"},
    {"900 knots; double", {900}, "type = 'double'"},
    {"250 knots; 6 outputs", {250}, "layout = 'columns'", 6},
    {"6000 knots; nearest", {6000}, "interpolation = 'nearest'"},
    {"90 x 70 grid", {90, 70}, "inputs = [1, 2]"},
    {"48 x 20 grid; uniform", {48, 20}, "inputs = [1, 2]\naccess = 'uniform'"},
};

/// A smooth function in long form.
std::string samples(const Shape& shape, int member) {
  int rows = 1;
  for (const int knots : shape.knots) rows *= knots;
  std::string text;
  for (int row = 0; row < rows; ++row) {
    double phase = member;
    int rest = row;
    for (const int knots : shape.knots) {
      const double t = (rest % knots) / (knots - 1.0);
      rest /= knots;
      phase += 3 * t;
      text += fmt::format("{},", shape.uneven ? (t + t * t) / 2 : t);
    }
    for (int output = 0; output < shape.outputs; ++output) text += fmt::format("{:.7},", 2 + std::sin(phase + output));
    text.back() = '\n';
  }
  return text;
}

/// Tunes every shape, each in a manifest of its own. The runs compile side by side and take turns on the GPU.
std::vector<nlohmann::json> tune_all() {
  if (!plan::find_gpu()) throw Skip{"no GPU"};
  const Workspace workspace;
  workspace.run("command -v \"${CUDACXX:-nvcc}\" >nvcc || true");
  if (workspace.read("nvcc").empty()) throw Skip{"no nvcc"};
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    const Shape& shape = shapes[i];
    for (int member = 0; member < shape.members; ++member) {
      workspace.write(fmt::format("{}-{}.csv", i, member), samples(shape, member));
    }
    const std::string source = shape.members == 1
                                   ? fmt::format("source = '{}-0.csv'", i)
                                   : fmt::format("source = '{}-{{}}.csv'\nmembers = [0, {}]", i, shape.members - 1);
    workspace.write(fmt::format("{}.toml", i), fmt::format("[lut.table]\n{}\n{}\n", source, shape.keys));
  }
  workspace.run(
      fmt::format("seq 0 {} | xargs -P 4 -I N sh -c 'warptab tune N.toml --json >N.json'", shapes.size() - 1));
  std::vector<nlohmann::json> reports;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    reports.push_back(
        nlohmann::json::parse(workspace.read(fmt::format("{}.json", i))).at("tables").at(0).at("candidates"));
  }
  return reports;
}

/// The times are for 10^9 lookups.
Row measure(std::size_t shape) {
  static const std::vector<nlohmann::json> reports = tune_all();
  const nlohmann::json& fastest = reports[shape].front();
  Row row{fastest.at("name"), 1e9 * fastest.at("seconds").get<double>()};
  for (const nlohmann::json& candidate : reports[shape]) {
    fmt::print(stderr, "  {:32} {:>12}, estimated {:.1f} cycles {}\n", candidate.at("name").get<std::string>(),
               candidate.at("shown").at("speed").get<std::string>(), candidate.at("estimated_cost").get<double>(),
               candidate.at("shown").at("remarks").get<std::string>());
    if (candidate.at("planned")) row.warptab_seconds = 1e9 * candidate.at("seconds").get<double>();
  }
  return row;
}

const Cases cases([] {
  for (std::size_t i = 0; i < shapes.size(); ++i) add("lut.auto", shapes[i].name, [i] { return measure(i); });
});

}  // namespace
}  // namespace warptab::bench
