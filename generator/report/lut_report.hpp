// What `lut inspect` says and shows about a table.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "lut/distribution/distribution.hpp"
#include "lut/table.hpp"
#include "manifest/lut_options.hpp"
#include "plan/candidate.hpp"

namespace warptab::report {

/// The facts, as --json prints them.
nlohmann::json lut_report(const lut::Table& table, const plan::Candidate& chosen, const manifest::LutOptions& options);

/// The same facts in words, as a list of [label, text].
nlohmann::json lut_facts(const nlohmann::json& report);

/// The plots of the page, as a list of {"title", "plots"}. They are drawn from the table's own evaluator.
nlohmann::json lut_sections(const lut::Table& table);

/// The same for a distribution, which has no plots.
nlohmann::json distribution_report(const lut::Distribution& law);
nlohmann::json distribution_facts(const lut::Distribution& law);

/// Facts as the lines that the command prints.
std::string facts_text(const nlohmann::json& facts);

}  // namespace warptab::report
