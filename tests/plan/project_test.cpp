#include "plan/project.hpp"

#include "support/support.hpp"

namespace warptab::plan {
namespace {

/// The fit of a formula that shares its budget with a Sobol table.
std::string chosen_fit(const std::string& top_keys, const std::string& sobol_keys) {
  const testing::Scratch scratch;
  Inputs inputs;
  const auto path = scratch.write("t.toml", top_keys + "\n[lut.wave]\nformula = 'sin(x)'\ndomain = [0, 6]\n" +
                                                "tolerance = 1e-5\n[sobol.paths]\nsource = 'joe-kuo'\n" +
                                                "dimensions = 370\n" + sobol_keys);
  const Project project = load_project(manifest::load(path, inputs), inputs);
  const std::size_t wave = project.offers[0].name == "wave" ? 0 : 1;
  const Choice choice = choose(project.offers, project.manifest)[wave];
  return project.tables[wave].form_name(project.offers[wave].candidates[choice.candidate]);
}

TEST(Project, NoBudgetOrOtherTableSelectsAnotherFit) {
  const std::string usual = chosen_fit("", "");
  EXPECT_EQ(chosen_fit("shared_budget = 1024", ""), usual);
  EXPECT_EQ(chosen_fit("", "storage = 'shared'"), usual);
  EXPECT_EQ(chosen_fit("warp_size = 8", ""), usual);
}

}  // namespace
}  // namespace warptab::plan
