// A table with the key `distribution`: the quantile function of a law.
//
// A continuous law, whatever its source, first becomes a ContinuousLaw, which gives precise quantiles slowly. A density
// is integrated for that (density.hpp), and a CDF is inverted (cdf.hpp). pieces.hpp then fits polynomials to it. A
// discrete law becomes a list of outcomes and weights, and discrete.hpp gives each outcome its run of words.
// warptab/detail/distribution/quantile.hpp explains the data that results.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>
#include <warptab/detail/distribution/quantile.hpp>

#include "base/inputs.hpp"
#include "manifest/lut_options.hpp"

namespace warptab::lut {

namespace quantile = detail::quantile;

/// The arrays of quantile::shape.
struct QuantileTable {
  quantile::method method = quantile::method::smooth;
  bool is_double = false;
  int bucket_bits = 0;
  std::vector<double> values;
  std::vector<std::uint32_t> guide;
  std::vector<std::uint64_t> keys;
  /// Sentences for the header and for `lut inspect`: how the table is made, and how accurate it is.
  std::vector<std::string> statement;
};

class Distribution {
 public:
  Distribution(std::string description, QuantileTable table, std::vector<std::string> notes);

  /// Such as "gamma(2.5, 1)" or "the density in spectrum.csv".
  const std::string& description() const { return description_; }
  const QuantileTable& table() const { return table_; }
  /// What was inferred, for the user.
  const std::vector<std::string>& notes() const { return notes_; }

  const quantile::shape& shape() const { return shape_; }
  /// The arrays as the runtime reads them.
  const std::vector<std::byte>& data() const { return data_; }

  /// Both run the runtime's code, and so give the bits of the generated header.
  double operator()(double u) const;
  double draw(std::uint64_t word, int bits) const;

 private:
  quantile::plain_arrays arrays() const;

  std::string description_;
  QuantileTable table_;
  std::vector<std::string> notes_;
  quantile::shape shape_;
  std::vector<std::byte> data_;
};

Distribution load_distribution(const manifest::LutOptions& options, Inputs& inputs);

}  // namespace warptab::lut

template <>
inline constexpr auto warptab::enum_names<warptab::lut::quantile::method> =
    std::to_array<Named<lut::quantile::method>>({
        {lut::quantile::method::smooth, "smooth"},
        {lut::quantile::method::searched, "searched"},
        {lut::quantile::method::discrete, "discrete"},
    });
