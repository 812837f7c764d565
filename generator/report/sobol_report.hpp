// An audit as text, as JSON, and as the model of the HTML page.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "sobol/audit/audit.hpp"

namespace warptab::sobol {

/// Leads with the finding that changes the earliest point. Those that repeat are shown once, and many of one kind are
/// summed up.
std::string report_text(const Audit& audit, const std::string& source);

/// Lists every finding.
std::string report_json(const Audit& audit, const std::string& source);

/// The context of templates/sobol_report.html.j2.
nlohmann::json report_page(const Audit& audit, const std::string& source);

}  // namespace warptab::sobol
