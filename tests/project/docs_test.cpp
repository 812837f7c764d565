// The manual's examples are real: each is part of a file that the tests build, or is run here.
#include <sstream>

#include "manifest/keys.hpp"
#include "support/support.hpp"

namespace warptab::testing {
namespace {

namespace fs = std::filesystem;

struct Block {
  /// The line before the fence.
  std::string mark;
  std::string language;
  std::vector<std::string> lines;
};

std::vector<fs::path> pages() {
  std::vector<fs::path> found = {source_path("README.md")};
  for (const auto& entry : fs::directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md") found.push_back(entry);
  }
  return found;
}

std::vector<Block> blocks_of(const fs::path& page) {
  std::vector<Block> blocks;
  std::istringstream text(read_file(page));
  for (std::string before, line; std::getline(text, line); before = line) {
    if (!line.starts_with("```")) continue;
    blocks.push_back({before, line.substr(3)});
    while (std::getline(text, line) && line != "```") blocks.back().lines.push_back(line);
  }
  return blocks;
}

TEST(Manual, CodeComesFromFilesThatTheTestsBuild) {
  constexpr std::string_view opening = "<!-- from: ";
  for (const fs::path& page : pages()) {
    for (const Block& block : blocks_of(page)) {
      if (!block.mark.starts_with(opening)) {
        for (const char* language : {"c", "cpp", "cuda", "fortran", "python"}) {
          EXPECT_NE(block.language, language) << page << " names no file for: " << block.lines.at(0);
        }
        continue;
      }
      const std::string name = block.mark.substr(opening.size(), block.mark.rfind(" -->") - opening.size());
      const std::string file = read_file(source_path(name));
      std::size_t place = 0;
      for (const std::string& line : block.lines) {
        place = file.find(line.substr(std::min(line.find_first_not_of(" \t"), line.size())), place);
        ASSERT_NE(place, std::string::npos) << page << " has a line that " << name << " lacks: " << line;
      }
    }
  }
}

TEST(Manual, CommandsRun) {
  int run = 0;
  for (const fs::path& page : pages()) {
    const Scratch scratch;
    fs::copy(source_path("examples"), scratch / "", fs::copy_options::recursive);
    for (const Block& block : blocks_of(page)) {
      if (block.mark != "<!-- run -->") continue;
      std::string script = "set -e";
      for (const std::string& line : block.lines) script += "\n" + line;
      const Outcome outcome = scratch.run(script);
      EXPECT_EQ(outcome.status, 0) << page << "\n" << script << "\n" << outcome.err;
      ++run;
    }
  }
  EXPECT_GT(run, 0);
}

TEST(Manual, LinksLeadToFiles) {
  for (const fs::path& page : pages()) {
    std::istringstream lines(read_file(page));
    bool in_code = false;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("```")) in_code = !in_code;
      for (std::size_t at = line.find("]("); !in_code && at != std::string::npos; at = line.find("](", at + 1)) {
        const std::string target = line.substr(at + 2, line.find_first_of("#)", at) - at - 2);
        EXPECT_TRUE(target.starts_with("http") || fs::exists(page.parent_path() / target)) << page << ": " << target;
      }
    }
  }
}

TEST(Manual, TheReferenceHasEveryKey) {
  const std::string reference = read_file(source_path("docs/reference.md"));
  using enum manifest::Scope;
  for (const manifest::Scope scope : {top_level, sobol_table, lut_table}) {
    for (const manifest::Key* key : manifest::default_options(scope).keys()) {
      EXPECT_NE(reference.find(std::string(1, '`').append(key->name).append("`")), std::string::npos) << key->name;
    }
  }
}

TEST(Schema, TheCheckedInOneIsCurrent) {
  EXPECT_TRUE(Scratch().run("warptab schema").out == read_file(source_path("generated/warptab.schema.json")))
      << "run ./dev generated";
}

TEST(PlainMakefile, BuildsFollowsTheTableAndThenRests) {
  const Scratch scratch;
  fs::copy(source_path("examples/makefile"), scratch / "");
  const std::string make = "ln -sfn " + quoted(build_root()) + " prefix && make WARPTAB_PREFIX=prefix";
  ASSERT_EQ(scratch.run(make).status, 0);
  EXPECT_EQ(scratch.run("./program").out, "0.25\n");
  scratch.write("directions.txt", "d s a m_i\n2 1 0 1\n3 2 1 1 1\n");
  ASSERT_EQ(scratch.run(make).status, 0);
  EXPECT_EQ(scratch.run("./program").out, "0.75\n");
  for (const std::string change : {"touch directions.txt", "rm generated/paths.cuh"}) {
    ASSERT_EQ(scratch.run(change + " && " + make).status, 0) << change;
    const std::string again = scratch.run(make).out;
    EXPECT_EQ(again.find("generate "), std::string::npos) << again;
    EXPECT_EQ(again.find("-o program"), std::string::npos) << again;
  }
}

}  // namespace
}  // namespace warptab::testing
