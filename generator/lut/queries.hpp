// Files with one lookup a line.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "inputs.hpp"
#include "lut/evaluator.hpp"
#include "lut/table.hpp"
#include "read/number.hpp"

namespace warptab::lut {

struct Query {
  /// Where its row starts.
  Location where;
  std::int64_t member = 0;
  std::vector<read::Number> inputs;
  /// Only in a file of expected values.
  std::vector<read::Number> outputs;
};

enum class QueryColumns { inputs, inputs_and_outputs };

/// A row is a family's member, then the inputs, then any outputs. If a header has all their names, those choose
/// the columns.
std::vector<Query> read_queries(const SourceFile& file, const Table& table, QueryColumns columns,
                                std::vector<std::string>& notes);

/// The outputs, or their derivatives by one input. An integer table that is read by index gives exact integers.
std::vector<read::Number> answer(const Evaluator& evaluate, const Query& query, int by = lookup::no_derivative);

}  // namespace warptab::lut
