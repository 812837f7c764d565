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
Rendered render(const nlohmann::json& jobs, const std::filesystem::path& overrides = {});

/// Renders one shipped template.
std::string render_text(std::string_view template_name, const nlohmann::json& context);

/// The same, and writes it whole or not at all.
void write_page(const std::filesystem::path& path, std::string_view template_name, const nlohmann::json& context);

}  // namespace warptab::emit
