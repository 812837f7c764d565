// Files with one lookup a line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "lut/evaluator.hpp"
#include "lut/table.hpp"
#include "read/number.hpp"

namespace warptab::lut {

/// One lookup, or several in the same member with their inputs one after another.
struct Query {
  std::int64_t member = 0;
  std::span<const read::Number> inputs;
  /// Only in a file of expected values.
  std::span<const read::Number> outputs;
};

struct Queries {
  std::size_t size = 0;
  /// Row by row. Only a family has members.
  std::vector<std::int64_t> members;
  std::vector<read::Number> inputs;
  std::vector<read::Number> outputs;

  /// At most `most` rows from `first` on, as far as they have one member.
  Query rows(std::size_t first, std::size_t most = 1) const;
};

enum class QueryColumns { inputs, inputs_and_outputs };

/// A row is a family's member, then the inputs, then any outputs. If a header has all their names, those choose
/// the columns.
Queries read_queries(const SourceFile& file, const Table& table, QueryColumns columns, std::vector<std::string>& notes);

/// How many queries have an input beyond the ends of its axis.
std::size_t count_outside(const Queries& queries, const Form& form);

/// For each lookup the outputs, or their derivatives by one input. An integer table that is read by index gives exact
/// integers.
std::vector<read::Number> answer(const Evaluator& evaluate, const Query& query, int by = lookup::no_derivative);

}  // namespace warptab::lut
