#include "sobol/recover/model.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "sobol/convention/apply.hpp"
#include "sobol/recover/search.hpp"
#include "sobol/values.hpp"

namespace warptab::sobol {
namespace {

/// Words that are all this short are taken to be those of a mirrored table, not of a narrow one.
constexpr int least_raw_width = 16;
constexpr std::size_t prefetch_distance = 16;

std::vector<int> widths_for(const Stream& stream, const manifest::SobolOptions& options) {
  if (const auto bits = options.bits.if_given()) return {static_cast<int>(*bits)};
  if (stream.kind() != Stream::Kind::words) return {std::begin(common_widths), std::end(common_widths)};
  std::uint64_t used = 0;
  for (std::size_t point = 0; point < stream.size(); ++point) {
    for (std::size_t d = 0; d < stream.dimensions(); ++d) used |= stream.word(point, d);
  }
  const int width = static_cast<int>(std::bit_width(used));
  return {width < least_raw_width ? 32 : width};
}

std::vector<Style> styles_for(output kind, int bits, const manifest::SobolOptions& options, Inputs& inputs) {
  if (options.mapping.given() && kind != output::raw) {
    Style given{convention_of(options, bits, inputs), options.mapping->text};
    given.rules.first_index = 0;
    given.rules.output = kind;
    given.rules.normal = normal_method::acklam;
    return {given};
  }
  std::vector<Style> styles = common_styles(kind, bits);
  if (const auto method = options.normal.if_given(); method && detail::is_normal(kind)) {
    std::erase_if(styles, [&](const Style& style) { return style.rules.normal != *method; });
  }
  return styles;
}

}  // namespace

std::vector<Model> models_for(const Stream& stream, const manifest::SobolOptions& options, bool lenient,
                              Inputs& inputs) {
  std::vector<Model> models;
  for (const int bits : widths_for(stream, options)) {
    for (const output kind : stream.likely_outputs()) {
      for (Style& style : styles_for(kind, bits, options, inputs)) {
        style.rules.float_first_point = lenient && kind == output::uniform_double;
        const double allowance = lenient ? normal_allowance(style.rules) : 0;
        if (!lenient || style.rules.float_first_point || allowance != 0)
          models.push_back({std::move(style), allowance});
      }
    }
  }
  return models;
}

Observer::Observer(const Stream& stream, const Model& model)
    : stream_(stream), model_(model), memories_(std::bit_ceil(std::min<std::size_t>(8 * stream.size(), 1 << 16))) {}

std::optional<WordRange> Observer::words_at(std::size_t point, std::size_t dimension) {
  const auto read_back = [&] { return words_behind(stream_, point, dimension, model_.style.rules, model_.allowance); };
  if (stream_.kind() == Stream::Kind::words || stream_.position(point) == 0) return read_back();
  const Interval printed = stream_.interval(point, dimension);
  const auto bits = std::bit_cast<std::uint64_t>(printed.low);
  Memory& memory = memories_[((bits ^ bits >> 32) * 0x9e3779b97f4a7c15 >> 48) & (memories_.size() - 1)];
  if (memory.printed.low != printed.low || memory.printed.high != printed.high) memory = {printed, read_back()};
  return memory.words;
}

Observations Observer::observe(std::size_t dimension, std::size_t near) {
  Observations observed{.bits = model_.style.rules.bits};
  observed.points.reserve(near);
  for (std::size_t point = 0; point < stream_.size(); ++point) {
    if (point == near) point = stream_.near_size();
    if (point == stream_.size()) break;
    stream_.prefetch(point + prefetch_distance, dimension);
    const std::optional<WordRange> words = words_at(point, dimension);
    if (!words) break;
    observed.points.push_back({stream_.position(point), *words});
  }
  observed.near = std::min(near, observed.points.size());
  return observed;
}

std::optional<Dimension> Observer::search_sparingly(std::size_t dimension, std::uint64_t first_index) {
  constexpr std::size_t first_batch = 256;
  constexpr int most_rounds = 16;
  const convention& rules = model_.style.rules;
  std::vector<Interval> printed(stream_.size());
  for (std::size_t point = 0; point < printed.size(); ++point) {
    stream_.prefetch(point + prefetch_distance, dimension);
    printed[point] = stream_.interval(point, dimension).widened(model_.allowance);
  }
  // The least numbers say most about their words, and points from all over bring in every column.
  std::vector<std::size_t> wanted(printed.size());
  std::iota(wanted.begin(), wanted.end(), 0);
  const std::size_t sharpest = std::min(first_batch / 2, wanted.size() - 1);
  std::ranges::nth_element(wanted, wanted.begin() + static_cast<std::ptrdiff_t>(sharpest), {},
                           [&](std::size_t point) { return std::pair(printed[point].low, point); });
  wanted.resize(sharpest);
  std::ranges::sort(wanted);
  for (std::size_t i = 0; i < first_batch / 2; ++i) wanted.push_back((i * 0x9e3779b97f4a7c15 >> 32) % printed.size());

  Observations observed{.bits = rules.bits};
  for (int round = 0; round < most_rounds; ++round) {
    for (const std::size_t point : wanted) {
      const std::optional<WordRange> words = words_behind(stream_, point, dimension, rules, model_.allowance);
      if (!words) return std::nullopt;
      observed.points.push_back({stream_.position(point), *words});
    }
    std::optional<Dimension> found = search_dimension(observed, first_index);
    if (!found) return std::nullopt;
    wanted.clear();
    for (std::size_t point = 0; point < printed.size() && wanted.size() < first_batch; ++point) {
      const std::uint64_t position = stream_.position(point);
      const double number = number_at(position, found->word_at(position + first_index), rules);
      if (!printed[point].holds(number)) wanted.push_back(point);
    }
    if (wanted.empty()) return found;
  }
  return std::nullopt;
}

}  // namespace warptab::sobol
