// A lookup table that is interpolated or indexed.
#pragma once

#include <memory>
#include <mutex>

#include "gpu/lookups.hpp"
#include "lut/evaluator.hpp"
#include "table.hpp"

namespace warptab::python {

class Lookups final : public Table {
 public:
  explicit Lookups(lut::Table table);

  void evaluate(const Call& call, gpu::Stream stream) override;

 private:
  /// Without its samples, which refer to files that are gone.
  std::shared_ptr<const lut::Table> table_;
  lut::Evaluator on_host_;
  /// Planning takes time, and waits for the first call on a GPU.
  std::mutex mutex_;
  std::unique_ptr<gpu::LookupKernels> on_gpu_;
};

}  // namespace warptab::python
