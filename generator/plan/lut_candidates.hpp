// Lists and prices the placements of a lookup table.
#pragma once

#include <string_view>

#include "plan/candidate.hpp"
#include "plan/lut_cost.hpp"

namespace warptab::plan {

class LutPlacer {
 public:
  /// Refuses keys, such as `upload`, that the table cannot have.
  LutPlacer(const lut::Table& table, const manifest::LutOptions& options, const manifest::Manifest& manifest,
            const detail::gpu_profile& gpu);

  const std::vector<std::shared_ptr<const LutData>>& data() const { return data_; }

  /// The plain way to read the data from global memory, and then any in turns.
  std::vector<LutPlacement> in_global(const std::shared_ptr<const LutData>& data) const;

  /// Each group shares its code, and holds the placements that fit and are worth their bytes, smallest first.
  std::vector<std::vector<LutPlacement>> in_shared(const std::shared_ptr<const LutData>& data) const;

  /// See candidates().
  std::vector<Candidate> worth_trying() const;

  /// A layout in each storage that can have it, or nothing if the table has no layout of that name.
  std::vector<Candidate> named(std::string_view name) const;

  /// In a kernel that uses no other table.
  Surroundings surroundings(const LutPlacement& placement) const;
  double cost(const LutPlacement& placement) const { return lookup_cost(form_, placement, surroundings(placement)); }

  bool fits_header(const LutData& data) const { return data.bytes <= manifest_.lut_inline_limit; }

 private:
  LutPlacement placed(const std::shared_ptr<const LutData>& data, Storage storage, const lut::Staging& staging = {},
                      unsigned blocks = 1) const;
  Candidate candidate(const LutPlacement& placement) const;
  Candidate filtered() const;
  /// The storages that hold the data as it lies, besides global memory.
  std::vector<Storage> other_storages(const LutData& data) const;
  std::vector<LutPlacement> ladder(std::vector<LutPlacement> placements) const;

  const lut::Form& form_;
  const manifest::LutOptions& options_;
  const manifest::Manifest& manifest_;
  detail::gpu_profile gpu_;
  std::vector<std::shared_ptr<const LutData>> data_;
};

}  // namespace warptab::plan
