// Laws that the user gives as a formula or as samples.
#pragma once

#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "lut/distribution/law.hpp"
#include "manifest/lut_options.hpp"

namespace warptab::lut {

/// What `source` or `formula` holds.
enum class LawContent { density, cdf, weights };

Law law_of_formula(LawContent content, const manifest::LutOptions& options, Inputs& inputs);

/// Appends to `notes` what was inferred.
Law law_of_samples(LawContent content, const manifest::LutOptions& options, Inputs& inputs,
                   std::vector<std::string>& notes);

}  // namespace warptab::lut

template <>
inline constexpr auto warptab::enum_names<warptab::lut::LawContent> = std::to_array<Named<lut::LawContent>>({
    {lut::LawContent::density, "density"},
    {lut::LawContent::cdf, "cdf"},
    {lut::LawContent::weights, "weights"},
});
