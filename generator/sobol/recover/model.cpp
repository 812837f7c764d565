#include "sobol/recover/model.hpp"

#include <algorithm>

#include "sobol/convention/apply.hpp"
#include "sobol/values.hpp"

namespace warptab::sobol {
namespace {

/// Words that are all this short are taken to be those of a mirrored table, not of a narrow one.
constexpr int least_raw_width = 16;

std::vector<int> widths_for(const Stream& stream, const manifest::Settings& settings) {
  if (const auto bits = settings.whole("bits")) return {static_cast<int>(*bits)};
  if (stream.kind() != Stream::Kind::words) return {std::begin(common_widths), std::end(common_widths)};
  std::uint64_t used = 0;
  for (std::size_t point = 0; point < stream.size(); ++point) {
    for (std::size_t d = 0; d < stream.dimensions(); ++d) used |= stream.word(point, d);
  }
  const int width = static_cast<int>(std::bit_width(used));
  return {width < least_raw_width ? 32 : width};
}

std::vector<Style> styles_for(output kind, int bits, const manifest::Settings& settings, Inputs& inputs) {
  if (settings.has("mapping") && kind != output::raw) {
    Style given{convention_of(settings, bits, inputs), *settings.text("mapping")};
    given.rules.first_index = 0;
    given.rules.output = kind;
    given.rules.normal = normal_method::acklam;
    return {given};
  }
  std::vector<Style> styles = common_styles(kind, bits);
  if (const auto method = settings.choice<normal_method>("normal"); method && detail::is_normal(kind)) {
    std::erase_if(styles, [&](const Style& style) { return style.rules.normal != *method; });
  }
  return styles;
}

}  // namespace

std::vector<Model> models_for(const Stream& stream, const manifest::Settings& settings, bool lenient, Inputs& inputs) {
  std::vector<Model> models;
  for (const int bits : widths_for(stream, settings)) {
    for (const output kind : stream.likely_outputs()) {
      for (Style& style : styles_for(kind, bits, settings, inputs)) {
        style.rules.float_first_point = lenient && kind == output::uniform_double;
        const double allowance = lenient ? normal_allowance(style.rules) : 0;
        if (!lenient || style.rules.float_first_point || allowance != 0)
          models.push_back({std::move(style), allowance});
      }
    }
  }
  return models;
}

Observations observe(const Stream& stream, std::size_t dimension, const Model& model, std::size_t near) {
  Observations observed{.bits = model.style.rules.bits};
  for (std::size_t point = 0; point < stream.size(); ++point) {
    if (point == near) point = stream.near_size();
    if (point == stream.size()) break;
    const auto words = words_behind(stream, point, dimension, model.style.rules, model.allowance);
    if (!words) break;
    observed.points.push_back({stream.position(point), *words});
  }
  observed.near = std::min(near, observed.points.size());
  return observed;
}

}  // namespace warptab::sobol
