// A table as the JSON that its templates arrange. Every number in it is already formatted.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "manifest/manifest.hpp"
#include "plan/candidate.hpp"

namespace warptab::plan {
struct DistributionPlacement;
struct LutPlan;
struct SobolPlacement;
}  // namespace warptab::plan

namespace warptab::lut {
class Distribution;
}

namespace warptab::emit {

/// Becomes `table` in templates/sobol.cuh.j2 and templates/sobol.cu.j2.
nlohmann::json model(const sobol::Table& table, const plan::Candidate& chosen, const plan::SobolPlacement& placement,
                     const manifest::SobolOptions& options);

/// Becomes `table` in templates/lut.cuh.j2 and templates/lut.cu.j2.
nlohmann::json model(const lut::Table& table, const plan::LutPlan& plan, const manifest::LutOptions& options,
                     const manifest::Manifest& manifest);

/// Becomes `table` in templates/distribution.cuh.j2.
nlohmann::json model(const lut::Distribution& law, const plan::DistributionPlacement& placement);

}  // namespace warptab::emit
