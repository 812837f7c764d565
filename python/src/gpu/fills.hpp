// Fills on a GPU. They choose their kernels and grids as warptab::fill does.
#pragma once

#include <string>
#include <warptab/cpu.hpp>

#include "gpu/program.hpp"
#include "law.hpp"

namespace warptab::python::gpu {

/// A fill that has been checked, and is not empty.
struct Fill {
  /// With a law, only the type of its values counts.
  detail::value_kind kind;
  void* buffer;
  detail::fill_shape shape;
  Law* law;
};

/// The kernels for all streams with the same conventions, columns and kind of scramble.
class FillKernels {
 public:
  template <class Word>
  explicit FillKernels(const sobol_view<Word>& stream)
      : FillKernels(stream.rules(), stream.columns(), stream.chosen.kind) {}

  /// The words of `there` are on the device.
  template <class Word>
  void fill(const Device& device, const sobol_view<Word>& there, const Fill& fill, Stream stream);

 private:
  FillKernels(const detail::convention& rules, int columns, scramble kind);

  std::string source_;
  Program program_;
};

}  // namespace warptab::python::gpu
