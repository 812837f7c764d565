// The render step: models and Jinja2 templates to text.
#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace warptab::emit {

struct Rendered {
  /// One for each template of each job.
  std::vector<std::string> texts;
  /// The templates that were read, and render.py.
  std::vector<std::filesystem::path> dependencies;
};

/// `jobs` is a list of {"templates": [NAME...], "context": OBJECT}. Templates in `overrides` replace the shipped ones
/// of the same name. Values are escaped in templates named *.html.j2, and in no others.
///
/// Templates also get `identity`, a name made from a hash of the context. It names the inline namespace around a table:
/// two manifests of one program may share a namespace and a table's name, and without it the linker would silently
/// give one table the other's numbers.
Rendered render(nlohmann::json jobs, const std::filesystem::path& overrides = {});

/// Renders one shipped template.
std::string render_text(std::string_view template_name, const nlohmann::json& context);

/// The same, and writes it whole or not at all. A file that is no page is not replaced.
void write_page(const std::filesystem::path& path, std::string_view template_name, const nlohmann::json& context);

}  // namespace warptab::emit
