#include "lut/distribution/distribution.hpp"

#include <cstring>

#include <algorithm>
#include "lut/distribution/discrete.hpp"
#include "lut/distribution/named_laws.hpp"
#include "lut/distribution/own_laws.hpp"
#include "lut/distribution/pieces.hpp"
#include "lut/fit/default_type.hpp"
#include "lut/load/grid.hpp"

namespace warptab::lut {
namespace {

/// Appends the numbers as `Stored`, up to a multiple of 16 bytes, and returns where they end.
template <class Stored, class Number>
std::uint32_t append_array(std::vector<std::byte>& data, const std::vector<Number>& numbers) {
  const std::vector<Stored> stored(numbers.begin(), numbers.end());
  const std::span bytes = std::as_bytes(std::span(stored));
  data.insert(data.end(), bytes.begin(), bytes.end());
  data.resize((data.size() + 15) / 16 * 16);
  return static_cast<std::uint32_t>(data.size());
}

/// Polynomials need some room above the largest result for their coefficients.
bool holds_tails(const ContinuousLaw& law, Precision precision) {
  const double most = precision.single ? 0x1p112 : 0x1p1000;
  return std::abs(law.lower.quantile(quantile::least_tail).high) < most &&
         std::abs(law.upper.quantile(quantile::least_tail).high) < most;
}

/// Why float will not do by default, or nothing.
std::string fault_of_float(const ContinuousLaw& law) {
  if (!holds_tails(law, floats)) return "a tail outgrows a float";
  const Wide low = law.lower.quantile(0.01);
  const Wide high = -law.upper.quantile(0.01);
  const double size = std::max(std::abs(low.high), std::abs(high.high));
  if (!(low < high)) return "";
  if (size < 0x1p-90) return "the values are too small for a float";
  const bool too_narrow = floats.half_ulp(size) > most_share_of_range * (high - low).high;
  return too_narrow ? "floats lie too far apart for so narrow a law" : "";
}

std::string fault_of_float(const DiscreteLaw& law) {
  const double range = law.back().value - law.front().value;
  for (std::size_t i = 0; i < law.size(); ++i) {
    const double value = law[i].value;
    const double rounded = floats.nearest(value);
    const bool merges = i > 0 && law[i - 1].value != value && floats.nearest(law[i - 1].value) == rounded;
    const double allowed = value == std::floor(value) ? 0 : most_share_of_range * range;
    if (merges || std::abs(rounded - value) > allowed) return fmt::format("float cannot hold the outcome {}", value);
  }
  return "";
}

Precision precision_of_law(const Law& law, const manifest::LutOptions& options, std::vector<std::string>& notes) {
  if (options.type.given()) return given_precision(options, "a distribution");
  const std::string fault = std::visit([](const auto& kind) { return fault_of_float(kind); }, law);
  if (fault.empty()) return floats;
  notes.push_back("the table's type is double, since " + fault);
  return doubles;
}

QuantileTable table_of_law(const ContinuousLaw& law, Precision precision, const manifest::LutOptions& options) {
  if (!holds_tails(law, precision)) {
    fail(options.distribution.where(), "a tail of the distribution outgrows a {}{}", precision.name(),
         precision.single ? "\nnote: set type = \"double\"" : "");
  }
  const double least = precision.single ? 2 * precision.roundoff() : 1e-13;
  const double tolerance = options.tolerance.value_or(precision.single ? least : 1e-12);
  if (!(tolerance >= least && tolerance <= 0.01)) {
    fail(options.tolerance.where(),
         "the tolerance of a distribution is its error in u, which in {} is from {:.2g} to 0.01", precision.name(),
         least);
  }
  return fit_quantiles(law, precision, tolerance, options.distribution.where());
}

QuantileTable table_of_law(const DiscreteLaw& law, Precision precision, const manifest::LutOptions& options) {
  refuse_keys({&options.tolerance}, "a discrete distribution, which is exact");
  if (std::isinf(precision.nearest(law.front().value)) || std::isinf(precision.nearest(law.back().value))) {
    fail(options.type.where(), "an outcome outgrows a float\nnote: set type = \"double\"");
  }
  if (law.size() > most_outcomes) fail(options.distribution.where(), "there are more than {} outcomes", most_outcomes);
  return table_of_outcomes(law, precision);
}

/// Refuses every key but those that any distribution takes, and `more`.
void refuse_other_keys(const manifest::LutOptions& options, std::vector<const manifest::Key*> more,
                       std::string_view subject) {
  more.insert(more.end(), {&options.distribution, &options.type, &options.tolerance, &options.constants});
  for (const manifest::Key* key : options.keys()) {
    if (std::ranges::find(more, key) == more.end()) refuse_keys({key}, subject);
  }
}

Law own_law(LawContent content, const manifest::LutOptions& options, Inputs& inputs, std::vector<std::string>& notes) {
  if (options.formula.given()) {
    refuse_other_keys(options, {&options.formula, &options.domain, &options.variables},
                      "the formula of a distribution");
    return law_of_formula(content, options, inputs);
  }
  if (!options.source.given()) {
    fail(options.distribution.where(), "distribution = \"{}\" needs a 'source' or a 'formula' that holds it",
         name_of(content));
  }
  refuse_keys({&options.storage, &options.storage_layout, &options.access, &options.filter, &options.upload,
               &options.expect, &options.expect_far, &options.outside, &options.holes, &options.inverse,
               &options.spacing, &options.degree, &options.continuous, &options.measure, &options.relative_tolerance},
              "a distribution");
  return law_of_samples(content, options, inputs, notes);
}

}  // namespace

Distribution::Distribution(std::string description, QuantileTable table, std::vector<std::string> notes)
    : description_(std::move(description)), table_(std::move(table)), notes_(std::move(notes)) {
  const std::size_t terms = table_.is_double ? quantile::piece_terms<double> : quantile::piece_terms<float>;
  const std::size_t entries = table_.values.size() / (table_.method == quantile::method::discrete ? 1 : terms);
  shape_ = {table_.method, table_.is_double, table_.bucket_bits, static_cast<std::uint32_t>(entries)};
  shape_.guide_offset =
      (table_.is_double ? append_array<double, double> : append_array<float, double>)(data_, table_.values);
  shape_.keys_offset = append_array<std::uint32_t>(data_, table_.guide);
  append_array<std::uint64_t>(data_, table_.keys);
}

quantile::plain_arrays Distribution::arrays() const { return {reinterpret_cast<const unsigned char*>(data_.data())}; }

double Distribution::operator()(double u) const {
  if (shape_.is_double) return quantile::of_uniform<double>(shape_, arrays(), u);
  return quantile::of_uniform<float>(shape_, arrays(), u);
}

double Distribution::draw(std::uint64_t word, int bits) const {
  if (shape_.is_double) return quantile::of_word<double>(shape_, arrays(), word, bits);
  return quantile::of_word<float>(shape_, arrays(), word, bits);
}

Distribution load_distribution(const manifest::LutOptions& options, Inputs& inputs) {
  std::string description = options.distribution->text;
  std::vector<std::string> notes;
  Law law;
  if (const std::optional<LawContent> content = enum_named<LawContent>(description)) {
    law = own_law(*content, options, inputs, notes);
    description = options.formula.given() ? fmt::format("the {} {}", description, options.formula->text)
                                          : fmt::format("the {} in {}", description, options.source->front().text);
  } else {
    law = named_law(read::parse_expression(*options.distribution, inputs), options, inputs);
    refuse_other_keys(options, {}, "a named distribution");
  }
  const Precision precision = precision_of_law(law, options, notes);
  QuantileTable table = std::visit([&](const auto& kind) { return table_of_law(kind, precision, options); }, law);
  return {std::move(description), std::move(table), std::move(notes)};
}

}  // namespace warptab::lut
