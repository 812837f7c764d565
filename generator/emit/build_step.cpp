#include "emit/build_step.hpp"

#include <algorithm>

#include "diagnostic.hpp"

namespace warptab::emit {
namespace {

namespace fs = std::filesystem;

std::string escaped(const fs::path& path) {
  std::string text;
  for (const char letter : path.string()) {
    if (letter == '\n') fail({}, "a depfile cannot name '{}', which holds a line break", path.string());
    if (letter == ' ' || letter == '\t' || letter == '#' || letter == ':') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

fs::path made(const fs::path& folder) {
  std::error_code failure;
  fs::create_directories(folder, failure);
  if (failure) fail({}, "cannot make the folder '{}': {}", folder.string(), failure.message());
  return folder;
}

}  // namespace

std::string depfile_text(std::span<const fs::path> targets, std::span<const fs::path> inputs) {
  std::string rule;
  for (const fs::path& target : targets) rule += (rule.empty() ? "" : " ") + escaped(target);
  rule += ':';
  // An empty rule for each input lets Make go on when that file has been renamed.
  std::string empty_rules;
  for (const fs::path& input : inputs) {
    const fs::path absolute = fs::absolute(input);
    const std::string name = escaped(fs::weakly_canonical(absolute.parent_path()) / absolute.filename());
    rule += " \\\n  " + name;
    empty_rules += name + ":\n";
  }
  return rule + '\n' + empty_rules;
}

BuildStep::BuildStep(const fs::path& folder) : folder_(made(folder)) {}

void BuildStep::write_stamp(const fs::path& stamp, std::span<const fs::path> inputs) const {
  const auto edited = [&](const fs::path& input) {
    const fs::file_time_type time = fs::last_write_time(input);
    return time > started_ && time <= fs::file_time_type::clock::now();
  };
  if (std::ranges::any_of(inputs, edited))
    return note("an input changed while it was read; the next build reads it again");
  const File file{stamp, ""};
  write_files({&file, 1});
}

}  // namespace warptab::emit
