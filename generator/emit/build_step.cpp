#include "emit/build_step.hpp"

#include <xxhash.h>

#include <algorithm>

#include "base/diagnostic.hpp"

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

/// A link in the path is kept, so that the build follows it when it is pointed elsewhere. But CMake and Ninja drop
/// "link/..", which names another file, so such a path is resolved.
fs::path absolute_name(const fs::path& path) {
  const fs::path whole = fs::absolute(path);
  if (std::find(whole.begin(), whole.end(), "..") == whole.end()) return whole.lexically_normal();
  return fs::weakly_canonical(whole.parent_path()) / whole.filename();
}

bool is_plain(const fs::path& path) {
  return path.string().find_first_of("\t\n!\"#$%&'()*:;<=>?[\\]^`{|}") == std::string::npos;
}

fs::path plain_name(const fs::path& input, const fs::path& links) {
  if (is_plain(input)) return input;
  fs::path link = made(links) / fmt::format("{:016x}", XXH3_64bits(input.c_str(), input.string().size()));
  if (!fs::is_symlink(link)) fs::create_symlink(input, link);
  return link;
}

}  // namespace

File depfile(const fs::path& path, std::span<const fs::path> targets, std::span<const fs::path> inputs) {
  if (path.extension() != ".d") check_replaceable(path, ": \\");
  // The links stay plain in a build folder that is not: a relative path is kept, and CMake makes its paths relative.
  const fs::path links = fs::path(path) += ".links";
  std::string rule;
  for (const fs::path& target : targets) rule += (rule.empty() ? "" : " ") + escaped(target);
  rule += ':';
  // An empty rule for each input lets Make go on when that file has been renamed.
  std::string empty_rules;
  for (const fs::path& input : inputs) {
    const std::string name = escaped(plain_name(absolute_name(input), links));
    rule += " \\\n  " + name;
    empty_rules += name + ":\n";
  }
  return {path, rule + '\n' + empty_rules};
}

BuildStep::BuildStep(const fs::path& folder) : folder_(made(folder)) {}

void BuildStep::remove_stamp(const fs::path& stamp) {
  if (fs::exists(stamp) && !(fs::is_regular_file(stamp) && fs::is_empty(stamp))) {
    fail({}, "'{}' is not an empty file, so it is no stamp", stamp.string());
  }
  fs::remove(stamp);
}

void BuildStep::write_stamp(const fs::path& stamp, std::span<const fs::path> inputs) const {
  const auto edited = [&](const fs::path& input) {
    const fs::file_time_type time = fs::last_write_time(input);
    return time > started_ && time <= fs::file_time_type::clock::now();
  };
  if (std::ranges::any_of(inputs, edited)) {
    note("an input changed while it was read; the next build reads it again");
  } else {
    write_file({stamp, ""});
  }
}

}  // namespace warptab::emit
