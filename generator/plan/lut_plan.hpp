// All that a lookup table's header offers: the placement for direct calls, and those that a launch chooses among.
#pragma once

#include <cstddef>
#include <vector>
#include <warptab/detail/staging_cost.hpp>

#include "plan/lut_placement.hpp"
#include "plan/project.hpp"

namespace warptab::plan {

struct LutOption {
  LutPlacement placement;
  /// 0 for the direct placement, or else one of the staged forms, counted from 1.
  std::size_t form;
  detail::staging_cost cost;
};

/// How a layout's data is written out. Each way takes larger data than the one before, and compiles sooner. With
/// `none`, the header describes data that its program supplies, as the Python package does.
enum class Embedding { numbers_in_header, string_in_header, string_in_source, binary_file, none };

struct LutPlan {
  LutPlacement direct;
  /// One placement for each piece of code that a staged table is compiled into. The first is the likeliest.
  std::vector<LutPlacement> staged;
  /// In the order of their shared bytes. The first takes none.
  std::vector<LutOption> options;
  /// The layouts of the data, the direct one first.
  struct Data {
    std::shared_ptr<const LutData> data;
    Embedding embedding;
  };
  std::vector<Data> data;
};

/// A pinned choice, or one that `storage_layout` names, is the option that launches prefer. Any other only says which
/// kind of storage to use, since it is the fastest for a kernel that has no other use for the GPU's memories.
LutPlan plan_lookups(const Project& project, std::size_t table, const Choice& choice);

}  // namespace warptab::plan
