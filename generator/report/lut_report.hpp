// What `lut inspect` says and shows about a table.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "lut/table.hpp"
#include "manifest/lut_options.hpp"
#include "plan/candidate.hpp"

namespace warptab::emit {

/// The facts, as --json prints them. `form` is the one that `chosen` stores.
nlohmann::json lut_report(const lut::Table& table, const lut::Form& form, const plan::Candidate& chosen,
                          const manifest::LutOptions& options);

/// The same facts in words, as a list of [label, text].
nlohmann::json lut_facts(const nlohmann::json& report);

/// The plots of the page, as a list of {"title", "plots"}. They are drawn from the table's own evaluator.
nlohmann::json lut_sections(const lut::Table& table, const lut::Form& form);

}  // namespace warptab::emit
