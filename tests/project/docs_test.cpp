// The manual's examples are real: each is part of a file that the tests build, or is run here.
//
// A comment on the line before a block of code says which:
//   <!-- from: PATH -->      its lines stand in that file of the repository, in this order
//   <!-- file: NAME -->      it is a whole file, which the page's later commands use
//   <!-- run -->             it is run in a copy of examples/, as are "run with nvcc" and "run on a GPU" if possible
// An `sh` block must succeed. A `console` block has commands after "$ ", and must print its other lines. A line "..."
// there stands for any lines.
#include <cctype>
#include <map>
#include <set>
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
  std::vector<fs::path> found = {source_path("README.md"), source_path("CHANGELOG.md")};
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

/// The NAME of a mark such as "<!-- file: NAME -->", or nothing if the block has no mark of that kind.
std::string marked(const Block& block, const std::string& kind) {
  const std::string opening = "<!-- " + kind + ": ";
  if (!block.mark.starts_with(opening)) return "";
  return block.mark.substr(opening.size(), block.mark.rfind(" -->") - opening.size());
}

bool matches(std::string_view printed, std::string_view shown) {
  constexpr std::string_view gap = "...\n";
  const std::size_t before = shown.find(gap);
  if (before == std::string_view::npos) return printed == shown;
  if (!printed.starts_with(shown.substr(0, before))) return false;
  for (printed.remove_prefix(before); !matches(printed, shown.substr(before + gap.size()));) {
    const std::size_t end = printed.find('\n');
    if (end == std::string_view::npos) return false;
    printed.remove_prefix(end + 1);
  }
  return true;
}

void expect_it_runs(const Scratch& scratch, const Block& block) {
  const bool is_console = block.language == "console";
  std::string script = is_console ? "cd examples; exec 2>&1\n" : "cd examples; set -e\n";
  std::string shown;
  for (const std::string& line : block.lines) {
    if (is_console && !line.starts_with("$ ")) {
      shown += line + "\n";
    } else {
      script += line.substr(is_console ? 2 : 0) + "\n";
    }
  }
  const Outcome outcome = scratch.run(script);
  if (is_console) {
    EXPECT_TRUE(matches(outcome.out, shown)) << script << "printed:\n" << outcome.out << "but the page has:\n" << shown;
  } else {
    EXPECT_EQ(outcome.status, 0) << script << outcome.err;
  }
}

/// The names by which a link reaches a page's headings.
std::set<std::string> anchors_of(const fs::path& page) {
  std::set<std::string> anchors;
  std::istringstream lines(read_file(page));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with('#')) continue;
    std::string anchor;
    for (const unsigned char c : line.substr(line.find(' ') + 1)) {
      if (std::isalnum(c) != 0 || c == '_' || c == '-') anchor += static_cast<char>(std::tolower(c));
      if (c == ' ') anchor += '-';
    }
    anchors.insert(anchor);
  }
  return anchors;
}

TEST(Manual, CodeComesFromFilesThatTheTestsBuild) {
  for (const fs::path& page : pages()) {
    for (const Block& block : blocks_of(page)) {
      const std::string name = marked(block, "from");
      if (name.empty()) {
        const std::set<std::string> tested = {"c", "console", "cpp", "cuda", "fortran", "python"};
        const bool is_run = block.mark.starts_with("<!-- run") || !marked(block, "file").empty();
        EXPECT_TRUE(is_run || !tested.contains(block.language)) << page << " names no file for: " << block.lines.at(0);
        continue;
      }
      const std::string file = read_file(source_path(name));
      std::size_t place = 0;
      for (const std::string& line : block.lines) {
        place = file.find(line.substr(std::min(line.find_first_not_of(" \t"), line.size())), place);
        ASSERT_NE(place, std::string::npos) << page << " has a line that " << name << " lacks: " << line;
      }
    }
  }
}

TEST(Manual, CommandsRunAndPrintWhatIsShown) {
  const bool has_nvcc = Scratch().run("command -v nvcc").status == 0;
  const std::map<std::string, bool> can_run = {
      {"<!-- run -->", true},
      {"<!-- run with nvcc -->", has_nvcc},
      {"<!-- run on a GPU -->", has_nvcc && Scratch().run("nvidia-smi -L").status == 0}};
  int run = 0;
  for (const fs::path& page : pages()) {
    SCOPED_TRACE(page);
    const Scratch scratch;
    fs::copy(source_path("examples"), scratch / "examples", fs::copy_options::recursive);
    fs::create_directory_symlink(source_path("runtime"), scratch / "runtime");
    for (const Block& block : blocks_of(page)) {
      if (const std::string name = marked(block, "file"); !name.empty()) {
        std::string text;
        for (const std::string& line : block.lines) text += line + "\n";
        scratch.write("examples/" + name, text);
      } else if (block.mark.starts_with("<!-- run") && can_run.at(block.mark)) {
        expect_it_runs(scratch, block);
        ++run;
      }
    }
  }
  EXPECT_GT(run, 0);
}

TEST(Manual, LinksLeadToFilesAndHeadings) {
  for (const fs::path& page : pages()) {
    std::istringstream lines(read_file(page));
    bool in_code = false;
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("```")) in_code = !in_code;
      for (std::size_t at = line.find("]("); !in_code && at != std::string::npos; at = line.find("](", at + 1)) {
        const std::string link = line.substr(at + 2, line.find(')', at) - at - 2);
        if (link.starts_with("http")) continue;
        const std::size_t hash = link.find('#');
        const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
        EXPECT_TRUE(fs::exists(target) &&
                    (hash == std::string::npos || anchors_of(target).contains(link.substr(hash + 1))))
            << page << ": " << link;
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
