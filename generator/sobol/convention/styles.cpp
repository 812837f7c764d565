#include "sobol/convention/styles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "sobol/convention/libraries.hpp"
#include "sobol/convention/mapping.hpp"
#include "sobol/gf2.hpp"
#include "sobol/values.hpp"

namespace warptab::sobol {
namespace {

std::vector<std::string> common_mappings(int bits, bool for_float) {
  std::vector<std::string> all = {"truncate"};
  const auto offer = [&](std::string text) {
    if (std::ranges::find(all, text) == all.end()) all.push_back(std::move(text));
  };
  // Where a word fits the type, most libraries' mapping is truncation.
  const bool rounds = bits > (for_float ? 24 : 53);
  if (rounds) offer(libraries.back().mapping(bits, for_float));
  offer(libraries.front().mapping(bits, for_float));
  if (rounds && for_float) offer(fmt::format("min(f32(x) * 2^-{}, 1 - 2^-24)", bits));
  if (bits > 53) return all;
  offer(fmt::format("(x + 0.5) * 2^-{}", bits));
  offer(fmt::format("(x + 1) * 2^-{}", bits));
  offer(fmt::format("x / (2^{} - 1)", bits));
  if (bits == 53) return all;
  offer(fmt::format("x * (1 / (2^{} - 1))", bits));
  offer(fmt::format("(x + 1) / (2^{} + 1)", bits));
  return all;
}

}  // namespace

bool takes_mapping(const convention& rules) {
  return detail::is_normal(rules.output) ? rules.normal == normal_method::acklam : rules.output != output::raw;
}

std::vector<Style> common_styles(output kind, int bits) {
  convention rules{.bits = bits, .output = kind};
  std::vector<Style> styles;
  if (!takes_mapping(rules)) styles.push_back({rules, ""});
  if (kind == output::raw) return styles;
  if (detail::is_normal(kind)) {
    rules.normal = normal_method::curand;
    styles.insert(styles.begin(), {rules, ""});
    rules.normal = normal_method::acklam;
  }
  for (std::string& text : common_mappings(bits, kind == output::uniform_float)) {
    rules.to_float = compile_mapping(text, bits, true);
    rules.to_double = compile_mapping(text, bits, false);
    styles.push_back({rules, std::move(text)});
  }
  return styles;
}

double largest_gap(Shifted a, Shifted b, int depth) {
  double gap = 0;
  const auto probe = [&](std::uint64_t fraction) {
    const auto number = [&](Shifted side) {
      const std::uint64_t leading = fraction & ~low_bits(64 - depth);
      return number_of(realigned(leading, 64, side.rules.bits) ^ side.shift, side.rules);
    };
    gap = std::max(gap, std::abs(number(a) - number(b)));
  };
  const std::uint64_t lowest = realigned(a.shift, a.rules.bits, 64);
  const std::uint64_t step = std::uint64_t{1} << (64 - std::max(depth, 1));
  for (const std::uint64_t offset : {std::uint64_t{0}, step, 3 * step, std::uint64_t{1} << 63}) {
    // Unshifted, the word 0 belongs to index 0 alone: a stream has either shown it or passed it.
    if (offset != 0 || lowest != 0) probe(lowest ^ offset);
    probe(~lowest ^ offset);
  }
  for (std::uint64_t i = 1; i <= 48; ++i) probe(i * 0x9e3779b97f4a7c15);
  return gap;
}

}  // namespace warptab::sobol
