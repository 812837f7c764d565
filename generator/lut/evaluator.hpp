// Evaluates a form on the host, through the runtime's code, and so with the bits of its generated header.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "lut/layout.hpp"
#include "read/number.hpp"

namespace warptab::lut {

class Evaluator {
 public:
  explicit Evaluator(const Form& form, const Layout& layout = {.index_bytes = 4});

  const lookup::shape& shape() const { return shape_; }
  const void* data() const { return data_.data(); }
  bool is_indexed() const { return shape_.main.method == lookup::method::index; }

  /// For a table that is interpolated. Takes any number of points, each a row of inputs, which are first rounded to
  /// the table's type. Gives a row of outputs for each, or of their derivatives by the input `by`, or with
  /// lookup::whole_gradient the outputs and then each one's derivatives. `member` is numbered as the user does, and
  /// ignored where there is no family.
  std::vector<double> operator()(std::span<const double> points, std::int64_t member = 0,
                                 int by = lookup::no_derivative) const;

  /// For a table that is indexed: each output at one index for each axis.
  std::vector<read::Number> entry(std::span<const std::int64_t> indexes, std::int64_t member = 0) const;

 private:
  lookup::shape shape_;
  std::vector<std::byte> data_;
};

}  // namespace warptab::lut
