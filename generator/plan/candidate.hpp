// The ways in which one table could be stored.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>
#include <warptab/detail/gpu.hpp>

#include "manifest/manifest.hpp"

namespace warptab::sobol {
struct Table;
}
namespace warptab::lut {
struct Table;
}

namespace warptab::plan {

struct LutPlacement;

/// The architecture that is planned for where none is named.
inline constexpr int default_architecture = 90;

struct Candidate {
  Storage storage;
  /// Tells this candidate from the table's others of the same storage, as in "slopes-x16". Lock files store it.
  std::string layout;
  /// The table's data, and what it takes of constant memory and of a block's shared memory.
  std::uint64_t bytes = 0;
  std::uint64_t constant_bytes = 0;
  std::uint64_t shared_bytes = 0;
  /// Estimated time of one use, in cycles of a multiprocessor for each warp.
  double cost = 0;
  /// Whether `storage = "auto"` may choose it.
  bool automatic = true;
  /// Why it is good, in a few words.
  std::string reason;
  /// Only for a lookup table.
  std::shared_ptr<const LutPlacement> placement;
};

/// The storages and layouts that are worth trying. Where none in shared memory fits, the smallest is among them.
std::vector<Candidate> candidates(const sobol::Table& table, const manifest::SobolOptions& options,
                                  const manifest::Manifest& manifest, const detail::gpu_profile& gpu);
std::vector<Candidate> candidates(const lut::Table& table, const manifest::LutOptions& options,
                                  const manifest::Manifest& manifest, const detail::gpu_profile& gpu);

/// The most shared memory that a table can have if so many blocks are to be resident, each with a little of its own.
std::uint64_t shared_room(const manifest::Manifest& manifest, const detail::gpu_profile& gpu, unsigned blocks = 1);

}  // namespace warptab::plan
