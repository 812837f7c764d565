#include "emit/c_library.hpp"

#include <nlohmann/json.hpp>

#include "emit/literals.hpp"
#include "emit/render.hpp"
#include "manifest/names.hpp"

namespace warptab::emit {

void add_c_library(const manifest::Manifest& manifest, const std::string& library, const std::filesystem::path& folder,
                   const std::filesystem::path& overrides, Sources& sources) {
  manifest::check_identifier(library, "C library", {});
  nlohmann::json job;
  job["templates"] = {"c_library.h.j2", "c_library.inc.j2"};
  job["context"] = {{"library", library},
                    {"namespace", manifest.name_space},
                    {"manifest", comment_text(manifest.path.filename().string())},
                    {"tables", nlohmann::json::array()}};
  for (const manifest::Settings& table : manifest.tables) {
    job["context"]["tables"].push_back({{"name", table.name()},
                                        {"sobol", table.scope() == manifest::sobol_table},
                                        {"uploaded", table.boolean("upload").value_or(false)}});
  }
  const Rendered rendered = render(nlohmann::json::array({job}), overrides);
  sources.files.push_back({folder / (library + ".h"), rendered.texts.at(0)});
  sources.files.push_back({folder / (library + ".inc"), rendered.texts.at(1)});
  sources.templates.insert(sources.templates.end(), rendered.dependencies.begin(), rendered.dependencies.end());
}

}  // namespace warptab::emit
