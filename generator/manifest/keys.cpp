#include "manifest/keys.hpp"

#include <algorithm>
#include <numeric>

#include "manifest/manifest.hpp"

namespace warptab::manifest {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replace = diagonal + (std::tolower(static_cast<unsigned char>(letter)) != b[j] ? 1 : 0);
      diagonal = std::exchange(row[j + 1], std::min({replace, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

/// Where the key may stand, or nothing if there is no such key.
std::string_view place_of(std::string_view name) {
  const auto stands_in = [&](Scope scope) { return default_options(scope).find(name) != nullptr; };
  if (stands_in(Scope::top_level)) return "the top of the manifest, above the first table";
  if (!stands_in(Scope::lut_table)) return stands_in(Scope::sobol_table) ? "a [sobol.NAME] table" : "";
  return stands_in(Scope::sobol_table) ? "a [sobol.NAME] or [lut.NAME] table" : "a [lut.NAME] table";
}

}  // namespace

const Options& default_options(Scope scope) {
  static const TopOptions top;
  static const SobolOptions sobol;
  static const LutOptions lut;
  if (scope == Scope::top_level) return top;
  if (scope == Scope::sobol_table) return sobol;
  return lut;
}

void refuse_key(std::string_view name, Scope scope, Location where) {
  if (!place_of(name).empty()) fail(where, "key '{}' belongs in {}", name, place_of(name));
  std::vector<std::string_view> names;
  if (scope == Scope::top_level) names = {"sobol", "lut"};
  for (const Key* key : default_options(scope).keys()) names.push_back(key->name);
  const auto nearest = std::ranges::min(names, {}, [&](std::string_view known) { return edit_distance(name, known); });
  fail(where, "unknown key '{}'; did you mean '{}'?", name, nearest);
}

}  // namespace warptab::manifest
