// Identifies a table, explains its differences from the nearest known one, and measures their harm.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sobol/audit/findings.hpp"
#include "sobol/audit/quality.hpp"

namespace warptab::sobol {

/// The first 2^m points in two dimensions.
struct Projection {
  std::size_t first;
  std::size_t second;
  int m;
  int t;
  /// In the reference, if that has both dimensions.
  std::optional<int> sound_t;

  int loss() const { return t - sound_t.value_or(0); }
};

struct Harm {
  int rank;
  std::optional<int> unstratified_m;
  /// Among the nearest dimensions, the pair whose t-value has grown most, and that is worst among those.
  std::optional<Projection> projection;
  bool breaks_property_a = false;
};

struct Audit {
  Reading reading;
  bool is_sobol = false;
  bool scrambled = false;
  /// The known table that it is a copy of, and whether that copy is faithful.
  std::optional<std::string> nearest;
  bool matches = false;
  /// What the findings refer to: the table given to compare with, or else the nearest.
  std::optional<Reference> reference;
  bool compared = false;
  /// How the table given to compare with differs in dimensions, columns or bits.
  std::vector<std::string> shape_differences;

  std::vector<Finding> findings;
  /// One for each finding.
  std::vector<Harm> harms;
  PropertyA property_a;

  bool differs() const { return !findings.empty() || !shape_differences.empty(); }
};

Audit audit(Reading reading, Inputs& inputs);

/// Findings are then the differences from the table that `other` names, and nothing else.
Audit audit_against(Reading reading, const manifest::SobolOptions& other, Inputs& inputs);

/// The two-dimensional projections of up to 1024 points that have lost most to the findings, or else the worst.
std::vector<Projection> worst_projections(const Audit& audit, std::size_t count);

}  // namespace warptab::sobol
