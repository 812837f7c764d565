// A distribution as the JSON that templates/distribution.cuh.j2 arranges.
#include <nlohmann/json.hpp>

#include <algorithm>
#include "emit/literals.hpp"
#include "emit/model.hpp"
#include "lut/distribution/distribution.hpp"
#include "plan/distribution_placement.hpp"

namespace warptab::emit {
namespace {

namespace quantile = detail::quantile;

template <class Number, class Literal>
nlohmann::json law_array(std::string_view type, std::string_view name, std::string_view comment,
                         const std::vector<Number>& numbers, std::size_t per_row, Literal literal) {
  std::vector<std::string> literals;
  std::ranges::transform(numbers, std::back_inserter(literals), literal);
  return {{"type", type},
          {"name", name},
          {"comment", comment},
          {"size", numbers.size()},
          {"rows", literal_rows(literals, per_row)}};
}

nlohmann::json law_arrays(const lut::QuantileTable& table) {
  const bool discrete = table.method == quantile::method::discrete;
  const auto real = [&](double x) { return table.is_double ? real_literal(x) : real_literal(static_cast<float>(x)); };
  nlohmann::json arrays = nlohmann::json::array();
  arrays.push_back(law_array(
      table.is_double ? "double" : "float", "values",
      discrete ? "The outcomes." : "Each piece's coefficients, lowest first, from the far tails to the median.",
      table.values, 4, real));
  if (table.method == quantile::method::smooth) return arrays;
  arrays.push_back(law_array("::warptab::u32", "guide", "For each bucket, where its search starts.", table.guide, 8,
                             [](std::uint32_t word) { return word_literal(word, 32); }));
  arrays.push_back(
      law_array("::warptab::u64", "keys",
                discrete ? "The first 64-bit word of each outcome." : "The bits of each piece's least probability.",
                table.keys, 4, [](std::uint64_t word) { return word_literal(word, 64); }));
  return arrays;
}

}  // namespace

nlohmann::json model(const lut::Distribution& law, const plan::DistributionPlacement& placement) {
  const quantile::shape& shape = law.shape();
  nlohmann::json model = {{"description", comment_text(law.description())},
                          {"statement", law.table().statement},
                          {"real", shape.is_double ? "double" : "float"},
                          {"size", byte_size(law.data().size())},
                          {"method", name_of(shape.method)},
                          {"is_double", shape.is_double},
                          {"bucket_bits", shape.bucket_bits},
                          {"entries", shape.entries},
                          {"guide_offset", shape.guide_offset},
                          {"keys_offset", shape.keys_offset},
                          {"shared_limit", placement.shared_limit},
                          {"arrays", nullptr},
                          {"bytes", nullptr}};
  if (placement.as_string) {
    model["bytes"] = string_lines(law.data());
  } else {
    model["arrays"] = law_arrays(law.table());
  }
  return model;
}

}  // namespace warptab::emit
