// A table with the key `distribution`.
#pragma once

#include <map>
#include <mutex>

#include "gpu/program.hpp"
#include "lut/distribution/distribution.hpp"
#include "table.hpp"

namespace warptab::python {

class Law final : public Table {
 public:
  explicit Law(lut::Distribution law);

  void evaluate(const Call& call, gpu::Stream stream) override;

  detail::quantile::view view() const { return {&law_.shape(), law_.data().data()}; }
  /// The kernels of `source`, in which the type `law` is this distribution.
  gpu::Program& program(const std::string& source);

 private:
  lut::Distribution law_;
  std::mutex mutex_;
  std::map<std::string, gpu::Program> programs_;
};

}  // namespace warptab::python
