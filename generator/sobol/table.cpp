#include "sobol/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sobol/convention/apply.hpp"
#include "sobol/convention/library_seeds.hpp"
#include "sobol/values.hpp"
#include "sobol/verify/alternatives.hpp"
#include "sobol/verify/suggestion.hpp"
#include "sobol/verify/trial.hpp"

namespace warptab::sobol {
namespace {

std::string conventions(const convention& rules, const SobolOptions& options) {
  return fmt::format("order {}, first index {}, mapping {}", name_of(rules.order), rules.first_index,
                     mapping_text(options, rules.bits, rules.output == output::uniform_float));
}

[[noreturn]] void report_difference(const Trial& trial, std::span<const Reading> readings, const Stream& stream,
                                    const SobolOptions& options, Inputs& inputs) {
  const auto [point, d] = *trial.result.difference;
  const convention& rules = trial.rules;
  const std::uint64_t position = stream.position(point);
  if (!trial.table.reaches(position, rules.first_index)) {
    throw CheckFailed(stream.where(point, d), fmt::format("position {} is past the table's last position, {}", position,
                                                          rules.last_index - rules.first_index));
  }
  std::string ours;
  append_coordinate(ours, position + rules.first_index, view_of(trial.table).word(position, d), rules);
  throw CheckFailed(stream.where(point, d),
                    fmt::format("position {}, dimension {}: the stream has {}, but the table gives {}\n"
                                "note: compared as output {}, with {}\nnote: {}",
                                position, d + 1, stream.spelling(point, d), ours, name_of(rules.output),
                                conventions(rules, options), suggestion(readings, stream, options, inputs)));
}

void check_dimensions(const Table& table, const Stream& stream, const SobolOptions& options) {
  const std::size_t dimensions = table.matrices.dimensions();
  if (dimensions >= stream.dimensions() || options.dimensions.given()) return;
  throw CheckFailed(stream.where(0, dimensions),
                    fmt::format("position {}, dimension {}: the table has only {} dimensions\n"
                                "note: set dimensions = {} to compare just those",
                                stream.position(0), dimensions + 1, dimensions, dimensions));
}

void note_evidence(Trial& trial, const Reading& reading, const Stream& stream, const SobolOptions& options) {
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
  // A float holds the first 2^24 points exactly, so they cannot show whether the program rounds or truncates.
  const bool gives_floats = trial.rules.output == output::uniform_float || trial.rules.output == output::normal_float;
  if (!open.empty() && gives_floats && reading.in_source_code && !options.like.given() && !options.mapping.given()) {
    table.assumed.push_back(
        fmt::format("the points do not confirm {}; set it as the program has it", fmt::join(open, ", ")));
  }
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
Table settle(const std::vector<Reading>& readings, const Stream& stream, const SobolOptions& options, Inputs& inputs) {
  std::optional<Trial> best;
  std::vector<Reading> matching;
  for (const Reading& reading : readings) {
    Trial trial = try_reading(reading, stream, options, inputs);
    const std::optional<Place> difference = trial.result.difference;
    if (!best || (matching.empty() && (!difference || difference > best->result.difference))) best = std::move(trial);
    if (!difference) matching.push_back(reading);
  }
  if (matching.empty()) report_difference(*best, readings, stream, options, inputs);
  if (matching.size() > 1) refuse_readings(matching);
  if (const std::optional<Error>& incomplete = matching.front().incomplete) throw Error(*incomplete);
  Table& table = best->table;
  check_dimensions(table, stream, options);
  table.inferred.insert(table.inferred.end(), stream.notes().begin(), stream.notes().end());
  if (readings.size() > 1) {
    table.inferred.push_back(
        fmt::format("{} is taken, as only that gives {}", matching.front().choice, stream.names()));
  }
  table.notes = table.inferred;
  note_evidence(*best, matching.front(), stream, options);
  return std::move(table);
}

Table load_expected(SobolOptions options, Inputs& inputs) {
  const Stream stream(options, inputs);
  if (takes_library_seed(options) && !options.dimensions.given()) {
    options.dimensions.set(std::to_string(stream.dimensions()));
  }
  return settle(read_like(options, inputs), stream, options, inputs);
}

void require_conventions(const SobolOptions& options) {
  if (options.like.given()) return;
  std::string lines;
  if (!options.order.given()) lines += "\n  order = \"gray\"        # or \"natural\"";
  if (!options.first_index.given()) lines += "\n  first_index = 0       # 1 if the program skips the point at 0";
  if (!options.mapping.given())
    lines += "\n  mapping = \"truncate\"  # or an expression, such as \"(x + 0.5) * 2^-32\"";
  if (lines.empty()) return;
  fail(options.source.where(),
       "a table in a program's source does not say how the program used it\n"
       "note: have the program print its first points, and add this line, which every build then checks:\n"
       "  expect = \"points.csv\"\n"
       "note: or name the library that it imitates with like, or add these lines with the program's own values:{}",
       lines);
}

Table load(const SobolOptions& options, bool needs_conventions, Inputs& inputs) {
  if (has_expected_output(options)) return load_expected(options, inputs);
  const std::vector<Reading> readings = read_like(options, inputs);
  if (readings.size() > 1) refuse_readings(readings);
  if (needs_conventions && readings.front().in_source_code) require_conventions(options);
  Table table = apply_conventions(readings.front(), options, inputs);
  table.notes = table.assumed = table.inferred;
  table.notes.push_back(conventions(table.convention, options));
  if (options.like.given()) {
    table.notes.push_back(fmt::format("the defaults are those of like = \"{}\"", name_of(*options.like)));
  } else {
    table.notes.emplace_back(
        "no evidence confirms the order, the first index or the mapping; `expect` names an old program's output");
  }
  return table;
}

}  // namespace

bool Table::reaches(std::uint64_t position, std::uint64_t first_index) const {
  const std::uint64_t index = position + first_index;
  return index >= position && (index <= convention.last_index || std::ranges::binary_search(far_indices, index));
}

Table load_table(const SobolOptions& options, Inputs& inputs) { return load(options, true, inputs); }

Table load_table_with_defaults(const SobolOptions& options, Inputs& inputs) { return load(options, false, inputs); }

}  // namespace warptab::sobol
