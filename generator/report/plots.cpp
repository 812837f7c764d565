#include "report/plots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

namespace warptab::report {
namespace {

using nlohmann::json;

/// The area within the axes, in pixels.
struct Frame {
  int width, height;
};
constexpr Frame chart_frame{440, 240};
constexpr Frame map_frame{360, 300};
constexpr Frame swatch_frame{250, 250};

/// Round values, at most about six.
std::vector<double> round_values(const Scale& scale) {
  const double low = scale.logarithmic ? std::log10(scale.low) : scale.low;
  const double high = scale.logarithmic ? std::log10(scale.high) : scale.high;
  const double rough = high / 6 - low / 6;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  double step = decade * (rough > 5 * decade ? 10 : rough > 2 * decade ? 5 : rough > decade ? 2 : 1);
  if (scale.logarithmic) step = std::max(step, 1.0);
  std::vector<double> values;
  for (int i = 0; i < 8; ++i) {
    const double value = (std::ceil(low / step - 1e-6) + i) * step;
    if (value <= high + 1e-6 * step) values.push_back(scale.logarithmic ? std::pow(10, value) : value);
  }
  return values.size() < 2 ? std::vector{scale.low, scale.high} : values;
}

json ticks(const Scale& scale, int length, bool upward) {
  // Enough digits to tell neighbours apart, on an axis far from zero too.
  const double reach = std::max(std::abs(scale.low), std::abs(scale.high)) / (scale.high - scale.low);
  const int digits = 5 + static_cast<int>(std::clamp(std::log10(reach), 0.0, 12.0));
  json list = json::array();
  for (const double value : round_values(scale)) {
    const double share = upward ? 1 - scale.share_of(value) : scale.share_of(value);
    list.push_back({{"at", fmt::format("{:.1f}", length * share)}, {"text", fmt::format("{:.{}g}", value, digits)}});
  }
  return list;
}

json plot(const std::string& caption, const Scale& x, const Scale& y, Frame frame) {
  return {{"caption", caption},
          {"width", frame.width},
          {"height", frame.height},
          {"x", {{"label", x.label}, {"ticks", ticks(x, frame.width, false)}}},
          {"y", {{"label", y.label}, {"ticks", ticks(y, frame.height, true)}}},
          {"curves", json::array()},
          {"map", nullptr},
          {"key", nullptr}};
}

std::string path_of(const Curve& curve, const Scale& x, const Scale& y) {
  const auto across = [&](std::size_t i) { return chart_frame.width * x.share_of(curve.x[i]); };
  const auto down = [&](std::size_t i) { return chart_frame.height * (1 - y.share_of(curve.y[i])); };
  std::string path;
  bool joined = false;
  const auto draw = [&](std::size_t i) {
    const bool dot = curve.style == Curve::Style::dots;
    path += fmt::format("{}{:.1f} {:.1f}{}", joined && !dot ? 'L' : 'M', across(i), down(i), dot ? "h0" : "");
    joined = true;
  };
  for (std::size_t begin = 0, end = 1; begin < curve.x.size(); begin = end++) {
    if (!std::isfinite(down(begin))) {
      joined = false;
      continue;
    }
    while (end < curve.x.size() && across(end) - across(begin) < 0.75 && std::isfinite(down(end))) ++end;
    const auto [least, most] = std::minmax_element(curve.y.data() + begin, curve.y.data() + end);
    draw(std::min(least, most) - curve.y.data());
    if (least != most) draw(std::max(least, most) - curve.y.data());
  }
  return path;
}

}  // namespace

double Scale::share_of(double value) const {
  if (logarithmic) return (std::log(value) - std::log(low)) / (std::log(high) - std::log(low));
  return (value / 2 - low / 2) / (high / 2 - low / 2);
}

double Scale::value_at(double share) const {
  const double value =
      logarithmic ? std::exp(std::lerp(std::log(low), std::log(high), share)) : std::lerp(low, high, share);
  return std::clamp(value, low, high);
}

Scale scale_over(std::string label, std::span<const double> values, bool may_be_logarithmic) {
  Scale scale{std::move(label), INFINITY, -INFINITY};
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    scale.low = std::min(scale.low, value);
    scale.high = std::max(scale.high, value);
  }
  if (scale.low > scale.high) scale.low = scale.high = 0;
  if (scale.low == scale.high) {
    const double margin = scale.low == 0 ? 1 : std::abs(scale.low) / 2;
    return {scale.label, scale.low - margin, scale.high + margin};
  }
  scale.logarithmic = may_be_logarithmic && scale.low > 0 && scale.high >= 1000 * scale.low;
  return scale;
}

std::string css_colour(std::array<double, 3> colour) {
  std::string text = "#";
  for (const double level : colour)
    text += fmt::format("{:02x}", level > 0 ? std::lround(255 * std::min(level, 1.0)) : 0);
  return text;
}

std::string ramp_colour(double share) {
  // Lightness rises steadily, so the order shows without colour vision too.
  constexpr std::array<std::array<double, 3>, 4> stops = {
      {{0.17, 0.13, 0.45}, {0.13, 0.45, 0.66}, {0.25, 0.72, 0.52}, {0.97, 0.87, 0.25}}};
  constexpr int levels = 48;
  if (!std::isfinite(share)) return "#888888";
  const double place = std::round(std::clamp(share, 0.0, 1.0) * levels) * 3 / levels;
  const auto below = static_cast<std::size_t>(std::min(place, 2.0));
  const auto mix = [&](int channel) {
    return std::lerp(stops[below][channel], stops[below + 1][channel], place - below);
  };
  return css_colour({mix(0), mix(1), mix(2)});
}

json chart(const std::string& caption, const Scale& x, const Scale& y, std::span<const Curve> curves) {
  constexpr std::array<const char*, 3> styles = {"line", "dashes", "dots"};
  json result = plot(caption, x, y, chart_frame);
  for (const Curve& curve : curves) {
    result["curves"].push_back({{"path", path_of(curve, x, y)},
                                {"colour", curve.colour},
                                {"style", styles.at(static_cast<std::size_t>(curve.style))}});
  }
  return result;
}

json colour_map(const std::string& caption, const Scale& x, const Scale& y, std::size_t columns,
                std::span<const std::string> colours, const Scale* key) {
  const std::size_t rows = colours.size() / columns;
  std::map<std::string, std::string> paths;
  for (std::size_t begin = 0, end = 1; begin < colours.size(); begin = end++) {
    while (end % columns != 0 && colours[end] == colours[begin]) ++end;
    paths[colours[begin]] +=
        fmt::format("M{0} {1}h{2}v1h-{2}z", begin % columns, rows - 1 - begin / columns, end - begin);
  }
  json result = plot(caption, x, y, key != nullptr ? map_frame : swatch_frame);
  result["map"] = {{"columns", columns}, {"rows", rows}, {"paths", paths}};
  if (key == nullptr) return result;
  constexpr int bands = 30;
  result["key"] = {{"ticks", ticks(*key, map_frame.height, true)}, {"colours", json::array()}};
  for (int band = bands; band > 0; --band) result["key"]["colours"].push_back(ramp_colour((band - 0.5) / bands));
  return result;
}

}  // namespace warptab::report
