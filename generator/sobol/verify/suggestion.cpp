#include "sobol/verify/suggestion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sobol/built_in.hpp"
#include "sobol/convention/apply.hpp"
#include "sobol/load/library_tables.hpp"
#include "sobol/verify/alternatives.hpp"
#include "sobol/verify/seed_search.hpp"
#include "sobol/verify/trial.hpp"

namespace warptab::sobol {
namespace {

class Suggester {
 public:
  Suggester(const Stream& stream, Inputs& inputs) : stream_(stream), inputs_(inputs) {}

  /// `keys`, and the conventions to change with them, if the reading then gives the stream.
  std::optional<std::string> conventions(const Reading& reading, const SobolOptions& options,
                                         std::vector<std::string> keys) const {
    const Trial trial = try_reading(reading, stream_, options, inputs_);
    const auto more = matching_keys(trial.table, trial.rules, stream_);
    if (!more) return std::nullopt;
    keys.insert(keys.end(), more->begin(), more->end());
    return fmt::to_string(fmt::join(keys, ", "));
  }

  /// The first of the `attempts` that gives the stream when it is added to the options.
  std::optional<std::string> first_match(std::span<const KeySettings> attempts, const SobolOptions& options) const {
    for (const KeySettings& attempt : attempts) {
      SobolOptions changed = options;
      std::vector<std::string> keys;
      for (const auto& [name, value] : attempt) {
        manifest::Key& key = changed.key(name);
        key.set(value);
        keys.push_back(name + (key.syntax == manifest::Syntax::whole ? " = " + value : " = \"" + value + '"'));
      }
      try {
        if (auto found = conventions(read_like(changed, inputs_).front(), changed, keys)) return found;
      } catch (const Error&) {
        // There is no such table, so there is nothing to suggest.
      }
    }
    return std::nullopt;
  }

 private:
  const Stream& stream_;
  Inputs& inputs_;
};

std::vector<KeySettings> other_readings(const SobolOptions& options) {
  std::vector<KeySettings> all;
  const auto add = [&](const manifest::Key& key, std::string value) {
    if (!key.given() || key.values().front().text != value) all.push_back({{std::string(key.name), std::move(value)}});
  };
  for (const char* value : {"mirrored", "as-written"}) add(options.values, value);
  for (const char* value : {"prepend", "none"}) add(options.identity, value);
  for (const char* value : {"m", "aligned"}) add(options.recurrence, value);
  if (!options.first_dimension.given()) add(options.first_dimension, "2");
  return all;
}

/// As pandas names the columns of an array.
bool starts_with_column_numbers(const Stream& stream) {
  for (std::size_t d = 0; d < stream.dimensions(); ++d) {
    if (stream.number(0, d) != static_cast<double>(d)) return false;
  }
  return stream.dimensions() > 1;
}

std::vector<KeySettings> known_tables() {
  std::vector<KeySettings> all;
  for (const BuiltIn& table : built_ins) all.push_back({{"source", std::string(table.name)}});
  all.push_back({{"source", std::string(curand_scrambled)}, {"like", "curand"}});
  all.push_back({{"source", std::string(curand_scrambled)}, {"like", "curand"}, {"bits", "64"}});
  return all;
}

}  // namespace

std::string suggestion(std::span<const Reading> readings, const Stream& stream, const SobolOptions& options,
                       Inputs& inputs) {
  if (starts_with_column_numbers(stream)) return "if the first line numbers the columns, set header = true";
  const Suggester suggester(stream, inputs);
  std::optional<std::string> keys;
  for (const Reading& reading : readings) {
    if (keys) break;
    keys = suggester.conventions(reading, options,
                                 readings.size() > 1 ? std::vector{reading.choice} : std::vector<std::string>{});
  }
  SobolOptions leading = options;
  leading.dimensions.set(std::to_string(std::min(stream.dimensions(), readings.front().matrices.dimensions())));
  if (!keys) keys = suggester.first_match(other_readings(options), leading);
  if (keys) return "every point would match with " + *keys;

  SobolOptions plain;
  plain.dimensions.set(std::to_string(stream.dimensions()));
  keys = suggester.first_match(known_tables(), plain);
  if (!keys) keys = suggester.first_match(likely_seeds(stream), plain);
  if (keys) return fmt::format("every point would match with {}, and no other key", *keys);
  return "no common convention, built-in table or small seed matches; `warptab sobol recover` rebuilds a table from "
         "the stream";
}

}  // namespace warptab::sobol
