#include "sobol/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sobol/convention/apply.hpp"
#include "sobol/values.hpp"
#include "sobol/verify/alternatives.hpp"
#include "sobol/verify/compare.hpp"

namespace warptab::sobol {
namespace {

using manifest::SobolOptions;

/// One reading of the table, held against the old program's output.
struct Trial {
  Table table;
  /// The table's convention, with the output that was compared.
  convention rules;
  Comparison result;
};

/// A header gives every type of output, so unless `output` names one, the stream may hold any.
Trial try_reading(const Reading& reading, const Stream& stream, const SobolOptions& options, Inputs& inputs) {
  Trial trial{apply_conventions(reading, options, inputs)};
  std::vector outputs = {trial.table.convention.output};
  if (!options.output.given()) {
    std::ranges::remove_copy(stream.likely_outputs(), std::back_inserter(outputs), trial.table.convention.output);
  }
  convention rules = trial.table.convention;
  for (const output kind : outputs) {
    rules.output = kind;
    const Comparison result = compare(trial.table, rules, stream);
    const bool likeliest = kind == stream.likely_outputs().front();
    if (kind == outputs.front() || !result.difference || result.difference > trial.result.difference ||
        (likeliest && result.difference == trial.result.difference)) {
      trial.rules = rules;
      trial.result = result;
    }
    if (!result.difference) break;
  }
  return trial;
}

std::string conventions(const convention& rules, const SobolOptions& options) {
  return fmt::format("order {}, first index {}, mapping {}", name_of(rules.order), rules.first_index,
                     mapping_text(options, rules.bits, rules.output == output::uniform_float));
}

/// Keys that read the source in another way, each as a key and its value.
std::vector<std::pair<std::string, std::string>> other_readings(const SobolOptions& options) {
  std::vector<std::pair<std::string, std::string>> keys = {{"values", "mirrored"},  {"values", "as-written"},
                                                           {"identity", "prepend"}, {"identity", "none"},
                                                           {"recurrence", "m"},     {"recurrence", "aligned"}};
  if (!options.first_dimension.given()) keys.emplace_back("first_dimension", "2");
  std::erase_if(keys, [&](const auto& key) {
    const std::vector<KeyValue>& given = options.find(key.first)->values();
    return !given.empty() && given.front().text == key.second;
  });
  return keys;
}

std::optional<std::string> suggestion(const Trial& failed, const Stream& stream, SobolOptions options, Inputs& inputs) {
  if (const auto keys = matching_keys(failed.table, failed.rules, stream))
    return fmt::to_string(fmt::join(*keys, ", "));
  options.dimensions.set(std::to_string(std::min(stream.dimensions(), failed.table.matrices.dimensions())));
  for (const auto& [key, value] : other_readings(options)) {
    try {
      SobolOptions changed = options;
      changed.key(key).set(value);
      const Trial trial = try_reading(read_like(changed, inputs).front(), stream, changed, inputs);
      if (auto keys = matching_keys(trial.table, trial.rules, stream)) {
        keys->insert(keys->begin(), key + (key == "first_dimension" ? " = " + value : " = \"" + value + '"'));
        return fmt::to_string(fmt::join(*keys, ", "));
      }
    } catch (const Error&) {
      // The source cannot be read that way, so there is nothing to suggest.
    }
  }
  return std::nullopt;
}

[[noreturn]] void report_difference(const Trial& trial, const Stream& stream, const SobolOptions& options,
                                    Inputs& inputs) {
  const auto [point, d] = *trial.result.difference;
  const convention& rules = trial.rules;
  const std::uint64_t position = stream.position(point);
  if (!trial.table.reaches(position, rules.first_index)) {
    throw CheckFailed(stream.where(point, d), fmt::format("position {} is past the table's last position, {}", position,
                                                          rules.last_index - rules.first_index));
  }
  std::string ours;
  append_coordinate(ours, position + rules.first_index, view_of(trial.table).word(position, d), rules);
  const std::optional<std::string> keys = suggestion(trial, stream, options, inputs);
  throw CheckFailed(
      stream.where(point, d),
      fmt::format("position {}, dimension {}: the stream has {}, but the table gives {}\n"
                  "note: compared as output {}, with {}\nnote: {}",
                  position, d + 1, stream.spelling(point, d), ours, name_of(rules.output), conventions(rules, options),
                  keys ? "every point would match with " + *keys
                       : "no common convention matches; `warptab sobol recover` rebuilds a table from the stream"));
}

void check_dimensions(const Table& table, const Stream& stream, const SobolOptions& options) {
  const std::size_t dimensions = table.matrices.dimensions();
  if (dimensions >= stream.dimensions() || options.dimensions.given()) return;
  throw CheckFailed(stream.where(0, dimensions),
                    fmt::format("position {}, dimension {}: the table has only {} dimensions\n"
                                "note: set dimensions = {} to compare just those",
                                stream.position(0), dimensions + 1, dimensions, dimensions));
}

void note_evidence(Trial& trial, const Stream& stream, const SobolOptions& options) {
  Table& table = trial.table;
  const std::size_t dimensions = std::min(stream.dimensions(), table.matrices.dimensions());
  table.notes.push_back(conventions(trial.rules, options));
  table.notes.push_back(fmt::format("reproduces the {} points of {} in {} dimensions, as output {}", stream.size(),
                                    stream.names(), dimensions, name_of(trial.rules.output)));
  if (trial.result.inexact != 0) {
    table.notes.push_back(fmt::format("{} normals differ in their last bits, as those of another GPU or C library do",
                                      trial.result.inexact));
  }
  std::vector<std::string> open = unconfirmed(table, trial.rules, stream);
  std::uint64_t indices = 0;
  for (std::size_t point = 0; point < stream.size(); ++point)
    indices |= stream.position(point) + trial.rules.first_index;
  if (const int used = static_cast<int>(std::bit_width(indices)); used < table.matrices.columns) {
    open.push_back(fmt::format("columns past {}", used));
  }
  if (dimensions < table.matrices.dimensions()) open.push_back(fmt::format("dimensions past {}", dimensions));
  if (!open.empty()) table.notes.push_back(fmt::format("no evidence confirms {}", fmt::join(open, ", ")));
}

/// The one reading that gives the old program's output.
Table settle(std::vector<Reading> readings, const SobolOptions& options, Inputs& inputs) {
  const Stream stream(options, inputs);
  std::optional<Trial> best;
  std::vector<Reading> matching;
  for (Reading& reading : readings) {
    Trial trial = try_reading(reading, stream, options, inputs);
    const std::optional<Place> difference = trial.result.difference;
    if (!best || (matching.empty() && (!difference || difference > best->result.difference))) best = std::move(trial);
    if (!difference) matching.push_back(std::move(reading));
  }
  if (matching.empty()) report_difference(*best, stream, options, inputs);
  if (matching.size() > 1) refuse_readings(matching);
  Table& table = best->table;
  check_dimensions(table, stream, options);
  table.inferred.insert(table.inferred.end(), stream.notes().begin(), stream.notes().end());
  if (readings.size() > 1) {
    table.inferred.push_back(
        fmt::format("{} is taken, as only that gives {}", matching.front().choice, stream.names()));
  }
  table.notes = table.inferred;
  note_evidence(*best, stream, options);
  return std::move(table);
}

}  // namespace

bool Table::reaches(std::uint64_t position, std::uint64_t first_index) const {
  const std::uint64_t index = position + first_index;
  return index >= position && (index <= convention.last_index || std::ranges::binary_search(far_indices, index));
}

Table load_table(const SobolOptions& options, Inputs& inputs) {
  std::vector<Reading> readings = read_like(options, inputs);
  if (options.expect.given() || options.expect_far.given()) return settle(std::move(readings), options, inputs);
  if (readings.size() > 1) refuse_readings(readings);
  Table table = apply_conventions(readings.front(), options, inputs);
  table.notes = table.inferred;
  table.notes.push_back(conventions(table.convention, options));
  table.notes.emplace_back(
      "no evidence confirms the order, the first index or the mapping; `expect` names an old program's output");
  return table;
}

}  // namespace warptab::sobol
