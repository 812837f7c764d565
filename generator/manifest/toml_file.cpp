#include "manifest/toml_file.hpp"

#include <nlohmann/json.hpp>

#include "base/json_text.hpp"

namespace warptab::manifest {

toml::table parse_toml(const SourceFile& file) {
  // TOML refuses bytes that are not UTF-8, even in a comment. They become U+FFFD.
  const std::string quoted = json_text(nlohmann::json(file.text));
  try {
    return toml::parse(nlohmann::json::parse(quoted).get<std::string>());
  } catch (const toml::parse_error& error) {
    fail(locate(file, error.source()), "{}", error.description());
  }
}

Location locate(const SourceFile& file, const toml::source_region& region) {
  if (region.begin.line == 0 || region.begin.line > file.line_starts.size()) return file.whole();
  std::size_t offset = file.line_starts[region.begin.line - 1];
  // toml++ counts characters, not bytes.
  for (auto column = region.begin.column; column > 1 && offset < file.text.size(); --column) {
    while ((file.text[++offset] & 0xc0) == 0x80) {
    }
  }
  return file.at(offset);
}

}  // namespace warptab::manifest
