// Each struct is taken apart by a structured binding, so that a new member stops the build until it is written too.
#include "gpu/descriptors.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "emit/literals.hpp"
#include "emit/lut_shape.hpp"
#include "emit/model.hpp"
#include "emit/render.hpp"

namespace warptab::python::gpu {
namespace {

template <class Enum>
std::string enum_text(std::string_view type, Enum value) {
  return fmt::format("warptab::detail::{}({})", type, static_cast<int>(value));
}

std::string mapping_text(const detail::mapping& mapping) {
  std::vector<std::string> steps;
  for (const auto& [what, integer, real, addend] : std::span(mapping.steps).first(mapping.size)) {
    steps.push_back(fmt::format("{{{}, {}u, {}, {}}}", enum_text("mapping::operation", what), integer,
                                emit::real_literal(real), emit::real_literal(addend)));
  }
  return fmt::format("{{{}, {{{}}}}}", mapping.size, fmt::join(steps, ", "));
}

/// The model of a table's header, less all that its kernels do not depend on.
nlohmann::json model_without_data(const lut::Table& table, const plan::LutPlan& plan) {
  nlohmann::json model = emit::model(table, plan, manifest::LutOptions(), {});
  model["summary"].clear();
  for (nlohmann::json& names : model["fields"]) names.clear();
  return model;
}

}  // namespace

std::string type_text(detail::scalar type) {
  return type == detail::scalar::f16 ? "warptab::python::half_bits" : emit::type_name(type);
}

std::string points_text(const detail::convention& rules, int columns, scramble kind) {
  const auto& [bits, order, first_index, last_index, output, normal, to_float, to_double, first_dimension,
               float_first_point, shuffled, shuffle_seed] = rules;
  const std::string word = bits <= 32 ? "warptab::u32" : "warptab::u64";
  // The seed of a shuffle stands among the conventions, so those of such a stream are arguments too.
  if (shuffled) return fmt::format("#include <fills.cuh>\nusing points = warptab::detail::sobol_arrays<{}>;\n", word);
  return fmt::format(R"(#include <fills.cuh>
struct points_data {{
  using word_type = {};
  static constexpr int columns = {};
  static constexpr warptab::detail::convention convention = {{{}, {}, {}u, {}u, {}, {}, {}, {}, {}, {}}};
}};
using points = warptab::python::fill_table<points_data, warptab::scramble({})>;
)",
                     word, columns, bits, enum_text("order", order), first_index, last_index,
                     enum_text("output", output), enum_text("normal_method", normal), mapping_text(to_float),
                     mapping_text(to_double), first_dimension, float_first_point, static_cast<int>(kind));
}

std::string law_text(const detail::quantile::shape& shape, std::size_t bytes) {
  const auto& [method, is_double, bucket_bits, entries, guide_offset, keys_offset, shared_limit] = shape;
  return fmt::format(R"(__device__ __align__(128) unsigned char embedded_data[{}];
struct law_data {{
  __device__ static constexpr warptab::detail::quantile::shape describe() {{ return {{{}, {}, {}, {}, {}, {}, {}}}; }}
  __device__ static const unsigned char* bytes() {{ return embedded_data; }}
}};
using law = warptab::detail::quantile::law<law_data>;
)",
                     bytes, enum_text("quantile::method", method), is_double, bucket_bits, entries, guide_offset,
                     keys_offset, shared_limit);
}

Source table_source(const lut::Table& table, const plan::LutPlan& plan) {
  const nlohmann::json context = {
      {"name", "table"}, {"namespace", "shapes"}, {"table", model_without_data(table, plan)}};
  const std::string kernels = R"(#include <lookups.cuh>
namespace forms = shapes::warptab_data_table;
template <class Form>
using table = warptab::python::one_form<forms::plan, Form>;
)";
  return {json_text(context) + kernels, [=] { return emit::render_text("lut.cuh.j2", context) + kernels; }};
}

}  // namespace warptab::python::gpu
