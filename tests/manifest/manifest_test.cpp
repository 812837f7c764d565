#include "manifest/manifest.hpp"

#include "manifest/names.hpp"
#include "support/support.hpp"

namespace warptab::manifest {
namespace {

using testing::error_of;

class ManifestFile : public ::testing::Test {
 protected:
  Manifest read(std::string_view text, const char* name = "tables.toml") {
    return load(scratch.write(name, text), inputs);
  }
  std::string refusal(std::string_view text) {
    return error_of([&] { read(text); });
  }

  testing::Scratch scratch;
  Inputs inputs;
};

TEST_F(ManifestFile, HasTheDocumentedDefaults) {
  const Manifest manifest = read("", "my-tables.toml");
  EXPECT_EQ(manifest.name_space, "my_tables");
  EXPECT_EQ(manifest.warp_size, 32);
  EXPECT_EQ(manifest.constant_budget, 65536u);
  EXPECT_FALSE(manifest.shared_budget);
  EXPECT_EQ(manifest.inline_limit, 131072u);
}

TEST_F(ManifestFile, KeepsTheFilesOrderAndTypes) {
  const Manifest manifest = read(R"(namespace = "a::b"
warp_size = 16
shared_budget = "96 KiB"
[lut.z]
source = "data/z.csv"
domain = [[0, 1.5], [-1e-300, 2]]
[sobol.m]
seed = "18446744073709551615"
order = "Natural"
[lut.a]
endpoint = false
)");
  EXPECT_EQ(manifest.name_space, "a::b");
  EXPECT_EQ(manifest.warp_size, 16);
  EXPECT_EQ(manifest.shared_budget, 98304u);
  ASSERT_EQ(manifest.tables.size(), 3u);
  EXPECT_EQ(common(manifest.tables[0]).source->front().path(), scratch / "data/z.csv");
  EXPECT_EQ(std::get<LutOptions>(manifest.tables[0]).domain->at(2), -1e-300);
  EXPECT_EQ(*std::get<SobolOptions>(manifest.tables[1]).seed, UINT64_MAX);
  EXPECT_EQ(*std::get<SobolOptions>(manifest.tables[1]).order, order::natural);
  EXPECT_FALSE(*std::get<LutOptions>(manifest.tables[2]).endpoint);
}

TEST_F(ManifestFile, ReadsAsPeopleSaveIt) {
  const std::string clean = "# Température\n[lut.t]\nsource = 'é.csv'\n";
  std::string utf16 = "\xff\xfe";
  for (const char16_t unit : std::u16string(u"# Température\r\n[lut.t]\r\nsource = 'é.csv'\r\n")) {
    utf16 += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
  }
  for (const std::string& text : {clean, "\xef\xbb\xbf" + clean, utf16, std::string("[lut.t]\rsource = 'é.csv'\r"),
                                  std::string("# Temp\xe9rature\r\n[lut.t]\r\nsource = 'é.csv' # \xb0\r\n")}) {
    EXPECT_EQ(common(read(text).tables.at(0)).source->front().text, "é.csv");
  }
}

TEST_F(ManifestFile, AnUnknownKeyIsLocatedAndTheNearestSuggested) {
  EXPECT_CONTAINS(refusal("[sobol.p]\n  dimentions = 4\n"),
                  "tables.toml:2:3: error: unknown key 'dimentions'; did you mean 'dimensions'?\n"
                  "    2 |   dimentions = 4\n"
                  "      |   ^");
  EXPECT_CONTAINS(refusal("[sobel.p]\nsource = 'a'\n"), "unknown key 'sobel'; did you mean 'sobol'?");
  EXPECT_CONTAINS(refusal("[lut.p]\nwarp_size = 8\n"), "belongs in the top of the manifest");
  EXPECT_CONTAINS(refusal("[lut.p]\nbits = 8\n"), "belongs in a [sobol.NAME] table");
}

TEST_F(ManifestFile, BadValuesAreLocated) {
  EXPECT_CONTAINS(refusal("warp_size = 24"), ":1:13: error: warp_size is '24', but it must be one of: 4 8 16 32 64");
  EXPECT_CONTAINS(refusal("constant_budget = 65537"), "its limit is 65536");
  EXPECT_CONTAINS(refusal("shared_budget = '4 pages'"), "is not a size");
  EXPECT_CONTAINS(refusal("[sobol.p]\ndimensions = -1"), ":2:14: error: '-1' is not a whole number");
  EXPECT_CONTAINS(refusal("[sobol.p]\ndimensions = 0"), "at least 1");
  EXPECT_CONTAINS(refusal("[sobol.p]\ndimensions = 131073"), "its limit is 131072");
  EXPECT_CONTAINS(refusal("[sobol.p]\nbits = [1, 2]"), "takes one value");
  EXPECT_CONTAINS(refusal("[lut.p]\ntolerance = nan"), "not a finite number");
  EXPECT_CONTAINS(refusal("[lut.p]\nsource = 'a"), "tables.toml:2:");
  EXPECT_CONTAINS(refusal("[lut]\nsource = 'a'"), "write [lut.NAME]");
  EXPECT_CONTAINS(refusal("[lut.p]\n[sobol.p]"), "both called 'p'");
}

TEST_F(ManifestFile, NamesThatAreNotIdentifiersAreRefused) {
  EXPECT_CONTAINS(refusal("[lut.class]"), "'class' is reserved in C++");
  for (const std::string name : {"M_PI", "FLT_MAX", "EOF", "cudaStreamDefault", "WARPTAB_UNROLL", "warptab_data_x"}) {
    EXPECT_CONTAINS(refusal("[lut." + name + "]"), "is reserved");
  }
  for (const std::string name : {"threadIdx", "double2", "malloc", "fmaxf", "size_t"}) {
    EXPECT_CONTAINS(refusal("namespace = '" + name + "'"), "already has the name");
  }
  EXPECT_EQ(refusal("[lut.T_MAX]\n[lut.M_p]\n[lut.gamma]\n[lut.LINE_WIDTH]"), "no error");
  EXPECT_CONTAINS(refusal("[sobol.x]\n[lut.x_table]"), ":2:6: error: the header of table 'x' declares 'x_table' too");
  EXPECT_CONTAINS(refusal("[lut.'../x']"), "as in 'x'");
  EXPECT_CONTAINS(refusal("[lut.'2d']"), "as in 'tables_2d'");
  EXPECT_CONTAINS(refusal("namespace = 'gamma::inner'"), "such as 'gamma_tables'");
  EXPECT_CONTAINS(refusal("namespace = 'a::'"), "namespace");
  EXPECT_CONTAINS(refusal("namespace = 'a { int x; } namespace b'"), "cannot stand in C++");
}

TEST(ToIdentifier, GivesANamespaceForAnyFileName) {
  EXPECT_EQ(to_identifier("default"), "default_tables");
  EXPECT_EQ(to_identifier("warptab"), "warptab_tables");
  EXPECT_EQ(to_identifier("größe 2"), "gr_e_2");
  EXPECT_EQ(to_identifier("表"), "tables");
  EXPECT_EQ(to_identifier("gamma"), "gamma");
  EXPECT_EQ(to_namespace("gamma"), "gamma_tables");
  EXPECT_EQ(to_namespace("erff"), "erff_tables");
  EXPECT_EQ(to_namespace("gammas"), "gammas");
}

TEST(Flags, ListsAreCommaSeparatedAndOtherValuesAreNot) {
  LutOptions options;
  options.domain.set("0, 1,-2,3");
  options.formula.set("pow(x, 2)");
  options.decimal.set(",");
  EXPECT_EQ(options.domain->size(), 4u);
  EXPECT_EQ(options.formula->text, "pow(x, 2)");
  EXPECT_EQ(*options.decimal, DecimalMark::comma);
}

TEST(Options, AKeyThatWasNotGivenHasItsDefaultWhichTheHelpStates) {
  const SobolOptions options;
  EXPECT_FALSE(options.first_dimension.given());
  EXPECT_EQ(*options.first_dimension, 1u);
  EXPECT_EQ(options.first_dimension.if_given(), std::nullopt);
  EXPECT_EQ(options.order.help, "order of the points; default: gray");
}

TEST(Options, ACopyIsSetApartFromItsOriginal) {
  SobolOptions original;
  original.key("bits").set("30");
  SobolOptions copy = original;
  copy.key("bits").set("64");
  EXPECT_EQ(*original.bits, 30u);
  EXPECT_EQ(*copy.bits, 64u);
}

TEST(InputFiles, TheSizeLimitIsRefusedByName) {
  const testing::Scratch scratch;
  std::filesystem::resize_file(scratch.write("large.c", ""), 256 << 20);
  EXPECT_CONTAINS(error_of([&] { Inputs().text(scratch / "large.c"); }), "file size limit of 256 MiB");
  EXPECT_CONTAINS(error_of([&] { Inputs().text(scratch / "."); }), "Is a directory");
}

}  // namespace
}  // namespace warptab::manifest
